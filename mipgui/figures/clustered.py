"""A heat map whose rows and columns are clustered, with their trees and with bars for the columns' groups."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import leaves_list, linkage

from mipgui.figures.cells import add_cells
from mipgui.figures.hover import label_area
from mipgui.figures.layout.plan import above, plan_of, to_the_right
from mipgui.figures.style import (
    Theme,
    add_axes,
    add_colour_bar,
    name_columns,
    name_rows,
    new_figure,
    rows_height,
)

MOST_CLUSTERED = 2000
"""Clustering holds every pair's distance."""

# In points.
_TREE, _BAR, _BETWEEN = 24.0, 6.0, 1.5


@dataclass(frozen=True, eq=False)
class Cells:
    """(rows, columns) values, NaN for a blank, shaded from one of the ``limits`` to the other.

    ``signed`` values get a hue on each side of the middle. ``describe`` says what is in a row and a column.
    """

    values: np.ndarray
    rows: Sequence[str]
    measure: str
    limits: tuple[float, float]
    describe: Callable[[int, int], str]
    columns: Sequence[str] = ()
    signed: bool = True


def draw_clustered(
    cells: Cells,
    heading: str,
    theme: Theme,
    clustered: tuple[bool, bool] = (True, True),
    bars: Sequence[np.ndarray] = (),
    marked: np.ndarray | None = None,
) -> Figure:
    """Average linkage on Euclidean distances orders the rows and the columns, as ``clustered`` says.

    Parameters
    ----------
    bars : each is (columns, 4) colours, drawn above the map; the first is nearest to it
    marked : (rows, columns) bool; the cells that get a dot
    """
    figure = new_figure(theme, rows_height(len(cells.rows), 0.7), heading)
    axes = add_axes(figure, theme)
    filled = np.nan_to_num(cells.values)
    rows, row_tree = _arranged(filled, clustered[0])
    columns, column_tree = _arranged(filled.T, clustered[1])
    scale = ScalarMappable(Normalize(*cells.limits), theme.diverging if cells.signed else theme.ramp)
    shades = scale.to_rgba(cells.values[np.ix_(rows, columns)], bytes=True)
    image = add_cells(axes, shades)
    if marked is not None:
        y, x = np.nonzero(marked[np.ix_(rows, columns)])
        axes.scatter(x, y, 12 * theme.scale, theme.text, edgecolors=theme.background, linewidths=0.5)
    name_rows(axes, [cells.rows[row] for row in rows])
    name_columns(axes, [cells.columns[column] for column in columns] if len(cells.columns) else [])
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    reserved, tall = plan_of(axes).reserved[axes], _TREE * theme.scale
    for colours in bars:
        _add_bar(axes, colours[columns], reserved.top + _BETWEEN)
        reserved.top += _BETWEEN + _BAR
    style = {"colors": theme.muted, "linewidths": 0.5, "clip_on": False}
    if len(column_tree):
        forks = column_tree * (1, tall) + (0, reserved.top + _BETWEEN)
        axes.add_collection(LineCollection(list(forks), transform=above(axes), **style), autolim=False)  # type: ignore[arg-type]
        reserved.top += tall + _BETWEEN
    if len(row_tree):
        forks = row_tree[..., ::-1] * (0.7 * tall, 1) + (_BETWEEN, 0)
        axes.add_collection(LineCollection(list(forks), transform=to_the_right(axes), **style), autolim=False)  # type: ignore[arg-type]
        reserved.right = 0.7 * tall + _BETWEEN
    add_colour_bar(axes, theme, scale, cells.measure).ax.locator_params(nbins=4)

    def text(x: float, y: float) -> str:
        inside = 0 <= round(y) < len(rows) and 0 <= round(x) < len(columns)
        return cells.describe(int(rows[round(y)]), int(columns[round(x)])) if inside else ""

    label_area(image, text)
    return figure


def _arranged(points: np.ndarray, clustered: bool) -> tuple[np.ndarray, np.ndarray]:
    """The points' order, and their tree as (forks, 4, 2) corners: a place in that order, a height up to 1."""
    count = len(points)
    if not clustered or not 2 < count <= MOST_CLUSTERED:
        return np.arange(count), np.zeros((0, 4, 2))
    merges = linkage(points, "average")
    order = leaves_list(merges)
    places = np.append(np.argsort(order), np.zeros(count - 1))
    heights = np.append(np.zeros(count), merges[:, 2] / (merges[-1, 2] or 1))
    left, right = merges[:, :2].astype(int).T
    for fork in range(count - 1):
        places[count + fork] = (places[left[fork]] + places[right[fork]]) / 2
    x = np.column_stack([places[left], places[left], places[right], places[right]])
    y = np.column_stack([heights[left], heights[count:], heights[count:], heights[right]])
    return order, np.stack([x, y], axis=2)


def _add_bar(axes: Axes, colours: np.ndarray, bottom: float) -> None:
    starts = np.flatnonzero(np.append(True, (colours[1:] != colours[:-1]).any(axis=1)))
    edges, top = np.append(starts, len(colours)) - 0.5, bottom + _BAR
    runs = [[(a, bottom), (b, bottom), (b, top), (a, top)] for a, b in pairwise(edges)]
    bar = PolyCollection(runs, facecolors=colours[starts], linewidths=0, transform=above(axes), clip_on=False)
    axes.add_collection(bar, autolim=False)
