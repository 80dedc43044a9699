"""The studies in format-2/ were saved by 0.2.0, each beside its results.json. They are never made again."""

import json
from pathlib import Path

import msgspec
import pytest

from mipgui.report.results import report_sections
from mipgui.study.run import figures_of_merit
from mipgui.study.storage.saved import open_study
from tests.study.test_format_1 import compare, lost_values, members

FOLDER = Path(__file__).with_name("format-2")
STUDIES = sorted(FOLDER.glob("*.mipgui"))


def stored_results(comparison):
    extra = {"bases": comparison.checked, "scores": comparison.scores}
    return {**comparison.finished, **{name: each for name, each in extra.items() if each}}


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.stem)
def test_every_value_is_kept_and_can_be_reported(path):
    study, stored = open_study(path), members(path)
    assert not study.notes
    cleanings = [choices.drop_organelles for each in study.comparisons for choices in each.settings.choices]
    assert None not in cleanings, "what 0.2.0 kept must not be removed under its results"
    for name in (each for each in stored if each.startswith("comparisons/")):
        _, number, analysis = name.removesuffix(".msgpack").split("/")
        live = stored_results(study.comparisons[int(number) - 1])[analysis].result
        assert not lost_values(msgspec.msgpack.decode(stored[name])["result"], live), name
    now = msgspec.json.decode(msgspec.json.encode(figures_of_merit(study)))
    assert compare(json.loads(path.with_suffix(".json").read_text()), now, "results.json") > 20
    assert {each.key for each in report_sections(study)} >= set(study.first.results)
