"""A denoised cohort as the plain files that the Data page reads."""

from itertools import count
from pathlib import Path

import pandas as pd

from mipgui.errors import InputError
from mipgui.files import make_folder, write_atomically
from mipgui.reads.denoise import Denoised
from mipgui.reads.methods import methods_text
from mipgui.reads.settings import ORIGIN_FILE

_COUNTS, _TAXONOMY = "counts.tsv", "taxonomy.tsv"


def unused_folder(parent: Path) -> Path:
    """A place for a new result, since a saved study may rest on an earlier one."""
    folders = (parent / ("denoised" if number == 1 else f"denoised-{number}") for number in count(1))
    return next(folder for folder in folders if not folder.exists())


def prepare_folder(folder: Path) -> None:
    """Make the folder. An earlier result in it may be replaced, but not a table from anywhere else."""
    taken = [name for name in (_COUNTS, _TAXONOMY) if (folder / name).exists()]
    if taken and not (folder / ORIGIN_FILE).exists():
        raise InputError(f"{folder} already holds a {taken[0]}, which would be lost. Choose another folder.")
    make_folder(folder)


def save_cohort(denoised: Denoised, folder: Path) -> list[Path]:
    """Write the tables and the methods text, and give the tables. An ASV's id is its sequence."""
    write_atomically(folder / ORIGIN_FILE, f"{methods_text(denoised)}\n".encode(errors="replace"))
    files = [_write_table(denoised.counts, folder / _COUNTS)]
    if denoised.taxonomy is None:
        (folder / _TAXONOMY).unlink(missing_ok=True)
    else:
        files.append(_write_table(denoised.taxonomy, folder / _TAXONOMY))
    return files


def _write_table(table: pd.DataFrame, path: Path) -> Path:
    text = table.to_csv(sep="\t", index_label="Feature ID", lineterminator="\n")
    write_atomically(path, text.encode(errors="replace"))
    return path
