import shutil
from concurrent.futures import Future

import pytest

from mipgui.errors import InputError
from mipgui.jobs import Workers
from mipgui.locations import EXAMPLE
from mipgui.study.head_start import start_for_one_run
from mipgui.study.opening import load_study


class Copies(Workers):
    """Stands in for forked workers, which a process with pytest's threads cannot have."""

    can_be_copies = True

    def start_as_copies(self):
        pass

    def submit(self, task):
        future = Future()
        try:
            future.set_result(task())
        except InputError as error:
            future.set_exception(error)
        return future


def test_cohorts_that_are_read_ahead_are_those_of_the_study_file():
    read = start_for_one_run(Copies(0), EXAMPLE, draws=False)
    for ahead, plain in zip(load_study(EXAMPLE, read=read).inputs, load_study(EXAMPLE).inputs, strict=True):
        assert ahead.read is read[plain.name]
        assert ahead.read.sources == plain.read.sources and (ahead.read.counts != plain.read.counts).nnz == 0


def test_a_cohort_that_cannot_be_read_ahead_gets_its_own_message(tmp_path):
    folder = shutil.copytree(EXAMPLE.parent, tmp_path / "example")
    (folder / "simulated_b" / "counts.tsv").write_text("")
    read = start_for_one_run(Copies(0), folder / EXAMPLE.name, draws=False)
    assert list(read) == ["simulated_a", "simulated_c"]
    with pytest.raises(InputError, match="It is empty"):
        load_study(folder / EXAMPLE.name, read=read)
