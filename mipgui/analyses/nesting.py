"""One whole REFS run inside an outer fold, scored on the samples that it never saw."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mipgui.analyses.cross_validation import apply
from mipgui.analyses.search import BiomarkerOptions, panel_size, search_pipeline
from mipgui.data.groups import Grouped
from mipgui.data.table import Table
from mipgui.learn.classifiers import fit_classifier
from mipgui.learn.folds import derive_seed, held_out_masks, repeat_folds
from mipgui.learn.metrics import HeldOut
from mipgui.learn.refs import Curve, run_refs
from mipgui.learn.validation import k_best, validate
from mipgui.preprocess.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Search:
    """A REFS run's curve, its feature ids with the longest survivor first, and its panel's size."""

    curve: Curve
    ranking: list[str]
    size: int


@dataclass(frozen=True, eq=False)
class NestedSearch(Search):
    """A run with its panel's held-out ``scores``, and the validation module's for each set of features."""

    scores: np.ndarray
    validation: dict[str, np.ndarray]


def search_all(
    table: Table, is_case: np.ndarray, units: np.ndarray, options: BiomarkerOptions, seed: int
) -> Search:
    """A run on every sample of a table of searched features."""
    run = run_refs(table.dense(), is_case, units, seed, options.penalised)
    return Search(run.curve, [table.features[column].id for column in run.ranking], panel_size(options, run))


def search_fold(
    counts: Table,
    is_case: np.ndarray,
    units: np.ndarray,
    held: np.ndarray,
    recipe: Recipe,
    options: BiomarkerOptions,
    seed: int,
) -> NestedSearch:
    """Filter, scale, select and fit outside the mask ``held``, and score inside it."""
    pipeline = search_pipeline(options, recipe, seed)
    training = pipeline.fit_transform(counts.take_samples(~held))
    values, scored = training.dense(), apply(pipeline.steps, counts.take_samples(held)).dense()
    labels, own_units = is_case[~held], units[~held]
    run = run_refs(values, labels, own_units, seed, options.penalised, (scored, is_case[held]))
    size = panel_size(options, run)
    panel = run.ranking[:size]
    sets = {"REFS": panel}
    if options.baselines:
        sets |= {"K-best": k_best(values, labels, size), "All features": np.arange(values.shape[1])}
    validation = {
        name: validate(values[:, columns], labels, own_units, scored[:, columns], seed)
        for name, columns in sets.items()
    }
    scores = validation["REFS"]
    if options.scored_by == "recommended":
        scores = fit_classifier("recommended", values[:, panel], labels, scored[:, panel], seed).scores
    ranking = [training.features[column].id for column in run.ranking]
    return NestedSearch(run.curve, ranking, size, scores, validation)


def nested_tasks(
    cohort: Grouped, folds: np.ndarray, recipe: Recipe, options: BiomarkerOptions, seed: int
) -> list[Callable[[], NestedSearch]]:
    """A task for each fold of ``folds`` (repeats, samples)."""
    search = partial(search_fold, Table.of(cohort.cohort), cohort.is_case, cohort.units)
    return [
        partial(search, held, recipe, options, derive_seed(seed, "nested", fold))
        for fold, held in enumerate(held_out_masks(folds))
    ]


def nested_auc(recipe: Recipe, options: BiomarkerOptions, cohort: Grouped, seed: int) -> float:
    """The nested AUC over one repeat, in the calling process."""
    folds = repeat_folds(cohort.is_case, cohort.units, seed)
    tasks = nested_tasks(cohort, folds, recipe, replace(options, baselines=False), seed)
    return HeldOut.assemble([task().scores for task in tasks], folds, cohort.is_case, cohort.units).auc


def validate_fold(
    values: np.ndarray, is_case: np.ndarray, units: np.ndarray, held: np.ndarray, seed: int
) -> np.ndarray:
    """The validation module's scores inside the mask ``held``, for features that are already chosen."""
    return validate(values[~held], is_case[~held], units[~held], values[held], seed)
