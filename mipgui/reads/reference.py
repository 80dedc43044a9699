"""The file of named sequences from which DADA2's classifier learns taxonomy."""

import gzip
import re
import shutil
import zlib
from pathlib import Path

from mipgui.errors import InputError
from mipgui.reads.fastq import open_packed

# A lineage and nothing else. SILVA's own exports put an accession first and write RNA.
_FIRST_ENTRY = re.compile(rb">[^;\s]+;[^\n]*\n[ACGTRYSWKMBDHVN]+\s", re.IGNORECASE)


def require_reference(path: Path) -> None:
    """Refuse a file that the classifier would reject, before hours have gone into the steps ahead of it."""
    try:
        with open_packed(path) as file:
            start = file.read(100_000)
    except (OSError, EOFError, zlib.error) as error:
        raise _unreadable(path, error) from error
    if not _FIRST_ENTRY.match(start):
        raise InputError(
            f"{path.name} is not a DADA2 training set: a FASTA file with names such as "
            "'>Bacteria;Firmicutes;Clostridia;'. For SILVA 138, use silva_nr99_v138.1_train_set.fa.gz."
        )


def copy_reference(path: Path, copy: Path) -> None:
    """Copy it as gzip, which also shows whether it is whole."""
    try:
        with open_packed(path) as source, gzip.open(copy, "wb", compresslevel=1) as target:
            shutil.copyfileobj(source, target)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise _unreadable(path, error) from error


def _unreadable(path: Path, error: Exception) -> InputError:
    return InputError(
        f"{path.name} is damaged or cannot be read ({error}). Download it again, or choose another."
    )
