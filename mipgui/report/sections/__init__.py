"""A study's sections.

Each analysis has a module of its own name here, with ``section(study, result)`` and
``methods(study, result)``.
"""

from importlib import import_module
from types import ModuleType

from mipgui.report.exhibits import Section
from mipgui.study.study import Study


def sections(study: Study) -> tuple[Section, ...]:
    """A section for each current result, then one on the data and the checks. Nothing is drawn yet."""
    return tuple(module_of(name).section(study, result) for name, result in study.results.items())


def answer(study: Study) -> tuple[str, ...]:
    """What the study found, in a few short paragraphs of plain words."""
    return tuple(section.summary[0] for section in sections(study))


def module_of(analysis: str) -> ModuleType:
    """The module that presents an analysis."""
    return import_module(f"{__name__}.{analysis}")
