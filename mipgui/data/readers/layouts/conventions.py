"""The few layouts that are not plainly samples against features, each rewritten as one that is."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from mipgui.data.phrases import quoted
from mipgui.data.readers.cells import words
from mipgui.data.readers.cells.grid import NUMBER, Grid
from mipgui.data.readers.cells.numbers import is_number
from mipgui.data.readers.layouts import id_columns
from mipgui.data.readers.layouts.unnamed import with_sample_ids
from mipgui.errors import InputError

_RANK_CODE = re.compile(r"[URDKPCOFGS]\d*|-")
_ENDING = re.compile(
    r"(?:[._-](?:txt|tsv|csv|gz|k?2?report2?|bracken|kraken2?|profile|rel-abundance))+$", re.I
)
# Where a file has more than one of these, the first is the one to use.
_ONE_SAMPLE = ("newestreads", "estimatedcounts", "relativeabundance")
_SHARES = re.compile(r"(.+?)[ _.]*[(\[]?(?:%|_frac|percent|percentage|pct)[)\]]?", re.IGNORECASE)
_READS = re.compile(r"(?<=.)(?:_num|[ _.]+[(\[]?(?:reads|counts?)[)\]]?)$", re.IGNORECASE)
_LONG_VALUES = ("count", "counts", "reads", "abundance", "value", "n", "relativeabundance", "relabund")


def sample_named_by(file_name: str) -> str:
    return _ENDING.sub("", re.split(r"[:/]", file_name)[-1])


def kraken_report(grid: Grid, sample: str) -> Grid | None:
    """A report has no header: share, reads in the clade, reads at it, ..., rank code, taxon id, name."""
    if grid.shape[1] not in (6, 8) or not all(map(is_number, grid.row(0)[:3])):
        return None
    return _kraken_paths(grid, {sample: 1})


def _kraken_paths(grid: Grid, column_of: dict[str, int]) -> Grid | None:
    """A report's rows under their lineages. ``column_of`` gives each sample's reads in the clade."""
    codes, names = (grid.column(grid.shape[1] - back) for back in (3, 1))
    if not all(map(_RANK_CODE.fullmatch, codes)):
        return None
    rows, path = [["Taxon", *column_of]], dict[int, str]()
    for code, name, *reads in zip(codes, names, *map(grid.column, column_of.values()), strict=True):
        # Newer databases have no rank code for a domain.
        code = "D" if code[0] == "R" and words.is_kingdom(name) else code
        if code == "U":
            rows.append(["unclassified", *reads])
        elif len(code) == 1 and code in "RDPCOFGS":
            depth = "RDPCOFGS".index(code)
            path = {above: part for above, part in path.items() if above < depth}
            path[depth] = f"{code.lower()}__{name}" if depth else "root"
            rows.append(["|".join(path.values()), *reads])
    return Grid.of_rows(rows, grid.delimiter)


def conventional(grid: Grid, sample: str, notes: list[str]) -> Grid:
    """A tidy grid, rewritten where its header shows a known convention. ``sample`` names a lone sample."""
    header = [words.plain(heading) for heading in grid.row(0)]
    if header[:1] == ["label"] and header[2:3] and header[2].startswith("num"):
        return _mothur_shared(grid, notes)
    if header[:3] == ["taxlevel", "rankid", "taxon"]:
        return _mothur_summary(grid)
    if header[:3] == ["perc", "totall", "totlvl"]:
        samples = {name[:-4]: at for at, name in enumerate(grid.row(0)) if at > 2 and name.endswith("_all")}
        return _kraken_paths(grid.rows(slice(1, None)), samples) or grid
    return (
        _reads_and_shares(grid, notes)
        or _long(grid, header)
        or _one_sample(grid, header, sample)
        or with_sample_ids(grid, notes)
        or _ids_first(grid)
    )


def _ids_first(grid: Grid) -> Grid:
    """A table that starts with a column of counts, with the column of ids moved before it."""
    heading, *cells = grid.column(0)
    are_values = len(set(cells)) < 0.9 * len(cells) or words.share(lambda cell: cell[:2] == "0.", cells) > 0.5
    if not are_values or words.heads_ids(heading) or words.share(is_number, cells) < 0.9:
        return grid
    others = id_columns.id_candidates(grid)[1:]
    if not others:
        return grid
    best = others[id_columns.best_id_column(id_columns.columns_at(grid, others))]
    if len(set(grid.column(best))) < 0.5 * len(cells):
        return grid
    return grid.columns([best, *(index for index in range(grid.shape[1]) if index != best)])


def _mothur_shared(grid: Grid, notes: list[str]) -> Grid:
    labels = grid.column(0)
    found = [*dict.fromkeys(filter(None, labels[1:]))] or [""]
    if len(found) > 1:
        notes.append(f"It holds the labels {quoted(found)}; the first was used.")
    grid = grid.rows([row for row, label in enumerate(labels) if row == 0 or label == found[0]])
    stated = grid.column(2)[1]
    width = min(grid.shape[1], 3 + int(stated)) if stated.isdecimal() else grid.shape[1]
    return _renamed(
        grid.columns([1, *range(3, width)]), lambda index, heading: heading if index else "Sample"
    )


def _mothur_summary(grid: Grid) -> Grid:
    """Each row's rank id is its parent's with one more number."""
    paths: dict[str, str] = {}
    for place, name in zip(grid.column(1)[1:], grid.column(2)[1:], strict=True):
        parent = paths.get(place.rpartition(".")[0])
        paths[place] = f"{parent};{name}" if parent else name
    return grid.columns(slice(3, None)).after(["Taxon", *(paths[place] for place in grid.column(1)[1:])])


def _reads_and_shares(grid: Grid, notes: list[str]) -> Grid | None:
    """Each sample has a column of reads, X or Bracken's X_num, and one of shares, X (%) or X_frac."""
    header = grid.row(0)
    stems = {at: ending[1] for at, each in enumerate(header) if (ending := _SHARES.fullmatch(each))}
    names = [_READS.sub("", each) for each in header] if stems else []
    if not stems or not set(stems.values()) <= set(names):
        return None
    notes.append("Its columns of reads were used, and not the shares beside them.")
    kept = [at for at in range(len(header)) if at not in stems]
    corner = "Taxon" if words.plain(header[0]) == "name" else header[0]
    return _renamed(grid.columns(kept), lambda index, _: names[kept[index]] if index else corner)


def _renamed(grid: Grid, rename: Callable[[int, str], str]) -> Grid:
    return grid.rows(slice(1, None)).below([rename(*each) for each in enumerate(grid.row(0))])


def _value_column(grid: Grid, header: list[str], headings: Iterable[str]) -> int | None:
    found = (header.index(heading) for heading in headings if heading in header)
    return next((index for index in found if grid.column_tally[index, NUMBER] > grid.shape[0] / 2 - 1), None)


def _one_sample(grid: Grid, header: list[str], sample: str) -> Grid | None:
    """Bracken, MetaPhlAn and Emu write a file for each sample, which only the file's name identifies."""
    is_emu = header[:2] == ["taxid", "abundance"]
    value = _value_column(grid, header, _ONE_SAMPLE + _LONG_VALUES * (is_emu or len(header) == 2))
    if value is None or not (header[0] == "name" or words.heads_features(header[0])):
        return None
    if len(header) > 3 and not (is_emu or any(map(words.heads_taxon_numbers, header))):
        return None
    ranks = [index for index, heading in enumerate(header) if index and words.rank_of(heading) is not None]
    grid = grid.columns([0, *ranks, value])
    return grid.rows(slice(1, None)).below(["Taxon", *grid.row(0)[1:-1], sample])


def _long(grid: Grid, header: list[str]) -> Grid | None:
    """One row for each pair of a sample and a feature, as phyloseq's psmelt() and the tidyverse write."""
    value = _value_column(grid, header, _LONG_VALUES)
    if value is None:
        return None
    headed = (words.heads_samples, words.heads_individuals)
    sample = next((at for heads in headed for at, heading in enumerate(header) if heads(heading)), None)
    named = [
        at for at, heading in enumerate(header) if words.heads_features(heading) or heading == "variable"
    ]
    ranks = [index for index, heading in enumerate(header) if words.rank_of(heading) is not None]
    if sample is None or not (named or ranks):
        return None
    feature = named[0] if named else max(ranks, key=lambda index: words.rank_of(header[index]) or 0)
    cells = grid.cells()
    samples, features = (list(dict.fromkeys(cells[1:, index])) for index in (sample, feature))
    if len(samples) == len(cells) - 1:
        return None
    others = [index for index in range(len(header)) if index not in (value, sample, feature)]
    about_features = [index for index in others if index in ranks + named and _follows(cells, index, feature)]
    about_samples = [
        index for index in others if index not in about_features and _follows(cells, index, sample)
    ]
    values = {(row[sample], row[feature]): row[value] for row in cells[1:]}
    if len(values) < len(cells) - 1:
        raise InputError(
            f"It has more than one row for the same '{cells[0, sample]}' and '{cells[0, feature]}'. "
            "Add those rows up, or export the table with one column for each sample."
        )
    of_sample, of_feature = ({row[index]: row for row in cells[1:]} for index in (sample, feature))
    rows = [["Sample", *cells[0, about_samples], *features]]
    rows += [
        [each, *of_sample[each][about_samples], *(values.get((each, name), "0") for name in features)]
        for each in samples
    ]
    rows += [
        [cells[0, index], *[""] * len(about_samples), *(of_feature[name][index] for name in features)]
        for index in about_features
    ]
    return Grid.of_rows(rows, grid.delimiter)


def _follows(cells: np.ndarray, column: int, key: int) -> bool:
    """Whether a column has one value for each id in the ``key`` column."""
    return len(set(zip(cells[1:, key], cells[1:, column], strict=True))) == len(set(cells[1:, key]))
