"""The models that a user can choose, and the validation module's: their names, settings and cost."""

from dataclasses import dataclass
from typing import Any

import numpy as np

PAPER_CLASSIFIERS = {"svm": "Linear SVM", "xgboost": "XGBoost", "network": "Neural network"}
CLASSIFIERS = {"recommended": "Random forest + regression", **PAPER_CLASSIFIERS}

FOREST_TREES = 500
LOGISTIC_C = 3.0
SVM_C = 0.1
XGBOOST: dict[str, Any] = {"n_estimators": 100, "gamma": 0.5, "min_child_weight": 3}
NETWORK: dict[str, Any] = {"hidden_layer_sizes": (100, 100), "learning_rate_init": 0.005, "batch_size": 16}

VALIDATION = "validation"
"""Stands for the mean of the five, where a model is named."""
VALIDATORS = ("AdaBoost", "Extra trees", "k-nearest neighbours", "MLP", "LassoCV")

VALIDATION_TREES = 300
NEIGHBOURS = 5
HIDDEN = 100
LASSO_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Fit:
    """What is kept of a fitted classifier.

    Attributes
    ----------
    scores : (scored samples, ...) as in `HeldOut`
    weights : (features,) standardised coefficients, or importances; below 0 points to the reference.
        With three or more groups, (features, groups); above 0 points to that group.
    """

    scores: np.ndarray
    weights: np.ndarray


def estimate_fit(name: str, samples: int, features: float) -> float:
    """About how many seconds one fit takes."""
    cells = samples * features
    return {
        "recommended": 0.01 + 4e-6 * samples**1.3 * features**0.5,
        "svm": 0.001 + 3e-8 * cells + 5e-8 * samples**2,
        "xgboost": 0.015 + 4.5e-7 * cells,
        "network": 0.03 + 3e-4 * samples + 9.5e-7 * cells,
    }[name]


def estimate_validation(samples: int, features: float) -> float:
    """About how many seconds ``validate`` takes."""
    return 0.002 + 2e-4 * samples + 1e-6 * samples * features
