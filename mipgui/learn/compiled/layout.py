"""The arrays that the tree grower works on."""

from typing import NamedTuple

import numpy as np

from mipgui.compiled import kernel
from mipgui.compiled.lanes import LANES

ENTRY = np.dtype([("sample", np.uint32), ("value", np.float32), ("ends_tie", np.float32)], align=True)

# A node's samples are members[begin:end]. Those at or above the threshold go to the node after `left`.
NODE = np.dtype(
    [
        ("feature", np.int32),
        ("left", np.uint32),
        ("threshold", np.float32),
        ("gain", np.float32),
        ("value", np.float64),
        ("weight", np.float64),
        ("variance", np.float64),
        ("forest", np.uint32),
        ("begin", np.uint32),
        ("end", np.uint32),
    ],
    align=True,
)
MEMBER = np.dtype([("sample", np.uint32), ("weight", np.float32), ("target", np.float32)], align=True)
LEAF = -1

JITTER_SIZE = 4096


class SortedFeatures(NamedTuple):
    """A table sorted once for every tree, fold and bootstrap that is grown on it.

    Attributes
    ----------
    columns : (features, samples) float32
    rank_columns : as ``columns``, each value replaced by how many distinct ones lie below it in its feature
    ranks : (samples, features rounded up to whole lanes) the same ranks
    entries : each feature's values above its minimum, in falling order
    starts : (features + 1,) where each feature's entries begin
    """

    columns: np.ndarray
    rank_columns: np.ndarray
    ranks: np.ndarray
    entries: np.ndarray
    starts: np.ndarray


class Workspace(NamedTuple):
    """Scratch arrays for growing some trees together.

    Attributes
    ----------
    members : each tree's samples, reordered as its nodes split
    queue : the nodes of one level that are still to be split, then each forest's range among them
    table : (samples, 2, LANES) the weights and centred targets of the nodes in a pass
    keys : (samples, LANES) one node's ranks in some features, being sorted
    best : (3, LANES) each lane's best score, with its feature and its threshold
    batch : (LANES,) the node in each lane
    drawn : (LANES,) the feature in each lane, where one node is searched alone
    order : (features,) a permutation, of which the head is the current draw
    jitter : factors just above 1, which break ties between features at random
    random : (1,) the state of the random numbers
    """

    members: np.ndarray
    queue: np.ndarray
    table: np.ndarray
    keys: np.ndarray
    best: np.ndarray
    batch: np.ndarray
    drawn: np.ndarray
    order: np.ndarray
    jitter: np.ndarray
    random: np.ndarray


def sort_features(values: np.ndarray) -> SortedFeatures:
    """Sort a (samples, features) table."""
    samples, features = values.shape
    columns = np.ascontiguousarray(values.astype(np.float32, copy=False).T)
    above = columns > columns.min(axis=1, keepdims=True)
    starts = np.append(0, np.cumsum(np.count_nonzero(above, axis=1))).astype(np.uint64)
    ranks = np.zeros((samples, -(-features // LANES) * LANES), np.float32)
    data = SortedFeatures(columns, np.zeros_like(columns), ranks, np.empty(starts[-1], ENTRY), starts)
    _fill_in(data, above)
    return data


@kernel
def _fill_in(data: SortedFeatures, above: np.ndarray) -> None:
    """Write the entries and the ranks of the cells that are ``above`` their feature's least."""
    for feature in range(len(above)):
        samples = np.flatnonzero(above[feature])
        values = data.columns[feature][samples]
        entries = data.entries[data.starts[feature] : data.starts[feature + 1]]
        falling, rank = np.argsort(-values, kind="mergesort"), 0
        for place in range(len(entries) - 1, -1, -1):
            entry = entries[place]
            entry.sample, entry.value = samples[falling[place]], values[falling[place]]
            ends_tie = place == len(entries) - 1 or entry.value != entries[place + 1].value
            rank += ends_tie
            entry.ends_tie = ends_tie
            data.rank_columns[feature, entry.sample] = data.ranks[entry.sample, feature] = rank


def make_workspace(data: SortedFeatures, trees: int, random: np.random.Generator) -> Workspace:
    """Room for growing this many trees together."""
    features, samples = data.columns.shape
    return Workspace(
        members=np.empty(trees * samples, MEMBER),
        queue=np.empty(trees * samples + 2 * LANES, np.uint32),
        table=_aligned(2 * samples).reshape(samples, 2, LANES),
        keys=_aligned(samples),
        best=np.empty((3, LANES), np.float32),
        batch=np.empty(LANES, np.uint32),
        drawn=np.zeros(LANES, np.uint32),
        order=random.permutation(features).astype(np.uint32),
        jitter=(1 + 2e-4 * random.random(JITTER_SIZE + LANES)).astype(np.float32),
        random=random.integers(2**63, size=1, dtype=np.uint64),
    )


def _aligned(vectors: int) -> np.ndarray:
    """Zeros, placed so that no vector straddles two cache lines, which would halve its speed."""
    room = np.zeros((vectors + 1) * LANES, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: vectors * LANES].reshape(vectors, LANES)
