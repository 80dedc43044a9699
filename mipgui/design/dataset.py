"""A cohort with its design, and the part of both that goes into a fold."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from mipgui.data.cohort import Cohort
from mipgui.data.table import Table
from mipgui.data.variables import Variable
from mipgui.design.choices import Choices
from mipgui.design.cleaning import Cleaning
from mipgui.design.depth import READ_DEPTH, Thinning, thinning_for
from mipgui.design.design import Design
from mipgui.design.outcome import Outcome
from mipgui.design.questions import OpenPoints, asks_for_individuals
from mipgui.design.value_questions import ValueQuestion, questions_on
from mipgui.stats.implied_reads import as_reads, hides_depth


@dataclass(frozen=True, eq=False)
class Examples:
    """A table with its samples' design: what a model learns from, or is scored on."""

    table: Table
    design: Design

    def take(self, rows: np.ndarray) -> "Examples":
        """The samples picked by an index array or a mask."""
        return Examples(self.table.take_samples(rows), self.design.take(rows))


@dataclass(frozen=True)
class LeftOut:
    """The samples that one step of the selection removed."""

    reason: str
    samples: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Dataset:
    """A cohort ready for analysis: its selected samples alone, with samples and features sorted by id.

    ``valued`` has the columns whose values are used: a measured outcome, covariates, a factor and the time.
    They keep the samples that were left out for having no value there.
    """

    name: str
    cohort: Cohort
    design: Design
    choices: Choices
    left_out: tuple[LeftOut, ...] = ()
    cleaning: Cleaning = field(default_factory=Cleaning)
    open_points: OpenPoints = field(default_factory=OpenPoints)
    valued: tuple[Variable, ...] = ()
    unrarefied: Cohort | None = None
    """The cohort as it was before it was rarefied, where it was."""

    def __len__(self) -> int:
        return len(self.design)

    @property
    def outcome(self) -> Outcome:
        return self.design.outcome

    @cached_property
    def reads(self) -> csr_array:
        """The counts as whole reads, also where the table holds shares."""
        return as_reads(self.cohort.counts)

    @cached_property
    def hides_depth(self) -> bool:
        """Whether the table holds shares that were rounded too coarsely to tell `reads` from."""
        return hides_depth(self.cohort.counts)

    @cached_property
    def thinning(self) -> Thinning | None:
        """What makes read depth equal, where it goes with the outcome."""
        if not self.design.has_outcome or READ_DEPTH in self.choices.dismissed:
            return None
        return thinning_for(self.reads, self.outcome.strata, self.design.units)

    @cached_property
    def table(self) -> Table:
        """The counts that every model learns from and is scored on."""
        if self.thinning is None:
            return Table.of(self.cohort)
        return Table.of(replace(self.cohort, counts=self.thinning.applied(self.reads), measure="counts"))

    @cached_property
    def value_questions(self) -> list[ValueQuestion]:
        """What must be said about the sheet's values before anything is run."""
        time = self.design.time and self.design.time.name
        return [question for column in self.valued for question in questions_on(column, column.name == time)]

    @property
    def remarks(self) -> list[str]:
        """What was done with limits, codes and units. Of times only the order is used, so only gaps count."""
        time = self.design.time and self.design.time.name
        columns = [column.take(~column.known) if column.name == time else column for column in self.valued]
        return [remark for column in columns for remark in column.remarks]

    @property
    def awaits_answers(self) -> bool:
        """Whether the window has anything to ask before a run."""
        points = self.open_points
        is_asked = bool(points.questions or self.value_questions)
        return is_asked or asks_for_individuals(self.choices, self.design.findings, points)

    @property
    def examples(self) -> Examples:
        return Examples(self.table, self.design)

    def take(self, rows: np.ndarray) -> "Dataset":
        """The samples at these positions."""
        cohort, unrarefied = (
            self.cohort.take_samples(rows),
            self.unrarefied and self.unrarefied.take_samples(rows),
        )
        return replace(self, cohort=cohort, design=self.design.take(rows), unrarefied=unrarefied)
