import math
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from mipgui.errors import InputError
from mipgui.preprocess.gain import information_gain
from mipgui.preprocess.hfe import HFE
from tests.tables import table_of

IS_CASE = np.repeat([True, False], 8)
SIGNAL = np.where(IS_CASE, 10, 0)
NOISE = np.tile([0, 40], 8)
# Gains on IS_CASE: SIGNAL 1 bit, NOISE 0, and PARTIAL 1 - 9/16 H(1/9) = 0.717.
PARTIAL = np.repeat([10, 0], [7, 9])


def tree(*columns):
    """A table of (lineage, counts) columns. Four more, of no gain, take turns to fill samples to 1,000."""
    counts = np.column_stack([values for _, values in columns])
    rest, turn = 1000 - counts.sum(axis=1), np.arange(16) % 4
    fillers = [rest * (turn == each) for each in range(4)]
    return table_of(np.column_stack([counts, *fillers]), [lineage for lineage, _ in columns] + [""] * 4)


def survivors(table):
    return {each.name for each in HFE().fit_transform(table, IS_CASE).features}


def entropy(labels):
    return -sum(n / len(labels) * math.log2(n / len(labels)) for n in Counter(labels).values())


def plain_gain(pairs):
    """Fayyad and Irani's rule, one cut at a time, on sorted (value, label) pairs."""
    labels, n = [label for _, label in pairs], len(pairs)
    cuts = [at for at in range(1, n) if pairs[at][0] != pairs[at - 1][0]]
    if not cuts:
        return 0
    left = {at: (at * entropy(labels[:at]) + (n - at) * entropy(labels[at:])) / n for at in cuts}
    at = min(cuts, key=lambda at: round(left[at], 10))
    whole, below, above = (len(set(part)) * entropy(part) for part in (labels, labels[:at], labels[at:]))
    gain = entropy(labels) - left[at]
    if gain <= (math.log2(len(cuts)) + math.log2(3 ** len(set(labels)) - 2) - (whole - below - above)) / n:
        return 0
    return gain + (at * plain_gain(pairs[:at]) + (n - at) * plain_gain(pairs[at:])) / n


def test_gains_worked_out_by_hand():
    values = csr_array(np.column_stack([SIGNAL, NOISE, PARTIAL, np.zeros(16), np.ones(16)]))
    assert_allclose(information_gain(values, IS_CASE), [1, 0, 0.7169, 0, 0], atol=1e-4)


def test_a_second_cut_finds_cases_in_the_middle():
    values = np.repeat([0.0, 1, 2], [20, 40, 20])
    assert_allclose(information_gain(csr_array(values[:, None]), values == 1), [1])


def test_gains_match_the_rule_applied_one_cut_at_a_time():
    rng = np.random.default_rng(0)
    is_case = rng.random(50) < 0.4
    values = rng.poisson(rng.uniform(0, 9, (2, 150))[is_case.astype(int)]) * (rng.random((50, 150)) < 0.85)
    expected = [plain_gain(sorted(zip(column, is_case, strict=True))) for column in values.T]
    assert 30 < np.count_nonzero(expected) < 120
    assert_allclose(information_gain(csr_array(values), is_case), expected, atol=1e-12)


def test_an_only_child_gives_way_to_its_ancestors_up_to_the_phylum():
    assert survivors(tree(("B;P;C;O;F;G;s", SIGNAL))) == {"P (phylum)"}


def test_a_child_unlike_its_parent_stays():
    # Genus G correlates 0.24 with its family and H 0.97. G's path is then G and P, each with a gain of 1.
    table = tree(("B;P;C;O;F;G;s", SIGNAL), ("B;P;C;O;F;H;t", NOISE))
    result = HFE().fit_transform(table, IS_CASE)
    values = dict(zip((each.name for each in result.features), result.values.T, strict=True))
    assert_allclose(values["G (genus)"], SIGNAL / 1000)
    assert "H (genus)" not in values


def test_a_node_below_the_mean_of_its_path_goes():
    # The phylum separates the groups (1 bit); G (0.717) correlates 0.3 with it and is under their mean.
    other = 3 * SIGNAL + np.where(IS_CASE, np.tile([0, 300], 8), 0)
    assert survivors(tree(("B;P;C;O;F;G;s", PARTIAL), ("B;P;C;O;F;H;t", other))) == {"P (phylum)"}


def test_a_set_aside_feature_returns_only_above_the_mean_of_the_survivors():
    assert survivors(tree(("B;P;C;O;F;G;s", PARTIAL), ("B", SIGNAL))) == {"P (phylum)", "ASV2"}
    assert survivors(tree(("B;P;C;O;F;G;s", SIGNAL), ("B", PARTIAL))) == {"P (phylum)"}


def test_the_deepest_named_taxon_stands_in_for_a_set_aside_feature():
    assert survivors(tree(("B;P;C;O;F", SIGNAL))) == {"P (phylum)"}


def test_nothing_may_survive():
    table = tree(("B;P;C;O;F;G;s", NOISE))
    assert HFE().fit(table, IS_CASE).transform(table.take_samples(np.arange(3))).values.shape == (3, 0)


def test_taxonomy_is_needed():
    with pytest.raises(InputError, match="taxonomy"):
        HFE().fit(tree(("", SIGNAL)), IS_CASE)
