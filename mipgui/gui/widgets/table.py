"""The look and the keys that every table in the window shares."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidget


class Table(QTableWidget):
    def __init__(self, name: str, header: Sequence[str] = ()) -> None:
        super().__init__(0, len(header))
        self.setAccessibleName(name)
        self.setHorizontalHeaderLabels(header)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        # Long names of taxa, files and samples differ at their ends.
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setHighlightSections(False)
