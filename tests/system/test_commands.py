import json
import shutil

import numpy as np
import pandas as pd
import pytest

from mipgui.cli import main
from mipgui.locations import resource

EXAMPLE = resource("example")
FILES = [str(path) for path in sorted((EXAMPLE / "simulated_a").iterdir())]


def test_inspect_counts_what_is_in_the_files(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("id,001,NA\nASV1,1,2\nASV2,3,0\nASV3,0,4\n")
    (tmp_path / "m.csv").write_text("sample,group\nNA,ill\n001,well\nother,ill\n")
    assert main(["inspect", str(tmp_path / "m.csv"), "--json", str(tmp_path / "t.csv")]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["samples"], found["features"], found["total"]) == (2, 3, 10)
    assert found["metadata"] == {"group": {"ill": 1, "well": 1}}


def test_a_reading_can_be_corrected_by_a_flag(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("id,a,b\nASV1,1,NA\nASV2,3,5\nASV3,0,4\n")
    assert main(["inspect", str(tmp_path / "t.csv")]) == 2
    assert (
        main(["inspect", str(tmp_path / "t.csv"), "--json", "--read", "t.csv", "missing_as_zero=true"]) == 0
    )
    assert json.loads(capsys.readouterr().out)["total"] == 13


def test_a_flag_corrects_one_of_two_files_of_the_same_name(tmp_path, capsys):
    paths = [tmp_path / run / "t.csv" for run in ("one", "two")]
    for path, header in zip(paths, ("id,a,b", "id,c,d"), strict=True):
        path.parent.mkdir()
        path.write_text(f"{header}\nASV1,1,2\nASV2,3,5\n")
    assert main(["inspect", *map(str, paths), "--json", "--read", str(paths[1]), "role=ignore"]) == 0
    assert [each["role"] for each in json.loads(capsys.readouterr().out)["files"]] == ["counts", "ignore"]


def test_an_empty_file_gives_only_its_own_message(tmp_path, capsys, caplog):
    (tmp_path / "t.csv").touch()
    assert main(["inspect", str(tmp_path / "t.csv")]) == 2
    assert capsys.readouterr().err.startswith("mipgui: t.csv: It is empty.")
    assert not caplog.records


def test_preprocess_by_sum_loses_no_reads(tmp_path):
    flags = ["--level", "genus", "--scale", "relative", "--min-prevalence", "0"]
    assert main(["preprocess", *FILES, "-o", str(tmp_path / "out.csv"), *flags]) == 0
    table = pd.read_csv(tmp_path / "out.csv", index_col=0)
    assert len(table) == 80 and all(";g__" in name for name in table)
    np.testing.assert_allclose(table.sum(axis=1), 1)


def test_an_input_is_never_overwritten(tmp_path, capsys):
    copy = shutil.copy(next(name for name in FILES if "counts" in name), tmp_path)
    assert main(["preprocess", copy, "-o", copy]) == 2
    assert "is one of the input files" in capsys.readouterr().err


@pytest.mark.parametrize(
    "arguments",
    [["inspect", "gone.tsv"], ["run", "gone.toml", "-o", "out"], ["run", "gone.mipgui", "-o", "out"]],
)
def test_bad_input_gives_one_message_and_status_2(arguments, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert arguments[1] in message
    assert not list(tmp_path.iterdir())


@pytest.mark.thorough
def test_the_example_runs_finds_what_was_planted_and_scores_new_samples(tmp_path):
    assert main(["run", "--example", "-o", str(tmp_path)]) == 0
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["classify"]["signal"] and results["biomarkers"]["signal"]
    assert results["biomarkers"]["auc_low"] < results["biomarkers"]["auc"] < results["biomarkers"]["auc_high"]
    planted = set(pd.read_csv(EXAMPLE / "planted.tsv", sep="\t", comment="#").iloc[:, 0])
    assert len(planted & set(results["biomarkers"]["panel"])) >= 0.75 * len(planted)
    assert all(
        each["signal"] and each["found"] and each["panel_auc"] > 0.8 for each in results["transfer"].values()
    )
    assert (tmp_path / "report.html").stat().st_size > 100_000

    new = [str(path) for path in (EXAMPLE / "simulated_b").iterdir() if "metadata" not in path.name]
    assert main(["predict", str(tmp_path / "study.mipgui"), *new, "-o", str(tmp_path / "new.csv")]) == 0
    assert len(pd.read_csv(tmp_path / "new.csv")) == 52
