"""Tables that list each taxon beside the taxa within it, as MetaPhlAn, Kraken and LEfSe do."""

import numpy as np
from scipy.sparse import csr_array

from mipgui.data.phrases import counted
from mipgui.data.readers.cells import words
from mipgui.data.readers.cells.lineages import split_lineage
from mipgui.data.readers.sheets import Counts

# Shares are rounded when written, so children can add up to a little more or less than their parent.
_ROUNDING = 1e-6
_SLACK = 1e-3


def unstack(table: Counts) -> None:
    """Leave each taxon only what none of its children holds, so that no read is counted twice."""
    if not words.share(lambda name: "|" in name or ";" in name or words.is_lineage(name), table.ids):
        return
    paths = [tuple(split_lineage(name.rstrip(";|"))) for name in table.ids]
    position = {path: index for index, path in enumerate(paths)}
    parent_of = {
        child: parent for child, path in enumerate(paths) if (parent := _parent(path, position)) is not None
    }
    parents = sorted(set(parent_of.values()))
    top = min((len(paths[parent]) for parent in parents), default=0)
    # Only MetaPhlAn's bars can start a stack below the kingdom; elsewhere a short lineage is a remainder.
    top = top if words.share(lambda name: "|" in name, table.ids) > 0.5 else 1
    if not parents or len(parent_of) < 0.9 * sum(len(path) > top for path in paths):
        return
    links = csr_array(
        (np.ones(len(parent_of)), (list(parent_of), list(parent_of.values()))), (len(paths),) * 2
    )
    rest = (table.matrix - table.matrix @ links).tocoo()
    roots = [index for index in range(len(paths)) if index not in parent_of]
    depths = table.matrix[:, roots].sum(axis=1)[rest.row]
    whole = not (table.matrix.data % 1).any()
    overdrawn = np.unique(rest.col[rest.data < (0 if whole else -_SLACK * depths)])
    # A collapsed table also holds "Bacteria" beside its phyla, but there it is only the remainder.
    if len(overdrawn) > 0.1 * len(parents):
        return
    is_parent = np.isin(np.arange(len(paths)), parents)
    rest.data[is_parent[rest.col] & (rest.data <= (0 if whole else _ROUNDING * depths))] = 0
    table.matrix = rest.tocsr()
    has_rest = table.matrix.sum(axis=0) > 0
    table.keep_features(np.flatnonzero(~is_parent | has_rest).tolist())
    note = "Its ranks are stacked, so each read was counted once, at the lowest rank that it reaches."
    if stopped := int((is_parent & has_rest).sum()):
        note += f" Reads that stop at a higher rank make {counted(stopped, 'further feature')}."
    table.notes.append(note)


def _parent(path: tuple[str, ...], position: dict[tuple[str, ...], int]) -> int | None:
    return next((position[path[:end]] for end in range(len(path) - 1, 0, -1) if path[:end] in position), None)
