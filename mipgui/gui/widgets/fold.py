"""Details that stay out of the way until asked for."""

from collections.abc import Callable
from functools import cache

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from mipgui.gui.widgets.elements import button, literal
from mipgui.gui.widgets.layouts import column, row
from mipgui.locations import resource


class Fold(QWidget):
    """A line that opens on a click. What is inside is built when it is first seen."""

    def __init__(self, title: str, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build = build
        self._inside: QWidget | None = None
        self.toggle = button(title, lambda: self.set_open(not self.is_open), "fold")
        self._layout = column(row(self.toggle, None), spacing=6)
        self.setLayout(self._layout)
        self.set_open(False)

    def set_title(self, title: str) -> None:
        self.toggle.setText(literal(title))

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        self.toggle.setIcon(_arrow("down.svg" if is_open else "right.svg"))
        if is_open and self._inside is None:
            self._inside = self._build()
            self._layout.addWidget(self._inside)
        if self._inside is not None:
            self._inside.setVisible(is_open)


@cache
def _arrow(file: str) -> QIcon:
    return QIcon(str(resource("icons", file)))
