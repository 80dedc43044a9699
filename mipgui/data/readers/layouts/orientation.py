"""Which way round a count table is."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from mipgui.data.phrases import quoted
from mipgui.data.readers.annotation import Column, describes_features
from mipgui.data.readers.cells import words
from mipgui.data.readers.cells.words import share
from mipgui.errors import InputError


@dataclass(frozen=True)
class KnownIds:
    """The ids that a cohort's other files hold, and the `words.plain` headings of its metadata."""

    samples: Set[str] = frozenset()
    features: Set[str] = frozenset()
    headings: Set[str] = frozenset()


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
            f"Nothing shows whether its samples are the rows ({quoted(rows, 2)}) or the columns "
            f'({quoted(columns, 2)}). Add the sample metadata, or set samples_in to "rows" or "columns".'
        )
    notes.append(
        f"No other file confirms which way round it is. {quoted(rows if evidence > 0 else columns, 3)} "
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
