"""The test of a ratio of two sums of features."""

import numpy as np
from scipy.sparse import csr_array

from mipgui.stats.evidence import cauchy
from mipgui.stats.implied_reads import as_reads
from mipgui.stats.library_size import even_out, expected_from, log_totals
from mipgui.stats.linear_models import LinearFit
from mipgui.stats.shared_design import SharedDesign
from mipgui.stats.terms import Term

HALF_A_READ = 0.5


def log_ratios(reads: csr_array, above: csr_array, below: csr_array) -> np.ndarray:
    """(samples, ratios) in log2 units, with half a read for none. Sides are (features, ratios) of ones."""
    of, over = (np.maximum((reads @ side).toarray(), HALF_A_READ) for side in (above, below))
    return np.log2(of / over)


def compare_ratios(
    counts: csr_array, term: Term, above: csr_array, below: csr_array, seed: int
) -> tuple[np.ndarray, LinearFit, tuple[tuple[int, int], ...]]:
    """Each ratio's p for any difference in one term, its contrasts, and the pair of groups of each.

    The model is that of a taxon's log abundance. Depth is evened out first, since a side with no reads makes
    the ratio follow it.
    """
    by_sample = term.outcome if term.by_sample is None else term.by_sample
    reads = even_out(as_reads(counts), by_sample, seed)[0]
    totals = log_totals(reads)
    depths = term.observed(totals - expected_from(totals, by_sample))
    model = SharedDesign(term.outcome, term.structure, term.shuffling.cells, depths)
    fit = model.fit(model.average(term.observed(log_ratios(reads, above, below)).T))
    return cauchy(fit.p.T), fit, model.pairs
