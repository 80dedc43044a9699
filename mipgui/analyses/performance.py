"""Everything that is reported of one model's held-out scores."""

from dataclasses import dataclass
from typing import Any

from sklearn.metrics import average_precision_score

from mipgui.analyses.verdict import Verdict, judge
from mipgui.data.groups import Grouped
from mipgui.learn.intervals import CROSS_VALIDATED, Estimate, estimate_auc, roc_band
from mipgui.learn.metrics import (
    Calibration,
    Confusion,
    HeldOut,
    Line,
    calibration,
    mean_roc,
    precision_recall,
)


@dataclass(frozen=True)
class Samples:
    """The samples of a cohort that were analysed; every per-sample tuple of a result is in this order."""

    cohort: str
    case_name: str
    control_name: str
    ids: tuple[str, ...]
    is_case: tuple[bool, ...]

    @classmethod
    def of(cls, cohort: Grouped) -> "Samples":
        labels = tuple(cohort.is_case.tolist())
        return cls(cohort.name, cohort.case_name, cohort.control_name, cohort.cohort.samples, labels)


@dataclass(frozen=True)
class Performance:
    """How well one model told the groups apart on samples that it never saw.

    Attributes
    ----------
    roc_low, roc_high : heights at ``roc.x`` of two curves whose areas are the ends of the AUC's interval
    calibration : None for a model that gives no probabilities
    scores : each sample's held-out score, averaged over the repeats; above ``cutoff`` calls a case
    """

    estimate: Estimate
    verdict: Verdict
    confusion: Confusion
    roc: Line
    roc_low: tuple[float, ...]
    roc_high: tuple[float, ...]
    precision_recall: Line
    average_precision: float
    calibration: Calibration | None
    scores: tuple[float, ...]
    cutoff: float

    def figures_of_merit(self) -> dict[str, Any]:
        """This model's keys in ``results.json``."""
        return {
            "auc": self.estimate.auc,
            "auc_low": self.estimate.low,
            "auc_high": self.estimate.high,
            "signal": self.verdict.signal,
            "verdict": self.verdict.kind.replace("no_signal", "no reliable signal").replace("_", " "),
            "reason": self.verdict.reason,
            "exploratory": self.verdict.exploratory,
            "mcc": self.confusion.mcc,
            "sensitivity": self.confusion.sensitivity,
            "specificity": self.confusion.specificity,
            "within_auc": {
                each.confounder: each.estimate and each.estimate.auc for each in self.verdict.within
            },
        }


def assess(
    cohort: Grouped,
    held_out: HeldOut,
    seed: int,
    probabilities: bool = True,
    estimate: Estimate | None = None,
    inflation: float = CROSS_VALIDATED,
) -> Performance:
    """Measure and judge held-out scores. ``estimate`` replaces their own, where that would mislead."""
    estimate = estimate or estimate_auc(held_out, seed, inflation)
    roc = mean_roc(held_out)
    return Performance(
        estimate,
        judge(cohort, held_out, estimate, seed, inflation),
        held_out.confusion,
        roc,
        *roc_band(roc, estimate),
        precision_recall(held_out),
        float(average_precision_score([*held_out.is_case] * len(held_out.scores), held_out.scores.ravel())),
        calibration(held_out) if probabilities else None,
        tuple(held_out.scores.mean(axis=0).tolist()),
        held_out.cutoff,
    )
