"""The MIPMLP paper's two models that come from libraries, for a target of any kind.

A bool or int target is a class, and is balanced. Floats are a number with a spread of about 1.
"""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from mipgui.learn.compiled.adam import NetworkClassifier, NetworkRegressor
from mipgui.learn.folds import balanced_weights
from mipgui.learn.models import NETWORK, XGBOOST, Fit


def fitted_xgboost(values: np.ndarray, target: np.ndarray, seed: int) -> Any:
    """It takes values less each feature's least.

    Most cells hold that. Passed as missing cells that always go left, they grow the same trees and are never
    scanned.
    """
    from xgboost import XGBClassifier, XGBRegressor

    from mipgui.learn.settled import UntilSettled

    settings = {**XGBOOST, "tree_method": "exact", "n_jobs": 1, "random_state": seed}
    settings |= {"missing": 0.0, "default_direction": "left", "callbacks": [UntilSettled()]}
    values = values - values.min(axis=0)
    if target.dtype.kind == "f":
        return XGBRegressor(**settings, importance_type="total_gain").fit(values, target)
    return XGBClassifier(**settings).fit(values, target, sample_weight=balanced_weights(target))


def fit_xgboost(values: np.ndarray, target: np.ndarray, scored: np.ndarray, seed: int) -> Fit:
    """Scores are (scored, classes) or (scored,). Weights are (features,) importances, with no sign."""
    model = fitted_xgboost(values, target, seed)
    scores = _scores(model, np.maximum(scored - values.min(axis=0), 0), target)
    return Fit(scores, np.nan_to_num(model.feature_importances_))


def fitted_network(values: np.ndarray, target: np.ndarray, seed: int) -> NetworkClassifier | NetworkRegressor:
    """It takes centred values: the first layer could make that shift itself, but trains far better for it."""
    settings = {**NETWORK, "batch_size": min(NETWORK["batch_size"], len(values)), "random_state": seed}
    inputs = (values - values.mean(axis=0)).astype(np.float32)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        if target.dtype.kind == "f":
            return NetworkRegressor(**settings).fit(inputs, target.astype(np.float32))
        return NetworkClassifier(**settings).fit(inputs, target, sample_weight=balanced_weights(target))


def fit_network(values: np.ndarray, target: np.ndarray, scored: np.ndarray, seed: int) -> Fit:
    """Scores are (scored, classes) or (scored,). Weights are (features, outputs) products along all paths."""
    model = fitted_network(values, target, seed)
    scores = _scores(model, (scored - values.mean(axis=0)).astype(np.float32), target)
    return Fit(scores, np.linalg.multi_dot(model.coefs_) * values.std(axis=0)[:, None])


def _scores(model: Any, inputs: np.ndarray, target: np.ndarray) -> np.ndarray:
    return model.predict(inputs) if target.dtype.kind == "f" else model.predict_proba(inputs)
