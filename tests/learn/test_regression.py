"""The compiled regressors and kernel ridge, with scikit-learn's as the oracle."""

import numpy as np
import pytest
from sklearn import ensemble, linear_model
from sklearn.cross_decomposition import PLSRegression
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neural_network import MLPRegressor
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from mipgui.learn import kernel_ridge
from mipgui.learn.compiled.ensembles import grow_forests
from mipgui.learn.compiled.layout import NODE, make_workspace, sort_features
from mipgui.learn.linear import LinearProblem
from mipgui.learn.trees import boost_by_resampling, fit_forests
from mipgui.learn.validation import score_by_network

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

ENSEMBLES = {
    "gradient-boosting": ensemble.GradientBoostingRegressor(),
    "bagging": ensemble.RandomForestRegressor(),  # With every feature, as by default, that is bagging.
    "random-forest": ensemble.RandomForestRegressor(max_features="sqrt"),
    "extra-trees": ensemble.ExtraTreesRegressor(),
}


def standardised(values):
    return (values - values.mean(axis=0)) / values.std(axis=0)


def problem(samples=130, features=12, seed=0):
    random = np.random.default_rng(seed)
    values = np.log1p(random.poisson(8, (samples, features)) * (random.random((samples, features)) < 0.5))
    pull = values[:, :3] @ [1.0, -0.8, 0.5] + random.normal(0, 0.5, samples)
    return standardised(values), standardised(pull)


@pytest.mark.parametrize("kind", ENSEMBLES)
def test_an_ensemble_agrees_with_scikit_learn(kind):
    values, target = problem()
    trees = 600 if kind == "random-forest" else 150  # Its random features make it the noisiest.
    ours = fit_forests(
        kind, sort_features(values[:100]), target[:100], np.ones((1, 100)), [values[100:]], trees, 0
    )
    theirs = ENSEMBLES[kind].set_params(n_estimators=trees, random_state=0).fit(values[:100], target[:100])
    assert np.abs(ours.importances[0] - theirs.feature_importances_).max() < 0.03
    assert np.abs(ours.scores[0] - theirs.predict(values[100:])).mean() < 0.07


def test_boosting_fits_its_training_samples_exactly_as_scikit_learn_does():
    values, target = problem(300, 5)
    ours = fit_forests("gradient-boosting", sort_features(values), target, np.ones((1, 300)), [values], 10, 0)
    theirs = ensemble.GradientBoostingRegressor(n_estimators=10, random_state=0).fit(values, target)
    np.testing.assert_allclose(ours.scores[0], theirs.predict(values), atol=1e-4)


def test_adaboost_agrees_with_scikit_learn():
    values, target = problem()
    ours = boost_by_resampling(sort_features(values[:100]), target[:100], values[100:], 150, 0)
    theirs = ensemble.AdaBoostRegressor(n_estimators=150, random_state=0).fit(values[:100], target[:100])
    assert np.abs(ours - theirs.predict(values[100:])).mean() < 0.08


@pytest.mark.parametrize("seed", range(4))
def test_every_split_of_a_bootstrap_is_the_best_for_its_node(seed):
    """Large nodes go through a pass, and small ones are searched pair by pair."""
    values, target = problem(40 + 50 * seed, 4 + 9 * seed, seed)
    data, nodes, roots = sort_features(values), np.empty(2 * len(values), NODE), np.empty((1, 1), np.int64)
    work, weights = make_workspace(data, 1, np.random.default_rng(seed)), np.ones((1, len(values)), "f4")
    used = grow_forests(
        data, target.astype("f4"), weights, nodes, roots, work, values.shape[1], 99, False, True
    )
    assert used > len(values)
    for node in nodes[:used]:
        members = work.members[node["begin"] : node["end"]]
        rows = members["sample"]
        stump = DecisionTreeRegressor(max_depth=1).fit(values[rows], target[rows], members["weight"]).tree_
        weighted = stump.impurity * stump.weighted_n_node_samples
        expected = weighted[0] - weighted[1:].sum() if len(weighted) > 1 else 0
        assert node["gain"] == pytest.approx(expected, rel=1e-3, abs=1e-5)


@pytest.mark.parametrize("shape", [(60, 5), (30, 100)])
@pytest.mark.parametrize(
    ("kind", "c", "oracle"),
    [
        ("svm", 0.01, SVR(kernel="linear", C=0.01, epsilon=0, tol=1e-6)),
        ("svm", None, SVR(kernel="linear", epsilon=0, tol=1e-6)),
        ("ridge", None, linear_model.Ridge()),
        ("pls", None, PLSRegression(2, scale=False)),
    ],
)
def test_a_convex_fit_equals_scikit_learns(kind, c, oracle, shape):
    values, target = problem(*shape)
    ours = LinearProblem(values.astype("f4"), target, np.ones(len(target))).fit(kind, c)
    np.testing.assert_allclose(ours[:-1], oracle.fit(values, target).coef_.ravel(), atol=5e-3)


@pytest.mark.parametrize(
    ("kind", "c", "settings"),
    [
        ("sgd", 0.05, {"learning_rate": "optimal", "alpha": 1 / (0.05 * 80)}),
        ("passive-aggressive", None, {"penalty": None, "learning_rate": "pa1", "eta0": 1.0}),
    ],
)
def test_a_stochastic_fit_averages_to_scikit_learns(kind, c, settings):
    values, target = problem(80, 8)
    ours = LinearProblem(values.astype("f4"), target, np.ones(80))
    mean = np.mean([ours.fit(kind, c, seed)[:-1] for seed in range(60)], axis=0)
    fits = (linear_model.SGDRegressor("epsilon_insensitive", random_state=n, **settings) for n in range(60))
    expected = np.mean([each.fit(values, target).coef_ for each in fits], axis=0)
    assert np.linalg.norm(mean - expected) < 0.15 * np.linalg.norm(expected)


def test_the_network_averages_to_scikit_learns():
    values, target = problem(100, 5)
    ours = [score_by_network(values[:70], target[:70], np.ones(70), values[70:], seed) for seed in range(4)]
    theirs = [
        MLPRegressor(random_state=n).fit(values[:70], target[:70]).predict(values[70:]) for n in range(4)
    ]
    assert np.abs(np.mean(ours, axis=0) - np.mean(theirs, axis=0)).mean() < 0.08


def test_kernel_ridge_equals_refitting_without_each_fold(monkeypatch):
    monkeypatch.setattr(kernel_ridge, "PENALTIES", np.array([0.3]))
    (values, target), units = problem(50, 6), np.arange(40) // 2
    training, scored, target = values[:40] * np.arange(1, 7), values[40:], target[:40]
    folds = kernel_ridge.inner_folds(target, units, 0)
    assert (folds[::2] == folds[1::2]).all() and len(set(folds)) == 10

    def kernel(rows):
        left, right = ((each - training.mean(axis=0)) / training.std(axis=0) for each in (rows, training))
        return (
            1 + rbf_kernel(rows, training, gamma=0.25 / training.var(axis=0).sum()) + 0.5 * left @ right.T / 6
        )

    def oracle(rows, used=folds >= 0):
        model = KernelRidge(0.3, kernel="precomputed").fit(
            kernel(training)[np.ix_(used, used)], (target - target.mean())[used]
        )
        return target.mean() + model.predict(kernel(rows)[:, used])

    fit = kernel_ridge.fit_kernel_ridge(training, target[:, None], folds, scored, 0.5)
    np.testing.assert_allclose(fit.scores[:, 0], oracle(scored), atol=1e-8)
    np.testing.assert_allclose(
        fit.left_out[folds == 3, 0], oracle(training[folds == 3], folds != 3), atol=1e-8
    )
    steps = 1e-6 * np.diag(training.std(axis=0))
    slopes = [(oracle(training + step) - oracle(training)).mean() / 1e-6 for step in steps]
    np.testing.assert_allclose(fit.slopes[:, 0] * target.std(), slopes, atol=1e-4)
