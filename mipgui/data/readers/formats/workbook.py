"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum

from mipgui.data.readers import limits
from mipgui.data.readers.cells.grid import Grid, cell_texts
from mipgui.data.readers.sheets import Sheets

_EXTENT = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')


def read_workbook(data: bytes) -> Sheets:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    # OpenDocument files, which have no merged ranges to give, start with this member.
    is_open_document = data[30:38] == b"mimetype"
    sheets: Sheets = {}
    for entry in book.sheets_metadata:
        if entry.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(entry.name, load_merged_cells=not is_open_document)
            if rows := sheet.to_python(skip_empty_area=False):
                _fill_merged(rows, [] if is_open_document else sheet.merged_cell_ranges or [])
                sheets[entry.name] = Grid.of_rows(map(cell_texts, rows))
    return sheets


def _fill_merged(rows: list[list[Any]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A cage merged down four mice, or a group across its samples, holds for each; a title does not."""
    for (top, left), (bottom, right) in ranges:
        if top >= len(rows) or left >= len(rows[top]):
            continue
        if left == right or sum(cell != "" for cell in rows[top]) > 1:
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])


def check_extents(archive: zipfile.ZipFile) -> None:
    """Refuse a sheet with a stray cell far from the rest, before room is made for all that lies between."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            with archive.open(name) as sheet:
                extent = _EXTENT.search(sheet.read(4096))
            if extent:
                width = sum(26**place * (letter - 64) for place, letter in enumerate(extent[1][::-1]))
                limits.check(width * int(extent[2]), 2 * limits.FILLED_CELLS, "cells in one sheet")
