"""A count table from a tidy grid: the one rule behind every layout."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from mipgui.data.cohort import Unit
from mipgui.data.readers import layout, limits, words
from mipgui.data.readers.annotation import Column, annotated_counts
from mipgui.data.readers.grid import ABSENT, BLANK, NOT_AVAILABLE, NUMBER, TEXT, Grid
from mipgui.data.readers.layout import KnownIds
from mipgui.data.readers.numbers import decimal_mark, to_numbers
from mipgui.data.readers.phrases import counted, listed, short
from mipgui.data.readers.separation import is_sum_of_the_rest, not_features, not_samples
from mipgui.data.readers.sheets import Counts
from mipgui.data.readers.stacked import unstack
from mipgui.data.reading import FileReading
from mipgui.errors import InputError


@dataclass
class _Axis:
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

    def beside(self, across: "_Axis") -> list[Column]:
        """The lines that are not numeric, as descriptions of the numeric lines ``across`` them."""
        rows = ((self.names[line], self.lines.row(line)) for line in self.others)
        return [
            (name, [cells[at] for at in across.numeric]) for name, cells in rows if not words.is_total(name)
        ]

    def set_aside(self, aside: np.ndarray, reading: FileReading) -> list[str]:
        """Stop counting some numeric lines, unless the user says otherwise, and give their names."""
        ids = np.array(self.ids, dtype=object)
        aside = (aside | np.isin(ids, reading.annotation)) & ~np.isin(ids, reading.not_annotation)
        self.numeric = self.numeric[~aside]
        return ids[aside].tolist()


def read_counts(grid: Grid, reading: FileReading, known: KnownIds) -> tuple[Counts, FileReading]:
    """The table, and ``reading`` with what was decided."""
    notes: list[str] = []
    rows, columns = _axes(grid, reading, known)
    if unknown := set(reading.annotation + reading.not_annotation) - {*rows.names, *columns.names}:
        raise InputError(f"It has no row or column called {listed(sorted(unknown))}. Check the spelling.")
    corner = columns.names[columns.id_line]
    rough = _rough_values(rows, columns)
    if reading.samples_in == "auto":
        beside = columns.beside(rows), rows.beside(columns)
        in_rows = layout.has_samples_in_rows(rows.ids, columns.ids, corner, beside, rough, known, notes)
    else:
        in_rows = reading.samples_in == "rows"
    samples, features = (rows, columns) if in_rows else (columns, rows)
    if len(samples.ids) > 2 and samples.ids == features.ids and not rough.diagonal().any():
        raise InputError("It holds distances between samples, not counts. Leave it out.")
    aside = _separate(samples, features, reading, known)
    if aside:
        notes.append(f"The numbers under {listed(aside, 20)} were not read as counts.")
    block = _block(samples, features)
    decimal = _decimal(block, reading)
    matrix = _values(block, decimal, samples.ids, features.ids, reading, notes)
    heading = corner if not in_rows else rows.names[rows.id_line] if rows.id_line else ""
    table = annotated_counts(
        matrix, samples.ids, (heading, features.ids), features.beside(samples), samples.beside(features)
    )
    table.notes = notes
    if len(table.metadata.columns) and words.share(words.is_feature_id, table.ids) < 0.5:
        ends = listed([table.ids[0]]), listed([table.ids[-1]])
        notes.append(f"Its features run from {ends[0]} to {ends[1]}. Check that both are microbes.")
    decided = replace(
        reading,
        samples_in="rows" if in_rows else "columns",
        id_column=corner,
        decimal=decimal,
        annotation=tuple(dict.fromkeys([*reading.annotation, *aside])),
    )
    return table, decided


def _axes(grid: Grid, reading: FileReading, known: KnownIds) -> tuple[_Axis, _Axis]:
    everyone = {*known.samples, *known.features}
    texts = layout.text_columns(grid)
    numeric = np.setdiff1d(np.arange(1, grid.shape[1]), texts)
    if not len(numeric):
        raise InputError("It has no column of numbers, so it is not a count table.")
    # Without the columns of text, a row of counts cannot be outvoted by its own lineage.
    across = grid.columns(np.r_[0, numeric]).turned
    text_rows = layout.text_columns(across)
    id_row = _id_line(across, everyone)
    header = grid.row(id_row)
    body = np.setdiff1d(np.arange(grid.shape[0]), [id_row, *text_rows])
    if not len(body):
        raise InputError("It has no row of numbers, so it is not a count table.")
    under = grid.rows(np.r_[id_row, body])
    id_column = (
        layout.named_column(header, reading.id_column) if reading.id_column else _id_line(under, everyone)
    )
    names = [own or first for own, first in zip(grid.column(id_column), grid.column(0), strict=True)]
    names = [names[row] if row in text_rows else own for row, own in enumerate(grid.column(id_column))]
    rows = _Axis(grid, id_row, np.union1d(body, _misspelt(text_rows, names, id_row)), names)
    words_in = layout.text_columns(under)
    kept = np.union1d(
        np.setdiff1d(np.arange(grid.shape[1]), words_in), _misspelt(words_in, header, id_column)
    )
    empty = np.flatnonzero(under.turned.tally[:, NUMBER] == 0)
    unused = [at for at in empty if not header[at] or words.heads_text(header[at])]
    numbering = [0] if words.heads_row_numbers(header[0]) else []
    columns = _Axis(grid.turned, id_column, np.setdiff1d(kept, [id_column, *unused, *numbering]), header)
    if not len(columns.numeric):
        raise InputError("It has no column of numbers beside its ids, so it is not a count table.")
    return rows, columns


def _id_line(grid: Grid, known: set[str]) -> int:
    candidates = layout.id_candidates(grid)
    return candidates[layout.best_id_column(layout.columns_at(grid, candidates), known)]


def _misspelt(text_lines: list[int], names: list[str], id_line: int) -> np.ndarray:
    """Lines of text that are named as features, and so must be reported, not set aside."""
    return np.array([at for at in text_lines if at and at != id_line and words.is_feature_id(names[at])], int)


def _block(rows: _Axis, columns: _Axis) -> Grid:
    return rows.lines.rows(rows.numeric).columns(columns.numeric)


def _used_codes(block: Grid) -> np.ndarray:
    return np.flatnonzero(np.bincount(block.codes.data, minlength=len(block.texts)))


def _as_matrix(block: Grid, values: np.ndarray) -> csr_array:
    """The cells' values, given one for each code."""
    return csr_array(
        (values[block.codes.data], block.codes.indices, block.codes.indptr), block.shape, copy=True
    )


def _rough_values(rows: _Axis, columns: _Axis) -> csr_array:
    """The numbers as far as they can be read before it is known which of them are counts."""
    block = _block(rows, columns)
    used = _used_codes(block)
    by_point, by_comma = (to_numbers(block.texts[used].tolist(), mark) for mark in ("point", "comma"))
    values = np.zeros(len(block.texts))
    values[used] = by_point if np.isnan(by_point).sum() <= np.isnan(by_comma).sum() else by_comma
    return _as_matrix(block, np.nan_to_num(values, posinf=0, neginf=0))


def _separate(samples: _Axis, features: _Axis, reading: FileReading, known: KnownIds) -> list[str]:
    """Set aside the numeric lines that are not samples or features, and give their names."""
    aside = samples.set_aside(not_samples(samples.ids, known.samples), reading)
    if len(samples.numeric):
        stretch = np.searchsorted(features.others, features.numeric)
        outside = stretch != np.bincount(stretch).argmax()
        rough = _rough_values(samples, features)
        aside += features.set_aside(not_features(features.ids, rough, outside, known.features), reading)
    for axis, across in ((samples, features), (features, samples)):
        if not len(axis.numeric):
            raise InputError(
                f"Nothing in it looks like counts: {listed(aside)} describe samples or features. "
                "Set its role, or name the columns that are counts (not_annotation)."
            )
        last = axis.ids[-1]
        is_id = last in known.samples or words.is_feature_id(last) or any(map(str.isdigit, last))
        if not is_id and len(across.numeric) and is_sum_of_the_rest(_rough_values(across, axis), -1):
            axis.names[axis.numeric[-1]] = last or "Total"
            aside += axis.set_aside(np.arange(len(axis.numeric)) == len(axis.numeric) - 1, reading)
    return aside


def _decimal(block: Grid, reading: FileReading) -> str:
    if reading.decimal != "auto":
        return reading.decimal
    used = _used_codes(block)
    return decimal_mark(block.texts[used[block.kinds[used] == NUMBER]].tolist(), block.delimiter)


def _values(
    block: Grid, decimal: str, samples: list[str], ids: list[str], reading: FileReading, notes: list[str]
) -> csr_array:
    """(samples, features); a cell that is no number is reported by its sample and feature."""
    used = _used_codes(block)
    values = np.zeros(len(block.texts))
    values[used] = to_numbers(block.texts[used].tolist(), decimal)
    kinds = block.kinds[block.codes.data]
    # Where no cell says 0, an empty cell or NA is how the table spells it.
    has_zeros = block.codes.nnz < np.prod(block.shape) or (values[used] == 0).any()

    def first(wanted: np.ndarray) -> str:
        cell = int(wanted.argmax())
        row = np.searchsorted(block.codes.indptr, cell, side="right") - 1
        return f"sample '{short(samples[row])}', feature '{short(ids[block.codes.indices[cell]])}'"

    if (cut := kinds == ABSENT).any() and (has_zeros or not (kinds == BLANK).any()):
        raise InputError(
            f"A line has too few cells: there is none for {first(cut)}. "
            "The file may be cut short; download or export it again."
        )
    as_zero = [BLANK, ABSENT] + [NOT_AVAILABLE] * (reading.missing_as_zero or not has_zeros)
    values[np.isin(block.kinds, as_zero)] = 0
    if (unread := np.isnan(values[block.codes.data])).any():
        code = block.codes.data[unread.argmax()]
        advice = {
            NOT_AVAILABLE: "If it means no reads, choose to read NA as 0 (missing_as_zero).",
            NUMBER: f"The other numbers have a decimal {decimal}; write this one the same way.",
            TEXT: "Correct it, or mark its row or column as not counts (annotation).",
        }[block.kinds[code]]
        more = f" (and {unread.sum() - 1:,} more)" if unread.sum() > 1 else ""
        raise InputError(f"'{short(block.texts[code])}' at {first(unread)} is not a number{more}. {advice}")
    if (empty := np.isin(kinds, as_zero)).any():
        notes.append(
            f"Read as 0: {counted(int(empty.sum()), 'cell')} with no number, first at {first(empty)}."
        )
    return _as_matrix(block, values)


def finish(table: Counts, reading: FileReading) -> None:
    """Check a table from any format, count each read once, and settle its unit."""
    if 0 in table.matrix.shape:
        raise InputError("Its table has no samples or no features. Export it again.")
    limits.check(len(table.samples), limits.SAMPLES, "samples")
    limits.check(len(table.ids), limits.FEATURES, "features")
    cells = table.matrix.tocoo()
    if (wrong := ~np.isfinite(cells.data) | (cells.data < 0)).any():
        at = wrong.argmax()
        raise InputError(
            f"Sample '{short(table.samples[cells.row[at]])}', feature '{short(table.ids[cells.col[at]])}' is "
            f"{cells.data[at]:g}. Counts cannot be negative or missing; use the table from before any "
            "log or other transformation."
        )
    if "" in table.samples:
        raise InputError(f"Sample number {table.samples.index('') + 1} has no id. Give it one, or remove it.")
    # Emu leaves the row of unassigned reads without a name.
    table.ids = [
        name or each.text() or "Unassigned" for name, each in zip(table.ids, table.lineages, strict=True)
    ]
    unstack(table)
    table.matrix.eliminate_zeros()
    table.unit = _unit(table.matrix) if reading.unit == "auto" else reading.unit  # type: ignore[assignment]


def _unit(matrix: csr_array) -> Unit:
    if not (matrix.data % 1).any():
        return "counts"
    # Rare taxa may have been removed, and rounding can carry a total a little over the whole.
    highest = matrix.sum(axis=1).max()
    return "proportions" if highest <= 1.05 else "percentages" if highest <= 105 else "counts"
