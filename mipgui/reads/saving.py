"""A denoised cohort as the plain files that the Data page reads."""

from itertools import count
from pathlib import Path

import pandas as pd

from mipgui.errors import InputError
from mipgui.files import make_folder, set_aside, write_atomically
from mipgui.reads.denoise import Denoised
from mipgui.reads.methods import methods_text
from mipgui.reads.settings import ORIGIN_FILE

_COUNTS, _TAXONOMY, _RUNS = "counts.tsv", "taxonomy.tsv", "sequencing-runs.tsv"
_TREE = "tree.nwk"


def unused_folder(parent: Path) -> Path:
    """A place for a new result, since a saved study may rest on an earlier one; or a stopped run's."""
    folders = (parent / ("denoised" if number == 1 else f"denoised-{number}") for number in count(1))
    return next(folder for folder in folders if not folder.exists() or _is_unfinished(folder))


def prepare_folder(folder: Path) -> None:
    """Make the folder. An earlier result in it may be replaced, but not a table from anywhere else."""
    taken = [name for name in (_COUNTS, _TAXONOMY, _RUNS, _TREE) if (folder / name).exists()]
    if taken and not (folder / ORIGIN_FILE).exists():
        raise InputError(f"{folder} already holds a {taken[0]}, which would be lost. Choose another folder.")
    make_folder(folder)


def save_cohort(denoised: Denoised, folder: Path) -> list[Path]:
    """Write the tables, the tree and the methods; give all but the last. An ASV's id is its sequence."""
    write_atomically(folder / ORIGIN_FILE, f"{methods_text(denoised)}\n".encode(errors="replace"))
    tables = {_COUNTS: denoised.counts, _TAXONOMY: denoised.taxonomy, _RUNS: _runs(denoised)}
    files = []
    for name, table in tables.items():
        if table is None:
            set_aside(folder / name)
        else:
            files.append(_write_table(table, folder / name, "Sample ID" if name == _RUNS else "Feature ID"))
    if denoised.tree:
        write_atomically(folder / _TREE, denoised.tree.encode())
        return [*files, folder / _TREE]
    set_aside(folder / _TREE)
    return files


def _is_unfinished(folder: Path) -> bool:
    """Whether it holds only hidden files, as working files are."""
    return folder.is_dir() and all(path.name.startswith(".") for path in folder.glob("*"))


def _runs(denoised: Denoised) -> pd.DataFrame | None:
    """Each sample's run, as metadata, so that runs count as batches; None where all share theirs."""
    runs = {
        sample.name: " + ".join(
            run.name for run in denoised.plan.survey.runs if {*run.lanes} & {*sample.lanes}
        )
        for sample in denoised.plan.samples
        if sample.name in denoised.counts.columns
    }
    return pd.DataFrame({"sequencing run": runs}) if len(set(runs.values())) > 1 else None


def _write_table(table: pd.DataFrame, path: Path, ids: str) -> Path:
    text = table.to_csv(sep="\t", index_label=ids, lineterminator="\n")
    write_atomically(path, text.encode(errors="replace"))
    return path
