"""The outcome that is one of three or more groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.stats import rankdata

from mipgui.data.edits import under_new_names
from mipgui.data.labels import folded
from mipgui.data.phrases import listed
from mipgui.data.variables import Variable
from mipgui.design.outcome import Outcome
from mipgui.design.two_groups.outcome import TwoGroups, group_name
from mipgui.errors import InputError
from mipgui.options import option

# With more groups, 999 shuffles could not give any pair a p-value that survives the correction.
MOST_GROUPS = 10

CONTRASTS = {
    "pairs": "Every pair",
    "reference": "Each against the reference",
    "trend": "A trend, in this order",
}

Value = str | int | float
"""A value of a column, as a study file may write it."""


@dataclass(frozen=True, eq=False)
class ManyGroups(Outcome):
    """``values`` is each sample's position in ``names``, and ``contrasts`` a key of `CONTRASTS`."""

    kind = "several groups"

    contrasts: str = "pairs"

    @property
    def strata(self) -> np.ndarray:
        return self.values

    @property
    def matrix(self) -> np.ndarray:
        return np.equal.outer(self.values, np.arange(1, len(self.names))).astype(float)

    @property
    def title(self) -> str:
        return listed(self.names, MOST_GROUPS)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.names)), 2))

    @property
    def chosen_pairs(self) -> list[tuple[int, int]]:
        """Those of `pairs` that the user asked for."""
        return {"pairs": self.pairs, "reference": self.pairs[: len(self.names) - 1]}.get(self.contrasts, [])

    def describe(self) -> str:
        sizes = [f"{name} ({size:,})" for name, size in zip(self.names, self.sizes.tolist(), strict=True)]
        return f"{len(self):,} samples in {len(sizes)} groups: {listed(sizes, MOST_GROUPS)}"

    def higher_in(self, abundances: np.ndarray) -> int:
        """By the groups' mean ranks."""
        return int(self._mean_ranks(abundances).argmax())

    def stands_out(self, abundances: np.ndarray) -> tuple[int, bool]:
        """The highest group or the lowest, whichever lies further from the group next to it."""
        ranks = self._mean_ranks(abundances)
        gaps = np.diff(np.sort(ranks))
        return (int(ranks.argmax()), True) if gaps[-1] >= gaps[0] else (int(ranks.argmin()), False)

    def _mean_ranks(self, abundances: np.ndarray) -> np.ndarray:
        return np.bincount(self.values, rankdata(abundances), len(self.names)) / np.maximum(self.sizes, 1)


@dataclass(frozen=True, eq=False)
class Trend(ManyGroups):
    """Ordered groups as equal steps."""

    @property
    def matrix(self) -> np.ndarray:
        return self.values.astype(float)[:, None]

    def higher_in(self, abundances: np.ndarray) -> int:
        """The last group or the first."""
        return len(self.names) - 1 if (self.values - self.values.mean()) @ abundances > 0 else 0


def of_groups(column: str, names: Sequence[str], positions: np.ndarray, contrasts: str = "pairs") -> Outcome:
    """The outcome of the kind that suits this many groups, from each sample's position in ``names``."""
    if len(names) == 2:
        return TwoGroups(column, tuple(names), positions == 1)
    return ManyGroups(column, tuple(names), positions, contrasts)


def among(outcome: Outcome, groups: Sequence[int]) -> tuple[np.ndarray, Outcome]:
    """The mask of the samples in some of an outcome's groups, and their outcome, in the order given."""
    position_of = np.full(len(outcome.names), -1)
    position_of[list(groups)] = np.arange(len(groups))
    positions = position_of[outcome.strata]
    names = [outcome.names[group] for group in groups]
    return positions >= 0, of_groups(outcome.column, names, positions[positions >= 0])


@dataclass(frozen=True)
class Groups:
    """Which values of a column are each group. An inner list pools several values."""

    groups: tuple[Value | tuple[Value, ...], ...] = option(
        (), "Groups", "The values of the outcome that are compared. The first is the reference."
    )
    group_names: tuple[str, ...] = option(
        (), "Names of the groups", "Left empty, a group is named after its values."
    )
    contrasts: str = option(
        "pairs",
        "Compare",
        "What is tested beside the groups as a whole. The fewer the comparisons, the less each must pay for "
        "their number.",
        CONTRASTS,
    )

    @property
    def members(self) -> list[tuple[str, ...]]:
        """Each group's values."""
        return [tuple(map(str, each if isinstance(each, tuple) else [each])) for each in self.groups]

    def renamed(self, names: Mapping[str, str]) -> "Groups":
        members = [under_new_names(each, names) for each in self.members]
        if members == self.members:
            return self
        return Groups(
            tuple(each[0] if len(each) == 1 else each for each in members if each),
            tuple(name for name, each in zip(self.group_names, members, strict=False) if each),
            self.contrasts,
        )

    def check(self, variable: Variable) -> None:
        values = [value for group in self.members for value in group]
        # Every cohort may list the same groups. Where no value is left over, a missing one is no misspelling.
        if not values or (variable.known & ~self.covers(variable)).any():
            variable.require(values, "are the groups")
        keys = [folded(value) for value in values]
        if twice := dict.fromkeys(f"'{value}'" for value in values if keys.count(folded(value)) > 1):
            raise InputError(f"{listed(twice)} is listed twice. Put each value in one group.")
        if self.group_names and len(self.group_names) != len(self.groups):
            raise InputError(
                f"there are {len(self.groups)} groups but {len(self.group_names)} names. Give each group one."
            )
        names = list(self._present(variable).values())
        if not 2 <= len(names) <= MOST_GROUPS:
            raise InputError(
                f"choose from 2 to {MOST_GROUPS} groups among the values of '{variable.name}', not "
                f"{len(names)}. Its values are: {listed(variable.spellings)}."
            )
        if len(set(names)) < len(names):
            raise InputError("two groups have the same name. Give each its own.")

    def covers(self, variable: Variable) -> np.ndarray:
        return variable.has(value for group in self.members for value in group)

    def outcome(self, variable: Variable) -> Outcome:
        present = self._present(variable)
        positions = np.zeros(len(variable.codes), np.intp)
        for position, values in enumerate(present):
            positions[variable.has(values)] = position
        names = self.group_names or [group_name(variable, group) for group in self.members]
        absent = tuple(
            name for name, group in zip(names, self.members, strict=True) if not variable.has(group).any()
        )
        outcome = of_groups(variable.name, list(present.values()), positions, self.contrasts)
        return replace(outcome, absent=tuple(name for name in absent if name not in outcome.names))

    def _present(self, variable: Variable) -> dict[tuple[str, ...], str]:
        """The values and the name of each group that the column has, though its samples may be left out."""
        known = {folded(value) for value in variable.spellings}
        groups = [tuple(value for value in group if folded(value) in known) for group in self.members]
        names = self.group_names or [""] * len(groups)
        return {
            group: name or group_name(variable, group)
            for group, name in zip(groups, names, strict=True)
            if group
        }
