"""What a study tries to predict, and how a user defines it. Each kind implements both."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Protocol, Self

import numpy as np

from mipgui.data.variables import Variable


@dataclass(frozen=True, eq=False)
class Outcome(ABC):
    """Each sample's outcome.

    Attributes
    ----------
    kind : its key in `kinds.OUTCOMES`, and in a saved study
    column : the metadata column that it comes from
    names : the name of each of the `strata`, the reference first
    values : (samples,) in the form that this kind's models take
    absent : the names of groups that were listed with these, but that the column does not hold
    """

    kind: ClassVar[str]

    column: str
    names: tuple[str, ...]
    values: np.ndarray
    absent: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    @abstractmethod
    def strata(self) -> np.ndarray:
        """(samples,) int positions in ``names``, over which folds are balanced and figures are split."""

    @property
    @abstractmethod
    def matrix(self) -> np.ndarray:
        """(samples, columns) float: the outcome as the terms of a linear model, with no intercept."""

    @property
    def ranked(self) -> np.ndarray:
        """As `matrix`, for a test: a skewed number is evened out, so that its tail does not decide alone."""
        return self.matrix

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The pairs of strata that are also compared by themselves."""
        return []

    @property
    @abstractmethod
    def title(self) -> str:
        """Such as "Crohn's against healthy"."""

    @abstractmethod
    def describe(self) -> str:
        """Such as "20 cases (Crohn's) and 18 controls (healthy)"."""

    @abstractmethod
    def higher_in(self, abundances: np.ndarray) -> int:
        """The stratum in which these (samples,) values tend to be highest."""

    def stands_out(self, abundances: np.ndarray) -> tuple[int, bool]:
        """The stratum that these (samples,) values mark, and whether they do so by being high in it."""
        return self.higher_in(abundances), True

    def __len__(self) -> int:
        return len(self.values)

    @property
    def labels(self) -> list[str]:
        """Each sample's outcome as text."""
        return [self.names[stratum] for stratum in self.strata]

    @property
    def sizes(self) -> np.ndarray:
        """How many samples each stratum has."""
        return np.bincount(self.strata, minlength=len(self.names))

    @property
    def guessing(self) -> tuple[float, str]:
        """The accuracy that needs no data, and how it is had."""
        largest = "larger" if len(self.names) == 2 else "largest"
        return float(self.sizes.max() / len(self)), f"Always naming the {largest} group"

    def take(self, rows: np.ndarray) -> Self:
        """The samples picked by an index array or a mask."""
        return replace(self, values=self.values[rows])

    def pooled(self, others: Sequence["Outcome"]) -> Self:
        """This cohort's samples followed by those of others, which have the same strata."""
        return replace(self, values=np.concatenate([self.values, *(each.values for each in others)]))

    def count_units(self, units: np.ndarray) -> tuple[int, ...]:
        """How many of the (samples,) ``units`` hold a sample of each stratum."""
        return tuple(len(np.unique(units[self.strata == each])) for each in range(len(self.names)))


class Definition(Protocol):
    """How a column becomes an outcome: a frozen dataclass whose fields are keys of a ``[[cohort]]``."""

    def check(self, variable: Variable) -> None:
        """Raise InputError where it is unfinished, or does not fit the column."""

    def covers(self, variable: Variable) -> np.ndarray:
        """(samples,) whether each has an outcome."""

    def outcome(self, variable: Variable) -> Outcome:
        """The outcome of samples that are all covered."""

    def renamed(self, names: Mapping[str, str]) -> "Definition":
        """The same once the column's values have these new names, where "" is a value that has gone."""
