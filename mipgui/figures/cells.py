"""A grid of coloured cells that fills a plot."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.transforms import IdentityTransform


def add_cells(axes: Axes, colours: np.ndarray) -> AxesImage:
    """Show (rows, columns, 4) bytes, with the first row at the top and a cell around each whole x and y."""
    image = _Cells(axes, interpolation="none")
    image.set_data(colours)
    axes.add_image(image)
    image.set_extent(image.get_extent())
    return image


class _Cells(AxesImage):
    """Matplotlib enlarges a picture as floats, which in print takes longer than all the rest of a figure."""

    def make_image(self, renderer: Any, magnification: float = 1.0, unsampled: bool = False) -> Any:
        if unsampled or self.axes is None:
            return super().make_image(renderer, magnification, unsampled)
        colours = np.asarray(self.get_array())
        left, bottom, right, top = np.rint(np.multiply(self.axes.bbox.extents, magnification)).astype(int)
        # The renderer takes the lowest line of pixels first.
        rows, columns = _cell_of(top - bottom, len(colours))[::-1], _cell_of(right - left, colours.shape[1])
        pixels = colours.take(columns, axis=1).take(rows, axis=0)
        return pixels, left / magnification, bottom / magnification, IdentityTransform()


def _cell_of(pixels: int, cells: int) -> np.ndarray:
    """The cell under the middle of each pixel along one side."""
    return ((np.arange(pixels) + 0.5) * cells / pixels).astype(int)
