"""Simulated cohorts and studies, small enough to analyse in a test."""

from dataclasses import replace

from mipgui.data.grouping import group_cohort
from mipgui.data.simulation import SIMULATED_GROUPS, planted, simulate
from mipgui.jobs import Job, Workers
from mipgui.study.settings import CohortSettings, Settings
from mipgui.study.study import Study


def grouped(seed=0, cases=15, controls=15, features=40, effect=1.5, name="ours", groups=None, **design):
    cohort = simulate(seed, cases, controls, features, effect, **design)
    return group_cohort(name, cohort, replace(SIMULATED_GROUPS, **(groups or {})))


def planted_ids(features=40):
    """Whether each biomarker is higher in cases, by id."""
    listed = simulate(0, 2, 2, features).features
    return {listed[position].id: higher for position, higher in planted(features).items()}


def study_of(*cohorts, **settings):
    listed = tuple(CohortSettings(f"cohort {n}", groups=SIMULATED_GROUPS) for n in range(len(cohorts)))
    return Study(Settings(cohorts=listed, **settings), cohorts)


def inline():
    return Job(Workers(0))
