import numpy as np
import pytest

from mipgui.learn.refs import Curve, longest_survivors, run_refs, step_sizes, vote


def test_steps_shrink_as_published():
    assert step_sizes(1493)[:4] == [1493, 1000, 800, 640]
    assert step_sizes(1000)[:2] == [1000, 800]
    assert step_sizes(12) == [12, 9, 7, 5, 4, 3, 2, 1]
    assert step_sizes(1) == [1]


def test_the_smaller_panel_wins_a_tie():
    assert Curve((9, 7, 5, 4), (0.7, 0.8, 0.8, 0.6)).best_size == 5


def test_votes_count_before_ranks():
    importances = np.array([[3, 2, 1, 0], [0, 2, 3, 1], [0, 2, 1, 3.0]])
    assert vote(importances, 2, np.random.default_rng(0)).tolist()[:2] == [1, 2]


def test_ties_do_not_follow_the_order_of_the_columns():
    random = np.random.default_rng(0)
    winners = np.bincount([vote(np.zeros((8, 4)), 1, random)[0] for _ in range(400)])
    assert winners.min() > 70


def test_a_feature_that_one_run_did_not_search_ranks_below_a_steady_one():
    assert longest_survivors([list("abcd"), list("bcd"), list("bdc")])[:2] == ["b", "a"]


@pytest.mark.parametrize("penalised", [False, True])
def test_a_run_finds_planted_features(penalised):
    is_case = np.arange(50) < 20
    values = np.random.default_rng(0).normal(size=(50, 30))
    values[:, [4, 17, 29]] += 1.5 * is_case[:, None]
    run = run_refs(values, is_case, np.arange(50), 0, penalised)
    assert set(run.ranking[:3]) == {4, 17, 29}
    assert sorted(run.ranking) == list(range(30))


def test_on_noise_the_curve_runs_high_and_the_held_out_curve_does_not():
    values, is_case = np.random.default_rng(1).normal(size=(240, 150)), np.arange(240) % 2 == 0
    curve = run_refs(values[:40], is_case[:40], np.arange(40), 0, outside=(values[40:], is_case[40:])).curve
    assert max(curve.accuracy) > 0.8
    assert np.mean(curve.held_out) == pytest.approx(0.5, abs=0.06)
