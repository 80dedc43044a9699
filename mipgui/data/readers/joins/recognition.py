"""What each of a cohort's tables holds, judged beside the others."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mipgui.data.readers.cells import words
from mipgui.data.readers.cells.grid import NUMBER
from mipgui.data.readers.joins.parts import Part, open_parts, pending
from mipgui.data.readers.joins.positional import join_by_position
from mipgui.data.readers.layouts import conventions, id_columns
from mipgui.data.readers.layouts.counts import finish, read_counts
from mipgui.data.readers.layouts.header import tidy
from mipgui.data.readers.layouts.orientation import KnownIds
from mipgui.data.readers.layouts.records import best_overlap
from mipgui.data.readers.layouts.roles import Guess, guess_role, is_prose, role_beside
from mipgui.data.readers.sheets import Counts, NotNeeded
from mipgui.data.reading import Reading
from mipgui.errors import InputError


def recognise(paths: Sequence[Path], reading: Reading) -> list[Part]:
    """Every table in the files with its role, and the count tables read."""
    parts = open_parts(paths, reading)
    join_by_position(parts)
    guesses = {}
    for part in pending(parts):
        with part.attempt(optional=True):
            guesses[part] = _guess(part)
    _read_tables(guesses)
    _leave_out_copies(parts)
    return parts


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
            columns = id_columns.columns_at(part.grid, id_columns.id_candidates(part.grid))
            best = id_columns.best_id_column(columns)
            if part.role == "metadata":
                headings.update(map(words.plain, part.grid.row(0)))
            for index, (_, cells) in enumerate(columns):
                if index == best or (part.role == "metadata" and len(set(cells)) > 0.9 * len(cells)):
                    found[part.role == "metadata"].update(cells)
    return KnownIds(found[True] - {""}, found[False] - {""}, headings - {""})


def _read_tables(guesses: dict[Part, Guess]) -> None:
    """Read the likeliest count table, and then judge the other parts beside it."""

    def likelihood(part: Part) -> tuple[bool, bool, float, str]:
        size = np.inf if part.grid is None else part.grid.tally[:, NUMBER].sum()
        return part.role == "counts", guesses[part].sure, size, part.name

    known = _known_ids(list(guesses))
    main = None
    for part in sorted(guesses, key=likelihood, reverse=True):
        if main is not None and part.grid is not None and part.asked.role == "auto":
            part.take_role(role_beside(part.grid, guesses[part], main, known))
        if part.role == "counts":
            with part.attempt(optional=main is not None and not _adds_samples(part, main, known)):
                table = _read_table(part, known)
                in_metadata = main is not None and not known.samples.isdisjoint(main.samples)
                if (
                    in_metadata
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
