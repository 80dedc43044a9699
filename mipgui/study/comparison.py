"""One question put to a study's data: its settings, and the results that have been finished."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

import msgspec

from mipgui.analyses.analysis import Plan, Result, result_among
from mipgui.analyses.cohort_record import CohortRecord, cohort_records
from mipgui.analyses.predict import BUILDS_ON, Prediction
from mipgui.analyses.registry import ANALYSES
from mipgui.design.choices import Choices
from mipgui.design.dataset import Dataset
from mipgui.design.questions import SettledDesign
from mipgui.study.appearance import Appearance
from mipgui.study.inputs import Input
from mipgui.study.settings import Settings

FIRST_NAME = "Comparison 1"

_Held = TypeVar("_Held", covariant=True)


@dataclass(frozen=True)
class Finished(Generic[_Held]):
    """A result and where it came from.

    Attributes
    ----------
    fingerprint : a digest of all that went into it
    revision : its analysis's, when it was computed
    versions : those of the libraries that computed it
    parameters : the choices and the constants that it was computed with, as plain values
    """

    fingerprint: str
    result: _Held
    revision: int
    versions: Mapping[str, str]
    parameters: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Changing a choice makes a new one with ``dataclasses.replace``; nothing has to be invalidated.

    Attributes
    ----------
    inputs : the study's, in the order of ``settings.choices``
    checked : the `records` as they were at the last run
    appearance : how its figures look
    reported : whether the report covers it
    new : the study's new samples, if it has any
    designs : what the runs settled on, by a digest of the cohort and its choices
    scores : the last `prediction` of them, which may no longer hold
    """

    inputs: tuple[Input, ...] = ()
    settings: Settings = field(default_factory=Settings)
    name: str = FIRST_NAME
    finished: Mapping[str, Finished[object]] = field(default_factory=dict)
    checked: Finished[tuple[CohortRecord, ...]] | None = None
    reported: bool = True
    appearance: Appearance = field(default_factory=Appearance)
    new: Input | None = None
    scores: Finished[Prediction] | None = None
    designs: Mapping[str, SettledDesign] = field(default_factory=dict)

    @property
    def datasets(self) -> tuple[Dataset, ...]:
        """The cohorts as they are analysed. Raises InputError where the choices cannot be used."""
        pairs = zip(self.inputs, self.settings.choices, strict=True)
        return tuple(each.dataset(choices, self.design_for(each, choices)) for each, choices in pairs)

    def design_for(self, cohort: Input, choices: Choices) -> SettledDesign | None:
        """The design that a run has settled on for a cohort under these choices."""
        return self.designs.get(_choices_digest(cohort, choices)) if self.designs and cohort.read else None

    def with_designs(self, designs: Iterable[SettledDesign | None]) -> "Comparison":
        """The comparison with its cohorts' designs settled. Results that rest on any other no longer hold."""
        triples = zip(self.inputs, self.settings.choices, designs, strict=True)
        settled = {_choices_digest(cohort, choices): design for cohort, choices, design in triples if design}
        return replace(self, designs=settled | dict(self.designs))

    @property
    def spelled_out(self) -> "Comparison":
        """The comparison with its settled designs written into its choices, for a study file."""
        pairs = zip(self.inputs, self.settings.choices, strict=True)
        designs = ((self.design_for(cohort, choices), choices) for cohort, choices in pairs)
        choices = tuple(design.written_into(choices) if design else choices for design, choices in designs)
        return replace(self, settings=replace(self.settings, choices=choices))

    @cached_property
    def chosen(self) -> tuple[str, ...]:
        """The analyses to run: those of the settings, and those that come with them or with the data.

        A study that was finished by an earlier version gains none until it is run again.
        """
        named = self.settings.chosen
        is_old = any(self._is_current(name) and self._is_superseded(name) for name in named)
        return tuple(
            name
            for name in ANALYSES
            if name in named or (self._comes_along(name) and (name in self.finished or not is_old))
        )

    def has_use_for(self, analysis: str) -> bool:
        """Whether an analysis `applies` to the first cohort."""
        applies, settings = ANALYSES[analysis].applies, self.settings
        if applies is None or not self.inputs or self.inputs[0].read is None:
            return applies is None
        return applies(self.inputs[0].cohort, settings.choices[0], settings.options_for(analysis))

    @cached_property
    def results(self) -> dict[str, object]:
        """The chosen analyses' results that still hold for these settings and data. Show no others."""
        return {name: self.finished[name].result for name in self.chosen if self._is_current(name)}

    def result(self, kind: type[Result]) -> Result | None:
        """That of the `results` which has this type."""
        return result_among(self.results, kind)

    @cached_property
    def records(self) -> tuple[CohortRecord, ...]:
        """What the results rest on, for each cohort: as stored, or else as it now stands."""
        if self.checked is not None and self.checked.fingerprint == self.data_fingerprint:
            return self.checked.result
        return cohort_records(self.datasets)

    @cached_property
    def prediction(self) -> Prediction | None:
        """The new samples' scores, where they still hold."""
        if self.new and self.new.read and self.scores and self.scores.fingerprint == self.scores_fingerprint:
            return self.scores.result
        return None

    @property
    def awaits_scores(self) -> bool:
        """Whether it has new samples, and has been run far enough to score them, but has not."""
        if self.new is None or self.new.read is None or self.settings.lacks("classify"):
            return False
        return bool(self.results) and "classify" not in self.pending and self.prediction is None

    @property
    def pending(self) -> tuple[str, ...]:
        """The chosen analyses that have not been run, or are out of date."""
        return tuple(name for name in self.chosen if name not in self.results)

    @property
    def of_earlier_versions(self) -> tuple[str, ...]:
        """The results that stand, but that this version would compute otherwise."""
        return tuple(name for name in self.results if self._is_superseded(name))

    def outdating(self, analyses: Collection[str]) -> "Comparison":
        """The comparison with these results, and those built on them, kept but to be computed anew."""
        finished = {
            name: replace(each, fingerprint="") if {name, *self.prerequisites(name)} & {*analyses} else each
            for name, each in self.finished.items()
        }
        return replace(self, finished=finished, checked=None, scores=None)

    def with_results_of(self, other: "Comparison") -> "Comparison":
        """The comparison with the other's results in place of any that it lacks or that no longer hold."""
        held = self.results if all(each.read for each in self.inputs) else {}
        kept = {
            name: each for name, each in self.finished.items() if name in held or name not in other.finished
        }
        return replace(
            self,
            finished={**other.finished, **kept},
            checked=self.checked if held else other.checked,
            designs={**other.designs, **self.designs},
        )

    def prerequisites(self, analysis: str) -> tuple[str, ...]:
        """The chosen analyses whose results this one builds on."""
        return tuple(name for name in ANALYSES[analysis].after if name in self.settings.chosen)

    def plan(self, analysis: str) -> Plan:
        """What an analysis is given. A prerequisite that has not been run stands in it as None."""
        settings, every_cohort = self.settings, ANALYSES[analysis].scope == "cohort"
        others = (
            () if every_cohort else tuple(each for each in self.datasets[1:] if each.choices.other_disease)
        )
        datasets = tuple(
            each for each in self.datasets if every_cohort or (each.design.has_outcome and each not in others)
        )
        earlier = {name: self.results.get(name) for name in self.prerequisites(analysis)}
        sharing = tuple(
            ANALYSES[name].title
            for name in settings.chosen
            if name != analysis and ANALYSES[name].uses_recipe(settings.options_for(name))
        )
        return Plan(datasets, settings.recipe, settings.seed, settings.preset, earlier, sharing, others)

    def fingerprint(self, analysis: str) -> str:
        """A digest of everything that an analysis's result depends on."""
        declared, options = ANALYSES[analysis], self.settings.options_for(analysis)
        cohorts = self._cohort_digests if declared.uses_test_cohorts(options) else self._cohort_digests[:1]
        recipe = self.settings.recipe if declared.uses_recipe(options) else None
        earlier = [self.fingerprint(name) for name in self.prerequisites(analysis)]
        return _digest((analysis, self.settings.seed, options, recipe, cohorts, earlier))

    @property
    def scores_fingerprint(self) -> str:
        """A digest of everything that the new samples' scores depend on."""
        assert self.new is not None
        used = [
            (self.fingerprint(name), self.finished[name].revision)
            for name in BUILDS_ON
            if name in self.results
        ]
        return _digest((self.fingerprint("classify"), used, _contents(self.new)))

    @property
    def data_fingerprint(self) -> str:
        """A digest of everything that the `records` depend on."""
        return _digest(self._cohort_digests)

    @cached_property
    def _cohort_digests(self) -> list[str]:
        pairs = zip(self.inputs, self.settings.choices, strict=True)
        return [
            _digest((_choices_digest(each, choices), self.design_for(each, choices)))
            for each, choices in pairs
        ]

    def _comes_along(self, analysis: str) -> bool:
        declared, settings = ANALYSES[analysis], self.settings
        by_default = declared.applies is not None and settings.analyses is None
        is_invited = declared.accompanies in settings.chosen if declared.accompanies else by_default
        return is_invited and not settings.lacks(analysis) and self.has_use_for(analysis)

    def _is_superseded(self, analysis: str) -> bool:
        return self.finished[analysis].revision < ANALYSES[analysis].revision

    def _is_current(self, analysis: str) -> bool:
        finished = self.finished.get(analysis)
        if finished is None or finished.fingerprint != self.fingerprint(analysis):
            return False
        return all(self._is_current(name) for name in self.prerequisites(analysis))


def _choices_digest(cohort: Input, choices: Choices) -> str:
    return _digest((*_contents(cohort), choices))


def _contents(each: Input) -> tuple[object, ...]:
    """Files count by their content, not their path. A file for each sample also gives its sample's name."""
    settings, sources = replace(each.settings, files=(), origin="", reference=""), each.cohort.sources
    name_samples = len(sources) >= len(each.cohort.samples)
    files = sorted(source.sha256 + (source.name if name_samples else "") for source in sources)
    return settings, files, each.derived.digest


def _digest(value: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()
