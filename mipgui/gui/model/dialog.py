"""A model's card, beside the scores that it gives the user's samples."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QWidget

from mipgui.analyses.predict import Prediction, predict
from mipgui.data.load import examine
from mipgui.design.choices import Choices
from mipgui.files import write_atomically
from mipgui.gui.dialogs import choose_destination, choose_files
from mipgui.gui.draft import Draft
from mipgui.gui.model.labels import LabelTest
from mipgui.gui.pages.data.banner import Banner
from mipgui.gui.pages.data.file_list import FileList
from mipgui.gui.tasks import Task
from mipgui.gui.widgets.elements import button, label
from mipgui.gui.widgets.fold import Fold
from mipgui.gui.widgets.layouts import Part, card, column, refill, row, scrolling
from mipgui.gui.widgets.notice import Notice
from mipgui.gui.widgets.table_view import TableView
from mipgui.model_file.archive import SharedModel, read_model
from mipgui.report.export import write_csv
from mipgui.report.prediction import prediction_section, prediction_table
from mipgui.report.results import page_bytes
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.inputs import NEW_SAMPLES, Input

__all__ = ["ModelDialog", "read_model"]

_CARD_WIDTH = 370
_INVITATION = (
    "Choose or drop their count table, with its taxonomy or sequences. To test the model, add a sample sheet "
    "that says what each sample is."
)


class ModelDialog(QDialog):
    def __init__(self, parent: QWidget, shared: SharedModel, name: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(name)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(True)
        self.resize(1160, 660)
        self._shared = shared
        self._draft = Draft(Input(CohortSettings(NEW_SAMPLES)), Choices(), Task(self), is_cohort=False)
        self._prediction: Prediction | None = None
        self._banner, self._notice = Banner(), Notice()
        self._banner.edited.connect(self._read)
        self._test = LabelTest(shared.model)
        self._test.edited.connect(self._read)
        self._files, self._scores = column(), column()
        self._choose = button("Choose your samples…", self._choose_files, "primary")
        self._save = button("Save the scores…", self._save_scores)
        self._save.setEnabled(False)
        self._invitation = label(_INVITATION, "muted")
        samples = column(
            row(label("Your samples", "title"), self._choose),
            self._invitation,
            self._banner,
            self._notice,
            self._files,
            self._test,
            self._scores,
            None,
        )
        parts = (column(label(title, "strong"), label(text), spacing=2) for title, text in shared.card.parts)
        about = scrolling(column(card(label(shared.card.title, "heading"), *parts), None))
        about.setFixedWidth(_CARD_WIDTH)
        closing = row(None, self._save, button("Close", self.reject))
        self.setLayout(column(row(about, scrolling(samples), spacing=18), closing, margin=18))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self._add([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def _choose_files(self) -> None:
        self._add(choose_files(self, "Choose the count table, with any taxonomy, sequences or sample sheet"))

    def _add(self, paths: list[Path]) -> None:
        if paths:
            files = (*self._draft.settings.files, *(str(path.absolute()) for path in paths))
            self._read(replace(self._draft.settings, files=tuple(dict.fromkeys(files))))

    def _read(self, settings: CohortSettings) -> None:
        self._draft.task.cancel()
        self._show(
            (replace(self._draft, input=Input(settings), examined=None, unread=bool(settings.files)), None)
        )
        if settings.files:
            self._draft.task.start(partial(self._scored, self._draft), self._show, self._fail)

    def _scored(self, draft: Draft) -> tuple[Draft, Prediction | None]:
        examined = examine([Path(name) for name in draft.settings.files], draft.settings.reading)
        draft = replace(draft, input=Input(draft.settings, examined.cohort), examined=examined, unread=False)
        return draft, predict(self._shared.model, draft.cohort) if draft.cohort else None

    def _fail(self, message: str) -> None:
        self._show((replace(self._draft, unread=False), None))
        self._notice.say(message)

    def _show(self, scored: tuple[Draft, Prediction | None]) -> None:
        draft, prediction = self._draft, self._prediction = scored
        self._notice.say("")
        self._banner.show_reading(draft)
        self._invitation.setVisible(draft.is_empty or not (draft.cohort and draft.cohort.variables))
        self._choose.setText("Choose your samples…" if draft.is_empty else "Add files…")
        refill(self._files, [] if draft.is_empty else [Fold("The files", self._file_list)])
        self._test.offer(draft.input if prediction and prediction.headline.rule else None)
        refill(self._scores, [self._score_card(prediction)] if prediction else [])
        self._save.setEnabled(prediction is not None)

    def _file_list(self) -> QWidget:
        files = FileList(self._draft)
        files.edited.connect(self._read)
        files.show_files(self._draft)
        return files

    def _score_card(self, prediction: Prediction) -> Part:
        section, numbers = (
            prediction_section(prediction, self._shared.card.lapses),
            prediction_table(prediction),
        )
        table = TableView("Scores of your samples")
        table.show_rows(list(numbers.columns), numbers.to_numpy(object))
        how = label(f"{section.exhibits[0].caption} {section.exhibits[0].how_to_read}", "muted")
        return card(label("Scores", "heading"), *map(label, section.summary), table, how)

    def _save_scores(self) -> None:
        prediction, kinds = self._prediction, {".csv": "Table", ".html": "Web page, with any test"}
        if prediction is None or not (path := choose_destination(self, "Save the scores", "scores", kinds)):
            return
        sections = [
            *filter(None, [self._test.section]),
            prediction_section(prediction, self._shared.card.lapses),
        ]

        def write() -> None:
            if path.suffix.lower() == ".csv":
                write_csv(prediction_table(prediction), path)
            else:
                write_atomically(path, page_bytes(self._shared.card.title, sections))

        task = Task(self, "drawing", must_finish=True)
        task.start(write, lambda _: self._notice.say(f"Saved {path.name}.", "good"), self._notice.say)
