import pytest

from mipgui.data.load import load_cohort
from mipgui.data.reading import FileReading, Reading


@pytest.fixture
def write(tmp_path):
    """Write files given as name=content. In text, " / " ends a line."""

    def write(**files):
        for name, content in files.items():
            data = content.replace(" / ", "\n").encode() + b"\n" if isinstance(content, str) else content
            (tmp_path / name).write_bytes(data)
        return [tmp_path / name for name in files]

    return write


@pytest.fixture
def load(write):
    """Load such files, with corrections to the reading of the one called ``table``."""

    def load(corrections=None, repair_ids=False, duplicates="refuse", **files):
        reading = Reading(
            {"table": FileReading(**corrections)} if corrections else {}, repair_ids, duplicates
        )
        return load_cohort(write(**files), reading)

    return load
