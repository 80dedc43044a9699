"""A study's sections.

Each analysis has a module or a package of its own name here. It gives ``section(study, result)``,
``methods(study, result)``, and ``JUDGES_AUCS``: whether the report must explain intervals and verdicts.
"""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from mipgui.report.cohorts import data_section
from mipgui.report.exhibits import Section
from mipgui.study.study import Study


def sections(study: Study) -> tuple[Section, ...]:
    """A section for each current result, then one on the data and the checks. Nothing is drawn yet."""
    analyses = [module_of(name).section(study, result) for name, result in study.results.items()]
    return (*analyses, data_section(study)) if analyses else ()


def answer(study: Study, made: Sequence[Section] | None = None) -> tuple[str, ...]:
    """What the study found, in a few short paragraphs. ``made`` is its sections, where they are at hand."""
    made = sections(study) if made is None else made
    analyses = [section for section in made if section.key in study.results]
    leading = [section for section in analyses if section.answers] or analyses
    cautions = [section for section in made if section.answers and section not in analyses]
    return tuple(section.summary[0] for section in (*leading, *cautions))


def module_of(analysis: str) -> ModuleType:
    """The module that presents an analysis."""
    return import_module(f"{__name__}.{analysis}")
