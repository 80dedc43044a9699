"""Choosing what is compared, beside the design, the checks and the read depths."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent

from mipgui.analyses.checks import Check, run_checks
from mipgui.data.phrases import counted, listed, short
from mipgui.data.values.doubts import ValueAnswer
from mipgui.design.choices import Choices
from mipgui.design.dataset import Dataset
from mipgui.design.value_questions import ValueQuestion
from mipgui.figures.depth import draw_depth
from mipgui.gui.document import Document
from mipgui.gui.draft import Draft, names_obstacle
from mipgui.gui.pages.cohort_tabs import NEEDS_ATTENTION, cohort_names
from mipgui.gui.pages.groups.choices import ChoicesPanel
from mipgui.gui.pages.groups.design_card import design_parts, evidence_parts
from mipgui.gui.pages.groups.question_cards import question_cards
from mipgui.gui.pages.groups.two_groups import PROMPT
from mipgui.gui.pages.page import Forward, Page
from mipgui.gui.sheet.dialog import edit_sheet
from mipgui.gui.sheet.value_cards import order_list, value_card, with_answer
from mipgui.gui.steps import PREPROCESS
from mipgui.gui.tasks import Task
from mipgui.gui.widgets.elements import button, label
from mipgui.gui.widgets.figure_view import FigureView
from mipgui.gui.widgets.fold import Fold
from mipgui.gui.widgets.layouts import Part, boxed, card, column, refill, row
from mipgui.gui.widgets.notice import Notice
from mipgui.gui.widgets.tabs import Tabs

_TONES = {"ok": "good", "note": "plain", "warning": "warning"}
_MOST_CARDS = 2
_ANSWER = "Answer the questions to go on."
_DEPTH = (
    "Each dot is a sample. Groups that were sequenced to very different depths can differ for that alone."
)


class GroupsPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._checking = Task(self)
        self._checked: tuple[Dataset | None, ...] = ()
        self._checks_of: dict[int, tuple[Check, ...]] = {}
        self._shown: Dataset | None = None
        self.checks: tuple[Check, ...] = ()
        self.panel: ChoicesPanel | None = None
        self.tabs = Tabs("Cohorts")
        self.tabs.currentChanged.connect(lambda index: document.select(document.used[index]))
        self._choices, self._design, self._questions = column(), column(spacing=8), column(spacing=8)
        self._checks, self._evidence = column(spacing=8), column(spacing=8)
        self._prompt, self._values = Notice(), column(spacing=8)
        self._asked: list[ValueQuestion] = []
        self.depths = FigureView("Read depth in each group", 220)
        checks, evidence = boxed(self._checks), boxed(self._evidence)
        depth = boxed(column(self.depths, label(_DEPTH, "help")))
        self._order = column(spacing=6)
        order = boxed(self._order)
        self.folds = {
            "checks": Fold("Checks", lambda: checks),
            "evidence": Fold("Why this design, and correcting it", lambda: evidence),
            "order": Fold("Order of time", lambda: order),
            "depth": Fold("Read depth", lambda: depth),
        }
        self._findings = boxed(
            column(card(self._design), self._questions, card(*self.folds.values(), spacing=8), spacing=14)
        )
        left = boxed(self._choices)
        left.setMaximumWidth(420)
        body = row(left, column(self._prompt, self._values, self._findings, None), spacing=14)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        self._another = button(
            "Add a comparison",
            partial(document.add_comparison, duplicate=True),
            "quiet",
            "Ask another question of the same data, such as other groups or another day.",
        )
        sheet = button(
            "Sample sheet…", lambda: edit_sheet(self, document, self._draft), tip="See and correct it."
        )
        self.lay_out("Groups", "Say which samples are compared.", body, self._another, sheet, tabs=self.tabs)

    @property
    def _draft(self) -> Draft:
        document = self._document
        return document.current if document.current in document.used else document.drafts[0]

    def showEvent(self, event: QShowEvent) -> None:
        # The Data page is left on the cohort that was added last, while the work here begins with the first.
        used = self._document.used
        if not event.spontaneous() and used and self._document.current is not used[0]:
            self._document.select(used[0])
        super().showEvent(event)

    def refresh(self) -> None:
        drafts, draft = self._document.used, self._draft
        datasets = tuple(used.dataset for used in drafts)
        if datasets != self._checked:
            self._checked, self._checks_of = datasets, {}
            self._checking.start_job(
                partial(_check_all, datasets, drafts.index(draft)),
                failed=lambda message: refill(self._checks, [Notice().say(message)]),
                progressed=self._keep_checks,
            )
        self._show_tabs()
        self._another.setVisible(len(self._document.comparisons) == 1)
        if draft.cohort is None:
            return
        if self.panel is None or self.panel.cohort is not draft.cohort:
            self.panel = ChoicesPanel(draft.cohort)
            self.panel.edited.connect(self._edit)
            self.panel.sheet_wanted.connect(lambda: edit_sheet(self, self._document, self._draft))
            refill(self._choices, [self.panel])
        self.panel.show_draft(draft)
        self.panel.other_disease.setVisible(draft is not drafts[0])
        self._prompt.say(_prompt(draft, self.panel), "plain")
        if (asked := draft.value_questions[:_MOST_CARDS]) != self._asked:
            self._asked = asked
            refill(self._values, [value_card(question, self._answer) for question in asked])
        self._findings.setVisible(draft.dataset is not None)
        if draft.dataset is not None and draft.dataset is not self._shown:
            self._shown = draft.dataset
            refill(self._design, design_parts(draft.dataset))
            self._show_order(draft.dataset)
            refill(self._questions, question_cards(draft.dataset, self._edit, self._name_subjects))
            evidence = evidence_parts(draft.dataset, self._edit)
            refill(self._evidence, evidence)
            self.folds["evidence"].setVisible(bool(evidence))
            self.depths.show_figure(partial(draw_depth, draft.dataset))
        self._show_checks()

    def forward(self) -> Forward:
        document = self._document
        unanswered = [draft for draft in document.used if draft.dataset and draft.dataset.awaits_answers]
        unnamed = names_obstacle(document.used)
        if document.comparison is not None and not document.comparison.pending:
            unanswered, unnamed = [], ""
        waiting = [draft for draft in document.used if draft.problem or draft in unanswered]
        if waiting and self._draft not in waiting:
            return Forward("Next cohort", partial(self._document.select, waiting[0]))
        obstacle = document.groups_obstacle() or (_ANSWER if unanswered else unnamed)
        return self.next_step(PREPROCESS, _ANSWER if obstacle and self._draft.value_questions else obstacle)

    def _name_subjects(self) -> None:
        if self.panel is not None:
            self.panel.show_subjects()

    def _edit(self, choices: Choices) -> None:
        self._document.set_choices(self._draft, choices)

    def _show_order(self, dataset: Dataset) -> None:
        """An order that is still asked for is on its own card."""
        time, fold = dataset.design.time, self.folds["order"]
        fold.setVisible(time is not None and time.order_is_evident)
        if time is not None:
            fold.set_title(short(f"Order of time: {listed(time.levels, 8)}", 64))
            hint = label("From first to last. Drag any that is out of place.", "help")
            refill(self._order, [hint, order_list(time, self._answer, 6)])

    def _answer(self, name: str, answer: ValueAnswer) -> None:
        self._document.set_cohort(self._draft, with_answer(self._draft.settings, name, answer))

    def _keep_checks(self, news: tuple[int, tuple[Check, ...]]) -> None:
        at, checks = news
        self._checks_of[at] = checks
        if self._draft in self._document.used:
            self._show_tabs()
            self._show_checks()

    def _show_tabs(self) -> None:
        drafts = self._document.used

        def remark_on(draft: Draft) -> str:
            """A warning may have no remedy, so it is only counted."""
            if draft.problem or (draft.dataset is not None and draft.dataset.awaits_answers):
                return NEEDS_ATTENTION
            warnings = sum(check.level == "warning" for check in self._checks_of.get(drafts.index(draft), ()))
            return counted(warnings, "warning") if warnings else ""

        self.tabs.set_names(cohort_names(drafts, remark_on), drafts.index(self._draft))
        self.tabs.setVisible(len(drafts) > 1)

    def _show_checks(self) -> None:
        checks = self._checks_of.get(self._document.used.index(self._draft), ())
        if checks and checks is self.checks:
            return
        self.checks = checks
        warnings = [check.title for check in checks if check.level == "warning"]
        title = f"{counted(len(warnings), 'warning')}: {'; '.join(warnings)}" if warnings else "Checks"
        self.folds["checks"].set_title(short(title, 64))
        if not checks:
            refill(self._checks, [label("Checking…", "muted")])
            return
        passed = [check for check in checks if check.level == "ok"]
        parts: list[Part] = [self._notice(check) for check in checks if check.level != "ok"]
        if passed:
            title = f"{counted(len(passed), 'check')} found nothing to worry about"
            parts.append(Fold(title, lambda: boxed(column(*map(self._notice, passed), spacing=8))))
        refill(self._checks, parts)

    def _notice(self, check: Check) -> Notice:
        fixes = {check.fix_label: check.fix, check.other_label: check.other_fix}
        actions = {name: partial(self._edit, choices) for name, choices in fixes.items() if choices}
        return Notice(check.title).say(check.text, _TONES[check.level], actions)


def _prompt(draft: Draft, panel: ChoicesPanel) -> str:
    choices = draft.choices
    if draft.cohort is None or not draft.problem or choices.definition is None:
        return ""
    if not choices.outcome and not len(draft.cohort.metadata.columns):
        return (
            "No file describes these samples. Type or paste their groups, or go back and add a sample sheet."
        )
    if choices.outcome not in draft.cohort.metadata.columns and not choices.assigned:
        return "Choose the column that says which group each sample is in."
    return "" if panel.editor.finished else PROMPT


def _check_all(
    datasets: tuple[Dataset | None, ...], first: int, report: Callable[[Any], None], stop: threading.Event
) -> None:
    """Report each cohort's position and checks, beginning with the cohort that is on show."""
    for at in sorted(range(len(datasets)), key=lambda place: place != first):
        if (dataset := datasets[at]) is not None and not stop.is_set():
            others = [other for other in datasets if other is not None and other is not dataset]
            # While the discovery cohort is unfinished, no other may be taken for it.
            report((at, run_checks(dataset, others if datasets[0] is not None else (), at == 0)))
