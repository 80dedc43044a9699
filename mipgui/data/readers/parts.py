"""Each file, or each sheet of it, opened and recognised."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from mipgui.data.readers import conventions, layout, words
from mipgui.data.readers.counts import finish, read_counts
from mipgui.data.readers.files import read_bytes, read_sheets
from mipgui.data.readers.grid import Grid
from mipgui.data.readers.header import tidy, without_gaps
from mipgui.data.readers.layout import KnownIds
from mipgui.data.readers.phrases import counted
from mipgui.data.readers.records import best_overlap
from mipgui.data.readers.roles import Guess, guess_role, is_prose, role_beside
from mipgui.data.readers.sheets import Counts, NotNeeded
from mipgui.data.reading import FileReading, Reading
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


def recognise(paths: Sequence[Path], reading: Reading) -> list[Part]:
    """Every table in the files with its role, and the count tables read."""
    paths = list(dict.fromkeys(map(Path, paths)))
    uses = Counter(path.name for path in paths)
    parts = [
        part
        for path in paths
        for part in _open(
            path, path.name if uses[path.name] == 1 else f"{path.parent.name}/{path.name}", reading
        )
    ]
    _join_by_position(parts)
    guesses = {}
    for part in pending(parts):
        with part.attempt(optional=True):
            guesses[part] = _guess(part)
    _read_tables(guesses)
    _leave_out_copies(parts)
    return parts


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
                if isinstance(sheet, Counts):
                    part.counts = sheet
                else:
                    part.grid = without_gaps(sheet)
            if own.role == "ignore":
                part.leave_out("")
            parts.append(part)
    return parts or [whole]


def _join_by_position(parts: list[Part]) -> None:
    """REFS's files have no headers, and fit together only by their lengths."""
    grids = {part: part.grid for part in pending(parts) if part.grid is not None}
    for part, grid in grids.items():
        if conventions.is_bare_matrix(grid):
            lists = {
                other: conventions.lines_of(each)
                for other, each in grids.items()
                if not other.summary and not conventions.is_bare_matrix(each)
            }
            with part.attempt():
                _name_matrix(part, grid, lists)


def _name_matrix(part: Part, grid: Grid, lists: dict[Part, list[str]]) -> None:
    height, width = grid.shape

    def take(other: Part, role: str, what: str) -> list[str]:
        other.take_role(role)
        other.summary = f"{counted(len(lists[other]), what)}, in the order of {part.name}"
        return lists.pop(other)

    names = [other for other, lines in lists.items() if len(lines) == width]
    if not names:
        raise InputError(
            "It holds only numbers, with no names for its rows or columns. Add the file "
            f"that names its {width:,} features, one a line, or export the table with its ids."
        )
    features = take(max(names, key=lambda other: len(set(lists[other]))), "taxonomy", "feature name")
    singles = sorted(filter(_is_list, lists), key=lambda other: len(set(lists[other])))
    for other in singles:
        if len(lists[other]) != height:
            other.problem = (
                f"{other.name}: It has {counted(len(lists[other]), 'label')} but {part.name} has "
                f"{counted(height, 'row')}. They are joined by position, so each row needs one label."
            )
    singles = [other for other in singles if not other.problem]
    labels = take(singles[0], "metadata", "label") if singles else None
    has_ids = len(singles) > 1 and len(set(lists[singles[-1]])) == height
    ids = take(singles[-1], "metadata", "sample id") if has_ids else None
    part.grid = conventions.with_lists(grid, features, labels, ids)
    part.reading = replace(part.reading, role="counts", samples_in="rows", not_annotation=tuple(features))
    part.notes.append("It has no ids, so it was joined to the other files by position.")


def _is_list(part: Part) -> bool:
    return part.grid is not None and (1 in part.grid.shape or part.grid.delimiter == " ")


def _guess(part: Part) -> Guess:
    if part.grid is None:
        if part.role not in ("auto", "counts"):
            raise InputError(f"It is a count table, and cannot be read as {part.role}.")
        guess = Guess("counts", sure=True)
    else:
        if part.role == "auto" and is_prose(part.grid):
            raise NotNeeded("It holds sentences, not a table.")
        sample = conventions.sample_named_by(part.name)
        part.grid = conventions.kraken_report(part.grid, sample) or part.grid
        part.grid = conventions.conventional(tidy(part.grid, part.notes), sample, part.notes)
        guess = guess_role(part.grid) if part.role == "auto" else Guess(part.role, sure=True)
    part.take_role(guess.role)
    return guess


def _known_ids(parts: list[Part]) -> KnownIds:
    found: dict[bool, set[str]] = {True: set(), False: set()}
    headings: set[str] = set()
    for part in parts:
        if part.role != "counts" and part.grid is not None:
            columns = layout.columns_at(part.grid, layout.id_candidates(part.grid))
            best = layout.best_id_column(columns)
            if part.role == "metadata":
                headings.update(map(words.plain, part.grid.row(0)))
            for index, (_, cells) in enumerate(columns):
                if index == best or (part.role == "metadata" and len(set(cells)) > 0.9 * len(cells)):
                    found[part.role == "metadata"].update(cells)
    return KnownIds(found[True] - {""}, found[False] - {""}, headings - {""})


def _read_tables(guesses: dict[Part, Guess]) -> None:
    """Read the likeliest count table, and then judge the other parts beside it."""

    def likelihood(part: Part) -> tuple[bool, bool, float, str]:
        size = np.inf if part.grid is None else part.grid.tally[:, 0].sum()
        return part.role == "counts", guesses[part].sure, size, part.name

    known = _known_ids(list(guesses))
    main = None
    for part in sorted(guesses, key=likelihood, reverse=True):
        if main is not None and part.grid is not None and part.asked.role == "auto":
            part.take_role(role_beside(part.grid, guesses[part], main, known))
        if part.role == "counts":
            with part.attempt(optional=main is not None and not _adds_samples(part, main, known)):
                table = _read_table(part, known)
                listed = main is not None and not known.samples.isdisjoint(main.samples)
                if (
                    listed
                    and part.spare
                    and part.asked.role == "auto"
                    and known.samples.isdisjoint(table.samples)
                ):
                    raise NotNeeded("None of its samples is in the metadata.")
                main = main or table
                if table is main:
                    known = replace(known, features={*known.features, *main.ids})


def _adds_samples(part: Part, main: Counts, known: KnownIds) -> bool:
    """Whether a further table is another run, and not a sheet of statistics, as far as the metadata shows."""
    wanted = set(known.samples) - set(main.samples)
    if part.grid is None:
        return part.counts is not None and not wanted.isdisjoint(part.counts.samples)
    return not wanted.isdisjoint(part.grid.row(0)) or best_overlap(part.grid, wanted) > 0


def _read_table(part: Part, known: KnownIds) -> Counts:
    if part.grid is not None:
        part.counts, part.reading = read_counts(part.grid, part.reading, known)
    assert part.counts is not None
    finish(part.counts, part.reading)
    part.notes += part.counts.notes
    part.reading = replace(part.reading, unit=part.counts.unit, not_annotation=part.asked.not_annotation)
    return part.counts


def _leave_out_copies(parts: list[Part]) -> None:
    """A workbook often repeats its samples as percentages or by rank; the finest counts are used."""
    tables = {part: part.counts for part in pending(parts) if part.counts is not None and part.spare}

    def worth(part: Part) -> tuple[bool, bool, int, float]:
        table = tables[part]
        return part.asked.role == "counts", table.unit == "counts", len(table.ids), table.matrix.sum()

    kept: list[Part] = []
    for part in sorted(tables, key=worth, reverse=True):
        samples = set(tables[part].samples)
        fuller = (
            other for other in kept if other.path == part.path and samples <= set(tables[other].samples)
        )
        if part.asked.role == "auto" and (other := next(fuller, None)):
            part.leave_out(f"Its samples are read from {other.name}.")
        else:
            kept.append(part)
