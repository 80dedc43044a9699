import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor
from xgboost import XGBClassifier

from mipgui.learn.compiled.adam import NetworkClassifier, NetworkRegressor
from mipgui.learn.library_models import fit_xgboost, fitted_xgboost
from mipgui.learn.models import NETWORK, XGBOOST


def test_xgboost_grows_the_trees_of_the_dense_table():
    rng = np.random.default_rng(0)
    values = np.log10(rng.random((200, 12)) * (rng.random((200, 12)) < 0.4) + 1e-4)
    signal = values[:, 0] - values[:, 1] + rng.normal(size=200)
    target = signal > np.median(signal)
    plain = XGBClassifier(**XGBOOST, tree_method="exact", n_jobs=1).fit(values, target)
    scores = fit_xgboost(values, target, values, 0).scores
    assert scores == pytest.approx(plain.predict_proba(values), abs=1e-5)


@pytest.mark.parametrize("groups", [2, 3])
def test_xgboost_stops_only_where_the_remaining_rounds_would_change_nothing(groups):
    values = np.random.default_rng(0).random((120, 8))
    values -= values.min(axis=0)
    target = values[:, 0].argsort().argsort() * groups // len(values)
    whole = XGBClassifier(**XGBOOST, tree_method="exact", n_jobs=1).fit(values, target)
    stopped = fitted_xgboost(values, target, 0)
    assert stopped.get_booster().num_boosted_rounds() < XGBOOST["n_estimators"]
    assert stopped.predict_proba(values) == pytest.approx(whole.predict_proba(values), abs=1e-5)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("groups", [0, 2, 3])
def test_the_quick_network_has_the_very_weights_of_the_library(groups):
    rng = np.random.default_rng(0)
    values, weights = rng.normal(size=(40, 30)).astype(np.float32), rng.random(40) if groups else None
    target = rng.integers(groups, size=40) if groups else values[:, 0]
    kinds = (NetworkClassifier, MLPClassifier) if groups else (NetworkRegressor, MLPRegressor)
    ours, theirs = (
        kind(**NETWORK, max_iter=15, random_state=0).fit(values, target, sample_weight=weights)
        for kind in kinds
    )
    assert type(ours._optimizer) is not type(theirs._optimizer)
    assert all(map(np.array_equal, ours.coefs_ + ours.intercepts_, theirs.coefs_ + theirs.intercepts_))
