"""The study file as the report prints it."""

import re
from dataclasses import replace
from itertools import takewhile

from mipgui.study.settings import Settings
from mipgui.study.study_file import settings_text

_SHORT_LIST = re.compile(r"\[\n((?: +.{1,20},\n){1,6})\]")
RERUN = (
    "Save this text as study.toml, in the folder that its file names start from, and open it in mipgui or "
    "run “mipgui run study.toml -o results”. The same files, settings and versions give the same numbers."
)


def printed_settings(settings: Settings) -> str:
    """The study file, in few lines and with no private folder."""
    return _SHORT_LIST.sub(_on_one_line, settings_text(_without_folders(settings)))


def _on_one_line(items: re.Match[str]) -> str:
    return f"[{' '.join(line.strip() for line in items[1].splitlines()).removesuffix(',')}]"


def _without_folders(settings: Settings) -> Settings:
    """The settings with paths from the files' common folder, since a report is passed on to others."""
    paths = {name: re.split(r"[\\/]", name) for cohort in settings.cohorts for name in cohort.files}
    levels = zip(*(parts[:-1] for parts in paths.values()), strict=False)
    common = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    cohorts = [
        replace(c, files=tuple("/".join(paths[name][common:]) for name in c.files)) for c in settings.cohorts
    ]
    return replace(settings, cohorts=tuple(cohorts))
