"""The AUC of the best of many candidates, corrected for the picking (BBC-CV, Tsamardinos et al. 2018)."""

from collections.abc import Sequence

import numpy as np

from mipgui.learn.folds import count_units
from mipgui.learn.intervals import CROSS_VALIDATED, Estimate, interval, unit_bootstrap, weighted_aucs
from mipgui.learn.metrics import HeldOut

# The units that pick a candidate trained the models that score the others, and the other way round, so some
# of the luck carries over. On shuffled labels it is about this share of the gap between the two AUCs.
CARRIED_LUCK = 0.2


def resampled_aucs(candidates: Sequence[HeldOut], seed: int) -> np.ndarray:
    """(candidates, 2 x draws): the AUC on each bootstrap of the units, then on the units that each missed.

    The candidates share their samples and folds, and one seed gives any of them the same draws.
    """
    drawn = unit_bootstrap(candidates[0].units, seed)
    counts = np.vstack([drawn, drawn == 0])
    return np.array([weighted_aucs(c.scores, c.folds, c.is_case, counts) for c in candidates])


def estimate_best(winner: HeldOut, aucs: np.ndarray) -> Estimate:
    """Pick the best of ``resampled_aucs`` on each bootstrap, and score it on the units that were missed."""
    inside, outside = np.split(aucs, 2, axis=1)
    usable = np.flatnonzero(np.isfinite(inside[0] + outside[0]))
    picked = inside[:, usable].argmax(axis=0)
    picking, missed = inside[picked, usable].mean(), outside[picked, usable].mean()
    corrected = float(np.clip(missed - CARRIED_LUCK * (picking - missed), 0, winner.auc))
    # The missed units are too few to show the estimate's own spread; the picked candidates' spread does.
    variance = float(np.nanvar(inside, axis=1)[picked].mean())
    return interval(corrected, variance, count_units(winner.is_case, winner.units), CROSS_VALIDATED)
