"""Each cohort's model in each other cohort, and their mean as the model of all the others.

No model ever sees two cohorts, so none can learn to tell cohorts apart in place of the outcome.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mipgui.analyses.cohorts.carry import KNOWN, Carried, Trial, carry_all
from mipgui.analyses.cohorts.result import Cell, Joint, Tested
from mipgui.analyses.cross_validation import cross_validate
from mipgui.analyses.performance import Samples
from mipgui.analyses.verdict import judge
from mipgui.data.overview import CohortPair
from mipgui.design.dataset import Dataset
from mipgui.design.eligibility import has_enough_units
from mipgui.design.relatives import overlap_of
from mipgui.learn.estimate import CROSS_VALIDATED, Estimate
from mipgui.learn.kinds import learner_of
from mipgui.preprocess.recipe import RECOMMENDED_RECIPE


@dataclass(frozen=True, eq=False)
class Crossing:
    """One cohort's model in another.

    Attributes
    ----------
    new : (test samples,) whether each is new to the training cohort
    carried : the scores of those samples; None unless all of the test cohort's groups were scored
    """

    trainer: str
    cell: Cell
    new: np.ndarray
    pair: CohortPair | None = None
    carried: Carried | None = None


def cross(trainer: Dataset, tests: Sequence[Dataset], seed: int) -> list[Crossing]:
    """Train on one cohort, in the features that it shares with each of the others."""
    # Several trainers' scores are averaged, so they must all have the groups in one order.
    trials = [
        Trial.of(trainer, whole, overlap_of(whole, trainer).known, in_test_order=True) for whole in tests
    ]
    carried = carry_all([trial for trial in trials if not trial.refusal], seed)
    return [
        _crossing(trial, whole, carried.get(trial), seed) for trial, whole in zip(trials, tests, strict=True)
    ]


def _crossing(trial: Trial, whole: Dataset, carried: Carried | None, seed: int) -> Crossing:
    trainer = trial.training
    new = ~np.isin(whole.cohort.samples, trial.copies)
    pair = CohortPair.of((trainer.name, whole.name), trial.matched.matching) if trial.matched else None
    if carried is None:
        return Crossing(trainer.name, Cell(refusal=trial.refusal), new, pair)
    performance = carried.assessed(trial.test, seed)
    complete = trial.test.outcome.names == whole.outcome.names
    cell = Cell(performance.estimate, performance.verdict)
    return Crossing(trainer.name, cell, new, pair, carried if complete else None)


def within(dataset: Dataset, seed: int) -> Crossing:
    """The diagonal: one cross-validation."""
    everyone = np.ones(len(dataset), bool)
    if not has_enough_units(dataset.design):
        return Crossing(dataset.name, Cell(refusal="Too few samples to cross-validate."), everyone)
    held_out = cross_validate(dataset, RECOMMENDED_RECIPE, "recommended", seed)
    estimate = learner_of(dataset.outcome).estimate(held_out, seed)
    return Crossing(dataset.name, Cell(estimate, judge(dataset, held_out, estimate, seed)), everyone)


def leave_out(whole: Dataset, crossings: Sequence[Crossing], seed: int) -> Tested:
    """Score a cohort by the mean of the other cohorts' models, in its samples that are new to them all."""
    models = {crossing: crossing.carried for crossing in crossings if crossing.carried}
    if not models:
        reasons = (crossing.cell.refusal for crossing in crossings if crossing.cell.refusal)
        return Tested(Samples.of(whole), next(reasons, "No other cohort has all of its groups."))
    new = np.all([crossing.new for crossing in models], axis=0)
    test = whole.take(np.flatnonzero(new))
    if min(test.design.unit_counts) == 0:
        return Tested(Samples.of(whole), KNOWN)
    mean = Carried.mean_of(
        [replace(model, scores=model.scores[new[crossing.new]]) for crossing, model in models.items()]
    )
    trainers = tuple(crossing.trainer for crossing in models)
    return Tested(Samples.of(test), trainers=trainers, all_features=mean.assessed(test, seed, recentred=True))


def independent(datasets: Sequence[Dataset], crossings: Sequence[Sequence[Crossing]]) -> list[bool]:
    """Whether each cohort is evidence of its own: large enough, and not a repeat of an earlier one."""
    return [
        has_enough_units(dataset.design)
        and all(row[tested].cell.refusal != KNOWN for row in crossings[:tested])
        for tested, dataset in enumerate(datasets)
    ]


def summarise(cohorts: Sequence[Tested], countable: Sequence[bool]) -> Joint:
    """The mean over the left-out cohorts, with the margins of their intervals added in quadrature.

    As in cross-validation, each sample is both scored and trained on, which doubles the variance.
    """
    counted = {
        tested.cohort: tested.headline.estimate
        for tested, counts in zip(cohorts, countable, strict=True)
        if counts and tested.headline and tested.headline.verdict.kind not in ("confounded", "depends")
    }
    if not counted:
        return Joint(tuple(cohorts), (), None)
    first = next(iter(counted.values()))
    values, lows, highs = np.transpose([(each.value, each.low, each.high) for each in counted.values()])
    scale = np.sqrt(min(CROSS_VALIDATED, len(counted))) / len(counted)
    low = max(values.mean() - scale * np.linalg.norm(values - lows), min(lows))
    high = min(values.mean() + scale * np.linalg.norm(highs - values), max(highs))
    return Joint(
        tuple(cohorts), tuple(counted), Estimate(first.key, float(values.mean()), float(low), float(high))
    )
