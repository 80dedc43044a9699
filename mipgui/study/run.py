"""Running a study, for the window and the command line alike."""

import platform
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import Any

from threadpoolctl import threadpool_limits

import mipgui
from mipgui.analyses.eligibility import require_enough_units
from mipgui.analyses.predict import Prediction, predict
from mipgui.analyses.registry import ANALYSES
from mipgui.data.cohort import Cohort
from mipgui.errors import InputError
from mipgui.jobs import Job
from mipgui.study.study import Finished, Study

_LIBRARIES = {
    "NumPy": "numpy",
    "SciPy": "scipy",
    "pandas": "pandas",
    "scikit-learn": "sklearn",
    "Numba": "numba",
    "XGBoost": "xgboost",
}


def run_study(study: Study, job: Job, on_finished: Callable[[Study], None] = lambda study: None) -> Study:
    """Run every pending analysis. ``on_finished`` gets the study as it stands after each one."""
    check_study(study)
    seconds = {name: estimate_seconds(study, name, job.workers.count) for name in study.pending}
    job.expect(sum(seconds.values()))
    with threadpool_limits(1):
        while study.pending:
            name = next(n for n in study.pending if set(study.prerequisites(n)).isdisjoint(study.pending))
            job.begin_stage(seconds[name])
            result = ANALYSES[name].run(study.plan(name), study.settings.options_for(name), job)
            finished = Finished(study.fingerprint(name), result, library_versions())
            study = replace(study, finished={**study.finished, name: finished})
            on_finished(study)
    return study


def check_study(study: Study) -> None:
    """Refuse a study that cannot be run, before any time is spent on it."""
    if not study.cohorts:
        raise InputError("The study has no data yet. Add a count table.")
    require_enough_units(study.grouped[0])
    settings = study.settings
    for name in study.pending:
        if reason := ANALYSES[name].refusal(study.plan(name), settings.options_for(name)):
            raise InputError(f"{study.grouped[0].name}: '{ANALYSES[name].title}' cannot be run. {reason}")
    picked = settings.options_for("classify").picked_by_compare
    if (
        picked
        and "biomarkers" in study.pending
        and settings.options_for("biomarkers").search == "preprocessed"
    ):
        raise InputError(
            "The recipe was picked for its score on these samples, which would inflate the AUC of biomarkers "
            "among its features. Search the ASVs, or go back to a preset's recipe."
        )


def estimate_seconds(study: Study, analysis: str, workers: int) -> float:
    """About how long an analysis takes on this many workers."""
    return ANALYSES[analysis].estimate(study.plan(analysis), study.settings.options_for(analysis)) / max(
        workers, 1
    )


def score_new_samples(study: Study, new: Cohort) -> Prediction:
    """Refit the study's headline model on its discovery cohort, and score unlabelled samples with it."""
    check_study(study)
    with threadpool_limits(1):
        classifier = study.settings.options_for("classify").headline
        return predict(study.plan("classify"), classifier, new, study.results.get("classify"))


def figures_of_merit(study: Study) -> dict[str, Any]:
    """The content of ``results.json``."""
    return {name: ANALYSES[name].figures_of_merit(result) for name, result in study.results.items()}


def library_versions() -> dict[str, str]:
    """The versions that a rerun needs to give the very same numbers."""
    versions = {name: import_module(module).__version__ for name, module in _LIBRARIES.items()}
    return {"mipgui": mipgui.__version__, "Python": platform.python_version(), **versions}
