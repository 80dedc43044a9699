"""The study file: a study's settings as TOML.

Its top level is the first comparison. Each ``[[comparison]]`` has the same keys, but its cohorts hold only
a name and choices. ``[new_samples]`` has the files and the reading of samples to be scored.
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import tomli_w

from mipgui.analyses.registry import ANALYSES
from mipgui.design.choices import Choices
from mipgui.design.kinds import DEFINITIONS
from mipgui.errors import InputError
from mipgui.options import with_values
from mipgui.study.appearance import Appearance, FigureEdits
from mipgui.study.cohort_settings import OF_COHORT, CohortSettings, located, parse_cohort
from mipgui.study.comparison import Comparison
from mipgui.study.inputs import NEW_SAMPLES, Input
from mipgui.study.new_samples import with_new_samples
from mipgui.study.settings import Settings
from mipgui.study.study import Study
from mipgui.study.toml_values import picked, read_toml, require_known, tables_in, texts, with_lists

_OF_COMPARISON = ("name", "reported")
_OF_SETTINGS = ("seed", "preset", "analyses")
_OF_CHOICES = tuple(each.name for each in fields(Choices) if each.name != "definition")


def read_study_file(path: Path) -> Study:
    """The study in a file, with its paths taken relative to that file and its data still to be read."""
    try:
        study = parse_study(read_toml(path), str(path))
        if not study.inputs:
            raise InputError(f"{path}: names no cohort. Add a [[cohort]] table.")
        for each in study.comparisons:
            _check_analyses(each.settings, str(path) if each is study.first else f"{path}, {each.name}")
        new = study.first.new
        study = with_new_samples(study, new and Input(located(new.settings, path)))
        return study.with_inputs(Input(located(each.settings, path)) for each in study.inputs)
    except OSError as error:
        raise InputError(f"{error.filename or path}: cannot be opened ({error.strerror}).") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: is not a study file, which is TOML text saved as UTF-8.") from error
    except ValueError as error:
        raise InputError(f"{path}: names a file that cannot exist ({error}).") from error


def parse_study(document: Mapping[str, Any], where: str) -> Study:
    """The study in a parsed file, with its paths left as written."""
    document = dict(document)
    further = tables_in(document.pop("comparison", []), "comparison", where)
    new = _parse_new_samples(document.pop("new_samples"), where) if "new_samples" in document else None
    inputs, choices = [], {}
    for number, table in enumerate(tables_in(document.pop("cohort", []), "cohort", where), 1):
        cohort = parse_cohort(table, number, f"{where}, cohort {number}")
        if cohort.name in choices:
            raise InputError(f"{where}: two cohorts are named '{cohort.name}'. Give each its own name.")
        chosen = {key: value for key, value in table.items() if key not in OF_COHORT}
        choices[cohort.name] = _parse_choices(chosen, f"{where}, cohort {number}")
        inputs.append(Input(cohort))
    start = Comparison(tuple(inputs), new=new)
    comparisons = [_parse_comparison(document, start, choices, where)]
    for number, table in enumerate(further, 2):
        place, table = f"{where}, comparison {number}", dict(table)
        own = _own_choices(table.pop("cohort", []), choices, place)
        comparison = _parse_comparison(table, replace(start, name=f"Comparison {number}"), own, place)
        if any(each.name == comparison.name for each in comparisons):
            raise InputError(f"{where}: two comparisons are named '{comparison.name}'. Rename one.")
        comparisons.append(comparison)
    return Study(tuple(comparisons))


def study_text(study: Study) -> str:
    """The study file that gives these settings, with every option of the chosen analyses spelled out."""
    first, *further = (_comparison_table(each) for each in study.comparisons)
    first["cohort"] = [
        {"name": each.name, "files": list(each.settings.files), **table}
        | _changes(each.settings, CohortSettings(each.name, each.settings.files))
        for each, table in zip(study.inputs, first["cohort"], strict=True)
    ]
    if new := study.first.new:
        first["new_samples"] = _changes(new.settings, CohortSettings(new.name))
    return tomli_w.dumps({**first, "comparison": further} if further else first)


def _comparison_table(comparison: Comparison) -> dict[str, Any]:
    settings, plain = comparison.settings, Comparison()
    table = {
        key: value for key in _OF_COMPARISON if (value := getattr(comparison, key)) != getattr(plain, key)
    }
    table |= {"seed": settings.seed, "preset": settings.preset}
    if settings.analyses is not None:
        table["analyses"] = list(settings.analyses)
    pairs = zip(comparison.inputs, settings.choices, strict=True)
    table["cohort"] = [{"name": each.name, **_choices_table(choices)} for each, choices in pairs]
    table["preprocess"] = _changes(settings.recipe, None)
    for name in ANALYSES:
        if name in settings.chosen or name in settings.options:
            table[name] = _changes(settings.options_for(name), None)
    if figures := _changes(comparison.appearance, Appearance()):
        table["figures"] = figures
    return table


def _choices_table(choices: Choices) -> dict[str, Any]:
    table = _changes(choices, Choices(definition=choices.definition))
    definition: Any = choices.definition
    if definition is None:
        return table
    # A definition is known by its keys, so an unfinished one still gives its first.
    first = fields(definition)[0].name
    own = {first: _plain(getattr(definition, first)), **_changes(definition, type(definition)())}
    return {"outcome": choices.outcome, **own, **table}


def _changes(settings: Any, default: Any) -> dict[str, Any]:
    """The fields that differ from ``default``, or all of them where that is None."""
    values = {each.name: getattr(settings, each.name) for each in fields(settings)}
    return {key: _plain(value) for key, value in values.items() if value != getattr(default, key, None)}


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return _changes(value, type(value)())  # type: ignore[misc, call-overload]
    return {key: _plain(each) for key, each in value.items()} if isinstance(value, Mapping) else value


def _parse_comparison(
    table: dict[str, Any], start: Comparison, choices: Mapping[str, Choices], where: str
) -> Comparison:
    require_known(
        table, (*_OF_SETTINGS, "cohort", "preprocess", "figures", *ANALYSES, *_OF_COMPARISON), where
    )
    settings = with_values(Settings(), picked(table, _OF_SETTINGS), where)
    for name in set(settings.analyses or ()) - ANALYSES.keys():
        raise InputError(f"{where}: there is no analysis '{name}'. Choose from: {', '.join(ANALYSES)}.")
    settings = settings.with_preset(settings.preset)
    for name in ANALYSES.keys() & table.keys():
        options = with_values(settings.options_for(name), table[name], f"{where}, [{name}]")
        settings = settings.with_options(name, options)
    recipe = with_values(settings.recipe, table.get("preprocess", {}), f"{where}, [preprocess]")
    settings = replace(settings, recipe=recipe, choices=tuple(choices.values()))
    appearance = _parse_appearance(table.get("figures", {}), f"{where}, [figures]")
    return with_values(
        replace(start, settings=settings, appearance=appearance), picked(table, _OF_COMPARISON), where
    )


def _parse_appearance(table: Any, where: str) -> Appearance:
    appearance = with_values(Appearance(), table, where)
    appearance.check(where)
    edits = {
        key: with_values(FigureEdits(), own, f"{where}, {key}") for key, own in table.get("edits", {}).items()
    }
    return replace(appearance, edits=edits)


def _own_choices(tables: Any, first: Mapping[str, Choices], where: str) -> dict[str, Choices]:
    """A further comparison's choices. A cohort that it does not list keeps the first comparison's."""
    choices = dict(first)
    for table in map(dict, tables_in(tables, "comparison.cohort", where)):
        name = str(table.pop("name", ""))
        if name not in first:
            raise InputError(f"{where}: there is no cohort '{name}'. The cohorts are: {', '.join(first)}.")
        choices[name] = _parse_choices(table, f"{where}, cohort '{name}'")
    return choices


def _parse_new_samples(table: Any, where: str) -> Input:
    if not isinstance(table, dict):
        raise InputError(f"{where}: the new samples are a table headed [new_samples], with one bracket.")
    require_known(table, ("files", "reading", "origin", "reference", "classifier"), f"{where}, [new_samples]")
    return Input(parse_cohort({**table, "name": NEW_SAMPLES}, 0, f"{where}, [new_samples]"))


def _parse_choices(table: Mapping[str, Any], where: str) -> Choices:
    keys_of = {kind: tuple(each.name for each in fields(kind)) for kind in DEFINITIONS}  # type: ignore[arg-type]
    of_kinds = tuple(dict.fromkeys(key for keys in keys_of.values() for key in keys))
    require_known(table, (*_OF_CHOICES, *of_kinds), where)
    own, defining = picked(table, _OF_CHOICES), picked(table, of_kinds)
    for key in own.keys() & {"keep", "blanks"}:
        is_table = isinstance(own[key], dict)
        own[key] = {name: texts(said) for name, said in own[key].items()} if is_table else texts(own[key])
    choices = with_lists(Choices(definition=None), own, where)
    if not choices.outcome and not defining:
        return choices
    for kind, keys in keys_of.items():
        if defining.keys() <= set(keys):
            return replace(choices, definition=with_lists(kind(), defining, where))
    raise InputError(
        f"{where}: {' and '.join(defining)} belong to different kinds of outcome. Keep one kind."
    )


def _check_analyses(settings: Settings, where: str) -> None:
    if settings.analyses == ():
        raise InputError(f"{where}: 'analyses' is empty. Choose from: {', '.join(ANALYSES)}.")
    # A forgotten outcome must not pass for a wish to run only what needs none.
    for name in settings.wanted:
        lacking = settings.lacks(name)
        if lacking and (settings.analyses is not None or settings.choices[0].definition is None):
            need = {"an outcome": "an outcome in the first", "a test cohort": "an outcome in a second"}
            raise InputError(f"{where}: the analysis '{name}' needs {need[lacking]} [[cohort]].")
