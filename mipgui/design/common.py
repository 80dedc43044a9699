"""The outcome that several cohorts have in common."""

from collections.abc import Sequence

import numpy as np

from mipgui.data.labels import folded
from mipgui.design.many_groups.outcome import ManyGroups, among
from mipgui.design.measurement.outcome import Measurement
from mipgui.design.outcome import Outcome
from mipgui.design.two_groups.suggestion import names_a_control
from mipgui.errors import InputError


def common_outcomes(outcomes: Sequence[Outcome]) -> list[tuple[np.ndarray, Outcome]]:
    """For each cohort, the mask of its samples in the groups that all have, and those samples' outcome.

    The outcomes are then of one kind, with their groups in one order. Raises InputError where none is shared.
    """
    numbers = [each for each in outcomes if isinstance(each, Measurement)]
    if 0 < len(numbers) < len(outcomes):
        raise InputError(
            f"One cohort's outcome is a number ({numbers[0].column}) and another's is groups. Choose the "
            "same kind of outcome in both."
        )
    if not any(isinstance(each, ManyGroups) or each.absent for each in outcomes):
        return [(np.ones(len(each), bool), each) for each in outcomes]
    widest = max(outcomes, key=lambda each: len(each.names))
    places = [group_places(widest, each) for each in outcomes]
    shared = [group for group in range(len(widest.names)) if all(group in own for own in places)]
    if len(shared) < 2:
        raise InputError("The cohorts have fewer than two groups in common.")
    return [among(each, [own[g] for g in shared]) for each, own in zip(outcomes, places, strict=True)]


def paired_by_order(first: Outcome, other: Outcome) -> list[tuple[str, str]]:
    """The names of groups that only their order makes the same.

    Cases are matched with cases under any name, unless one cohort's cases are the other's controls.
    """
    if isinstance(first, Measurement) or first.kind != other.kind or _are_told_apart(first, other):
        return []
    if len(first.names) != len(other.names):
        return []
    pairs = zip(first.names, other.names, strict=True)
    unnamed = [
        pair for pair in pairs if folded(pair[0]) != folded(pair[1]) and not all(map(names_a_control, pair))
    ]
    moved = {folded(one) for one, _ in unnamed} & {folded(two) for _, two in unnamed}
    if isinstance(first, ManyGroups):
        return [] if moved else unnamed
    return unnamed if len(moved) == 1 else []


def _are_told_apart(first: Outcome, other: Outcome) -> bool:
    """Whether one has a group that the other lists and lacks. Their order then says nothing."""
    return any(
        not _keys(one.names).isdisjoint(_keys(two.absent)) for one, two in ((first, other), (other, first))
    )


def _keys(names: Sequence[str]) -> set[str]:
    return set(map(folded, names))


def group_places(widest: Outcome, other: Outcome) -> dict[int, int]:
    """Where ``other`` has each group of ``widest``.

    Groups of one name are the same. Among as many groups, so are those that stand in the same place, if no
    name says otherwise; among fewer, only two references that are both named as controls.
    """
    keys, other_keys = ([folded(name) for name in each.names] for each in (widest, other))
    places = {at: other_keys.index(key) for at, key in enumerate(keys) if key in other_keys}
    in_order = len(keys) == len(other_keys) and all(at == place for at, place in places.items())
    if in_order and not _are_told_apart(widest, other):
        return {at: at for at in range(len(keys))}
    controls = names_a_control(widest.names[0]) and names_a_control(other.names[0])
    if controls and 0 not in places and 0 not in places.values():
        places[0] = 0
    if len(places) + len(_keys(other.names) & _keys(widest.absent)) < len(other_keys):
        raise InputError(
            f"The groups of one cohort ({', '.join(other.names)}) cannot be matched with another's "
            f"({', '.join(widest.names)}). Give the same group the same name in both."
        )
    return places
