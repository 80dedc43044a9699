"""Which lines of numbers in a count table are not counts: ages, days, cages, confidences and totals."""

import re
from collections import Counter
from collections.abc import Callable, Set
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from mipgui.data.readers import words

_ACCESSION = re.compile(r"\d{5}|^\d+$")
_FEWEST_SAMPLES = 8
_SERIAL = re.compile(r"(\D*+)\d+")


def not_samples(ids: list[str], known: Set[str]) -> np.ndarray:
    """(ids,) true where numbers describe the features. Samples may be called anything else."""
    return _each(lambda name: words.is_about_features(name) and name not in known, ids)


def not_features(ids: list[str], matrix: csr_array, outside: np.ndarray, known: Set[str]) -> np.ndarray:
    """(ids,) true where numbers describe the samples.

    Parameters
    ----------
    matrix : (samples, ids)
    outside : (ids,) true where a column of text stands between this one and most of the others
    known : the ids that have a lineage or a sequence, here or in another file
    """
    if all(name in known or words.is_feature_id(name) for name in ids):
        return np.zeros(len(ids), dtype=bool)
    coded = _each(words.is_feature_id, ids) | _in_series(ids)
    sure = coded | _each(known.__contains__, ids)
    worded = ~sure & _each(words.is_about_samples, ids)
    latin = ~coded & _each(words.is_taxon, ids)
    unsure = ~(sure | latin | worded | _each(words.is_remainder, ids))
    if (sure & ~latin).sum() > 2 * latin.sum():
        # Among codes of one make, a name of another is no feature, unless it is an accession number.
        makes = {_make(name) for name in compress(ids, sure) if not name.isalpha()}
        return worded | (unsure & ~_each(lambda name: _make(name) in makes or _ACCESSION.search(name), ids))
    suspect = outside | (_at_an_edge(worded | unsure) & _like_traits(matrix))
    return worded | (unsure & (suspect | _unlike_taxa(ids, matrix) if latin.any() else suspect))


def _at_an_edge(doubtful: np.ndarray) -> np.ndarray:
    """True for the runs of ``doubtful`` at the two ends."""
    return np.logical_and.accumulate(doubtful) | np.logical_and.accumulate(doubtful[::-1])[::-1]


def _like_traits(matrix: csr_array) -> np.ndarray:
    """True for a column of codes such as 0 and 1, or of measurements that are never near zero.

    A microbe's reads range over orders of magnitude. Nothing is true where many columns are so.
    """
    height, width = matrix.shape
    if height < _FEWEST_SAMPLES:
        return np.zeros(width, dtype=bool)
    lowest, highest = matrix.min(axis=0).toarray(), matrix.max(axis=0).toarray()
    present = np.bincount(matrix.indices[matrix.data > 0], minlength=width) / height
    found = (np.isin(highest, (1, 2)) & (present >= 0.2)) | ((lowest > 0) & (highest < 5 * lowest))
    return found & (found.mean() < 0.25)


def _each(test: Callable[[str], object], ids: list[str]) -> np.ndarray:
    return np.array([bool(test(name)) for name in ids], dtype=bool)


def _make(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def _in_series(ids: list[str]) -> np.ndarray:
    """True for F1, F2, F3 and so on, where most ids share one stem."""
    stems = [serial[1] if (serial := _SERIAL.fullmatch(name)) else None for name in ids]
    common, number = Counter(stems).most_common(1)[0]
    return np.array(
        [common is not None and stem == common and number > max(2, len(ids) / 2) for stem in stems]
    )


def _unlike_taxa(ids: list[str], matrix: csr_array) -> np.ndarray:
    """True for a name in lower case, an acronym, a unit, or values of another kind than the rest."""
    capitals = words.share(lambda name: name[0].isupper(), ids) > 0.6
    spelled = [bool(capitals and re.match(r"[a-z]+(?:$|[ _.][a-z]+$)", name)) or "%" in name for name in ids]
    measured = [bool(re.search(r"^[A-Z]{2,4}$|\(\S{1,6}\)$|[munpµ](?:g|mol)[/_.]", name)) for name in ids]
    fractional = np.isin(np.arange(len(ids)), matrix.indices[matrix.data % 1 > 0])
    tops = matrix.max(axis=0).toarray()
    too_high = tops > 1 if np.mean(tops <= 1) > 0.7 and fractional.mean() > 0.5 else np.zeros(len(ids), bool)
    return np.array(spelled) | measured | (fractional & (fractional.mean() < 0.2)) | too_high


def is_sum_of_the_rest(matrix: csr_array, column: int) -> bool:
    """Whether a column adds up the others, whatever it is called."""
    if min(matrix.shape) < 3 or matrix.shape[1] < 4:
        return False
    own = matrix[:, [column]].toarray().ravel()
    others = np.count_nonzero(matrix.sum(axis=0)) - 1
    return bool(
        others > 1 and np.count_nonzero(own) > 2 and np.allclose(2 * own, matrix.sum(axis=1), rtol=1e-4)
    )
