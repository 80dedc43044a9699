"""A panel's features by group in every cohort."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path

from mipgui.figures.hover import label_marks
from mipgui.figures.style import (
    Theme,
    add_axes,
    add_legend,
    group_marker,
    name_rows,
    new_figure,
    panels_across,
    rows_height,
    set_log_axis,
    set_title,
)

FLOOR = 0.01
"""The percentage of reads at which the scales start."""

_TICK = Path([(-1, 0), (-0.3, -0.8), (1, 0.9)])


@dataclass(frozen=True, eq=False)
class GroupLevels:
    """Each feature's typical percentage of the reads in one cohort's groups; NaN where it was not found.

    ``levels`` is (groups, features).
    ``agrees`` says whether each goes the same way as in the discovery cohort, and is empty for that one.
    """

    cohort: str
    levels: np.ndarray
    agrees: Sequence[bool | None]


def draw_group_levels(
    names: Sequence[str], cohorts: Sequence[GroupLevels], groups: Sequence[str], heading: str, theme: Theme
) -> Figure:
    """A column for each cohort, with the groups' levels joined; ``groups`` names them."""
    down, across = panels_across(theme, len(cohorts), 0.9, beside=2.0)
    figure = new_figure(theme, rows_height(down * len(names), 0.9), heading)
    grid = figure.add_gridspec(down, across)
    highest = max(10 * FLOOR, np.nanmax(np.concatenate([each.levels for each in cohorts])))
    for column, levels in enumerate(cohorts):
        axes = add_axes(figure, theme, grid[column], x="% of reads", grid="x")
        set_log_axis(axes, "x")
        axes.set_xticks((0.01, 1, 100) if len(cohorts) > 2 else (0.01, 0.1, 1, 10, 100))
        axes.set_xlim(FLOOR / 1.6, highest * 5)
        _draw_levels(axes, theme, names, groups, levels)
        set_title(axes, theme, levels.cohort, "test" if column else "discovery")
        axes.spines["left"].set_visible(False)
        name_rows(axes, [] if column % across else names)
        axes.set_ylim(len(names) - 0.4, -0.6)
    keys = [(group_marker(at), theme.group(at), name) for at, name in enumerate(groups)]
    entries = [_key(*each) for each in keys]
    entries += [_key(_TICK, theme.accent, "Same direction", "none"), _key("x", theme.muted, "Opposite")]
    add_legend(figure, theme, entries, 4)
    return figure


def _key(marker: str | Path, colour: str, label: str, fill: str | None = None) -> tuple[Artist, str]:
    return Line2D(
        [], [], marker=marker, color=colour, linestyle="", markerfacecolor=fill, markersize=6
    ), label


def _draw_levels(
    axes: Axes, theme: Theme, names: Sequence[str], groups: Sequence[str], levels: GroupLevels
) -> None:
    rows, beside = np.arange(len(names)), axes.get_yaxis_transform()
    axes.hlines(rows[::2], 0, 1, transform=beside, colors=theme.grid, linewidth=12, alpha=0.4, zorder=0)
    axes.hlines(
        rows, np.fmin.reduce(levels.levels), np.fmax.reduce(levels.levels), colors=theme.muted, linewidth=1
    )
    for group, (values, side) in enumerate(zip(levels.levels, groups, strict=False)):
        marker = group_marker(group)
        (dots,) = axes.plot(values, rows, marker, color=theme.group(group), markersize=4.2)
        label_marks(
            dots, [f"{name}\n{side}: {value:.2g}%" for name, value in zip(names, values, strict=True)]
        )
    for agrees, mark, colour in ((True, _TICK, theme.accent), (False, "x", theme.muted)):
        marked = [row for row, each in enumerate(levels.agrees) if each is agrees]
        style = {
            "marker": mark,
            "color": colour,
            "markersize": 6 if agrees else 4,
            "markerfacecolor": "none",
        }
        axes.add_line(Line2D([0.94] * len(marked), marked, transform=beside, linestyle="", **style))  # type: ignore[arg-type]
    for row in rows[np.isnan(levels.levels).all(axis=0)]:
        axes.text(
            0.05,
            row,
            "not found",
            transform=beside,
            va="center",
            color=theme.muted,
            fontsize=7,
            in_layout=False,
        )
