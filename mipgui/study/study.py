"""A study: some cohorts, and the comparisons that are made in them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from mipgui.design.choices import Choices
from mipgui.errors import InputError
from mipgui.jobs import Job
from mipgui.study.comparison import Comparison
from mipgui.study.inputs import Input


@dataclass(frozen=True, eq=False)
class Study:
    """Every comparison has the same ``inputs``. ``notes`` says what could not be read of a saved study."""

    comparisons: tuple[Comparison, ...] = field(default_factory=lambda: (Comparison(),))
    notes: tuple[str, ...] = ()

    @property
    def inputs(self) -> tuple[Input, ...]:
        return self.first.inputs

    @property
    def first(self) -> Comparison:
        return self.comparisons[0]

    @property
    def reported(self) -> tuple[Comparison, ...]:
        """The comparisons that the report covers."""
        return tuple(each for each in self.comparisons if each.reported and each.results)

    @property
    def spelled_out(self) -> "Study":
        """The study with every design that a run settled on written into its choices, for a study file."""
        return replace(self, comparisons=tuple(comparison.spelled_out for comparison in self.comparisons))

    def with_inputs(self, inputs: Iterable[Input]) -> "Study":
        inputs = tuple(inputs)
        return replace(self, comparisons=tuple(replace(each, inputs=inputs) for each in self.comparisons))

    def with_comparison(self, comparison: Comparison) -> "Study":
        """The study with this comparison in place of the one of its name."""
        comparisons = (comparison if each.name == comparison.name else each for each in self.comparisons)
        return replace(self, comparisons=tuple(comparisons))

    def loaded(self, job: Job | None = None) -> "Study":
        """The study with the files read that its inputs name."""
        inputs = self.inputs
        if job and job.workers.processes > 1 and sum(each.read is None for each in inputs) > 1:
            choices = zip(*(comparison.settings.choices for comparison in self.comparisons), strict=True)
            tasks = [partial(_read_ahead, *pair) for pair in zip(inputs, choices, strict=True)]
            inputs = tuple(job.map("Reading the cohorts", tasks))
        return self.with_inputs(each.loaded(job) for each in inputs)


def _read_ahead(cohort: Input, choices: Iterable[Choices]) -> Input:
    """An input with its files read and its designs proposed. What is wrong is left to be met in its turn."""
    if cohort.read is None:
        with suppress(InputError):
            cohort = cohort.with_files_read()
            if not (cohort.settings.reference or cohort.settings.build_tree):
                for chosen in choices:
                    cohort.dataset(chosen)
    return cohort
