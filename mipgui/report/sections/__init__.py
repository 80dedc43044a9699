"""A study's sections.

Each analysis has a module of its own name here, with ``section(study, result)`` and
``methods(study, result)``.
"""

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType

from mipgui.report.cohorts import data_section
from mipgui.report.exhibits import Section
from mipgui.report.phrases import joined, simulated_cohorts
from mipgui.study.study import Study


def sections(study: Study) -> tuple[Section, ...]:
    """A section for each current result, then one on the data and the checks. Nothing is drawn yet."""
    return (*_analysis_sections(study), data_section(study)) if study.results else ()


def answer(study: Study, made: Iterable[Section] | None = None) -> tuple[str, ...]:
    """What the study found, in a few short paragraphs of plain words. ``made`` is its sections, if at hand."""
    made = _analysis_sections(study) if made is None else made
    findings = tuple(section.summary[0] for section in made if section.key in study.results)
    if findings and (simulated := simulated_cohorts(study)):
        return (
            *findings,
            f"The data of {joined(simulated)} are simulated, and say nothing about real people.",
        )
    return findings


def module_of(analysis: str) -> ModuleType:
    """The module that presents an analysis."""
    return import_module(f"{__name__}.{analysis}")


def _analysis_sections(study: Study) -> list[Section]:
    return [module_of(name).section(study, result) for name, result in study.results.items()]
