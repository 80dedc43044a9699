from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csr_array
from statsmodels.regression.linear_model import OLS

from mipgui.stats.differential import compare_taxa
from mipgui.stats.evidence import q_values, q_values_by_level
from mipgui.stats.structure import Structure
from tests.communities import community, sequenced

HALVES = np.repeat([0.0, 1.0], 100)


def compare(counts, outcome, **structure):
    design = replace(Structure.independent(len(counts)), **structure)
    return compare_taxa(csr_array(counts), outcome.reshape(len(counts), -1), design)


def called(found, rate=0.01):
    return np.flatnonzero(q_values(found.p, found.carriers) <= rate).tolist()


def test_amount_and_presence_are_found_told_apart_and_measured():
    abundances = community(0)
    abundances[100:, 20] *= 4
    abundances[140:, 25] = 0
    counts = sequenced(abundances)
    found = compare(counts, HALVES)
    assert called(found) == [20, 25]
    assert found.kind[[20, 25]].tolist() == ["amount", "presence"]
    effect, margin = found.fold_change
    assert abs(effect[20] - 2) < margin[20] < 0.6
    depths = np.log2(counts.sum(axis=1))
    theirs = OLS(1.0 * (counts[:, 25] > 0), np.column_stack([np.ones(200), HALVES, depths])).fit()
    assert found.presence.effect[25, 0] == pytest.approx(theirs.params[1], abs=0.005)


def test_depth_makes_no_difference():
    assert called(compare(sequenced(community(1), depth=1000 * 5**HALVES), HALVES)) == []


@pytest.mark.parametrize(("bloomers", "times"), [([5], 1), ([5, 6, 7, 8], 1), ([5], 6)])
def test_a_bloom_does_not_make_the_others_fall(bloomers, times):
    abundances = community(2)
    abundances[100:, bloomers] += times * abundances[100:].sum(axis=1, keepdims=True) / len(bloomers)
    assert called(compare(sequenced(abundances), HALVES)) == bloomers


@pytest.mark.parametrize("given_as", ["covariates", "batches"])
def test_what_a_confounder_does_is_not_put_down_to_the_outcome(given_as):
    confounder = (np.arange(200) % 5 == 0) ^ (HALVES == 1)
    abundances = community(3)
    abundances[confounder, 10:14] *= 8
    counts = sequenced(abundances)
    assert called(compare(counts, HALVES)) == [10, 11, 12, 13]
    column = confounder[:, None] * 1.0 if given_as == "covariates" else confounder * 1
    assert called(compare(counts, HALVES, **{given_as: column})) == []


def test_nothing_is_tested_where_the_batch_is_the_outcome():
    assert np.isnan(compare(sequenced(community(3)), HALVES, batches=HALVES.astype(int)).p).all()


def test_visits_do_not_count_as_subjects():
    units = np.arange(200) // 10
    counts = sequenced(community(4, units=units))
    assert len(called(compare(counts, HALVES))) > 10
    assert called(compare(counts, HALVES, units=units)) == []


def test_pairs_show_what_strangers_would_hide():
    units, side = np.arange(40) // 2, np.arange(40) % 2.0
    abundances = community(5, units=units)
    abundances[side == 1, 3] *= 3
    counts = sequenced(abundances, 50_000)
    assert called(compare(counts, side)) == []
    assert called(compare(counts, side, units=units)) == [3]


def test_of_several_groups_the_one_that_differs_is_named():
    groups = np.arange(200) % 3
    abundances = community(6)
    abundances[groups == 1, 4] *= 3
    abundances[groups == 2, 4] /= 3
    found = compare(sequenced(abundances), np.eye(3)[groups][:, 1:])
    assert called(found) == [4]
    assert found.pairs[found.strongest[4]] == (2, 1)
    assert found.overall.effect[4] == pytest.approx(np.log2([3, 1 / 3, 1 / 9]), abs=0.6)


def test_a_numbers_effect_is_for_a_step_of_one():
    ph = np.linspace(4, 8, 200)
    abundances = community(7)
    abundances[:, 4] *= 2 ** (0.75 * (ph - 6))
    found = compare(sequenced(abundances), ph)
    assert called(found) == [4]
    assert found.fold_change[0][4] == pytest.approx(0.75, abs=0.2)


def test_a_rare_taxon_in_a_small_group_gets_about_fishers_p():
    small = (np.arange(100) < 20) * 1.0
    counts = sequenced(community(8, 100))
    counts[:, -1] = 9 * (np.arange(100) < 5)
    exact = stats.fisher_exact([[5, 15], [0, 80]]).pvalue
    assert exact / 4 < compare(counts, small).p_presence[-1, 0] < exact * 4


def test_p_values_are_even_where_nothing_differs():
    p = np.concatenate([compare(sequenced(community(s, 30)), HALVES[85:115]).p for s in range(30)])
    assert 0.03 < np.mean(p[np.isfinite(p)] <= 0.05) < 0.065


def test_a_sum_of_features_shows_what_each_is_too_noisy_for():
    abundances = community(9)
    abundances[100:, 10:22] *= 1.4
    merged = csr_array(np.isin(np.arange(120), range(10, 22))[:, None] * 1.0)
    found = compare_taxa(
        csr_array(sequenced(abundances)), HALVES[:, None], Structure.independent(200), merged
    )
    assert found.p[120] < np.median(found.p[10:22]) / 10


@pytest.mark.parametrize("counts", [np.zeros((8, 3)), np.ones((8, 3)), np.eye(8), np.arange(8.0)[:, None]])
def test_a_table_with_nothing_to_show_gives_no_call_and_no_warning(counts, recwarn):
    assert called(compare(counts, HALVES[96:104]), 0.05) == []
    assert not recwarn


def test_q_is_benjamini_and_hochbergs():
    p = np.random.default_rng(0).random(50) ** 3
    q = q_values(np.r_[p, np.nan])
    assert q[:-1] == pytest.approx(stats.false_discovery_control(p))
    assert np.isnan(q[-1])


def test_a_small_rank_gets_no_easier_pass_than_the_whole_table():
    p, levels = np.r_[np.linspace(0.02, 1, 99), 0.01], np.r_[np.zeros(99), 1]
    assert q_values_by_level(p, np.full(100, 50), levels)[-1] > 0.5
