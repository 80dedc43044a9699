"""The study file as the report prints it, with no setting that names a sample and no folder."""

import re
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

import tomli_w

from mipgui.data.phrases import joined
from mipgui.report.identities import Identities
from mipgui.study.study import Study
from mipgui.study.study_file import study_text
from mipgui.study.toml_values import parse_toml

_SHORT_LIST = re.compile(r"\[\n((?: +.{1,20},\n){1,6})\]")
# Any other key of a cohort is withheld, so a new one is private until it is listed here.
_OF_NO_SAMPLE = """name outcome case control case_name control_name groups group_names numeric threshold
subject batch covariates time factor measurements dismissed renumbered confirmed unsure sheet_ids types origin
drop_organelles remove_taxa remove_contaminants min_reads rarefy_to other_disease classifier build_tree
contrasts"""
_OF_READING = "role samples_in unit decimal missing_as_zero header_row as_is encoding"
_BY_VALUE = ("keep", "order", "read_as", "blanks")
_RERUN = (
    "Save this text as study.toml, put the files where it names them, and open it in mipgui or run “mipgui "
    "run study.toml -o results”. The same files, settings and versions give the same numbers."
)


def printed_settings(study: Study, identities: Identities) -> tuple[str, str]:
    """How to rerun the study, and its study file in few lines."""
    document = parse_toml(study_text(study), "the study")
    document.pop("new_samples", None)
    folders = {PureWindowsPath(name).parent for each in study.inputs for name in each.settings.files}
    withheld: list[str] = []
    for comparison in (document, *document.get("comparison", ())):
        for cohort in comparison["cohort"]:
            withheld += _withhold(cohort, f"{cohort['name']}/" * (len(folders) > 1), identities)
    text = identities.masked(_SHORT_LIST.sub(_on_one_line, tomli_w.dumps(document)))
    if not withheld:
        return _RERUN, text
    keys = joined(dict.fromkeys(withheld))
    how = (
        f"These settings lack what names samples or quotes their values ({keys}), so they would give other "
        "numbers. To rerun the study, use the study.toml that is kept with the samples' data."
    )
    return how, f"# Not whole. Withheld: {keys}\n{text}"


def _file_name(path: str, number: int, identities: Identities) -> str:
    """A file's name without its folders, or its number where it is named after a sample."""
    name = PureWindowsPath(path).name
    return f"file-{number}" if identities.ids.occur_in(name) else name


def _withhold(cohort: dict[str, Any], folder: str, identities: Identities) -> list[str]:
    """Take what is private out of a cohort's table, and give the keys that lost something."""
    lost = []
    for key, value in list(cohort.items()):
        if key == "files":
            names = [_file_name(path, number, identities) for number, path in enumerate(value, 1)]
            cohort[key] = [folder + name for name in names]
            lost += [key] * (len(set(names) & {PureWindowsPath(path).name for path in value}) < len(value))
        elif key == "reference":
            cohort[key] = PureWindowsPath(value).name
        elif _is_private(key, value, identities):
            del cohort[key]
            lost.append(key)
    return lost


def _is_private(key: str, value: Any, identities: Identities) -> bool:
    if key in _BY_VALUE and isinstance(value, Mapping):
        return any(identities.is_personal(column, cells) for column, cells in value.items())
    if key == "reading":
        return any(
            identities.ids.occur_in(name) or "/" in name or not own.keys() <= set(_OF_READING.split())
            for name, own in value.get("files", {}).items()
        )
    return bool(value) and key not in _OF_NO_SAMPLE.split()


def _on_one_line(items: re.Match[str]) -> str:
    return f"[{' '.join(line.strip() for line in items[1].splitlines()).removesuffix(',')}]"
