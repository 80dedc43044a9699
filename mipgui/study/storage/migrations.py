"""Bringing an older file up to the present format, one format at a time.

A migration works on plain data and names every field itself, so that it keeps working whatever becomes of
the live classes. A result that it cannot convert is left out, which loses that result and no more.
"""

import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any

import msgspec
import tomli_w

from mipgui.locations import resource
from mipgui.study.storage.archive import DAMAGE, Archive
from mipgui.study.storage.tables import Parts


@dataclass(frozen=True)
class Change:
    """What has become of one kind of record, wherever it stands in a result.

    Attributes
    ----------
    known_by : some of its old fields, which no other record has together
    renamed : each old field's new name
    dropped : old fields that are kept no longer, since they follow from the others
    added : for each new field that has no default, its value from the old record
    """

    known_by: set[str]
    renamed: dict[str, str] = field(default_factory=dict)
    dropped: tuple[str, ...] = ()
    added: dict[str, Callable[[dict[str, Any]], Any]] = field(default_factory=dict)

    def applied(self, record: dict[str, Any]) -> dict[str, Any]:
        kept = {self.renamed.get(key, key): value for key, value in record.items() if key not in self.dropped}
        return kept | {key: value_of(record) for key, value_of in self.added.items()}


def _as_panels(record: dict[str, Any]) -> dict[str, Any]:
    """The test of a joint panel, whose left-out cohorts were scored by that panel."""
    renaming = Change(set(), renamed={"all_features": "panel"})
    return record["tested"] | {"cohorts": list(map(renaming.applied, record["tested"]["cohorts"]))}


def _interval_p(record: dict[str, Any]) -> float:
    """Version 0.1.0 had no exact test. Its stand-in is the p at which the AUC's interval reaches chance."""
    if record.get("difference"):
        return 1.0
    auc, normal = record["models"][0]["performance"]["estimate"], NormalDist()
    error = max(auc["value"] - auc["low"], 1e-9) / normal.inv_cdf(0.975)
    return min(2 * normal.cdf((0.5 - auc["value"]) / error), 1.0)


CHANGED_SINCE_2: tuple[Change, ...] = (
    Change({"trainers", "performance"}, renamed={"performance": "all_features"}),
    Change({"models", "practice"}, renamed={"practice": "clinical_use"}),
    Change({"models", "permutations", "uncorrected"}, added={"interval_p": _interval_p}),
    Change({"members", "trainers", "tested"}, added={"tested": _as_panels}),
)


def migrated(archive: Archive) -> Archive:
    while archive.format in _FROM_FORMAT:
        archive = _FROM_FORMAT[archive.format](archive)
    return archive


def _from_1(old: Archive) -> Archive:
    """Format 2 holds several comparisons, and results for any kind of outcome."""
    settings = tomllib.loads(old.members["study.toml"].decode())
    # Later versions have more analyses on by default, which this study never asked for.
    settings.setdefault("analyses", ["classify", "biomarkers", "transfer"])
    members = {"study.toml": tomli_w.dumps(settings).encode()}
    for number in range(1, len(settings.get("cohort", [])) + 1):
        cohort = msgspec.msgpack.decode(old.members[f"cohorts/{number}.msgpack"])
        for feature in cohort["features"]:
            (feature[2],) = feature[2]  # The lineage's names, which were wrapped in a list of one.
        cohort |= {"measure": cohort.pop("unit"), "tree": "", "tables": []}
        members[f"cohorts/{number}.msgpack"] = msgspec.msgpack.encode(cohort)
    columns = {table["name"]: table.get("outcome", "") for table in settings.get("cohort", [])}
    for name in old.manifest["finished"]:
        with suppress(*DAMAGE):
            stored = msgspec.msgpack.decode(old.members[f"results/{name}.msgpack"])
            stored |= {"result": _result_from_1(stored["result"], columns), "revision": 1}
            # Version 0.1.0 made every search with the paper's effort.
            stored["parameters"] = {"refs_tuned": {"folds": 10, "trees": 300}}
            members[f"comparisons/1/{name}.msgpack"] = msgspec.msgpack.encode(stored)
    return Archive(2, old.written_by, {"comparisons": [old.manifest]}, members)


def _result_from_1(value: Any, columns: dict[str, str]) -> Any:
    """Each record is known by its fields. ``columns`` is each cohort's outcome column."""
    if isinstance(value, list):
        return [_result_from_1(item, columns) for item in value]
    if not isinstance(value, dict):
        return value
    record = {key: _result_from_1(each, columns) for key, each in value.items()}
    if record.keys() == {"auc", "low", "high"}:
        record |= {"key": "auc", "value": record.pop("auc")}
    elif "is_case" in record:
        names = [record.pop("control_name"), record.pop("case_name")]
        record |= {"kind": "two groups", "column": columns.get(record["cohort"], ""), "names": names}
        record["values"] = record.pop("is_case")
    elif "confusion" in record:
        judged = {key: record.pop(key) for key in ("estimate", "verdict")}
        record = {**judged, "details": {"type": "two groups", **record}}
    elif "higher_in_cases" in record:
        record["higher_in"] = int(record.pop("higher_in_cases"))
    elif "uncorrected_auc" in record:
        record["uncorrected"] = record.pop("uncorrected_auc")
    return record


def _from_2(old: Archive) -> Archive:
    """Format 3 stores each result as named parts, with the parameters that made it."""
    parameters = tomllib.loads(resource("parameters-of-format-2.toml").read_text(encoding="utf-8"))
    members = {name: content for name, content in old.members.items() if not name.startswith("comparisons/")}
    settings = tomllib.loads(old.members["study.toml"].decode())
    for comparison in (settings, *settings.get("comparison", [])):
        for cohort in comparison.get("cohort", []):
            cohort.setdefault("drop_organelles", False)  # Its results were computed with them.
    members["study.toml"] = tomli_w.dumps(settings).encode()
    for name in old.members.keys() - members.keys():
        with suppress(*DAMAGE):
            stored = msgspec.msgpack.decode(old.members[name])
            stored["result"] = Parts.of(_result_from_2(stored["result"]))
            stored["parameters"] = parameters | stored.get("parameters", {})
            members[name] = msgspec.msgpack.encode(stored)
    return Archive(3, old.written_by, old.manifest, members)


def _result_from_2(value: Any) -> Any:
    if isinstance(value, list):
        return [_result_from_2(item) for item in value]
    if not isinstance(value, dict):
        return value
    record = {key: _result_from_2(item) for key, item in value.items()}
    for change in CHANGED_SINCE_2:
        if change.known_by <= value.keys():
            record = change.applied(record)
    return record


_FROM_FORMAT: dict[int, Callable[[Archive], Archive]] = {1: _from_1, 2: _from_2}
