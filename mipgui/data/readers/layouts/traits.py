"""Columns of numbers that do not behave as abundances do. Each function gives one value a column."""

import numpy as np
from scipy.sparse import csr_array

_FEWEST_VALUES = 8


def _columns_with(matrix: csr_array, cells: np.ndarray) -> np.ndarray:
    """How many of ``cells``, which are true or false for each stored value, each column has."""
    return np.bincount(matrix.indices[cells], minlength=matrix.shape[1])


def prevalence(matrix: csr_array) -> np.ndarray:
    return _columns_with(matrix, matrix.data != 0) / matrix.shape[0]


def _if_few(found: np.ndarray) -> np.ndarray:
    """What many columns share is the nature of the table."""
    return found & (found.sum() < 0.25 * len(found))


def impossible(matrix: csr_array) -> np.ndarray:
    """True for a column with values that the others show cannot be abundances."""
    fractional = _columns_with(matrix, matrix.data % 1 > 0) > 0
    found = _if_few(_columns_with(matrix, matrix.data < 0) > 0) | _if_few(fractional)
    if fractional.mean() > 0.5:
        over_one = _columns_with(matrix, matrix.data > 1) > 0
        found |= _if_few(over_one) & (np.median(matrix @ ~over_one) <= 1.05)
        found |= _if_few(~fractional & (_columns_with(matrix, matrix.data != 0) > 2))
        found |= _beyond_the_whole(matrix)
    return found


def _beyond_the_whole(matrix: csr_array) -> np.ndarray:
    """True for a column without which every row adds up to 1 or to 100."""
    depths, sums = matrix.sum(axis=1), matrix.sum(axis=0)
    found = np.zeros(matrix.shape[1], dtype=bool)
    for whole in (1, 100):
        if not np.allclose(depths, whole, rtol=1e-3):
            at = np.abs(sums - (depths - whole).sum()).argmin()
            found[at] |= np.allclose(depths - matrix[:, [at]].toarray().ravel(), whole, rtol=1e-3)
    return found


def measurements(matrix: csr_array) -> np.ndarray:
    """True also for a column that is never near zero. Reads range over orders of magnitude."""
    lowest, highest = matrix.min(axis=0).toarray(), matrix.max(axis=0).toarray()
    narrow = (lowest > 0) & (highest < 5 * lowest) & (matrix.shape[0] >= _FEWEST_VALUES)
    return impossible(matrix) | _if_few(narrow)


def codes(matrix: csr_array) -> np.ndarray:
    """True for a column such as a cage, a day or a grade, in which the same few values come again."""
    found = np.zeros(matrix.shape[1], dtype=bool)
    if matrix.shape[0] >= _FEWEST_VALUES:
        often = np.flatnonzero(prevalence(matrix) >= 0.6)
        for at, values in zip(often, matrix[:, often].T.toarray(), strict=True):
            filled = values[values != 0]
            found[at] = len(np.unique(filled)) <= len(filled) / 2
    return _if_few(found)


def two_groups(matrix: csr_array) -> np.ndarray:
    """True for 0 and 1, or 1 and 2, too evenly mixed to be the single reads of a rare microbe."""
    height = matrix.shape[0]
    ones, twos = (_columns_with(matrix, matrix.data == value) for value in (1, 2))
    filled = _columns_with(matrix, matrix.data != 0)
    two_values = (ones == filled) | (ones + twos == height)
    return _if_few(two_values & (ones >= max(_FEWEST_VALUES / 2, height / 4)) & (ones < height))


def totals(matrix: csr_array, aside: np.ndarray) -> np.ndarray:
    """True for a column that adds up the others that are not set ``aside``, whatever it is called."""
    found = np.zeros(matrix.shape[1], dtype=bool)
    sums = matrix.sum(axis=0) * ~aside
    if matrix.shape[0] > 2 and (~aside).sum() > 3 and np.count_nonzero(sums) > 2:
        own = matrix[:, [sums.argmax()]].toarray().ravel()
        found[sums.argmax()] = np.count_nonzero(own) > 2 and np.allclose(2 * own, matrix @ ~aside, rtol=1e-4)
    return found
