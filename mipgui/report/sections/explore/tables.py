"""Table 1, and every test in one table."""

from collections.abc import Sequence

import pandas as pd

from mipgui.analyses.explore.result import DISTANCES, MEASURES, ContrastTest
from mipgui.analyses.explore.table_one import table_one as describe_cohort
from mipgui.data.phrases import listed
from mipgui.report.confounded import confounded_stamp
from mipgui.report.exhibits import TableExhibit
from mipgui.report.phrases import paragraph
from mipgui.report.sections.explore import sentences
from mipgui.report.sections.explore.view import View


def table_one(view: View) -> TableExhibit:
    table, shared = view.found.table_one, describe_cohort(view.dataset, for_sharing=True)
    return TableExhibit(
        key=view.key("table-1"),
        title="The cohort's characteristics",
        caption=paragraph(
            "Percentages are of those that have a value.",
            f"Not shown, for being empty or a list of names: {listed(table.skipped)}."
            if table.skipped
            else "",
        ),
        how_to_read="This is a paper's Table 1. It has no p-values, since what matters is how large a "
        "difference is. A variable that differs much between the groups could explain a difference in the "
        "microbiome: consider it as a covariate.",
        numbers=pd.DataFrame(table.rows, columns=["Variable", *table.groups]),
        shared=pd.DataFrame(shared.rows, columns=["Variable", *shared.groups]),
    )


def tests(views: Sequence[View]) -> TableExhibit | None:
    """None where nothing could be tested."""
    rows: list[tuple] = []
    for found in (view.found for view in views):
        rows += [
            (found.cohort, MEASURES[name], *_freedom_and_f(each.tests), None, each.p, each.adjusted_p, None)
            for name, each in found.diversity.items()
            if each.p is not None
        ]
        rows += [
            (
                found.cohort,
                DISTANCES[name],
                *_freedom_and_f(each.tests),
                each.r2,
                each.p,
                None,
                each.dispersion_p,
            )
            for name, each in found.ordinations.items()
            if each.p is not None
        ]
    if not rows:
        return None
    numbers = dict.fromkeys(["Pseudo-F", "PERMANOVA R²", "p", "Adjusted p", "Dispersion p"], float)
    frame = pd.DataFrame(rows, columns=["Cohort", "Measure", "df", *numbers]).astype(numbers)
    warnings = {view.found.cohort: confounded_stamp(view.found.confounded_with) for view in views}
    return TableExhibit(
        key="explore-tests",
        title="Tests of diversity and composition",
        caption=paragraph(
            "Each measure and distance against the outcome, by permutation under the cohort's design. The "
            "adjusted p allows for testing several measures of diversity.",
            sentences.OF_REPEATS if any(view.dataset.design.linked_by for view in views) else "",
            *(sentences.uneven(view.found) for view in views),
        ),
        how_to_read="R² is the share of the variation between samples that goes with the outcome; 1% to 5% "
        "is usual in people. A small dispersion p says that one group is more varied, which can also make "
        "PERMANOVA's p small. Bray-Curtis gives the answer: do not pick the distance with the best p.",
        numbers=frame.assign(Warning=frame["Cohort"].map(warnings)) if any(warnings.values()) else frame,
    )


def _freedom_and_f(tests: Sequence[ContrastTest]) -> tuple[str | None, float | None]:
    """Of the outcome. A result of an earlier version has neither."""
    return (f"{tests[0].df}, {tests[0].residual_df}", tests[0].f) if tests else (None, None)
