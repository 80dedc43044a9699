"""From the start to the results, and what a change or a cancel does to them."""

import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from mipgui.analyses.classify import ClassifyOptions
from mipgui.errors import InputError
from mipgui.gui.help import DESIGNS
from mipgui.gui.pages.results.answer_card import AnswerCard
from mipgui.gui.steps import GROUPS, RESULTS, RUN, STEPS
from mipgui.gui.widgets.table_view import TableView
from mipgui.jobs import Progress
from mipgui.report.sections import cards
from tests.gui.screenshots import ROOT, illustrate
from tests.gui.user import settle, until


@pytest.mark.thorough
def test_the_example_takes_at_most_six_clicks(user, picks, tmp_path):
    """It also makes the tutorial's pictures."""
    window = user.window
    illustrate(window, "start")
    user.click("Try the example")
    for step in ("explore", "groups"):
        illustrate(window, step)
        user.click("Next")
    user.click("Next")
    illustrate(window, "run")
    early = []
    user.document.changed.connect(lambda: early.append(len(window.page.findChildren(AnswerCard))))
    user.click("Run")
    study = user.document.comparison
    assert user.clicks <= 5 and window.step == RESULTS and 0 < sorted(set(early))[1] < len(study.results)
    assert set(study.results) - {"named_tests"} == {
        "explore",
        "classify",
        "taxa",
        "biomarkers",
        "transfer",
        "across",
    }
    assert len(user.visible(AnswerCard)) == 6 and all(
        user.sees(each.sentence) for each in cards(study).values()
    )
    assert window.page.area.verticalScrollBar().maximum() == 0
    illustrate(window, "results")
    clicks = user.clicks

    user.tab("Biomarkers")
    drawn = len(user.figures())
    panel = next(table for table in user.visible(TableView) if "panel" in table.accessibleName().lower())
    user.pick_row(panel, 0)
    assert len(user.figures()) == drawn + 1
    illustrate(window, "biomarkers")
    user.click("Close")
    assert len(user.figures()) == drawn
    user.clicks = clicks
    picks.append(tmp_path / "report.html")
    user.click("Save the report…")
    assert user.clicks <= 6 and "Which bacteria differ?" in (tmp_path / "report.html").read_text("utf-8")


def test_three_dropped_files_take_at_most_ten_clicks_and_users_text_stays_text(user, files):
    hostile = "<b>ill</b> & $x_1$"
    files[1].write_text(files[1].read_text().replace("Disease", hostile))
    user.drop(*reversed(files))
    for button in ("Next", "Next", "Yes, all are separate", "Next", "Next"):
        user.click(button)
    user.click("Biomarkers")
    user.click("Run")
    assert user.clicks <= 10 and user.window.step == RESULTS and user.visible(AnswerCard)
    for step in STEPS:
        user.step(step)
    naming = [each for each in user.window.findChildren(QLabel) if hostile in each.text()]
    assert len(naming) >= 3 and {each.textFormat() for each in naming} == {Qt.TextFormat.PlainText}


def test_a_change_hides_what_it_outdates_and_changing_back_restores_it(user, saved):
    user.drop(saved)
    before = dict(user.document.comparison.results)
    said = cards(user.document.comparison)["classify"].sentence
    assert user.sees(said)
    user.step("Preprocess")
    user.click("Advanced")
    user.choose("Z-score", "By feature")
    user.step("Results", wait=False)
    assert not user.sees(said) and user.sees("Out of date")
    settle()
    assert not user.sees(said) and user.window.steps.buttons[RESULTS].mark == "outdated"
    user.step("Preprocess")
    user.choose("Z-score", "None")
    user.step("Results")
    assert user.sees(said) and user.document.comparison.results == before


def test_a_tab_that_is_left_half_built_adds_nothing_to_the_next(user, saved):
    user.drop(saved)
    tabs = user.window.page.tabs
    tabs.setCurrentIndex(1)
    tabs.setCurrentIndex(0)
    settle()
    assert user.visible(AnswerCard) and not user.figures() and not user.visible(TableView)


def test_other_groups_leave_no_result_on_show(user, saved):
    user.drop(saved)
    user.step("Groups")
    user.click(f"{user.document.current.choices.definition.control[0]}: Case", wait=False)
    user.step("Results")
    assert user.sees("Out of date") and not user.visible(AnswerCard) and not user.window.forward.isEnabled()


def test_cancel_keeps_what_had_finished_and_nothing_else(user, files):
    user.drop(*files)
    user.confirm()
    user.step("Run")
    user.click("Run", wait=False)
    until(lambda: user.document.comparison.results)
    user.click("Cancel")
    assert user.sees("cancelled") and "biomarkers" in user.document.comparison.pending
    user.step("Results")
    assert user.sees("Not run yet") and user.visible(AnswerCard)


def test_choices_are_locked_during_a_run(user, files, held_run):
    held_run.append(Progress("Fitting", 0.5, 120))
    user.drop(*files)
    user.confirm()
    user.step("Run")
    user.click("Run", wait=False)
    until(lambda: user.sees("about 2 minutes left"))
    user.step("Groups", wait=False)
    assert not user.control("Outcome").isEnabled()
    user.click("Show the run", wait=False)
    user.click("Cancel")
    user.step("Groups")
    assert user.control("Outcome").isEnabled()


def test_a_failed_run_says_why_and_leaves_the_study_as_it_was(user, files, monkeypatch):
    def fail(*arguments):
        raise InputError("A worker process stopped unexpectedly.")

    monkeypatch.setattr("mipgui.gui.runner.run_study", fail)
    user.drop(*files)
    user.confirm()
    user.step("Run")
    study = user.document.study
    user.click("Run")
    assert user.sees("A worker process stopped") and user.document.study is study
    assert user.window.forward.isEnabled()


@pytest.mark.parametrize(
    ("samples", "features", "count"),
    [(2, 3, lambda s, f: s + f), (8, 1, lambda s, f: 5 + s), (8, 3, lambda s, f: 7)],
    ids=["two samples", "one feature", "no variation"],
)
def test_a_degenerate_table_ends_in_results_or_a_reason(user, tmp_path, samples, features, count):
    lines = [["#OTU ID", *(f"S{s}" for s in range(samples))]]
    lines += [[f"OTU{f}", *(str(count(s, f)) for s in range(samples))] for f in range(features)]
    (tmp_path / "counts.tsv").write_text("\n".join(map("\t".join, lines)))
    sheet = [f"S{s},{'case' if s % 2 else 'control'}" for s in range(samples)]
    (tmp_path / "samples.csv").write_text("\n".join(["sample,group", *sheet]))
    user.drop(tmp_path / "counts.tsv", tmp_path / "samples.csv")
    user.click("Next")
    user.click("Next")
    user.choose("Outcome", "group")
    user.click("case: Case")
    user.confirm()
    user.click("Next")
    user.click("Next")
    user.click("Biomarkers")
    user.click("Run")
    refusal = user.window.keeper.wizard.runner.problem
    assert user.sees(refusal) if refusal else user.visible(AnswerCard)


def test_a_compared_recipe_is_carried_to_the_preprocess_page(user, saved):
    user.drop(saved)
    rows = user.document.comparison.results["compare"].discovery.rows
    user.tab("Compare")
    (use,) = user.buttons("Use this recipe")
    user.pick_row(use.parentWidget().table, 1)
    user.press(use)
    assert user.document.settings.recipe == rows[1].recipe and user.sees("picked from the comparison")


def test_the_keyboard_is_enough_and_every_control_has_a_name(user, saved):
    user.drop(saved)
    for step in range(len(STEPS)):
        user.keys(f"Ctrl+{step + 1}")
        assert user.window.step == step
        stops = [
            each
            for each in user.visible(QWidget)
            if each.focusPolicy() & Qt.FocusPolicy.TabFocus and each.isEnabled() and not each.focusProxy()
        ]
        visited = []
        for _ in stops:
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
            visited.append(QApplication.focusWidget())
        assert set(visited) == set(stops)
        assert all(
            each.accessibleName() or (isinstance(each, QAbstractButton) and each.text()) for each in stops
        )
        # The page comes first, then the footer, and then the list of steps.
        on_page = [user.window.page.isAncestorOf(each) for each in visited]
        assert on_page[0] and on_page.index(False) < visited.index(user.window.steps.buttons[0])


def test_every_step_has_help(user, saved):
    user.drop(saved)
    for step in STEPS:
        user.step(step)
        user.click("Help")
        guide = user.control(f"Help on {step}")
        assert guide.toPlainText().startswith(step)
        guide.window().close()


def test_every_common_design_has_help(user):
    for design in DESIGNS:
        next(each for each in user.window.findChildren(QAction) if each.text() == design).trigger()
        guide = user.control(f"Help on {design}")
        assert guide.toPlainText().startswith(design)
        guide.window().close()


def test_the_start_page_needs_no_scientific_library(tmp_path):
    script = (
        "import sys; from tests.gui.user import use_home; use_home(sys.argv[1])\n"
        "from mipgui.gui import app\n"
        "app.make_application(); window = app.Window(app.Workers(0)); window.show(); window.grab()\n"
        "print(sorted({'numpy', 'pandas', 'scipy', 'sklearn', 'matplotlib', 'numba'} & set(sys.modules)))"
    )
    run = subprocess.run(
        [sys.executable, "-c", script, tmp_path], capture_output=True, text=True, check=True, cwd=ROOT
    )
    assert run.stdout.strip() == "[]"


def test_two_comparisons_are_kept_and_only_the_changed_one_is_out_of_date(user, files, picks, tmp_path):
    user.window.take_files(files)
    settle()
    document = user.document
    quick = ClassifyOptions(others=(), repeats=1)
    document.set_settings(replace(document.settings, analyses=("classify",), options={"classify": quick}))
    user.window.go(GROUPS)
    assert not user.window.comparisons.isVisible()
    user.click("Add a comparison")
    assert user.window.comparisons.isVisible()
    document.change_comparison(name="Women")
    document.set_choices(document.current, replace(document.current.choices, keep={"sex": ("female",)}))
    settle()
    user.window.go(RUN)
    user.click("Run every comparison")
    assert user.window.step == RESULTS and user.sees("2 comparisons were run")
    sizes = [len(each.results["classify"].samples.ids) for each in document.comparisons]
    assert sizes[0] == 52 > sizes[1]

    document.set_settings(replace(document.settings, seed=1))
    picks.append(tmp_path / "two.mipgui")
    user.window.keeper.save()
    settle()
    user.window.keeper.open(tmp_path / "two.mipgui")
    settle()
    first, second = user.document.comparisons
    assert (first.name, first.pending, second.name, second.pending) == (
        "Comparison 1",
        (),
        "Women",
        ("classify",),
    )
    assert [len(each.finished["classify"].result.samples.ids) for each in (first, second)] == sizes
    user.window.comparisons.tabs.setCurrentIndex(1)
    settle()
    assert user.sees("Out of date")
