"""Running a study, for the window and the command line alike."""

import platform
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

from threadpoolctl import threadpool_limits

import mipgui
from mipgui.analyses.parameters import parameters
from mipgui.analyses.registry import ANALYSES
from mipgui.design.common import common_outcomes
from mipgui.design.eligibility import require_enough_units
from mipgui.design.value_questions import require_answers
from mipgui.errors import InputError, blaming
from mipgui.jobs import Job
from mipgui.study.comparison import Comparison, Finished
from mipgui.study.lanes import Lanes
from mipgui.study.pace import pace
from mipgui.study.standings import standings
from mipgui.study.study import Study

_LIBRARIES = {
    "NumPy": "numpy",
    "SciPy": "scipy",
    "pandas": "pandas",
    "scikit-learn": "sklearn",
    "Numba": "numba",
    "XGBoost": "xgboost",
}


def run_study(
    study: Study,
    job: Job,
    on_finished: Callable[[Study], object] = lambda study: None,
    only: str | None = None,
    on_draft: Callable[[Comparison], None] = lambda comparison: None,
) -> Study:
    """Run every pending analysis, or ``only`` those of the comparison of this name.

    ``on_finished`` gets the study as it stands after each one. ``on_draft`` gets a comparison with a result
    whose answer is final but whose details are not: one to show, and never to keep.
    """
    comparisons = tuple(each for each in study.comparisons if only in (None, each.name))
    check_study(Study(comparisons))
    comparisons = tuple(map(_settled, comparisons))
    seconds = [
        {name: estimate_seconds(each, name, job.workers.count) for name in each.pending}
        for each in comparisons
    ]
    job.expect(sum(sum(by_analysis.values()) for by_analysis in seconds))
    with threadpool_limits(1):
        for comparison, by_analysis in zip(comparisons, seconds, strict=True):
            with Lanes(job) as lanes:
                for so_far in _as_results_arrive(comparison, study, by_analysis, lanes, on_draft):
                    study = study.with_comparison(so_far)
                    on_finished(study)
    return study


def _as_results_arrive(
    comparison: Comparison,
    study: Study,
    seconds: Mapping[str, float],
    lanes: Lanes,
    on_draft: Callable[[Comparison], None],
) -> Iterator[Comparison]:
    """The comparison after each of its pending analyses. Each starts as soon as those it builds on are in."""
    names = sorted(comparison.pending, key=lambda name: [*ANALYSES].index(ANALYSES[name].accompanies or name))
    unstarted, versions = set(names), library_versions()

    def start_what_can() -> None:
        for rank, name in enumerate(names):
            if name in unstarted and set(comparison.prerequisites(name)).isdisjoint(comparison.pending):
                unstarted.remove(name)
                lanes.start(rank, _work(comparison, name, study), seconds[name])

    start_what_can()
    while comparison.pending:
        checked = Finished(comparison.data_fingerprint, comparison.records, 1, versions)
        arrival = lanes.next_arrival()
        name = names[arrival.rank]
        finished = {**comparison.finished, name: _stamped(comparison, name, arrival.value)}
        arrived = replace(comparison, finished=finished, checked=checked)
        if arrival.is_draft:
            on_draft(arrived)
        else:
            comparison = arrived
            start_what_can()
            yield comparison


def _settled(comparison: Comparison) -> Comparison:
    """Results from before designs were stored stand, until anything has to be run beside them."""
    if not comparison.pending:
        return comparison
    return comparison.with_designs(dataset.open_points.settled for dataset in comparison.datasets)


def _work(comparison: Comparison, name: str, study: Study) -> Callable[[Job], object]:
    """What gives an analysis's result. One that another comparison has for the same inputs is taken over."""
    analysis = ANALYSES[name]
    wanted = (comparison.fingerprint(name), analysis.revision, library_versions())
    others = (each.finished[name] for each in study.comparisons if name in each.finished)
    if same := next((it for it in others if (it.fingerprint, it.revision, it.versions) == wanted), None):
        return lambda job: same.result
    return partial(analysis.run, comparison.plan(name), comparison.settings.options_for(name))


def _stamped(comparison: Comparison, name: str, result: object) -> Finished[object]:
    analysis, settings = ANALYSES[name], comparison.settings
    options = settings.options_for(name)
    recipe = settings.recipe if analysis.uses_recipe(options) else None
    used = parameters(seed=settings.seed, options=options, recipe=recipe)
    return Finished(comparison.fingerprint(name), result, analysis.revision, library_versions(), used)


def check_study(study: Study) -> None:
    """Refuse a study that cannot be run, before any time is spent on it."""
    if not study.inputs:
        raise InputError("The study has no data yet. Add a count table.")
    for comparison in (each for each in study.comparisons if each.pending):
        with blaming(comparison.name) if len(study.comparisons) > 1 else nullcontext():
            for dataset in comparison.datasets:
                with blaming(f"Cohort '{dataset.name}'"):
                    require_answers(dataset.value_questions)
            for name in comparison.chosen:
                check_analysis(comparison, name)


def check_analysis(comparison: Comparison, name: str) -> None:
    """Refuse one analysis that cannot be run."""
    analysis, plan = ANALYSES[name], comparison.plan(name)
    options = comparison.settings.options_for(name)
    cannot = f"{plan.discovery.name}: '{analysis.title}' cannot be run."
    if analysis.scope == "comparison":
        require_enough_units(plan.discovery)
        kind = plan.discovery.outcome.kind
        if kind not in analysis.outcomes:
            raise InputError(f"{cannot} It is for {' or '.join(analysis.outcomes)}, not for {kind}.")
        for other in plan.datasets[1:] if analysis.uses_test_cohorts(options) else ():
            with blaming(other.name):
                common_outcomes((plan.discovery.outcome, other.outcome))
    if reason := analysis.refusal(plan, options):
        raise InputError(f"{cannot} {reason}")


def estimate_seconds(comparison: Comparison, analysis: str, workers: int) -> float:
    """About how long an analysis takes on this many workers."""
    options = comparison.settings.options_for(analysis)
    return pace() * ANALYSES[analysis].estimate(comparison.plan(analysis), options) / max(workers, 1)


def figures_of_merit(study: Study) -> dict[str, Any]:
    """The content of ``results.json``: the first comparison's, and where there are several, each by name."""
    figures = {each.name: _own_figures(each) for each in study.comparisons}
    if len(figures) == 1:
        return figures[study.first.name]
    for name, standing in standings(study).items():
        own = figures[name][standing.analysis]
        own |= {"adjusted_p": standing.adjusted_p, "comparisons_run": standing.tried}
        if standing.lapses:
            own |= {"signal": False, "verdict": "not among so many comparisons"}
    return {**figures[study.first.name], "comparisons": figures}


def _own_figures(comparison: Comparison) -> dict[str, dict[str, Any]]:
    figures = {name: ANALYSES[name].figures_of_merit(result) for name, result in comparison.results.items()}
    for name, result in comparison.results.items():
        for other, keys in ANALYSES[name].amends(result).items():
            if other in figures:
                figures[other] |= keys
    if figures:
        figures["design"] = {record.cohort: record.figures_of_merit() for record in comparison.records}
    return figures


def library_versions() -> dict[str, str]:
    """The versions that a rerun needs to give the very same numbers."""
    versions = {name: import_module(module).__version__ for name, module in _LIBRARIES.items()}
    return {"mipgui": mipgui.__version__, "Python": platform.python_version(), **versions}
