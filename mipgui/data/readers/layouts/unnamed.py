"""Tables that start with a group or an animal, where others start with the samples' ids."""

from mipgui.data.lineage import RANKS
from mipgui.data.readers.cells import words
from mipgui.data.readers.cells.grid import Grid
from mipgui.data.readers.cells.words import share
from mipgui.data.readers.layouts import id_columns

_COLUMNS_SEARCHED = 12
# "Class" heads the groups as often as it heads taxa.
_NO_TAXA = None, RANKS.index("class")


def numbered_samples(count: int) -> list[str]:
    return [f"Sample {row + 1:0{len(str(count))}}" for row in range(count)]


def with_sample_ids(grid: Grid, notes: list[str]) -> Grid | None:
    """Such a table with ids for its samples, whichever way round it is; None for any other."""
    corner = grid.rows(slice(1)).columns(slice(1)).row(0)[0]
    if words.heads_ids(corner) or words.rank_of(corner) not in _NO_TAXA or grid.shape[0] < 4:
        return None
    if named := _with_ids_for_rows(grid, notes):
        return named
    named = _with_ids_for_rows(grid.turned, notes)
    return named.turned if named else None


def _names_feature(name: str) -> bool:
    return words.is_feature_id(name) or words.is_taxon(name)


def _with_ids_for_rows(grid: Grid, notes: list[str]) -> Grid | None:
    header, height = grid.row(0), grid.shape[0] - 1
    if share(_names_feature, header[1:]) < 0.3:
        return None
    ends = sorted({*range(len(header))[:_COLUMNS_SEARCHED], *range(len(header))[-_COLUMNS_SEARCHED:]})
    about = {at: grid.column(at)[1:] for at in ends if not _names_feature(header[at])}
    if not any(words.is_about_samples(header[at]) for at in about):
        return None
    for at in id_columns.id_candidates(grid):
        cells = about.get(at, ())
        if len(set(cells)) > 0.8 * height or (cells and words.heads_samples(header[at])):
            return None
    individuals = [at for at in about if words.heads_individuals(header[at])]
    for at in individuals:
        if len(set(about[at])) == height:
            return grid.columns([at, *(other for other in range(len(header)) if other != at)])
        for other in sorted(about, key=lambda other: (len(set(about[other])), header[other])):
            ids = [f"{one} {two}" for one, two in zip(about[at], about[other], strict=True)]
            if len(set(ids)) == height and len(set(about[other])) <= height / 2:
                notes.append(f"Its samples are named by their '{header[at]}' and '{header[other]}'.")
                return grid.after(["Sample", *ids])
    notes.append("Its samples have no ids, so they are numbered in order.")
    return grid.after(["Sample", *numbered_samples(height)])
