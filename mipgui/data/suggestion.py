"""A first guess at a cohort's outcome, cases and controls."""

from mipgui.data.cohort import Cohort
from mipgui.data.grouping import has_value, outcome_values
from mipgui.data.groups import Groups
from mipgui.data.labels import NO, YES, folded, value_codes, words_of
from mipgui.data.subjects import is_bookkeeping

_CONTROL_WORDS = {"control", "controls", "ctrl", "ctl", "healthy", "hc", "normal", "lean", "placebo", "sham"}
_CONTROL_WORDS |= {"untreated", "vehicle", "wt", "wild", "wildtype", "non", "nonibd", "unaffected"}
_OUTCOME_WORDS = {"diagnosis", "disease", "outcome", "label", "group", "status", "condition", "case", "tag"}
_OUTCOME_WORDS |= {"treatment", "phenotype", "class", "dx"}
_MOST_OUTCOME_VALUES = 6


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
    return bool(groups.case) and folded(groups.case[0]) in YES


def _agree(cohort: Cohort, one: Groups, other: Groups) -> bool:
    """Whether two choices give the same cases and the same controls."""
    return all(
        (has_value(cohort, one.outcome, own) == has_value(cohort, other.outcome, theirs)).all()
        for own, theirs in ((one.case, other.case), (one.control, other.control))
    )


def _guess(cohort: Cohort, column: str) -> tuple[float, Groups]:
    """How much a column looks like the outcome, and the groups that it would give."""
    counts = outcome_values(cohort, column)
    values = [value for value, code in zip(counts, value_codes(counts), strict=True) if code >= 0]
    if not 2 <= len(values) <= _MOST_OUTCOME_VALUES or counts[values[1]] < 2:
        return 0, Groups()
    named = [value for value in values if words_of(value) & _CONTROL_WORDS]
    control = named or [value for value in values if folded(value) in NO]
    case = [value for value in values if value not in control]
    titled = bool(words_of(column) & _OUTCOME_WORDS)
    if control and case and (named or titled or folded(case[0]) in YES - {"1"}):
        merit = 1 + 2 * bool(named) + titled + (len(values) == 2 and bool(named or titled)) / 4
    elif titled:
        return 1.5, Groups(outcome=column)
    else:
        # It names no outcome, but is as likely to be one as a bare column of yes and no.
        return not words_of(column) & {"sex", "gender", "age"}, Groups()
    # Which of several diseases is the case, or which of several controls the control, is the user's call.
    sides = [tuple(side) if len(side) == 1 else () for side in (case, control)]
    return merit, Groups(outcome=column, case=sides[0], control=sides[1])
