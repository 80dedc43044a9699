"""Random numbers for kernels."""

import numpy as np

from mipgui.compiled import inner


@inner
def uniform(state: np.ndarray) -> float:
    """A number in [0, 1) from the top bits of a 64-bit congruential generator; Numba's own is a call away."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64(state[0] >> np.uint64(24)) * 2.0**-40


@inner
def draw_feature(order: np.ndarray, position: int, random: np.ndarray) -> int:
    """Bring a random one of the features from ``position`` on to that place, and give it."""
    other = position + np.int64(uniform(random) * (len(order) - position))
    drawn = order[other]
    order[position], order[other] = drawn, order[position]
    return drawn
