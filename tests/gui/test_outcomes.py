"""Three or more groups and a number, from dropped files to the report."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mipgui.analyses.classify import ClassifyOptions
from mipgui.design.many_groups.outcome import Groups
from mipgui.design.measurement.outcome import AsNumber, Threshold
from mipgui.gui.steps import RESULTS
from tests.gui.screenshots import check
from tests.gui.test_screenshots import on_linux


def choose_outcome(user, files, column):
    user.drop(*files)
    user.step("Groups")
    user.choose("Outcome", column)


def definition(user):
    return user.document.drafts[0].choices.definition


def test_two_groups_show_no_choice_of_kind(user, files):
    choose_outcome(user, files, "diagnosis")
    assert user.buttons("Disease: Case") and not user.buttons("Two groups")


def test_groups_are_ordered_pooled_named_and_left_out(user, files):
    choose_outcome(user, files, "subtype")
    assert definition(user) == Groups(("Healthy", "Type 1", "Type 2"))
    user.menu(user.control("Change Type 2"), "Make it the reference")
    user.type("Name of Type 1", "Mild")
    assert user.document.drafts[0].dataset.outcome.names == ("Type 2", "Healthy", "Mild")
    user.click("Two groups")
    assert user.buttons("Healthy: Control")[0].isChecked()
    user.click("Several groups")
    user.menu(user.control("Change Type 1"), "Pool with Type 2")
    assert definition(user) == Groups((("Type 2", "Type 1"), "Healthy"))
    user.menu(user.control("Change Type 2 + Type 1"), "Split")
    user.menu(user.control("Change Type 1"), "Leave out")
    user.click("Add Type 1 as a group")
    assert definition(user) == Groups(("Type 2", "Healthy", "Type 1"))


def test_a_test_cohort_s_groups_are_never_matched_by_their_proposed_order(user, files):
    user.drop(*files)
    user.click("Add a test cohort")
    user.drop(files[0].parent)
    user.step("Groups")
    for cohort in ("cohort (discovery)", "cohort 2"):
        user.tab(cohort)
        user.choose("Outcome", "subtype")
        user.confirm()
    assert not user.sees("the names that they have")
    user.type("Name of Type 1", "Severe")
    assert user.sees("the names that they have") and not user.window.forward.isEnabled()
    assert "the names that they have" in user.document.questions_obstacle()
    user.type("Name of Type 1", "Type 1")
    assert not user.sees("the names that they have")


def test_the_comparisons_are_chosen_beside_the_groups_and_outlast_an_edit(user, files):
    choose_outcome(user, files, "subtype")
    user.choose("Compare", "Each against the reference")
    user.menu(user.control("Change Type 2"), "Make it the reference")
    assert definition(user) == Groups(("Type 2", "Healthy", "Type 1"), (), "reference")
    assert user.document.drafts[0].dataset.outcome.chosen_pairs == [(0, 1), (0, 2)]


def test_one_click_turns_combined_groups_into_two_factors(user, files):
    sheet = pd.read_csv(files[1], sep=None, engine="python")
    sheet["arm"] = np.resize(["WT_chow", "WT_HFD", "KO_chow", "KO_HFD"], len(sheet))
    sheet.to_csv(files[1], sep="\t" if files[1].suffix == ".tsv" else ",", index=False)
    choose_outcome(user, files, "arm")
    user.click("Mainly KO vs WT")
    design = user.document.drafts[0].dataset.design
    assert (design.outcome.names, set(design.factor.levels)) == (("WT", "KO"), {"chow", "HFD"})
    assert not user.buttons("Mainly")


def test_a_number_is_cut_in_one_move(user, files):
    choose_outcome(user, files, "pH")
    assert definition(user) == AsNumber(True) and user.control("Histogram of the outcome").image
    user.click("Cut in two")
    assert min(user.document.drafts[0].dataset.outcome.sizes) > 20
    user.type("Cut at", "6,25")
    user.type("Cut at", "high")
    assert definition(user) == Threshold(6.25) and user.control("Cut at").text() == "6.25"
    user.type("Cut at", "20")
    assert user.sees("leaves every sample on one side")


@on_linux
@pytest.mark.parametrize(
    ("column", "name", "answer", "exhibit"),
    [
        ("subtype", "several-groups", "Healthy can be told from Type 1 and from Type 2", "Confusion matrix"),
        ("pH", "number", "the microbiome goes with pH", "Predicted against observed"),
    ],
)
def test_from_files_to_the_report(user, files, picks, tmp_path, column, name, answer, exhibit):
    choose_outcome(user, files, column)
    check(user.window.page, f"{name}-groups")
    settings = user.document.settings.with_options("classify", ClassifyOptions(others=(), repeats=1))
    user.document.set_settings(replace(settings, analyses=("classify",)))
    user.confirm()
    user.step("Run")
    user.click("Run")
    user.tab("Classify")
    assert user.window.step == RESULTS and user.sees(answer) and user.figures()
    assert user.window.page.area.horizontalScrollBar().maximum() == 0
    check(user.window.page, f"{name}-results")
    picks.append(tmp_path / "report")
    user.click("Save the report…")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert answer in report and exhibit in report
