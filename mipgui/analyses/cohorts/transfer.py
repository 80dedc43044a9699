"""Does it hold in someone else's cohort? The discovery cohort's models, scored in each test cohort."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from mipgui.analyses.analysis import GROUPS_OR_A_NUMBER, Analysis, Plan
from mipgui.analyses.biomarkers import BiomarkersResult
from mipgui.analyses.cohorts.carry import NO_PANEL, Carried, Trial
from mipgui.analyses.cohorts.confirmation import agreeing_p, confirm
from mipgui.analyses.cohorts.panel_matches import coarsening, features_of, matches_in
from mipgui.analyses.cohorts.result import Tested, TransferResult
from mipgui.analyses.cohorts.retraining import Panels, panels_in, validate_within
from mipgui.analyses.cohorts.specificity import specificities
from mipgui.analyses.cross_validation import expected_features
from mipgui.analyses.panel import SizeScore
from mipgui.analyses.performance import Samples
from mipgui.data.overview import region_name
from mipgui.data.table import Table
from mipgui.design.dataset import Dataset
from mipgui.design.eligibility import has_enough_units
from mipgui.design.relatives import overlap_of
from mipgui.jobs import Job
from mipgui.learn.folds import MOST_FOLDS
from mipgui.learn.kinds import learner_of
from mipgui.learn.models import estimate_fit, estimate_validation
from mipgui.options import option
from mipgui.preprocess.recipe import RECOMMENDED_RECIPE


@dataclass(frozen=True)
class TransferOptions:
    random_panels: int = option(
        10,
        "Random panels",
        "How many panels of randomly drawn features are validated in each test cohort, where the "
        "biomarker search has its baselines on.",
        limits=(0, 1000),
        advanced=True,
    )
    adjust_cutoff: bool = option(
        True,
        "Adjust the cut-off",
        "Another laboratory's samples all score higher or lower. This moves the cut-off to the middle of "
        "each test cohort's scores, without looking at its labels. It never changes the AUC.",
    )


@dataclass(frozen=True, eq=False)
class _Scored:
    """A test cohort's result, with what is still to be done.

    Attributes
    ----------
    test : its samples that were used
    panels : those to validate within it
    agreeing : `agreeing_p`, where there is a panel and the cohort was scored
    """

    tested: Tested
    test: Dataset
    panels: Panels = field(default_factory=dict)
    agreeing: np.ndarray | None = None


def run(plan: Plan, options: TransferOptions, job: Job) -> TransferResult:
    biomarkers = plan.result(BiomarkersResult)
    discovery, seed = plan.discovery, plan.seed
    tasks = [
        partial(_score, discovery, test, overlap_of(test, discovery).known, biomarkers, options, seed)
        for test in plan.datasets[1:]
    ]
    scored = job.map(
        "Scoring the test cohorts", tasks, 0.2 if biomarkers and biomarkers.options.baselines else 1.0
    )
    cohorts = tuple(
        replace(done.tested, validation=validate_within(done.test, done.panels, seed, job, 0.8 / len(scored)))
        for done in scored
    )
    others = specificities([discovery], plan.other_diseases, features_of(biomarkers), seed, job)
    agreeing = {done.test.name: done.agreeing for done in scored if done.agreeing is not None}
    confirmation = confirm(biomarkers, agreeing) if biomarkers and agreeing else None
    return TransferResult(
        discovery.name, cohorts, region_name(Table.of(discovery.cohort)), others, confirmation
    )


def _score(
    discovery: Dataset,
    whole: Dataset,
    known: np.ndarray,
    biomarkers: BiomarkersResult | None,
    options: TransferOptions,
    seed: int,
) -> _Scored:
    trial, panel = Trial.of(discovery, whole, known), features_of(biomarkers)
    test, matched, tested = trial.test, trial.matched, _matching_of(trial, biomarkers)
    if matched is None or tested.refusal:
        return _Scored(tested, test)
    adjusted, everything = options.adjust_cutoff, trial.carry(seed)
    headline = trial.carry(seed, panel) if panel else everything
    tested = replace(
        tested,
        all_features=everything.assessed(test, seed, adjusted),
        unadjusted=_unadjusted(headline, test, seed) if adjusted else None,
    )
    if biomarkers is None:
        return _Scored(tested, test)
    performance = headline.assessed(test, seed, adjusted)
    rankings = {score.size: list(biomarkers.ranking[: score.size]) for score in biomarkers.by_size}
    by_size = tuple(
        SizeScore(
            size, (headline if ranking == panel else trial.carry(seed, ranking)).estimate(test.design, seed)
        )
        for size, ranking in rankings.items()
        if matched.has_any_of(ranking)
    )
    retrained = biomarkers.options.baselines and has_enough_units(test.design)
    return _Scored(
        replace(tested, panel=performance, by_size=by_size),
        test,
        panels_in(matched, test, biomarkers, options.random_panels, seed) if retrained else {},
        None if performance.verdict.kind == "confounded" else agreeing_p(matched, test, biomarkers, seed),
    )


def _matching_of(trial: Trial, biomarkers: BiomarkersResult | None) -> Tested:
    """How the cohort and the panel were matched, before any model is fitted."""
    matched, test = trial.matched, trial.test
    tested = Tested(Samples.of(test), trial.refusal, copies=trial.copies)
    if matched is None:
        return tested
    tested = replace(
        tested,
        matched_by=matched.matching.by,
        share=matched.share,
        region=region_name(Table.of(test.cohort)),
        joins=matched.matching.joins,
    )
    if biomarkers is None:
        return tested
    return replace(
        tested,
        refusal=trial.refusal or ("" if matched.has_any_of(features_of(biomarkers)) else NO_PANEL),
        matches=matches_in(matched, trial.training, test, biomarkers),
        coarsening=coarsening(matched, trial.training, biomarkers),
    )


def _unadjusted(carried: Carried, test: Dataset, seed: int) -> dict[str, Any] | None:
    fixed = carried.held_out(test.design)
    if np.array_equal(fixed.scores, carried.held_out(test.design, recentred=True).scores):
        return None
    details = learner_of(test.outcome).details(fixed, carried.estimate(test.design, seed), "recommended")
    return details.figures_of_merit()


def estimate(plan: Plan, options: TransferOptions) -> float:
    discovery = plan.discovery
    fit = estimate_fit("recommended", len(discovery), expected_features(discovery, RECOMMENDED_RECIPE))
    biomarkers = plan.result(BiomarkersResult)
    retrained = (
        biomarkers.options.baselines
        if biomarkers
        else "biomarkers" in plan.earlier and plan.preset == "published"
    )
    panels = 2 + options.random_panels if retrained else 0
    return len(plan.other_diseases) * (0.5 + fit) + sum(
        0.15
        + 2 * fit
        + 1e-4 * (len(discovery.cohort.features) + len(test.cohort.features))
        + panels * MOST_FOLDS * estimate_validation(len(test), 40)
        for test in plan.datasets[1:]
    )


ANALYSIS = Analysis(
    name="transfer",
    title="Transfer",
    help="Does it hold elsewhere? The discovery cohort's models are scored, untouched, in each test cohort.",
    presets={"recommended": TransferOptions(), "published": TransferOptions(adjust_cutoff=False)},
    result_type=TransferResult,
    run=run,
    estimate=estimate,
    figures_of_merit=TransferResult.figures_of_merit,
    outcomes=GROUPS_OR_A_NUMBER,
    amends=TransferResult.amendments,
    revision=4,
    default=True,
    after=("biomarkers",),
    fewest_cohorts=2,
    takes_other_diseases=True,
    uses_test_cohorts=lambda options: True,
)
