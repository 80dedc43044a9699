"""Rows, columns, cards and scrolling, written as nested calls."""

from collections.abc import Iterable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

Part = QWidget | QLayout | None
"""None stands for a stretch."""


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
