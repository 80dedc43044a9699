"""`mipgui run -o DIR` replaces its own files and no others, and never mixes two runs."""

import errno
import json
import os
import shutil
import threading
import zipfile
from contextlib import suppress
from dataclasses import replace
from itertools import count

import pandas as pd
import pytest

from mipgui.analyses.registry import ANALYSES
from mipgui.cli import main
from mipgui.errors import InputError
from mipgui.jobs import Workers
from mipgui.locations import resource
from mipgui.report import results
from mipgui.report.folder import ResultsFolder
from mipgui.report.rendering import Drawn
from mipgui.study.storage.saved import open_study
from mipgui.study.study import Study

STUDY = """
analyses = ["classify"]
[[cohort]]
files = ["a/counts.tsv", "a/taxonomy.tsv", "a/metadata.tsv"]
outcome = "diagnosis"
case = "Disease"
control = "Healthy"
[classify]
headline = "svm"
others = []
repeats = 1
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a small study into tmp_path/out, in this process, and with stand-ins for the slow drawings."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("mipgui.commands.run.Workers", lambda *arguments: Workers(0))

    monkeypatch.setattr(
        results, "render", lambda draw, formats: Drawn(dict.fromkeys(formats, b"drawing"), (7, 3))
    )
    monkeypatch.setattr(results, "pdf_bytes", lambda document: b"%PDF by mipgui")
    monkeypatch.setattr(results, "html_bytes", lambda document: repr(document).encode())
    shutil.copytree(resource("example", "simulated_b"), "a")

    def run(*flags, text=STUDY):
        (tmp_path / "mine.toml").write_text(text)
        return main(["run", "mine.toml", "-o", "out", *flags])

    (tmp_path / "out").mkdir()
    return run


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def never_computed(monkeypatch):
    monkeypatch.setattr("mipgui.study.run.run_study", lambda *arguments: pytest.fail("It began to compute"))


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.mark.parametrize("name", ["study.toml", "report.pdf", "study.mipgui", "results.json", "figures"])
def test_a_users_file_in_the_way_is_found_before_computing(run, out, never_computed, capsys, name):
    (out / name).write_text("a year's work")
    assert run() == 2
    assert name in capsys.readouterr().err
    assert contents(out) == {name: b"a year's work"}


def test_an_unwritable_folder_is_found_before_computing(run, never_computed, monkeypatch, capsys):
    def refuse(parent, prefix):  # Permissions do not bind the root user, who runs the tests in CI.
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("mipgui.files.scratch_folder", refuse)
    assert run() == 2
    assert "out: cannot be written" in capsys.readouterr().err


def test_a_rerun_replaces_its_own_files_until_the_user_changes_one(run, out):
    assert run() == 0
    first, figure = contents(out), next(out.glob("figures/*.svg"))
    figure.write_text("touched up for the paper")
    assert run(text=f"seed = 1\n{STUDY}") == 0
    assert figure.read_text() == "touched up for the paper"
    assert contents(out).keys() - first.keys() == {f"figures/{figure.stem}-2.svg"}
    assert contents(out)["results.json"] != first["results.json"]

    (out / "report.pdf").write_text("with my notes")
    before = contents(out)
    assert run() == 2
    assert contents(out) == before


def test_no_report_removes_nothing_and_leaves_no_report_beside_other_numbers(run, out, capsys):
    assert run() == 0
    first = contents(out)
    assert run("--no-report") == 0
    assert contents(out) == first
    assert run("--no-report", text=f"seed = 1\n{STUDY}") == 0
    assert "earlier-results" in capsys.readouterr().out
    assert {path.name for path in out.iterdir()} == {"results.json", ".mipgui-contents", "earlier-results"}
    assert contents(out)["results.json"] != first["results.json"]
    assert run() == 0
    assert contents(out / "earlier-results") == visible(first)


def test_a_run_that_is_stopped_keeps_its_study_and_the_earlier_results(run, out, monkeypatch):
    def stop(document):
        raise KeyboardInterrupt

    def stopped(**changes):
        with monkeypatch.context() as patch:
            patch.setattr(results, "pdf_bytes", stop)
            return run(**changes) == 130

    assert stopped()
    assert visible(contents(out)).keys() == {"study.mipgui"}
    assert run() == 0
    first = visible(contents(out))
    assert stopped(text=f"seed = 1\n{STUDY}")
    assert "classify" in open_study(out / "unfinished.mipgui").first.results
    assert visible(contents(out)).items() > first.items()
    assert run() == 0
    assert visible(contents(out)).keys() == first.keys()


def test_a_run_that_fails_after_one_analysis_keeps_that_one(run, out, monkeypatch):
    def fail(*arguments):
        raise InputError("No more.")

    monkeypatch.setitem(ANALYSES, "taxa", replace(ANALYSES["taxa"], run=fail))
    assert run(text=STUDY.replace('["classify"]', '["classify", "taxa"]')) == 2
    assert list(open_study(out / "study.mipgui").first.results) == ["classify"]


def test_a_finished_analysis_is_saved_while_the_run_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr("mipgui.report.folder._SECONDS_BETWEEN_SAVES", 0.01)
    saved = threading.Event()
    monkeypatch.setattr("mipgui.report.folder.save_study", lambda study, path: saved.set())
    with ResultsFolder(tmp_path).keeping() as keep:
        keep(Study())
        assert saved.wait(60)


def visible(files):
    return {name: content for name, content in files.items() if not name.startswith(".")}


NAMES = ["results.json", "report.html", "report.pdf", "study.mipgui", "figures/a.png", "tables/a.csv"]
OLD = dict.fromkeys([*NAMES, "figures/old.png"], b"old") | {"study.toml": b"same"}
NEW = dict.fromkeys([*NAMES, "tables/new.csv"], b"new") | {"study.toml": b"same"}


def before_each_change(patch, act):
    """Call ``act`` before every step that changes the disk."""

    def preceded(step):
        return lambda *arguments, **named: (act(), step(*arguments, **named))[1]

    for name in ("replace", "rename", "unlink", "mkdir", "rmdir"):
        patch.setattr(os, name, preceded(getattr(os, name)))
    patch.setattr(os, "fsync", lambda descriptor: act())


def test_a_kill_at_any_step_of_a_rerun_leaves_one_run_whole(tmp_path, monkeypatch):
    ResultsFolder(tmp_path / "out").write(OLD)
    states = []
    with monkeypatch.context() as patch:
        before_each_change(patch, lambda: states.append(contents(tmp_path / "out")))
        ResultsFolder(tmp_path / "out").write(NEW)
    assert len(states) > 40
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    for moment, state in enumerate(states):
        left = tmp_path / str(moment)
        for name, content in state.items():
            (left / name).parent.mkdir(parents=True, exist_ok=True)
            (left / name).write_bytes(content)
        top = {name: state[name] for name in OLD | NEW if name in state}
        if "results.json" in top:
            assert top in (OLD, NEW)
        else:
            assert contents(left / "earlier-results") == OLD
            assert top.items() < OLD.items() or top.items() < NEW.items()
        ResultsFolder(left).require_usable(results.EVERYTHING)
        ResultsFolder(left).write(NEW)
        assert {name: text for name, text in visible(contents(left)).items() if "earlier" not in name} == NEW


def test_a_failed_write_at_any_step_of_a_rerun_leaves_one_run_whole_and_in_place(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    for moment in count():
        out, steps, expected = tmp_path / str(moment), count(), OLD
        ResultsFolder(out).write(OLD)

        def fail(steps=steps, moment=moment):
            if next(steps) == moment:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch, suppress(InputError):
            before_each_change(patch, fail)
            ResultsFolder(out).write(NEW)
            expected = NEW
        assert {name: text for name, text in contents(out).items() if name in OLD | NEW} == expected
        ResultsFolder(out).require_usable(results.EVERYTHING)
        if next(steps) <= moment:
            break
    assert moment > 40


def test_a_file_that_cannot_be_moved_or_copied_into_place_brings_back_the_earlier_results(
    tmp_path, monkeypatch
):
    def move(source, target, whole=shutil.move):
        if target == tmp_path / "report.html":
            target.write_bytes(b"n")
            raise OSError(errno.ENOSPC, "No space left on device")
        whole(source, target)

    ResultsFolder(tmp_path).write(OLD)
    before = contents(tmp_path)
    monkeypatch.setattr(shutil, "move", move)
    with pytest.raises(InputError, match="Free some space"):
        ResultsFolder(tmp_path).write(NEW)
    assert contents(tmp_path) == before


def test_a_folder_of_the_first_version_can_be_run_into_again(run, out):
    with zipfile.ZipFile(out / "study.mipgui", "w") as saved:
        saved.writestr("study.toml", "seed = 0")
    (out / "tables").mkdir()
    old = {"results.json": "{}", "report.html": "mipgui 0.1.0", "tables/old.csv": "", "tables/mine.csv": ""}
    for name, text in {
        **old,
        ".mipgui-contents": "report.html\ntables/old.csv",
        "study.toml": "mine",
    }.items():
        (out / name).write_text(text)
    assert run() == 2
    (out / "study.toml").write_text("seed = 0")
    assert run() == 0
    assert "classify" in json.loads((out / "results.json").read_text())
    assert contents(out).keys() & {"tables/old.csv", "tables/mine.csv"} == {"tables/mine.csv"}


def test_neither_an_input_nor_a_file_outside_is_ever_removed(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "outside.csv").touch()
    (tmp_path / "out" / "input.csv").touch()
    (tmp_path / "out" / ".mipgui-contents").write_text('{"../outside.csv": "", "input.csv": ""}')
    folder = ResultsFolder(tmp_path / "out", [tmp_path / "out" / "input.csv"])
    with pytest.raises(InputError, match="one of the input files"):
        folder.require_usable(["input.csv"])
    folder.write({"results.json": b"{}"})
    assert {"outside.csv", "out/input.csv"} <= contents(tmp_path).keys()


@pytest.mark.parametrize(
    "text",
    [
        "seed = " + "[" * 5000 + "]" * 5000,
        "[seed" + ".a" * 3000 + "]",
        STUDY + "[cohort.keep" + ".a" * 3000 + "]",
        STUDY.replace("a/counts", "x" * 300),
        STUDY.replace("a/counts", "a\\u0000"),
    ],
    ids=["brackets", "tables", "tables in a cohort", "long name", "null in a name"],
)
def test_an_absurd_study_file_gets_a_message(run, capsys, text):
    assert run(text=text) == 2
    assert capsys.readouterr().err.startswith("mipgui: ")


def test_a_study_files_new_samples_are_scored_reported_and_saved(run, out, tmp_path):
    assert run(text=STUDY + '[new_samples]\nfiles = ["a/counts.tsv", "a/taxonomy.tsv"]') == 0
    reported = pd.read_csv(out / "tables" / "predictions.csv")
    assert len(reported) == len(open_study(out / "study.mipgui").first.prediction.samples) == 52
    report = (out / "report.html").read_text()
    assert "scored 52 new samples" not in report and str(tmp_path) not in report
    assert "scored 52 new samples" in (out / "new-samples.html").read_text(encoding="utf-8")

    counts = pd.read_csv("a/counts.tsv", sep="\t", index_col=0, comment="#").iloc[:, [5]]
    counts[counts.iloc[:, 0] > 0].to_csv("one.csv")
    assert main(["predict", "out/study.mipgui", "one.csv", "a/taxonomy.tsv", "-o", "scores.csv"]) == 0
    assert pd.read_csv("scores.csv")["score"].tolist() == pytest.approx([reported["score"][5]])
