"""Which columns of a grid hold text, and which of them holds the ids.

Rows and columns are treated alike: a function here is written for columns, and is given the turned grid
to find the same among rows.
"""

from collections.abc import Sequence, Set

import numpy as np

from mipgui.data.phrases import quoted
from mipgui.data.readers.annotation import Column, rank_columns
from mipgui.data.readers.cells import words
from mipgui.data.readers.cells.grid import NUMBER, TEXT, Grid
from mipgui.data.readers.cells.words import share
from mipgui.errors import InputError

_MOST_TEXT_COLUMNS = 500


def text_columns(grid: Grid) -> list[int]:
    """The columns that hold more words than numbers under the header."""
    body = grid.rows(slice(1, None))
    # Rows of words alone, such as a lineage under each feature, say nothing about the columns.
    counted = np.flatnonzero(body.columns(slice(1, None)).tally[:, NUMBER])
    tally = (body.rows(counted) if 0 < len(counted) < body.shape[0] else body).column_tally
    return np.flatnonzero(tally[:, TEXT] > tally[:, NUMBER]).tolist()


def columns_at(grid: Grid, positions: Sequence[int]) -> list[Column]:
    return [(cells[0], cells[1:]) for cells in map(grid.column, positions)]


def id_candidates(grid: Grid) -> list[int]:
    """The columns that could name the rows."""
    header = grid.row(0)
    headed = [
        index
        for index in {*range(len(header))[:30], *range(len(header))[-30:]}
        if words.heads_samples(header[index]) or words.heads_features(header[index])
    ]
    return sorted({0, *headed, *text_columns(grid)[:_MOST_TEXT_COLUMNS]})


def named_column(header: list[str], name: str) -> int:
    """The column that a user named, whatever its letter case."""
    for same in (str, words.plain):
        if same(name) in (headings := [same(heading) for heading in header]):
            return headings.index(same(name))
    raise InputError(f"It has no column '{name}'. Choose from {quoted(filter(None, header), 15)}.")


def counts_rows(cells: list[str]) -> bool:
    """Whether a column only counts up from 0 or 1."""
    return any(all(cell == str(row) for row, cell in enumerate(cells, start)) for start in (0, 1))


def best_id_column(columns: Sequence[Column], known: Set[str] = frozenset()) -> int:
    """Which of ``columns`` names the rows; the first, unless another is plainly better."""

    def merit(index: int) -> tuple[bool, ...]:
        heading, cells = columns[index]
        headed = words.heads_samples(heading) or words.heads_features(heading)
        says_so = headed and not words.heads_lineages(heading) and not words.heads_taxon_numbers(heading)
        says_so |= share(lambda cell: words.is_numbered(cell) or words.is_hash(cell), cells) > 0.5
        return (
            says_so and len(set(cells)) > 0.4 * len(cells),
            len(set(cells)) > len(cells) / 2,
            share(known.__contains__, cells) > 0.5,
            not (words.heads_row_numbers(heading) and counts_rows(cells)),
        )

    ranked = rank_columns(columns)
    best = max(range(len(columns)), key=merit)
    return ranked[max(ranked)] if best in ranked.values() else best
