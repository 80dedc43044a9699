"""Saving figures, tables and reports from the window."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from mipgui.data.phrases import counted
from mipgui.files import write_atomically
from mipgui.gui.dialogs import ask, choose_destination, choose_folder
from mipgui.gui.document import Document
from mipgui.gui.figure_dialog import FigureDialog
from mipgui.gui.lettered_dialog import LetteredDialog
from mipgui.gui.runner import Runner
from mipgui.gui.tasks import Task
from mipgui.gui.widgets.elements import button, label
from mipgui.gui.widgets.layouts import column, row
from mipgui.jobs import Job
from mipgui.model_file import SUFFIX as MODEL
from mipgui.model_file.card import GIVES_AWAY
from mipgui.model_file.export import export_model
from mipgui.model_file.workbook import write_formula
from mipgui.preprocess.preview import processed_table
from mipgui.report.exhibits import Exhibit, FigureExhibit
from mipgui.report.export import write_csv, write_workbook
from mipgui.report.feature_ids import free_name_beside, write_ids_beside
from mipgui.report.identities import Identities
from mipgui.report.lettered import FORMATS, as_panel, legend_text, write_lettered
from mipgui.report.looks import Looks
from mipgui.report.methods import methods_ris, methods_text
from mipgui.report.panel import write_panel_fasta, write_panel_table
from mipgui.report.rendering import figure_bytes, save_figure
from mipgui.report.results import (
    page_bytes,
    report_sections,
    shared_sections,
    write_for_sharing,
    write_html,
    write_pdf,
    write_results,
)
from mipgui.report.sections import sections
from mipgui.report.sharing import for_sharing
from mipgui.study.appearance import MOST_PANELS
from mipgui.study.comparison import Comparison
from mipgui.study.standings import lapses, standings
from mipgui.study.study import Study
from mipgui.study.study_file import study_text

_CSV = {".csv": "Table"}
_FIGURES = {
    ".png": "Picture at 300 dpi",
    ".tiff": "TIFF at 300 dpi",
    ".svg": "Drawing with editable text",
    ".pdf": "PDF with editable text",
}
_REPORTS = {".html": "Web page", ".pdf": "PDF"}
_WITH_THE_DATA = (
    "It has every sample's id, counts and scores, and the whole sample sheet, with any ages and diagnoses. "
    "Keep it where you keep those. Only the folder “for-sharing” inside it is meant to be passed on."
)


def _write_everything(study: Study, folder: Path, job: Job) -> None:
    """With a workbook too, since Excel changes ids such as 001 in a CSV file."""
    write_results(study, folder, job)
    write_workbook(report_sections(study), folder / "tables.xlsx")


class Exports(QObject):
    """Each method asks where to save, and writes in the background."""

    said = Signal(str)
    failed = Signal(str)
    written = Signal(object)
    restyled = Signal()

    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__(document)
        self._document, self._runner = document, runner

    @property
    def available(self) -> bool:
        """Whether there is something to report, and the workers are free to draw it."""
        study = self._document.study
        busy = self._runner.running or self._document.scoring
        return study is not None and bool(study.reported) and not busy

    @property
    def _study(self) -> Study:
        assert self._document.study is not None
        return self._document.study

    @property
    def _comparison(self) -> Comparison:
        return self._study.comparisons[self._document.shown]

    @property
    def _window(self) -> QWidget:
        owner = self.parent()
        while not isinstance(owner, QWidget):
            owner = owner.parent()
        return owner

    @property
    def looks(self) -> Looks:
        """How the shown comparison's figures look, also before it has been run."""
        document = self._document
        dataset = document.drafts[0].dataset
        groups = dataset.outcome.names if dataset is not None and dataset.design.has_outcome else ()
        genera = frozenset().union(*(draft.input.genera for draft in document.used))
        return Looks(document.comparisons[document.shown].appearance, groups, genera)

    def edit_figure(self, exhibit: FigureExhibit) -> None:
        dialog = FigureDialog(self._window, exhibit, self.looks)
        if dialog.exec() and dialog.appearance != self.looks.appearance:
            self._document.set_appearance(dialog.appearance)
            self.restyled.emit()
        dialog.deleteLater()

    def toggle_panel(self, exhibit: FigureExhibit) -> None:
        """Add a figure to the lettered one as it is now viewed, or take it out."""
        appearance = self.looks.appearance
        panels = tuple(key for key in appearance.panels if key != exhibit.key)
        if panels == appearance.panels:
            if len(panels) >= MOST_PANELS:
                self.failed.emit(f"A lettered figure has at most {MOST_PANELS} panels. Take one out first.")
                return
            appearance, panels = self.looks.keeping(exhibit), (*panels, exhibit.key)
        self._document.set_appearance(replace(appearance, panels=panels))
        self.said.emit(f"The lettered figure has {counted(len(panels), 'chosen panel')}")

    def lettered_figure(self) -> None:
        """Choose its panels beside a preview, and save it."""
        study, comparison = self._study, self._comparison
        dialog = LetteredDialog(
            self._window,
            lambda: for_sharing(sections(comparison), Identities(study.comparisons)),
            self.looks,
            comparison.records,
        )
        accepted = dialog.exec()
        if accepted and dialog.looks.appearance != self.looks.appearance:
            self._document.set_appearance(dialog.looks.appearance)
            self.restyled.emit()
        if accepted and dialog.wants_saving:
            self._save_lettered(dialog.panels, dialog.looks)
        dialog.deleteLater()

    def _save_lettered(self, panels: list[FigureExhibit], looks: Looks) -> None:
        """The legend is written beside it, and goes to the clipboard."""
        inputs, records = self._study.inputs, self._comparison.records
        kinds = {f".{format}": _FIGURES[f".{format}"] for format in FORMATS}
        if not (
            path := choose_destination(self._window, "Save a lettered figure", self._stem("figure"), kinds)
        ):
            return

        def write() -> str:
            write_lettered(panels, looks, path)
            legend = legend_text(panels, looks, records)
            write_atomically(free_name_beside(path, "legend", ".txt"), legend.encode())
            write_ids_beside(path, inputs, [looks.figure(as_panel(panel, looks)) for panel in panels])
            return legend

        def done(legend: str) -> None:
            QGuiApplication.clipboard().setText(legend)
            self.written.emit(path)

        self.said.emit(f"Saving {path.name}…")
        self._start(write, done)

    def figure(self, exhibit: FigureExhibit) -> None:
        looks, inputs = self.looks, [draft.input for draft in self._document.used]

        def write(path: Path) -> None:
            finished = looks.figure(exhibit)
            save_figure(finished, path)
            write_ids_beside(path, inputs, [finished])

        self._save("Save the figure", exhibit.key, _FIGURES, write)

    def copy_figure(self, exhibit: FigureExhibit) -> None:
        def copy(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self.said.emit("Copied the figure")

        looks = self.looks
        self._start(lambda: QImage.fromData(figure_bytes(looks.figure(exhibit), "png")), copy)

    def numbers(self, exhibit: Exhibit) -> None:
        looks = self.looks

        def write(path: Path) -> None:
            write_csv(
                (looks.figure(exhibit) if isinstance(exhibit, FigureExhibit) else exhibit).numbers, path
            )

        self._save("Save the numbers", exhibit.key, _CSV, write)

    def processed_table(self) -> None:
        shown = self._comparison

        def write(path: Path) -> None:
            table: pd.DataFrame = processed_table(
                shown.datasets[0].cohort, shown.settings.recipe, shown.settings.seed
            )
            write_csv(table, path, index=True)

        self._save("Save the processed table", "processed-table", _CSV, write)

    def workbook(self) -> None:
        study = self._study
        kinds = {".xlsx": "Excel workbook"}
        self._save(
            "Save the tables of taxa and statistics",
            self._stem("tables"),
            kinds,
            lambda to: write_workbook(shared_sections(study), to),
        )

    def panel_fasta(self) -> None:
        write = partial(write_panel_fasta, self._comparison)
        self._save("Save the panel's sequences", self._stem("panel"), {".fasta": "FASTA"}, write)

    def panel_table(self) -> None:
        self._save("Save the panel", self._stem("panel"), _CSV, partial(write_panel_table, self._comparison))

    def panel_formula(self) -> None:
        kinds = {".xlsx": "Excel workbook"}
        if path := choose_destination(self._window, "Save the panel's formula", self._stem("formula"), kinds):
            write = partial(write_formula, self._comparison, path, lapses(self._study, self._comparison))
            self.with_progress("Testing the formula", write, partial(self._saved, path))

    def model(self) -> None:
        question = "What a model file can give away"
        if ask(self._window, question, GIVES_AWAY, ["Save the model…", "Cancel"]) != "Cancel":
            write = partial(export_model, self._study, self._comparison)
            self._save("Save the model", self._stem("model"), {MODEL: "mipgui model"}, write)

    def study_file(self) -> None:
        content = study_text(self._study).encode()
        kinds = {".toml": "Study file"}
        self._save(
            "Save the study file", self._stem("study"), kinds, lambda to: write_atomically(to, content)
        )

    def copy_methods(self) -> None:
        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self.said.emit("Copied the methods text")

        study, comparison = self._study, self._comparison
        self._start(lambda: Identities(study.comparisons).masked(methods_text(comparison)), copy)

    def references(self) -> None:
        comparison, kinds = self._comparison, {".ris": "References in RIS"}
        self._save(
            "Save the references",
            self._stem("references"),
            kinds,
            lambda to: write_atomically(to, methods_ris(comparison)),
        )

    def report(self, suffix: str = "") -> None:
        study, kinds = self._study, {suffix: _REPORTS[suffix]} if suffix else _REPORTS
        if path := choose_destination(self._window, "Save the report", self._stem("report"), kinds):
            write = write_pdf if path.suffix.lower() == ".pdf" else write_html
            self.with_progress("Writing the report", partial(write, study, path), partial(self._saved, path))

    def scores(self) -> None:
        """The new samples' scores, which are no part of the report."""
        comparison, standing = self._comparison, standings(self._study).get(self._comparison.name)

        def write(path: Path) -> None:
            scores = [section for section in sections(comparison, standing) if section.is_personal]
            write_atomically(path, page_bytes("Scores of new samples", scores))

        self._save("Save the new samples' scores", self._stem("new samples"), {".html": "Web page"}, write)

    def for_sharing(self) -> None:
        self._in_new_folder(self._stem("for sharing"), write_for_sharing)

    def everything(self) -> None:
        question = "This folder will hold your samples' data."
        if ask(self._window, question, _WITH_THE_DATA, ["Write it", "Cancel"]) == "Write it":
            self._in_new_folder(self._stem("results with sample data"), _write_everything)

    def _in_new_folder(self, stem: str, write: Callable[[Study, Path, Job], None]) -> None:
        """So that nothing is replaced."""
        if parent := choose_folder(self._window, "Choose where to put the folder of results"):
            names = (parent / (stem if number == 1 else f"{stem}-{number}") for number in count(1))
            folder = next(each for each in names if not each.exists())
            self.with_progress(
                "Writing the results", partial(write, self._study, folder), partial(self._saved, folder)
            )

    def with_progress(self, title: str, work: Callable[[Job], Any], done: Callable[[Any], object]) -> None:
        """Do long work on the workers, behind a small window with a Cancel button."""
        dialog = QDialog(self._window)
        dialog.setWindowTitle("mipgui")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setMinimumWidth(380)
        bar = QProgressBar(maximum=0, textVisible=False)
        cancel = row(None, button("Cancel", dialog.reject))
        dialog.setLayout(column(label(f"{title}…", "heading"), bar, cancel, spacing=16, margin=20))
        task = Task(dialog, "drawing")
        task.ended.connect(dialog.accept)
        dialog.rejected.connect(task.cancel)

        def show(progress: Any) -> None:
            bar.setMaximum(100 if 0 < progress.fraction < 1 else 0)
            bar.setValue(round(100 * progress.fraction))

        workers = self._runner.workers
        task.start_job(lambda report, stop: work(Job(workers, report, stop)), done, self.failed.emit, show)
        dialog.open()

    def _stem(self, what: str) -> str:
        return re.sub(r"\W+", "-", f"{self._document.name} {what}").strip("-")

    def _save(self, title: str, stem: str, kinds: Mapping[str, str], write: Callable[[Path], object]) -> None:
        if path := choose_destination(self._window, title, stem, kinds):
            self.said.emit(f"Saving {path.name}…")
            self._start(partial(write, path), partial(self._saved, path))

    def _start(self, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        # A task each, since a later export must not cancel this one.
        task = Task(self, "drawing", must_finish=True)
        task.ended.connect(task.deleteLater)
        task.start(work, done, self.failed.emit)

    def _saved(self, path: Path, result: object) -> None:
        self.written.emit(path)
