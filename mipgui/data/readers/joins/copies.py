"""The same samples delivered more than once: as percentages, by each rank, or without their rarest taxa."""

import re

import numpy as np
from scipy.sparse import csr_array

from mipgui.data.readers.joins.parts import Part, pending
from mipgui.data.readers.sheets import Counts

# Two runs of one sample differ by far more, in their depths and in their shares, than a table and its copy.
_ROUNDING = 0.01
# DADA2's tutorial calls its final table seqtab.nochim.
_CHIMERA_FREE = re.compile(r"non?.?(?:chim|bim)", re.IGNORECASE)


def leave_out_copies(parts: list[Part], across_files: bool) -> None:
    """Use the finest counts. Unless ``across_files``, only tables of one file are compared."""
    tables = {part: part.counts for part in pending(parts) if part.counts is not None}

    cleaned = [table for part, table in tables.items() if _CHIMERA_FREE.search(part.name)]

    def worth(part: Part) -> tuple[bool, bool, bool, int, int, float, int]:
        table = tables[part]
        has_chimeras = any(_lost_sequences(chimera_free, table) for chimera_free in cleaned)
        sizes = len(table.ids), _rank(table), round(float(table.matrix.sum()), 3), -len(part.name)
        return part.asked.role == "counts", table.measure == "counts", not has_chimeras, *sizes

    holders: dict[str, list[Part]] = {}
    for part in sorted(tables, key=worth, reverse=True):
        table = tables[part]
        fuller = (
            other
            for other in holders.get(table.samples[0], ())
            if set(table.samples) <= set(tables[other].samples)
            and (other.path == part.path or (across_files and _hold_the_same_reads(table, tables[other])))
        )
        if part.asked.role == "auto" and (other := next(fuller, None)):
            if not cleaned and other.asked.role == "auto" and _lost_sequences(table, tables[other]):
                question = f"It is {other.name} without some sequences. If those are chimeras, use this one."
                part.ask(question, {"Use this table": "counts", "Do not use it": "ignore"})
            elif other.asked.role == "auto" and _holds_other_reads(table, tables[other]):
                question = (
                    f"It has other reads for the samples of {other.name}. If it is another day or site, give "
                    "each sample an id of its own."
                )
                part.ask(question, {"Use this table alone": "counts", "Do not use it": "ignore"})
            else:
                part.leave_out(f"Its samples are read from {other.name}.")
        else:
            for name in table.samples:
                holders.setdefault(name, []).append(part)


def _lost_sequences(table: Counts, earlier: Counts) -> bool:
    """As in a DADA2 workspace, where chimeras are removed, but subsets are also taken for figures."""
    is_alike = table.samples == earlier.samples and table.measure == "counts"
    return is_alike and table.ids == table.sequences and set(table.ids) < set(earlier.ids)


def _holds_other_reads(table: Counts, fuller: Counts) -> bool:
    """Whether filtering, rarefying or rescaling cannot have made its counts from the fuller ones."""
    shared, theirs = _aligned(table, fuller)
    if table.measure != "counts" or 2 * len(shared) <= len(table.ids) or _rank(table) != _rank(fuller):
        return False
    own = table.matrix[:, shared]
    gaps = _shares(own, own.sum(axis=1)) - _shares(theirs, theirs.sum(axis=1))
    return bool((own - theirs).max() > 0 and abs(gaps).max() > _ROUNDING)


def _shares(matrix: csr_array, depths: np.ndarray) -> csr_array:
    return csr_array(matrix.multiply(1 / np.maximum(depths, np.finfo(float).tiny)[:, None]))


def _aligned(table: Counts, fuller: Counts) -> tuple[list[int], csr_array]:
    """The table's columns that the fuller one has too, and the fuller one's values of those cells."""
    column_of = {name: column for column, name in enumerate(fuller.ids)}
    shared = [at for at, name in enumerate(table.ids) if name in column_of]
    return shared, _rows_of(table, fuller)[:, [column_of[table.ids[at]] for at in shared]]


def _rows_of(table: Counts, fuller: Counts) -> csr_array:
    row_of = {name: row for row, name in enumerate(fuller.samples)}
    return fuller.matrix[[row_of[name] for name in table.samples]]


def _rank(table: Counts) -> int:
    return max(lineage.depth for lineage in set(table.lineages))


def _hold_the_same_reads(table: Counts, fuller: Counts) -> bool:
    depths, their_depths = table.depths, _rows_of(table, fuller).sum(axis=1)
    as_deep = table.measure != "counts" or np.allclose(depths, their_depths, rtol=_ROUNDING)
    shared, theirs = _aligned(table, fuller)
    if 2 * len(shared) <= len(table.ids):
        # Other features for the same samples: another rank, unless two runs each have ids of their own.
        is_uneven = table.measure == "counts" and len(set(depths)) > 1
        return _rank(table) != _rank(fuller) or (as_deep and is_uneven)
    gaps = _shares(table.matrix[:, shared], depths) - _shares(theirs, their_depths)
    return as_deep and abs(gaps).max() <= _ROUNDING
