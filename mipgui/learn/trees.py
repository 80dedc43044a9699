"""Tree ensembles on the compiled grower, for one training set or for all the folds at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin

from mipgui.learn.compiled.ensembles import BOOSTING_DEPTH, boost_gradients, boost_stumps, grow_forests
from mipgui.learn.compiled.grower import add_gains, sum_leaves
from mipgui.learn.compiled.layout import NODE, SortedFeatures, make_workspace, sort_features
from mipgui.learn.metrics import balanced_weights

Kind = Literal["gradient-boosting", "adaboost", "bagging", "random-forest", "extra-trees"]

# Trees that grow together fill the lanes; too many of them fall out of the processor's cache.
_SAMPLES_A_ROUND = 30_000


@dataclass(frozen=True, eq=False)
class Forests:
    """Fitted ensembles of one kind.

    Attributes
    ----------
    rounds : the nodes, and the (forests, trees) roots, of each lot of trees that grew together
    start : (forests,) the log odds before the first tree, for gradient boosting
    importances : (forests, features) decrease in impurity; each row sums to 1, or to 0 with no split
    """

    kind: Kind
    trees: int
    rounds: list[tuple[np.ndarray, np.ndarray]]
    start: np.ndarray
    importances: np.ndarray

    def probabilities(self, forest: int, values: np.ndarray) -> np.ndarray:
        """How likely each row of (samples, features) is to be a case."""
        rows = np.ascontiguousarray(values, np.float32)
        total = sum(sum_leaves(nodes, roots[forest], rows) for nodes, roots in self.rounds)
        if self.kind == "gradient-boosting":
            return expit(self.start[forest] + total)
        if self.kind == "adaboost":
            nodes, roots = self.rounds[0]
            return expit(2 * total / max(nodes["gain"][roots[forest]].sum(), 1e-12))
        return np.asarray(total) / self.trees


def fit_forests(
    kind: Kind, data: SortedFeatures, is_case: np.ndarray, weights: np.ndarray, trees: int, seed: int
) -> Forests:
    """Fit one ensemble, with scikit-learn's defaults, for each row of ``weights`` (at most 16, samples)."""
    random = np.random.default_rng(seed)
    targets, weights = is_case.astype(np.float32), weights.astype(np.float32)
    start = logit(np.clip(weights @ targets / weights.sum(axis=1), 1e-7, 1 - 1e-7)).astype(np.float64)
    if kind in ("gradient-boosting", "adaboost"):
        rounds = [_boost(kind, data, targets, weights, trees, start, random)]
    else:
        rounds = list(_bag(kind, data, targets, weights, trees, random))
    gains = np.zeros((len(weights), len(data.columns)))
    for nodes, _ in rounds:
        add_gains(nodes, gains)
    return Forests(kind, trees, rounds, start, gains / np.maximum(gains.sum(axis=1, keepdims=True), 1e-300))


def _boost(
    kind: Kind,
    data: SortedFeatures,
    targets: np.ndarray,
    weights: np.ndarray,
    trees: int,
    start: np.ndarray,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    roots = np.empty((len(weights), trees), np.int64)
    nodes = np.empty(roots.size * 2 ** (BOOSTING_DEPTH + 1), NODE)
    work = make_workspace(data, len(weights), random)
    common = (data, targets, weights, nodes, roots, work)
    if kind == "adaboost":
        return nodes[: boost_stumps(*common)], roots
    return nodes[: boost_gradients(*common, np.repeat(start[:, None], len(targets), axis=1))], roots


def _bag(
    kind: Kind,
    data: SortedFeatures,
    targets: np.ndarray,
    weights: np.ndarray,
    trees: int,
    random: np.random.Generator,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    features = len(data.columns)
    draws = features if kind == "bagging" else int(np.sqrt(features))
    together = min(max(_SAMPLES_A_ROUND // weights.size, 5), trees)
    work = make_workspace(data, together * len(weights), random)
    nodes = np.empty(2 * together * weights.size, NODE)
    for grown in range(0, trees, together):
        roots = np.empty((len(weights), min(together, trees - grown)), np.int64)
        used = grow_forests(data, targets, weights, nodes, roots, work, draws, kind == "extra-trees")
        # Copying records as bytes is many times faster than field by field.
        yield nodes[:used].view(np.uint8).copy().view(NODE), roots


class TreeEnsemble(ClassifierMixin, BaseEstimator):
    """A two-class tree ensemble that matches scikit-learn's of the same kind, on the compiled grower."""

    def __init__(self, kind: Kind, trees: int = 300, balanced: bool = False, seed: int = 0) -> None:
        self.kind = kind
        self.trees = trees
        self.balanced = balanced
        self.seed = seed

    def fit(self, values: np.ndarray, is_case: np.ndarray) -> Self:
        """Fit on (samples, features) and a boolean for each sample."""
        weights = balanced_weights(is_case) if self.balanced else np.ones(len(is_case))
        data = sort_features(values)
        self.classes_ = np.array([False, True])
        self.forests_ = fit_forests(self.kind, data, is_case, weights[None], self.trees, self.seed)
        self.feature_importances_ = self.forests_.importances[0]
        return self

    def predict_proba(self, values: np.ndarray) -> np.ndarray:
        """(samples, 2): the probabilities of a control and of a case."""
        case = self.forests_.probabilities(0, values)
        return np.column_stack([1 - case, case])

    def predict(self, values: np.ndarray) -> np.ndarray:
        return self.predict_proba(values)[:, 1] > 0.5
