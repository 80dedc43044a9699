import threading

import pytest

from mipgui.errors import InputError
from mipgui.reads.rscript import find_r
from tests.gui.conftest import dressed, picks, user  # noqa: F401


@pytest.fixture(scope="session")
def r():
    try:
        return find_r(None, threading.Event())
    except InputError:
        pytest.skip("R with DADA2 is not installed")
