"""Columns that could pass for the outcome: runs, dates, and any other that goes with it."""

from itertools import pairwise

import numpy as np
from scipy.stats import rankdata

from mipgui.data.labels import folded, words_of
from mipgui.data.phrases import joined, listed
from mipgui.data.variables import Date, Numeric, Variable
from mipgui.design.evidence import words
from mipgui.design.evidence.factors import is_combined
from mipgui.design.evidence.likeness import CLEAR_P, FAINT_P, SOME_SIGN_P
from mipgui.design.evidence.proposal import Proposal
from mipgui.design.evidence.values import (
    MANY_VALUES,
    as_batch,
    count_sets,
    holds_batches,
    sets_in_each,
)
from mipgui.design.model import Model
from mipgui.design.roles import Doubt, Role
from mipgui.stats.permutation import allowed_shuffling
from mipgui.stats.sets import indicators
from mipgui.stats.structure import Structure

HANDLED, CAME_BEFORE, FOLLOWS = "How samples were handled", "It came before", "It may follow from it"

# A column that explains this share of the outcome varies too little within the groups to be tested there.
_NEARLY_ALL = 0.75


def propose_batches(proposal: Proposal) -> None:
    """Settle the columns that mark the counts alone, and doubt those that go with the outcome too."""
    if not proposal.is_open("batch") and not proposal.is_open("subject"):
        return
    model, pairs = proposal.model(), proposal.pairs()
    columns = [column for column in proposal.free_columns if not _restates_the_design(proposal, column)]
    for column in columns:
        name, handling = column.name, words.mentions(words.HANDLING, column.name)
        if not _is_quantity(column) and not holds_batches(column.codes + 1, 2):
            continue
        share, p = model.explained_by(_terms(column, proposal.strata))
        is_label = not _is_quantity(column) or (
            handling and (isinstance(column, Date) or holds_batches(column.codes))
        )
        if handling and is_label and not words.mentions(words.OUTCOME, name):
            batch = as_batch(column, proposal.strata)
            if p <= SOME_SIGN_P or pairs.sharing(batch.codes).overall().is_faint:
                proposal.settle(name, "batch", f"{name} says how samples were handled ({_values(column)}).")
        elif p <= FAINT_P or share >= _NEARLY_ALL:
            if not describes_outcome(proposal, column) and _could_explain(proposal, model, column, share):
                proposal.doubt(doubt_about(proposal, column), f"{name} goes with the outcome.")
        elif is_label and proposal.is_open("batch") and not words.mentions(words.PRIOR, name):
            excess = pairs.sharing(column.codes).overall()
            if excess.is_strong and min(sets_in_each(column.codes, proposal.strata)) > 1:
                evidence = f"Samples that share a value of {name} are more alike than others {excess.text}."
                proposal.settle(name, "batch", evidence)


def _terms(column: Variable, strata: np.ndarray) -> np.ndarray:
    """(samples, columns) for a first look, with the gaps in the middle, or as a value of their own."""
    if isinstance(column, Date):
        return indicators(as_batch(column, strata).codes)
    if not isinstance(column, Numeric) or not _is_quantity(column):
        return indicators(column.codes)
    return rankdata(np.where(column.known, column.values, np.nanmedian(column.values)))[:, None]


def describes_outcome(proposal: Proposal, column: Variable) -> bool:
    """Whether its name or its values say unmistakably that it is the outcome again, or a subtype of it.

    "Control" beside "CD ileal" does. "Control school" beside "CD clinic" may name places.
    """
    outcome, strata = proposal.cohort.variables[proposal.choices.outcome], proposal.strata
    if words.names_only(words.OUTCOME, column.name):
        return True
    naming_their_group, further_words = [], []
    for stratum in np.unique(strata):
        own, others = (_levels(column, among) for among in (strata == stratum, strata != stratum))
        unaffected = all(words.names_only(words.UNAFFECTED, level) for level in own)
        has_none = {folded(level) for level in own} <= {"none", "0"} and len(others) > 1
        if unaffected or has_none:
            return True
        of_group = set().union(*map(words_of, _levels(outcome, strata == stratum)))
        naming_their_group.append(all(words_of(level) & of_group for level in own))
        further_words.append(frozenset().union(*map(words_of, own)) - of_group)
    return all(naming_their_group) and (not all(further_words) or len(set(further_words)) == 1)


def doubt_about(proposal: Proposal, column: Variable) -> Doubt:
    """The question on a column that goes with the outcome."""
    name, strata, outcome = column.name, proposal.strata, proposal.outcome
    assert outcome is not None
    values = [_levels(column, strata == stratum) for stratum in np.unique(strata)]
    if _parts_groups(column, strata):
        spans = [f"{own[0]} to {own[-1]}" if _is_quantity(column) else listed(own, 3) for own in values]
        told = joined(f"{span} in {group}" for span, group in zip(spans, outcome.names, strict=True))
        ask = (
            f"{name} is {told}. Is this about how the samples were collected, housed or processed, or about "
            "the subjects themselves?"
        )
        return Doubt((name,), ask, {HANDLED: "batch", "The subjects themselves": "none"}, "none", "batch")
    answers: dict[str, Role] = {HANDLED: "batch", CAME_BEFORE: "covariate", FOLLOWS: "none"}
    ask = f"{name} goes with {outcome.column}. Is it about how the samples were handled, did it come before "
    if isinstance(column, Date):
        ask = (
            f"By {name}, the groups are from different periods. Is that when the samples were collected or "
            "processed?"
        )
        return Doubt((name,), ask, {"Yes": "batch", "No, it is about the subjects": "none"}, "none", "batch")
    if words.mentions(words.PRIOR, name):
        ask = (
            f"{name} differs with {outcome.column}, and could explain the difference. Should it be allowed "
            "for?"
        )
        return Doubt((name,), ask, {"Allow for it": "covariate", "Leave it": "none"}, "none", "covariate")
    cautious: Role = "covariate" if _is_quantity(column) else "batch"
    return Doubt((name,), f"{ask}{outcome.column}, or may it follow from it?", answers, "none", cautious)


def _could_explain(proposal: Proposal, model: Model, column: Variable, share: float) -> bool:
    """What explains a difference between the groups must show within them too, where it varies there."""
    if _is_quantity(column):
        suggestive = (words.HANDLING, words.TIME, words.PRIOR)
        is_suspect = isinstance(column, Date) or any(words.mentions(kind, column.name) for kind in suggestive)
        # Any score of an illness parts the groups, so a number is doubted for that only if its name suggests
        # it.
        needed = SOME_SIGN_P if is_suspect else CLEAR_P
        untestable = is_suspect and (share >= _NEARLY_ALL or _parts_groups(column, proposal.strata))
    else:
        needed, untestable = SOME_SIGN_P, share >= _NEARLY_ALL
    if untestable:
        return True
    structure = Structure(model.units, proposal.strata, np.empty((len(model.units), 0)))
    shuffling = allowed_shuffling(_terms(column, proposal.strata), structure)
    if not shuffling.testable:
        return not _is_quantity(column) or isinstance(column, Date)
    return shuffling.p_value(shuffling.average(shuffling.average(proposal.similarities).T), 0) <= needed


def _restates_the_design(proposal: Proposal, column: Variable) -> bool:
    """Whether it only joins the outcome with what has a role already, as "KO_HFD" does."""
    if words.mentions(words.HANDLING, column.name):
        return False
    if words.mentions(words.TIME, column.name) and proposal.sources("time") and column.order_is_evident:
        time = proposal.variable(proposal.sources("time")[0])
        if np.corrcoef(time.codes, column.codes)[0, 1] > _NEARLY_ALL:
            return True
    return is_combined(proposal, column)


def _parts_groups(column: Variable, strata: np.ndarray) -> bool:
    """Whether no value, or for a number no stretch of values, is found in two groups."""
    codes = [column.codes[(strata == stratum) & column.known] for stratum in np.unique(strata)]
    if not all(map(len, codes)):
        return False
    if not _is_quantity(column):
        return sum(map(count_sets, codes)) == count_sets(column.codes)
    codes.sort(key=np.min)
    return all(lower.max() < higher.min() for lower, higher in pairwise(codes))


def _is_quantity(column: Variable) -> bool:
    return isinstance(column, Numeric) and count_sets(column.codes) >= MANY_VALUES


def _levels(column: Variable, among: np.ndarray) -> list[str]:
    return [column.levels[code] for code in np.unique(column.codes[among & column.known])]


def _values(column: Variable) -> str:
    return listed(_levels(column, column.known), 3)
