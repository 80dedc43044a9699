"""Figures and tables as files."""

import io
import math
import re
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from mipgui.errors import InputError
from mipgui.figures.style import LIGHT, Theme
from mipgui.files import make_folder, write_atomically
from mipgui.report.exhibits import Exhibit, FigureExhibit, Section

FIGURE_FORMATS = ("png", "svg", "pdf")
DPI = 300

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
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


def csv_bytes(frame: pd.DataFrame, index: bool = False) -> bytes:
    """A table as CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    frame = frame.reset_index(allow_duplicates=True) if index else frame.copy(deep=False)
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            frame.isetitem(position, frame.iloc[:, position].map(_defused))
    text = frame.to_csv(index=False, header=[_defused(name) for name in frame.columns], lineterminator="\r\n")
    # Excel reads UTF-8 only after a byte order mark, which some scripts trip over.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def write_csv(frame: pd.DataFrame, path: Path, index: bool = False) -> None:
    """Write a table, with its index as the first column where ``index`` is set."""
    write_atomically(path, csv_bytes(frame, index))


def table_files(sections: Sequence[Section]) -> dict[str, pd.DataFrame]:
    """Every table, and the numbers behind every figure, by the name of its CSV file."""
    return {f"{exhibit.key}.csv": exhibit.numbers for exhibit in _exhibits(sections)}


def write_tables(sections: Sequence[Section], folder: Path) -> None:
    """Write ``table_files`` into a folder."""
    make_folder(folder)
    for name, frame in table_files(sections).items():
        write_csv(frame, folder / name)


def write_workbook(sections: Sequence[Section], path: Path) -> None:
    """Write one Excel workbook: a list of contents, then a sheet for each table and each figure."""
    exhibits = _exhibits(sections)
    names = [f"{number} {exhibit.key}"[:31] for number, exhibit in enumerate(exhibits, 1)]
    contents = pd.DataFrame(
        [(name, each.title, each.caption) for name, each in zip(names, exhibits, strict=True)],
        columns=["Sheet", "Title", "Caption"],
    )
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        _add_sheet(book, "Contents", contents)
        for name, exhibit in zip(names, exhibits, strict=True):
            _add_sheet(book, name, exhibit.numbers)
    write_atomically(path, file.getvalue())


def _exhibits(sections: Sequence[Section]) -> list[Exhibit]:
    return [exhibit for section in sections for exhibit in section.exhibits]


def _defused(cell: Any) -> Any:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def _add_sheet(book: xlsxwriter.Workbook, name: str, frame: pd.DataFrame) -> None:
    sheet = book.add_worksheet(name)
    heading = book.add_format({"bold": True, "bottom": 1, "num_format": "@"})
    text = book.add_format({"num_format": "@"})
    for column, (title, cells) in enumerate(frame.items()):
        sheet.write_string(0, column, str(title), heading)
        for row, cell in enumerate(cells.tolist(), 1):
            if isinstance(cell, str):
                sheet.write_string(row, column, cell, text)
            elif isinstance(cell, bool):
                sheet.write_boolean(row, column, cell)
            elif not pd.isna(cell) and math.isfinite(cell):
                sheet.write_number(row, column, cell)
    sheet.freeze_panes(1, 0)
    sheet.autofit(420)
