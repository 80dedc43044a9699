"""From a cohort and the user's choices to the two groups that are compared."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mipgui.data.cohort import Cohort
from mipgui.data.copies import copy_codes
from mipgui.data.groups import Grouped, Groups, LeftOut
from mipgui.data.labels import folded, folded_cells, listed, spellings, value_codes, words_of
from mipgui.data.subjects import default_batch, default_subject, is_bookkeeping, link_units
from mipgui.data.taxa import is_organelle
from mipgui.errors import InputError

_YES = {"yes", "y", "true", "1", "positive", "pos"}
_NO = {"no", "n", "false", "0", "negative", "neg"}
_CONTROL_WORDS = {"control", "controls", "ctrl", "ctl", "healthy", "hc", "normal", "lean", "placebo", "sham"}
_CONTROL_WORDS |= {"untreated", "vehicle", "wt", "wild", "wildtype", "non", "nonibd", "unaffected"}
_OUTCOME_WORDS = {"diagnosis", "disease", "outcome", "label", "group", "status", "condition", "case", "tag"}
_OUTCOME_WORDS |= {"treatment", "phenotype", "class", "dx"}
_MOST_OUTCOME_VALUES = 6


def group_cohort(name: str, cohort: Cohort, groups: Groups) -> Grouped:
    """The cohort's cases and controls, with the units that cross-validation must not split."""
    where = f"Cohort '{name}'"
    cohort = with_assigned(_without_named_features(sorted_by_id(cohort), groups), groups, where)
    _check_choices(cohort, groups, where)
    shown = spellings(cohort.metadata[groups.outcome])
    if groups.drop_organelles:
        cohort = cohort.take_features(np.flatnonzero([not is_organelle(each) for each in cohort.features]))
    cohort, left_out = _select(cohort, groups)
    is_case = _has_value(cohort, groups.outcome, groups.case)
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


def suggest_groups(cohort: Cohort) -> Groups:
    """A first guess at the outcome and its two sides; what cannot be guessed soundly is left empty."""
    guesses = [_guess(cohort, column) for column in cohort.metadata.columns if not is_bookkeeping(column)]
    best = max((merit for merit, _ in guesses), default=0)
    leaders = [groups for merit, groups in guesses if merit == best]
    if best <= 0 or len(leaders) > 1:
        return Groups()
    # A site or sub-cohort can name its controls and part the samples just as a plain yes and no does.
    chosen = leaders[0]
    if chosen.case and chosen.control and not words_of(chosen.outcome) & _OUTCOME_WORDS:
        plain = [groups for _, groups in guesses if _is_yes_or_no(groups) and _agree(cohort, groups, chosen)]
        return plain[0] if len(plain) == 1 else chosen
    return chosen


def _is_yes_or_no(groups: Groups) -> bool:
    return bool(groups.case) and folded(groups.case[0]) in _YES


def _agree(cohort: Cohort, one: Groups, other: Groups) -> bool:
    """Whether two choices give the same cases and the same controls."""
    return all(
        (_has_value(cohort, one.outcome, own) == _has_value(cohort, other.outcome, theirs)).all()
        for own, theirs in ((one.case, other.case), (one.control, other.control))
    )


def _guess(cohort: Cohort, column: str) -> tuple[float, Groups]:
    """How much a column looks like the outcome, and the groups that it would give."""
    counts = outcome_values(cohort, column)
    values = [value for value, code in zip(counts, value_codes(counts), strict=True) if code >= 0]
    if not 2 <= len(values) <= _MOST_OUTCOME_VALUES or counts[values[1]] < 2:
        return 0, Groups()
    named = [value for value in values if words_of(value) & _CONTROL_WORDS]
    control = named or [value for value in values if folded(value) in _NO]
    case = [value for value in values if value not in control]
    titled = bool(words_of(column) & _OUTCOME_WORDS)
    if control and case and (named or titled or folded(case[0]) in _YES - {"1"}):
        merit = 1 + 2 * bool(named) + titled + (len(values) == 2 and bool(named or titled)) / 4
    elif titled:
        return 1.5, Groups(outcome=column)
    else:
        # It names no outcome, but is as likely to be one as a bare column of yes and no.
        return not words_of(column) & {"sex", "gender", "age"}, Groups()
    # Which of several diseases is the case, or which of several controls the control, is the user's call.
    sides = [tuple(side) if len(side) == 1 else () for side in (case, control)]
    return merit, Groups(outcome=column, case=sides[0], control=sides[1])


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


def _has_value(cohort: Cohort, column: str, values: Iterable[str]) -> np.ndarray:
    wanted = {folded(value) for value in values}
    return np.array([key in wanted for key in folded_cells(cohort.metadata[column])], dtype=bool)


def _select(cohort: Cohort, groups: Groups) -> tuple[Cohort, tuple[LeftOut, ...]]:
    """The samples in use, and the others under the first step that removed each."""
    samples = np.array(cohort.samples, dtype=object)
    compared = _has_value(cohort, groups.outcome, groups.case + groups.control)
    steps = [
        *(
            (f"with {column} other than {listed(values)}", _has_value(cohort, column, values))
            for column, values in sorted(groups.keep.items())
        ),
        ("excluded by name", ~np.isin(samples, groups.exclude)),
        (f"with no value for {groups.outcome}", compared | ~_has_value(cohort, groups.outcome, [""])),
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
    return f"{outcome} = {name}" if all(key in _YES | _NO or key.isdigit() for key in keys) else name
