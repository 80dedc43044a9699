"""Whether the design is found: traps made anew, how often real cohorts are asked, and unnamed repeats.

python -m benchmarks.traps [kinds] [asked] [unnamed]
"""

import os
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from benchmarks.cohorts import groups_of
from benchmarks.command import run_parts, show
from benchmarks.made_traps import MAKERS, Draw, real
from benchmarks.verdict import verdict_of
from mipgui.analyses.classify import ClassifyOptions
from mipgui.analyses.difference import find_difference
from mipgui.analyses.questions import questioned_dataset
from mipgui.data.cohort import Cohort
from mipgui.data.load import load_cohort
from mipgui.data.matching import match_features, shared_tables
from mipgui.data.table import Table
from mipgui.design.choices import Choices
from mipgui.design.dataset import Dataset
from mipgui.design.evidence.values import count_sets
from mipgui.design.relatives import strangers_to
from mipgui.design.suggestion import definitions_for
from mipgui.design.two_groups.outcome import Sides
from mipgui.jobs import Job
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.comparison import Comparison
from mipgui.study.inputs import Input
from mipgui.study.opening import load_study
from mipgui.study.run import figures_of_merit, run_study
from mipgui.study.settings import Settings
from mipgui.study.study import Study

SIZES = (20, 60)
DRAWS = int(os.environ.get("DRAWS", "100"))
OTHER_OUTCOMES = {
    "ibd_morgan": "diagnosis",
    "infant_ecam": "month",
    "mice_cho": "antibiotic",
    "vaginal_ravel": "pH",
}
MADE_UP = Choices("group", Sides(("b",), ("a",)))


def carries_over(ours: Dataset, test: Dataset) -> bool:
    """Whether a ridge regression, which recalls any sample that it has seen, ranks the test samples.

    It stands in for the transfer analysis, with the same samples left out and the same one-sided 2.5%.
    """
    test = strangers_to(test, [ours])
    if test.outcome.sizes.min() < 3:
        return False
    tables = Table.of(ours.cohort), Table.of(test.cohort)
    shared = shared_tables(*tables, match_features(ours.cohort.features, test.cohort.features))
    known, new = (np.log10(each.dense() / each.totals[:, None] + 1e-3) for each in shared)
    known, new = known - known.mean(axis=0), new - known.mean(axis=0)
    kernel, labels = known @ known.T, ours.outcome.values - ours.outcome.values.mean()
    scores = new @ known.T @ np.linalg.solve(kernel + kernel.diagonal().mean() * np.eye(len(kernel)), labels)
    is_case = test.outcome.values
    return bool(mannwhitneyu(scores[is_case], scores[~is_case], alternative="greater").pvalue <= 0.025)


def claims(kind: str, size: int, on_genera: bool, draws: range = range(DRAWS)) -> int:
    """In how many of the draws a command that is told only the outcome claims a signal."""
    found = 0
    for number in draws:
        seed = [list(MAKERS).index(kind), size, on_genera, number]
        trap = MAKERS[kind](Draw(size, on_genera, np.random.default_rng(seed)))
        ours = questioned_dataset("ours", trap.cohort, replace(MADE_UP, covariates=trap.covariates))
        if trap.test is None:
            found += verdict_of(ours, find_difference(ours, number)).signal
        else:
            found += carries_over(ours, questioned_dataset("test", trap.test, MADE_UP))
    return found


def kinds(job: Job) -> None:
    cells = [(size, on_genera) for on_genera in (False, True) for size in SIZES]
    rows = {kind: job.map(kind, [partial(claims, kind, *cell) for cell in cells]) for kind in MAKERS}
    names = [f"{'Genera' if on_genera else 'ASVs'} {size}" for size, on_genera in cells]
    print(f"Signals in {DRAWS} draws")
    show(pd.DataFrame(rows, index=names).T)


def classified(cohort, choices: Choices, job: Job) -> dict[str, object]:
    """What the default analysis says."""
    given = Input(CohortSettings("ours"), cohort)
    options = {"classify": ClassifyOptions(others=())}
    settings = Settings(choices=(choices,), analyses=("classify",), options=options)
    study = run_study(Study((Comparison((given,), settings),)), job)
    merit, units = figures_of_merit(study)["classify"], count_sets(study.first.datasets[0].design.units)
    return {"units": units, "AUC": merit["auc"], "signal": merit["signal"]}


def unnamed(job: Job) -> None:
    """mucositis_mipmlp with no subject column, and with names that say nothing."""
    cohort, choices = real("mucositis_mipmlp"), groups_of("mucositis_mipmlp")
    names = tuple(f"X{each}" for each in np.random.default_rng(0).permutation(len(cohort.samples)))
    hidden = replace(cohort, samples=names, metadata=cohort.metadata[[choices.outcome]].set_axis(list(names)))
    rows = {
        "By its subject column": classified(cohort, choices, job),
        "By likeness alone": classified(hidden, replace(choices, subject=None), job),
        "Ungrouped": classified(cohort, replace(choices, subject=()), job),
    }
    show(pd.DataFrame(rows).T.infer_objects())


def told_only_the_outcome() -> Iterator[tuple[str, Cohort, Choices]]:
    """Every real cohort and published study, with the first of its listed outcomes."""
    folder = Path(os.environ["MIPGUI_TEST_DATA"])
    for path in sorted((folder / "real").glob("*.toml")):
        comparison = load_study(path).first
        yield path.stem, comparison.inputs[0].cohort, comparison.settings.choices[0]
    for path in sorted(filter(Path.is_dir, (folder / "cohorts").iterdir())):
        cohort = load_cohort(sorted(path.iterdir()))
        if path.name in OTHER_OUTCOMES:
            column = OTHER_OUTCOMES[path.name]
            yield path.name, cohort, Choices(column, definitions_for(cohort.variables[column])[0])
        elif "disease" in cohort.variables:
            yield path.name, cohort, Choices("disease", Sides(("cancer",), ("control",)))
        else:
            yield path.name, cohort, replace(groups_of(path.name), subject=None)


def asked(job: Job) -> None:
    rows = {}
    for name, cohort, choices in told_only_the_outcome():
        began = time.process_time()
        points = questioned_dataset(name, cohort, choices).open_points
        rows[name] = {
            "questions": len(points.questions),
            "deciding": len(points.deciding),
            "CPU seconds": time.process_time() - began,
        }
    table = pd.DataFrame(rows).T
    show(table)
    print(f"Of {len(table)}, asked anything: {sum(table.questions > 0)}; deciding: {sum(table.deciding > 0)}")


if __name__ == "__main__":
    run_parts(kinds, asked, unnamed)
