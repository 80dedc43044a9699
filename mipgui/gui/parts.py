"""The small pieces that pages are built from. Whatever text they are given stays plain text."""

import html
from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from mipgui.locations import resource

_WIDEST_TIP = 90

Part = QWidget | QLayout | None
"""None stands for a stretch."""


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """``role`` is one of the style sheet's: title, heading, lead, strong, muted, help."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # A long path or sequence must not widen the page.
        made.setMinimumWidth(40)
    return made


def badge(text: str = "", tone: str = "plain") -> QLabel:
    """A word or two on a coloured ground; ``tone`` is plain, good, warning or problem."""
    made = label(text, "badge", wrap=False)
    made.setProperty("tone", tone)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return made


def logo(size: int) -> QLabel:
    made = QLabel()
    made.setPixmap(QIcon(str(resource("icon.svg"))).pixmap(QSize(size, size), 2.0))
    made.setFixedSize(size, size)
    return made


def button(text: str, action: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    """``role`` is "", primary or quiet."""
    made = QPushButton(literal(text))
    made.setProperty("role", role)
    made.setToolTip(tooltip(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: action())
    return made


def menu_button(text: str, actions: Mapping[str, Callable[[], object]], role: str = "") -> QPushButton:
    made = button(text, lambda: None, role)
    made.setProperty("menu", True)
    menu = QMenu(made)
    for name, action in actions.items():
        menu.addAction(literal(name)).triggered.connect(lambda checked=False, action=action: action())
    made.setMenu(menu)
    return made


def literal(text: str) -> str:
    """For buttons, tabs and menus, which take an ampersand to mark a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """For tooltips, which take anything that looks like HTML to be HTML."""
    wrap = "pre-wrap" if any(len(line) > _WIDEST_TIP for line in text.splitlines()) else "pre"
    return f"<p style='white-space: {wrap}'>{html.escape(text)}</p>" if text else ""


def column(*parts: Part, spacing: int = 10, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    """Side by side. Wrapping labels take the room that is left."""
    layout = _filled(QHBoxLayout(), parts, spacing, margin)
    for index, part in enumerate(parts):
        if isinstance(part, QLabel) and part.wordWrap():
            layout.setStretch(index, 1)
    return layout


def add(layout: QBoxLayout, *parts: Part) -> None:
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def refill(layout: QBoxLayout, parts: Iterable[Part] = ()) -> None:
    """Replace all that a layout holds."""
    _empty(layout)
    add(layout, *parts)


def boxed(layout: QLayout, role: str = "") -> QFrame:
    """A layout as one widget, which can be hidden or disabled as a whole."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def card(*parts: Part, spacing: int = 10) -> QFrame:
    return boxed(column(*parts, spacing=spacing, margin=16), "card")


def rule() -> QFrame:
    return boxed(column(), "rule")


def scrolling(layout: QLayout) -> QScrollArea:
    content = QWidget()
    content.setObjectName("content")
    content.setLayout(layout)
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    # A bar that came and went would change the width, and with it the height, of wrapped text and figures.
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar = area.verticalScrollBar()
    bar.setEnabled(False)
    bar.rangeChanged.connect(lambda low, high: bar.setEnabled(high > low))
    area.setWidget(content)
    return area


def scroll_to(widget: QWidget) -> None:
    """Bring a widget to the top of the page."""
    area = widget.parentWidget()
    while area is not None and not isinstance(area, QScrollArea):
        area = area.parentWidget()
    if area is not None:
        area.verticalScrollBar().setValue(widget.mapTo(area.widget(), QPoint()).y() - 8)


def set_tone(widget: QWidget, tone: str) -> None:
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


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
        self.toggle.setIcon(QIcon(str(resource("icons", "down.svg" if is_open else "right.svg"))))
        if is_open and self._inside is None:
            self._inside = self._build()
            self._layout.addWidget(self._inside)
        if self._inside is not None:
            self._inside.setVisible(is_open)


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


def _filled(layout: QBoxLayout, parts: Iterable[Part], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    add(layout, *parts)
    return layout


def _empty(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            # Qt would hand the focus on to some other control, and scroll there.
            if (focused := widget.focusWidget()) is not None:
                focused.clearFocus()
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            _empty(inner)
            inner.deleteLater()
