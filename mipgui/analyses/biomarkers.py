"""Which bacteria make the difference? REFS, nested for its AUC."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mipgui.analyses.analysis import Analysis, Plan
from mipgui.analyses.cross_validation import expected_features
from mipgui.analyses.nesting import NestedSearch, Search, nested_auc, nested_tasks, search_all, validate_fold
from mipgui.analyses.panel import Abundance, Validation, as_good_as_refs, members_of, summed, tabulate
from mipgui.analyses.performance import Performance, Samples, assess
from mipgui.analyses.permutation import Permutations, permute
from mipgui.analyses.search import (
    PUBLISHED_SEARCH,
    BiomarkerOptions,
    fixed_size,
    search_pipeline,
    search_recipe,
)
from mipgui.data.cohort import Feature
from mipgui.data.groups import Grouped
from mipgui.data.table import Table
from mipgui.jobs import Job
from mipgui.learn.classifiers import fit_logistic
from mipgui.learn.folds import MOST_FOLDS, derive_seed, held_out_masks, repeat_folds
from mipgui.learn.metrics import HeldOut
from mipgui.learn.refs import Curve, estimate_run, longest_survivors
from mipgui.learn.validation import estimate_validation, k_best


@dataclass(frozen=True)
class Biomarker:
    """A feature of the panel.

    Attributes
    ----------
    chosen : in how many of the result's ``runs`` it was in that run's own panel
    coefficient, spread : its standardised logistic coefficient within the panel, over the outer folds
    """

    feature: Feature
    abundance: Abundance
    chosen: int
    coefficient: float
    spread: float


@dataclass(frozen=True)
class BiomarkersResult:
    """The panel, longest survivor first, and the nested evidence for it.

    Attributes
    ----------
    performance : nested; each outer fold's own panel, scored on the samples that it never saw
    searched : how many features the search had to choose from, on all samples
    runs : how many runs the panel comes from
    curves : the nested runs', each with its held-out curve
    full_curves : the runs on all samples, which only the best-step panel has
    majority_share : the accuracy of always naming the larger group
    same_sample : the paper's figure, on the samples that chose the panel; not evidence
    validation : nested rows for REFS and its baselines
    k_best : as many features as the panel has, by F-score on all samples, for the test cohorts
    options : those that the search ran with
    """

    samples: Samples
    performance: Performance
    panel: tuple[Biomarker, ...]
    searched: int
    runs: int
    folds: int
    curves: tuple[Curve, ...]
    full_curves: tuple[Curve, ...]
    majority_share: float
    same_sample: Validation
    validation: tuple[Validation, ...]
    k_best: tuple[Feature, ...]
    permutations: Permutations | None
    options: BiomarkerOptions

    @property
    def as_good_as_refs(self) -> tuple[str, ...]:
        return as_good_as_refs(self.validation)


def run(plan: Plan, options: BiomarkerOptions, job: Job) -> BiomarkersResult:
    cohort, seed = plan.discovery, plan.seed
    is_case, units = cohort.is_case, cohort.units
    searched = search_pipeline(options, plan.recipe, seed).fit_transform(Table.of(cohort.cohort))
    folds = repeat_folds(is_case, units, seed, _repeats(cohort, options))
    masks = held_out_masks(folds[0])
    full_runs = options.runs if options.panel == "best-step" else 0
    tasks: list[Callable[[], Search]] = [
        *nested_tasks(cohort, folds, plan.recipe, options, seed),
        *(
            partial(search_all, searched, is_case, units, options, derive_seed(seed, "run", n))
            for n in range(full_runs)
        ),
    ]
    share = 2 / (2 + options.permutations)
    done = job.map("Searching for biomarkers", tasks, 0.97 * share, lambda runs: tuple(r.curve for r in runs))
    nested = [each for each in done if isinstance(each, NestedSearch)]
    full = done[len(nested) :]
    columns = choose_panel(searched, full or nested, options)
    values = searched.take_features(columns).dense()
    checks = [partial(validate_fold, values, is_case, units, held, seed) for held in masks]
    same_sample = HeldOut.assemble(
        job.map("Validating the panel", checks, 0.03 * share), folds[:1], is_case, units
    )
    held_out = HeldOut.assemble([each.scores for each in nested], folds, is_case, units)
    first_repeat = HeldOut.assemble([each.scores for each in nested[: len(masks)]], folds[:1], is_case, units)
    papers_row = partial(tabulate, "REFS", len(columns), cohort, same_sample, seed, same_sample=True)
    table: list[Callable[[], Validation]] = [papers_row, *_nested_rows(cohort, folds, nested, seed)]
    rows = job.map("Validating the panel", table, 0)
    rerun = partial(nested_auc, plan.recipe, options)
    return BiomarkersResult(
        samples=Samples.of(cohort),
        performance=assess(cohort, held_out, seed, probabilities=options.scored_by == "recommended"),
        panel=_describe(
            cohort, [searched.features[column] for column in columns], values, masks, full or nested
        ),
        searched=len(searched.features),
        runs=len(full or nested),
        folds=len(masks),
        curves=tuple(each.curve for each in nested),
        full_curves=tuple(each.curve for each in full),
        majority_share=float(max(is_case.mean(), 1 - is_case.mean())),
        same_sample=rows[0],
        validation=tuple(rows[1:]),
        k_best=tuple(searched.features[column] for column in k_best(searched.dense(), is_case, len(columns))),
        permutations=permute(cohort, rerun, first_repeat.auc, options.permutations, seed, job),
        options=options,
    )


def _repeats(cohort: Grouped, options: BiomarkerOptions) -> int:
    """Enough repeats of the folds to give a consensus its runs."""
    return -(-options.runs // min(MOST_FOLDS, *cohort.unit_counts)) if options.panel == "consensus" else 1


def choose_panel(searched: Table, runs: Sequence[Search], options: BiomarkerOptions) -> np.ndarray:
    """The panel's columns, longest survivor first."""
    column_of = {feature.id: column for column, feature in enumerate(searched.features)}
    if options.panel == "best-step":
        best = max(runs, key=lambda run: (round(max(run.curve.accuracy), 12), -run.size))
        return np.array([column_of[key] for key in best.ranking[: best.size]])
    survivors = [
        column_of[key] for key in longest_survivors([run.ranking for run in runs]) if key in column_of
    ]
    return np.array(survivors[: fixed_size(options, len(column_of))])


def _describe(
    cohort: Grouped, panel: list[Feature], values: np.ndarray, masks: list[np.ndarray], runs: Sequence[Search]
) -> tuple[Biomarker, ...]:
    counts, is_case = Table.of(cohort.cohort), cohort.is_case
    shares = (
        summed(counts, [members_of(feature, counts.features) for feature in panel]) / counts.totals[:, None]
    )
    weights = np.array([fit_logistic(values[~m], is_case[~m]).coef_ * values[~m].std(axis=0) for m in masks])
    return tuple(
        Biomarker(
            feature,
            Abundance.of(shares[:, column], is_case),
            sum(feature.id in run.ranking[: run.size] for run in runs),
            float(weights[:, column].mean()),
            float(weights[:, column].std()),
        )
        for column, feature in enumerate(panel)
    )


def _nested_rows(
    cohort: Grouped, folds: np.ndarray, nested: list[NestedSearch], seed: int
) -> list[Callable[[], Validation]]:
    rows: list[Callable[[], Validation]] = []
    for name in nested[0].validation:
        size = np.mean([len(each.ranking) if name == "All features" else each.size for each in nested])
        parts = [each.validation[name] for each in nested]
        held_out = HeldOut.assemble(parts, folds, cohort.is_case, cohort.units)
        rows.append(partial(tabulate, name, float(size), cohort, held_out, seed))
    return rows


def estimate(plan: Plan, options: BiomarkerOptions) -> float:
    cohort = plan.discovery
    samples, features = len(cohort.is_case), expected_features(cohort, search_recipe(options, plan.recipe))
    search = estimate_run(samples, features)
    panel = estimate_validation(samples, min(features, options.panel_size))
    baselines = panel + estimate_validation(samples, features) if options.baselines else 0
    nested = MOST_FOLDS * (_repeats(cohort, options) * (search + panel + baselines) + panel)
    full = options.runs * search if options.panel == "best-step" else 0
    return 1 + nested + full + options.permutations * MOST_FOLDS * (search + panel)


def figures_of_merit(result: BiomarkersResult) -> dict[str, Any]:
    return {
        **result.performance.figures_of_merit(),
        "same_sample_auc": result.same_sample.mean.estimate.auc,
        "panel": [biomarker.feature.id for biomarker in result.panel],
        "validation_auc": {row.features: row.mean.estimate.auc for row in result.validation},
        "p_value": result.permutations and result.permutations.p_value,
    }


ANALYSIS = Analysis(
    name="biomarkers",
    title="Biomarkers",
    help="Which bacteria make the difference? REFS narrows them to a panel, tested on held-out samples.",
    presets={"recommended": BiomarkerOptions(), "published": PUBLISHED_SEARCH},
    result_type=BiomarkersResult,
    run=run,
    estimate=estimate,
    figures_of_merit=figures_of_merit,
    default=True,
    uses_recipe=lambda options: options.search == "preprocessed",
)
