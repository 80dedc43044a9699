"""A grid's rows and columns, each parted into ids, numbers and text."""

from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from mipgui.data.readers.annotation import Column
from mipgui.data.readers.cells import words
from mipgui.data.readers.cells.grid import NUMBER, Grid
from mipgui.data.readers.layouts import id_columns
from mipgui.data.reading import FileReading
from mipgui.errors import InputError


@dataclass
class Axis:
    """The rows, or the columns, of a grid.

    Attributes
    ----------
    lines : the grid with these as its rows
    id_line : the one of them that holds the other axis's ids
    numeric : those that hold numbers
    names : what each is called
    """

    lines: Grid
    id_line: int
    numeric: np.ndarray
    names: list[str]

    @property
    def ids(self) -> list[str]:
        return [self.names[line] for line in self.numeric]

    @property
    def others(self) -> list[int]:
        return np.setdiff1d(np.arange(len(self.names)), np.r_[self.numeric, self.id_line]).tolist()

    def beside(self, across: "Axis") -> list[Column]:
        """The lines that are not numeric, as descriptions of the numeric lines ``across`` them."""
        rows = ((self.names[line], self.lines.row(line)) for line in self.others)
        return [
            (name, [cells[at] for at in across.numeric])
            for name, cells in rows
            if not words.is_total(name) and (name or words.share(words.has_letters, cells) > 0.5)
        ]

    def set_aside(self, aside: np.ndarray, reading: FileReading) -> list[str]:
        """Stop counting some numeric lines, unless the user says otherwise, and give their names."""
        ids = np.array(self.ids, dtype=object)
        aside = (aside | np.isin(ids, reading.annotation)) & ~np.isin(ids, reading.not_annotation)
        for line in self.numeric[aside]:
            self.names[line] = self.names[line] or "Total"
        names = [self.names[line] for line in self.numeric[aside]]
        self.numeric = self.numeric[~aside]
        return names


def find_axes(grid: Grid, id_heading: str, known: Set[str]) -> tuple[Axis, Axis]:
    """The rows and the columns. ``id_heading`` is the user's choice of id column, if there is one."""
    numeric = np.setdiff1d(np.arange(1, grid.shape[1]), id_columns.text_columns(grid))
    if not len(numeric):
        raise InputError("It has no column of numbers, so it is not a count table.")
    # Without the columns of text, a row of counts cannot be outvoted by its own lineage.
    across = grid.columns(np.r_[0, numeric]).turned
    id_row = _id_line(across, known)
    text_rows = sorted({0, *id_columns.text_columns(across)} - {id_row})
    body = np.setdiff1d(np.arange(grid.shape[0]), [id_row, *text_rows])
    if not len(body):
        raise InputError("It has no row of numbers, so it is not a count table.")
    under = grid.rows(np.r_[id_row, body])
    id_column = id_columns.named_column(under.row(0), id_heading) if id_heading else _id_line(under, known)
    names, firsts = grid.column(id_column), grid.column(0)
    for row in text_rows:
        names[row] = names[row] or firsts[row]
    empty = body[across.column_tally[body, NUMBER] == 0]
    unused = [row for row in empty if not names[row] or words.heads_text(names[row])]
    counted = np.union1d(np.setdiff1d(body, unused), _spoilt(grid, text_rows, names, id_row))
    return Axis(grid, id_row, counted, names), _columns(grid, under, id_column)


def _columns(grid: Grid, under: Grid, id_column: int) -> Axis:
    """``under`` is the row of ids and the rows of numbers."""
    header = under.row(0)
    texts = id_columns.text_columns(under)
    empty = np.flatnonzero(under.rows(slice(1, None)).column_tally[:, NUMBER] == 0)
    unused = [int(at) for at in empty if not header[at] or words.heads_text(header[at])]
    if not header[0].isdecimal() and words.heads_row_numbers(header[0]):
        unused.append(0)
    numeric = np.setdiff1d(np.arange(len(header)), [id_column, *texts, *unused])
    if not len(numeric):
        raise InputError("It has no column of numbers beside its ids, so it is not a count table.")
    names = [own or first for own, first in zip(header, grid.row(0), strict=True)]
    spoilt = _spoilt(grid.turned, texts, header, id_column)
    return Axis(grid.turned, id_column, np.union1d(numeric, spoilt), names)


def _id_line(grid: Grid, known: Set[str]) -> int:
    candidates = id_columns.id_candidates(grid)
    return candidates[id_columns.best_id_column(id_columns.columns_at(grid, candidates), known)]


def _spoilt(lines: Grid, text_lines: list[int], names: list[str], id_line: int) -> np.ndarray:
    """Lines of text that were meant to be counts, and so must be reported, not set aside."""

    def is_broken(cell: str) -> bool:
        return cell != "#N/A" and bool(words.SPREADSHEET_ERROR.fullmatch(cell))

    def is_spoilt(line: int) -> bool:
        return words.is_feature_id(names[line]) or words.share(is_broken, lines.row(line)[1:]) > 0.5

    return np.array([line for line in text_lines if line and line != id_line and is_spoilt(line)], int)


def block_of(rows: Axis, columns: Axis) -> Grid:
    """The cells where numeric lines cross."""
    return rows.lines.rows(rows.numeric).columns(columns.numeric)
