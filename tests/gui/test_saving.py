"""Saved studies, recovery after a kill, and exports."""

import os
import shutil
import subprocess
import sys
import time
import zipfile

import msgspec
import pandas as pd
import pytest
from PIL import Image
from PySide6.QtGui import QGuiApplication

from mipgui.gui.recovery import Abandoned, Recovery, abandoned_studies
from mipgui.gui.steps import RESULTS
from mipgui.gui.window import Window
from mipgui.jobs import Workers
from mipgui.study.storage.saved import open_study
from mipgui.study.study_file import read_study_file
from tests.gui.screenshots import ROOT
from tests.gui.user import settle


def kill(moment, tmp_path, *paths):
    command = [sys.executable, "-m", "tests.gui.killed", tmp_path / "home", moment, *paths]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        try:
            assert process.stdout.readline() == "now\n"
            assert abandoned_studies() == [], "The work of a window that is still open was offered"
        finally:
            process.kill()


def encoded(results):
    return msgspec.json.decode(msgspec.json.encode(results, enc_hook=lambda number: number.item()))


@pytest.mark.thorough
def test_a_kill_during_a_run_loses_no_finished_analysis(user, files, tmp_path):
    kill("run", tmp_path, *files)
    user.step("Start")
    user.click("Recover")
    assert len(user.document.comparison.results) == 1 and user.window.step == RESULTS
    assert user.window.isWindowModified() and abandoned_studies() == []


@pytest.mark.thorough
def test_a_kill_during_a_save_loses_neither_the_saved_study_nor_the_change(user, saved, picks, tmp_path):
    before = saved.read_bytes()
    kill("save", tmp_path, saved)
    assert saved.read_bytes() == before
    user.step("Start")
    user.click("Recover")
    assert user.document.settings.seed == 77
    assert user.document.comparison.finished.keys() == open_study(saved).first.finished.keys()
    user.keys("Ctrl+S")
    assert open_study(saved).first.settings.seed == 77


def test_recovered_work_is_not_saved_over_a_file_that_has_changed_since(user, saved, picks, tmp_path):
    Recovery(saved_at=saved).keep(open_study(saved), "finished")
    saved.write_text("later work")
    os.utime(saved, (time.time() + 60,) * 2)
    user.step("Start")
    user.click("Recover")
    picks.append(tmp_path / "recovered.mipgui")
    user.keys("Ctrl+S")
    assert saved.read_text() == "later work" and open_study(tmp_path / "recovered.mipgui").first.results


def test_work_that_was_saved_under_a_new_name_is_not_recovered_into_the_old_file(user, saved, tmp_path):
    recovery, copy = Recovery(tmp_path / "copy", saved), Abandoned(tmp_path / "copy", "finished", None)
    recovery.keep(open_study(saved), "finished")
    assert copy.saved_at == saved
    recovery.note_saved(tmp_path / "other.mipgui")
    assert copy.saved_at is None
    recovery.clear()


def test_recovered_work_is_discarded_only_when_the_user_is_sure(user, saved):
    recovery = Recovery()
    recovery.keep(open_study(saved), "Mice")
    del recovery
    user.step("Start")
    for reply, left in (("Cancel", 1), ("Discard", 0)):
        assert user.sees("“Mice”")
        user.when_asked(reply)
        user.click("Discard")
        assert len(abandoned_studies()) == left


@pytest.mark.thorough
def test_a_study_reopens_without_its_files_and_reruns_identically(user, files, picks, tmp_path):
    user.drop(*files)
    user.confirm()
    user.step("Run")
    user.click("Biomarkers")
    assert user.window.isWindowModified()
    picks.append(tmp_path / "unrun")
    user.keys("Ctrl+S")
    assert not user.window.isWindowModified()
    user.click("Run")
    first = encoded(user.document.comparison.results)
    picks.append(tmp_path / "finished.mipgui")
    user.keys("Ctrl+Shift+S")
    shutil.rmtree(files[0].parent)

    user.step("Start")
    user.click("unrun.mipgui")
    assert not user.document.comparison.results
    user.drop(tmp_path / "another.tsv")
    assert user.sees("another.tsv") and user.document.study is not None
    user.step("Run")
    user.click("Run")
    assert encoded(user.document.comparison.results) == first
    assert encoded(open_study(tmp_path / "finished.mipgui").first.results) == first


def test_closing_asks_and_a_failed_save_keeps_the_window_open(user, files, picks, tmp_path):
    window = user.window
    user.drop(*files)
    picks.extend([tmp_path / "no such folder" / "a.mipgui", tmp_path / "a.mipgui"])
    for reply in ("Cancel", "Save"):
        user.when_asked(reply)
        window.close()
        settle()
        assert window.isVisible()
    assert user.sees("cannot be written")
    window.resize(990, 610)
    user.when_asked("Save")
    window.close()
    settle()
    assert not window.isVisible() and open_study(tmp_path / "a.mipgui").inputs
    assert abandoned_studies() == []
    reopened = Window(Workers(0))
    assert reopened.height() == 610
    reopened.deleteLater()


def test_a_damaged_study_is_named_and_the_open_one_stays(user, saved, tmp_path):
    damaged = tmp_path / "half.mipgui"
    damaged.write_bytes(saved.read_bytes()[:2000])
    user.drop(saved)
    user.drop(damaged)
    assert user.sees("half.mipgui: is damaged") and user.document.path == saved


def test_a_figure_is_saved_and_copied_and_nothing_is_replaced_unasked(user, saved, picks, tmp_path):
    user.drop(saved)
    user.tab("Classify")
    export = next(each for each in user.buttons("Export") if each.property("role") == "quiet")
    (tmp_path / "roc.png").write_text("mine")
    picks.extend([tmp_path / "roc", tmp_path / "roc", tmp_path / "roc.svg", tmp_path / "roc.csv"])
    user.when_asked("Cancel")
    user.menu(export, "Save as")
    assert (tmp_path / "roc.png").read_text() == "mine"
    user.when_asked("Replace")
    user.menu(export, "Save as")
    user.menu(export, "Save as")
    user.menu(export, "Save its numbers")
    user.menu(export, "Copy")
    with Image.open(tmp_path / "roc.png") as image:
        assert (
            round(image.info["dpi"][0]) == 300 and image.width == QGuiApplication.clipboard().image().width()
        )
    assert "<text" in (tmp_path / "roc.svg").read_text(encoding="utf-8")
    assert len(pd.read_csv(tmp_path / "roc.csv")) > 2


def test_tables_the_panel_and_the_study_file_are_exported(user, saved, picks, tmp_path):
    user.drop(saved)
    study = user.document.comparison
    export = next(each for each in user.buttons("Export") if not each.property("role"))
    for entry, name in {
        "Tables of taxa": "a.xlsx",
        "Panel as a table": "a.csv",
        "Panel as FASTA": "a.fasta",
        "Study file": "a.toml",
    }.items():
        picks.append(tmp_path / name)
        user.menu(export, entry)
        assert user.sees(f"Saved {name}")
    assert zipfile.is_zipfile(tmp_path / "a.xlsx")
    assert (tmp_path / "a.fasta").read_text(encoding="utf-8").count(">") == len(
        pd.read_csv(tmp_path / "a.csv")
    )
    assert read_study_file(tmp_path / "a.toml").first.settings.recipe == study.settings.recipe
    user.menu(export, "Copy the methods")
    assert "AUC" in QGuiApplication.clipboard().text()
    user.step("Preprocess")
    picks.append(tmp_path / "table.csv")
    user.click("Save the processed table…")
    assert tuple(pd.read_csv(tmp_path / "table.csv", dtype=str)["sample"]) == study.datasets[0].cohort.samples


@pytest.mark.thorough
def test_the_report_is_saved_and_new_samples_are_scored(user, files, picks, tmp_path):
    user.drop(*files)
    user.confirm()
    user.step("Run")
    user.click("Biomarkers")
    user.click("Run")
    picks.append(tmp_path / "report")
    user.click("Save the report…")
    assert "data:image" in (tmp_path / "report.html").read_text(encoding="utf-8")
    (tmp_path / "Untitled-study-results-with-sample-data").mkdir()
    picks.append(tmp_path)
    user.when_asked("Write it")
    user.menu(next(each for each in user.buttons("Export") if not each.property("role")), "Everything")
    assert not any((tmp_path / "Untitled-study-results-with-sample-data").iterdir())
    shared = tmp_path / "Untitled-study-results-with-sample-data-2" / "for-sharing"
    assert (shared / "report.pdf").read_bytes().startswith(b"%PDF")
    tabs = user.window.page.tabs
    count = tabs.count()
    picks.append([files[0], files[2]])
    user.click("Score new samples…")
    assert tabs.count() == count + 1 and tabs.tabText(tabs.currentIndex()) == "New samples"
    user.step("Run")
    user.click("Advanced")
    user.type("Random seed", "5")
    user.step("Results")
    assert tabs.count() == 0
