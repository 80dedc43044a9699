"""A panel's features in a cohort: their reads, their direction, and the validation module's table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mipgui.analyses.verdict import band_of, judge
from mipgui.data.cohort import Feature
from mipgui.data.groups import Grouped
from mipgui.data.table import Table
from mipgui.learn.intervals import Estimate, estimate_auc
from mipgui.learn.metrics import HeldOut, auc
from mipgui.learn.validation import VALIDATORS

# A baseline this close to REFS does as well as it, for any purpose.
_AS_GOOD = 0.01


@dataclass(frozen=True)
class Abundance:
    """A feature's share of each sample's reads, and the group that it tends to be higher in."""

    shares: tuple[float, ...]
    higher_in_cases: bool

    @classmethod
    def of(cls, shares: np.ndarray, is_case: np.ndarray) -> "Abundance":
        ranked = auc(is_case, shares) - 0.5
        higher = ranked > 0 if ranked else shares[is_case].mean() > shares[~is_case].mean()
        return cls(tuple(shares.tolist()), bool(higher))


@dataclass(frozen=True)
class Validated:
    """One validation classifier, or their mean. ``band`` is "" unless the AUC is held out and a signal."""

    classifier: str
    estimate: Estimate
    mcc: float
    band: str


@dataclass(frozen=True)
class Validation:
    """A row of the REFS paper's table: one set of features under the five validation classifiers.

    ``features`` is "REFS", "K-best", "All features" or "Random"; ``size`` is the mean over folds.
    """

    features: str
    size: float
    members: tuple[Validated, ...]
    mean: Validated


def members_of(feature: Feature, originals: Sequence[Feature]) -> list[int]:
    """The columns of the count table that a searched feature stands for."""
    if feature.rank:
        return [
            c for c, each in enumerate(originals) if each.lineage.down_to(feature.rank) == feature.lineage
        ]
    return [column for column, each in enumerate(originals) if each.id == feature.id]


def summed(table: Table, groups: Sequence[Sequence[int]]) -> np.ndarray:
    """(samples, groups): the counts in each group of columns."""
    return np.column_stack([table.values[:, list(columns)].sum(axis=1) for columns in groups])


def tabulate(
    features: str, size: float, cohort: Grouped, held_out: HeldOut, seed: int, same_sample: bool = False
) -> Validation:
    """The table's row from scores whose repeats cycle through ``VALIDATORS``."""

    def row(name: str, scores: HeldOut, mcc: float) -> Validated:
        estimate = estimate_auc(scores, seed)
        signal = not same_sample and estimate.low > 0.5 and judge(cohort, scores, estimate, seed).signal
        return Validated(name, estimate, mcc, band_of(estimate.auc) if signal else "")

    members = []
    for index, name in enumerate(VALIDATORS):
        own = slice(index, None, len(VALIDATORS))
        scores = replace(held_out, scores=held_out.scores[own], folds=held_out.folds[own])
        members.append(row(name, scores, scores.confusion.mcc))
    mean = row("Mean", held_out, float(np.mean([member.mcc for member in members])))
    return Validation(features, size, tuple(members), mean)


def as_good_as_refs(table: Sequence[Validation]) -> tuple[str, ...]:
    """The baselines that do as well as the table's first row, which is REFS."""
    return tuple(
        row.features for row in table[1:] if row.mean.estimate.auc >= table[0].mean.estimate.auc - _AS_GOOD
    )
