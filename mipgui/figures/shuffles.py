"""The permutation test."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from mipgui.figures.style import Theme, add_axes, add_legend, new_figure


def draw_shuffles(shuffled: Sequence[float], observed: float, heading: str, theme: Theme) -> Figure:
    """The AUCs on shuffled labels, and the one on the real labels."""
    figure = new_figure(theme, 2.9, heading, width=5.4)
    axes = add_axes(figure, theme, x="Held-out AUC", y="Shuffles", grid="y", xlim=(0, 1.01))
    bars = axes.stairs(*np.histogram(shuffled, 50, (0, 1)), fill=True, color=theme.muted)
    real = axes.axvline(observed, color=theme.accent, linewidth=2)
    axes.locator_params(axis="y", integer=True, nbins=5)
    add_legend(figure, theme, [(bars, "Shuffled labels"), (real, f"Real labels ({observed:.2f})")])
    return figure
