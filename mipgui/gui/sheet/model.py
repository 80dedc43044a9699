"""A cohort's sample sheet with the user's corrections, as a Qt model."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from mipgui.data.cohort import Cohort
from mipgui.data.edits import SheetEdits, with_cells
from mipgui.gui.theme import colours
from mipgui.gui.widgets.elements import tooltip
from mipgui.study.cohort_settings import CohortSettings

_Role = Qt.ItemDataRole
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class SheetModel(QAbstractTableModel):
    """A row for each sample, which its header names, and a column for each variable.

    Attributes
    ----------
    samples : in the order that they are shown
    settings, cohort : with the corrections and answers so far; and the cohort that they make of what was read
    """

    def __init__(self, read: Cohort, settings: CohortSettings) -> None:
        super().__init__()
        self._read = read
        self.samples = sorted(read.samples)
        self._earlier: list[CohortSettings] = []
        self._as_read = {
            name: dict(zip(read.samples, cells, strict=True)) for name, cells in read.metadata.items()
        }
        self._take(settings)

    @property
    def edits(self) -> SheetEdits:
        return self.settings.edits

    def cell(self, sample: str, column: str) -> str:
        return self.edits.get(column, {}).get(sample, self._as_read.get(column, {}).get(sample, ""))

    def change(self, cells: Mapping[str, Mapping[str, str]]) -> None:
        """Set ``{column: {sample: text}}`` as one step, adding any column that is new."""
        edits = self.edits
        for column, own in cells.items():
            edits = with_cells(edits, self._read, column, own)
        self.settle(replace(self.settings, edits=edits))

    def settle(self, settings: CohortSettings) -> None:
        """Take these settings, as one step."""
        if settings != self.settings:
            self._earlier.append(self.settings)
            self._show(settings)

    def undo(self) -> None:
        if self._earlier:
            self._show(self._earlier.pop())

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.samples)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.columns)

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        names = self.columns if orientation == Qt.Orientation.Horizontal else self.samples
        return names[section] if role == _Role.DisplayRole and section < len(names) else None

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        sample, column = self.samples[index.row()], self.columns[index.column()]
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self.cell(sample, column)
        if sample not in self.edits.get(column, ()):
            return None
        if role == _Role.BackgroundRole:
            return QColor(colours().warning_tint)
        if role == _Role.ToolTipRole and column in self._as_read:
            return tooltip(f"The file has: {self._as_read[column][sample] or '(blank)'}")
        return None

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.change({self.columns[index.column()]: {self.samples[index.row()]: str(value)}})
        return True

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if not 0 <= column < len(self.columns):
            return
        codes = dict(zip(self.cohort.samples, self.cohort.variables[self.columns[column]].codes, strict=True))
        self.beginResetModel()
        self.samples.sort(key=codes.__getitem__, reverse=order == Qt.SortOrder.DescendingOrder)
        self.endResetModel()

    def _take(self, settings: CohortSettings) -> None:
        self.settings, self.cohort = settings, settings.applied_to(self._read)
        self.columns: list[str] = list(self.cohort.metadata.columns)

    def _show(self, settings: CohortSettings) -> None:
        if settings.edits.keys() - self._as_read.keys() == self.edits.keys() - self._as_read.keys():
            self._take(settings)
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.samples) - 1, len(self.columns) - 1))
        else:
            self.beginResetModel()
            self._take(settings)
            self.endResetModel()
