"""Curves on the unit square: ROC, precision against recall, and calibration."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mipgui.figures.hover import label_marks
from mipgui.figures.style import Theme, add_axes, add_legend, new_figure

_DASHES = ("solid", (0, (5, 1.5)), (0, (1.5, 1.2)), (0, (5, 1.5, 1.5, 1.5)))


@dataclass(frozen=True)
class Line:
    """A curve, with what hovering over each of its points says."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    notes: Sequence[str]


def draw_roc(lines: Sequence[Line], heading: str, theme: Theme) -> Figure:
    """ROC curves; the first is the one that matters."""
    figure, axes = _square(theme, lines, heading, "False positive rate (1 − specificity)", "Sensitivity")
    _finish(figure, axes, theme, lines, _reference(axes, theme, (0, 1), "Chance (AUC 0.50)"))
    return figure


def draw_precision_recall(line: Line, case_share: float, heading: str, theme: Theme) -> Figure:
    """Precision against recall, over the share of cases that a guess would reach."""
    figure, axes = _square(theme, [line], heading, "Recall (sensitivity)", "Precision")
    chance = _reference(axes, theme, (case_share, case_share), f"Chance ({case_share:.2f})")
    _finish(figure, axes, theme, [line], chance)
    return figure


def draw_calibration(line: Line, heading: str, theme: Theme) -> Figure:
    """The share of cases among samples of about the same predicted probability."""
    figure, axes = _square(theme, [line], heading, "Predicted probability", "Observed share of cases")
    _finish(figure, axes, theme, [line], _reference(axes, theme, (0, 1), "Perfect calibration"), marker="o")
    return figure


def _square(theme: Theme, lines: Sequence[Line], heading: str, x: str, y: str) -> tuple[Figure, Axes]:
    figure = new_figure(theme, 3.9 + 0.2 * len(lines) + 0.25 * bool(heading), heading, width=5.0)
    axes = add_axes(figure, theme, x=x, y=y, grid="both", xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    axes.set_box_aspect(1)
    return figure, axes


def _reference(axes: Axes, theme: Theme, ends: tuple[float, float], label: str) -> tuple[Artist, str]:
    return axes.plot((0, 1), ends, color=theme.muted, linewidth=0.8)[0], label


def _finish(
    figure: Figure,
    axes: Axes,
    theme: Theme,
    lines: Sequence[Line],
    reference: tuple[Artist, str],
    marker: str = "",
) -> None:
    entries: list[tuple[Artist, str]] = []
    for index, line in enumerate(lines):
        (drawn,) = axes.plot(
            line.x,
            line.y,
            color=theme.colour(index),
            linestyle=_DASHES[index % len(_DASHES)],
            linewidth=1.4 if index else 2.2,
            marker=marker,
            zorder=3 if index else 4,
        )
        label_marks(drawn, [f"{line.label}\n{note}" for note in line.notes])
        entries.append((drawn, line.label))
    add_legend(figure, theme, [*entries, reference], columns=1)
