"""A cohort from its files, in any order and as they were saved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mipgui.data.cohort import Cohort
from mipgui.data.phrases import short
from mipgui.data.readers.joins.assembly import assemble
from mipgui.data.readers.joins.parts import Part
from mipgui.data.readers.layouts.id_columns import id_candidates
from mipgui.data.reading import AUTOMATIC, FileReading, Reading
from mipgui.errors import InputError

_PREVIEW = 8


@dataclass(frozen=True)
class ExaminedFile:
    """What was decided about one file or sheet.

    ``name`` is its key in ``Reading.files``, and ``preview`` the rows of cells in its top left corner.
    """

    name: str
    path: Path
    reading: FileReading
    summary: str = ""
    id_columns: tuple[str, ...] = ()
    preview: tuple[tuple[str, ...], ...] = ()
    problem: str = ""


@dataclass(frozen=True)
class Examined:
    """A set of files as far as they could be read and joined.

    Attributes
    ----------
    cohort : None exactly where there is a ``problem``
    repairs : each id that ``Reading.repair_ids`` would match, with the count table's id for it
    duplicates : the ids that wait for a choice of ``Reading.duplicates``
    """

    files: tuple[ExaminedFile, ...]
    cohort: Cohort | None = None
    summary: str = ""
    problem: str = ""
    only_in_table: tuple[str, ...] = ()
    only_in_metadata: tuple[str, ...] = ()
    repairs: Mapping[str, str] = field(default_factory=dict)
    duplicates: tuple[str, ...] = ()


def load_cohort(paths: Sequence[Path], reading: Reading = AUTOMATIC) -> Cohort:
    """Read and join a cohort's files, of which one at least is a count table."""
    assembly = assemble(paths, reading)
    if assembly.cohort is None:
        raise InputError(assembly.refusal)
    return assembly.cohort


def examine(paths: Sequence[Path], reading: Reading = AUTOMATIC) -> Examined:
    """Read as much as can be read. Bad input is reported in the result, never raised."""
    assembly = assemble(paths, reading)
    return Examined(
        files=tuple(map(examined_file, assembly.parts)),
        cohort=assembly.cohort,
        summary=assembly.summary,
        problem=assembly.refusal if assembly.cohort is None else "",
        only_in_table=assembly.only_in_table,
        only_in_metadata=assembly.only_in_metadata,
        repairs=assembly.repairs,
        duplicates=tuple(assembly.duplicates),
    )


def examined_file(part: Part) -> ExaminedFile:
    """One part's reading with every decision filled in, and its top left corner."""
    reading, rows, headings = part.reading, [], []
    if part.grid is not None:
        rows = part.grid.rows(slice(_PREVIEW)).columns(slice(_PREVIEW)).cells().tolist()
        header = part.grid.row(0)
        headings = [header[at] for at in id_candidates(part.grid)] if part.role == "counts" else header
    elif part.counts is not None:
        table = part.counts
        corner = table.matrix[: _PREVIEW - 1, : _PREVIEW - 1].toarray().T
        rows = [["", *table.samples[: _PREVIEW - 1]]]
        rows += [
            [name, *(f"{value:g}" for value in row)] for name, row in zip(table.ids, corner, strict=False)
        ]
        reading = replace(reading, samples_in="columns")
    if reading.decimal == "auto" and not part.problem:
        semicolons = part.grid is not None and part.grid.delimiter == ";"
        reading = replace(reading, decimal="comma" if semicolons else "point")
    id_columns = tuple(dict.fromkeys(filter(None, [*headings[:200], reading.id_column])))
    preview = tuple(tuple(map(short, row)) for row in rows)
    return ExaminedFile(part.name, part.path, reading, part.summary, id_columns, preview, part.problem)
