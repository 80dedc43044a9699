"""Features gathered into taxa, and what to call each taxon."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from mipgui.data.cohort import Feature
from mipgui.data.lineage import RANKS, Lineage

# Midichloria mitochondrii is a bacterium, and RDP calls the whole phylum "Cyanobacteria/Chloroplast".
_ORGANELLE = re.compile(r"mitochondri(?:a|on)|(?<!cyanobacteria.)chloroplast", re.IGNORECASE)
_GENUS = re.compile(r"[A-Z][a-z]+(-[A-Z][a-z]+)*")
_ABOVE_GENUS = ("aceae", "ales", "Family", "Unclassified", "Candidatus")


def has_taxonomy(features: Iterable[Feature]) -> bool:
    """Whether any feature is named at any rank."""
    return any(any(feature.lineage.names) for feature in features)


def is_organelle(feature: Feature) -> bool:
    """Whether a feature is a mitochondrion or a chloroplast, at whichever rank its database says so."""
    return _names_an_organelle(feature.lineage)


@lru_cache(1 << 13)  # A table's many features share few lineages.
def _names_an_organelle(lineage: Lineage) -> bool:
    return any(map(_ORGANELLE.search, lineage.names))


def latin_genera(features: Iterable[Feature]) -> frozenset[str]:
    """The features' genera, without a database's suffix. "Lachnospiraceae_UCG-004" names none."""
    names = {feature.lineage.names[RANKS.index("genus")] for feature in features}
    words = {name.replace("_", " ").partition(" ")[0] for name in names}
    return frozenset(word for word in words if _GENUS.fullmatch(word) and not word.endswith(_ABOVE_GENUS))


def members_by_taxon(features: Sequence[Feature], rank: str) -> dict[Lineage, list[int]]:
    """The positions of the features that share their whole lineage down to ``rank``, sorted by lineage."""
    depth = RANKS.index(rank) + 1
    members = defaultdict(list)
    for position, feature in enumerate(features):
        members[feature.lineage.names[:depth]].append(position)
    return {Lineage(names + ("",) * (len(RANKS) - depth)): members[names] for names in sorted(members)}


def membership(members: Sequence[Sequence[int]], features: int) -> csr_array:
    """The (features, groups) matrix of ones that sums each group's members."""
    rows = np.array([position for group in members for position in group], dtype=np.int32)
    columns = np.repeat(np.arange(len(members), dtype=np.int32), [len(group) for group in members])
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=(features, len(members)))


def taxon_features(taxa: Sequence[tuple[Lineage, str]], beside: Sequence[Feature] = ()) -> list[Feature]:
    """A feature for each lineage and rank, with ids and names that differ from those of ``beside``."""
    # Marking every id, and not only those that clash, gives a taxon the same id in every fold.
    marked = any(feature.id.startswith("k__") for feature in beside)
    names = [_name(lineage, rank) for lineage, rank in taxa]
    uses = Counter(names)
    taken = Counter(feature.name for feature in beside)
    features = []
    for (lineage, rank), name in zip(taxa, names, strict=True):
        parent = lineage.down_to(RANKS[max(lineage.depth - 2, 0)]).taxon
        if uses[name] > 1 and parent:
            name = qualified(name, f"in {parent}")
        taken[name] += 1
        if taken[name] > 1:
            name = qualified(name, str(taken[name]))
        features.append(
            Feature(lineage.text(rank) + (f" ({rank})" if marked else ""), name, lineage, rank=rank)
        )
    return features


def qualified(name: str, detail: str) -> str:
    """A taxon's name with one more detail in its brackets: "Bacteroides (genus, PC 2)"."""
    return f"{name.removesuffix(')')}, {detail})"


def _name(lineage: Lineage, rank: str) -> str:
    named = lineage.names[RANKS.index(rank)]
    title = lineage.taxon if named else f"Unclassified {lineage.taxon}".strip()
    return f"{title} ({rank})"
