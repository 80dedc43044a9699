"""How many units a cohort needs."""

from mipgui.data.groups import Grouped
from mipgui.data.phrases import counted
from mipgui.errors import InputError

FEWEST_UNITS = 3
EXPLORATORY_BELOW = 10


def has_enough_units(cohort: Grouped) -> bool:
    """Whether the cohort can be cross-validated, with folds inside its folds."""
    return min(cohort.unit_counts) >= FEWEST_UNITS


def require_enough_units(cohort: Grouped) -> None:
    """Refuse a cohort that is too small to cross-validate, naming the short group."""
    if not has_enough_units(cohort):
        count, group = min(zip(cohort.unit_counts, (cohort.case_name, cohort.control_name), strict=True))
        raise InputError(
            f"{cohort.name}: the group '{group}' has only {count_in_words(cohort, count)}, and an analysis "
            f"needs {FEWEST_UNITS} in each group. Add samples, or choose other groups."
        )


def count_in_words(cohort: Grouped, count: int) -> str:
    """Such as "12 samples" or "3 independent units (by cage)"."""
    if cohort.subject:
        return f"{counted(count, 'independent unit')} (by {' and '.join(cohort.subject)})"
    return counted(count, "sample")
