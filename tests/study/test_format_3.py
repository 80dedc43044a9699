"""The studies in format-3/ were saved by 0.3.0, each beside its results.json. They are never made again.

Together they fill every field of every result. Those that no run filled were set in `rare-fields`, so its
results are not consistent with each other.
"""

import json
from collections import Counter
from pathlib import Path

import msgspec
import pytest

from mipgui.report.results import report_sections
from mipgui.study.run import figures_of_merit
from mipgui.study.storage.saved import open_study, save_study
from tests.study.test_format_1 import compare, members, values_in

STUDIES = sorted(Path(__file__).with_name("format-3").glob("*.mipgui"))


def stored_values(content):
    result = msgspec.msgpack.decode(content)["result"]
    return Counter(values_in([result[part] for part in ("values", "estimates", "tables")]))


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.stem)
def test_every_value_is_kept_and_can_be_reported(path, tmp_path):
    study = open_study(path)
    assert not study.notes
    save_study(study, tmp_path / "again.mipgui")
    again = members(tmp_path / "again.mipgui")
    results = {name: content for name, content in members(path).items() if name.startswith("comparisons/")}
    assert len(results) > 5
    for name, content in results.items():
        assert not stored_values(content) - stored_values(again[name]), name
    now = msgspec.json.decode(msgspec.json.encode(figures_of_merit(study)))
    assert compare(json.loads(path.with_suffix(".json").read_text()), now, "results.json") > 20
    assert {section.key for section in report_sections(study)} >= {"explore", "classify", "taxa"}
