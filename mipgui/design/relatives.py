"""Test samples that are not new to a model: copies of its training samples, or from the same subjects."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from mipgui.data.cohort import Cohort
from mipgui.design.dataset import Dataset, LeftOut
from mipgui.design.evidence.overlap import Overlap, find_overlap

# The checks and each analysis ask about the same pairs of cohorts.
_OVERLAPS: WeakKeyDictionary[Cohort, WeakKeyDictionary[Cohort, Overlap]] = WeakKeyDictionary()


def overlap_of(test: Dataset, training: Dataset) -> Overlap:
    """Which test samples the training cohort knows. It knows the whole of a unit of which it knows a part."""
    found = _OVERLAPS.setdefault(test.cohort, WeakKeyDictionary())
    if training.cohort not in found:
        strata = np.concatenate([test.design.strata, training.design.strata])
        found[training.cohort] = find_overlap(test.cohort, training.cohort, strata)
    overlap, units = found[training.cohort], test.design.units
    return replace(overlap, relatives=np.isin(units, units[overlap.known]) & ~overlap.copies)


def strangers_to(test: Dataset, training: list[Dataset]) -> Dataset:
    """The test cohort less the samples that the training cohorts know, and the features with no reads."""
    return without_known(test, np.any([overlap_of(test, each).known for each in training], axis=0))


def without_known(test: Dataset, known: np.ndarray) -> Dataset:
    """As `strangers_to`, given the (samples,) mask of those that are known."""
    left_out = LeftOut("known from the training cohort", tuple(np.array(test.cohort.samples)[known].tolist()))
    kept = test.take(np.flatnonzero(~known))
    return replace(
        kept,
        cohort=kept.cohort.take_features(np.flatnonzero(kept.cohort.counts.sum(axis=0))),
        left_out=(*test.left_out, left_out) if known.any() else test.left_out,
    )
