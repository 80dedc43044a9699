"""Keeping a column's values as groups: named, ordered and pooled."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from mipgui.data.labels import folded
from mipgui.data.variables import Variable
from mipgui.design.many_groups.outcome import CONTRASTS, Groups
from mipgui.design.two_groups.outcome import group_name
from mipgui.figures.style import shortened
from mipgui.gui.widgets.controls import Choice, Text
from mipgui.gui.widgets.elements import button, label, menu_button, tooltip
from mipgui.gui.widgets.layouts import Part, boxed, column, refill, row
from mipgui.options import options_of

_MOST_LEFT_OUT = 20
_HELP = (
    "The first group is the reference. Type over a name to change it. Other cohorts' groups are matched by "
    "name."
)


class _Group(NamedTuple):
    values: tuple[str, ...]
    name: str = ""


class GroupsEditor(QWidget):
    """``edited`` carries the new `Groups`."""

    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._lines = column(spacing=6)
        self._definition, declared = Groups(), options_of(Groups)["contrasts"]
        self.contrasts = Choice(declared.label, CONTRASTS)
        self.contrasts.setToolTip(tooltip(declared.help))
        self.contrasts.edited.connect(lambda key: self.edited.emit(replace(self._definition, contrasts=key)))
        self._comparing = boxed(row(label(declared.label, "strong", wrap=False), self.contrasts, spacing=8))
        self.setLayout(column(self._lines, label(_HELP, "help"), self._comparing, spacing=6))
        self._groups: list[_Group] = []
        self._counts: Mapping[str, int] = {}
        self.names: list[Text] = []
        self.menus: list[QPushButton] = []
        self.adding: dict[str, QPushButton] = {}

    def show_values(self, variable: Variable, definition: Groups) -> None:
        counts = variable.spellings
        spelled = {folded(value): value for value in counts}
        names = (*definition.group_names, *[""] * len(definition.groups))
        groups = [
            _Group(tuple(spelled[folded(value)] for value in values if folded(value) in spelled), name)
            for values, name in zip(definition.members, names, strict=False)
        ]
        groups = [group for group in groups if group.values]
        same_rows = counts == self._counts and [g.values for g in groups] == [g.values for g in self._groups]
        self._groups, self._counts, self._definition = groups, counts, definition
        self.contrasts.set_value(definition.contrasts)
        self._comparing.setVisible(len(groups) > 2)
        if not same_rows:
            self._lay_out()
        for group, text in zip(groups, self.names, strict=True):
            text.set_value(group.name or group_name(variable, group.values))
            text.setCursorPosition(0)

    def _lay_out(self) -> None:
        self.names, self.menus, self.adding = [], [], {}
        lines = [self._line(at) for at in range(len(self._groups))]
        used = {value for group in self._groups for value in group.values}
        unused = sorted(
            (value for value in self._counts if value not in used), key=lambda v: -self._counts[v]
        )
        for value in unused[:_MOST_LEFT_OUT]:
            self.adding[value] = button("Add", partial(self._add, value), "quiet")
            self.adding[value].setAccessibleName(f"Add {value} as a group")
            count = label(f"{self._counts[value]:,} ", "muted", wrap=False)
            lines.append(row(label(f"Left out: {value}", "muted"), count, self.adding[value], spacing=4))
        refill(self._lines, lines)

    def _line(self, at: int) -> Part:
        values = self._groups[at].values
        name, menu = Text(f"Name of {' + '.join(values)}"), menu_button("Change", self._actions(at), "quiet")
        name.setToolTip(tooltip(" + ".join(values)))
        name.edited.connect(partial(self._rename, at))
        menu.setAccessibleName(f"Change {' + '.join(values)}")
        self.names.append(name)
        self.menus.append(menu)
        count = label(f"{sum(self._counts[value] for value in values):,} ", "muted", wrap=False)
        count.setMinimumWidth(32)
        return row(name, count, menu, spacing=6)

    def _actions(self, at: int) -> dict[str, Callable[[], object]]:
        actions: dict[str, Callable[[], object]] = {}
        if at > 0:
            actions |= {"Make it the reference": partial(self._move, at, 0)}
            actions |= {"Move up": partial(self._move, at, at - 1)}
        if at < len(self._groups) - 1:
            actions["Move down"] = partial(self._move, at, at + 1)
        for other, group in enumerate(self._groups):
            if other != at:
                actions[f"Pool with {shortened(' + '.join(group.values), 60)}"] = partial(
                    self._pool, at, other
                )
        if len(self._groups[at].values) > 1:
            actions["Split again"] = partial(self._split, at)
        return actions | {"Leave out": partial(self._replace, at, [])}

    def _add(self, value: str) -> None:
        self._emit([*self._groups, _Group((value,))])

    def _rename(self, at: int, name: str) -> None:
        self._replace(at, [self._groups[at]._replace(name=name)])

    def _split(self, at: int) -> None:
        self._replace(at, [_Group((value,)) for value in self._groups[at].values])

    def _replace(self, at: int, groups: list[_Group]) -> None:
        self._emit([*self._groups[:at], *groups, *self._groups[at + 1 :]])

    def _move(self, at: int, to: int) -> None:
        groups = list(self._groups)
        groups.insert(to, groups.pop(at))
        self._emit(groups)

    def _pool(self, at: int, into: int) -> None:
        groups = list(self._groups)
        groups[into] = _Group(groups[into].values + groups[at].values)
        self._emit(groups[:at] + groups[at + 1 :])

    def _emit(self, groups: list[_Group]) -> None:
        values = tuple(group.values if len(group.values) > 1 else group.values[0] for group in groups)
        names = tuple(group.name for group in groups)
        self.edited.emit(Groups(values, names if any(names) else (), self._definition.contrasts))
