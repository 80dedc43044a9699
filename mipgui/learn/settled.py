"""Ending XGBoost's rounds once they change nothing."""

from typing import Any

from xgboost import Booster
from xgboost.callback import TrainingCallback

_ROUNDS_BETWEEN_LOOKS = 5
_SETTLED = 1e-6


class UntilSettled(TrainingCallback):
    """Stops after a round whose trees have no split, and leaves as small as float32's rounding.

    Every later round would search the whole table again, only to find the same.
    """

    def after_iteration(self, model: Booster, epoch: int, evals_log: Any) -> bool:
        if (epoch + 1) % _ROUNDS_BETWEEN_LOOKS:
            return False
        # A tree with no split is dumped as "0:leaf=VALUE".
        roots = (tree.partition("leaf=") for tree in model[epoch : epoch + 1].get_dump())
        return all(before == "0:" and abs(float(value)) < _SETTLED for before, _, value in roots)
