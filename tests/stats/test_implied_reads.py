"""The reads behind shares, as files really round them."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from mipgui.stats.implied_reads import as_reads, hides_depth, reads_behind


def drawn(depth, samples=20):
    random = np.random.default_rng(depth)
    usual = random.lognormal(0, 2, (samples, 400))
    depths = random.integers(depth * 0.8, depth * 1.2, samples)
    return random.multinomial(depths, usual / usual.sum(axis=1, keepdims=True))


def rounded(counts, whole, decimals):
    return csr_array(np.round(whole * counts / counts.sum(axis=1, keepdims=True), decimals))


def test_shares_get_their_reads_back():
    counts = np.array([[2, 3, 95, 0], [0, 0, 0, 0], [7, 0, 10, 1000]])
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    assert (as_reads(csr_array(shares)).toarray() == counts).all()


@pytest.mark.parametrize(
    ("depth", "whole", "decimals"),
    [(3000, 1, 4), (3000, 100, 2), (30_000, 1, 5), (30_000, 100, 3), (100_000, 1, 6), (30_000, 10**6, 0)],
)
@pytest.mark.parametrize("least", [1, 2])
def test_rounded_shares_get_their_reads_back(depth, whole, decimals, least):
    counts = drawn(depth)
    counts[counts < least] = 0
    shares = rounded(counts, whole, decimals)
    assert as_reads(shares).sum(axis=1) == pytest.approx(counts.sum(axis=1), rel=0.002)
    assert not hides_depth(shares)


def test_steps_coarser_than_a_read_hide_the_depth():
    counts = drawn(30_000)
    assert hides_depth(rounded(counts, 100, 2))
    assert as_reads(rounded(counts, 100, 2)).sum(axis=1) == pytest.approx(10_000, rel=0.01)
    assert not hides_depth(csr_array(counts)) and not hides_depth(rounded(counts, 1, 15))


def test_the_reads_behind_shares_are_the_fewest_that_give_them():
    shares = np.array([[0.05, 0.15, 0.8], [2 / 7, 2 / 7, 3 / 7], [0.123456, 0.345678, 0.530866], [0, 0, 0]])
    assert reads_behind(csr_array(shares), 50).tolist() == [20, 7, np.inf, 0]


def test_rounding_does_not_pass_a_shallow_sample_for_a_deep_one():
    shallow, deep = drawn(700), drawn(30_000)
    assert reads_behind(rounded(shallow, 100, 2), 3000).tolist() == shallow.sum(axis=1).tolist()
    assert np.isinf(reads_behind(rounded(deep, 100, 2), 3000)).all()
