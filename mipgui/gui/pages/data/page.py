"""Adding, naming and removing cohorts, and taking in their files."""

# Path.is_dir raises for a name that is too long.
# ruff: noqa: PTH112
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os.path import isdir
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mipgui.data.cohort import Cohort
from mipgui.data.load import Examined, extend_cohort
from mipgui.data.reading import Reading
from mipgui.gui.dialogs import ask, choose_files
from mipgui.gui.document import Document
from mipgui.gui.draft import Draft
from mipgui.gui.naming.bar import NamingBar
from mipgui.gui.pages.cohort_tabs import NEEDS_ATTENTION, cohort_names
from mipgui.gui.pages.data.banner import Banner, offered_readings
from mipgui.gui.pages.data.file_list import FileList
from mipgui.gui.pages.page import Forward, Page
from mipgui.gui.public.arrivals import Arrivals
from mipgui.gui.public.dialog import PublicCohortDialog
from mipgui.gui.reads.dialog import ReadsDialog
from mipgui.gui.steps import EXPLORE
from mipgui.gui.tasks import Task
from mipgui.gui.widgets.controls import Text
from mipgui.gui.widgets.elements import button, label
from mipgui.gui.widgets.layouts import boxed, column, refill, row
from mipgui.gui.widgets.matching_card import MatchingCard
from mipgui.gui.widgets.notice import Notice
from mipgui.gui.widgets.tabs import Tabs
from mipgui.study.cohort_settings import CohortSettings

_FORMATS = (
    "A count table, its taxonomy and a sheet of samples, in any order and as you received them: QIIME 2, "
    "DADA2, BIOM, mothur, MetaPhlAn, Kraken, Excel, CSV and more."
)
_DISCOVERY = "The classifier and the biomarkers are learned from this cohort."
_TEST = "Kept apart, to test what was learned from the discovery cohort."


class DataPage(Page):
    def __init__(self, document: Document, arrivals: Arrivals) -> None:
        super().__init__()
        self._document, self._arrivals = document, arrivals
        self._shown: object = None
        self.tabs = Tabs("Cohorts")
        self.tabs.currentChanged.connect(lambda index: document.select(document.drafts[index]))
        self.name = Text("Cohort name")
        self.name.setFixedWidth(220)
        self.name.setMaxLength(60)
        self.name.edited.connect(self._rename)
        self._purpose = label(role="muted")
        self._promote = button(
            "Make it the discovery cohort", lambda: document.make_discovery(self._draft), "quiet"
        )
        self._remove = button("Remove cohort", self._remove_cohort, "quiet")
        self.refusal, self.summary = Notice(), Banner()
        self.summary.edited.connect(self._read_as)
        self._extending = Task(self)
        self._matching, self.naming = MatchingCard(), NamingBar(document)
        self._files = FileList(self._draft)
        self._files.edited.connect(self._read_as)
        self._drop = column()
        about = row(
            label("Name", "strong", wrap=False), self.name, self._purpose, self._promote, self._remove
        )
        body = column(
            about,
            self.refusal,
            self.summary,
            self._matching,
            self._files,
            self.naming,
            self._drop,
            None,
            spacing=12,
        )
        self._add = button(
            "Add a test cohort", document.add_cohort, tip="Another study of the same two groups."
        )
        public = button(
            "Add a public cohort", self._add_public, tip="A published study's reads, by accession."
        )
        purpose = "Add your files. A second cohort is optional, and shows whether the result holds elsewhere."
        self.lay_out("Data", purpose, body, self._add, public, tabs=self.tabs)

    @property
    def _draft(self) -> Draft:
        return self._document.current

    def refresh(self) -> None:
        drafts, draft = self._document.drafts, self._draft
        self.tabs.set_names(cohort_names(drafts, _remark_on), drafts.index(draft))
        self.name.set_value(draft.settings.name)
        self._purpose.setText(_DISCOVERY if draft is drafts[0] else _TEST)
        self._promote.setVisible(draft is not drafts[0])
        self._remove.setVisible(len(drafts) > 1)
        cohorts = {other.settings.name: other.cohort for other in drafts if other.cohort is not None}
        self._matching.show_cohorts(cohorts, draft.settings.name)
        self.naming.refresh()
        shown = (draft, id(draft.examined), draft.settings.files, draft.unread, id(draft.cohort))
        if shown != self._shown:
            self._shown = shown
            self.refusal.say("")
            self._show_summary(draft)
            self._files.show_files(draft)
            refill(self._drop, [self._drop_zone(large=draft.is_empty)])

    def forward(self) -> Forward:
        return self.next_step(EXPLORE, self._document.data_obstacle())

    def add_files(self, paths: Sequence[Path]) -> None:
        """A folder stands for the files in it."""
        listed = [sorted(path.glob("[!.]*")) if isdir(path) else [path] for path in paths]
        files = [path for part in listed for path in part if not isdir(path)]
        if files and self._draft.obstacle_to_reading():
            self._extend(self._draft, files, self._draft.settings.reading)
        elif files:
            self._document.add_files(self._draft, files)

    def _extend(self, draft: Draft, paths: list[Path], reading: Reading) -> None:
        """Join files to the data in a saved study. That cannot be undone, so any doubt is settled first."""
        saved = draft.input.read
        assert saved is not None

        def take(cohort: Cohort) -> None:
            if draft in self._document.drafts and draft.input.read is saved:
                files = tuple(
                    dict.fromkeys((*draft.settings.files, *(str(path.absolute()) for path in paths)))
                )
                self._document.take_cohort(
                    draft, replace(draft.settings, files=files, reading=reading), cohort
                )
            self.refusal.say("")

        def receive(examined: Examined) -> None:
            offers = offered_readings(examined, reading).items()
            actions = {name: partial(self._extend, draft, paths, corrected) for name, corrected in offers}
            if examined.cohort is None:
                self.refusal.say(examined.problem, "problem", actions)
            elif examined.warnings:
                actions["Add all the same"] = partial(take, examined.cohort)
                self.refusal.say("\n".join(examined.warnings), "warning", actions)
            else:
                take(examined.cohort)

        self._extending.start(partial(extend_cohort, saved, paths, reading), receive, self.refusal.say)

    def _has_its_files(self) -> bool:
        """Whether the cohort can be read again. If not, trying would lose the data that the study holds."""
        if obstacle := self._draft.obstacle_to_reading():
            self.refusal.say(f"{obstacle} You can still add a sample sheet, a taxonomy or a tree.", "warning")
        return not obstacle

    def _read_as(self, settings: CohortSettings) -> None:
        if self._has_its_files():
            self._document.set_cohort(self._draft, settings)

    def _reread(self) -> None:
        if self._has_its_files():
            self._document.reread(self._draft)

    def _rename(self, name: str) -> None:
        draft = self._draft
        taken = any(other.settings.name == name for other in self._document.drafts if other is not draft)
        self.refusal.say(
            f"Another cohort is already named “{name}”. Give each its own name." if taken else ""
        )
        if name and not taken:
            self._document.set_cohort(draft, replace(draft.settings, name=name))
        self.name.set_value(draft.settings.name)

    def _remove_cohort(self) -> None:
        draft = self._draft
        question, detail = f"Remove “{draft.settings.name}” from the study?", "Its files are not touched."
        if draft.is_empty or ask(self, question, detail, ["Remove", "Cancel"]) == "Remove":
            self._document.remove_cohort(draft)

    def _denoise(self) -> None:
        dialog = ReadsDialog(self)
        if dialog.exec():
            files = tuple(map(str, dialog.files))
            settings = replace(self._draft.settings, files=files, reading=Reading(), origin=dialog.methods)
            self._document.set_cohort(self._draft, settings)
        dialog.deleteLater()

    def _add_public(self) -> None:
        dialog = PublicCohortDialog(self, self._document)
        if dialog.exec():
            self._arrivals.place(dialog.order, dialog.folder)
        dialog.deleteLater()

    def _show_summary(self, draft: Draft) -> None:
        if draft.examined is None and draft.cohort is not None:
            size = f"{len(draft.cohort.samples):,} samples and {len(draft.cohort.features):,} features"
            self.summary.say(
                f"{size}, held in the saved study.", "good", {"Read the files again": self._reread}
            )
        else:
            self.summary.show_reading(draft)

    def _drop_zone(self, large: bool) -> QWidget:
        title = "Add a count table, taxonomy or sample sheet"
        choose = button(
            "Choose files…", lambda: self.add_files(choose_files(self, title)), "primary" if large else ""
        )
        if not large:
            return boxed(row(label("Drop more files here", "muted"), choose, margin=12), "drop")
        texts = [label("Drop your files here", "title"), label(_FORMATS, "muted")]
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(None, choose, button("Start from FASTQ files…", self._denoise), None)
        return boxed(column(*texts, buttons, spacing=16, margin=80), "drop")


def _remark_on(draft: Draft) -> str:
    return "" if draft.cohort or draft.unread or draft.is_empty else NEEDS_ATTENTION
