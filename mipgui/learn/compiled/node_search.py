"""Finding one node's split from its own samples, a feature in each lane."""

import numpy as np

from mipgui.compiled import inner
from mipgui.compiled.lanes import (
    LANES,
    filled,
    gather,
    greater,
    if_greater,
    lesser,
    load,
    rounded,
    splat,
    store,
)
from mipgui.learn.compiled.draws import draw_feature, uniform
from mipgui.learn.compiled.layout import JITTER_SIZE, LEAF, SortedFeatures, Workspace
from mipgui.learn.compiled.splits import LEAST_SCORE, split_score


@inner
def search_alone(data: SortedFeatures, node: np.record, work: Workspace, draws: int, numeric: bool) -> None:
    """Give a node of a bootstrap its best split among ``draws`` random features, or all.

    A sample's key is its rank, with its count as a fraction that is added for a target of 1 and taken off
    for a target of 0, so that sorting the keys carries the rest along. A ``numeric`` target does not fit in
    a key, so its keys are bare ranks and are never sorted.
    """
    members, features, width = work.members[node.begin : node.end], len(work.order), data.ranks.shape[1]
    fraction, best = np.float32(0 if numeric else 0.25), np.float32(2 * LEAST_SCORE)
    if numeric and len(members) == 2:
        draws = 1  # Every feature that parts two samples does so equally well.
    for member in members:
        while fraction * member.weight > 0.25:
            fraction /= np.float32(2)
    shift = np.int64(uniform(work.random) * JITTER_SIZE)
    for first in range(0, features, LANES):
        if first >= draws and node.feature != LEAF:
            break
        size = min(LANES, features - first)
        if draws < features:
            for lane in range(size):
                work.drawn[lane] = draw_feature(work.order, first + lane, work.random)
        starts = _starts_of_drawn(data, work)
        for place in range(len(members)):
            member = members[place]
            if draws < features:
                ranks = gather(data.rank_columns, member.sample, starts)
            else:
                ranks = load(data.ranks, member.sample * width + first)
            store(work.keys, LANES * place, ranks + splat(fraction * member.weight * (2 * member.target - 1)))
        jitter = load(work.jitter, (shift + first) % JITTER_SIZE)
        if numeric:
            _scan_pairs(node, work, jitter)
        else:
            _sort_lanes(work.keys, len(members))
            _scan_keys(node, work, fraction, jitter)
        for lane in range(size):
            if work.best[0, lane] > best and (first + lane < draws or node.feature == LEAF):
                best, node.threshold = work.best[0, lane], work.best[2, lane]
                node.feature = work.order[first + lane] if draws < features else first + lane
    for member in members:
        if node.feature != LEAF and data.rank_columns[node.feature, member.sample] == node.threshold:
            node.threshold = data.columns[node.feature, member.sample]
            return


@inner
def _starts_of_drawn(data: SortedFeatures, work: Workspace) -> np.ndarray:
    """Where each lane's feature begins. A node's samples lie closer together there than in their rows."""
    return load(work.drawn, 0) * filled(np.uint32, data.columns.shape[1])


@inner
def _sort_lanes(keys: np.ndarray, count: int) -> None:
    """Sort the first ``count`` vectors, each lane for itself, by Batcher's network of exchanges."""
    top = 1
    while 2 * top < count:
        top *= 2
    run = top
    while run:
        reach, gap, start = top, run, 0
        while gap:
            low = start
            while low + gap < count:
                left, right = load(keys, LANES * low), load(keys, LANES * (low + gap))
                store(keys, LANES * low, lesser(left, right))
                store(keys, LANES * (low + gap), greater(left, right))
                low = ((low | run) + 1) & ~run | start
            reach, gap, start = reach // 2, reach - run, run
        run //= 2


@inner
def _scan_keys(node: np.record, work: Workspace, fraction: float, jitter: np.ndarray) -> None:
    """``work.best`` receives each lane's best score, and the lowest rank above its cut."""
    zero, per_weight, mean = splat(0), splat(1 / (fraction * node.weight)), splat(node.value)
    weight, ones, top, top_rank, below = zero, zero, zero, zero, rounded(load(work.keys, 0))
    for place in range(node.end - node.begin):
        key = load(work.keys, LANES * place)
        rank = rounded(key)
        score = if_greater(rank, below, split_score(weight, ones - mean * weight), zero)
        top_rank = if_greater(score, top, rank, top_rank)
        top = greater(score, top)
        share, below = (key - rank) * per_weight, rank
        ones = ones + greater(share, zero)
        weight = weight + greater(share, zero - share)
    store(work.best, 0, top * jitter * splat(1 / node.variance))
    store(work.best, 2 * LANES, top_rank)


@inner
def _scan_pairs(node: np.record, work: Workspace, jitter: np.ndarray) -> None:
    """As ``_scan_keys``, for unsorted keys: each sample is tried as the cut against all the others."""
    zero, members, mean = splat(0), work.members[node.begin : node.end], np.float32(node.value)
    top, top_rank, per_weight = zero, zero, splat(1 / node.weight)
    for cut in range(len(members)):
        weight, target, rank = zero, zero, load(work.keys, LANES * cut)
        for place in range(len(members)):
            below = if_greater(rank, load(work.keys, LANES * place), splat(members[place].weight), zero)
            weight, target = weight + below, target + below * splat(members[place].target - mean)
        score = split_score(weight * per_weight, target * per_weight)
        top_rank = if_greater(score, top, rank, top_rank)
        top = greater(score, top)
    store(work.best, 0, top * jitter * splat(1 / node.variance))
    store(work.best, 2 * LANES, top_rank)


@inner
def search_at_random(data: SortedFeatures, node: np.record, work: Workspace, draws: int) -> None:
    """Give a node the best of one random threshold on each of ``draws`` random features (extra trees)."""
    best, features = -1.0, len(work.order)
    for first in range(0, features, LANES):
        if first >= draws and best >= 0:
            return
        size = min(LANES, features - first)
        for lane in range(size):
            work.drawn[lane] = draw_feature(work.order, first + lane, work.random)
            work.best[2, lane] = uniform(work.random)
        _try_thresholds(data, node, work)
        for lane in range(size):
            if work.best[0, lane] > best and (first + lane < draws or best < 0):
                best, node.feature, node.threshold = work.best[0, lane], work.drawn[lane], work.best[2, lane]


@inner
def _try_thresholds(data: SortedFeatures, node: np.record, work: Workspace) -> None:
    """Score the features in ``work.drawn``, each cut at the share ``work.best[2]`` of its range.

    ``work.best`` receives the scores, -1 for a constant feature, and the thresholds.
    """
    zero, members = splat(0), work.members[node.begin : node.end]
    starts = _starts_of_drawn(data, work)
    low, high = splat(3e38), splat(-3e38)
    for place in range(len(members)):
        value = gather(data.columns, members[place].sample, starts)
        store(work.table, 2 * LANES * place, value)
        low, high = lesser(low, value), greater(value, high)
    threshold = high - load(work.best, 2 * LANES) * (high - low)
    threshold = if_greater(threshold, low, threshold, high)
    weight, target, per_weight = zero, zero, 1 / node.weight
    for place in range(len(members)):
        share = if_greater(
            threshold, load(work.table, 2 * LANES * place), splat(members[place].weight * per_weight), zero
        )
        weight, target = weight + share, target + share * splat(members[place].target - node.value)
    store(work.best, 0, if_greater(high, low, split_score(weight, target), splat(-1)))
    store(work.best, 2 * LANES, threshold)
