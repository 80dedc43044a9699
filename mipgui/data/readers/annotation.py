"""The lineages, sequences and metadata in columns of text, wherever those columns came from."""

import re
from collections.abc import Sequence
from functools import cache

import pandas as pd
from scipy.sparse import csr_array

from mipgui.data.lineage import RANKS, Lineage
from mipgui.data.readers.cells import words
from mipgui.data.readers.cells.lineages import lineage_of, parse_lineage, split_lineage
from mipgui.data.readers.cells.numbers import is_number, with_point
from mipgui.data.readers.cells.words import share
from mipgui.data.readers.sheets import Counts

# A heading and the cells under it.
Column = tuple[str, list[str]]

_LONGER_THAN_A_PRIMER = 60
_BINOMIAL = re.compile(r"(\[?[A-Z][a-z]+\]?)[ _][a-z]{2,}")
_ENDINGS = {"phylum": ("ota", "cutes", "detes"), "order": ("ales",), "family": ("aceae",)}
_COMMON = {
    "phylum": {"Firmicutes", "Bacillota", "Bacteroidota", "Proteobacteria", "Pseudomonadota", "Ascomycota"},
    "class": {"Clostridia", "Bacilli", "Bacteroidia", "Gammaproteobacteria", "Alphaproteobacteria"},
}


def lineages_in(columns: Sequence[Column]) -> list[Lineage] | None:
    """Each row's lineage, from one column for each rank or one for them all; None where there is neither."""
    ranked = rank_columns(columns)
    whole = [cells for heading, cells in columns if _holds_lineages(heading, cells)]
    if whole and len(ranked) < 3:
        # SINTAX gives every rank with its confidence, and then those that passed the cut-off.
        trusted = min(whole, key=lambda cells: share(lambda cell: cell.endswith(")"), cells) > 0.5)
        return list(map(cache(parse_lineage), trusted))
    if not ranked:
        named = (cells for heading, cells in columns if _names_taxa(heading, cells))
        return next(map(_lineages_of_taxa, named), None)
    read = cache(lambda names: lineage_of(zip(ranked, names, strict=True)))
    return [read(names) for names in zip(*(columns[index][1] for index in ranked.values()), strict=True)]


def rank_columns(columns: Sequence[Column]) -> dict[int, int]:
    """For each rank that has a column of its own, the position of that column."""
    ranked: dict[int, int] = {}
    texts = [index for index, (_, cells) in enumerate(columns) if share(words.has_letters, cells) > 0.5]
    for index in texts:
        if (rank := words.rank_of(columns[index][0])) is not None:
            ranked.setdefault(rank, index)
        elif index - 1 in texts and (rank := _rank_named_throughout(columns[index][1])) is not None:
            ranked.setdefault(rank, index - 1)
    if len(ranked) > 1:
        return ranked
    # Headings such as Rank1 or V2 say nothing, but the ranks run on from the kingdom.
    top = next((index for index in texts if share(words.is_kingdom, columns[index][1]) > 0.5), None)
    if top is not None:
        run = [index for index in texts if index >= top and not _holds_sequences(columns[index][1])]
        return dict(enumerate(run[: len(RANKS)]))
    return ranked


def _rank_named_throughout(cells: list[str]) -> int | None:
    """The RDP classifier follows each column of names with one that says their rank."""
    return words.rank_of(cells[0]) if share(cells[0].__eq__, cells) == 1 else None


def _names_taxa(heading: str, cells: list[str]) -> bool:
    headed = words.heads_lineages(heading) or words.plain(heading) in ("name", "organism", "scientificname")
    return headed and _are_taxa(cells)


def _are_taxa(names: list[str]) -> bool:
    return share(words.is_feature_id, names) <= 0.5 and share(words.is_taxon, names) >= 0.3


def _holds_lineages(heading: str, cells: list[str]) -> bool:
    if share(words.is_lineage, [cell for cell in cells[:2000] if not _is_unplaced(cell)]) > 0.5:
        return words.rank_of(heading) is None and share(words.is_kingdom, cells) < 0.9
    return words.heads_lineages(heading) and share(lambda cell: len(split_lineage(cell)) > 1, cells) > 0.5


def _is_unplaced(cell: str) -> bool:
    return cell.lower() in words.MISSING or (words.is_remainder(cell) and not words.is_lineage(cell))


def _holds_sequences(cells: list[str]) -> bool:
    return share(words.is_sequence, cells) > 0.5


def sequences_in(columns: Sequence[Column], shortest: int = 0) -> list[str] | None:
    """Each row's DNA, in capitals; None where no column holds any."""
    for _, cells in columns:
        if share(lambda cell: len(cell) >= shortest and words.is_sequence(cell), cells) > 0.5:
            return [
                cell.upper().replace("U", "T") if cell.isalpha() and cell != "NA" else "" for cell in cells
            ]
    return None


def describes_features(columns: Sequence[Column]) -> bool:
    """Whether these columns give lineages or sequences. A host's species or family is not enough."""
    ranks = {RANKS[rank] for rank in rank_columns(columns)}
    return (
        (len(ranks) > 1 and not ranks.isdisjoint({"kingdom", "phylum", "genus"}))
        or any(_holds_lineages(*column) for column in columns)
        or sequences_in(columns, _LONGER_THAN_A_PRIMER) is not None
    )


def annotated_counts(
    matrix: csr_array,
    samples: list[str],
    ids: Column,
    about_samples: Sequence[Column] = (),
    about_features: Sequence[Column] = (),
) -> Counts:
    """A (samples, features) matrix with what its ids and the columns beside it say."""
    names = ids[1]
    # Ids that are taxa stand below any ranks beside them.
    columns = [*about_features, ids] if _are_taxa(names) else [ids, *about_features]
    lineages = lineages_in(columns) or _lineages_of_taxa(names)
    sequences = sequences_in(about_features) or [
        name.upper() if words.is_sequence(name) else "" for name in names
    ]
    return Counts(matrix, samples, names, lineages, sequences, text_frame(about_samples, len(samples)))


def text_frame(columns: Sequence[Column], height: int) -> pd.DataFrame:
    """Columns under headings that are all filled and different."""
    named: dict[str, list[str]] = {}
    for number, (heading, cells) in enumerate(columns, start=1):
        name = wanted = " ".join(heading.lstrip("#").split()) or f"Column {number}"
        repeat = 1
        while name in named:
            repeat += 1
            name = f"{wanted} ({repeat})"
        named[name] = cells
    return pd.DataFrame(named, index=range(height), dtype=object)


def _lineages_of_taxa(names: list[str]) -> list[Lineage]:
    """Bare names, all of one rank, which their endings give away."""
    if not _are_taxa(names):
        return [Lineage()] * len(names)
    rank = RANKS.index(_rank_of_taxa(names))
    lineages = []
    for name in (name.removesuffix("(%)").strip() for name in names):
        binomial = _BINOMIAL.match(name) if RANKS[rank] == "species" else None
        lineages.append(lineage_of([(rank - 1, binomial[1] if binomial else ""), (rank, name)]))
    return lineages


def _rank_of_taxa(names: list[str]) -> str:
    if share(_BINOMIAL.match, names) > 0.6:
        return "species"
    for rank, endings in _ENDINGS.items():
        if sum(name.endswith(endings) for name in names) > len(names) / 2:
            return rank
    for rank, common in _COMMON.items():
        if len(common.intersection(names)) > 1:
            return rank
    return "genus"


def metadata_cells(cells: list[str], decimal: str, delimiter: str) -> list[str]:
    """A column without a spreadsheet's errors, and, if it holds numbers, with them written plainly."""
    cells = ["" if words.SPREADSHEET_ERROR.fullmatch(cell) else cell for cell in cells]
    filled = [cell for cell in cells if cell and cell.lower() not in words.MISSING]
    if not any("," in cell for cell in filled):
        return cells
    marks = [mark for mark in ("point", "comma") if all(is_number(cell, mark) for cell in filled)]
    if len(marks) > 1 and (decimal == "comma" or (decimal == "auto" and delimiter == ";")):
        marks = ["comma"]
    if len(marks) != 1:
        return cells
    return [with_point(cell, marks[0]) if is_number(cell) else cell for cell in cells]
