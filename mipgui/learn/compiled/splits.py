"""What the searches for a tree's splits share: the score, and the random draws.

With weights that sum to 1 and targets centred and scaled within a node, a split that sends weight W and
weighted target S one way removes the share S^2 / (W (1 - W)) of its squared error. For two classes that
is also the share of its Gini impurity, so one score serves every kind of tree.
"""

import numpy as np

from mipgui.learn.compiled import inner
from mipgui.learn.compiled.lanes import greater, splat

# Both lie above what float32 rounding leaves of a split with an empty side, and below any real split.
LEAST_SCORE = 1e-6
_LEAST_BALANCE = 1e-5


@inner
def split_score(weight: np.ndarray, target: np.ndarray) -> np.ndarray:
    """S^2 / (W (1 - W)) in each lane."""
    return target * target / greater(weight - weight * weight, splat(_LEAST_BALANCE))


@inner
def uniform(state: np.ndarray) -> float:
    """A number in [0, 1) from the top bits of a 64-bit congruential generator; Numba's own is a call away."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64(state[0] >> np.uint64(24)) * 2.0**-40


@inner
def draw_feature(order: np.ndarray, position: int, random: np.ndarray) -> None:
    """Bring a random one of the features from ``position`` on to that place."""
    other = position + np.int64(uniform(random) * (len(order) - position))
    order[position], order[other] = order[other], order[position]
