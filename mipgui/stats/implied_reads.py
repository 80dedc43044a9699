"""The reads behind a table of shares, which has lost its depths and was rounded when it was saved."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from mipgui.compiled import kernel

_LARGEST_LEAST_COUNT, _DECIDING_SHARES, _NEARLY_WHOLE = 100, 8, 0.1
# Estimated shares, such as Emu's, go down to 1e-12, which stands for no real depth.
_MOST_READS = 1e7
# Totals within this factor of each other were made equal.
_EQUAL_TOTALS = 1.05
# Share x reads misses a whole number by up to this, where the shares were saved with many digits.
_ROUNDING = 0.02
# With more decimals than these, rounding hides no real depth.
_MOST_DECIMALS = 6
# A depth is believed if the rounded shares would fit one so low no more often than this by luck.
_CHANCE_OF_A_FALSE_FIT = 0.001


def as_reads(counts: csr_array) -> csr_array:
    """Reads as they are. Shares have lost their depth, and get the least that makes them whole."""
    reads = _without_zeros(counts)
    for shares in _rows_of_shares(reads):
        found = _unrounded(shares)
        shares[:] = _whole(shares) if found is None else found
    return reads


def hides_depth(counts: csr_array) -> bool:
    """Whether some sample's shares were rounded to steps too coarse to show a single read."""
    return any(
        (steps := _steps(shares)) is not None and steps.min() == 1 and _unrounded(shares) is None
        for shares in _rows_of_shares(_without_zeros(counts))
    )


def reads_behind(counts: csr_array, most: int) -> np.ndarray:
    """(samples,) each sample's reads, from its own values alone; infinite where shares need over ``most``.

    Shares of 0.05, 0.15 and 0.8 are those of 1, 3 and 16 reads, and so count as 20.
    """
    rows = np.split(counts.data, counts.indptr[1:-1])
    return np.array([_fewest_reads(row[row > 0], most) for row in rows], dtype=float)


def _fewest_reads(values: np.ndarray, most: int) -> float:
    if np.all(values == np.round(values)):
        return float(values.sum())
    in_rarest = values / values.min()
    counts = np.outer(np.arange(1, most // in_rarest.sum() + 1), in_rarest)
    whole = np.all(np.abs(counts - np.round(counts)) <= _ROUNDING, axis=1)
    found = np.round(counts[whole.argmax()]) if whole.any() else _unrounded(values)
    return np.inf if found is None or found.sum() > most else float(found.sum())


def _without_zeros(counts: csr_array) -> csr_array:
    copy = csr_array(counts, dtype=float, copy=True)
    copy.eliminate_zeros()
    return copy


def _rows_of_shares(table: csr_array) -> Iterator[np.ndarray]:
    """A view of each sample's values, unless they are reads.

    Whole numbers with equal totals may be shares too, such as parts per million.
    """
    totals = table.sum(axis=1)
    rescaled = len(totals) > 1 and totals.max() < _EQUAL_TOTALS * totals.min() and table.data.min() > 2
    if rescaled or not np.array_equal(table.data, np.rint(table.data)):
        yield from (table.data[start:stop] for start, stop in pairwise(np.unique(table.indptr)))


def _whole(shares: np.ndarray) -> np.ndarray:
    """One sample's reads. Where no depth makes them whole, the least share is taken for one read."""
    ratios = shares / max(shares.min(), shares.sum() / _MOST_READS)
    # Rounding in the file blurs the large shares most, so the smallest ones decide.
    tried = np.outer(np.arange(1, _LARGEST_LEAST_COUNT + 1), np.unique(ratios)[:_DECIDING_SHARES])
    whole = np.abs(tried - np.rint(tried)).max(axis=1) < _NEARLY_WHOLE
    return np.maximum(np.rint(ratios * (1 + whole.argmax())), 1)


def _steps(shares: np.ndarray) -> np.ndarray | None:
    """The shares in units of their last decimal, or None where they have many."""
    for decimals in range(_MOST_DECIMALS + 1):
        scaled = shares * 10**decimals
        if np.abs(scaled / np.maximum(np.rint(scaled), 1) - 1).max() < 1e-9:
            return np.rint(scaled)
    return None


def _unrounded(shares: np.ndarray) -> np.ndarray | None:
    """The fewest reads whose shares round to these, of a whole such as 1 or 100; None where none is evident.

    One share fits a depth by luck with the chance depth / whole, in steps, so depths near the whole all fit.
    """
    if (steps := _steps(shares)) is None:
        return None
    distinct, whole = np.unique(steps), 10.0 ** math.ceil(math.log10(steps.sum() / _EQUAL_TOTALS))
    believable = whole * (_CHANCE_OF_A_FALSE_FIT / whole) ** (1 / (len(distinct) + 1))
    most = min(believable, _LARGEST_LEAST_COUNT * whole / distinct[0], _MOST_READS)
    depth = _least_fitting_depth(distinct, whole, int(most))
    return np.rint(steps * depth / whole) if depth else None


@kernel(fastmath=False)
def _least_fitting_depth(steps: np.ndarray, whole: float, most: int) -> int:
    """0 where there is none up to ``most``. The ``steps`` rise, and no count stands for two of them."""
    for depth in range(1, most + 1):
        reads = 0.0
        for step in steps:
            reads = max(np.rint(step * depth / whole), reads + 1)
            if 2 * abs(reads * whole - step * depth) > depth:
                break
        else:
            return depth
    return 0
