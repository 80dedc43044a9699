"""How alike two samples are, and whether those that share a value are more alike than others."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.stats import pearson3

from mipgui.design.evidence.values import joint_codes
from mipgui.stats.sets import means_by

# What counts as a sign of something, as a faint likeness and as a clear one. Dozens of columns are tried.
SOME_SIGN_P, FAINT_P, CLEAR_P = 0.2, 0.05, 0.002
# However small its p, a likeness is nothing unless a pair that shares a value beats one that does not this
# often. Two samples of one person or cage do so more often than the second.
_NOTABLE, _STRONG = 0.58, 0.75
# From here on, a value's neighbours are so nearly as alike as its own samples that it lies on a scale.
_GRADUAL = 0.55

# Shares are logged as log(1 + share * this), so that a feature at 0.01% counts for about half of one.
_SCALE = 10_000
# In standard deviations. A few pairs of replicates must not speak for a whole column.
_CLIP = 3.0
_AT_ONCE = 1_000
_MOST_PAIRS, _PAIRS_AT_ONCE = 3_000, 100_000
_FIRST_SHUFFLES, _SHUFFLES = 100, 1_000
_ROUNDING = 1e-6

Pairs = tuple[np.ndarray, np.ndarray]


def similarity(counts: csr_array) -> np.ndarray:
    """The (samples, samples) cosines between profiles; no label goes into them.

    A profile is a sample's logged shares of the features that two samples or more have. Each feature is
    centred and divided by the root of its spread, and then the profile is centred.
    """
    totals = counts.sum(axis=1)
    logs = csr_array(diags_array(_SCALE / np.where(totals > 0, totals, 1)) @ counts)
    logs.data = np.log1p(np.maximum(logs.data, 0))
    variances = logs.power(2).mean(axis=0) - np.square(logs.mean(axis=0))
    used = np.flatnonzero(((logs > 0).sum(axis=0) >= 2) & (variances > _ROUNDING))
    if not len(used):
        return np.eye(counts.shape[0], dtype=np.float32)
    scaled = csr_array(logs[:, used].multiply(variances[used] ** -0.25)).tocsc()
    means = scaled.mean(axis=0)
    offsets = (scaled.sum(axis=1) - means.sum()) / len(used)
    products = np.zeros((counts.shape[0],) * 2, np.float32)
    for start in range(0, len(used), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        profiles = (scaled[:, part].toarray() - means[part] - offsets[:, None]).astype(np.float32)
        products += profiles @ profiles.T
    return as_cosines(products)


def as_cosines(products: np.ndarray) -> np.ndarray:
    """Scales a matrix of inner products in place. Thousands of samples leave no room for copies."""
    lengths = np.sqrt(np.maximum(np.diag(products), _ROUNDING))
    products /= lengths
    products /= lengths[:, None]
    return products


@dataclass(frozen=True)
class Excess:
    """How much more alike some pairs are than shuffled values would make them.

    Attributes
    ----------
    size : in standard deviations of a pair's likeness
    z : in standard deviations of the shuffles' means
    often : the chance that such a pair is more alike than a pair that does not share a value
    """

    pairs: int = 0
    size: float = 0.0
    z: float = 0.0
    p: float = 1.0
    often: float = 0.5

    @property
    def is_faint(self) -> bool:
        return self.p <= FAINT_P and self.often >= _NOTABLE

    @property
    def is_clear(self) -> bool:
        return self.is_faint and self.p <= CLEAR_P

    @property
    def is_strong(self) -> bool:
        return self.is_clear and self.often >= _STRONG

    @property
    def weight(self) -> float:
        """What ranks several ways of grouping the same samples."""
        return self.size * self.pairs**0.5

    @property
    def text(self) -> str:
        return f"in {self.often:.0%} of comparisons"


class PairSimilarity:
    """The likeness of each pair of samples, beyond what their outcomes, or being one unit, explain."""

    def __init__(self, similarities: np.ndarray, strata: np.ndarray, units: np.ndarray) -> None:
        self._similarities, self.strata, self.units = similarities, strata, units

    @cached_property
    def values(self) -> np.ndarray:
        """(samples, samples), in standard deviations."""
        values = np.zeros_like(self._similarities)
        for one, other in combinations_with_replacement(np.unique(self.strata), 2):
            block = np.ix_(self.strata == one, self.strata == other)
            together = self.units[block[0]] == self.units[block[1]]
            values[block] = values.T[block] = _standardised(self._similarities[block], together)
        return values

    def sharing(self, codes: np.ndarray) -> "SharedValues":
        """The pairs that share one of these (samples,) codes; -1 is missing."""
        # A unit's samples with one outcome and one value are one piece of evidence.
        pieces = joint_codes(self.units, self.strata, codes)
        first = np.unique(pieces, return_index=True)[1][int(pieces.min() < 0) :]
        if len(first) == len(codes):
            return SharedValues(self.values, codes, self.strata, self.units)
        mean = means_by(pieces + 1)[1:].astype(self.values.dtype)  # Less the samples with no value.
        between_pieces = mean @ (mean @ self.values).T
        return SharedValues(between_pieces, codes[first], self.strata[first], self.units[first])


class SharedValues:
    """One column against the likeness. Every array has one entry for each piece of evidence."""

    def __init__(self, values: np.ndarray, codes: np.ndarray, strata: np.ndarray, units: np.ndarray) -> None:
        self.values, self.codes, self.strata = values, codes, strata
        apart = np.triu(units[:, None] != units)
        self._same = codes[:, None] == codes
        self._within = apart & (strata[:, None] == strata)
        self._across = apart & ~self._within

    def within(self) -> Excess:
        """Of pairs with the same outcome."""
        return self._excess(self._within)

    def across(self) -> Excess:
        """Of pairs with different outcomes."""
        return self._excess(self._across)

    def overall(self) -> Excess:
        """Of all pairs."""
        return self._excess(self._within | self._across)

    def is_gradual(self) -> bool:
        """Whether the values lie on a scale, as ages do. Cage 2 is no more like cage 3 than cage 7."""
        ranks = joint_codes(self.strata, self.codes).astype(np.int32)
        steps = np.abs(ranks[:, None] - ranks)[self._within]
        values = self.values[self._within]
        same, near, far = values[steps == 0], values[steps == 1], values[steps > 1]
        if not (len(same) and len(near) and len(far)) or same.mean() <= far.mean():
            return False
        return bool(near.mean() - far.mean() >= _GRADUAL * (same.mean() - far.mean()))

    def _excess(self, among: np.ndarray) -> Excess:
        rows, columns = np.nonzero(among & self._same)
        others = self.values[among & ~self._same]
        if not len(rows) or not len(others):
            return Excess()
        total, step = len(rows), -(-len(rows) // _MOST_PAIRS)
        pairs = rows[::step], columns[::step]
        shared = self.values[pairs]
        if shared.mean() <= others.mean():
            return Excess(total, float(shared.mean() - others.mean()))
        for count in (_FIRST_SHUFFLES, _SHUFFLES):
            means = self._shuffled_means(pairs, count)
            if means.std() < _ROUNDING:
                return Excess(total)
            z = (shared.mean() - means.mean()) / means.std()
            # Three moments of the shuffles reach further into the tail than counting them could
            # (Mielke, Berry and Johnson 1976, doi:10.1080/03610927608827451).
            skew = np.mean(((means - means.mean()) / means.std()) ** 3)
            p = float(pearson3.sf(z, max(skew, 0.0)))
            if p > SOME_SIGN_P:
                break
        others = np.sort(others[:: -(-len(others) // _MOST_PAIRS)])
        often = np.searchsorted(others, shared).mean() / len(others)
        return Excess(total, float(shared.mean() - means.mean()), float(z), p, float(often))

    def _shuffled_means(self, pairs: Pairs, count: int) -> np.ndarray:
        """The pairs' mean likeness after each of ``count`` shuffles of the values within strata."""
        orders = _shuffles(tuple(self.strata.tolist()), count)
        lots = np.array_split(orders, -(-count * len(pairs[0]) // _PAIRS_AT_ONCE))
        return np.concatenate(
            [self.values[lot.take(pairs[0], axis=1), lot.take(pairs[1], axis=1)].mean(axis=1) for lot in lots]
        )


@lru_cache(2)  # Most columns of a sheet are tried on the same strata.
def _shuffles(strata: tuple[int, ...], count: int) -> np.ndarray:
    """(count, samples) orders that keep each sample within its stratum."""
    by_stratum = np.argsort(strata, kind="stable")
    # The design is a property of the data, so it must not change with the study's seed.
    keys = np.sort(strata) + np.random.default_rng(0).random((count, len(strata)))
    orders = np.empty(keys.shape, np.int32)
    orders[:, by_stratum] = by_stratum[np.argsort(keys, axis=1)]
    return orders


def _standardised(block: np.ndarray, together: np.ndarray) -> np.ndarray:
    """In place: without the rows' and columns' means, in standard deviations, and 0 where ``together``."""
    in_row, in_column = (np.maximum(block.shape[axis] - together.sum(axis=axis), 1) for axis in (1, 0))
    block[together] = 0
    rows, columns = block.sum(axis=1) / in_row, block.sum(axis=0) / in_column
    block -= rows[:, None] - block.sum() / in_row.sum()
    block -= columns
    block[together] = 0
    block /= max(np.linalg.norm(block) / np.sqrt(in_row.sum()), _ROUNDING)
    return np.clip(block, -_CLIP, _CLIP, out=block)
