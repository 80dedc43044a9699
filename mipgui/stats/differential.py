"""Which taxa go with an outcome: in whether they are there, in how much there is of them, or in both.

Each taxon gets three linear models, on the outcome, the covariates, the batches and the log depth:

    presence   1 where it was seen, else 0
    amount     its log2 abundance, in the samples where it was seen
    overall    its log2 abundance in every sample, with half a read for none

Cauchy's rule joins their p-values with that of presence and amount moving the same way. docs/taxa.md has the
measurements behind these choices.
"""

from dataclasses import dataclass, fields, replace

import numpy as np
from scipy.sparse import csr_array, hstack

from mipgui.stats.evidence import cauchy, moderated, normal_z, score_z, two_sided
from mipgui.stats.implied_reads import as_reads
from mipgui.stats.library_size import UNEVEN, even_out, expected_from, log_abundances, log_sizes, log_totals
from mipgui.stats.linear_models import LinearFit
from mipgui.stats.permutation import allowed_shuffling
from mipgui.stats.shared_design import SharedDesign, can_be_tested, common_enough
from mipgui.stats.structure import Structure

# With fewer features than this, their median says little of what the typical one did.
_FEWEST_FOR_MEDIAN = 20
# A standard error beyond this, in log2 units, comes of a model with nearly as many terms as carriers.
_VAGUEST_AMOUNT = 3.0
_PART_DIFFERS = 0.05
_AMOUNT, _PRESENCE = 1, 2


@dataclass(frozen=True, eq=False)
class Differences:
    """Every taxon's evidence. NaN stands for a taxon that is too rare to test, or for what cannot be told.

    Attributes
    ----------
    pairs : for each contrast, the group that it is of and the group that it is against. The first ones are
        the outcome's columns, against group 0; a number has the one contrast (1, 0), for a step of 1.
    overall, amount : (taxa, contrasts) log2 fold changes, in all samples and in those that have the taxon
    presence : (taxa, contrasts) differences in the share of samples that have it
    p_amount, p_presence : (taxa, contrasts)
    p : (taxa,) for any difference, of any kind, in any contrast
    strongest : (taxa,) the contrast with the most evidence
    carriers : (taxa,) how many independent samples have the taxon
    depth_ratio : how far depth went with the outcome, before it was evened out
    """

    pairs: tuple[tuple[int, int], ...]
    overall: LinearFit
    amount: LinearFit
    presence: LinearFit
    p_amount: np.ndarray
    p_presence: np.ndarray
    p: np.ndarray
    strongest: np.ndarray
    carriers: np.ndarray
    depth_ratio: float

    def at_strongest(self, values: np.ndarray) -> np.ndarray:
        """(taxa,) from (taxa, contrasts)."""
        return values[np.arange(len(values)), self.strongest]

    def against_the_reference(self) -> "Differences":
        """The same, where each taxon's `strongest` contrast is one against group 0."""
        p = np.nan_to_num(np.fmin(np.fmin(self.p_amount, self.p_presence), self.overall.p), nan=2)
        return replace(self, strongest=p[:, : max(self.pairs)[0]].argmin(axis=1))

    def stride(self, strata: int) -> int:
        """What turns a group of ``pairs`` into one of this many strata; a number's are the two ends."""
        return (strata - 1) // max(of for of, _ in self.pairs)

    def higher_in(self, strata: int) -> np.ndarray:
        """(taxa,) the one of this many strata that the quoted fold change points to."""
        of, against = np.array(self.pairs)[self.strongest].T
        return np.where(self.fold_change[0] > 0, of, against) * self.stride(strata)

    @property
    def kind(self) -> np.ndarray:
        """(taxa,) what differs, if anything does: "amount", "presence" or "both"."""
        amount, presence = (
            np.nan_to_num(self.at_strongest(p), nan=1) for p in (self.p_amount, self.p_presence)
        )
        one = np.where(amount <= presence, "amount", "presence")
        return np.where(np.maximum(amount, presence) <= _PART_DIFFERS, "both", one)

    @property
    def among_carriers(self) -> np.ndarray:
        """(taxa,) where the fold change to quote is the amount's: zeros would only blur what differs."""
        clearer = self.at_strongest(self.p_amount < np.minimum(self.overall.p, _PART_DIFFERS))
        return clearer & self.at_strongest(~(self.p_presence < self.p_amount))

    @property
    def fold_change(self) -> tuple[np.ndarray, np.ndarray]:
        """(taxa,) the log2 fold change to quote, and half the width of its 95% interval."""
        chosen = self.among_carriers[:, None]
        return (
            self.at_strongest(np.where(chosen, self.amount.effect, self.overall.effect)),
            self.at_strongest(np.where(chosen, self.amount.margin, self.overall.margin)),
        )


def compare_taxa(
    counts: csr_array,
    outcome: np.ndarray,
    structure: Structure,
    merged: csr_array | None = None,
    seed: int = 0,
) -> Differences:
    """Test each feature, and after them each sum of features.

    Parameters
    ----------
    counts : (samples, features) the whole table, as reads or as shares
    outcome : (samples, q) indicators of all groups but the first, or one column of numbers
    merged : (features, sums) of ones
    """
    shuffling = allowed_shuffling(outcome, structure)
    used = shuffling.used
    outcome, structure, whole = outcome[used], structure.take(used), as_reads(counts[used])
    reads, depth_ratio = even_out(whole, outcome, seed)

    def by_taxon(table: csr_array) -> csr_array:
        return csr_array((table if merged is None else hstack([table, table @ merged])).T)

    sizes, totals, taxa = log_sizes(reads, outcome), log_totals(reads), by_taxon(reads)
    # Within a group, the total says how much could be seen. Between groups a bloom may skew it.
    model = SharedDesign(
        outcome, structure, shuffling.cells[used], totals + expected_from(sizes - totals, outcome)
    )
    carriers = np.diff(((taxa > 0) @ model.averaging).indptr)
    tested = common_enough(carriers, len(model.units)) & can_be_tested(shuffling)
    own = np.flatnonzero(tested) < reads.shape[1]
    fits, z = _test(taxa[tested].toarray(), sizes, model, own)
    if np.ptp(expected_from(log_totals(whole), outcome)) > np.log2(UNEVEN) and depth_ratio > 1:
        # A denoiser finds variants in a deep sample that it would not have found in a part of its reads, so
        # dropping reads undoes only some of what depth did. What rests on presence must also hold with
        # the whole depth as a term.
        adjusted = SharedDesign(outcome, structure, shuffling.cells[used], log_totals(whole))
        second = _test(by_taxon(whole)[tested].toarray(), log_sizes(whole, outcome), adjusted, own)[1]
        second[_AMOUNT] = np.nan
        z = np.where(np.isnan(second), z, np.median([z, second, np.zeros(z.shape)], axis=0))
    by_contrast = cauchy(two_sided(z))

    def spread(values: np.ndarray, gap: float = np.nan) -> np.ndarray:
        every = np.full((len(tested), *values.shape[1:]), gap)
        every[tested] = values
        return every

    overall, amount, presence = (
        LinearFit(*(spread(getattr(fit, f.name)) for f in fields(LinearFit))) for fit in fits
    )
    return Differences(
        model.pairs,
        overall,
        amount,
        presence,
        p_amount=spread(two_sided(z[_AMOUNT])),
        p_presence=spread(two_sided(z[_PRESENCE])),
        p=spread(cauchy(by_contrast.T)),
        strongest=spread(np.nan_to_num(by_contrast, nan=2).argmin(axis=1), 0),
        carriers=carriers,
        depth_ratio=depth_ratio,
    )


def _test(
    reads: np.ndarray, sizes: np.ndarray, model: SharedDesign, own: np.ndarray
) -> tuple[list[LinearFit], np.ndarray]:
    """The overall, amount and presence fits of (taxa, samples), and deviates for those and their accord."""
    seen = reads > 0
    log_reads = np.log2(np.maximum(reads, 1))
    present = model.average(seen.astype(float))
    everywhere = model.average(log_abundances(reads, sizes))
    overall, presence = model.fit(everywhere), model.fit(present)
    widening = model.widening(present)
    overall, presence = (replace(fit, error=fit.error * widening) for fit in (overall, presence))
    amount = fit_amount(log_reads - sizes, seen, log_reads.sum(axis=1) / seen.sum(axis=1), model, own)
    z_amount = normal_z(amount)
    z_presence = np.where(seen.all(axis=1, keepdims=True), np.nan, score_z(presence, model.skew(present)))
    # The two are independent where nothing differs. Amount tells more of common taxa, presence of rare ones.
    share = present.mean(axis=1, keepdims=True).clip(0, 1)
    accord = np.sqrt(share) * z_amount + np.sqrt(1 - share) * z_presence
    z = np.array([score_z(overall, model.skew(everywhere)), z_amount, z_presence, accord])
    return [overall, amount, presence], z


def fit_amount(
    values: np.ndarray, seen: np.ndarray, usual_reads: np.ndarray, model: SharedDesign, own: np.ndarray
) -> LinearFit:
    """Fit (taxa, samples) log abundances where ``seen``. ``usual_reads`` is (taxa,) in log2 units."""
    present = model.average(seen.astype(float))
    amount = model.fit(model.average(values * seen) / np.maximum(present, 1e-9), present > 0)
    traits = np.column_stack([np.log(usual_reads + 0.5), np.log(np.maximum((present > 0).sum(axis=1), 1))])
    amount = _centred(moderated(amount, traits, not model.repeated), own)
    return replace(amount, effect=np.where(amount.error > _VAGUEST_AMOUNT, np.nan, amount.effect))


def _centred(amount: LinearFit, own: np.ndarray) -> LinearFit:
    """Fold changes against the median feature's, which takes out what is left of a shift in all shares."""
    shifts = np.zeros(amount.effect.shape[1])
    for contrast, (effects, errors) in enumerate(zip(amount.effect[own].T, amount.error[own].T, strict=True)):
        known = np.isfinite(effects)
        if known.sum() >= _FEWEST_FOR_MEDIAN:
            weights = 1 / errors[known]
            shifts[contrast] = np.quantile(effects[known], 0.5, weights=weights, method="inverted_cdf")
    return replace(amount, effect=amount.effect - shifts)
