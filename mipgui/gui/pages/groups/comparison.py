"""The choices on the Groups page, for one cohort."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mipgui.data.cohort import Cohort
from mipgui.data.grouping import outcome_values, with_assigned
from mipgui.data.groups import Grouped, Groups
from mipgui.data.suggestion import suggest_groups
from mipgui.figures.style import shortened
from mipgui.gui.pages.groups.labels_dialog import LabelsDialog
from mipgui.gui.pages.groups.selection import LeavingOut, Narrowing
from mipgui.gui.pages.groups.sides import Sides
from mipgui.gui.widgets.controls import Choice
from mipgui.gui.widgets.elements import button
from mipgui.gui.widgets.fold import Fold
from mipgui.gui.widgets.layouts import card, column, row, rule
from mipgui.gui.widgets.notice import Notice
from mipgui.gui.widgets.option_form import OptionForm, field
from mipgui.options import options_of

_OF_COLUMNS = ("subject", "batch", "covariates")
_FOLDS = {
    "subject": "Subject, cage or family",
    "batch": "Batch and covariates",
    "keep": "Narrow to a time point or site",
    "exclude": "Leave out single samples",
}
_TYPED = "Assigned group"


class Comparison(QWidget):
    """``edited`` carries the new ``Groups``."""

    edited = Signal(object)

    def __init__(self, cohort: Cohort) -> None:
        super().__init__()
        self.cohort = cohort
        self._groups = Groups()
        self._typed = Groups(outcome=_TYPED)
        self._grouped: Grouped | None = None
        self._forms: list[OptionForm] = []
        self._selections: list[Narrowing | LeavingOut] = []
        self.outcome = Choice("Outcome")
        self.outcome.setPlaceholderText("Choose a column")
        self.outcome.edited.connect(self._choose_outcome)
        self.sides = Sides()
        self.sides.edited.connect(lambda case, control: self._edit(case=case, control=control))
        self.problem = Notice("These choices cannot be used")
        has_metadata = bool(len(cohort.metadata.columns))
        assign = button("Type or paste the groups…", self._assign, "quiet" if has_metadata else "primary")
        outcome = field(options_of(Groups)["outcome"], self.outcome)
        self.folds = {
            name: Fold(_FOLDS[name], build)
            for name, build in (
                ("subject", partial(self._form, "subject")),
                ("batch", partial(self._form, "batch", "covariates")),
                ("keep", partial(self._selection, Narrowing)),
                ("exclude", partial(self._selection, LeavingOut)),
            )
            if has_metadata or name == "exclude"
        }
        refine = card(*self.folds.values(), rule(), self._form("drop_organelles"), spacing=8)
        self.setLayout(
            column(card(outcome, self.sides, self.problem, row(assign, None)), refine, None, spacing=14)
        )

    def show_groups(self, groups: Groups, grouped: Grouped | None, problem: str) -> None:
        self._groups, self._grouped = groups, grouped
        if groups.assigned:
            self._typed = groups
        columns = [*self.cohort.metadata.columns, *[self._typed.outcome] * bool(self._typed.assigned)]
        self.outcome.set_choices({name: name for name in columns})
        self.outcome.set_value(groups.outcome)
        self.outcome.setEnabled(bool(columns))
        known = groups.outcome in columns
        self.sides.show_values(
            outcome_values(self._labelled(groups), groups.outcome) if known else {}, groups
        )
        # An unfinished choice needs a prompt, not an error.
        restart = {"Start again": lambda: self.edited.emit(suggest_groups(self.cohort))}
        self.problem.say(problem if groups.case and groups.control else "", "problem", restart)
        self._show_titles(self._in_force())
        self._show_refinements()

    def _show_titles(self, groups: Groups) -> None:
        """Let each fold say what is in force inside it."""
        inside = {
            "subject": groups.subject or ("none",),
            "batch": (*(groups.batch or ()), *groups.covariates),
            "keep": tuple(groups.keep),
            "exclude": (f"{len(groups.exclude):,}",) * bool(groups.exclude),
        }
        for name, fold in self.folds.items():
            fold.set_title(shortened(f"{_FOLDS[name]}: {', '.join(inside[name])}".removesuffix(": "), 48))

    def _show_refinements(self) -> None:
        offered = {name: name for name in self.cohort.metadata.columns if name != self._groups.outcome}
        for form in self._forms:
            for name in form.controls.keys() & _OF_COLUMNS:
                form.controls[name].set_choices(offered)  # type: ignore[union-attr]
            form.show_settings(self._in_force())
        for selection in self._selections:
            selection.show_groups(self._groups)

    def _in_force(self) -> Groups:
        """The choices, with the columns that were recognised where the user named none."""
        unset = [name for name in ("subject", "batch") if getattr(self._groups, name) is None]
        recognised: dict[str, Any] = {name: getattr(self._grouped, name, ()) for name in unset}
        return replace(self._groups, **recognised)

    def _form(self, *names: str) -> OptionForm:
        form = OptionForm(self._in_force(), names, {name: {} for name in _OF_COLUMNS})
        for name, control in form.controls.items():
            control.edited.connect(lambda value, name=name: self._edit(**{name: value}))
        self._forms.append(form)
        self._show_refinements()
        return form

    def _selection(self, kind: type[Narrowing] | type[LeavingOut]) -> QWidget:
        selection = kind(self.cohort)
        selection.edited.connect(self.edited)
        selection.show_groups(self._groups)
        self._selections.append(selection)
        return selection

    def _edit(self, **changes: Any) -> None:
        self.edited.emit(replace(self._groups, **changes))

    def _labelled(self, groups: Groups) -> Cohort:
        return with_assigned(self.cohort, replace(groups, assigned=self._present(groups)), "")

    def _present(self, groups: Groups) -> dict[str, str]:
        return {
            sample: groups.assigned[sample] for sample in self.cohort.samples if sample in groups.assigned
        }

    def _choose_outcome(self, name: str, anew: bool = False) -> None:
        if name == self._groups.outcome and not anew:
            return
        chosen = Groups(
            outcome=name, assigned=self._present(self._typed) if name == self._typed.outcome else {}
        )
        labelled = self._labelled(chosen)
        guess = suggest_groups(replace(labelled, metadata=labelled.metadata[[name]]))
        others = {key: getattr(self._groups, key) for key in _OF_COLUMNS}
        others = {
            key: names and tuple(each for each in names if each != name) for key, names in others.items()
        }
        self._edit(outcome=name, assigned=chosen.assigned, case=guess.case, control=guess.control, **others)

    def _assign(self) -> None:
        dialog = LabelsDialog(self, self.cohort.samples, self._typed.assigned)
        if dialog.exec() and dialog.labels:
            self._typed = replace(self._typed, assigned=dialog.labels)
            self._choose_outcome(self._typed.outcome, anew=True)
        dialog.deleteLater()
