"""How often a panel, a transfer, a model file or the best of many recipes is said to work on shuffled labels.

python -m benchmarks.honesty [shuffled_transfer] [shuffled_biomarkers] [shuffled_compare] [model_file]
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

from benchmarks.cohorts import PAIRS, cohort
from benchmarks.command import INLINE, run_parts, show
from mipgui.analyses import biomarkers
from mipgui.analyses.analysis import Plan
from mipgui.analyses.cohorts import transfer
from mipgui.analyses.compare import compare_recipes
from mipgui.analyses.grid import CompareOptions
from mipgui.analyses.model.model import Model, fit_model
from mipgui.analyses.performance import Performance
from mipgui.analyses.search import BiomarkerOptions
from mipgui.design.dataset import Dataset
from mipgui.jobs import Job
from mipgui.model_file.trial import choices_for, try_model
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.inputs import Input
from tests.simulated import relabelled

# A real cohort, and how many of its units with cases and of its other units are taken.
DESIGNS = {
    "small": ("cd_ijaz", 10, 10),
    "lopsided": ("cd_zhou", 40, 10),
    "paired": ("asd_david", 20, 0),
    "repeated": ("mucositis_mipmlp", 10, 10),
}
MOST_REPEATS = 3
TESTED_A_GROUP = 20


@cache
def design(name: str) -> Dataset:
    source, with_cases, others = DESIGNS[name]
    whole = cohort(source)
    case_units = np.unique(whole.design.units[whole.outcome.values])
    taken = [*case_units[:with_cases], *np.setdiff1d(whole.design.units, case_units)[:others]]
    rows = np.sort(
        np.concatenate([np.flatnonzero(whole.design.units == unit)[:MOST_REPEATS] for unit in taken])
    )
    return whole.take(rows)


def shuffled(grouped: Dataset, seed: int) -> Dataset:
    return replace(grouped, design=grouped.design.shuffled(seed))


def relabelled_by_unit(dataset: Dataset, seed: int) -> Dataset:
    """Each unit takes another's label. A shuffle inside mixed units would keep some real signal."""
    _, firsts, unit_of = np.unique(dataset.design.units, return_index=True, return_inverse=True)
    labels = np.random.default_rng(seed).permutation(dataset.outcome.values[firsts])
    return relabelled(dataset, labels[unit_of])


def search_shuffled(name: str, seed: int) -> Performance:
    plan = Plan((shuffled(design(name), seed),), seed=seed)
    return biomarkers.run(plan, BiomarkerOptions(baselines=False), INLINE).performance


def transfer_shuffled(side: str, seed: int) -> Performance | None:
    discovery, test = cohort("cd_zhou"), cohort("cd_ijaz")
    if side == "discovery":
        cohorts = relabelled_by_unit(discovery, seed), test
    else:
        cohorts = discovery, relabelled_by_unit(test, seed)
    return transfer.run(Plan(cohorts, seed=seed), transfer.TransferOptions(), INLINE).cohorts[0].headline


def tally(job: Job, trial: Callable[[str, int], Performance | None], names: list[str], seeds: int) -> None:
    rows = {}
    for name in names:
        results = [
            each for each in job.map(name, [partial(trial, name, seed) for seed in range(seeds)]) if each
        ]
        rows[name] = {
            "shuffles": len(results),
            "signals": sum(each.verdict.signal for each in results),
            "covers 0.5": sum(each.estimate.low <= 0.5 <= each.estimate.high for each in results),
            "mean AUC": np.mean([each.estimate.value for each in results]),
        }
    show(pd.DataFrame.from_dict(rows, orient="index"))


def shuffled_transfer(job: Job) -> None:
    tally(job, transfer_shuffled, ["discovery", "test"], 100)


def shuffled_biomarkers(job: Job) -> None:
    tally(job, search_shuffled, list(DESIGNS), 25)


@cache
def _model_of(name: str) -> Model:
    return fit_model(Plan((cohort(name),)), "recommended")


def model_file_verdict(pair: tuple[str, str], is_real: bool, seed: int) -> str:
    """Of one cohort's model on a draw of another's samples, each from a unit of its own."""
    model, whole, random = _model_of(pair[0]), cohort(pair[1]), np.random.default_rng(seed)
    rows = np.unique(whole.design.units, return_index=True)[1]
    sides = [random.permutation(rows[whole.outcome.values[rows] == side])[:TESTED_A_GROUP] for side in (0, 1)]
    drawn = whole.cohort.take_samples(np.concatenate(sides))
    names = np.repeat(model.interpretation.names, list(map(len, sides)))
    sheet = pd.DataFrame(
        {"label": names if is_real else random.permutation(names)}, index=drawn.metadata.index
    )
    given = Input(CohortSettings("theirs"), replace(drawn, metadata=sheet))
    choices = choices_for(
        model.interpretation, "label", {name: [name] for name in model.interpretation.names}
    )
    return try_model(model, given, choices).performance.verdict.kind


def model_file(job: Job) -> None:
    """Over the twelve pairs of cohorts, with the labels shuffled and as they are."""
    for is_real in (False, True):
        rows = {
            " to ".join(pair): Counter(
                job.map("model", [partial(model_file_verdict, pair, is_real, seed) for seed in range(25)])
            )
            for pair in PAIRS
        }
        table = pd.DataFrame.from_dict(rows, orient="index").fillna(0)
        print("Real labels" if is_real else "Shuffled labels")
        show(pd.concat([table, table.sum().to_frame("all").T]).astype(int))


def best_of_grid(seed: int) -> dict[str, float]:
    compared = compare_recipes(relabelled_by_unit(cohort("cd_ijaz"), seed), CompareOptions(), seed, INLINE)
    return {
        "raw best": compared.rows[0].auc,
        "corrected": compared.corrected.value,
        "signal": compared.verdict.signal,
    }


def shuffled_compare(job: Job) -> None:
    show(
        pd.DataFrame(job.map("grid", [partial(best_of_grid, seed) for seed in range(20)]))
        .mean()
        .to_frame("mean")
    )


if __name__ == "__main__":
    run_parts(shuffled_transfer, shuffled_biomarkers, shuffled_compare, model_file)
