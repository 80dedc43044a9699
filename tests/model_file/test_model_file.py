"""A model file scores as its study does, holds none of its samples, and is not trusted when it is read."""

import hashlib
import json
import os
import random
import zipfile
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mipgui.analyses.predict import predict
from mipgui.cli import main
from mipgui.data.simulation import simulate
from mipgui.errors import InputError
from mipgui.locations import resource
from mipgui.model_file import archive
from mipgui.model_file.archive import read_model
from mipgui.model_file.export import export_model
from mipgui.model_file.trial import choices_for, likely_values, try_model
from mipgui.report.prediction import prediction_section, prediction_table
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.inputs import NEW_SAMPLES, Input
from mipgui.study.new_samples import scored
from mipgui.study.storage.saved import save_study
from mipgui.study.study import Study
from tests.analyses.test_predict import of_another_region
from tests.report import planted
from tests.simulated import comparison_of, finish

FROZEN = Path(__file__).with_name("format-1.mipmodel")
"""Written by version 0.3.0, and never again: every later version must give its scores."""
TRIALS = int(os.environ.get("MIPGUI_FUZZ_TRIALS", "60"))
COHORT = sorted(resource("example", "simulated_b").iterdir())


def side_by_side(cohort):
    """Its samples as they are, and again in another 16S region, in one table."""
    other, counts = of_another_region(cohort), cohort.counts.toarray()
    elsewhere = (np.arange(len(counts)) % 2 == 0)[:, None]
    both = type(cohort.counts)(np.hstack([counts * ~elsewhere, counts * elsewhere]))
    return replace(cohort, counts=both, features=cohort.features + other.features)


def arrays_in(value):
    if isinstance(value, str) and len(value) > 8 and len(value) % 4 == 0:
        with suppress(ValueError):
            yield b64decode(value, validate=True)
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from arrays_in(inner)


@pytest.mark.parametrize("kind", planted.KINDS)
def test_it_gives_its_studys_scores_and_holds_no_planted_mark(kind, tmp_path):
    study, path = planted.study(kind), tmp_path / "a.mipmodel"
    export_model(study, study.first, path)
    new = side_by_side(planted.marked(9, "new"))
    ours = scored(replace(study.first, new=Input(CohortSettings(NEW_SAMPLES), new))).prediction
    theirs = predict(read_model(path).model, new)
    assert {"features", "names"} <= set(theirs.routes) and {"panel", "all cohorts"} <= set(theirs.further)
    assert any("with crp" in name for name in theirs.readout)
    pd.testing.assert_frame_equal(prediction_table(theirs), prediction_table(ours), atol=1e-9, rtol=0)
    assert prediction_section(theirs).summary == prediction_section(ours).summary

    assert planted.leaks([path]) == {}
    packed = b"".join(arrays_in(json.loads(zipfile.ZipFile(path).read("model.json"))))
    assert len(packed) > 100_000 and not planted.MARKS.search(packed)
    counts = study.inputs[0].cohort.counts.toarray()
    rows = [*counts, *np.log10(counts / counts.sum(axis=1, keepdims=True) + 1e-4)]
    secrets = [
        *(np.array([float(age)]) for age in planted.AGES),
        *(row[row.argmax() - 2 :][:3] for row in rows),
    ]
    assert not [each for each in secrets if len(each) and each.astype("<f8").tobytes() in packed]


def test_the_frozen_file_gives_its_scores_and_its_verdict(tmp_path, capsys):
    command = ["predict", FROZEN, *COHORT, "-o", tmp_path / "scores.csv", "--test", "diagnosis"]
    assert main(list(map(str, command))) == 0
    scores, expected = pd.read_csv(tmp_path / "scores.csv"), pd.read_csv(FROZEN.with_suffix(".csv"))
    pd.testing.assert_frame_equal(scores[expected.columns], expected, atol=1e-9, rtol=0)
    assert "Against diagnosis: signal." in capsys.readouterr().out


@cache
def small_study():
    comparison = comparison_of(simulate(0, 14, 14, 30, 3.0), analyses=("classify",))
    options = replace(comparison.settings.options_for("classify"), others=(), repeats=1)
    return Study(
        (finish(replace(comparison, settings=comparison.settings.with_options("classify", options))),)
    )


@pytest.fixture
def exported(tmp_path):
    save_study(small_study(), tmp_path / "study.mipgui")
    assert main(["export-model", str(tmp_path / "study.mipgui"), "-o", str(tmp_path / "a.mipmodel")]) == 0
    return read_model(tmp_path / "a.mipmodel")


def test_its_card_has_the_held_out_figure_and_the_warnings(exported):
    auc = small_study().first.results["classify"].headline.performance.estimate.value
    assert f"AUC {auc:.2f}" in dict(exported.card.parts)["How well it did"]
    assert "14 cases" in dict(exported.card.parts)["Trained on"]
    assert "forest" in dict(exported.card.parts)["What it can give away"]


def test_it_is_tested_against_labels_with_the_usual_verdicts(exported):
    def verdict(cohort):
        meaning = exported.model.interpretation
        values = {
            name: [value] for name, value in likely_values(meaning, cohort.variables["diagnosis"]).items()
        }
        given = Input(CohortSettings("theirs"), cohort)
        return try_model(exported.model, given, choices_for(meaning, "diagnosis", values)).performance.verdict

    alike = simulate(5, 20, 20, 30, 3.0)
    renamed = replace(alike, metadata=alike.metadata.replace({"case": "CD", "control": "Healthy"}))
    swapped = replace(alike, metadata=alike.metadata.replace({"case": "control", "control": "case"}))
    assert verdict(renamed).signal and verdict(of_another_region(alike)).signal
    assert not verdict(simulate(5, 20, 20, 30, 0.0)).signal
    assert "swapped" in verdict(swapped).reason
    assert (
        verdict(simulate(5, 20, 20, 30, 3.0, batches=2, batch_effect=1.0, confounding=1.0)).kind
        == "confounded"
    )


def members():
    with zipfile.ZipFile(FROZEN) as frozen:
        return {name: frozen.read(name) for name in frozen.namelist()}


def packed(path, files, with_new_checksums=False, method=zipfile.ZIP_STORED):
    if with_new_checksums:
        sums = {name: hashlib.sha256(files[name]).hexdigest() for name in ("card.html", "model.json")}
        files = files | {"mipmodel.json": json.dumps({"format": 1, "sha256": sums})}
    with zipfile.ZipFile(path, "w", method) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda files: files | {"model.json": files["model.json"].replace(b"Healthy", b"Wealthy")},
            "been changed",
        ),
        (lambda files: files | {"card.html": b"It cures."}, "been changed"),
        (lambda files: files | {"../run.py": b""}, "been changed"),
        (lambda files: files | {"mipmodel.json": b'{"format": 2, "mipgui": "9.0"}'}, r"later mipgui \(9.0\)"),
        (lambda files: {"study.toml": b""}, "is no model file"),
    ],
)
def test_an_edited_or_foreign_file_is_refused(change, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_model(packed(tmp_path / "a.mipmodel", change(members())))


def test_an_oversized_file_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    path = packed(
        tmp_path / "a.mipmodel", members() | {"model.json": bytes(9_000_000)}, True, zipfile.ZIP_DEFLATED
    )
    monkeypatch.setattr(archive, "MOST_BYTES", 5_000_000)
    with pytest.raises(InputError, match="takes 9 MB, and a model may take 5 MB"):
        read_model(path)


def test_damaged_bytes_are_refused_or_change_nothing(tmp_path):
    whole, draw, path, refused = FROZEN.read_bytes(), random.Random(0), tmp_path / "a.mipmodel", 0
    card = read_model(FROZEN).card
    for _ in range(TRIALS):
        content = bytearray(whole)
        # The archive's own records are at its two ends.
        content[draw.choice([draw.randrange(len(whole)), draw.randrange(-250, 250)])] = draw.randrange(256)
        path.write_bytes(content[: draw.choice([None, None, None, draw.randrange(len(whole))])])
        try:
            assert read_model(path).card == card
        except InputError:
            refused += 1
    assert refused > TRIALS / 2


def mutated(value, draw):
    """The document with one value, at any depth, changed."""
    if isinstance(value, dict | list) and value and draw.random() < 0.93:
        key, copy = draw.choice(list(value) if isinstance(value, dict) else range(len(value))), value.copy()
        if draw.random() < 0.04:
            del copy[key]
        else:
            copy[key] = mutated(value[key], draw)
        return copy
    if (content := next(arrays_in(value), None)) and isinstance(value, str):
        at = draw.randrange(len(content)) // 4 * 4
        word = draw.choice([b"", b"\xff" * 4, bytes(4), b"\xff\xff\xef\x7f", draw.randbytes(4)])
        return b64encode(content[:at] + word + content[at + 4 :]).decode()
    if isinstance(value, int | float):
        return draw.choice([0, -1, 1, 10**30, 1e308, -1e308, 1e-308])
    return draw.choice(
        [
            None,
            "",
            "x" * 50,
            "number",
            "a number",
            "species",
            [],
            {},
            value * 2 if isinstance(value, list) else 0,
        ]
    )


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_forged_model_is_refused_or_scores_without_a_crash(tmp_path):
    files, draw, refused = members(), random.Random(0), 0
    document = json.loads(files["model.json"])
    new = Input(CohortSettings(NEW_SAMPLES, tuple(map(str, COHORT)))).loaded().cohort.take_samples([0, 1])
    for _ in range(TRIALS):
        forged = json.dumps(document | {"model": mutated(document["model"], draw)}).encode()
        try:
            model = read_model(packed(tmp_path / "a.mipmodel", files | {"model.json": forged}, True)).model
            prediction_section(predict(model, side_by_side(new)))
        except InputError:
            refused += 1
    assert TRIALS / 4 < refused < TRIALS
