"""A held-out figure with its interval, and the bootstrap of units that intervals come from."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

BOOTSTRAPS = 1000

# In cross-validation a sample moves the figure twice, once scored and once trained on, and a bootstrap of
# the scores sees only the first. With no signal the two are equal, which doubles the variance.
CROSS_VALIDATED = 2.0


@dataclass(frozen=True)
class Metric:
    """What predictions are judged by. Higher is better, and 1 is perfect.

    Attributes
    ----------
    key : its name in ``results.json``
    chance : its value for guessing
    lowest : the least that it can be
    meaning : a sentence that explains it
    bands : the least value of each rating, falling
    """

    key: str
    name: str
    chance: float
    lowest: float
    meaning: str
    bands: tuple[tuple[float, str], ...] = ()

    def band_of(self, value: float) -> str:
        return next((name for least, name in self.bands if value >= least), "")


AUC = Metric(
    "auc",
    "AUC",
    0.5,
    0.0,
    "The AUC is the chance that the model ranks two samples of different groups the right way round: 0.5 is "
    "guessing and 1 is perfect.",
    ((0.9, "excellent"), (0.8, "very good"), (0.7, "good"), (0.6, "sufficient")),  # The REFS paper's.
)
R_SQUARED = Metric(
    "r2",
    "R²",
    0.0,
    -1.0,
    "R² is the share of the outcome's variation that the predictions account for: 0 is no better than always "
    "naming the average, below 0 is worse, and 1 is perfect.",
)
RANK_CORRELATION = Metric(
    "rank_correlation",
    "rank correlation",
    0.0,
    -1.0,
    "The rank correlation says how well the predictions put the samples in order: 0 is guessing and 1 is "
    "perfect.",
)
MEAN_ERROR = Metric(
    "mae", "mean error", 0.0, 0.0, "The mean error is how far off a prediction is on average."
)
"""Only ever reported beside R²: it is in the outcome's units, and lower is better."""
METRICS = {each.key: each for each in (AUC, R_SQUARED, RANK_CORRELATION, MEAN_ERROR)}


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval. ``key`` is its metric's."""

    key: str
    value: float
    low: float
    high: float

    @property
    def metric(self) -> Metric:
        return METRICS[self.key]

    @property
    def above_chance(self) -> bool:
        return self.low > self.metric.chance

    def lowered(self, by: float) -> "Estimate":
        value, low, high = (
            max(figure - by, self.metric.lowest) for figure in (self.value, self.low, self.high)
        )
        return replace(self, value=value, low=low, high=high)

    def figures_of_merit(self, prefix: str = "") -> dict[str, float]:
        """Its keys in ``results.json``, such as "auc", "auc_low" and "auc_high"."""
        key = prefix + self.key
        return {key: self.value, f"{key}_low": self.low, f"{key}_high": self.high}


def unit_bootstrap(units: np.ndarray, seed: int, draws: int = BOOTSTRAPS) -> np.ndarray:
    """(draws, samples): how often each sample's unit is drawn."""
    distinct, unit_of = np.unique(units, return_inverse=True)
    return _times_drawn(len(distinct), seed, draws)[:, unit_of]


@lru_cache(2)  # Every model of a cohort is judged on the same draws.
def _times_drawn(units: int, seed: int, draws: int) -> np.ndarray:
    return np.random.default_rng(seed).multinomial(units, np.full(units, 1 / units), draws).astype(np.float32)
