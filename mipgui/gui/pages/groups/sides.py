"""Putting each value of the outcome among the cases, among the controls, or in neither."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from mipgui.data.groups import Groups
from mipgui.data.labels import folded
from mipgui.gui.widgets.elements import button, label
from mipgui.gui.widgets.layouts import Part, column, refill, row

_SIDES = {"case": "Case", "control": "Control", "neither": "Leave out"}
_MOST_VALUES = 40


class Sides(QWidget):
    """``edited`` carries the cases' values and the controls'."""

    edited = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._lines = column(spacing=6)
        self.setLayout(self._lines)
        self._counts: Mapping[str, int] = {}
        self._sides: dict[str, str] = {}
        self.buttons: dict[tuple[str, str], QPushButton] = {}

    def show_values(self, counts: Mapping[str, int], groups: Groups) -> None:
        """``counts`` is the number of samples with each value, the commonest first."""
        chosen = {folded(value): side for side in ("case", "control") for value in getattr(groups, side)}
        self._sides = {value: chosen.get(folded(value), "neither") for value in counts}
        if counts != self._counts:
            self._counts, self.buttons = counts, {}
            values = list(counts)
            lines: list[Part] = [self._line(value) for value in values[:_MOST_VALUES]]
            if len(values) > _MOST_VALUES:
                many = f"This column has {len(values):,} values, so it may not be the outcome. The commonest:"
                lines.insert(0, label(many, "muted"))
            refill(self._lines, lines)
        started = any(side != "neither" for side in self._sides.values())
        for (value, side), each in self.buttons.items():
            each.setChecked(started and self._sides[value] == side)

    def _line(self, value: str) -> Part:
        for side, name in _SIDES.items():
            made = self.buttons[value, side] = button(name, partial(self._put, value, side), "side")
            made.setProperty("tone", side)
            made.setCheckable(True)
            made.setAccessibleName(f"{value}: {name}")
        count = label(f"{self._counts[value]:,} ", "muted", wrap=False)
        return row(label(value), count, *(self.buttons[value, side] for side in _SIDES), spacing=4)

    def _put(self, value: str, side: str) -> None:
        sides = {**self._sides, value: side}
        if len(sides) == 2 and side != "neither":
            sides = {
                each: side if each == value else "control" if side == "case" else "case" for each in sides
            }
        self.buttons[value, side].setChecked(True)
        self.edited.emit(*(tuple(each for each in sides if sides[each] == it) for it in ("case", "control")))
