import errno
import hashlib
import json
import math
import os
import random
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pytest

from mipgui.analyses.registry import ANALYSES
from mipgui.data.simulation import simulate
from mipgui.design.choices import Choices
from mipgui.errors import InputError
from mipgui.files import write_atomically
from mipgui.report.sections import sections
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.comparison import Comparison
from mipgui.study.inputs import Input
from mipgui.study.settings import Settings
from mipgui.study.storage import archive
from mipgui.study.storage.saved import open_study, save_study
from mipgui.study.study import Study
from tests.report import studies
from tests.simulated import finish

FORMAT_1 = Path(__file__).with_name("format-1") / "two-cohorts.mipgui"
ANALYSES_OF_FORMAT_1 = ("classify", "biomarkers", "transfer", "across", "compare", "hfe")


def rewritten(path, changes, checksums=True):
    """A copy of the format 1 file with members changed by ``{name: function}``."""
    with zipfile.ZipFile(FORMAT_1) as file:
        members = {name: file.read(name) for name in file.namelist()}
    members |= {name: change(members[name]) for name, change in changes.items()}
    if checksums:
        manifest = json.loads(members["manifest.json"])
        manifest["sha256"] = {name: hashlib.sha256(members[name]).hexdigest() for name in manifest["sha256"]}
        members["manifest.json"] = json.dumps(manifest).encode()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


def test_results_stay_current_in_a_version_that_takes_other_fingerprints(monkeypatch):
    monkeypatch.setattr("mipgui.study.comparison.Comparison.fingerprint", lambda study, analysis: analysis)
    assert tuple(open_study(FORMAT_1).first.results) == ANALYSES_OF_FORMAT_1


def test_a_study_comes_back_whole(tmp_path):
    study = studies.clear()
    save_study(Study((study,)), tmp_path / "a.mipgui")
    opened = open_study(tmp_path / "a.mipgui").first
    assert opened.finished == study.finished
    assert opened.results.keys() == study.results.keys()
    assert opened.settings.choices == study.settings.choices
    assert opened.checked == study.checked
    for one, other in zip(opened.inputs, study.inputs, strict=True):
        theirs, ours = one.cohort, other.cohort
        assert (theirs.counts != ours.counts).nnz == 0
        assert (theirs.samples, theirs.features, theirs.sources) == (
            ours.samples,
            ours.features,
            ours.sources,
        )
        assert theirs.metadata.to_dict() == ours.metadata.to_dict()


def test_reopened_and_rerun_gives_identical_results(tmp_path):
    study = studies.noise()
    save_study(Study((study,)), tmp_path / "a.mipgui")
    rerun = finish(replace(open_study(tmp_path / "a.mipgui").first, finished={}))
    assert rerun.results == study.results


def test_outdated_results_are_kept_but_not_current(tmp_path):
    study = open_study(FORMAT_1).first
    save_study(Study((replace(study, settings=replace(study.settings, seed=5)),)), tmp_path / "a.mipgui")
    opened = open_study(tmp_path / "a.mipgui").first
    assert not opened.results
    assert replace(opened, settings=replace(opened.settings, seed=0)).results == study.results


def test_a_number_that_is_not_one_survives(tmp_path):
    study = open_study(FORMAT_1).first
    finished = study.finished["biomarkers"]
    odd = replace(finished, result=replace(finished.result, majority_share=np.float64("nan")))
    save_study(Study((replace(study, finished={"biomarkers": odd}),)), tmp_path / "a.mipgui")
    assert math.isnan(open_study(tmp_path / "a.mipgui").first.results["biomarkers"].majority_share)


def test_work_that_has_barely_begun_can_be_saved(tmp_path):
    cohort = simulate(0, 3, 3, 20)
    bare = replace(cohort, metadata=cohort.metadata[[]])
    begun = Comparison((Input(CohortSettings("new"), bare),), Settings(choices=(Choices(),)))
    for study in (Study(), Study((begun,))):
        save_study(study, tmp_path / "a.mipgui")
        opened = open_study(tmp_path / "a.mipgui")
        assert [each.cohort.metadata.shape for each in opened.inputs] == [(6, 0)] * len(study.inputs)
        assert opened.first.settings.choices == study.first.settings.choices


def test_a_newer_file_says_so(tmp_path):
    newer = {"manifest.json": lambda _: b'{"format": 99, "written_by": "9.0", "parts": []}'}
    with pytest.raises(InputError, match=r"a\.mipgui: was saved by a newer mipgui \(9\.0\)"):
        open_study(rewritten(tmp_path / "a.mipgui", newer, checksums=False))


def test_any_damage_gives_a_message_or_does_no_harm(tmp_path):
    whole, path, chance = FORMAT_1.read_bytes(), tmp_path / "a.mipgui", random.Random(0)
    expected, refused = open_study(FORMAT_1).first.results, 0
    places = [chance.randrange(len(whole)) for _ in range(40)] + list(range(len(whole) - 400, len(whole), 3))
    for place in places:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x5A]) + whole[place + 1 :])
        try:
            opened = open_study(path)
            assert all(result == expected[name] for name, result in opened.first.results.items())
            assert len(opened.notes) >= (opened.first.results != expected)
            refused += bool(opened.notes)
        except InputError as error:
            refused += str(path) in str(error)
    assert refused > 40
    for content in (b"", b"sample\tgroup\n", whole[: len(whole) // 2]):
        path.write_bytes(content)
        with pytest.raises(InputError, match="damaged"):
            open_study(path)


def test_an_edited_member_is_refused(tmp_path):
    edit = {"study.toml": lambda text: text.replace(b"seed = 0", b"seed = 1")}
    with pytest.raises(InputError, match="damaged"):
        open_study(rewritten(tmp_path / "a.mipgui", edit, checksums=False))


def test_counts_that_point_outside_the_table_are_refused(tmp_path):
    def misplace(content):
        cohort = msgspec.msgpack.decode(content)
        cohort["columns"] = (10**6).to_bytes(8, "little") + cohort["columns"][8:]
        return msgspec.msgpack.encode(cohort)

    with pytest.raises(InputError, match="damaged"):
        open_study(rewritten(tmp_path / "a.mipgui", {"cohorts/1.msgpack": misplace}))


def test_a_result_with_an_unknown_field_is_set_aside_and_the_rest_opens(tmp_path):
    def widen(content):
        stored = msgspec.msgpack.decode(content)
        stored["result"]["methods"][1]["colour"] = "red"
        return msgspec.msgpack.encode(stored)

    study = open_study(rewritten(tmp_path / "a.mipgui", {"results/hfe.msgpack": widen}))
    assert study.first.pending == ("hfe",) and len(study.first.results) == 5
    assert "unknown field 'colour'" in study.notes[0]


def test_a_study_names_no_folder_of_its_author_and_still_finds_files_that_moved_with_it(tmp_path):
    files = (str(tmp_path / "ann" / "data" / "counts.tsv"), "/srv/private/ann/samples.tsv")
    study = Comparison(
        (Input(CohortSettings("ours", files), simulate(0, 3, 3, 20)),), Settings(choices=(Choices(),))
    )
    (tmp_path / "ann").mkdir()
    save_study(Study((study,)), tmp_path / "ann" / "a.mipgui")
    moved = (tmp_path / "ann").rename(tmp_path / "bob")
    with zipfile.ZipFile(moved / "a.mipgui") as file:
        assert not any(b"ann/" in file.read(name) for name in file.namelist())
    found = open_study(moved / "a.mipgui").inputs[0].settings.files
    assert found == (str(moved / "data" / "counts.tsv"), str(moved / "samples.tsv"))


def test_a_result_of_an_earlier_revision_is_shown_and_marked(monkeypatch):
    monkeypatch.setitem(ANALYSES, "hfe", replace(ANALYSES["hfe"], revision=99))
    opened = open_study(FORMAT_1).first
    assert "hfe" in opened.of_earlier_versions and not opened.pending
    (section,) = [each for each in sections(opened) if each.key == "hfe"]
    assert "earlier version of mipgui (0.1.0)" in section.summary[0]
    assert "hfe" not in finish(opened.outdating(["hfe"])).of_earlier_versions


def test_the_limit_on_size_holds_both_ways(tmp_path, monkeypatch):
    study = open_study(FORMAT_1).first
    monkeypatch.setattr(archive, "MOST_BYTES", 50_000)
    with pytest.raises(InputError, match="unpacked"):
        open_study(FORMAT_1)
    with pytest.raises(InputError, match="unpacked"):
        save_study(Study((study,)), tmp_path / "a.mipgui")


def test_a_full_disk_loses_nothing(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "a.mipgui"
    path.write_bytes(b"earlier work")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="Free some space"):
        save_study(Study(), path)
    assert path.read_bytes() == b"earlier work"
    assert list(tmp_path.iterdir()) == [path]


def test_a_folder_in_the_way_or_a_missing_one_gets_a_message(tmp_path):
    for path in (tmp_path, tmp_path / "gone" / "a.mipgui"):
        with pytest.raises(InputError, match="cannot be written"):
            write_atomically(path, b"new")


def test_a_kill_during_a_save_leaves_the_earlier_study(tmp_path):
    path = tmp_path / "a.mipgui"
    path.write_bytes(FORMAT_1.read_bytes())
    script = (
        "import os, pathlib, sys\n"
        "from mipgui.study.storage.saved import Study, save_study\n"
        "os.fsync = lambda descriptor: (print('writing', flush=True), sys.stdin.read())\n"
        "save_study(Study(), pathlib.Path(sys.argv[1]))\n"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, path], text=True, **pipes) as saver:
        assert saver.stdout.readline() == "writing\n"
        saver.kill()
        saver.wait()
    assert tuple(open_study(path).first.results) == ANALYSES_OF_FORMAT_1
