"""The REFS paper's validation module: five classifiers that had no say in the selection."""

import warnings

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LassoCV
from sklearn.neural_network import MLPClassifier

from mipgui.learn.folds import held_out_masks, make_folds
from mipgui.learn.linear import spreads
from mipgui.learn.metrics import balanced_weights
from mipgui.learn.trees import TreeEnsemble

VALIDATORS = ("AdaBoost", "Extra trees", "k-nearest neighbours", "MLP", "LassoCV")

_NEIGHBOURS = 5
_LASSO_FOLDS = 5


def validate(
    values: np.ndarray, is_case: np.ndarray, units: np.ndarray, scored: np.ndarray, seed: int
) -> np.ndarray:
    """Fit the five, class-balanced, on (samples, features); give their (5, scored samples) scores.

    Each calls a case above 0.5.
    """
    centre, spread = values.mean(axis=0), spreads(values)
    values, scored = (values - centre) / spread, (scored - centre) / spread
    weights = balanced_weights(is_case)
    masks = held_out_masks(make_folds(is_case, units, seed, _LASSO_FOLDS))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network = MLPClassifier(random_state=seed).fit(values, is_case, sample_weight=weights)
        lasso = LassoCV(cv=[(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks])
        lasso.fit(values, is_case, sample_weight=weights)
    return np.array(
        [
            TreeEnsemble("adaboost", balanced=True, seed=seed)
            .fit(values, is_case)
            .predict_proba(scored)[:, 1],
            TreeEnsemble("extra-trees", balanced=True, seed=seed)
            .fit(values, is_case)
            .predict_proba(scored)[:, 1],
            _neighbours(values, is_case, weights, scored, seed),
            network.predict_proba(scored)[:, 1],
            lasso.predict(scored),
        ]
    )


def estimate_validation(samples: int, features: float) -> float:
    """About how many seconds ``validate`` takes."""
    return 0.03 + 3e-4 * samples + 1e-5 * samples * features


def k_best(values: np.ndarray, is_case: np.ndarray, size: int) -> np.ndarray:
    """The columns with the highest F-scores."""
    with warnings.catch_warnings(action="ignore"):
        scores = np.nan_to_num(f_classif(values, is_case)[0])
    return np.argsort(-scores, kind="stable")[:size]


def _neighbours(
    values: np.ndarray, is_case: np.ndarray, weights: np.ndarray, scored: np.ndarray, seed: int
) -> np.ndarray:
    """The class-weighted vote of the nearest samples, which scikit-learn's classifier cannot give.

    Sparse panels leave many samples at one point, and ids often sort by group, so ties fall at random.
    """
    order = np.random.default_rng(seed).permutation(len(values))
    nearest = order[np.argsort(cdist(scored, values[order]), axis=1, kind="stable")[:, :_NEIGHBOURS]]
    return np.average(is_case[nearest], axis=1, weights=weights[nearest])
