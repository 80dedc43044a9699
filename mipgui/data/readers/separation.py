"""Which lines of numbers in a count table are not counts: ages, days, cages, confidences and totals."""

import re
from collections import Counter
from collections.abc import Set

import numpy as np
from scipy.sparse import csr_array

from mipgui.data.readers import words

_SERIAL = re.compile(r"(\D*)\d+")


def not_samples(ids: list[str], known: Set[str]) -> np.ndarray:
    """(ids,) true where numbers describe the features. Samples may be called anything else."""
    return np.array([words.is_about_features(name) and name not in known for name in ids], dtype=bool)


def not_features(ids: list[str], matrix: csr_array, outside: np.ndarray, known: Set[str]) -> np.ndarray:
    """(ids,) true where numbers describe the samples.

    Parameters
    ----------
    matrix : (samples, ids)
    outside : (ids,) true where a column of text stands between this one and most of the others
    known : the ids in the taxonomy and sequence files
    """
    sure = np.array([name in known or words.is_feature_id(name) for name in ids], dtype=bool)
    if sure.all():
        return ~sure
    sure |= _in_series(ids)
    latin = np.array(
        [not s and (words.is_taxon(n) or words.is_remainder(n)) for s, n in zip(sure, ids, strict=True)]
    )
    worded = np.array([not s and words.is_about_samples(n) for s, n in zip(sure, ids, strict=True)])
    unsure = ~(sure | latin | worded)
    if not (sure | latin).any():
        return worded
    if sure.sum() > (latin | unsure).sum() or (sure.any() and not latin.any() and sure.sum() > 1):
        # Among ids of one make, a name of another is no feature; but a taxonomy may lack a few of the same.
        makes = {_make(name) for name, is_sure in zip(ids, sure, strict=True) if is_sure}
        akin = np.array(
            [not s and _make(n) in makes and not n.isalpha() for s, n in zip(sure, ids, strict=True)]
        )
        if not words.share(words.is_taxon, ids) > 0.3 or words.share(words.is_feature_id, ids) > 0.5:
            return worded | (unsure & ~akin)
    return worded | (unsure & (outside | _unlike_taxa(ids, matrix)))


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
    """True for a name in lower case or with a unit among capitalised ones, or values of another kind."""
    capitals = words.share(lambda name: name[0].isupper(), ids) > 0.6
    spelled = [bool(capitals and re.match(r"[a-z]+(?:$|[ _.][a-z]+$)", name)) or "%" in name for name in ids]
    measured = [bool(re.search(r"\(\S{1,6}\)$|[munpµ](?:g|mol)[/_.]", name)) for name in ids]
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
    return others > 1 and np.count_nonzero(own) > 2 and np.allclose(2 * own, matrix.sum(axis=1), rtol=1e-4)
