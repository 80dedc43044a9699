"""Opening a study from either kind of file."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from mipgui.data.cohort import Cohort
from mipgui.jobs import Job
from mipgui.study.new_samples import with_new_samples
from mipgui.study.storage.saved import SUFFIX, open_study
from mipgui.study.study import Study
from mipgui.study.study_file import read_study_file


def peek_study(path: Path) -> Study:
    """A saved study with its results, or a TOML study file with its data still to be read."""
    return open_study(path) if path.suffix.lower() == SUFFIX else read_study_file(path)


def load_study(path: Path, job: Job | None = None, read: Mapping[str, Cohort] | None = None) -> Study:
    """A study of either kind, with its data, which may have been ``read`` ahead.

    ``job`` makes any names and trees that it asks for.
    """
    study = peek_study(path)
    if read:
        study = study.with_inputs(replace(each, read=read.get(each.name)) for each in study.inputs)
    study = study.loaded(job)
    return with_new_samples(study, study.first.new and study.first.new.loaded(job))


def files_of(study: Study) -> list[Path]:
    """The files of every cohort and of the new samples, with their references."""
    inputs = [*study.inputs, *filter(None, [study.first.new])]
    return [Path(name) for each in inputs for name in (*each.settings.files, each.settings.reference) if name]
