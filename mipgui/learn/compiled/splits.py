"""Finding the best split of a tree's nodes.

With weights that sum to 1 and targets centred and scaled within a node, a split that sends weight W and
weighted target S one way removes the share S^2 / (W (1 - W)) of its squared error. For two classes that
is also the share of its Gini impurity, so one search serves every kind of tree.
"""

import numpy as np

from mipgui.learn.compiled import inner
from mipgui.learn.compiled.lanes import LANES, if_greater, load, splat, store
from mipgui.learn.compiled.layout import JITTER_SIZE, SortedFeatures, Workspace

# Both lie above what float32 rounding leaves of a split with an empty side, and below any real split.
_LEAST_SCORE = 1e-6
_LEAST_BALANCE = 1e-5
_SETTLED = 1e30


@inner
def uniform(state: np.ndarray) -> float:
    """A number in [0, 1) from the top bits of a 64-bit congruential generator; Numba's own is a call away."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64(state[0] >> np.uint64(24)) * 2.0**-40


@inner
def search_batch(data: SortedFeatures, nodes: np.ndarray, work: Workspace, size: int, draws: int) -> None:
    """Give each node of ``work.batch[:size]`` its best split among ``draws`` random features, or all.

    One pass over the sorted entries scores them all, each in its own lane. A node that none of the drawn
    features can split goes on drawing.
    """
    features = len(work.order)
    filled = 0
    for lane in range(size):
        node = nodes[work.batch[lane]]
        _fill_lane(node, work, lane)
        filled += 8 + int(node.end - node.begin)
    store(work.best, 0, splat(_LEAST_SCORE))
    if draws < features:
        for position in range(draws):
            _draw(work.order, position, work.random)
    _scan(data, work, 0, draws)
    for position in range(draws, features):
        if _settle(work.best, size):
            break
        _draw(work.order, position, work.random)
        _scan(data, work, position, position + 1)
    for lane in range(size):
        node = nodes[work.batch[lane]]
        if work.best[0, lane] > 2 * _LEAST_SCORE:
            node.feature, node.threshold = work.best[1, lane], work.best[2, lane]
    if filled > len(work.table):
        for offset in range(0, work.table.size, LANES):
            store(work.table, offset, splat(0))
        return
    for lane in range(size):
        for index in range(nodes[work.batch[lane]].begin, nodes[work.batch[lane]].end):
            sample = work.members[index].sample
            work.table[sample, 0, lane] = work.table[sample, 1, lane] = 0


@inner
def search_small(data: SortedFeatures, node: np.record, work: Workspace) -> None:
    """Give a node of a few samples its best split among all features, at a cost that only they set.

    The lanes are features here, and each sample's value is tried as the threshold.
    """
    members, width = work.members, data.rows.shape[1]
    zero, shift = splat(0), np.int64(uniform(work.random) * JITTER_SIZE)
    scale = 1 / np.sqrt(node.variance)
    for index in range(node.begin, node.end):
        member = members[index]
        share = member.weight / node.weight
        work.table[index - node.begin, 0, 0] = share
        work.table[index - node.begin, 1, 0] = share * (member.target - node.value) * scale
    best, best_first, best_threshold = splat(_LEAST_SCORE), zero, zero
    for first in range(0, width, LANES):
        top, top_threshold = zero, zero
        for candidate in range(node.begin, node.end):
            threshold = load(data.rows, members[candidate].sample * width + first)
            weight, target = zero, zero
            for index in range(node.begin, node.end):
                value = load(data.rows, members[index].sample * width + first)
                place = index - node.begin
                weight = if_greater(threshold, value, weight + splat(work.table[place, 0, 0]), weight)
                target = if_greater(threshold, value, target + splat(work.table[place, 1, 0]), target)
            score = _score(weight, target)
            top_threshold = if_greater(score, top, threshold, top_threshold)
            top = if_greater(score, top, score, top)
        top = top * load(work.jitter, (shift + first) % JITTER_SIZE)
        best_first = if_greater(top, best, splat(first), best_first)
        best_threshold = if_greater(top, best, top_threshold, best_threshold)
        best = if_greater(top, best, top, best)
    for place in range(node.end - node.begin):
        work.table[place, 0, 0] = work.table[place, 1, 0] = 0
    store(work.best, 0, best)
    store(work.best, LANES, best_first)
    store(work.best, 2 * LANES, best_threshold)
    winner = 0
    for lane in range(LANES):
        if work.best[0, lane] > work.best[0, winner]:
            winner = lane
    if work.best[0, winner] > 2 * _LEAST_SCORE:
        node.feature, node.threshold = work.best[1, winner] + winner, work.best[2, winner]


@inner
def search_at_random(data: SortedFeatures, node: np.record, work: Workspace, draws: int) -> None:
    """Give a node the best of one random threshold on each of ``draws`` random features (extra trees)."""
    best, features = -1.0, len(work.order)
    for first in range(0, features, LANES):
        if first >= draws and best >= 0:
            return
        size = min(LANES, features - first)
        for lane in range(size):
            _draw(work.order, first + lane, work.random)
            work.batch[lane], work.best[2, lane] = work.order[first + lane], uniform(work.random)
        _try_thresholds(data, node, work, size)
        for lane in range(size):
            if work.best[0, lane] > best and (first + lane < draws or best < 0):
                best, node.feature, node.threshold = work.best[0, lane], work.batch[lane], work.best[2, lane]


@inner
def _try_thresholds(data: SortedFeatures, node: np.record, work: Workspace, size: int) -> None:
    """Score the features in ``work.batch``, each cut at the share ``work.best[2]`` of its range.

    ``work.best`` receives the scores, -1 for a constant feature, and the thresholds.
    """
    zero, members = splat(0), work.members[node.begin : node.end]
    for place in range(len(members)):
        for lane in range(size):
            work.table[place, 0, lane] = data.rows[members[place].sample, work.batch[lane]]
    low = high = load(work.table, 0)
    for place in range(len(members)):
        value = load(work.table, 2 * LANES * place)
        low, high = if_greater(low, value, value, low), if_greater(value, high, value, high)
    threshold = high - load(work.best, 2 * LANES) * (high - low)
    threshold = if_greater(threshold, low, threshold, high)
    weight, target, per_weight = zero, zero, 1 / node.weight
    for place in range(len(members)):
        share = if_greater(
            threshold, load(work.table, 2 * LANES * place), splat(members[place].weight * per_weight), zero
        )
        weight, target = weight + share, target + share * splat(members[place].target - node.value)
    store(work.best, 0, if_greater(high, low, _score(weight, target), splat(-1)))
    store(work.best, 2 * LANES, threshold)


@inner
def _fill_lane(node: np.record, work: Workspace, lane: int) -> None:
    mean, per_weight = np.float32(node.value), np.float32(1 / node.weight)
    scale = np.float32(1 / np.sqrt(node.variance))
    for index in range(node.begin, node.end):
        member = work.members[index]
        share = member.weight * per_weight
        work.table[member.sample, 0, lane] = share
        work.table[member.sample, 1, lane] = share * (member.target - mean) * scale


@inner
def _draw(order: np.ndarray, position: int, random: np.ndarray) -> None:
    other = position + np.int64(uniform(random) * (len(order) - position))
    order[position], order[other] = order[other], order[position]


@inner
def _score(weight: np.ndarray, target: np.ndarray) -> np.ndarray:
    balance, least = weight - weight * weight, splat(_LEAST_BALANCE)
    return target * target / if_greater(balance, least, balance, least)


@inner
def _scan(data: SortedFeatures, work: Workspace, begin: int, end: int) -> None:
    """Improve ``work.best`` with the features ``work.order[begin:end]``."""
    zero, shift = splat(0), np.int64(uniform(work.random) * JITTER_SIZE)
    best, best_feature = load(work.best, 0), load(work.best, LANES)
    best_threshold = load(work.best, 2 * LANES)
    for position in range(begin, end):
        feature = work.order[position]
        weight, target, top, top_threshold = zero, zero, zero, zero
        for index in range(data.starts[feature], data.starts[feature + 1]):
            entry = data.entries[index]
            weight = weight + load(work.table, 2 * LANES * entry.sample)
            target = target + load(work.table, 2 * LANES * entry.sample + LANES)
            score = _score(weight, target * splat(entry.ends_tie))
            top_threshold = if_greater(score, top, splat(entry.value), top_threshold)
            top = if_greater(score, top, score, top)
        top = top * load(work.jitter, (shift + position * (LANES + 1)) % JITTER_SIZE)
        best_feature = if_greater(top, best, splat(feature), best_feature)
        best_threshold = if_greater(top, best, top_threshold, best_threshold)
        best = if_greater(top, best, top, best)
    store(work.best, 0, best)
    store(work.best, LANES, best_feature)
    store(work.best, 2 * LANES, best_threshold)


@inner
def _settle(best: np.ndarray, size: int) -> bool:
    """Close the lanes that have a split to any later feature, and tell whether that is all of them."""
    settled = 0
    for lane in range(size):
        if best[0, lane] > 2 * _LEAST_SCORE:
            best[0, lane] = _SETTLED
            settled += 1
    return settled == size
