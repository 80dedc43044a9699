"""Samples that are in the data twice."""

from collections import Counter

import numpy as np

from mipgui.data.cohort import Cohort

# Simpler samples than this can be identical by chance.
_FEATURES_OF_A_COPY = 10


def copy_codes(cohort: Cohort) -> np.ndarray:
    """A code that samples with exactly the same counts share, and -1 for every other sample."""
    keys = [
        (columns.tobytes(), values.tobytes()) if len(values) >= _FEATURES_OF_A_COPY else None
        for columns, values in _rows(cohort)
    ]
    repeated = [key for key, count in Counter(keys).items() if key and count > 1]
    codes = {key: code for code, key in enumerate(repeated)}
    return np.array([codes.get(key, -1) if key else -1 for key in keys], dtype=np.intp)


def copies_in(cohort: Cohort, other: Cohort) -> np.ndarray:
    """Which of a cohort's samples are in ``other`` too, judged by their counts whatever the features' ids."""
    theirs = {np.sort(values).tobytes() for _, values in _rows(other)}
    return np.array(
        [
            np.sort(values).tobytes() in theirs and len(np.unique(values)) >= _FEATURES_OF_A_COPY
            for _, values in _rows(cohort)
        ],
        dtype=bool,
    )


def _rows(cohort: Cohort) -> list[tuple[np.ndarray, np.ndarray]]:
    counts = cohort.counts.sorted_indices()
    counts.eliminate_zeros()
    ends = counts.indptr[1:-1]
    return list(zip(np.split(counts.indices, ends), np.split(counts.data, ends), strict=True))
