"""Tree ensembles on the compiled grower, for one training set or for all the folds at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit, logit

from mipgui.learn.compiled.ensembles import BOOSTING_DEPTH, boost_gradients, boost_stumps, grow_forests
from mipgui.learn.compiled.grower import add_gains, sum_leaves
from mipgui.learn.compiled.layout import NODE, SortedFeatures, make_workspace

Kind = Literal["gradient-boosting", "adaboost", "bagging", "random-forest", "extra-trees"]

# Trees that grow together fill the lanes; too many of them fall out of the processor's cache.
_SAMPLES_A_ROUND = 30_000


@dataclass(frozen=True, eq=False)
class Forests:
    """What is kept of some ensembles. Their trees are scored as they grow, and let go.

    Attributes
    ----------
    probabilities : for each ensemble, how likely each of its scored samples is to be a case
    importances : (forests, features) decrease in impurity; each row sums to 1, or to 0 with no split
    """

    probabilities: list[np.ndarray]
    importances: np.ndarray


def fit_forests(
    kind: Kind,
    data: SortedFeatures,
    is_case: np.ndarray,
    weights: np.ndarray,
    scored: Sequence[np.ndarray],
    trees: int,
    seed: int,
) -> Forests:
    """Fit one ensemble, with scikit-learn's defaults, for each row of ``weights`` (at most 16, samples).

    ``scored`` holds the (samples, features) that each is to score.
    """
    random = np.random.default_rng(seed)
    targets, weights = is_case.astype(np.float32), weights.astype(np.float32)
    start = logit(np.clip(weights @ targets / weights.sum(axis=1), 1e-7, 1 - 1e-7)).astype(np.float64)
    rounds: Iterable[tuple[np.ndarray, np.ndarray]]
    if kind in ("gradient-boosting", "adaboost"):
        rounds = [_boost(kind, data, targets, weights, trees, start, random)]
    else:
        rounds = _bag(kind, data, targets, weights, trees, random)
    rows = [np.ascontiguousarray(each, np.float32) for each in scored]
    totals, gains = [np.zeros(len(each)) for each in rows], np.zeros((len(weights), len(data.columns)))
    for nodes, roots in rounds:
        add_gains(nodes, gains)
        for total, own, each in zip(totals, roots, rows, strict=True):
            total += sum_leaves(nodes, own, each)
    gained = np.maximum(gains.sum(axis=1), 1e-300)
    if kind == "gradient-boosting":
        probabilities = [expit(first + total) for first, total in zip(start, totals, strict=True)]
    elif kind == "adaboost":
        votes = np.maximum(nodes["gain"][roots].sum(axis=1), 1e-12)
        probabilities = [expit(2 * total / each) for total, each in zip(totals, votes, strict=True)]
    else:
        probabilities = [total / trees for total in totals]
    return Forests(probabilities, gains / gained[:, None])


def score_by_trees(
    kind: Kind,
    data: SortedFeatures,
    is_case: np.ndarray,
    weights: np.ndarray,
    scored: np.ndarray,
    trees: int,
    seed: int,
) -> np.ndarray:
    """How likely one ensemble, fitted with ``weights`` (samples,), finds each scored row to be a case."""
    return fit_forests(kind, data, is_case, weights[None], [scored], trees, seed).probabilities[0]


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
    """The nodes and the (forests, trees) roots of each lot of trees; the next lot overwrites them."""
    features = len(data.columns)
    draws = features if kind == "bagging" else int(np.sqrt(features))
    together = min(max(_SAMPLES_A_ROUND // weights.size, 5), trees)
    work = make_workspace(data, together * len(weights), random)
    nodes = np.empty(2 * together * weights.size, NODE)
    for grown in range(0, trees, together):
        roots = np.empty((len(weights), min(together, trees - grown)), np.int64)
        used = grow_forests(data, targets, weights, nodes, roots, work, draws, kind == "extra-trees")
        yield nodes[:used], roots
