"""Batches that no column names, but that the count table itself gives away."""

import numpy as np
from scipy.sparse import block_array
from scipy.sparse.csgraph import connected_components

from mipgui.data.cohort import Cohort
from mipgui.data.phrases import listed
from mipgui.data.variables import Variable, variable_of
from mipgui.design.evidence.proposal import Proposal
from mipgui.design.evidence.values import MANY_VALUES, SMALLEST_BATCH, count_sets, holds_batches, joint_codes
from mipgui.design.roles import COUNT_TABLE, FEATURE_SET, RAREFIED_DEPTH, Doubt, Role
from mipgui.stats.implied_reads import as_reads
from mipgui.stats.library_size import UNEVEN

# Samples with so few features may share none by chance.
_RICH_ENOUGH = 20


def propose_technical_batches(proposal: Proposal) -> None:
    """Naming any batch keeps these, and naming none turns them off."""
    choices = proposal.choices
    if choices.batch == ():
        return
    for batch, evidence in _tables_or_feature_sets(proposal.cohort):
        if batch.name not in choices.dismissed:
            proposal.derived[batch.name] = batch
            proposal.roles[batch.name], proposal.evidence[batch.name] = "batch", evidence
            return
    if RAREFIED_DEPTH not in choices.dismissed:
        _propose_rarefied_apart(proposal)


def _propose_rarefied_apart(proposal: Proposal) -> None:
    """A treatment can lower the depth, but cannot give every sample the very same number of reads."""
    totals = as_reads(proposal.cohort.counts).sum(axis=1)
    depths = variable_of(RAREFIED_DEPTH, [f"{total:.0f}" for total in totals], "category")
    are_few = len(depths.levels) < MANY_VALUES and holds_batches(depths.codes)
    if not are_few or totals.max() < UNEVEN * totals.min():
        return
    proposal.derived[RAREFIED_DEPTH] = depths
    evidence = (
        f"Every sample has exactly {' or '.join(depths.levels)} reads, as when tables are rarefied apart."
    )
    if RAREFIED_DEPTH in (*(proposal.choices.batch or ()), *proposal.choices.confirmed):
        proposal.roles[RAREFIED_DEPTH], proposal.evidence[RAREFIED_DEPTH] = "batch", evidence
    elif proposal.outcome is not None:
        answers: dict[str, Role] = {"Yes, apart": "batch", "No, together": "none"}
        ask = f"{evidence} Were these sets sequenced or processed apart?"
        proposal.doubt(Doubt((RAREFIED_DEPTH,), ask, answers, "none", "batch"), evidence)


def _tables_or_feature_sets(cohort: Cohort) -> list[tuple[Variable, str]]:
    """The count table that each sample came from, or else sets of samples that share no feature."""
    if cohort.tables:
        tables = variable_of(COUNT_TABLE, cohort.tables, "category")
        if holds_batches(tables.codes):
            text = f"The samples come from {len(tables.levels)} count tables: {listed(tables.levels, 3)}."
            return [(tables, text)]
    present = cohort.counts > 0
    if np.median(present.sum(axis=1)) < _RICH_ENOUGH:
        return []
    graph = block_array([[None, present], [present.T, None]])
    sets = joint_codes(connected_components(graph, directed=False)[1][: len(cohort.samples)])
    if np.count_nonzero(np.bincount(sets) >= SMALLEST_BATCH) < 2:
        return []
    text = (
        f"The samples fall into {count_sets(sets)} sets that have no feature in common, as happens when runs "
        "are trimmed or processed differently."
    )
    return [(variable_of(FEATURE_SET, [str(number + 1) for number in sets], "category"), text)]
