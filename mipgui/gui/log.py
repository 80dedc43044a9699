"""The record of this run of the program, for a bug report."""

import logging
import platform
from collections import deque
from pathlib import Path

from PySide6.QtCore import qVersion

from mipgui import __version__

_MOST_ENTRIES = 1000


class _Recorder(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.entries: deque[str] = deque(maxlen=_MOST_ENTRIES)
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%H:%M:%S"))

    def emit(self, record: logging.LogRecord) -> None:
        self.entries.append(self.format(record))


_recorder = _Recorder()


def start_log() -> None:
    logging.captureWarnings(True)
    logging.getLogger().addHandler(_recorder)
    logging.getLogger("mipgui").setLevel(logging.INFO)


def log_text() -> str:
    """The system and the entries. The home folder, which holds the user's name, is written as ~."""
    system = (
        f"mipgui {__version__}, Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"
    )
    return "\n".join([system, "", *list(_recorder.entries)]).replace(str(Path.home()), "~")
