"""Which taxa change differently with the outcome, or respond to it differently with a second factor."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from mipgui.stats.differential import fit_amount
from mipgui.stats.evidence import cauchy, normal_z, score_z, two_sided
from mipgui.stats.implied_reads import as_reads
from mipgui.stats.library_size import even_out, expected_from, log_abundances, log_sizes, log_totals
from mipgui.stats.shared_design import SharedDesign, can_be_tested, common_enough
from mipgui.stats.terms import Term


@dataclass(frozen=True, eq=False)
class TermDifferences:
    """Every taxon's evidence for one term. All are by taxon, and NaN where it was not tested.

    Attributes
    ----------
    pair : (taxa, 2) the clearest of the contrasts that `SharedDesign.pairs` names
    effect, margin : that contrast in log2 units, and half the width of its 95% interval
    among_carriers : whether it is of the samples that have the taxon
    """

    p: np.ndarray
    pair: np.ndarray
    effect: np.ndarray
    margin: np.ndarray
    among_carriers: np.ndarray


def compare_term(counts: csr_array, term: Term, merged: csr_array, seed: int) -> TermDifferences:
    """Test the features and their sums, as `differential.compare_taxa` takes them.

    It joins the test of the log abundance in all samples with that of the amount where the taxon was seen.
    It is NaN where there are too few units, or the taxon is too rare.
    """
    assert term.by_sample is not None
    reads = even_out(as_reads(counts), term.by_sample, seed)[0]
    sizes, taxa = log_sizes(reads, term.by_sample), csr_array(hstack([reads, reads @ merged]).T)
    tested = common_enough(np.diff(taxa.indptr), len(sizes)) & can_be_tested(term.shuffling)
    p, effect, margin = np.full((3, len(tested)), np.nan)
    differences = TermDifferences(p, np.zeros((len(p), 2), np.intp), effect, margin, np.zeros(len(p), bool))
    if not tested.any():
        return differences
    table, totals = taxa[tested].toarray(), log_totals(reads)
    depths = totals + expected_from(sizes - totals, term.by_sample)
    model = SharedDesign(term.outcome, term.structure, term.shuffling.cells, term.observed(depths))
    everywhere = model.average(term.observed(log_abundances(table, sizes).T).T)
    log_reads, seen = np.log2(np.maximum(table, 1)), table > 0
    amount = fit_amount(
        term.observed((log_reads - sizes).T).T,
        term.is_complete(seen.T).T,
        log_reads.sum(axis=1) / seen.sum(axis=1),
        model,
        np.flatnonzero(tested) < reads.shape[1],
    )
    overall = model.fit(everywhere)
    by_fit = two_sided(np.array([score_z(overall, model.skew(everywhere)), normal_z(amount)]))
    by_contrast = cauchy(by_fit)
    p[tested] = cauchy(by_contrast.T)
    clearest = np.arange(len(table)), np.nan_to_num(by_contrast, nan=2).argmin(axis=1)
    by_amount = (by_fit[1] < by_fit[0])[clearest]
    differences.pair[tested], differences.among_carriers[tested] = (
        np.array(model.pairs)[clearest[1]],
        by_amount,
    )
    effect[tested] = np.where(by_amount, amount.effect[clearest], overall.effect[clearest])
    margin[tested] = np.where(by_amount, amount.margin[clearest], overall.margin[clearest])
    return differences
