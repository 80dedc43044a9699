"""Simulated cohorts and studies, small enough to analyse in a test."""

from dataclasses import replace

import numpy as np

from mipgui.data.simulation import planted, simulate
from mipgui.design.choices import Choices
from mipgui.design.design import Design
from mipgui.design.making import make_dataset
from mipgui.design.two_groups.outcome import Sides, TwoGroups
from mipgui.jobs import Job, Workers
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.comparison import Comparison
from mipgui.study.inputs import Input
from mipgui.study.run import run_study
from mipgui.study.settings import Settings
from mipgui.study.study import Study

SIMULATED_GROUPS = Choices("diagnosis", Sides(("case",), ("control",)))


def grouped(seed=0, cases=15, controls=15, features=40, effect=1.5, name="ours", groups=None, **design):
    cohort = simulate(seed, cases, controls, features, effect, **design)
    return make_dataset(name, cohort, replace(SIMULATED_GROUPS, **(groups or {})))


def planted_ids(features=40):
    """Whether each biomarker is higher in cases, by id."""
    listed = simulate(0, 2, 2, features).features
    return {listed[position].id: higher for position, higher in planted(features).items()}


def relabelled(dataset, values):
    outcome = replace(dataset.outcome, values=values)
    return replace(dataset, design=replace(dataset.design, outcome_or_none=outcome))


def design_of(is_case, units=None):
    units = np.arange(len(is_case)) if units is None else units
    return Design(TwoGroups("diagnosis", ("control", "case"), is_case), units)


def comparison_of(*cohorts, **settings):
    inputs = tuple(Input(CohortSettings(f"cohort {n}"), each) for n, each in enumerate(cohorts))
    return Comparison(inputs, Settings(choices=(SIMULATED_GROUPS,) * len(cohorts), **settings))


def finish(comparison, job=None):
    """The comparison with every pending analysis run."""
    return run_study(Study((comparison,)), job or inline()).first


def inline():
    return Job(Workers(0))
