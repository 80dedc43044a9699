"""What a reviewer would ask about a cohort before believing any result from it."""

from collections.abc import Sequence

from mipgui.analyses.checks import contents, design
from mipgui.analyses.checks.check import Check
from mipgui.analyses.confounders import find_confounders
from mipgui.data.groups import Grouped

__all__ = ["Check", "run_checks"]

_URGENCY = ("warning", "note", "ok")


def run_checks(
    grouped: Grouped, others: Sequence[Grouped] = (), is_discovery: bool = True
) -> tuple[Check, ...]:
    """Every check of one cohort, warnings first; ``others`` are the rest of the study's cohorts."""
    confounders = find_confounders(grouped)
    checks = [
        design.group_sizes(grouped),
        design.subjects(grouped),
        *design.batches(grouped, confounders),
        design.read_depth(grouped, confounders),
        *design.covariates(grouped, is_discovery),
        *contents.duplicates(grouped, others),
        contents.blanks(grouped),
        *contents.shallow_samples(grouped),
        *contents.organelles(grouped),
        design.balance(grouped),
        design.other_cohorts(others),
    ]
    return tuple(sorted(checks, key=lambda check: _URGENCY.index(check.level)))
