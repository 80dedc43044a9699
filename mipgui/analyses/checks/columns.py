"""Checks of the metadata columns that are no part of the design."""

from dataclasses import replace

import numpy as np

from mipgui.analyses.checks.check import Check
from mipgui.data.phrases import listed
from mipgui.data.variables import Numeric, Variable
from mipgui.design.dataset import Dataset
from mipgui.design.design import Design
from mipgui.design.evidence import words
from mipgui.design.evidence.association import association_p, rank_p
from mipgui.design.evidence.combined import as_two_factors
from mipgui.design.evidence.values import is_constant_within
from mipgui.design.measurements import measurements_of
from mipgui.design.questions import MOST_QUESTIONS, answered

COVARIATE_P = 0.01
ANY_COVARIATE_P = 0.05
# With fewer samples to a value, a column of words is an id or free text.
_SAMPLES_A_VALUE = 4
_STOOL = "stool feces faeces fecal faecal"
_OTHER_MATERIAL = "biopsy biopsies mucosa mucosal tissue swab saliva cecal caecal ileum colon rectum sigmoid"


def covariates(dataset: Dataset, is_discovery: bool) -> list[Check]:
    """The other metadata columns that go with the outcome, though no answer turns on them."""
    variables, design, choices = dataset.cohort.variables, dataset.design, dataset.choices
    asked = (column for question in dataset.open_points.questions for column in question.about)
    accounted = {choices.outcome, *choices.dismissed, *choices.covariates, *asked}
    accounted |= {finding.source for finding in design.findings}
    accounted.update(measurements_of(dataset.cohort, choices), as_two_factors(dataset))
    tests = {
        column: p
        for column in sorted(variables.keys() - accounted)
        if (p := _column_p(variables[column], design)) is not None
    }
    if not tests:
        return []
    # In a small study, not even a column that parts the groups wholly can reach the limit.
    limit = min(COVARIATE_P, ANY_COVARIATE_P / len(tests))
    linked = [column for column, p in tests.items() if p < limit or _parts_groups(variables[column], design)]
    if not linked:
        return [Check("covariates", "ok", "No other column follows the outcome", f"Tested: {listed(tests)}.")]
    restated = [column for column in linked if _restates_outcome(variables[column], design)]
    # What surely came before is the likeliest to be wanted.
    differing = sorted(
        set(linked) - set(restated), key=lambda name: (not words.mentions(words.PRIOR, name), name)
    )
    one_by_one = differing[:MOST_QUESTIONS] if is_discovery else []
    checks = [_came_before(column, dataset) for column in one_by_one]
    if rest := differing[len(one_by_one) :]:
        text = (
            f"A difference in the microbiome may come from {listed(rest)}, unless these follow from the "
            "outcome."
        )
        checks.append(Check("covariates", "note", f"The outcome also goes with {listed(rest, 3)}", text))
    if restated:
        text = (
            f"The outcome can be read off {listed(restated)}, taken as another name for it or a subtype of "
            "it."
        )
        checks.append(Check("restated", "note", "Another column mirrors the outcome", text))
    return checks


def readings(dataset: Dataset) -> list[Check]:
    """What was done with limits, codes and units in the columns that are used, and the order of time."""
    checks = []
    if remarks := dataset.remarks:
        checks.append(Check("values", "note", "Limits, codes or units among the values", " ".join(remarks)))
    if (time := dataset.design.time) is not None and time.order_is_evident:
        checks.append(Check("order", "ok", "The times are in order", f"{time.name}: {listed(time.levels)}."))
    return checks


def materials(dataset: Dataset) -> list[Check]:
    """Stool that is pooled with biopsies or swabs, unless the two are what is compared."""
    choices = dataset.choices
    for name, variable in dataset.cohort.variables.items():
        stool = tuple(level for level in variable.levels if words.mentions(_STOOL, level))
        others = [
            level
            for level in variable.levels
            if level not in stool and words.mentions(_OTHER_MATERIAL, level)
        ]
        if name in (choices.outcome, *choices.dismissed) or not stool or not others:
            continue
        if dataset.design.has_outcome and not dataset.outcome.take(variable.has(stool)).sizes.all():
            continue
        sizes = np.bincount(variable.codes[variable.known], minlength=len(variable.levels))
        counts = listed((f"{size:,} {level}" for level, size in zip(variable.levels, sizes, strict=True)), 4)
        text = (
            f"By {name} there are {counts}. Their bacteria differ more than a disease changes them, so "
            "it is usual to analyse one kind at a time."
        )
        fix = replace(choices, keep={**choices.keep, name: stool})
        return [
            Check("materials", "warning", "Stool is pooled with other samples", text, "Keep stool only", fix)
        ]
    return []


def _came_before(column: str, dataset: Dataset) -> Check:
    """Allowing for a result of the outcome takes the real effect away, so each column is asked about."""
    outcome, choices = dataset.outcome.column, dataset.choices
    text = (
        f"Did {column} come before {outcome}, or may it follow from it, as a symptom or its treatment "
        "does? Only "
        "what came before should be allowed for."
    )
    return Check(
        f"covariates:{column}",
        "warning",
        f"The outcome goes with {column}",
        text,
        "It came before",
        answered(choices, (column,), "covariate"),
        "It may follow from it",
        answered(choices, (column,), "none"),
    )


def _column_p(variable: Variable, design: Design) -> float | None:
    """A test of one column against the outcome's strata; None for a constant, an id or free text."""
    levels, strata = len(variable.levels), design.outcome.strata
    if words.mentions("id number no", variable.name) or words.names_only(words.INDIVIDUAL, variable.name):
        return None
    if levels > 2 and isinstance(variable, Numeric):
        return rank_p(variable.values, strata, design.units)
    testable = 2 <= levels <= len(design) / _SAMPLES_A_VALUE
    return association_p(variable.codes, strata, design.units) if testable else None


def _parts_groups(variable: Variable, design: Design) -> bool:
    is_complete = bool(variable.known.all()) and len(variable.levels) == len(design.outcome.names)
    return is_complete and is_constant_within(design.outcome.strata, variable.codes)


def _restates_outcome(variable: Variable, design: Design) -> bool:
    strata = np.where(variable.known, design.outcome.strata, -1)
    return (
        not words.mentions(words.PRIOR, variable.name)
        and is_constant_within(strata, variable.codes)
        and (len(variable.levels) - 1 < len(design) / _SAMPLES_A_VALUE)
    )
