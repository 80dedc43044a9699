"""Tabs with no pages of their own."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar

from mipgui.gui.widgets.elements import literal


class Tabs(QTabBar):
    """A row of tabs whose names can be set without it signalling a change."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setDrawBase(False)
        self.setExpanding(False)
        self.setElideMode(Qt.TextElideMode.ElideNone)
        self.setUsesScrollButtons(True)

    def set_names(self, names: Iterable[str], current: int) -> None:
        texts = [literal(name) for name in names]
        self.blockSignals(True)
        if texts != [self.tabText(index) for index in range(self.count())]:
            while self.count():
                self.removeTab(0)
            for text in texts:
                self.addTab(text)
        self.setCurrentIndex(current)
        self.blockSignals(False)
