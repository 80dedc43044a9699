"""A user's corrections to how files are read. Whatever is left on "auto" is decided from the content."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mipgui.data.phrases import distinct_names
from mipgui.options import option

ROLES = {
    "auto": "Recognise",
    "counts": "Count table",
    "taxonomy": "Taxonomy",
    "sequences": "Sequences",
    "metadata": "Sample metadata",
    "ignore": "Do not use",
}


@dataclass(frozen=True)
class FileReading:
    """How one file, or one sheet of a workbook, is read."""

    role: str = option("auto", "Holds", "What the file is.", ROLES)
    samples_in: str = option(
        "auto",
        "Samples are in",
        "Whether each sample is a row or a column.",
        {"auto": "Recognise", "rows": "Rows", "columns": "Columns"},
    )
    id_column: str = option("", "Id column", "The heading of the column that names each row.")
    unit: str = option(
        "auto",
        "Values are",
        "What the numbers in a count table measure.",
        {
            "auto": "Recognise",
            "counts": "Read counts",
            "proportions": "Proportions",
            "percentages": "Percentages",
        },
    )
    decimal: str = option(
        "auto",
        "Decimal mark",
        "With a point, 1,234 is over a thousand; with a comma, it is just over one.",
        {"auto": "Recognise", "point": "Point (1.5)", "comma": "Comma (1,5)"},
    )
    missing_as_zero: bool = option(
        False, "Read NA as 0", "Take cells of a count table such as NA or a dash to mean no reads."
    )
    annotation: tuple[str, ...] = option(
        (), "Not counts", "Rows or columns of a count table that hold something else, such as age."
    )
    not_annotation: tuple[str, ...] = option(
        (), "Counts after all", "Rows or columns of a count table that were wrongly set aside."
    )


@dataclass(frozen=True)
class Reading:
    """How a cohort's files are read and joined. ``files`` is keyed by file name, or "name:sheet"."""

    files: Mapping[str, FileReading] = field(default_factory=dict)
    repair_ids: bool = option(
        False,
        "Repair ids",
        "Match ids that differ only as R, Excel or a pipeline changes them, such as X001 and 001.",
    )
    duplicates: str = option(
        "refuse",
        "Repeated ids",
        "What to do where the same id is used more than once.",
        {
            "refuse": "Stop and list them",
            "rename": "Keep each",
            "sum": "Add them up",
            "drop": "Leave them out",
        },
    )


AUTOMATIC = Reading()


def file_names(paths: Sequence[Path]) -> dict[Path, str]:
    """Each different file's key in ``Reading.files``: its name, after folders where another shares that."""
    given = {path.absolute().parts: path for path in map(Path, paths)}
    return dict(zip(given.values(), distinct_names(list(given)), strict=True))
