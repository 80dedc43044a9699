"""A line on the Data page: where a cohort's names come from, and what can be made from its sequences."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from mipgui.data.cohort import Cohort
from mipgui.data.lineage import RANKS
from mipgui.data.matching import has_sequences
from mipgui.data.taxa import has_taxonomy
from mipgui.gui.document import Document
from mipgui.gui.draft import Draft
from mipgui.gui.naming.dialog import NamingDialog
from mipgui.gui.tasks import Task
from mipgui.gui.widgets.layouts import column
from mipgui.gui.widgets.notice import Notice
from mipgui.jobs import Job, Progress, Workers
from mipgui.reads.taxonomy import METHODS
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.inputs import Input

# With fewer of its reads named to a phylum, a table is of something that the reference does not hold.
_LEAST_NAMED = 0.5


class NamingBar(QWidget):
    """Hidden for a cohort without sequences."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: object = None
        self._building = Task(self)
        self._building.ended.connect(self.refresh)
        self.notice, self.problem = Notice(), Notice()
        self.setLayout(column(self.notice, self.problem, spacing=4))

    def refresh(self) -> None:
        draft = self._document.current
        shown = draft.input, draft.unread, self._building.busy
        if shown == self._shown:
            return
        if not self._shown or self._shown[0] is not draft.input:  # type: ignore[index]
            self.problem.say("")
        self._shown = shown
        if self._building.busy:
            self.notice.say("Building the tree…", "plain", {"Stop": self._building.cancel})
        elif draft.cohort is not None and has_sequences(draft.cohort.features):
            self.notice.say(*_standing(draft.input), self._actions(draft))
        elif (
            draft.cohort is None
            and not draft.unread
            and (draft.settings.reference or draft.settings.build_tree)
        ):
            text = "This cohort is set to have its names or its tree made from its sequences."
            self.notice.say(
                text, "plain", {"Use only what the files hold": partial(self._make_nothing, draft)}
            )
        else:
            self.notice.say("")
        self.setVisible(bool(self.notice.text()))

    def _actions(self, draft: Draft) -> dict[str, Callable[[], object]]:
        actions: dict[str, Callable[[], object]] = {"Name from a reference…": self.name_anew}
        if draft.settings.reference:
            actions["Use the files' names"] = partial(self._restore_names, draft)
        if not draft.input.cohort.tree:
            actions["Build a tree"] = partial(self._build_tree, draft)
        return actions

    def name_anew(self) -> None:
        drafts = {draft.settings.name: draft for draft in self._document.every_draft if draft.cohort}
        dialog = NamingDialog([draft.input for draft in drafts.values()], self)
        if dialog.exec():
            self._document.take_inputs({drafts[named.name]: named for named in dialog.named})
        dialog.deleteLater()

    def _restore_names(self, draft: Draft) -> None:
        settings = replace(draft.settings, reference="", classifier=CohortSettings.classifier)
        derived = replace(draft.input.derived, names=None)
        self._document.take_inputs({draft: replace(draft.input, settings=settings, derived=derived)})

    def _make_nothing(self, draft: Draft) -> None:
        self._document.set_cohort(draft, replace(draft.settings, reference="", build_tree=False))
        self._document.reread(draft)

    def _build_tree(self, draft: Draft) -> None:
        def take(built: Input) -> None:
            # The user may have gone on meanwhile.
            if draft.input.read is built.read:
                settings = replace(draft.settings, build_tree=True)
                derived = replace(draft.input.derived, tree=built.derived.tree)
                self._document.take_inputs({draft: replace(draft.input, settings=settings, derived=derived)})

        self._building.start_job(partial(_with_tree, draft.input), take, self.problem.say)
        self.refresh()


def _with_tree(given: Input, progress: Callable[[Progress], None], stop: threading.Event) -> Input:
    with Workers(1) as workers:
        return replace(given, settings=replace(given.settings, build_tree=True)).loaded(
            Job(workers, progress, stop)
        )


def _standing(given: Input) -> tuple[str, str]:
    """A sentence on a cohort's names, and its tone."""
    cohort, names = given.cohort, given.derived.names
    tree = " A tree was built from the sequences." if given.derived.tree and cohort.tree else ""
    if names is None and not has_taxonomy(cohort.features):
        return f"The sequences have no names yet.{tree}", "plain"
    to_genus = f"{_share_named(cohort, 'genus'):.0%} of the reads to a genus."
    if names is None:
        return f"The files name {to_genus}{tree}", "plain"
    source = f"{METHODS[given.settings.classifier]} and {names.reference.name}"
    if (to_phylum := _share_named(cohort, "phylum")) < _LEAST_NAMED:
        doubt = "The reference may be for another gene or other organisms."
        return f"{source} name only {to_phylum:.0%} of the reads even to a phylum. {doubt}", "warning"
    return f"{source} name {to_genus}{tree}", "plain"


def _share_named(cohort: Cohort, rank: str) -> float:
    totals, place = cohort.counts.sum(axis=0), RANKS.index(rank)
    return float(
        totals[[bool(feature.lineage.names[place]) for feature in cohort.features]].sum() / totals.sum()
    )
