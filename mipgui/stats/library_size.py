"""Putting samples on one footing, whatever their read depth and whatever blooms in them."""

import numpy as np
from scipy.sparse import csr_array

# Depths are evened out from the first ratio on, and from the second if its F statistic is beyond chance.
# Below them, adjusting for depth in the model is enough.
UNEVEN, _SLIGHTLY_UNEVEN, _BEYOND_CHANCE = 1.5, 1.15, 9.0
_ROUNDS = 3
# The outcome's ends are taken at these percentiles, so that one far value does not set the depth.
_ENDS = (5, 95)


def even_out(reads: csr_array, outcome: np.ndarray, seed: int) -> tuple[csr_array, float]:
    """Where depth goes with the outcome, drop reads at random from the deeper side until it does not.

    A deeper sample shows more taxa, by a curve that differs for each, so no term in a model takes that out.
    Depth is `log_sizes`, which a bloom lowers too. Also gives the ratio that was evened out, or 1.
    """
    sizes = log_sizes(reads, outcome)
    excess = _excess(sizes, outcome)
    ratio = float(2 ** np.percentile(excess, _ENDS[1]))
    explained = expected_from(sizes, outcome)
    beyond_chance = (
        len(sizes) * explained.var() > _BEYOND_CHANCE * outcome.shape[1] * (sizes - explained).var()
    )
    if ratio < (_SLIGHTLY_UNEVEN if beyond_chance else UNEVEN):
        return reads, 1.0
    random = np.random.default_rng(seed)
    # Taxa that drop out of sight hide part of the gap, so it takes a few rounds to close.
    for _ in range(_ROUNDS):
        kept = np.repeat(2**-excess, np.diff(reads.indptr))
        reads = reads.copy()
        reads.data = random.binomial(reads.data.astype(np.int64), kept).astype(float)
        reads.eliminate_zeros()
        excess = _excess(log_sizes(reads, outcome), outcome)
    return reads, ratio


def expected_from(values: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    """(samples,) the least-squares fit of ``values`` on the outcome."""
    design = np.column_stack([np.ones(len(outcome)), outcome])
    return design @ np.linalg.lstsq(design, values)[0]


def _excess(sizes: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    """How much deeper than the shallow end each sample's outcome makes it, in log2 units."""
    expected = expected_from(sizes, outcome)
    return np.maximum(expected - np.percentile(expected, _ENDS[0]), 0)


def log_totals(reads: csr_array) -> np.ndarray:
    """(samples,) log2 of each sample's reads."""
    return np.log2(np.maximum(reads.sum(axis=1), 1))


def log_sizes(reads: csr_array, outcome: np.ndarray) -> np.ndarray:
    """(samples,) log2 of each sample's depth as the typical taxon sees it.

    That is its total, times the mean ratio of its taxa's shares to their usual ones, on the log scale. A
    bloom raises the total and lowers every other share alike, so it cancels. Common taxa weigh most, since a
    rare one is seen only when it is high. Taxa that plainly part from the rest with the outcome have no say.
    """
    totals = log_totals(reads)
    rows = np.repeat(np.arange(len(totals)), np.diff(reads.indptr))
    logs = np.log2(reads.data) - totals[rows]
    carriers = np.bincount(reads.indices)[reads.indices]
    ratios = logs - np.bincount(reads.indices, logs)[reads.indices] / carriers

    def mean_ratio(weights: np.ndarray) -> np.ndarray:
        # The total itself counts as one taxon, which matters only where a sample has very few.
        return np.bincount(rows, weights * ratios, len(totals)) / (
            1 + np.bincount(rows, weights, len(totals))
        )

    weights = carriers / len(totals)
    own = ratios - mean_ratio(weights)[rows]
    basis = np.linalg.qr(outcome - outcome.mean(axis=0))[0]
    explained = ((csr_array((own, reads.indices, reads.indptr), reads.shape).T @ basis) ** 2).mean(axis=1)
    spread = np.bincount(reads.indices, own**2, reads.shape[1]) / len(totals)
    return totals + mean_ratio(weights * (explained <= _BEYOND_CHANCE * spread)[reads.indices])


def log_abundances(reads: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """(taxa, samples) log2 of reads over `log_sizes`, and no less than half a read in the median sample."""
    return np.log2(np.maximum(reads / 2**sizes, 0.5 / 2 ** np.median(sizes)))
