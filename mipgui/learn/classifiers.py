"""The classifiers that a user can choose: the recommended model and the MIPMLP paper's three."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from mipgui.learn.compiled.layout import sort_features
from mipgui.learn.linear import LinearClassifier
from mipgui.learn.metrics import balanced_weights
from mipgui.learn.refs import run_refs
from mipgui.learn.trees import score_by_trees
from mipgui.learn.validation import validate

PAPER_CLASSIFIERS = {"svm": "Linear SVM", "xgboost": "XGBoost", "network": "Neural network"}
CLASSIFIERS = {"recommended": "Recommended model", **PAPER_CLASSIFIERS}

FOREST_TREES = 500
LOGISTIC_C = 3.0
SVM_C = 0.1
XGBOOST: dict[str, Any] = {"n_estimators": 100, "gamma": 0.5, "min_child_weight": 3}
NETWORK: dict[str, Any] = {"hidden_layer_sizes": (100, 100), "learning_rate_init": 0.005, "batch_size": 16}


@dataclass(frozen=True, eq=False)
class Fit:
    """What is kept of a fitted classifier.

    Attributes
    ----------
    scores : (scored samples,) higher for a likelier case
    weights : (features,) standardised coefficients, or importances; above 0 where a feature points to cases
    """

    scores: np.ndarray
    weights: np.ndarray


def fit_classifier(name: str, values: np.ndarray, is_case: np.ndarray, scored: np.ndarray, seed: int) -> Fit:
    """Fit a class-balanced classifier on (samples, features), and score the rows of ``scored``."""
    return _FITTERS[name](values, is_case, scored, seed)


def cutoff_of(name: str) -> float:
    """The fixed score above which a classifier calls a case. All but the SVM give probabilities."""
    return 0.0 if name == "svm" else 0.5


def estimate_fit(name: str, samples: int, features: float) -> float:
    """About how many seconds one fit takes."""
    cells = samples * features
    return {
        "recommended": 0.01 + 4e-6 * samples**1.3 * features**0.5,
        "svm": 0.001 + 3e-8 * cells + 5e-8 * samples**2,
        "xgboost": 0.02 + 2.5e-6 * cells,
        "network": 0.03 + 3e-4 * samples + 1.2e-6 * cells,
    }[name]


def warm_up() -> None:
    """Compile every kernel, or load it from the cache, by using it once."""
    values, is_case = np.arange(12.0).reshape(6, 2), np.arange(6) > 2
    run_refs(values, is_case, np.arange(6), 0)
    validate(values, is_case, np.arange(6), values, 0)


def fit_logistic(values: np.ndarray, is_case: np.ndarray) -> LinearClassifier:
    """The recommended model's linear member."""
    return LinearClassifier("logistic", LOGISTIC_C, pareto=True).fit(values, is_case)


def _recommended(values: np.ndarray, is_case: np.ndarray, scored: np.ndarray, seed: int) -> Fit:
    logistic = fit_logistic(values, is_case)
    data, equal, balanced = sort_features(values), np.ones(len(values)), balanced_weights(is_case)
    by_extra = score_by_trees("extra-trees", data, is_case, equal, scored, FOREST_TREES, seed)
    by_forest = score_by_trees("random-forest", data, is_case, balanced, scored, FOREST_TREES, seed + 1)
    # Extra trees see every sample and end in pure leaves, so no weighting would balance their votes.
    for_cases, for_controls = by_extra / np.mean(is_case), (1 - by_extra) / np.mean(~is_case)
    members = logistic.predict_proba(scored)[:, 1] + for_cases / (for_cases + for_controls) + by_forest
    return Fit(members / 3, logistic.coef_ * values.std(axis=0))


def _svm(values: np.ndarray, is_case: np.ndarray, scored: np.ndarray, seed: int) -> Fit:
    model = LinearClassifier("svm", SVM_C).fit(values, is_case)
    return Fit(model.decision_function(scored), model.coef_ * values.std(axis=0))


def _xgboost(values: np.ndarray, is_case: np.ndarray, scored: np.ndarray, seed: int) -> Fit:
    from xgboost import XGBClassifier

    model = XGBClassifier(**XGBOOST, tree_method="exact", n_jobs=1, random_state=seed)
    model.fit(values, is_case, sample_weight=balanced_weights(is_case))
    direction = np.sign(values[is_case].mean(axis=0) - values[~is_case].mean(axis=0))
    return Fit(model.predict_proba(scored)[:, 1], np.nan_to_num(model.feature_importances_) * direction)


def _network(values: np.ndarray, is_case: np.ndarray, scored: np.ndarray, seed: int) -> Fit:
    model = MLPClassifier(**NETWORK, random_state=seed)
    model.batch_size = min(model.batch_size, len(values))
    # A shift of the inputs is one that the first layer could make itself, and it trains far better for it.
    centre = values.mean(axis=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit((values - centre).astype(np.float32), is_case, sample_weight=balanced_weights(is_case))
    paths = np.linalg.multi_dot(model.coefs_)[:, 0]
    return Fit(model.predict_proba((scored - centre).astype(np.float32))[:, 1], paths * values.std(axis=0))


_FITTERS = {"recommended": _recommended, "svm": _svm, "xgboost": _xgboost, "network": _network}
