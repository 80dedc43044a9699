"""The choices on the Groups page, for one cohort."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mipgui.analyses.checks.factors import two_factors
from mipgui.data.cohort import Cohort
from mipgui.design.choices import Choices
from mipgui.design.cleaning import removes_organelles
from mipgui.design.dataset import Dataset
from mipgui.design.measurements import measurements_of
from mipgui.design.roles import UNIT_ROLES, UNNAMED_UNITS, Part, in_words
from mipgui.design.selection import narrowed_to, with_assigned
from mipgui.design.suggestion import definitions_for, suggest_choices
from mipgui.design.value_questions import OPENING
from mipgui.figures.style import shortened
from mipgui.gui.draft import Draft
from mipgui.gui.pages.groups.labels_dialog import LabelsDialog
from mipgui.gui.pages.groups.outcome_editor import OutcomeEditor
from mipgui.gui.pages.groups.selection import LeavingOut, Narrowing
from mipgui.gui.widgets.controls import Choice
from mipgui.gui.widgets.elements import button
from mipgui.gui.widgets.fold import Fold
from mipgui.gui.widgets.layouts import boxed, card, column, refill, row, rule
from mipgui.gui.widgets.notice import Notice
from mipgui.gui.widgets.option_form import OptionForm, field
from mipgui.options import options_of

_OF_COLUMNS = ("subject", "batch", "covariates")
_OF_ONE_COLUMN = ("time", "factor")
_ANSWERS = ("dismissed", "confirmed", "unsure")
_FOLDS = {
    "subject": "Subject, cage or family",
    "batch": "Batch and covariates",
    "time": "Time and second factor",
    "measurements": "Measurements to correlate",
    "keep": "Narrow to a time point or site",
    "exclude": "Leave out single samples",
}
_TYPED = "Assigned group"
_NONE = "\0"  # No column can have this name.


class ChoicesPanel(QWidget):
    """``edited`` carries the new `Choices`."""

    edited = Signal(object)
    sheet_wanted = Signal()

    def __init__(self, cohort: Cohort) -> None:
        super().__init__()
        self.cohort = self._typed_cohort = cohort
        self._choices = Choices()
        self._earlier: dict[str, Choices] = {}
        self._typed = Choices(outcome=_TYPED)
        self._dataset: Dataset | None = None
        self._forms: list[OptionForm] = []
        self._selections: list[Narrowing | LeavingOut] = []
        self.outcome = Choice("Outcome")
        self.outcome.setPlaceholderText("Choose a column")
        self.outcome.edited.connect(self._choose_outcome)
        self.editor = OutcomeEditor()
        self.sides = self.editor.sides
        self.editor.edited.connect(lambda definition: self._edit(definition=definition))
        self.problem = Notice("These choices cannot be used")
        self._offers = column(spacing=6)
        has_metadata = bool(len(cohort.metadata.columns))
        assign = button("Type or paste the groups…", self._assign, "quiet" if has_metadata else "primary")
        outcome = field(options_of(Choices)["outcome"], self.outcome)
        self.folds = {
            name: Fold(_FOLDS[name], build)
            for name, build in (
                ("subject", self._subjects),
                ("batch", partial(self._form, "batch", "covariates")),
                ("time", partial(self._form, "time", "factor")),
                ("measurements", partial(self._form, "measurements")),
                ("keep", partial(self._selection, Narrowing)),
                ("exclude", partial(self._selection, LeavingOut)),
            )
            if has_metadata or name in ("subject", "exclude")
        }
        refinements = boxed(column(*self.folds.values(), rule(), self._form("drop_organelles"), spacing=8))
        self.more = Fold("More choices", lambda: refinements)
        refine = card(self.more)
        self.other_disease = self._form("other_disease")
        self.other_disease.hide()
        self.setLayout(
            column(
                card(
                    outcome,
                    self._offers,
                    self.editor,
                    self.problem,
                    self.other_disease,
                    row(assign, None),
                ),
                refine,
                None,
                spacing=14,
            )
        )

    def show_draft(self, draft: Draft) -> None:
        choices = self._choices = draft.choices
        self._dataset = draft.dataset
        if draft.settings.types != self._typed_cohort.types:
            self._typed_cohort = replace(self.cohort, types=draft.settings.types)
        if choices.assigned:
            self._typed = choices
        columns = [*self.cohort.metadata.columns, *([self._typed.outcome] if self._typed.assigned else [])]
        self.outcome.set_choices({**{name: name for name in columns}, _NONE: "(No outcome)"})
        self.outcome.set_value(_NONE if choices.definition is None else choices.outcome)
        variable = self._labelled(choices).variables[choices.outcome] if choices.outcome in columns else None
        definition = choices.definition
        self.editor.show_values(variable, definition, narrowed_to(self._labelled(choices), choices))
        # An unfinished choice needs a prompt, not an error.
        restart = {"Start again": lambda: self.edited.emit(suggest_choices(self.cohort))}
        is_problem = self.editor.finished and not (draft.value_questions and OPENING in draft.problem)
        self.problem.say(draft.problem if is_problem else "", "problem", restart)
        self._offer_two_factors()
        self._show_titles(self._in_force())
        self._show_refinements()

    def show_subjects(self) -> None:
        """Open the fold in which subjects and cages are named."""
        self.more.set_open(True)
        self.folds["subject"].set_open(True)

    def _offer_two_factors(self) -> None:
        parts = []
        for check in two_factors(self._dataset) if self._dataset else []:
            fixes = {check.fix_label: check.fix, check.other_label: check.other_fix}
            buttons = [button(name, partial(self.edited.emit, fix)) for name, fix in fixes.items() if fix]
            parts.append(boxed(column(Notice().say(check.text, "plain"), row(*buttons, None), spacing=6)))
        refill(self._offers, parts)

    def _subjects(self) -> QWidget:
        add = button(
            "Add such a column…", self.sheet_wanted.emit, "quiet", "Type or paste it into the sample sheet."
        )
        return boxed(column(self._form("subject"), row(add, None)))

    def _show_titles(self, choices: Choices) -> None:
        """Let each fold say what is in force inside it."""
        inside = {
            "subject": tuple(map(in_words, choices.subject or ("none",))),
            "batch": (*(choices.batch or ()), *choices.covariates),
            "time": tuple(filter(None, (choices.time, choices.factor))),
            "measurements": (f"{len(choices.measurements):,}",) if choices.measurements else (),
            "keep": tuple(choices.keep),
            "exclude": (f"{len(choices.exclude):,}",) if choices.exclude else (),
        }
        for name, fold in self.folds.items():
            fold.set_title(shortened(f"{_FOLDS[name]}: {', '.join(inside[name])}".removesuffix(": "), 48))

    def _show_refinements(self) -> None:
        offered = {name: name for name in self.cohort.metadata.columns if name != self._choices.outcome}
        outcome = self._choices.outcome
        combined = {outcome: f"The rest of {outcome}"} if self._in_force().factor == outcome != "" else {}
        for form in self._forms:
            for name in form.controls.keys() & _OF_COLUMNS:
                form.controls[name].set_choices(offered)  # type: ignore[union-attr]
            for name in form.controls.keys() & _OF_ONE_COLUMN:
                form.controls[name].set_choices(  # type: ignore[union-attr]
                    {"": "None", **offered, **(combined if name == "factor" else {})}
                )
            if "measurements" in form.controls:
                variables = self._typed_cohort.variables
                numbers = {name: name for name in offered if variables[name].type == "number"}
                form.controls["measurements"].set_choices(numbers)  # type: ignore[union-attr]
            form.show_settings(self._in_force())
        for selection in self._selections:
            selection.show_choices(self._choices)

    def _in_force(self) -> Choices:
        """The choices, with the columns that were proposed where the user named none."""
        findings = self._dataset.design.findings if self._dataset else ()

        def named(chosen: tuple[str, ...] | None, *parts: Part) -> tuple[str, ...]:
            return tuple(each.source for each in findings if each.role in parts) if chosen is None else chosen

        def one(chosen: str | None, part: Part) -> str:
            return next(iter(named(None, part)), "") if chosen is None else chosen

        choices = self._choices
        return replace(
            choices,
            subject=named(choices.subject, "unit", "too_few"),
            batch=named(choices.batch, "batch"),
            time=one(choices.time, "time"),
            factor=one(choices.factor, "factor"),
            measurements=measurements_of(self._typed_cohort, choices),
            drop_organelles=removes_organelles(self.cohort, choices),
        )

    def _form(self, *names: str) -> OptionForm:
        of_columns = (*_OF_COLUMNS, *_OF_ONE_COLUMN, "measurements")
        form = OptionForm(self._in_force(), names, {name: {} for name in of_columns})
        for name, control in form.controls.items():
            control.edited.connect(partial(self._set, name))
        self._forms.append(form)
        self._show_refinements()
        return form

    def _selection(self, kind: type[Narrowing] | type[LeavingOut]) -> QWidget:
        selection = kind(self.cohort)
        selection.edited.connect(self.edited)
        selection.show_choices(self._choices)
        self._selections.append(selection)
        return selection

    def _set(self, name: str, value: Any) -> None:
        self._edit(**{name: value})

    def _edit(self, **changes: Any) -> None:
        self.edited.emit(replace(self._choices, **changes))

    def _labelled(self, choices: Choices) -> Cohort:
        return with_assigned(self._typed_cohort, replace(choices, assigned=self._present(choices)))

    def _present(self, choices: Choices) -> dict[str, str]:
        return {
            sample: choices.assigned[sample] for sample in self.cohort.samples if sample in choices.assigned
        }

    def _choose_outcome(self, name: str, anew: bool = False) -> None:
        if name == self._choices.outcome and not anew:
            return
        self._earlier[self._choices.outcome] = self._choices
        if name in self._earlier and not anew:
            self._edit(
                **{
                    key: getattr(self._earlier[name], key)
                    for key in ("outcome", "definition", "assigned", *_OF_COLUMNS, *_ANSWERS)
                }
            )
            return
        if name == _NONE:
            self._edit(outcome="", definition=None, assigned={})
            return
        chosen = Choices(
            outcome=name, assigned=self._present(self._typed) if name == self._typed.outcome else {}
        )
        guess = definitions_for(self._labelled(chosen).variables[name])[0]
        others = {key: getattr(self._choices, key) for key in _OF_COLUMNS}
        others = {
            key: names and tuple(each for each in names if each != name) for key, names in others.items()
        }
        self._edit(
            outcome=name, assigned=chosen.assigned, definition=guess, **others | _lasting(self._choices, name)
        )

    def _assign(self) -> None:
        dialog = LabelsDialog(self, self.cohort.samples, self._typed.assigned)
        if dialog.exec() and dialog.labels:
            self._typed = replace(self._typed, assigned=dialog.labels)
            self._choose_outcome(self._typed.outcome, anew=True)
        dialog.deleteLater()


def _lasting(choices: Choices, outcome: str) -> dict[str, Any]:
    """The answers that hold for another outcome too: whose the samples are, and no more."""
    confirmed = {
        name: role for name, role in choices.confirmed.items() if role in UNIT_ROLES and name != outcome
    }
    return {
        "confirmed": confirmed,
        "dismissed": tuple(name for name in choices.dismissed if name in UNNAMED_UNITS),
        "unsure": tuple(name for name in choices.unsure if name in confirmed),
        "factor": None if choices.factor == outcome else choices.factor,
    }
