"""Figures as PNG, SVG and PDF files."""

import io
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from mipgui.errors import InputError
from mipgui.figures.style import LIGHT, Theme
from mipgui.files import write_atomically
from mipgui.report.exhibits import FigureExhibit

FIGURE_FORMATS = ("png", "svg", "pdf")
DPI = 300
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}

# A letter that the font lacks shows as a box, which says as much as the warning.
warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from font")


def render(draw: Callable[[Theme], Figure], formats: Sequence[str]) -> dict[str, bytes]:
    """A figure on white in each format, laid out once."""
    figure = draw(LIGHT)
    figure.set_dpi(DPI)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    figure.set_layout_engine(None)
    files = {}
    for each in sorted(formats, key=FIGURE_FORMATS.index):
        file = io.BytesIO()
        if each == "png":
            pixels = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
            pixels.convert("RGB").save(file, "png", dpi=(DPI, DPI), compress_level=3)
        else:
            figure.savefig(file, format=each, metadata=_UNDATED[each])
        files[each] = file.getvalue()
    return files


def figure_bytes(exhibit: FigureExhibit, format: str) -> bytes:
    """A figure as one of ``FIGURE_FORMATS``."""
    return render(exhibit.draw, [format])[format]


def save_figure(exhibit: FigureExhibit, path: Path) -> None:
    """Write a figure in the format that the file's name ends in."""
    format = path.suffix.lower().removeprefix(".")
    if format not in FIGURE_FORMATS:
        raise InputError(f"{path}: a figure's name must end in .png, .svg or .pdf.")
    write_atomically(path, figure_bytes(exhibit, format))
