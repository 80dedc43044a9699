"""What a held-out AUC allows us to say."""

from dataclasses import astuple, dataclass
from typing import Literal

from mipgui.analyses.confounders import Confounder, find_confounders
from mipgui.analyses.eligibility import EXPLORATORY_BELOW, count_in_words, has_enough_units
from mipgui.data.groups import Grouped
from mipgui.learn.intervals import CROSS_VALIDATED, Estimate, estimate_within
from mipgui.learn.metrics import HeldOut

Kind = Literal["signal", "no_signal", "too_few", "confounded"]

_BANDS = ((0.9, "excellent"), (0.8, "very good"), (0.7, "good"), (0.6, "sufficient"))
# A confounder that ranks the groups this well hides a real difference as easily as it fakes one.
_STRONG = 0.8


@dataclass(frozen=True)
class Within:
    """The AUC among samples that share a batch or a read depth; None where too few of them can be paired."""

    confounder: str
    estimate: Estimate | None


@dataclass(frozen=True)
class Verdict:
    """``reason`` says why, in a sentence or two. ``band`` is "" without a signal, or below an AUC of 0.6."""

    kind: Kind
    reason: str
    exploratory: bool
    band: str = ""
    within: tuple[Within, ...] = ()

    @property
    def signal(self) -> bool:
        return self.kind == "signal"


def band_of(auc: float) -> str:
    """The REFS paper's name for an AUC."""
    return next((name for least, name in _BANDS if auc >= least), "")


def judge(
    cohort: Grouped, held_out: HeldOut, estimate: Estimate, seed: int, inflation: float = CROSS_VALIDATED
) -> Verdict:
    """The verdict on a cohort's held-out scores.

    Where ``estimate`` was corrected for a pick, the AUCs within batches lose as much as it did.
    """
    confounders, luck = find_confounders(cohort), max(held_out.auc - estimate.auc, 0.0)
    within = tuple(
        Within(c.name, _lowered(estimate_within(held_out, c.strata, seed, inflation), luck))
        for c in confounders
    )
    fewest = min(cohort.unit_counts)
    exploratory, above_chance = fewest < EXPLORATORY_BELOW, estimate.low > 0.5 and has_enough_units(cohort)
    few = f"The smaller group has only {count_in_words(cohort, fewest)}"
    for confounder, stratified in zip(confounders, within, strict=True):
        if reason := _confounding(confounder, stratified.estimate, above_chance):
            return Verdict(
                "confounded", f"{reason} {few}." if exploratory else reason, exploratory, "", within
            )
    if above_chance:
        reason = "The whole 95% interval lies above 0.5, the AUC of guessing."
        return Verdict("signal", reason, exploratory, band_of(estimate.auc), within)
    if exploratory:
        return Verdict("too_few", f"{few}, too few to tell a real difference from chance.", True, "", within)
    return Verdict(
        "no_signal", "The 95% interval does not lie above 0.5, the AUC of guessing.", False, "", within
    )


def _lowered(estimate: Estimate | None, by: float) -> Estimate | None:
    return estimate and Estimate(*(max(each - by, 0.0) for each in astuple(estimate)))


def _confounding(confounder: Confounder, within: Estimate | None, above_chance: bool) -> str:
    """Why the outcome cannot be separated from this confounder, or "" where it can."""
    name = confounder.name
    if within is None:
        return (
            f"The groups differ in {name} with next to no overlap, so a difference between the groups cannot "
            f"be told from a difference in {name}."
        )
    if within.low <= 0.5 and (above_chance or confounder.strength >= _STRONG):
        return (
            f"The groups differ in {name}, and among samples that are alike in {name} they cannot reliably "
            f"be told apart (AUC {within.auc:.2f}, 95% interval {within.low:.2f} to {within.high:.2f})."
        )
    return ""
