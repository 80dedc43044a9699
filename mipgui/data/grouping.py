"""From a cohort and the user's choices to the two groups that are compared."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mipgui.data.cohort import Cohort
from mipgui.data.copies import copy_codes
from mipgui.data.groups import Grouped, Groups, LeftOut
from mipgui.data.labels import NO, YES, folded, folded_cells, spellings, value_codes
from mipgui.data.phrases import listed
from mipgui.data.subjects import default_batch, default_subject, link_units
from mipgui.data.taxa import is_organelle
from mipgui.errors import InputError


def group_cohort(name: str, cohort: Cohort, groups: Groups) -> Grouped:
    """The cohort's cases and controls, with the units that cross-validation must not split."""
    where = f"Cohort '{name}'"
    cohort = with_assigned(_without_named_features(sorted_by_id(cohort), groups), groups, where)
    _check_choices(cohort, groups, where)
    shown = spellings(cohort.metadata[groups.outcome])
    if groups.drop_organelles:
        cohort = cohort.take_features(np.flatnonzero([not is_organelle(each) for each in cohort.features]))
    cohort, left_out = _select(cohort, groups)
    is_case = has_value(cohort, groups.outcome, groups.case)
    for side, members in (("cases", is_case), ("controls", ~is_case)):
        if not members.any():
            steps = "; ".join(f"{len(step.samples):,} {step.reason}" for step in left_out)
            raise InputError(f"{where}: no {side} are left. Left out: {steps}. Leave out fewer samples.")
    metadata = cohort.metadata
    subject = default_subject(metadata, groups.outcome, is_case) if groups.subject is None else groups.subject
    batch = (
        default_batch(metadata, groups.outcome, is_case, subject) if groups.batch is None else groups.batch
    )
    links = [copy_codes(cohort), *(value_codes(metadata[column]) for column in subject)]
    return Grouped(
        name=name,
        cohort=cohort,
        groups=groups,
        is_case=is_case,
        units=link_units(links, len(is_case)),
        case_name=_group_name(groups.outcome, groups.case, shown),
        control_name=_group_name(groups.outcome, groups.control, shown),
        subject=subject,
        batch=batch,
        left_out=left_out,
    )


def sorted_by_id(cohort: Cohort) -> Cohort:
    """The cohort in the one order that does not depend on its files."""
    rows = sorted(range(len(cohort.samples)), key=cohort.samples.__getitem__)
    columns = sorted(range(len(cohort.features)), key=lambda column: cohort.features[column].id)
    return cohort.take_samples(rows).take_features(columns)


def _named_columns(groups: Groups) -> list[str]:
    return [groups.outcome, *(groups.subject or ()), *(groups.batch or ()), *groups.covariates, *groups.keep]


def _without_named_features(cohort: Cohort, groups: Groups) -> Cohort:
    """The cohort with any feature that the groups name as a column moved to its metadata."""
    named = {folded(column): column for column in _named_columns(groups) if column}
    moved = {at: named[key] for at, each in enumerate(cohort.features) if (key := folded(each.id)) in named}
    if not moved:
        return cohort
    metadata = cohort.metadata.copy()
    for at, column in moved.items():
        if column not in metadata.columns:
            metadata[column] = [f"{value:.15g}" for value in cohort.counts[:, [at]].toarray().ravel()]
    note = f"Not analysed as microbes, because the groups use them: {listed(moved.values())}."
    cohort = replace(cohort, metadata=metadata, notes=(*cohort.notes, note))
    return cohort.take_features([at for at in range(len(cohort.features)) if at not in moved])


def outcome_values(cohort: Cohort, column: str) -> dict[str, int]:
    """How many samples have each value of a column, the commonest first and under its commonest spelling."""
    _check_columns(cohort, [column], "Metadata")
    counts = Counter(folded_cells(cohort.metadata[column]))
    shown = spellings(cohort.metadata[column])
    return {shown[key]: counts[key] for key in sorted(shown, key=lambda key: (-counts[key], key))}


def with_assigned(cohort: Cohort, groups: Groups, where: str) -> Cohort:
    """The cohort with the labels typed in the window filled into its outcome column."""
    if not groups.assigned or not groups.outcome:
        return cohort
    _check_samples(cohort, groups.assigned, f"{where}: cannot label")
    metadata = cohort.metadata.copy()
    cells = metadata.get(groups.outcome, [""] * len(cohort.samples))
    metadata[groups.outcome] = [
        groups.assigned.get(sample, cell) for sample, cell in zip(cohort.samples, cells, strict=True)
    ]
    return replace(cohort, metadata=metadata)


def _check_choices(cohort: Cohort, groups: Groups, where: str) -> None:
    if not groups.outcome:
        raise InputError(f"{where}: choose the outcome column. {_columns_on_offer(cohort)}")
    others = [*(groups.subject or ()), *(groups.batch or ()), *groups.covariates]
    _check_columns(cohort, _named_columns(groups), where)
    if groups.outcome in others:
        raise InputError(
            f"{where}: '{groups.outcome}' is the outcome, so it cannot also be a subject, batch or covariate."
        )
    _check_samples(cohort, groups.exclude, f"{where}: cannot leave out")
    wanted = [(groups.outcome, groups.case, "are cases"), (groups.outcome, groups.control, "are controls")]
    for column, values, role in wanted + [
        (column, values, "to keep") for column, values in groups.keep.items()
    ]:
        offer = f"Its values are: {listed(outcome_values(cohort, column))}."
        if not values:
            raise InputError(f"{where}: choose which values of '{column}' {role}. {offer}")
        known = set(folded_cells(cohort.metadata[column]))
        if unknown := [f"'{value}'" for value in values if folded(value) not in known]:
            raise InputError(f"{where}: no sample has {listed(unknown)} in the column '{column}'. {offer}")
    if both := [f"'{value}'" for value in groups.case if folded(value) in map(folded, groups.control)]:
        raise InputError(f"{where}: {listed(both)} cannot be both case and control. Put it on one side.")


def _check_columns(cohort: Cohort, columns: Iterable[str], where: str) -> None:
    for column in columns:
        if column not in cohort.metadata.columns:
            raise InputError(f"{where}: there is no column '{column}'. {_columns_on_offer(cohort)}")


def _columns_on_offer(cohort: Cohort) -> str:
    if not len(cohort.metadata.columns):
        return "There is no metadata: add a file with a row for each sample."
    return f"The metadata's columns are: {listed(cohort.metadata.columns, 40)}."


def _check_samples(cohort: Cohort, samples: Iterable[str], problem: str) -> None:
    if unknown := sorted(set(samples) - set(cohort.samples)):
        raise InputError(
            f"{problem} {listed(unknown)}: the table has no such sample. Its samples are: "
            f"{listed(cohort.samples)}."
        )


def has_value(cohort: Cohort, column: str, values: Iterable[str]) -> np.ndarray:
    """(samples,) whether each has one of these values, however it is spelled."""
    wanted = {folded(value) for value in values}
    return np.array([key in wanted for key in folded_cells(cohort.metadata[column])], dtype=bool)


def _select(cohort: Cohort, groups: Groups) -> tuple[Cohort, tuple[LeftOut, ...]]:
    """The samples in use, and the others under the first step that removed each."""
    samples = np.array(cohort.samples, dtype=object)
    compared = has_value(cohort, groups.outcome, groups.case + groups.control)
    steps = [
        *(
            (f"with {column} other than {listed(values)}", has_value(cohort, column, values))
            for column, values in sorted(groups.keep.items())
        ),
        ("excluded by name", ~np.isin(samples, groups.exclude)),
        (f"with no value for {groups.outcome}", compared | ~has_value(cohort, groups.outcome, [""])),
        ("in neither group", compared),
        ("with no reads", cohort.depths > 0),
    ]
    kept = np.ones(len(samples), dtype=bool)
    left_out = []
    for reason, passes in steps:
        if (kept & ~passes).any():
            left_out.append(LeftOut(reason, tuple(samples[kept & ~passes])))
        kept &= passes
    return cohort.take_samples(np.flatnonzero(kept)), tuple(left_out)


def _group_name(outcome: str, values: Iterable[str], shown: dict[str, str]) -> str:
    """A group's values, with the column's name where they say nothing alone, as "1" and "Yes" do."""
    keys = dict.fromkeys(folded(value) for value in values)
    name = " + ".join(shown.get(key, "(blank)") for key in keys)
    return f"{outcome} = {name}" if all(key in YES | NO or key.isdigit() for key in keys) else name
