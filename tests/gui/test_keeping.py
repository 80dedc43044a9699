"""New samples in the window, files that change on disk, and two windows on one study."""

import shutil
import time
from dataclasses import replace

import pytest

from mipgui.gui.recovery import Recovery
from mipgui.report.results import report_sections
from mipgui.study.storage.saved import open_study, save_study
from mipgui.study.study import Study
from tests.gui.user import settle, until


def open_in(user, path):
    user.window.keeper.open(path)
    settle()


def with_seed(study, seed):
    return Study((replace(study.first, settings=replace(study.first.settings, seed=seed)),))


def without_last_sample(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    mended = path.with_suffix(".new")
    mended.write_text("\n".join(line.rpartition("\t")[0] or line for line in lines), encoding="utf-8")
    mended.replace(path)


def test_new_samples_are_corrected_scored_saved_and_reported(user, saved, files, picks):
    counts, _, taxonomy = files
    lines = counts.read_text(encoding="utf-8").splitlines()
    lines[-1] = lines[-1].rpartition("\t")[0] + "\tNA"
    counts.write_text("\n".join(lines), encoding="utf-8")
    open_in(user, saved)
    picks.append([counts, taxonomy])
    user.click("Score new samples…")
    assert user.document.comparison.prediction is None and user.buttons("Preview and correct")
    user.click("Read NA as 0")
    assert user.sees("scored 52 new samples") and user.window.isWindowModified()
    scores = user.document.comparison.prediction

    user.keys("Ctrl+S")
    shutil.rmtree(counts.parent)
    open_in(user, saved)
    user.tab("New samples")
    assert user.document.comparison.prediction == scores and not user.window.isWindowModified()
    assert "New samples" in [section.title for section in report_sections(user.document.study)]

    user.when_asked("Remove")
    user.click("Remove the new samples")
    assert user.document.comparison.new is None and not user.buttons("Remove the new samples")


def test_a_file_that_is_chosen_again_is_read_again(user, files):
    user.drop(*files)
    without_last_sample(files[0])
    user.drop(files[0])
    assert len(user.document.current.cohort.samples) == 51


@pytest.mark.parametrize("while_closed", [False, True])
def test_the_window_notices_a_changed_file(user, files, tmp_path, while_closed):
    user.drop(*files)
    if while_closed:
        save_study(user.document.study, tmp_path / "a.mipgui")
        user.window.keeper.close()
        open_in(user, tmp_path / "a.mipgui")
        assert not user.sees("Changed on disk")
        user.window.keeper.close()
    without_last_sample(files[0])
    if while_closed:
        open_in(user, tmp_path / "a.mipgui")
    deadline = time.monotonic() + 30
    until(lambda: user.sees("Changed on disk") or time.monotonic() > deadline)
    assert user.sees(f"Changed on disk: {files[0].name}.")
    assert len(user.document.current.cohort.samples) == 52
    user.click("Read again")
    assert len(user.document.current.cohort.samples) == 51 and not user.sees("Changed on disk")


@pytest.mark.parametrize(
    ("answer", "seed"), [("Cancel", 7), ("Replace it", 0), ("Save under another name…", 7)]
)
def test_saving_over_another_windows_work_asks_first(user, saved, picks, tmp_path, answer, seed):
    open_in(user, saved)
    for _ in range(2):  # This window's own saves raise no question.
        user.window.keeper.save()
    settle()
    save_study(with_seed(open_study(saved), 7), saved)
    picks.append(tmp_path / "other.mipgui")
    user.when_asked(answer)
    user.keys("Ctrl+S")
    assert open_study(saved).first.settings.seed == seed
    assert (tmp_path / "other.mipgui").exists() == answer.startswith("Save")


def test_a_recovered_study_asks_too(user, saved):
    mine = open_study(saved)
    recovery = Recovery(saved_at=saved)
    recovery.seen[saved] = "as it was before the other window saved"
    save_study(with_seed(mine, 7), saved)
    recovery.keep(mine, "finished")
    del recovery
    user.step("Start")
    user.click("Recover")
    user.when_asked("Cancel")
    user.keys("Ctrl+S")
    assert open_study(saved).first.settings.seed == 7


def test_a_change_made_while_another_study_opens_is_not_lost_unasked(user, saved):
    open_in(user, saved)
    document = user.document
    user.window.keeper.open(saved)
    document.set_appearance(replace(document.comparison.appearance, panels=("data-depth",)))
    user.when_asked("Cancel")
    settle()
    assert user.document is document and document.modified


def test_a_change_made_while_saving_is_asked_about_before_closing(user, saved, monkeypatch):
    open_in(user, saved)
    document, answers, closed = user.document, ["Save", "Cancel"], []
    monkeypatch.setattr("mipgui.gui.keeper.ask", lambda *question: answers.pop(0))
    document.set_appearance(replace(document.comparison.appearance, panels=("data-depth",)))
    user.window.keeper.when_safe(lambda: closed.append(True))
    document.set_appearance(replace(document.comparison.appearance, panels=("classify-roc",)))
    settle()
    assert not answers and not closed
