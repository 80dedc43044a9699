"""Nothing that is meant to be passed on points at a person."""

import re
from dataclasses import replace
from functools import partial

import pandas as pd
import pytest

from mipgui.analyses.registry import ANALYSES
from mipgui.data.simulation import simulate
from mipgui.figures.layout.page import lay_out
from mipgui.figures.style import LIGHT, add_axes, name_rows, new_figure
from mipgui.model_file.export import export_model
from mipgui.report import rendering
from mipgui.report.exhibits import FigureExhibit, Section, TableExhibit
from mipgui.report.export import write_workbook
from mipgui.report.identities import GAP, Identities, Phrases
from mipgui.report.results import FOR_SHARING, report_sections, shared_sections, write_results
from mipgui.report.sharing import for_sharing
from mipgui.study.study import Study
from tests.report import planted
from tests.simulated import comparison_of, finish, inline


@pytest.mark.parametrize("kind", planted.KINDS)
@pytest.mark.thorough
def test_no_planted_id_age_or_path_is_in_what_is_shared(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(rendering, "DPI", 30)
    study, shared = planted.study(kind), tmp_path / FOR_SHARING
    record = study.first.records[0]
    assert {"duplicates", "shallow", "blanks"} <= {
        check.key for check in record.checks if check.level != "ok"
    }
    assert len(record.left_out) >= 2
    write_results(study, tmp_path, inline())
    write_workbook(shared_sections(study), shared / "tables.xlsx")
    files = [path for path in shared.rglob("*") if path.is_file()]
    assert {"report.html", "report.pdf", "taxa-table.csv", "data-depth.svg"} <= {path.name for path in files}
    assert planted.leaks([*files, tmp_path / "report.html"]) == {}
    # The same search does find them where they belong.
    private = ["study.mipgui", "study.toml", "results.json", "new-samples.html", "tables/data-left-out.csv"]
    assert len(planted.leaks(tmp_path / name for name in private)) == len(private)


def test_the_planted_studies_run_every_analysis():
    assert {name for kind in planted.KINDS for name in planted.study(kind).first.results} == set(ANALYSES)


def _labelled(samples, theme):
    figure = new_figure(theme, 3)
    axes = add_axes(figure, theme)
    name_rows(axes, samples)
    axes.set_xticks(range(len(samples)), samples)
    axes.set_title(f"The odd one is {samples[0]}")
    return figure


def test_an_exhibit_that_says_nothing_of_itself_cannot_leak():
    study = planted.study("two groups")
    samples, words = list(study.inputs[0].cohort.samples), {"title": "T", "how_to_read": ""}
    exhibits = (
        TableExhibit(key="rows", caption="", numbers=pd.DataFrame({"Who": samples, "Age": 50}), **words),
        TableExhibit(key="columns", caption="", numbers=pd.DataFrame([range(30)], columns=samples), **words),
        TableExhibit(
            key="taxa", caption=samples[1], numbers=pd.DataFrame({"Top": [f"in {samples[2]}"]}), **words
        ),
        FigureExhibit(
            key="dots", caption="", numbers=pd.DataFrame(), draw=partial(_labelled, samples), **words
        ),
    )
    (section,) = for_sharing(
        [Section("new", "New", "", (samples[3],), exhibits)], Identities(study.comparisons)
    )
    table, figure = section.exhibits
    assert section.summary[0] == GAP and "tables/rows.csv" in section.summary[1]
    assert table.caption.startswith(GAP) and table.numbers["Top"].tolist() == [f"in {GAP}"]
    lay_out(drawn := figure.draw(LIGHT))
    (axes,) = drawn.axes
    assert (axes.get_title(), axes.get_xticklabels() + axes.get_yticklabels()) == (
        f"The odd one is {GAP}",
        [],
    )


@pytest.mark.parametrize(
    "name_of", [lambda row: str(row + 1), lambda row: "Smith" + "abcde"[row % 5] * (row // 5 + 1)]
)
def test_ids_that_look_like_counts_or_words_go_and_the_counts_stay(name_of):
    cohort = simulate(0, 12, 12, 30, 2.0, repeats=2)
    samples, counts = tuple(map(name_of, range(48))), cohort.counts.tolil()
    counts[7] = counts[6]
    metadata = cohort.metadata.drop(columns="subject").set_axis(list(samples))
    cohort = replace(cohort, samples=samples, metadata=metadata, counts=counts.tocsr())
    study = Study((finish(comparison_of(cohort, analyses=("explore",))),))

    def findings(made):
        tables = [
            each.numbers
            for section in made
            for each in section.exhibits
            if each.key.startswith("data-checks")
        ]
        return dict(pd.concat(tables)[["Check", "Finding"]].to_numpy())

    whole, shared = findings(report_sections(study)), findings(shared_sections(study))
    assert samples[7] in whole["Duplicate samples"]
    assert shared["Duplicate samples"].startswith(f"These have exactly the same counts: {GAP}. They")
    assert shared["The groups are not too lopsided"] == "24 samples against 24."


def test_an_open_question_quotes_nobodys_value(tmp_path):
    cohort = simulate(0, 12, 12, 30, 3.0)
    is_case = cohort.metadata["diagnosis"] == "case"
    scores = [f"{20 + row + 40 * case}.3719" for row, case in enumerate(is_case)]
    cohort = replace(cohort, metadata=cohort.metadata.assign(storage_days=scores))
    study = Study((finish(comparison_of(cohort, analyses=("classify",))),))
    export_model(study, study.first, tmp_path / "a.mipmodel")
    texts = [
        str([(part.summary, part.card) for part in made(study)])
        for made in (report_sections, shared_sections)
    ]
    assert study.first.results["classify"].headline.performance.verdict.kind == "depends"
    assert [bool(re.search(r"\d\d\.37", text)) for text in texts] == [True, False]
    assert f"storage_days is {GAP} in control" in texts[1] and planted.leaks([tmp_path / "a.mipmodel"]) == {}


def test_table_one_gives_no_one_persons_value():
    exhibits = {
        each.key: each for part in shared_sections(planted.study("two groups")) for each in part.exhibits
    }
    table = exhibits["explore-1-table-1"].numbers.set_index("Variable")["All"]
    assert table["\N{EM SPACE}Rarer values"].startswith("2 (")
    assert table["born, first to last"] == "1987"


def test_a_phrase_is_found_only_as_whole_words():
    phrases = Phrases(["12", "S-1", "P 7.b"])
    assert phrases.masked("12, S-1 and P 7.b; S-1_R1.fq") == f"{GAP}; {GAP}_R1.fq"
    assert not phrases.occur_in("0.12, 12.5, 12,000, 112, S-10 and P 7.bc")


@pytest.mark.parametrize("cell", ["95 %", "(95)", "~ 95", "95.0 %"])
def test_a_number_with_signs_around_it_takes_no_figure_out_of_the_report(cell):
    cohort = simulate(0, 6, 6, 20, 0.0)
    cohort = replace(cohort, metadata=cohort.metadata.assign(purity=[cell, *["80 %"] * 11]))
    text = "a 95% interval, from 95.0"
    assert Identities([comparison_of(cohort)]).masked(text) == text
