"""Seeing and correcting the whole sample sheet."""

from collections.abc import Container, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QMenu, QTableView, QWidget

from mipgui.data.cohort import Cohort
from mipgui.data.edits import name_parts
from mipgui.data.phrases import listed
from mipgui.data.values.doubts import ValueAnswer
from mipgui.errors import InputError
from mipgui.gui.dialogs import ask_text
from mipgui.gui.document import Document
from mipgui.gui.draft import Draft
from mipgui.gui.sheet.column_view import ColumnView
from mipgui.gui.sheet.model import SheetModel
from mipgui.gui.sheet.pasting import pasted_cells
from mipgui.gui.sheet.value_cards import with_answer
from mipgui.gui.widgets.elements import button, label, literal
from mipgui.gui.widgets.layouts import column, row
from mipgui.gui.widgets.notice import Notice
from mipgui.study.cohort_settings import CohortSettings


def edit_sheet(parent: QWidget, document: Document, draft: Draft) -> None:
    """Let the user correct a cohort's sheet, as one step that can be undone."""
    if (read := draft.input.read) is None:
        return
    dialog = SheetDialog(parent, read, draft.settings)
    if dialog.exec():
        document.set_cohort(draft, _answers_on(dialog.model.columns, dialog.model.settings))
    dialog.deleteLater()


class SheetDialog(QDialog):
    """Once it is accepted, ``model`` has the settings."""

    def __init__(self, parent: QWidget, read: Cohort, settings: CohortSettings) -> None:
        super().__init__(parent)
        self.setWindowTitle("Sample sheet")
        self.model = SheetModel(read, settings)
        self.table = self._make_table()
        self.side = ColumnView(self._answer, self._rename, self._forget)
        self.values = self.side.values
        self.notice = Notice()
        search = QLineEdit(placeholderText="Find a column", clearButtonEnabled=True)
        search.setAccessibleName("Find a column")
        search.textChanged.connect(self._find)
        split = button("Split the sample names", lambda: None)
        split.setMenu(self._split_menu(split))
        tools = row(
            search,
            button("Add a column", self._add),
            split,
            button("Paste", self._paste),
            button("Undo", self.model.undo),
        )
        end = row(
            label("Double-click a cell to correct it. Your file is never changed.", "muted"),
            button("Cancel", self.reject),
            button("Done", self.accept, "primary"),
        )
        middle = row(self.table, self.side, spacing=14)
        self.setLayout(column(tools, middle, self.notice, end, spacing=12, margin=18))
        QShortcut(QKeySequence.StandardKey.Paste, self.table).activated.connect(self._paste)
        QShortcut(QKeySequence.StandardKey.Undo, self).activated.connect(self.model.undo)
        for signal in (
            self.model.dataChanged,
            self.model.modelReset,
            self.table.selectionModel().currentColumnChanged,
        ):
            signal.connect(lambda *_: self._show_column())
        self.table.setCurrentIndex(self.model.index(0, 0))
        self._show_column()
        self.resize(parent.window().size() * 0.9)

    @property
    def _column(self) -> str:
        """The name of the column that the user is in, or "" where the sheet has none."""
        columns = self.model.columns
        return columns[max(self.table.currentIndex().column(), 0)] if columns else ""

    def _make_table(self) -> QTableView:
        table = QTableView()
        table.setAccessibleName("Sample sheet")
        table.setModel(self.model)
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        table.verticalHeader().setDefaultSectionSize(26)
        table.horizontalHeader().setDefaultSectionSize(130)
        table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        table.horizontalHeader().sectionClicked.connect(
            lambda at: table.setCurrentIndex(self.model.index(0, at))
        )
        return table

    def _answer(self, name: str, answer: ValueAnswer) -> None:
        self.model.settle(with_answer(self.model.settings, name, answer))

    def _show_column(self) -> None:
        name, settings = self._column, self.model.settings
        is_answered = name in {*settings.types, *settings.order, *settings.read_as}
        self.side.show_column(self.model.cohort.variables[name] if name else None, is_answered)

    def _forget(self) -> None:
        self.model.settle(_answers_on(set(self.model.columns) - {self._column}, self.model.settings))

    def _rename(self) -> None:
        name = self._column
        chosen = [item.data(Qt.ItemDataRole.UserRole) for item in self.values.selectedItems()]
        self.notice.say(
            "" if chosen else "Select the values to rename. Several are merged into one.", "warning"
        )
        if chosen and (new := ask_text(self, f"New name for {listed(chosen, 4)}", chosen[0])) is not None:
            cells = {sample: new for sample in self.model.samples if self.model.cell(sample, name) in chosen}
            self.model.change({name: cells})

    def _split_menu(self, parent: QWidget) -> QMenu:
        menu, samples = QMenu(parent), list(self.model.samples)
        for part in name_parts(samples):
            cells = dict(zip(samples, part, strict=True))
            action = menu.addAction(literal(f"A column of {listed(dict.fromkeys(filter(None, part)), 4)}"))
            action.triggered.connect(partial(lambda cells, *_: self._add(cells), cells))
        if menu.isEmpty():
            menu.addAction("The names have no parts that vary").setEnabled(False)
        return menu

    def _add(self, cells: Mapping[str, str] | None = None) -> None:
        name = ask_text(self, "Name of the new column")
        if name in self.model.columns:
            self.notice.say(f"There is a column named “{name}” already.")
        elif name:
            self.model.change({name: cells or {}})
            self.table.setCurrentIndex(self.model.index(0, len(self.model.columns) - 1))

    def _paste(self) -> None:
        selected = [(cell.row(), cell.column()) for cell in self.table.selectedIndexes()]
        text = QGuiApplication.clipboard().text()
        try:
            cells, unknown = pasted_cells(text, self.model.samples, self.model.columns, selected)
        except InputError as error:
            self.notice.say(str(error))
            return
        self.model.change(cells)
        self.notice.say(
            f"Not in the count table, and so not pasted: {listed(unknown)}." if unknown else "", "warning"
        )

    def _find(self, text: str) -> None:
        for at, name in enumerate(self.model.columns):
            self.table.setColumnHidden(at, text.strip().casefold() not in name.casefold())


def _answers_on(columns: Container[str], settings: CohortSettings) -> CohortSettings:
    """The settings without what they say of the values of any other column."""
    return replace(
        settings,
        types={name: said for name, said in settings.types.items() if name in columns},
        order={name: said for name, said in settings.order.items() if name in columns},
        read_as={name: said for name, said in settings.read_as.items() if name in columns},
    )
