"""Features that are taken out before any analysis. Nothing here looks at the outcome."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from mipgui.data.cohort import Cohort, Feature
from mipgui.data.labels import folded
from mipgui.data.phrases import counted, listed
from mipgui.data.taxa import is_organelle
from mipgui.design.blanks import MOST_CONTROLS, named_blanks, signs_of_blanks
from mipgui.design.choices import Choices
from mipgui.errors import InputError
from mipgui.stats.contaminants import FEWEST_BLANKS, THRESHOLD, contaminant_scores

NOTABLE_ORGANELLES = 0.01
"""As a share of a cohort's reads."""


@dataclass(frozen=True)
class Suspect:
    """A feature that is more prevalent in blanks: how many hold it, and its share of the samples' reads."""

    feature: Feature
    score: float
    in_blanks: int
    in_samples: int
    share: float


@dataclass(frozen=True)
class Cleaning:
    """What was removed from a cohort, and so must be removed from any new samples.

    Attributes
    ----------
    taxa : `folded` names of taxa and of single features
    contaminants : the ids and the sequences of the suspects, if they were removed
    suspects, blanks : the likely contaminants, and the blanks that tell them
    features, share : how many features went for any reason, and their share of the reads
    """

    organelles: bool = False
    taxa: frozenset[str] = frozenset()
    contaminants: frozenset[str] = frozenset()
    suspects: tuple[Suspect, ...] = ()
    blanks: tuple[str, ...] = ()
    features: int = 0
    share: float = 0.0

    def removes(self, feature: Feature) -> bool:
        return (
            (self.organelles and is_organelle(feature))
            or not self.contaminants.isdisjoint((feature.id, feature.sequence))
            or (bool(self.taxa) and not self.taxa.isdisjoint(map(folded, names_of(feature))))
        )


def names_of(feature: Feature) -> set[str]:
    """Every name under which a feature can be removed. A species goes with its genus's name."""
    return {feature.id, feature.name, feature.lineage.taxon, *feature.lineage.names[:-1]} - {""}


def shares_by_name(cohort: Cohort) -> dict[str, float]:
    """Each taxon's and each feature's share of the reads, the greatest first."""
    shares: Counter[str] = Counter()
    for feature, share in zip(cohort.features, cohort.counts.sum(axis=0) / cohort.counts.sum(), strict=True):
        # A feature is listed once, by the name that the figures give it.
        shares.update(dict.fromkeys(names_of(feature) - {feature.id} | {feature.name}, share))
    return dict(sorted(shares.items(), key=lambda pair: (-pair[1], pair[0])))


def blanks_of(cohort: Cohort, choices: Choices) -> np.ndarray:
    """(samples,) whether each is a blank, as chosen or else as named."""
    if choices.blanks is None:
        return named_blanks(cohort, choices.outcome)
    if isinstance(choices.blanks, Mapping):
        marked = np.zeros(len(cohort.samples), dtype=bool)
        for column in choices.blanks.keys() & cohort.variables.keys():
            marked |= cohort.variables[column].has(choices.blanks[column])
        return marked
    return np.isin(np.array(cohort.samples, dtype=object), choices.blanks)


def why_too_few(cohort: Cohort, choices: Choices) -> str:
    """Which samples were taken for blanks, which were not though they look like it, and why."""
    samples, is_blank = np.array(cohort.samples, dtype=object), blanks_of(cohort, choices)
    how = "named like a blank" if choices.blanks is None else "marked as a blank"
    named = np.any(signs_of_blanks(cohort), axis=0) & ~is_blank
    if choices.blanks is None and named.any():
        return (
            f"{counted(named.sum(), 'sample')} ({listed(samples[named], 3)}) are {how}, but that is over "
            f"{MOST_CONTROLS:.0%} of all, so they may be an arm of the study."
        )
    cause = f"Only {listed(samples[is_blank])} is {how}." if is_blank.any() else f"No sample is {how}."
    if choices.outcome in cohort.variables:
        spare = samples[~cohort.variables[choices.outcome].known & ~is_blank]
        cause += (
            f" These have no {choices.outcome}, and may be blanks: {listed(spare)}." if len(spare) else ""
        )
    return cause


def suspects_in(cohort: Cohort, is_blank: np.ndarray) -> list[Suspect]:
    """The likely contaminants, those with most of the true samples' reads first.

    A library with no reads says nothing of what is absent, so it is not counted.
    """
    has_reads = cohort.depths > 0
    if is_blank[has_reads].sum() < FEWEST_BLANKS or is_blank[has_reads].all():
        return []
    table, is_blank = cohort.counts[has_reads], is_blank[has_reads]
    scores = contaminant_scores(table, is_blank)
    blanks, samples = table[is_blank], table[~is_blank]
    in_blanks, in_samples = blanks.sign().sum(axis=0), samples.sign().sum(axis=0)
    shares = samples.sum(axis=0) / samples.sum()
    found = [
        Suspect(
            cohort.features[at], float(scores[at]), int(in_blanks[at]), int(in_samples[at]), float(shares[at])
        )
        for at in np.flatnonzero(scores < THRESHOLD)
    ]
    return sorted(found, key=lambda each: (-each.share, each.feature.id))


def removes_organelles(cohort: Cohort, choices: Choices) -> bool:
    """Unless the user has said, they go where they are enough to shift the share of every microbe."""
    if choices.drop_organelles is not None:
        return choices.drop_organelles
    reads = cohort.counts.sum(axis=0)
    found = np.fromiter(map(is_organelle, cohort.features), bool, len(reads))
    return bool(found.any() and reads[found].sum() >= NOTABLE_ORGANELLES * reads.sum())


def clean(cohort: Cohort, choices: Choices) -> tuple[Cohort, Cleaning]:
    """The cohort without the features that the choices remove."""
    _check_taxa(cohort, choices.remove_taxa)
    is_blank = blanks_of(cohort, choices)
    blanks, suspects = tuple(compress(cohort.samples, is_blank)), tuple(suspects_in(cohort, is_blank))
    marks: set[str] = set()
    organelles = removes_organelles(cohort, choices)
    if not (organelles or choices.remove_taxa or choices.remove_contaminants):
        return cohort, Cleaning(suspects=suspects, blanks=blanks)
    if choices.remove_contaminants:
        if len(blanks) < FEWEST_BLANKS:
            raise InputError(
                f"contaminants can only be told with {FEWEST_BLANKS} or more blanks. "
                f"{why_too_few(cohort, choices)} Say which samples are the blanks: by name, as in "
                'blanks = ["NC1", "NC2"], or by a column\'s value, as in blanks = { kind = ["water"] }.'
            )
        marks = {mark for each in suspects for mark in (each.feature.id, each.feature.sequence)} - {""}
    taxa = frozenset(map(folded, choices.remove_taxa))
    rule = Cleaning(organelles, taxa, frozenset(marks), suspects, blanks)
    removed = np.array([rule.removes(feature) for feature in cohort.features])
    share = float(cohort.counts[:, removed].sum() / cohort.counts.sum())
    return cohort.take_features(np.flatnonzero(~removed)), replace(
        rule, features=int(removed.sum()), share=share
    )


def _check_taxa(cohort: Cohort, taxa: tuple[str, ...]) -> None:
    if not taxa:
        return
    known = set(map(folded, {name for feature in cohort.features for name in names_of(feature)}))
    if unknown := [f"'{name}'" for name in taxa if folded(name) not in known]:
        raise InputError(
            f"cannot remove {listed(unknown)}: no taxon or feature has that name. Give a name at any rank "
            "with no prefix, such as Cyanobacteria, or a feature's id."
        )
