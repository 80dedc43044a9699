"""The new samples' files, above their scores, to be corrected as on the Data page."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from mipgui.data.phrases import counted, listed
from mipgui.gui.dialogs import ask, choose_files
from mipgui.gui.document import Document
from mipgui.gui.pages.data.banner import Banner
from mipgui.gui.pages.data.file_list import FileList
from mipgui.gui.widgets.elements import button, label
from mipgui.gui.widgets.layouts import boxed, column, row
from mipgui.gui.widgets.notice import Notice
from mipgui.study.cohort_settings import CohortSettings

_CHOOSE = "Choose the new samples' count table, with any taxonomy, sequences or sample sheet"


class NewSampleFiles(QWidget):
    """The list of files is folded away unless they need attention."""

    def __init__(self, document: Document, save_scores: Callable[[], None]) -> None:
        super().__init__()
        self._document, self._draft = document, document.new_samples
        self._shown: object = None
        self._notice, self._banner, self._files = Notice(), Banner(), FileList(self._draft)
        self._banner.edited.connect(self._read_as)
        self._files.edited.connect(self._read_as)
        self._list = boxed(column(self._files))
        self._list.hide()
        self._names = label(role="muted")
        self._waiting = label("Scoring the new samples…", "muted")
        self._unfold = button("Show the files", lambda: self._fold(self._list.isHidden()), "quiet")
        self._save = button("Save the scores…", save_scores)
        tools = row(
            self._names,
            self._unfold,
            button("Add files…", lambda: self._add(choose_files(self, _CHOOSE)), "quiet"),
            button("Remove the new samples", self._remove, "quiet"),
            self._save,
        )
        tools.setStretch(0, 1)
        self.setLayout(column(self._notice, self._banner, tools, self._list, self._waiting, spacing=8))

    def choose(self) -> bool:
        """Ask for the files of new samples, and say whether any were taken."""
        draft, paths = self._draft, choose_files(self, _CHOOSE)
        if not paths:
            return False
        files = tuple(str(path.absolute()) for path in paths)
        if set(files) == set(draft.settings.files):
            self._add(paths)
            return True
        answer = "Replace them"
        if draft.cohort is not None:
            held = f"The study already holds {counted(len(draft.cohort.samples), 'new sample')}."
            answer = ask(
                self, held, "Replacing them removes their scores.", ["Add to them", answer, "Cancel"]
            )
        if answer == "Add to them":
            self._add(paths)
        elif answer == "Replace them":
            self._document.set_cohort(draft, CohortSettings(draft.settings.name, files))
        return answer != "Cancel"

    def refresh(self) -> None:
        draft = self._draft
        self._waiting.setVisible(self._document.scoring and not draft.unread)
        comparison = self._document.comparison
        self._save.setEnabled(comparison is not None and comparison.prediction is not None)
        shown = (draft.examined, draft.settings, draft.unread, self._document.scoring_problem)
        if shown == self._shown:
            return
        self._shown = shown
        self._notice.say(self._document.scoring_problem)
        self._banner.show_reading(draft)
        self._files.show_files(draft)
        self._names.setText(f"From {listed(Path(name).name for name in draft.settings.files)}")
        examined = draft.examined
        if examined is not None and not draft.unread:
            if examined.problem:
                self._fold(opened=True)
            elif not examined.warnings and self._list.isHidden():
                self._banner.say("")

    def _fold(self, opened: bool) -> None:
        self._list.setVisible(opened)
        self._unfold.setText("Hide the files" if opened else "Show the files")

    def _can_read(self) -> bool:
        self._notice.say(self._draft.obstacle_to_reading(), "warning")
        return not self._notice.text()

    def _add(self, paths: list[Path]) -> None:
        if paths and self._can_read():
            self._document.add_files(self._draft, paths)

    def _read_as(self, settings: CohortSettings) -> None:
        if self._can_read():
            self._document.set_cohort(self._draft, settings)

    def _remove(self) -> None:
        question, detail = "Remove the new samples and their scores?", "Their files are not touched."
        if ask(self, question, detail, ["Remove", "Cancel"]) == "Remove":
            self._document.set_cohort(self._draft, CohortSettings(self._draft.settings.name))
