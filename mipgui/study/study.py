"""A study: settings, data, and the results that have been finished."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from mipgui.analyses.analysis import Plan
from mipgui.analyses.registry import ANALYSES
from mipgui.data.cohort import Cohort
from mipgui.data.grouping import group_cohort
from mipgui.data.groups import Grouped
from mipgui.data.load import load_cohort
from mipgui.study.settings import Settings


@dataclass(frozen=True)
class Finished:
    """A result, a digest of all that went into it, and the versions of the libraries that computed it."""

    fingerprint: str
    result: Any
    versions: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Study:
    """Changing a choice makes a new study with ``dataclasses.replace``; nothing has to be invalidated.

    ``cohorts`` holds the data of ``settings.cohorts``, in the same order.
    """

    settings: Settings = field(default_factory=Settings)
    cohorts: tuple[Cohort, ...] = ()
    finished: Mapping[str, Finished] = field(default_factory=dict)

    @classmethod
    def load(cls, settings: Settings) -> "Study":
        """Read the files that the settings name."""
        cohorts = [load_cohort([Path(f) for f in each.files], each.reading) for each in settings.cohorts]
        return cls(settings, tuple(cohorts))

    @cached_property
    def grouped(self) -> tuple[Grouped, ...]:
        """The cohorts as they are analysed. Raises InputError where groups are not yet chosen."""
        pairs = zip(self.settings.cohorts, self.cohorts, strict=True)
        return tuple(group_cohort(each.name, cohort, each.groups) for each, cohort in pairs)

    @cached_property
    def results(self) -> dict[str, Any]:
        """The chosen analyses' results that still hold for these settings and data. Show no others."""
        return {name: self.finished[name].result for name in self.settings.chosen if self._is_current(name)}

    def _is_current(self, analysis: str) -> bool:
        finished = self.finished.get(analysis)
        if finished is None or finished.fingerprint != self.fingerprint(analysis):
            return False
        return all(self._is_current(name) for name in self.prerequisites(analysis))

    @property
    def pending(self) -> tuple[str, ...]:
        """The chosen analyses that have not been run, or are out of date."""
        return tuple(name for name in self.settings.chosen if name not in self.results)

    def prerequisites(self, analysis: str) -> tuple[str, ...]:
        """The chosen analyses whose results this one builds on."""
        return tuple(name for name in ANALYSES[analysis].after if name in self.settings.chosen)

    def plan(self, analysis: str) -> Plan:
        """What an analysis is given. A prerequisite that has not been run stands in it as None."""
        settings = self.settings
        earlier = {name: self.results.get(name) for name in self.prerequisites(analysis)}
        return Plan(self.grouped, settings.recipe, settings.seed, settings.preset, earlier)

    def fingerprint(self, analysis: str) -> str:
        """A digest of everything that an analysis's result depends on. Files count by content, not path."""
        declared, options = ANALYSES[analysis], self.settings.options_for(analysis)
        count = len(self.cohorts) if declared.uses_test_cohorts(options) else 1
        cohorts = [
            (each.name, each.reading, each.groups, sorted(source.sha256 for source in cohort.sources))
            for each, cohort in zip(self.settings.cohorts[:count], self.cohorts, strict=False)
        ]
        recipe = self.settings.recipe if declared.uses_recipe(options) else None
        earlier = [self.fingerprint(name) for name in self.prerequisites(analysis)]
        inputs = (analysis, self.settings.seed, options, recipe, cohorts, earlier)
        return hashlib.sha256(msgspec.json.encode(inputs, order="sorted")).hexdigest()
