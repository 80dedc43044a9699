"""Each file, or each sheet of it, and what has been decided about it."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from mipgui.data.readers.cells.grid import Grid
from mipgui.data.readers.formats.files import read_bytes, read_sheets
from mipgui.data.readers.layouts.header import without_gaps
from mipgui.data.readers.sheets import Counts, NotNeeded
from mipgui.data.reading import FileReading, Reading, file_names
from mipgui.errors import InputError


@dataclass(eq=False)
class Part:
    """One table of one file, and what has been decided about it so far.

    ``asked`` is the user's reading and ``reading`` the same with the decisions filled in. ``spare`` is set
    on one sheet among several, which may be a page of notes that nobody means to be read.
    """

    name: str
    path: Path
    asked: FileReading
    reading: FileReading
    sha256: str = ""
    spare: bool = False
    grid: Grid | None = None
    counts: Counts | None = None
    summary: str = ""
    problem: str = ""
    reason: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def role(self) -> str:
        return self.reading.role

    def take_role(self, role: str) -> None:
        self.reading = replace(self.reading, role=role)

    def leave_out(self, reason: str) -> None:
        self.take_role("ignore")
        self.reason = reason
        self.summary = f"Not used. {reason}".strip()
        self.notes = [self.summary] if reason else []

    @contextmanager
    def attempt(self, optional: bool = False) -> Iterator[None]:
        """Keep an InputError as this part's problem; an optional sheet is left out instead."""
        try:
            yield
        except InputError as error:
            if self.asked.role == "auto" and (isinstance(error, NotNeeded) or (optional and self.spare)):
                self.leave_out(str(error))
            else:
                self.problem = f"{self.name}: {error}"


def open_parts(paths: Sequence[Path], reading: Reading) -> list[Part]:
    """A part for every table in the files, and for every file that could not be read."""
    return [part for path, name in file_names(paths).items() for part in _open(path, name, reading)]


def pending(parts: list[Part]) -> list[Part]:
    """The parts that are still to be used."""
    return [part for part in parts if not part.problem and part.role != "ignore" and not part.summary]


def _open(path: Path, name: str, reading: Reading) -> list[Part]:
    asked = reading.files.get(name) or reading.files.get(path.name, FileReading())
    whole = Part(name, path, asked, asked)
    if asked.role == "ignore":
        whole.leave_out("")
        return [whole]
    parts = []
    with whole.attempt():
        data = read_bytes(path)
        whole.sha256 = hashlib.sha256(data).hexdigest()
        sheets = read_sheets(data)
        for title, sheet in sheets.items():
            own = reading.files.get(f"{name}:{title}", asked)
            several = len(sheets) > 1
            part = Part(f"{name}:{title}" if several else name, path, own, own, whole.sha256, several)
            with part.attempt(optional=True):
                if own.role == "ignore":
                    part.leave_out("")
                elif isinstance(sheet, NotNeeded):
                    part.leave_out(str(sheet))
                elif isinstance(sheet, Counts):
                    part.counts = sheet
                else:
                    part.grid = without_gaps(sheet)
            parts.append(part)
    return parts or [whole]
