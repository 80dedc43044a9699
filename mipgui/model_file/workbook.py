"""A panel's formula as an Excel workbook, which scores the shares that are pasted into it."""

import io
from pathlib import Path

import xlsxwriter
from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from mipgui.analyses.biomarkers import BiomarkersResult
from mipgui.analyses.formula import Formula, panel_formula
from mipgui.analyses.performance import Performance
from mipgui.data.phrases import counted
from mipgui.design.dataset import Dataset
from mipgui.design.measurement.outcome import Measurement
from mipgui.design.outcome import Outcome
from mipgui.files import write_atomically
from mipgui.jobs import Job
from mipgui.model_file.card import NOT_FOR, figure_text
from mipgui.preprocess.steps import SHARE_OFFSET
from mipgui.report import phrases
from mipgui.report.prediction import LAPSED
from mipgui.study.comparison import Comparison

_ROWS = 500
_HEADER = 4
"""The row of the sheet "Score" under which samples are pasted, from 0."""
_WHOLE = "$B$3"
_PASTE = (
    "Paste each sample's name, and the share of all its reads that each of these bacteria holds. An empty "
    "cell is 0. The sheet Formula has their sequences."
)


def write_formula(comparison: Comparison, path: Path, has_lapsed: bool, job: Job) -> None:
    """It holds the coefficients and their held-out figure, and nothing of any sample."""
    plan, result = comparison.plan("biomarkers"), comparison.result(BiomarkersResult)
    assert result is not None
    formula, performance = panel_formula(plan, result, job)
    file, outcome, trust = io.BytesIO(), plan.discovery.outcome, _trust(performance, has_lapsed)
    with xlsxwriter.Workbook(
        file, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    ) as book:
        _score_sheet(book, formula, outcome, trust)
        _formula_sheet(book, formula, outcome)
        about = book.add_worksheet("About")
        about.set_column(0, 0, 120, book.add_format({"text_wrap": True, "valign": "top"}))
        name = phrases.cohort_name(comparison, plan.discovery.name)
        about.write_column(0, 0, _about(formula, trust, plan.discovery, name))
    write_atomically(path, file.getvalue())


def _headings(formula: Formula, outcome: Outcome) -> list[str]:
    if outcome.kind == Measurement.kind:
        return [f"Predicted {outcome.column}"]
    return [f"Score for {name}" for name in (outcome.names[1:] if formula.is_logistic else outcome.names)]


def _trust(performance: Performance, has_lapsed: bool) -> str:
    warning = "" if performance.verdict.predicts else "Do not rely on these scores."
    return phrases.paragraph(
        f"This formula's own held-out figure is {figure_text(performance)}", LAPSED if has_lapsed else warning
    )


def _score_sheet(book: xlsxwriter.Workbook, formula: Formula, outcome: Outcome, trust: str) -> None:
    sheet, size, headings = book.add_worksheet("Score"), len(formula.members), _headings(formula, outcome)
    heading = book.add_format({"bold": True, "bottom": 1, "text_wrap": True})
    result = book.add_format({"num_format": "0.000", "bg_color": "#E6F4F1"})
    sheet.write_column(0, 0, [_PASTE, trust, "A whole sample is"])
    sheet.write_row(2, 1, [100, "100 for percentages, or 1 for proportions."])
    sheet.write_row(_HEADER, 0, ["Sample", *(member.name for member in formula.members), *headings], heading)
    sheet.set_column(0, 0, 20, book.add_format({"num_format": "@"}))
    sheet.set_column(1, size + len(headings), 16)
    sheet.set_row(_HEADER, 48)
    sheet.freeze_panes(_HEADER + 1, 1)
    for row in range(_HEADER + 1, _HEADER + 1 + _ROWS):
        shares = xl_range(row, 1, row, size)
        # Term by term, since spreadsheets differ in how they apply a function to a range.
        logs = [f"LOG10({xl_rowcol_to_cell(row, at)}/{_WHOLE}+{SHARE_OFFSET:f})" for at in range(1, size + 1)]
        for score in range(len(headings)):
            *weights, intercept = (
                f"Formula!{xl_rowcol_to_cell(4 + score, at, True, True)}" for at in range(1, size + 2)
            )
            total = "+".join([intercept, *map("*".join, zip(weights, logs, strict=True))])
            value = f"1/(1+EXP(-({total})))" if formula.is_logistic else total
            are_no_shares = f"OR(MIN({shares})<0,SUM({shares})>1.001*{_WHOLE})"
            cell = f'=IF(COUNTA({shares})=0,"",IF({are_no_shares},"not shares",{value}))'
            sheet.write_formula(row, 1 + size + score, cell, result, "")


def _formula_sheet(book: xlsxwriter.Workbook, formula: Formula, outcome: Outcome) -> None:
    sheet, members = book.add_worksheet("Formula"), formula.members
    rows = [
        ["Feature", *(member.name for member in members), "Intercept"],
        ["Id", *(member.id for member in members)],
        ["Lineage", *(member.lineage.text() for member in members)],
        ["Sequence", *(member.sequence for member in members)],
    ]
    for heading, weights, intercept in zip(
        _headings(formula, outcome), formula.weights.T, formula.intercepts, strict=True
    ):
        rows.append([heading, *weights.tolist(), intercept])
    for at, cells in enumerate(rows):
        sheet.write_row(at, 0, cells)
    sheet.set_column(0, 0, 24, book.add_format({"bold": True}))
    sheet.set_column(1, len(members) + 1, 24)


def _about(formula: Formula, trust: str, dataset: Dataset, cohort: str) -> list[str]:
    outcome = dataset.outcome
    rule = "The group with the highest score is called." if formula.weights.shape[1] > 1 else ""
    if formula.is_logistic:
        rule = (
            f"It then goes through the logistic function. Above 0.5 is called {outcome.names[1]}, which "
            "treats the groups as equally common."
        )
    return [
        f"A formula for {outcome.title}, from the first {counted(len(formula.members), 'feature')} of the "
        f"panel. It was fitted to {outcome.describe()}, from {cohort}.",
        phrases.paragraph(
            f"A score is the intercept plus each weight times log10(share + {SHARE_OFFSET:g}), with shares "
            "from 0 to 1.",
            rule,
        ),
        f"{trust} In each fold the panel was chosen and the formula fitted anew, without the "
        "samples that it then scored. The report's figure for the panel is that of another model.",
        f"Do not use it for: {NOT_FOR}",
    ]
