"""Opening a study from either kind of file."""

from pathlib import Path

from mipgui.study.saved import SUFFIX, open_study
from mipgui.study.study import Study
from mipgui.study.study_file import example_settings, read_settings


def open_study_file(path: Path) -> Study:
    """A saved study with its results, or a TOML study file with the data that it names."""
    return open_study(path) if path.suffix.lower() == SUFFIX else Study.load(read_settings(path))


def open_example() -> Study:
    """The simulated study."""
    return Study.load(example_settings())
