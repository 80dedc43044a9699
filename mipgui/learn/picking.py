"""The AUC of the best of many candidates, corrected for the picking (BBC-CV, Tsamardinos et al. 2018)."""

from collections.abc import Sequence

import numpy as np

from mipgui.learn.folds import count_units
from mipgui.learn.intervals import CROSS_VALIDATED, Estimate, interval, unit_bootstrap, weighted_aucs
from mipgui.learn.metrics import HeldOut

# The units that pick a candidate trained the models that score the others, and the other way round, so some
# of the luck carries over. On shuffled labels it is about this share of the gap between the two AUCs.
CARRIED_LUCK = 0.2


def estimate_best(candidates: Sequence[HeldOut], seed: int) -> Estimate:
    """Pick the best on each bootstrap of the units, and score it on the units that the bootstrap missed.

    The candidates share their samples and folds.
    """
    first = candidates[0]
    drawn = unit_bootstrap(first.units, seed)
    counts = np.vstack([drawn, drawn == 0])
    aucs = np.array([weighted_aucs(c.scores, c.folds, c.is_case, counts) for c in candidates])
    inside, outside = np.split(aucs, 2, axis=1)
    usable = np.flatnonzero(np.isfinite(inside[0] + outside[0]))
    picked = inside[:, usable].argmax(axis=0)
    best = max(candidate.auc for candidate in candidates)
    picking, missed = inside[picked, usable].mean(), outside[picked, usable].mean()
    corrected = float(np.clip(missed - CARRIED_LUCK * (picking - missed), 0, best))
    # The missed units are too few to show the estimate's own spread; the picked candidates' spread does.
    variance = float(np.nanvar(inside, axis=1)[picked].mean())
    return interval(corrected, variance, count_units(first.is_case, first.units), CROSS_VALIDATED)
