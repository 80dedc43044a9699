"""Finding one cohort's features in another."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from mipgui.data.cohort import Feature, sequence_hash
from mipgui.data.lineage import RANKS, Lineage
from mipgui.data.overlaps import RELATIONS, overlaps
from mipgui.data.table import Table
from mipgui.data.taxa import has_taxonomy, membership

NOT_FOUND = "not found"

# With fewer ids in common, the two pipelines trimmed or clustered differently and names will find more.
# Rare sequences are seldom shared, so hashes are held to less than reference numbers are.
_SHARED_HASHES = 0.1
_SHARED_NUMBERS = 0.5
# Ids numbered afresh agree in lineage now and then by chance; ids of one pipeline run nearly always do.
_AGREEING_IDS = 0.9
_HASH_OR_ACCESSION = re.compile(r"[0-9a-f]{32,64}|[A-Z]{1,6}_?\d{5,}(\.\d+)+")
_SPLIT_GENUS = re.compile(r"([A-Z][a-z]{3,})([ _]sensu[ _]stricto)?[ _](\d+|[A-Z]{1,2})")
_SYNONYMS = {
    "escherichiashigella": "escherichia",
    "bacillota": "firmicutes",
    "bacteroidota": "bacteroidetes",
    "pseudomonadota": "proteobacteria",
    "actinomycetota": "actinobacteria",
    "actinobacteriota": "actinobacteria",
    "fusobacteriota": "fusobacteria",
    "verrucomicrobiota": "verrucomicrobia",
    "enterobacterales": "enterobacteriales",
}

Keys = Sequence[Hashable | None]


@dataclass(frozen=True, eq=False)
class Matching:
    """Groups of features that two cohorts share. A feature is in at most one, so no read counts twice.

    Attributes
    ----------
    discovery, test : (features,) each feature's group, numbered from 0, or -1 where it has no match
    how : for each discovery feature, how it was found, in plain words
    """

    by: Literal["sequence", "id", "taxon"]
    discovery: np.ndarray
    test: np.ndarray
    how: tuple[str, ...]


def match_features(
    discovery: Sequence[Feature], test: Sequence[Feature], *, trust_ids: bool = False
) -> Matching:
    """Match by sequence, or else by ids that mean the same in every study, or else by taxon name.

    With ``trust_ids``, for samples from the same pipeline run, an id such as "ASV1" matches too where
    its lineage is the same.
    """
    if all(2 * sum(bool(each.sequence) for each in side) > len(side) for side in (discovery, test)):
        return _by_sequence(discovery, test)
    named = has_taxonomy(discovery) and has_taxonomy(test)
    same_run = trust_ids and _numbered_alike(discovery, test)
    keys = [
        [(each.id, each.lineage) for each in side] if same_run else _lasting_ids(side, named)
        for side in (discovery, test)
    ]
    by_id = _by_key("id", keys[0], keys[1], ["same id"] * len(discovery))
    needed = _SHARED_NUMBERS if all(each.id.isdecimal() for each in discovery) else _SHARED_HASHES
    if not named or np.sum(by_id.discovery >= 0) >= needed * min(len(discovery), len(test)):
        return by_id
    return _by_taxon(discovery, test)


def shared_tables(discovery: Table, test: Table, matching: Matching) -> tuple[Table, Table]:
    """Both tables summed into the shared groups, each named after its most abundant discovery member."""
    ours, theirs = _members(matching.discovery), _members(matching.test)
    abundance = discovery.values.sum(axis=0)
    features = tuple(discovery.features[max(group, key=abundance.__getitem__)] for group in ours)
    return (
        Table(discovery.values @ membership(ours, len(discovery.features)), discovery.totals, features),
        Table(test.values @ membership(theirs, len(test.features)), test.totals, features),
    )


def _members(groups: np.ndarray) -> list[list[int]]:
    members: list[list[int]] = [[] for _ in range(groups.max(initial=-1) + 1)]
    for position in np.flatnonzero(groups >= 0).tolist():
        members[groups[position]].append(position)
    return members


def _by_key(by: Literal["sequence", "id", "taxon"], ours: Keys, theirs: Keys, how: Sequence[str]) -> Matching:
    """Group the features that have the same key, numbering the groups in the discovery cohort's order."""
    shared = set(theirs) - {None}
    numbers = {key: number for number, key in enumerate(dict.fromkeys(key for key in ours if key in shared))}
    return Matching(
        by,
        np.array([numbers.get(key, -1) for key in ours], dtype=np.intp),
        np.array([numbers.get(key, -1) for key in theirs], dtype=np.intp),
        tuple(words if key in numbers else NOT_FOUND for key, words in zip(ours, how, strict=True)),
    )


def _by_sequence(discovery: Sequence[Feature], test: Sequence[Feature]) -> Matching:
    closeness = {relation: order for order, relation in enumerate(RELATIONS)}
    found = overlaps([each.sequence for each in discovery], [each.sequence for each in test])
    pairs = np.array([(our, their, closeness[how]) for our, their, how in found], dtype=np.intp).reshape(
        -1, 3
    )
    closest = np.full(len(discovery), len(RELATIONS) - 1)
    np.minimum.at(closest, pairs[:, 0], pairs[:, 2])
    size = len(discovery) + len(test)
    graph = coo_array((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1] + len(discovery))), shape=(size, size))
    components = connected_components(graph, directed=False)[1].tolist()
    ours, theirs = components[: len(discovery)], components[len(discovery) :]
    return _by_key("sequence", ours, theirs, [RELATIONS[order] for order in closest])


def _numbered_alike(discovery: Sequence[Feature], test: Sequence[Feature]) -> bool:
    lineages = {each.id: each.lineage for each in discovery}
    agree = [lineages[each.id] == each.lineage for each in test if each.id in lineages]
    return bool(agree) and sum(agree) >= _AGREEING_IDS * len(agree)


def _lasting_ids(features: Sequence[Feature], named: bool) -> Keys:
    """Each feature's id where it would be the same in another study, and None where it is a serial number."""
    numbers = [int(each.id) for each in features if each.id.isdecimal() and len(each.id) < 10]
    # Reference numbers run into the millions, while a study's own stay near its number of features.
    from_reference = max(numbers, default=0) >= max(100_000, 20 * len(features))

    def lasting_id(feature: Feature) -> str | None:
        if _HASH_OR_ACCESSION.fullmatch(feature.id) or (from_reference and feature.id.isdecimal()):
            return feature.id
        if feature.sequence:
            return sequence_hash(feature.sequence)
        return None if named or re.search(r"\d", feature.id) else feature.id

    return [lasting_id(each) for each in features]


def _by_taxon(discovery: Sequence[Feature], test: Sequence[Feature]) -> Matching:
    rank = min(_rank_reached(discovery), _rank_reached(test), key=RANKS.index)
    ours, theirs = ([each.lineage.down_to(rank) for each in side] for side in (discovery, test))
    deepest = [RANKS[lineage.depth - 1] for lineage in ours]
    how = [f"same {rank}" if named == rank else f"same {named}, {rank} unnamed" for named in deepest]
    return _by_key("taxon", [_taxon_key(each) for each in ours], [_taxon_key(each) for each in theirs], how)


def _rank_reached(features: Sequence[Feature]) -> str:
    """The deepest rank with enough names. Species need nearly all, or each genus would be split at random."""
    depths = np.array([each.lineage.depth for each in features])
    needed = {"species": 0.8, "genus": 0.25, "family": 0.25, "order": 0.25, "class": 0.25}
    return next(
        (rank for rank, share in needed.items() if np.mean(depths > RANKS.index(rank)) >= share), "phylum"
    )


def _taxon_key(lineage: Lineage) -> tuple[int, str] | None:
    """The deepest name alone, without what databases spell differently: "Prevotella_9" is Prevotella."""
    if lineage.depth < 2:
        return None
    split = _SPLIT_GENUS.fullmatch(lineage.taxon)
    name = re.sub(r"[ _/-]", "", split[1] if split else lineage.taxon).casefold()
    return lineage.depth, _SYNONYMS.get(name, name)
