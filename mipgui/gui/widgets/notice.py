"""A message beside whatever caused it."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from mipgui.gui.widgets.elements import button, label, set_tone
from mipgui.gui.widgets.layouts import column, refill, row


class Notice(QFrame):
    """A message on a coloured ground, with buttons that act on it. It is hidden while it has no text."""

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self._label = label()
        self._buttons = row()
        if title:
            lines = (label(title, "strong"), self._label, row(self._buttons, None))
            self.setLayout(column(*lines, spacing=4, margin=10))
        else:
            self.setLayout(row(self._label, self._buttons, spacing=12, margin=10))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def say(
        self, text: str, tone: str = "problem", actions: Mapping[str, Callable[[], object]] | None = None
    ) -> "Notice":
        """``tone`` is plain, good, warning or problem."""
        self._label.setText(text)
        set_tone(self, tone)
        refill(self._buttons, [button(name, action) for name, action in (actions or {}).items()])
        if self.parentWidget() is not None or not text:
            self.setVisible(bool(text))
        else:
            # Showing a widget that has no parent yet would open it as a window.
            self.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)
        return self

    def text(self) -> str:
        return self._label.text()
