"""Names for features that a person can read and tell apart."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from mipgui.data.cohort import Feature
from mipgui.data.lineage import RANKS, Lineage
from mipgui.data.readers.cells.words import is_hash, is_lineage, is_sequence

_LONGEST_SHOWN_ID = 24
_PUNCTUATION = re.compile(r"[\W_]+")


def name_features(
    ids: Sequence[str], lineages: Sequence[Lineage], sequences: Sequence[str], totals: np.ndarray
) -> tuple[Feature, ...]:
    """Features with unique names, numbered by abundance so that the file's order does not matter."""
    # Sums of fractions differ in their last digits with the order in which they were added.
    rounded = totals.astype(np.float32).tolist()
    deepest = max(lineage.depth for lineage in set(lineages))
    names = [""] * len(ids)
    used: defaultdict[str, int] = defaultdict(int)
    for number, index in enumerate(sorted(range(len(ids)), key=lambda i: (-rounded[i], ids[i])), start=1):
        name = wanted = _name(ids[index], lineages[index], number, deepest)
        while used[name]:
            used[wanted] += 1
            name = f"{wanted} ({used[wanted]})"
        used[name] += 1
        names[index] = name
    return tuple(map(Feature, ids, names, lineages, sequences))


@lru_cache(maxsize=1 << 12)
def _shown(lineage: Lineage) -> str:
    return f"Unclassified {lineage.taxon}" if 0 < lineage.depth <= RANKS.index("genus") else lineage.taxon


def _name(feature_id: str, lineage: Lineage, number: int, deepest: int) -> str:
    taxon = _shown(lineage)
    if is_sequence(feature_id) or is_hash(feature_id):
        tag = f"ASV {number}"
    elif is_lineage(feature_id):
        # In a table of families, a family is as classified as anything can be.
        return (lineage.taxon if lineage.depth == deepest else taxon) or "Unclassified"
    elif not taxon or _PUNCTUATION.sub(" ", feature_id) == _PUNCTUATION.sub(" ", lineage.taxon):
        return feature_id
    else:
        tag = feature_id if len(feature_id) <= _LONGEST_SHOWN_ID else f"ASV {number}"
    return f"{taxon} ({tag})" if taxon else tag
