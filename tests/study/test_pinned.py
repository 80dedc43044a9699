"""Five studies are computed anew, and every number of their ``results.json`` is held to its pin.

To change what an analysis computes, raise its ``revision`` and run these tests with MIPGUI_RENEW_PINS=1 and
``-m ""``. That renews the pins of revised analyses and adds new keys, but still fails for a number that
changed without.
"""

import hashlib
import json
import os
from pathlib import Path

import msgspec
import pytest

from mipgui.analyses.registry import ANALYSES
from mipgui.jobs import Job, Workers
from mipgui.locations import EXAMPLE
from mipgui.study.opening import load_study
from mipgui.study.run import figures_of_merit, run_study

PINS = Path(__file__).with_name("pinned")
DESIGNS = {
    "diet-swap": 'subject = ["subject"]\nbatch = []',
    "rats-fat-and-prebiotic": 'subject = []\nbatch = []\ncovariates = ["Choline"]',
    "infant-age": 'subject = ["studyid"]\nbatch = []\nkeep = { month = ["0", "6", "12"] }',
    "mice-caecum-or-stool": 'subject = ["MouseID"]\nbatch = []',
}


def flattened(value, key=""):
    """Each number by its dotted key. A long list, which is mostly of ids, stands as a digest of its text."""
    if isinstance(value, dict) and len(value) <= 40:
        return {k: v for name, part in value.items() for k, v in flattened(part, f"{key}.{name}").items()}
    if isinstance(value, dict | list):
        # Around zero, the digits are the processor's rounding.
        rounded = json.loads(json.dumps(value), parse_float=lambda text: f"{round(float(text), 9) + 0:.3g}")
        return {key: f"{len(value)}: {hashlib.sha256(json.dumps(rounded).encode()).hexdigest()[:12]}"}
    return {key: value}


def moved(pinned, computed):
    return {
        key: (value, computed.get(key, "gone"))
        for key, value in pinned.items()
        if computed.get(key, "gone") != (pytest.approx(value, 1e-4, 1e-7) if type(value) is float else value)
    }


def check(name, path):
    study = run_study(load_study(path), Job(Workers(0)))
    results = json.loads(msgspec.json.encode(figures_of_merit(study)))
    computed = {
        analysis: {"revision": ANALYSES[analysis].revision, "values": flattened(results[analysis], analysis)}
        for analysis in study.first.results
    }
    file, renewing = PINS / f"{name}.json", bool(os.environ.get("MIPGUI_RENEW_PINS"))
    pinned = json.loads(file.read_text()) if file.exists() or not renewing else {}
    revised = [key for key in pinned if computed[key]["revision"] > pinned[key]["revision"]]
    for analysis in pinned.keys() - revised:
        changes = moved(pinned[analysis]["values"], computed[analysis]["values"])
        assert not changes, f"{analysis} computes otherwise, but its revision has not risen"
    if renewing:
        file.write_text(json.dumps(computed, indent=1) + "\n")
    else:
        assert not revised, "the revision has risen, so renew the pins"
        assert computed.keys() == pinned.keys()


def test_the_example():
    check("example", EXAMPLE)


@pytest.mark.thorough
@pytest.mark.parametrize("name", DESIGNS)
def test_a_real_study(name, shared, tmp_path):
    text = (shared / "real" / f"{name}.toml").read_text()
    text = text.replace('"data/', f'"{(shared / "real" / "data").as_posix()}/')
    if name == "diet-swap":
        text = text.replace('"taxa"]', '"taxa", "biomarkers"]')
    (tmp_path / "study.toml").write_text(f"{text}\n{DESIGNS[name]}\n")
    check(name, tmp_path / "study.toml")


def test_a_moved_number_is_noticed():
    pinned = flattened({"auc": 0.8, "ids": ["a", "b"], "verdict": "signal"})
    assert not moved(pinned, pinned | {".new": 1})
    assert moved(pinned, flattened({"auc": 0.801, "ids": ["a", "c"]})).keys() == pinned.keys()
