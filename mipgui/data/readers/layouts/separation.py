"""Which lines of numbers in a count table are not counts: ages, days, cages, confidences and totals.

Each matrix here has a column for each id.
"""

import re
from collections import Counter
from collections.abc import Callable, Set
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from mipgui.data.readers.cells import words
from mipgui.data.readers.cells.microbes import Name, kind_of_name
from mipgui.data.readers.layouts import traits

_ACCESSION = re.compile(r"\d{5}|^\d+$")
_FEWEST_SORTED = 8


def not_samples(ids: list[str], matrix: csr_array, known: Set[str]) -> np.ndarray:
    """(ids,) true where numbers describe the features. Samples may be called anything."""
    unsure = ~(_each(known.__contains__, ids) | in_series(ids))
    found = unsure & _each(words.is_about_features, ids)
    unnumbered = unsure & _each(lambda name: not words.has_digit(name.replace("16S", "")), ids)
    if 0 < (unnumbered & ~found).sum() < (~found).sum() / 2:
        # A blank or a mock community is also named unlike the rest, but it holds counts.
        found |= unnumbered & _judged(traits.measurements, matrix, found)
    return found | (unnumbered & traits.totals(matrix, found))


def not_features(
    ids: list[str], matrix: csr_array, texts_before: np.ndarray, known: Set[str], headings: Set[str]
) -> tuple[np.ndarray, np.ndarray]:
    """(ids,) true where numbers describe the samples, and true where nothing settles whether they do.

    Parameters
    ----------
    texts_before : (ids + 1,) how many columns of text stand before each, and how many there are in all
    known : the ids that have a lineage or a sequence, here or in another file
    headings : those of the metadata in other files, `words.plain`
    """
    none = np.zeros(len(ids), dtype=bool)
    sure = _each(lambda name: name in known or words.is_feature_id(name), ids)
    if sure.all():
        return none, none
    sure |= in_series(ids)
    kinds = np.zeros(len(ids), dtype=int)
    kinds[~sure] = [kind_of_name(name) for name in compress(ids, ~sure)]
    found = ~sure & _each(words.is_about_samples, ids)
    unsure = ~sure & (kinds != Name.MICROBE)
    found |= unsure & _each(lambda name: words.plain(name) in headings, ids)
    if found.all():
        return found, none
    found |= unsure & traits.totals(matrix, found)
    taxa = (kinds == Name.MICROBE) & ~found & ~_each(words.is_remainder, ids)
    coded = [name for name in compress(ids, sure) if words.is_feature_id(name) or not words.is_taxon(name)]
    if len(coded) > 2 * taxa.sum():
        # Among codes of one make, a name of another is no feature, unless it is an accession number.
        makes = {_make(name) for name in coded if not name.isalpha()}
        alike = _each(lambda name: _make(name) in makes or _ACCESSION.search(name), ids)
        # Some tables put an OTU's genus in place of its id.
        alike |= (kinds == Name.LATIN) & taxa.any()
        return found | (unsure & ~alike), none
    found |= unsure & (_unlike_the_rest(matrix, texts_before[:-1], found, unsure) | traits.two_groups(matrix))
    if not (taxa | sure).any():
        return found, none
    is_word = unsure & (kinds == Name.WORD)
    found |= is_word & (_at_an_edge(found | unsure) | _judged(_like_a_trait, matrix, found))
    # A run of annotation may go on into the names that follow it. Few measurements are often zero.
    first, last = texts_before[0] > 0 or found[0], texts_before[-1] > texts_before[-2] or found[-1]
    doubtful = (is_word | _at_an_edge(found | unsure, first, last)) & (traits.prevalence(matrix) > 0.75)
    return found, doubtful & ~found & (not _are_sorted([*compress(ids, ~found)]))


def _unlike_the_rest(
    matrix: csr_array, texts_before: np.ndarray, found: np.ndarray, unsure: np.ndarray
) -> np.ndarray:
    """True for a column that text parts from most others, or whose values give it away."""
    return (
        (texts_before != np.bincount(texts_before).argmax())
        | _judged(traits.impossible, matrix, found)
        | (_at_an_edge(found | unsure) & _judged(_like_a_trait, matrix, found))
    )


def _like_a_trait(matrix: csr_array) -> np.ndarray:
    return traits.measurements(matrix) | traits.codes(matrix)


def _judged(test: Callable[[csr_array], np.ndarray], matrix: csr_array, aside: np.ndarray) -> np.ndarray:
    """(ids,) a test of the columns that are not set ``aside``, beside each other."""
    passed = np.zeros(len(aside), dtype=bool)
    if not aside.all():
        passed[~aside] = test(matrix[:, ~aside])
    return passed


def _each(test: Callable[[str], object], ids: list[str]) -> np.ndarray:
    return np.array([bool(test(name)) for name in ids], dtype=bool)


def _make(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def in_series(ids: list[str]) -> np.ndarray:
    """True for F1, F2, F3 and so on, where most ids differ only in their numbers."""
    makes = [_make(name) for name in ids]
    common, number = Counter(makes).most_common(1)[0]
    return (np.array(makes, dtype=object) == common) & ("0" in common and number > max(2, len(ids) / 2))


def _are_sorted(ids: list[str]) -> bool:
    """Whether too many names are in alphabetical order for any to have been added by hand."""
    starts = [name[:2].casefold() for name in ids if name[:1].isupper() and not words.is_remainder(name)]
    return len(starts) >= _FEWEST_SORTED and starts == sorted(starts)


def _at_an_edge(doubtful: np.ndarray, first: bool = True, last: bool = True) -> np.ndarray:
    """True for the runs of ``doubtful`` at the two ends, or at one."""
    from_first, from_last = (np.logical_and.accumulate(each) for each in (doubtful, doubtful[::-1]))
    return (from_first & first) | (from_last[::-1] & last)
