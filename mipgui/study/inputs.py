"""A cohort's files and data, which all of a study's comparisons share."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from mipgui.analyses.questions import questioned_dataset
from mipgui.data.cohort import Cohort
from mipgui.data.taxa import latin_genera
from mipgui.design.choices import Choices
from mipgui.design.dataset import Dataset
from mipgui.design.questions import SettledDesign
from mipgui.errors import InputError
from mipgui.jobs import Job, Workers
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.derived import Derived, names_for, tree_for

NEW_SAMPLES = "New samples"
"""The name of the input that holds them."""

# Enough for several comparisons, and for a choice that is tried and taken back.
_DATASETS_KEPT = 8


@dataclass(frozen=True, eq=False)
class Input:
    """A cohort's settings with what was read from its files, which is None until they have been."""

    settings: CohortSettings
    read: Cohort | None = None
    derived: Derived = field(default_factory=Derived)
    _datasets: dict[tuple[str, SettledDesign | None], Dataset] = field(
        default_factory=dict, init=False, repr=False
    )

    @property
    def name(self) -> str:
        return self.settings.name

    @cached_property
    def cohort(self) -> Cohort:
        """What was read, with the user's corrections to its sample sheet and with what was derived."""
        assert self.read is not None
        return self.settings.applied_to(self.derived.applied_to(self.read))

    @cached_property
    def genera(self) -> frozenset[str]:
        return latin_genera(self.cohort.features if self.read else ())

    def with_files_read(self) -> "Input":
        return self if self.read else replace(self, read=self.settings.read())

    def loaded(self, job: Job | None = None) -> "Input":
        """This input with its files read, and its names and its tree made, as far as it lacks them."""
        if job is None:
            with Workers() as workers:
                return self.loaded(Job(workers))
        settings, names, tree = self.settings, self.derived.names, self.derived.tree
        read = self.with_files_read().read
        assert read is not None
        if not settings.reference:
            names = None
        elif not (names and names.fits(read)):
            names = names_for({self.name: read}, settings.reference, settings.classifier, job)[self.name]
        if read.tree or not settings.build_tree:
            tree = None
        elif not (tree and tree.fits(read)):
            tree = tree_for(self.name, read, job)
        is_same = read is self.read and Derived(names, tree) == self.derived
        return self if is_same else replace(self, read=read, derived=Derived(names, tree))

    def dataset(self, choices: Choices, design: SettledDesign | None = None) -> Dataset:
        """The cohort as these choices analyse it, under the ``design`` of an earlier run. It is made once."""
        proposed = self._datasets.get((repr(choices), None))
        if proposed is not None and proposed.open_points.settled == design:
            return proposed
        key = repr(choices), design
        if (dataset := self._datasets.get(key)) is None:
            self._check_columns()
            dataset = questioned_dataset(self.name, self.cohort, choices, design)
            self._datasets[key] = dataset
            for oldest in list(self._datasets)[:-_DATASETS_KEPT]:
                self._datasets.pop(oldest, None)
        return dataset

    def _check_columns(self) -> None:
        settings = self.settings
        for columns, what in (
            (settings.types, "a type"),
            (settings.order, "an order"),
            (settings.read_as, "values"),
        ):
            for column in columns.keys() - set(self.cohort.metadata.columns):
                raise InputError(f"Cohort '{self.name}': there is no column '{column}' to give {what}.")
