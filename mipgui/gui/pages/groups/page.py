"""Choosing what is compared, beside the group sizes, the checks and the read depths."""

from functools import partial

from PySide6.QtWidgets import QLayout

from mipgui.analyses.checks import Check, run_checks
from mipgui.data.groups import Grouped, Groups
from mipgui.data.phrases import counted
from mipgui.figures.depth import draw_depth
from mipgui.gui.document import Document, Draft
from mipgui.gui.pages.cohort_tabs import cohort_names
from mipgui.gui.pages.groups.comparison import Comparison
from mipgui.gui.pages.page import Forward, Page
from mipgui.gui.steps import PREPROCESS
from mipgui.gui.tasks import Task
from mipgui.gui.widgets.elements import label, set_tone
from mipgui.gui.widgets.figure_view import FigureView
from mipgui.gui.widgets.fold import Fold
from mipgui.gui.widgets.layouts import Part, boxed, card, column, refill, row
from mipgui.gui.widgets.notice import Notice
from mipgui.gui.widgets.tabs import Tabs

_TONES = {"ok": "good", "note": "plain", "warning": "warning"}
_DEPTH = (
    "Each dot is a sample. Groups that were sequenced to very different depths can differ for that alone."
)


class GroupsPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._checking = Task(self)
        self._checked: object = None
        self.checks: tuple[Check, ...] = ()
        self.comparison: Comparison | None = None
        self.tabs = Tabs("Cohorts")
        self.tabs.currentChanged.connect(lambda index: document.select(document.used[index]))
        self._choices, self._sizes, self._checks = column(), column(), column(spacing=8)
        self._prompt = Notice()
        self.depths = FigureView("Read depth in each group", 220)
        self._findings = boxed(
            column(
                card(self._sizes),
                card(label("Checks", "heading"), self._checks),
                card(label("Read depth", "heading"), self.depths, label(_DEPTH, "help")),
                spacing=14,
            )
        )
        left = boxed(self._choices)
        left.setMaximumWidth(420)
        body = row(left, column(self._prompt, self._findings, None), spacing=14)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        self.lay_out(
            "Groups", "Say which samples are the cases and which the controls.", body, tabs=self.tabs
        )

    @property
    def _draft(self) -> Draft:
        document = self._document
        return document.current if document.current in document.used else document.drafts[0]

    def refresh(self) -> None:
        drafts, draft = self._document.used, self._draft
        self.tabs.set_names(cohort_names(drafts, lambda each: not each.problem), drafts.index(draft))
        self.tabs.setVisible(len(drafts) > 1)
        if draft.cohort is None:
            return
        if self.comparison is None or self.comparison.cohort is not draft.cohort:
            self.comparison = Comparison(draft.cohort)
            self.comparison.edited.connect(self._edit)
            refill(self._choices, [self.comparison])
        self.comparison.show_groups(draft.settings.groups, draft.grouped, draft.problem)
        self._prompt.say(_prompt(draft), "plain")
        self._findings.setVisible(draft.grouped is not None)
        others = tuple(each.grouped for each in drafts if each is not draft and each.grouped is not None)
        is_discovery = draft is drafts[0]
        if draft.grouped is not None and (draft.grouped, others, is_discovery) != self._checked:
            self._checked = (draft.grouped, others, is_discovery)
            refill(self._sizes, _sizes(draft.grouped))
            refill(self._checks, [label("Checking…", "muted")])
            self.depths.show_figure(partial(draw_depth, draft.grouped))
            self._checking.start(
                partial(run_checks, draft.grouped, others, is_discovery),
                self._show_checks,
                lambda message: refill(self._checks, [Notice().say(message)]),
            )

    def forward(self) -> Forward:
        waiting = [each for each in self._document.used if each.problem]
        if waiting and self._draft not in waiting:
            return Forward("Next cohort", partial(self._document.select, waiting[0]))
        return self.next_step(PREPROCESS, self._document.groups_obstacle())

    def _edit(self, groups: Groups) -> None:
        self._document.set_groups(self._draft, groups)

    def _show_checks(self, checks: tuple[Check, ...]) -> None:
        self.checks = checks
        passed = [check for check in checks if check.level == "ok"]
        parts: list[Part] = [self._notice(check) for check in checks if check.level != "ok"]
        if passed:
            title = f"{counted(len(passed), 'check')} found nothing to worry about"
            parts.append(Fold(title, lambda: boxed(column(*map(self._notice, passed), spacing=8))))
        refill(self._checks, parts)

    def _notice(self, check: Check) -> Notice:
        fix = {check.fix_label: partial(self._edit, check.fix)} if check.fix else {}
        return Notice(check.title).say(check.text, _TONES[check.level], fix)


def _prompt(draft: Draft) -> str:
    groups = draft.settings.groups
    if draft.cohort is None or not draft.problem:
        return ""
    if not groups.outcome and not len(draft.cohort.metadata.columns):
        return (
            "No file describes these samples. Type or paste their groups, or go back and add a sample sheet."
        )
    if groups.outcome not in draft.cohort.metadata.columns and not groups.assigned:
        return "Choose the column that says which group each sample is in."
    if not (groups.case and groups.control):
        return "Mark at least one value as Case and one as Control. Cases are the condition that you study."
    return ""


def _sizes(grouped: Grouped) -> list[Part]:
    cases = int(grouped.is_case.sum())
    sides = row(
        _size(cases, grouped.unit_counts[0], "case", grouped.case_name),
        _size(len(grouped.is_case) - cases, grouped.unit_counts[1], "control", grouped.control_name),
        spacing=20,
    )
    left_out = "; ".join(f"{len(step.samples):,} {step.reason}" for step in grouped.left_out)
    return [sides, *[label(f"Left out: {left_out}.", "muted")] * bool(left_out)]


def _size(samples: int, units: int, side: str, name: str) -> QLayout:
    number = label(counted(samples, side), "title")
    set_tone(number, side)
    independent = f", from {counted(units, 'independent unit')}" * (units != samples)
    return column(number, label(name + independent, "muted"), None, spacing=0)
