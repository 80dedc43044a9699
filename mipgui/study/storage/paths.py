"""How a saved study names its files, without telling a colleague the folders of its author's computer."""

import os
from dataclasses import replace
from pathlib import Path, PurePath, PureWindowsPath

from mipgui.data.phrases import distinct_names
from mipgui.locations import cache_folder
from mipgui.study.cohort_settings import CohortSettings


def portable(cohort: CohortSettings, folder: Path) -> CohortSettings:
    """The files as seen from the study's ``folder``; by their names alone where they lie far from it."""
    # A Windows path takes both kinds of slash, and a study may have come from either system.
    names = distinct_names([PureWindowsPath(file).parts for file in cohort.files])
    files = [_relative(Path(file), folder) or name for file, name in zip(cohort.files, names, strict=True)]
    reference = _relative(Path(cohort.reference), folder)
    if not reference or Path(cohort.reference).is_relative_to(cache_folder()):
        reference = PureWindowsPath(cohort.reference).name
    return replace(cohort, files=tuple(files), reference=reference)


def located(cohort: CohortSettings, folder: Path) -> CohortSettings:
    """The files where they would be for a study in ``folder``. A whole path from another system stays."""

    def whole(file: str) -> str:
        return file if PureWindowsPath(file).is_absolute() else os.path.normpath(folder / file)

    reference = cohort.reference and whole(cohort.reference)
    return replace(cohort, files=tuple(map(whole, cohort.files)), reference=reference)


def _relative(file: Path, folder: Path) -> str:
    """The way from the folder to the file, or "" where it would spell out a path from the top or a home."""
    if not file.is_absolute() or file.anchor != folder.anchor:
        return ""
    common = Path(os.path.commonpath([file, folder]))
    if common == Path(file.anchor) or common in Path.home().parents:
        return ""
    return PurePath(os.path.relpath(file, folder)).as_posix()
