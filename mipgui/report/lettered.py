"""Several figures as one, with a letter on each panel, and the legend that goes with it."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase

from matplotlib.figure import Figure
from PIL import Image
from pypdf import PdfReader, PdfWriter, Transformation

from mipgui.analyses.cohort_record import CohortRecord
from mipgui.data.phrases import counted
from mipgui.errors import InputError
from mipgui.figures.layout.page import lay_out
from mipgui.figures.style import LIGHT
from mipgui.files import write_atomically
from mipgui.report.exhibits import FigureExhibit, Section
from mipgui.report.looks import Looks
from mipgui.report.rendering import format_of, rendered, save_pixels
from mipgui.study.appearance import COLUMN_WIDTHS, MOST_PANELS, USUAL, FigureEdits

PAGE_MM = COLUMN_WIDTHS["Two columns"]
FORMATS = ("tiff", "png", "pdf")

_USUAL_PANELS = 4
_FIGURE_ONE = ("explore-1-composition", "explore-1-diversity", "explore-1-pcoa-bray-curtis", "taxa-effects")
"""What a paper opens with."""


def figures_of(made: Sequence[Section], keys: Sequence[str] = ()) -> dict[str, FigureExhibit]:
    """The sections' figures by key, with those of ``keys`` that are made only on request."""
    figures = {
        exhibit.key: exhibit
        for section in made
        for exhibit in section.exhibits
        if isinstance(exhibit, FigureExhibit)
    }
    asked = (section.on_request(key) for key in keys if key not in figures for section in made)
    return figures | {exhibit.key: exhibit for exhibit in asked if exhibit}


def panels_of(made: Sequence[Section], keys: Sequence[str]) -> list[FigureExhibit]:
    """The figures of these keys; or else a paper's first figure, filled up with each answer's leading one."""
    figures = figures_of(made, keys)
    leading = [section.card.figure for section in made if section.card]
    usual = [key for key in dict.fromkeys((*_FIGURE_ONE, *leading)) if key in figures] or list(figures)
    chosen = [key for key in keys if key in figures] or usual[:_USUAL_PANELS]
    if not chosen:
        raise InputError("There are no figures to put together. Run the analyses first.")
    return [figures[key] for key in chosen[:MOST_PANELS]]


def is_full_width(exhibit: FigureExhibit, looks: Looks) -> bool:
    """Whether it asks for a row of its own."""
    return _edits(exhibit, looks).span == "full"


def legend_text(panels: Sequence[FigureExhibit], looks: Looks, records: Sequence[CohortRecord]) -> str:
    """Such as "(A) ROC curves. Held-out samples of ... (B) ...", and the true n where samples are related."""
    captions = (
        f"({letter}) {looks.of(panel).edits.title or panel.title}. "
        f"{panel.edited(_edits(panel, looks)).caption}"
        for letter, panel in zip(ascii_uppercase, panels, strict=False)
    )
    replicates = (
        f"The {len(record.ids):,} samples of {record.cohort} come from "
        f"{counted(record.units, 'independent replicate')}."
        for record in records
        if record.units != len(record.ids)
    )
    return " ".join([*captions, *replicates])


def lettered_rows(panels: Sequence[FigureExhibit], looks: Looks) -> list[list[Figure]]:
    """The panels, laid out in rows of one or two that are as nearly of one height as they can be."""
    rows: list[list[FigureExhibit]] = []
    for panel in panels:
        if rows and len(rows[-1]) == 1 and not any(is_full_width(one, looks) for one in (*rows[-1], panel)):
            rows[-1].append(panel)
        else:
            rows.append([panel])
    letters, drawn = iter(ascii_uppercase), []
    for row in rows:
        figures = []
        for panel in row:
            edits = replace(_edits(panel, looks), width_mm=PAGE_MM // len(row))
            look = replace(looks.of(panel), edits=edits, letter=next(letters))
            figures.append(looks.figure(panel, look).draw(LIGHT))
            lay_out(figures[-1])
        tallest = max(figure.get_figheight() for figure in figures)
        for figure in figures:
            if figure.get_figheight() < tallest:
                lay_out(figure, height=tallest)
        drawn.append(figures)
    return drawn


def lettered_bytes(panels: Sequence[FigureExhibit], looks: Looks, format: str) -> bytes:
    """The figure, two columns wide, as one of ``FORMATS``. ``panels`` have no look yet."""
    rows = [
        [rendered(figure, [format]).files[format] for figure in row] for row in lettered_rows(panels, looks)
    ]
    return _as_pdf(rows) if format == "pdf" else _as_pixels(rows, format)


def write_lettered(panels: Sequence[FigureExhibit], looks: Looks, path: Path) -> None:
    """Write the figure in the format that ``path`` ends in."""
    write_atomically(path, lettered_bytes(panels, looks, format_of(path, FORMATS)))


def as_panel(panel: FigureExhibit, looks: Looks) -> FigureExhibit:
    """Viewed with what suits a panel, wherever the user has chosen nothing."""
    edits = looks.of(panel).edits
    unset = {
        name: value for name, value in panel.as_panel.items() if getattr(edits, name) == getattr(USUAL, name)
    }
    return replace(panel, viewed=unset)


def _edits(panel: FigureExhibit, looks: Looks) -> FigureEdits:
    return looks.of(as_panel(panel, looks)).edits


def _corners(rows: Sequence[Sequence[tuple[float, float]]]) -> tuple[list[tuple[float, float]], float, float]:
    """From the panels' sizes, each one's top left corner, and the whole figure's width and height."""
    corners, top = [], 0.0
    for row in rows:
        corners += [(0.0, top), (row[0][0], top)][: len(row)]
        top += max(height for _, height in row)
    return corners, max(sum(width for width, _ in row) for row in rows), top


def _as_pixels(rows: Sequence[Sequence[bytes]], format: str) -> bytes:
    pictures = [[Image.open(io.BytesIO(file)) for file in row] for row in rows]
    corners, width, height = _corners([[picture.size for picture in row] for row in pictures])
    whole = Image.new("RGB", (int(width), int(height)), "white")
    for picture, (x, y) in zip((picture for row in pictures for picture in row), corners, strict=True):
        whole.paste(picture, (int(x), int(y)))
    file = io.BytesIO()
    save_pixels(whole, file, format)
    return file.getvalue()


def _as_pdf(rows: Sequence[Sequence[bytes]]) -> bytes:
    pages = [[PdfReader(io.BytesIO(file)).pages[0] for file in row] for row in rows]
    corners, width, height = _corners([[(p.mediabox.width, p.mediabox.height) for p in row] for row in pages])
    writer = PdfWriter()
    whole = writer.add_blank_page(width, height)
    for page, (x, y) in zip((page for row in pages for page in row), corners, strict=True):
        whole.merge_transformed_page(page, Transformation().translate(x, height - y - page.mediabox.height))
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()
