"""The formats that can be read. A file belongs to the first that it fits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import AnyStr, Generic

from mipgui.data.readers.formats import biom, delimited, fasta, rds, workbook
from mipgui.data.readers.sheets import Sheets


@dataclass(frozen=True)
class Format(Generic[AnyStr]):
    """A kind of file, under the name that users know it by.

    Both functions are given the whole unpacked content: bytes, or for a text format lines that end in a
    line feed. Whatever ``read`` raises, other than InputError, is reported as a damaged file.
    """

    name: str
    fits: Callable[[AnyStr], bool]
    read: Callable[[AnyStr], Sheets]


BINARY_FORMATS = (
    Format("Excel", workbook.is_workbook, workbook.read_workbook),
    Format("BIOM", biom.is_hdf5, biom.read_biom_hdf5),
    Format("RDS", rds.is_r, rds.read_r),
)
TEXT_FORMATS = (
    Format("BIOM", biom.is_json, biom.read_biom_json),
    Format("FASTA", fasta.is_fasta, fasta.read_fasta),
    Format("CSV, TSV", delimited.is_text, delimited.read_delimited),
)


def format_names() -> str:
    return ", ".join(sorted({each.name for each in (*BINARY_FORMATS, *TEXT_FORMATS)}))
