"""What the archive holds under an accession, and which of its runs are of use."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from mipgui.archive.attributes import LAYOUT, with_attributes
from mipgui.archive.connection import Connection
from mipgui.archive.runs import RUN, SAMPLE, STRATEGY, Run, accession_in, list_runs
from mipgui.archive.sites import Site
from mipgui.archive.transfer import size_text
from mipgui.archive.waiting import in_background, result_of
from mipgui.data.labels import folded, folded_cells
from mipgui.data.phrases import counted, joined, listed
from mipgui.errors import InputError
from mipgui.files import defused, set_aside, write_atomically
from mipgui.jobs import Progress

SHEET_FILE = "samples.tsv"
NOT_AMPLICON = "are not marked as amplicons"


@dataclass(frozen=True)
class Project:
    """The runs under an accession."""

    accession: str
    runs: tuple[Run, ...]


def look_up(site: Site, typed: str, progress: Callable[[Progress], None], stop: threading.Event) -> Project:
    """Ask the archive about an accession. Nothing else is sent, and no reads are fetched."""
    accession = accession_in(typed)

    def ask() -> list[Run]:
        connection = Connection(site, stop)
        progress(Progress(f"Listing the runs of {accession}", 0))
        runs = list_runs(connection, accession)
        return with_attributes(connection, runs, lambda done: progress(Progress("Reading its samples", done)))

    return Project(accession, tuple(result_of(in_background(ask), stop)))


def obstacle(run: Run, any_strategy: bool = False) -> str:
    """Why a run is set aside, as words that follow "runs that"; or ""."""
    is_amplicon = run.facts.get(STRATEGY, "").upper() in ("", "AMPLICON")
    return run.problem or ("" if is_amplicon or any_strategy else NOT_AMPLICON)


def set_aside_text(runs: Sequence[Run], reasons: Sequence[str]) -> list[str]:
    """A sentence for each reason that any of the runs has."""
    names: dict[str, list[str]] = defaultdict(list)
    for run, reason in zip(runs, reasons, strict=True):
        if reason:
            names[reason].append(run.accession)
    return [
        f"Set aside: runs that {reason} ({counted(len(held), 'run')}: {listed(held, 3)})."
        for reason, held in names.items()
    ]


def sheet_of(runs: Sequence[Run]) -> pd.DataFrame:
    """Text, with a row for each run and a column for each fact that any of them has."""
    rows = [{RUN: run.accession, **run.facts, LAYOUT: run.layout} for run in runs]
    sheet = pd.DataFrame(rows, dtype=object).fillna("").set_index(RUN)
    return sheet.loc[:, (sheet != "").any()]


def write_sheet(sheet: pd.DataFrame, path: Path) -> None:
    """The submitters' words stay text in a spreadsheet. An earlier sheet, perhaps edited, is kept."""
    text = sheet.map(defused).rename(columns=defused).to_csv(sep="\t", lineterminator="\n")
    content = text.encode(errors="replace")
    if path.is_file() and path.read_bytes() != content:
        set_aside(path)
    write_atomically(path, content)


def matching(sheet: pd.DataFrame, wanted: Mapping[str, Collection[str]]) -> list[bool]:
    """Whether each run has one of the wanted values in every one of these columns."""
    columns, kept = sheet.reset_index(), np.ones(len(sheet), bool)
    for name, values in wanted.items():
        if name not in columns:
            raise InputError(f"The runs have no '{name}'. They have: {listed(map(str, columns), 60)}.")
        kept &= np.isin(folded_cells(columns[name]), [folded(value) for value in values])
    return kept.tolist()


def runs_text(runs: Sequence[Run]) -> str:
    """Such as "152 runs of 2 samples, single-end, 1.4 GB"."""
    layouts = Counter("single-end" if run.layout == "single" else run.layout for run in runs)
    layout = joined(f"{number:,} {name}" if len(layouts) > 1 else name for name, number in layouts.items())
    samples = len({run.facts.get(SAMPLE) or run.accession for run in runs})
    size = size_text(sum(run.size for run in runs)) if all(run.size for run in runs) else "size not given"
    return f"{counted(len(runs), 'run')} of {counted(samples, 'sample')}, {layout}, {size}"
