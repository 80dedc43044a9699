"""A cohort from its files, in any order and as they were saved."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from mipgui.data.cohort import Cohort
from mipgui.data.labels import folded, spellings
from mipgui.data.readers.annotation import text_frame
from mipgui.data.readers.assembly import Assembly, assemble, feature_count
from mipgui.data.readers.layout import id_candidates
from mipgui.data.readers.parts import Part
from mipgui.data.readers.phrases import counted, short
from mipgui.data.reading import AUTOMATIC, FileReading, Reading
from mipgui.errors import InputError

_PREVIEW = 8
_VALUES_SHOWN = 6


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
        raise InputError(_problem(assembly))
    return assembly.cohort


def examine(paths: Sequence[Path], reading: Reading = AUTOMATIC) -> Examined:
    """Read as much as can be read. Bad input is reported in the result, never raised."""
    assembly = assemble(paths, reading)
    return Examined(
        files=tuple(map(_examined, assembly.parts)),
        cohort=assembly.cohort,
        summary=_summary(assembly),
        problem=_problem(assembly) if assembly.cohort is None else "",
        only_in_table=assembly.only_in_table,
        only_in_metadata=assembly.only_in_metadata,
        repairs=assembly.repairs,
        duplicates=tuple(assembly.duplicates),
    )


def _problem(assembly: Assembly) -> str:
    found = "; ".join(f"{part.name}: {part.summary.rstrip('.')}" for part in assembly.parts)
    return assembly.problem or (
        f"There is no count table among the files ({found or 'none given'}). "
        "Add one, or set the role of the file that holds the counts."
    )


def _summary(assembly: Assembly) -> str:
    cohort = assembly.cohort
    if cohort is None:
        return ""
    named = sum(feature.lineage.depth > 0 for feature in cohort.features)
    taxonomy = f"taxonomy for {'all' if named == len(cohort.features) else f'{named:,}'}"
    if assembly.matched:
        rows = assembly.matched + len(assembly.only_in_metadata)
        metadata = f"{assembly.matched:,} of {counted(rows, 'metadata row')} matched"
    else:
        metadata = "metadata in the table" if len(cohort.metadata.columns) else "no metadata"
    sizes = counted(len(cohort.samples), "sample"), feature_count([each.id for each in cohort.features])
    return ", ".join([*sizes, taxonomy if named else "no taxonomy", metadata])


def _examined(part: Part) -> ExaminedFile:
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


def describe(paths: Sequence[Path], reading: Reading = AUTOMATIC) -> dict[str, Any]:
    """What the files hold, as plain data. Without a count table, what the other files say by themselves."""
    assembly = assemble(paths, reading)
    cohort = assembly.cohort
    if assembly.problem or (cohort is None and not assembly.alone):
        raise InputError(_problem(assembly))
    files = [
        {"name": each.name, "summary": each.summary, **asdict(each.reading)}
        for each in map(_examined, assembly.parts)
    ]
    if cohort is None:
        return _describe_alone(assembly) | {"files": files}
    total = round(float(cohort.counts.sum()), 9)
    return {
        "summary": _summary(assembly),
        "samples": len(cohort.samples),
        "features": len(cohort.features),
        "total": int(total) if total.is_integer() else total,
        "unit": cohort.unit,
        "with_taxonomy": sum(feature.lineage.depth > 0 for feature in cohort.features),
        "with_sequence": sum(bool(feature.sequence) for feature in cohort.features),
        "metadata": {name: _tally(cells) for name, cells in cohort.metadata.items()},
        "only_in_table": list(assembly.only_in_table),
        "only_in_metadata": list(assembly.only_in_metadata),
        "notes": list(cohort.notes),
        "files": files,
    }


def _describe_alone(assembly: Assembly) -> dict[str, Any]:
    ids: dict[str, set[str]] = {"samples": set(), "features": set()}
    metadata: dict[str, dict[str, int]] = {}
    for part, records in assembly.alone.items():
        ids["samples" if part.role == "metadata" else "features"].update(records.ids)
        if part.role == "metadata":
            frame = text_frame(records.columns, len(records.ids))
            metadata |= {name: _tally(cells) for name, cells in frame.items()}
    notes = [f"{part.name}: {note}" for part in assembly.parts for note in part.notes]
    sizes = {kind: len(found) for kind, found in ids.items() if found}
    return {"summary": "No count table", **sizes, "metadata": metadata, "notes": notes}


def _tally(cells: Iterable[str]) -> dict[str, int]:
    """How often each value occurs, the commonest first; spellings of one value are counted together."""
    filled = [cell for cell in cells if cell]
    commonest = spellings(filled)
    uses = Counter(commonest[folded(cell)] for cell in filled)
    return dict(sorted(uses.items(), key=lambda use: (-use[1], use[0])))


def describe_text(description: Mapping[str, Any]) -> str:
    """What `describe` gives, for a person to read."""
    lines = [description["summary"]]
    if "total" in description:
        lines.append(f"Total: {description['total']:,} ({description['unit']})")
    lines += ["", "Files", *(f"  {each['name']}: {each['summary']}" for each in description["files"])]
    if description["metadata"]:
        lines += ["", "Metadata"]
    for name, uses in description["metadata"].items():
        values = ", ".join(f"{short(value)} ({count:,})" for value, count in uses.items())
        lines.append(f"  {name}: {values if 0 < len(uses) <= _VALUES_SHOWN else counted(len(uses), 'value')}")
    if description["notes"]:
        lines += ["", "Notes", *(f"  {note}" for note in description["notes"])]
    return "\n".join(lines)
