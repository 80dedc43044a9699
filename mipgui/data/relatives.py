"""Test samples that are not new to a model: copies of its training samples, or from the same subjects."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mipgui.data.copies import copies_in
from mipgui.data.groups import Grouped, LeftOut
from mipgui.data.labels import value_codes
from mipgui.data.subjects import default_subject

# Two samples of one subject resemble each other far more often than this, and two strangers' half the time.
_RESEMBLANCE = 0.7
_FEWEST_PAIRS = 3


def strangers_to(test: Grouped, training: list[Grouped]) -> Grouped:
    """The test cohort less the samples that the training cohorts know, and the features with no reads."""
    known = np.any(
        [copies_in(test.cohort, each.cohort) | _same_subjects(test, each) for each in training], axis=0
    )
    left_out = LeftOut("known from the training cohort", tuple(np.array(test.cohort.samples)[known].tolist()))
    cohort = test.cohort.take_samples(np.flatnonzero(~known))
    return replace(
        test,
        cohort=cohort.take_features(np.flatnonzero(cohort.counts.sum(axis=0))),
        is_case=test.is_case[~known],
        units=test.units[~known],
        left_out=(*test.left_out, left_out) if known.any() else test.left_out,
    )


def _same_subjects(test: Grouped, training: Grouped) -> np.ndarray:
    """Which test samples share a subject with a training sample.

    Unrelated studies both have a patient 1, so the ids count only where the samples that they pair
    resemble each other.
    """
    both = pd.concat([test.cohort.metadata, training.cohort.metadata], join="inner", ignore_index=True)
    columns = {column for column in (*test.subject, *training.subject) if column in both}
    if test.groups.subject is None:
        columns |= set(default_subject(both, test.groups.outcome, np.append(test.is_case, training.is_case)))
    known = np.zeros(len(test.is_case), bool)
    for column in columns:
        theirs, ours = np.split(value_codes(both[column]), [len(known)])
        paired = (theirs[:, None] == ours) & (ours >= 0)
        if _resemblance(test, training, paired) >= _RESEMBLANCE:
            known |= paired.any(axis=1)
    return known


def _resemblance(test: Grouped, training: Grouped, paired: np.ndarray) -> float:
    """The chance that a pair has more features in common than two unpaired samples with one label."""
    their_ids, our_ids = ([feature.id for feature in each.cohort.features] for each in (test, training))
    _, *shared = np.intersect1d(their_ids, our_ids, return_indices=True)
    unpaired = ~paired & (test.is_case[:, None] == training.is_case)
    if paired.sum() < _FEWEST_PAIRS or not unpaired.any():
        return 0.0
    theirs, ours = (
        (each.cohort.counts[:, c] > 0).astype(float) for each, c in zip((test, training), shared, strict=True)
    )
    common = (theirs @ ours.T).toarray()
    jaccard = common / np.maximum(theirs.sum(axis=1)[:, None] + ours.sum(axis=1) - common, 1)
    return float(np.searchsorted(np.sort(jaccard[unpaired]), jaccard[paired]).mean() / unpaired.sum())
