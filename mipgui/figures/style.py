"""The one style of every figure.

Colours are set on each artist and never through ``rcParams``, which all threads share, so that figures
of both themes can be built in the background at once. Text is given whole: `layout` wraps it to its room.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colorbar import Colorbar
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, NullLocator

from mipgui.figures.layout.plan import POINTS_PER_INCH, Key, Names, Plan, attach, plan_of, to_the_right
from mipgui.figures.layout.plot import PAD
from mipgui.figures.layout.ticks import TICK_PAD
from mipgui.figures.theme import DARK as DARK
from mipgui.figures.theme import LIGHT as LIGHT
from mipgui.figures.theme import Theme as Theme

WIDTH = 7.0
"""Inches: two columns of a journal."""

_MARKERS = "o^sDvPX<>p*h"
# Of a figure's usual height, about this many inches go to the text above and below its plots.
_AROUND_PLOTS = 0.8
# A plot that is made narrower keeps some of its height.
_HEIGHT_FOLLOWS_WIDTH = 0.4
# DADA2 lists every species that a sequence fits. One such name would make every row three lines tall.
_MANY_SPECIES = re.compile(r"(?<= )((?:[a-z]{4,}/){2})[a-z]{4,}(?:/[a-z]{4,})+")

matplotlib.rcdefaults()
matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # A name such as $x_1$ is text.
        "font.family": "sans-serif",
        "font.sans-serif": ["DejaVu Sans", "Arial"],  # The second is for an SVG opened without the first.
        "font.size": 9,
        "text.hinting": "none",  # Text is then as wide at every resolution, and a third quicker to draw.
        "xtick.labelsize": 8,
        "ytick.labelsize": 8,
        "legend.fontsize": 8,
        "legend.frameon": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.titley": 1.0,  # This spares a search for the title's place at every draw.
        "axes.formatter.useoffset": False,
        "axes.formatter.limits": (-9, 12),
        "xtick.major.pad": TICK_PAD,
        "ytick.major.pad": TICK_PAD,
        "xtick.major.size": 3,
        "ytick.major.size": 3,
        "svg.fonttype": "none",  # This and the next keep exported text editable.
        "pdf.fonttype": 42,
        "svg.hashsalt": "mipgui",
    }
)


def group_marker(index: int) -> str:
    """A group's shape, which tells it apart without colour."""
    return _MARKERS[index % len(_MARKERS)]


def new_figure(theme: Theme, height: float, heading: str = "", width: float = WIDTH) -> Figure:
    """An empty figure of about this size in inches, unless the theme has a width. See `set_heading`."""
    figure = Figure(figsize=(theme.width or width, height), facecolor=theme.background)
    stretch = (figure.get_figwidth() / width) ** _HEIGHT_FOLLOWS_WIDTH * min(theme.scale, 1)
    attach(figure, Plan(theme, max(height - _AROUND_PLOTS, height / 3) * stretch * POINTS_PER_INCH))
    if heading:
        set_heading(figure, theme, heading)
    return figure


def panels_across(theme: Theme, panels: int, narrowest: float, beside: float = 0.0) -> tuple[int, int]:
    """Rows and columns for panels of at least this many inches in usual type, ``beside`` the rows' names."""
    most = max(int(((theme.width or WIDTH) / theme.scale - beside) / narrowest), 1)
    rows = -(-panels // most)
    return rows, -(-panels // rows)


def set_heading(figure: Figure, theme: Theme, heading: str) -> None:
    """A line at the top, for what must stay with a figure wherever it is pasted.

    A second line is a footnote, such as the key to a dagger.
    """
    heading, _, footnote = heading.partition("\n")
    plan_of(figure).heading = figure.suptitle(
        heading, x=0, y=1, ha="left", color=theme.text, fontsize=9.5, fontweight="bold"
    )
    if footnote:
        add_footnote(figure, theme, footnote)


def add_footnote(figure: Figure, theme: Theme, text: str) -> None:
    plan = plan_of(figure)
    if plan.footnote is None:
        plan.footnote = figure.text(0, 0, text, va="bottom", color=theme.text, fontsize=7.5)
    else:
        plan.footnote.set_text(f"{plan.footnote.get_text()}\n{text}")


def add_axes(
    figure: Figure, theme: Theme, place: Any = 111, x: str = "", y: str = "", grid: str = "", **options: Any
) -> Axes:
    """Styled axes with labels ``x`` and ``y``; ``grid`` is "x", "y", "both" or "".

    ``place`` is in the figure's one grid.
    """
    axes = figure.add_subplot(place, facecolor=theme.background, **options)
    for spine in axes.spines.values():
        spine.set_color(theme.muted)
    axes.tick_params(which="both", color=theme.muted, labelcolor=theme.text)
    axes.xaxis.set_label_text(x, color=theme.text)
    axes.yaxis.set_label_text(y, color=theme.text)
    # Left to itself, the number of ticks would follow the plot's size, which follows from their labels.
    axes.locator_params(nbins=6)
    if grid:
        axes.grid(True, axis=grid, color=theme.grid, linewidth=0.7)  # type: ignore[arg-type]
    return axes


def set_title(axes: Axes, theme: Theme, title: str, note: str = "") -> None:
    """Name one of several panels, with a note on a line of its own."""
    axes.set_title(
        "\n".join(filter(None, (title, f"({note})" if note and title else note))),
        color=theme.text,
        fontsize=9,
    )


def add_legend(figure: Figure, theme: Theme, entries: Sequence[tuple[Artist, str]], columns: int = 2) -> None:
    """A legend that is usually under the plot, where it hides nothing. A long one gets more ``columns``."""
    plan_of(figure).key = Key(list(entries), columns)


def add_key(figure: Figure, entries: Sequence[tuple[Artist, str]], title: str) -> None:
    """A legend that is usually at the right, where a long list has room."""
    plan_of(figure).key = Key(list(entries), len(entries), title, beside=True)


def legend_entries(figure: Figure) -> list[tuple[Artist, str]]:
    """What `add_legend` or `add_key` was given."""
    key = plan_of(figure).key
    return key.entries if key else []


def swatches(colours: Mapping[str, str]) -> list[tuple[Artist, str]]:
    """Legend entries from ``{colour: label}``."""
    return [(Patch(facecolor=colour, linewidth=0), label) for colour, label in colours.items()]


def add_colour_bar(axes: Axes, theme: Theme, shaded: Any, label: str, **options: Any) -> Colorbar:
    """The key to a heat map, which lies under it."""
    place = plan_of(axes).colour_bar = axes.figure.add_axes((0, 0, 1, 0.1))
    bar = axes.figure.colorbar(shaded, cax=place, orientation="horizontal", **options)
    bar.set_label(label, color=theme.text, fontsize=8)
    bar.minorticks_off()
    place.tick_params(color=theme.muted, labelcolor=theme.text)
    place.spines["outline"].set_visible(False)
    return bar


def set_log_axis(axes: Axes, which: str, steps: tuple[float, ...] = (1.0,)) -> None:
    """Put the "x" or the "y" axis on a log scale, with plain numbers at these steps of each decade."""
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_locator(LogLocator(subs=steps, numticks=9 if len(steps) == 1 else 99))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(plain_number)


def plain_number(value: float, position: float | None = None) -> str:
    """Three figures at most after the point and no exponent; it serves as a tick formatter."""
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return np.format_float_positional(value, precision=3, fractional=False, trim="-")


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Name rows 0, 1, ... from the top down."""
    axes.set_yticks([])
    shown = [_MANY_SPECIES.sub(r"\1…", " ".join(name.split())) for name in names]
    plan_of(axes).names[axes.yaxis] = Names(range(len(names)), shown)
    axes.set_ylim(max(len(names), 1) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0, left=False)


def name_columns(axes: Axes, names: Sequence[str], places: Sequence[float] | None = None) -> None:
    """Name columns 0, 1, ... or those at ``places``: level where the names fit, and otherwise upright."""
    axes.set_xticks([])
    plan_of(axes).names[axes.xaxis] = Names(range(len(names)) if places is None else places, names)


def write_beside(axes: Axes, theme: Theme, notes: Sequence[str]) -> None:
    """A note to the right of each of the named rows."""
    place = to_the_right(axes)
    plan_of(axes).beside[axes] = [
        axes.text(PAD, row, note, transform=place, va="center", color=theme.text, fontsize=7.5)
        for row, note in enumerate(notes)
    ]


def rows_height(rows: int, around: float = 1.1) -> float:
    """Inches for a figure with this many named rows."""
    return around + 0.16 * max(rows, 3)


def shortened(name: str, width: int) -> str:
    """One line of at most ``width`` characters, for a button or a cell. The end tells names apart."""
    name = " ".join(name.split())
    if len(name) <= width:
        return name
    bracket = len(name) - name.rfind(" (")
    end = bracket if bracket <= width // 2 else width // 3
    return f"{name[: width - end - 1]}…{name[-end:]}"
