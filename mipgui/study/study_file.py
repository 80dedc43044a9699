"""The study file: settings as TOML."""

import tomllib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import tomli_w

from mipgui.analyses.registry import ANALYSES
from mipgui.data.groups import Groups
from mipgui.data.reading import FileReading, Reading
from mipgui.errors import InputError
from mipgui.locations import resource
from mipgui.options import with_values
from mipgui.reads.settings import ORIGIN_FILE
from mipgui.study.settings import CohortSettings, Settings


def example_settings() -> Settings:
    """The simulated study behind "Try the example"."""
    return read_settings(resource("example", "study.toml"))


def read_settings(path: Path) -> Settings:
    """The settings in a study file, with its paths taken relative to that file."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror}).") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: is not a study file, which is TOML text saved as UTF-8.") from error
    settings = parse_settings(text, str(path))
    if not settings.cohorts:
        raise InputError(f"{path}: names no cohort. Add a [[cohort]] table.")
    for name in settings.analyses or ():
        if name not in settings.chosen:
            raise InputError(f"{path}: the analysis '{name}' needs a second [[cohort]].")
    if not settings.chosen:
        raise InputError(f"{path}: 'analyses' is empty. Choose from: {', '.join(ANALYSES)}.")
    return replace(settings, cohorts=tuple(_located(each, path) for each in settings.cohorts))


def parse_settings(text: str, where: str) -> Settings:
    """The settings in TOML text, with its paths left as written."""
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{where}: is not valid TOML. {error}.") from error
    known = ("seed", "preset", "analyses", "cohort", "preprocess", *ANALYSES)
    for key in document.keys() - known:
        raise InputError(f"{where}: unknown key '{key}'. The keys are: {', '.join(known)}.")
    settings = with_values(Settings(), {key: document[key] for key in known[:3] if key in document}, where)
    for name in set(settings.analyses or ()) - ANALYSES.keys():
        raise InputError(f"{where}: there is no analysis '{name}'. Choose from: {', '.join(ANALYSES)}.")
    settings = settings.with_preset(settings.preset)
    for name in ANALYSES.keys() & document.keys():
        options = with_values(settings.options_for(name), document[name], f"{where}, [{name}]")
        settings = settings.with_options(name, options)
    recipe = with_values(settings.recipe, document.get("preprocess", {}), f"{where}, [preprocess]")
    return replace(settings, recipe=recipe, cohorts=_parse_cohorts(document.get("cohort", []), where))


def settings_text(settings: Settings) -> str:
    """The study file that gives these settings, with every option of the chosen analyses spelled out."""
    document: dict[str, Any] = {"seed": settings.seed, "preset": settings.preset}
    if settings.analyses is not None:
        document["analyses"] = list(settings.analyses)
    document["cohort"] = [
        {
            "name": each.name,
            "files": list(each.files),
            **_changes(each.groups, Groups()),
            **({"origin": each.origin} if each.origin else {}),
            **({"reading": _changes(each.reading, Reading())} if each.reading != Reading() else {}),
        }
        for each in settings.cohorts
    ]
    document["preprocess"] = _changes(settings.recipe, None)
    for name in ANALYSES:
        if name in settings.chosen or name in settings.options:
            document[name] = _changes(settings.options_for(name), None)
    return tomli_w.dumps(document)


def _changes(settings: Any, default: Any) -> dict[str, Any]:
    """The fields that differ from ``default``, or all of them where that is None."""
    values = {each.name: getattr(settings, each.name) for each in fields(settings)}
    return {key: _plain(value) for key, value in values.items() if value != getattr(default, key, None)}


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return _changes(value, type(value)())  # type: ignore[misc, call-overload]
    return {key: _plain(each) for key, each in value.items()} if isinstance(value, Mapping) else value


def _parse_cohorts(tables: Any, where: str) -> tuple[CohortSettings, ...]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"{where}: each cohort is a table headed [[cohort]], with two brackets.")
    cohorts = [_parse_cohort(table, number, where) for number, table in enumerate(tables, 1)]
    names = [each.name for each in cohorts]
    for name in {name for name in names if names.count(name) > 1}:
        raise InputError(f"{where}: two cohorts are named '{name}'. Give each its own name.")
    return tuple(cohorts)


def _parse_cohort(table: dict[str, Any], number: int, where: str) -> CohortSettings:
    where = f"{where}, cohort {number}"
    values = dict(table)
    for key in {"files", "case", "control", "subject", "batch", "covariates", "exclude"} & values.keys():
        values[key] = _texts(values[key])
    if isinstance(values.get("keep"), dict):
        values["keep"] = {column: _texts(kept) for column, kept in values["keep"].items()}
    reading = _parse_reading(values.pop("reading", {}), f"{where}, reading")
    own: dict[str, Any] = {key: values.pop(key) for key in ("name", "files", "origin") if key in values}
    cohort = with_values(CohortSettings(f"cohort {number}"), own, where)
    return replace(cohort, reading=reading, groups=with_values(Groups(), values, where))


def _parse_reading(table: Any, where: str) -> Reading:
    reading = with_values(Reading(), table, where)
    files = {
        name: with_values(FileReading(), values, f"{where}, {name}")
        for name, values in table.get("files", {}).items()
    }
    return replace(reading, files=files)


def _texts(value: Any) -> list[Any]:
    """A list of text from what people write: one value without brackets, or whole numbers without quotes."""
    values = value if isinstance(value, list) else [value]
    return [str(each) if type(each) is int else each for each in values if each != ""]


def _located(cohort: CohortSettings, study_file: Path) -> CohortSettings:
    if not cohort.files:
        raise InputError(f"{study_file}: the cohort '{cohort.name}' lists no files.")
    files = [(study_file.parent / name).resolve() for name in cohort.files]
    origin, noted = cohort.origin, files[0].with_name(ORIGIN_FILE)
    if not origin and noted.is_file():
        origin = noted.read_text(encoding="utf-8").strip()
    return replace(cohort, files=tuple(map(str, files)), origin=origin)
