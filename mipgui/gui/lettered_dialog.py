"""Choosing the panels of the lettered figure, beside a preview of it as it will print."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from string import ascii_uppercase

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from mipgui.analyses.cohort_record import CohortRecord
from mipgui.figures.finish import MM_PER_INCH
from mipgui.gui.figure_dialog import CONTROLS_WIDTH, FigureDialog
from mipgui.gui.tasks import Task
from mipgui.gui.widgets.arranger import Arranger
from mipgui.gui.widgets.controls import Choice, Switch
from mipgui.gui.widgets.elements import button, label
from mipgui.gui.widgets.layouts import boxed, column, row, scrolling
from mipgui.report.exhibits import FigureExhibit, Section
from mipgui.report.lettered import (
    PAGE_MM,
    as_panel,
    figures_of,
    is_full_width,
    legend_text,
    lettered_bytes,
    panels_of,
)
from mipgui.report.looks import Looks
from mipgui.report.rendering import DPI
from mipgui.study.appearance import MOST_PANELS, Appearance

_PIXELS_PER_INCH = 96
"""The window's, so that the preview is about as large as the print."""
_TALLEST_MM = 230
"""What most journals' pages hold."""


class LetteredDialog(QDialog):
    """Once it is accepted, ``looks`` has the study's appearance; ``wants_saving`` says what is next."""

    def __init__(
        self,
        parent: QWidget,
        sections: Callable[[], Sequence[Section]],
        looks: Looks,
        records: Sequence[CohortRecord],
    ) -> None:
        """``sections`` is called in the background."""
        super().__init__(parent)
        self.setWindowTitle("Lettered figure")
        self.looks, self.wants_saving = looks, False
        self._records = records
        self.panels: list[FigureExhibit] = []
        self._figures: dict[str, FigureExhibit] = {}
        self._drawing = Task(self, "drawing")
        self._remove = button("Remove", self._take_out)
        self._list = Arranger("Panels", self._remove, button("Edit…", self._edit_panel))
        self._list.list.edited.connect(self._set_panels)
        self._list.list.currentRowChanged.connect(self._show_span)
        self._full = Switch("This panel has a row to itself")
        self._full.edited.connect(self._set_span)
        self._add = Choice("Add a figure")
        self._add.setPlaceholderText("Add a figure…")
        self._add.edited.connect(lambda key: self._set_panels((*self._keys, key)))
        self._size, self._legend = label("Drawing…", "muted"), label(role="muted")
        self.picture = QLabel(alignment=Qt.AlignmentFlag.AlignHCenter)
        self.picture.setAccessibleName("Preview of the lettered figure")
        hint = label("To add one taxon's figure, open it under Taxa and use its own Export menu.", "help")
        self._controls = boxed(
            column(label("Panels", "heading"), self._list, self._full, self._add, hint, self._size, None)
        )
        self._controls.setFixedWidth(CONTROLS_WIDTH)
        self._save = button("Save…", self._accept_and_save, "primary")
        for widget in (self._controls, self._save):
            widget.setEnabled(False)
        end = row(None, button("Cancel", self.reject), button("Done", self.accept), self._save)
        preview = scrolling(column(self.picture, self._legend, None))
        self.setLayout(column(row(self._controls, preview, spacing=18), end, margin=18))
        self.resize(parent.window().size() * 0.95)

        def find() -> tuple[dict[str, FigureExhibit], list[FigureExhibit]]:
            made, keys = sections(), looks.appearance.panels
            return figures_of(made, keys), panels_of(made, keys)

        Task(self).start(find, self._begin, self._size.setText)

    @property
    def _keys(self) -> tuple[str, ...]:
        return tuple(panel.key for panel in self.panels)

    def _begin(self, found: tuple[dict[str, FigureExhibit], list[FigureExhibit]]) -> None:
        self._figures, self.panels = found
        for widget in (self._controls, self._save):
            widget.setEnabled(True)
        self._set_panels(self._keys)

    def _set_panels(self, keys: tuple[str, ...]) -> None:
        self.panels = [self._figures[key] for key in keys]
        self._show(replace(self.looks.appearance, panels=keys))

    def _take_out(self) -> None:
        self._set_panels(tuple(key for key in self._keys if key != self._list.chosen))

    def _set_span(self, is_full: bool) -> None:
        panel = self._figures[self._list.chosen]
        edits = replace(self.looks.of(panel).edits, span="full" if is_full else "half")
        self._show(self.looks.appearance.with_edits(panel.key, edits))

    def _show_span(self) -> None:
        self._full.set_value(is_full_width(self._figures[self._list.chosen], self.looks))

    def _edit_panel(self) -> None:
        dialog = FigureDialog(self, as_panel(self._figures[self._list.chosen], self.looks), self.looks)
        if dialog.exec():
            self._show(dialog.appearance)
        dialog.deleteLater()

    def _show(self, appearance: Appearance) -> None:
        self.looks = replace(self.looks, appearance=appearance)
        lettered = zip(ascii_uppercase, self.panels, strict=False)
        self._list.show_names({panel.key: f"{letter}   {panel.title}" for letter, panel in lettered})
        self._add.set_choices({key: one.title for key, one in self._figures.items() if key not in self._keys})
        self._add.setCurrentIndex(-1)
        self._add.setEnabled(len(self.panels) < MOST_PANELS)
        self._remove.setEnabled(len(self.panels) > 1)
        self._size.setText("Drawing…")
        self._drawing.start(
            partial(_preview, self.panels, self.looks, self._records), self._show_preview, self._size.setText
        )

    def _show_preview(self, preview: tuple[QImage, str]) -> None:
        image, legend = preview
        height, ratio = round(image.height() / DPI * MM_PER_INCH), self.devicePixelRatioF()
        width = round(image.width() / DPI * _PIXELS_PER_INCH * ratio)
        shown = QPixmap.fromImage(image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation))
        shown.setDevicePixelRatio(ratio)
        self.picture.setPixmap(shown)
        self._legend.setText(legend)
        advice = f" Most journals take up to {_TALLEST_MM} mm: remove a panel, or show fewer taxa."
        self._size.setText(f"{PAGE_MM} mm wide and {height} mm tall.{advice if height > _TALLEST_MM else ''}")

    def _accept_and_save(self) -> None:
        self.wants_saving = True
        self.accept()


def _preview(
    panels: Sequence[FigureExhibit], looks: Looks, records: Sequence[CohortRecord]
) -> tuple[QImage, str]:
    return QImage.fromData(lettered_bytes(panels, looks, "png")), legend_text(panels, looks, records)
