"""A study file's TOML, and its values as people write them."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_type_hints

from mipgui.errors import InputError
from mipgui.options import with_values

# No setting lies half as deep, and Python cannot even print a value that is hundreds of levels deep.
_DEEPEST = 20


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(path.read_text(encoding="utf-8-sig"), str(path))


def parse_toml(text: str, where: str) -> dict[str, Any]:
    too_deep = InputError(f"{where}: is not a study file: its tables or brackets are nested too deeply.")
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{where}: is not valid TOML. {error}.") from error
    except RecursionError as error:
        raise too_deep from error
    if _is_deeper(document, _DEEPEST):
        raise too_deep
    return document


def _is_deeper(value: Any, levels: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return levels < 0 or any(_is_deeper(each, levels - 1) for each in inner)


def tables_in(tables: Any, kind: str, where: str) -> list[dict[str, Any]]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"{where}: each {kind} is a table headed [[{kind}]], with two brackets.")
    return tables


def require_known(table: Mapping[str, Any], known: tuple[str, ...], where: str) -> None:
    for key in sorted(table.keys() - known):
        raise InputError(f"{where}: unknown key '{key}'. The keys are: {', '.join(known)}.")


def picked(table: Mapping[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: table[key] for key in keys if key in table}


def with_lists(settings: Any, values: Mapping[str, Any], where: str) -> Any:
    """As `with_values`, taking lists of text as people write them."""
    types = get_type_hints(type(settings))
    lists = {key for key in values if types[key] in (tuple[str, ...], tuple[str, ...] | None)}
    return with_values(settings, {**values, **{key: texts(values[key]) for key in lists}}, where)


def texts(value: Any) -> list[Any]:
    """A list of text from what people write: one value without brackets, or whole numbers without quotes."""
    values = value if isinstance(value, list) else [value]
    return [str(each) if type(each) is int else each for each in values if each != ""]
