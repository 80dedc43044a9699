"""Where the ids are in a count table, and which way round it is.

Rows and columns are treated alike: a function here is written for columns, and is given the turned grid
to find the same among rows.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from mipgui.data.readers import words
from mipgui.data.readers.annotation import Column, describes_features, rank_columns
from mipgui.data.readers.grid import NUMBER, TEXT, Grid
from mipgui.data.readers.phrases import listed
from mipgui.data.readers.words import share
from mipgui.errors import InputError

_MOST_TEXT_COLUMNS = 500


@dataclass(frozen=True)
class KnownIds:
    """The ids that a cohort's other files hold, and the `words.plain` headings of its metadata."""

    samples: Set[str] = frozenset()
    features: Set[str] = frozenset()
    headings: Set[str] = frozenset()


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
    raise InputError(f"It has no column '{name}'. Choose from {listed(filter(None, header), 15)}.")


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


def has_samples_in_rows(
    rows: list[str],
    columns: list[str],
    corner: str,
    beside: tuple[Sequence[Column], Sequence[Column]],
    matrix: csr_array,
    known: KnownIds,
    notes: list[str],
) -> bool:
    """Weigh the evidence on which way round a table is.

    ``rows`` and ``columns`` are the ids of ``matrix``, and ``beside`` the text that describes each.
    """
    evidence = _featureness(columns, beside[1], known) - _featureness(rows, beside[0], known)
    evidence += 2 * (_adds_to_a_whole(matrix.sum(axis=1)) - _adds_to_a_whole(matrix.sum(axis=0)))
    if words.heads_features(corner) or words.rank_of(corner) is not None or corner.upper() == "#NAME":
        evidence -= 1.5
    # "Sample" in the corner is as often said of the header as of the first column.
    evidence += 0.5 * words.heads_samples(corner)
    if abs(evidence) >= 1:
        return evidence > 0
    evidence += 0.75 * _evener_rows(matrix)
    if abs(evidence) < 0.5:
        raise InputError(
            f"Nothing shows whether its samples are the rows ({listed(rows, 2)}) or the columns "
            f'({listed(columns, 2)}). Add the sample metadata, or set samples_in to "rows" or "columns".'
        )
    notes.append(
        f"No other file confirms which way round it is. {listed(rows if evidence > 0 else columns, 3)} "
        "were taken as the samples; correct this if they are features."
    )
    return evidence > 0


def _featureness(ids: list[str], beside: Sequence[Column], known: KnownIds) -> float:
    """Above zero where ids seem to be of features, and below where they seem to be of samples."""
    distinct = set(ids)

    def overlap(others: Set[str]) -> float:
        return len(distinct & others) / max(1, min(len(distinct), len(others)))

    if describes_features(beside):
        described = 3
    else:
        described = -2 * any(words.is_about_samples(heading) for heading, _ in beside)
    return (
        4 * (overlap(known.features) - overlap(known.samples))
        + 3 * min(1, 2 * share(words.is_feature_id, ids))
        + 2 * min(1, 2 * share(words.is_taxon, ids))
        - share(words.is_sample_id, ids)
        + described
    )


def _adds_to_a_whole(totals: np.ndarray) -> bool:
    return len(totals) > 1 and any(np.allclose(totals, whole, rtol=0.01) for whole in (1, 100))


def _evener_rows(matrix: csr_array) -> int:
    """1 where the rows' totals are far more even than the columns', as depths are; -1 for the reverse."""
    totals = [each[each > 0] for each in (matrix.sum(axis=1), matrix.sum(axis=0))]
    if min(map(len, totals)) < 5:
        return 0
    rows, columns = (np.subtract(*np.percentile(np.log(each), [75, 25])) for each in totals)
    return int(columns > 2 * rows + 0.5) - int(rows > 2 * columns + 0.5)
