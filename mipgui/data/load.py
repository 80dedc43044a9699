"""A cohort from its files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.sparse import csr_array

from mipgui.data.cohort import Cohort, Source
from mipgui.data.readers.lineages import parse_lineage
from mipgui.data.readers.naming import name_features
from mipgui.data.readers.words import is_sequence
from mipgui.data.reading import AUTOMATIC, FileReading, Reading
from mipgui.errors import InputError


@dataclass(frozen=True)
class ExaminedFile:
    """What was decided about one file or sheet. ``name`` is its key in ``Reading.files``."""

    name: str
    path: Path
    reading: FileReading
    summary: str = ""
    id_columns: tuple[str, ...] = ()
    preview: tuple[tuple[str, ...], ...] = ()
    problem: str = ""


@dataclass(frozen=True)
class Examined:
    """A set of files as far as they could be read and joined."""

    files: tuple[ExaminedFile, ...]
    cohort: Cohort | None = None
    summary: str = ""
    problem: str = ""
    only_in_table: tuple[str, ...] = ()
    only_in_metadata: tuple[str, ...] = ()
    repairs: Mapping[str, str] = field(default_factory=dict)
    duplicates: tuple[str, ...] = ()


def load_cohort(paths: Sequence[Path], reading: Reading = AUTOMATIC) -> Cohort:
    """Read and join a cohort's files."""
    read = {
        Path(p).name[:3]: pd.read_csv(
            p,
            sep="\t",
            index_col=0,
            keep_default_na=False,
            dtype=None if Path(p).name.startswith("cou") else str,
        )
        for p in paths
    }
    if "cou" not in read:
        raise InputError("None of the files is a count table.")
    table = read["cou"]
    ids, samples = [str(i) for i in table.index], tuple(table.columns)
    counts = csr_array(table.to_numpy().T).astype(float)
    texts = read["tax"].iloc[:, 0].tolist() if "tax" in read else [""] * len(ids)
    features = name_features(
        ids, [parse_lineage(t) for t in texts], [i if is_sequence(i) else "" for i in ids], counts.sum(axis=0)
    )
    metadata = read.get("met", pd.DataFrame()).reindex(samples).fillna("")
    return Cohort(
        counts, samples, features, metadata, sources=tuple(Source(Path(p).name, "", "") for p in paths)
    )


def examine(paths: Sequence[Path], reading: Reading = AUTOMATIC) -> Examined:
    """Read as much as can be read."""
    files = tuple(ExaminedFile(Path(p).name, Path(p), FileReading()) for p in paths)
    try:
        cohort = load_cohort(paths, reading)
    except InputError as error:
        return Examined(files, problem=str(error))
    return Examined(files, cohort, f"{len(cohort.samples)} samples, {len(cohort.features)} ASVs")


def describe(paths: Sequence[Path], reading: Reading = AUTOMATIC) -> dict[str, Any]:
    """What the files hold."""
    cohort = load_cohort(paths, reading)
    return {"samples": len(cohort.samples), "features": len(cohort.features), "total": cohort.counts.sum()}


def describe_text(description: Mapping[str, Any]) -> str:
    """A description as text."""
    return str(description)
