"""A panel's workbook works out the formula's scores, and states that formula's own figure."""

import html
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from xlsxwriter.utility import xl_cell_to_rowcol

from mipgui.analyses.formula import panel_formula
from mipgui.analyses.panel import members_of, summed
from mipgui.data.simulation import simulate
from mipgui.model_file.workbook import write_formula
from tests.report import planted
from tests.simulated import comparison_of, finish, inline

FUNCTIONS = {"IF": lambda test, yes, no: yes if test else no, "OR": lambda *tests: any(tests), "COUNTA": len}
FUNCTIONS |= {"MIN": min, "SUM": sum, "EXP": np.exp, "log": np.log10}


def worked_out(formula, sheets):
    """A cell's formula, with the spreadsheet's functions and ranges as NumPy's."""

    def cells(sheet, place):
        (row, first), *last = map(xl_cell_to_rowcol, place.split(":"))
        line = sheets[sheet or "Score"][row]
        return np.array(line[first : last[0][1] + 1]) if last else line[first]

    text = html.unescape(formula).replace("LOG10", "log").replace("=0", "==0").replace("$", "")
    text = re.sub(r"(?:(\w+)!)?([A-Z]\d+(?::[A-Z]\d+)?)\b", r'cells("\1","\2")', text)
    return eval(text, FUNCTIONS | {"cells": cells})


@pytest.mark.parametrize("kind", planted.KINDS)
@pytest.mark.thorough
def test_pasted_percentages_get_the_formulas_scores(kind, tmp_path, monkeypatch):
    comparison = planted.study(kind).first
    formula, performance = panel_formula(
        comparison.plan("biomarkers"), comparison.results["biomarkers"], inline()
    )
    monkeypatch.setattr("mipgui.model_file.workbook.panel_formula", lambda *given: (formula, performance))
    write_formula(comparison, tmp_path / "a.xlsx", True, inline())
    assert "could be luck" in pd.read_excel(tmp_path / "a.xlsx", engine="calamine").iat[0, 0]
    assert planted.leaks([tmp_path / "a.xlsx"]) == {}
    book, table = (
        pd.read_excel(tmp_path / "a.xlsx", None, header=None, engine="calamine"),
        comparison.datasets[1].table,
    )
    sheets = {name: cells.to_numpy().tolist() for name, cells in book.items()}
    counts = summed(table, [members_of(member, table.features) for member in formula.members])
    sheets["Score"][5:] = [["pasted", *(100 * counts[4] / table.totals[4])]]
    page = zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml").decode()
    scores = [worked_out(text, sheets) for text in re.findall(r'<c r="[A-Z]6"[^>]*><f>(.*?)</f>', page)]
    assert scores == pytest.approx(np.ravel(formula.scores(table)[4]), abs=1e-9)
    assert f"{performance.estimate.value:.2f}" in sheets["Score"][1][0]


def test_the_formulas_figure_is_not_earned_by_picking_from_noise():
    def figure(effect):
        comparison = finish(comparison_of(simulate(1, 15, 15, 120, effect), analyses=("biomarkers",)))
        return panel_formula(comparison.plan("biomarkers"), comparison.results["biomarkers"], inline())[1]

    assert figure(3.0).verdict.signal and not figure(0.0).verdict.signal
