"""Which preprocessing works best? The MIPMLP paper's grid of recipes, on shared folds."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np

from mipgui.analyses.analysis import Analysis, Plan
from mipgui.analyses.cross_validation import expected_features
from mipgui.analyses.grid import CompareOptions, choices_of, list_recipes, regress, score_recipes
from mipgui.analyses.verdict import Verdict, judge
from mipgui.data.groups import Grouped
from mipgui.data.table import Table
from mipgui.data.taxa import has_taxonomy
from mipgui.jobs import Job
from mipgui.learn.classifiers import cutoff_of, estimate_fit
from mipgui.learn.folds import MOST_FOLDS, derive_seed, held_out_masks, repeat_folds
from mipgui.learn.intervals import Estimate
from mipgui.learn.metrics import HeldOut, Line, mean_roc
from mipgui.learn.picking import estimate_best
from mipgui.preprocess.recipe import Recipe

ByOption = dict[str, dict[str, dict[str, float]]]
"""``{classifier: {step: {option: number}}}``, with the steps and options of ``grid.STEPS``."""


@dataclass(frozen=True)
class Row:
    """One recipe under one classifier. ``auc`` is uncorrected; ``predicted`` is the regression's."""

    recipe: Recipe
    classifier: str
    auc: float
    predicted: float
    roc: Line


@dataclass(frozen=True)
class Compared:
    """The grid in one cohort, best row first. ``corrected`` and ``verdict`` are that row's."""

    cohort: str
    folds: int
    rows: tuple[Row, ...]
    corrected: Estimate
    verdict: Verdict
    mean_aucs: ByOption
    coefficients: ByOption


@dataclass(frozen=True)
class CompareResult:
    """``skipped`` names the test cohorts that are too small, or that have no taxonomy."""

    cohorts: tuple[Compared, ...]
    skipped: tuple[str, ...]

    @property
    def discovery(self) -> Compared:
        return self.cohorts[0]


def refusal(plan: Plan, options: CompareOptions) -> str:
    if not list_recipes(options) or not options.classifiers:
        return "It needs a classifier, and at least one option in every step."
    if not has_taxonomy(plan.discovery.cohort.features) and set(options.levels) - {"asv", "all"}:
        return "Its levels need a taxonomy. Add a taxonomy file, or compare at the level 'asv' alone."
    return ""


def run(plan: Plan, options: CompareOptions, job: Job) -> CompareResult:
    cohorts, skipped = plan.usable_cohorts(options.all_cohorts)
    sizes = np.array([_estimate_cohort(cohort, options) for cohort in cohorts])
    compared = [
        compare_recipes(cohort, options, plan.seed, job, share)
        for cohort, share in zip(cohorts, sizes / sizes.sum(), strict=True)
    ]
    return CompareResult(tuple(compared), skipped)


def compare_recipes(
    cohort: Grouped, options: CompareOptions, seed: int, job: Job, share: float = 1.0
) -> Compared:
    """Score every recipe under every classifier in one cohort."""
    recipes, classifiers = list_recipes(options), list(dict.fromkeys(options.classifiers))
    folds = repeat_folds(cohort.is_case, cohort.units, seed)
    masks, score = held_out_masks(folds), partial(score_recipes, Table.of(cohort.cohort), cohort.is_case)
    lots = [list(lot) for _, lot in groupby(recipes, lambda recipe: recipe.level)]
    tasks = [
        partial(score, held, lot, classifiers, derive_seed(seed, "fit", 0, fold))
        for lot in lots
        for fold, held in enumerate(masks)
    ]
    parts = job.map(f"Comparing recipes in {cohort.name}", tasks, 0.95 * share)
    by_fold = [np.concatenate(parts[fold :: len(masks)]) for fold in range(len(masks))]
    scores = [
        partial(_summarise, cohort, folds, recipes, name, [part[:, index] for part in by_fold])
        for index, name in enumerate(classifiers)
    ]
    summaries = job.map("Weighing the options", scores, 0.02 * share)
    rows = [row for summary in summaries for row in summary.rows]
    held_outs = [held_out for summary in summaries for held_out in summary.held_outs]
    order = np.argsort([-row.auc for row in rows], kind="stable")
    (corrected,) = job.map("Correcting for the pick", [partial(estimate_best, held_outs, seed)], 0.03 * share)
    return Compared(
        cohort.name,
        len(masks),
        tuple(rows[index] for index in order),
        corrected,
        judge(cohort, held_outs[order[0]], corrected, seed),
        {name: summary.mean_aucs for name, summary in zip(classifiers, summaries, strict=True)},
        {name: summary.coefficients for name, summary in zip(classifiers, summaries, strict=True)},
    )


@dataclass(frozen=True, eq=False)
class _Summary:
    rows: list[Row]
    held_outs: list[HeldOut]
    mean_aucs: dict[str, dict[str, float]]
    coefficients: dict[str, dict[str, float]]


def _summarise(
    cohort: Grouped, folds: np.ndarray, recipes: list[Recipe], classifier: str, by_fold: list[np.ndarray]
) -> _Summary:
    """One classifier's rows, from each fold's (recipes, held-out samples) scores."""
    every = HeldOut.assemble(by_fold, folds, cohort.is_case, cohort.units)
    held_outs = [
        replace(every, scores=row[None], folds=folds, cutoff=cutoff_of(classifier)) for row in every.scores
    ]
    aucs, choices = np.array([each.auc for each in held_outs]), [choices_of(recipe) for recipe in recipes]
    coefficients, predicted = regress(choices, aucs)
    means = {
        step: {value: float(aucs[[each[step] == value for each in choices]].mean()) for value in values}
        for step, values in coefficients.items()
    }
    rows = [
        Row(recipe, classifier, float(auc), float(fitted), _thinned(mean_roc(held_out)))
        for recipe, auc, fitted, held_out in zip(recipes, aucs, predicted, held_outs, strict=True)
    ]
    return _Summary(rows, held_outs, means, coefficients)


def _thinned(roc: Line) -> Line:
    """Only the corners, rounded, since a study keeps hundreds of these curves."""
    x, y = np.round(roc.x, 3), np.round(roc.y, 3)
    corners = np.r_[True, (y[1:-1] != y[:-2]) | (y[1:-1] != y[2:]), True]
    return Line(tuple(x[corners].tolist()), tuple(y[corners].tolist()))


def _estimate_cohort(cohort: Grouped, options: CompareOptions) -> float:
    samples = len(cohort.is_case)
    features = expected_features(cohort, Recipe(level="genus", min_prevalence=options.min_prevalence))
    each = (
        0.003
        + 2e-7 * samples * features
        + sum(estimate_fit(c, samples, features / 2) for c in options.classifiers)
    )
    return 1 + MOST_FOLDS * len(list_recipes(options)) * each


def estimate(plan: Plan, options: CompareOptions) -> float:
    return sum(_estimate_cohort(cohort, options) for cohort in plan.usable_cohorts(options.all_cohorts)[0])


def figures_of_merit(result: CompareResult) -> dict[str, Any]:
    discovery, best = result.discovery, result.discovery.rows[0]
    return {
        "best_auc": discovery.corrected.auc,
        "best_auc_low": discovery.corrected.low,
        "best_auc_high": discovery.corrected.high,
        "uncorrected_best_auc": best.auc,
        "best": {**choices_of(best.recipe), "classifier": best.classifier},
        "signal": discovery.verdict.signal,
        "coefficients": discovery.coefficients,
        "coefficients_by_cohort": {each.cohort: each.coefficients for each in result.cohorts},
    }


ANALYSIS = Analysis(
    name="compare",
    title="Compare recipes",
    help="Tries many ways of preprocessing on the same folds, and shows what each choice adds to the AUC.",
    presets={"recommended": CompareOptions(), "published": CompareOptions()},
    result_type=CompareResult,
    run=run,
    estimate=estimate,
    figures_of_merit=figures_of_merit,
    refusal=refusal,
    uses_test_cohorts=lambda options: options.all_cohorts,
)
