import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from mipgui.figures.cells import add_cells


def pixels(add, colours):
    figure = Figure((2, 1.5), dpi=100)
    axes = figure.add_axes((0.1, 0.2, 0.7, 0.6))
    add(axes, colours)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba()).astype(int)


def test_cells_are_drawn_as_matplotlib_draws_them():
    colours = np.random.default_rng(0).integers(256, size=(3, 7, 4), dtype=np.uint8)
    colours[..., 3] = 255
    theirs = pixels(lambda axes, cells: axes.imshow(cells, aspect="auto", interpolation="none"), colours)
    assert np.abs(pixels(add_cells, colours) - theirs).max() <= 1
