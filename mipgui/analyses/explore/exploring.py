"""Diversity within and between the samples of one cohort.

Whatever depends on seeing rare features is compared at a common depth, since a deeper sample sees more.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from mipgui.analyses.explore.between import ordinate, ordinate_and_explain
from mipgui.analyses.explore.result import (
    MAIN_DISTANCE,
    SHOWN_WITH_ALL_READS,
    Diversity,
    Exploration,
    Untested,
)
from mipgui.analyses.explore.samples import ExploredSamples
from mipgui.analyses.explore.table_one import table_one
from mipgui.analyses.explore.testing import across_measures, diversity_tests
from mipgui.data.cohort import Cohort
from mipgui.design.dataset import Dataset
from mipgui.design.depth import median_depths
from mipgui.design.design import Design
from mipgui.design.timing import time_points
from mipgui.learn.folds import derive_seed
from mipgui.stats import distances, diversity, phylogeny
from mipgui.stats.library_size import UNEVEN

LEAST_ON_TREE = 0.5
"""A tree that lacks most of the reads belongs to some other table."""
_CURVE_STEPS = 14
_CURVE_START = 10
_OF_A_TABLE = {
    "shannon": diversity.shannon,
    "simpson": diversity.simpson,
    "chao1": diversity.chao1,
    "pielou": diversity.pielou,
}


def explore(
    dataset: Dataset, seed: int, on_outline: Callable[[Exploration], None] = lambda outline: None
) -> Exploration:
    """Everything that Explore shows of a cohort but its composition, which is plain sums.

    ``on_outline`` first gets what the composition needs, with no diversity, curves or ordinations.
    """
    cohort, design, seed = dataset.cohort, dataset.design, derive_seed(seed, "explore")
    reads, confounded_with = dataset.reads, design.confounded_with if design.has_outcome else ()
    totals, adjusted = reads.sum(axis=1), not confounded_with
    medians = [median_depths(reads, groups) for groups in _compared(design)]
    depth = diversity.common_depth(totals, min(map(min, medians)))
    deep = totals >= depth
    every = ExploredSamples(
        diversity.proportions(cohort.counts), design, np.ones(len(deep), bool), seed, adjusted
    )
    # Even proportions are noisier in shallow samples, and PERMANOVA would take that for a difference.
    uneven = bool(dataset.thinning) or any(max(depths) >= UNEVEN * min(depths) for depths in medians)
    # The curves show what rarefying leaves out, so they are of the reads as they came.
    sequenced = reads if dataset.unrarefied is None else dataset.unrarefied.counts
    ends = sequenced.sum(axis=1)
    outline = Exploration(
        cohort=dataset.name,
        samples=cohort.samples,
        reads=tuple(ends.astype(int).tolist()),
        reads_implied=not np.array_equal(totals, cohort.depths),
        depth=depth,
        uneven=uneven,
        curve_depths=(),
        curves=(),
        diversity={},
        ordinations={},
        columns={},
        untested=_untested(every),
        on_tree=None,
        table_one=table_one(dataset),
        confounded_with=confounded_with,
        lacks_singletons=diversity.lacks_singletons(sequenced),
    )
    on_outline(outline)

    even = ExploredSamples(
        diversity.rarefy(reads[deep], depth, seed), design.take(deep), deep, seed, adjusted
    )
    tested = even if uneven else every
    branches, on_tree = _tree(cohort)
    main, columns = ordinate_and_explain(distances.bray_curtis, every, tested, cohort.variables, totals)
    ordinations = {
        MAIN_DISTANCE: main,
        "jaccard": ordinate(distances.jaccard, even, even),
        "aitchison": ordinate(distances.aitchison, even, even),
    }
    if branches is not None:
        weighted = partial(phylogeny.weighted_unifrac, branches=branches)
        unweighted = partial(phylogeny.unweighted_unifrac, branches=branches)
        ordinations["weighted-unifrac"] = ordinate(weighted, every, tested)
        ordinations["unweighted-unifrac"] = ordinate(unweighted, even, even)
    steps = np.unique(np.geomspace(min(_CURVE_START, ends.min()), ends.max(), _CURVE_STEPS).round())
    curves = diversity.expected_richness(sequenced, ends, np.minimum(steps, ends[:, None]))
    return replace(
        outline,
        curve_depths=tuple(steps.astype(int).tolist()),
        curves=tuple(map(tuple, curves.round(2).tolist())),
        diversity=_within(reads[deep], depth, every, even, branches, dataset.hides_depth),
        ordinations=ordinations,
        columns=columns,
        on_tree=on_tree,
    )


def _compared(design: Design) -> list[np.ndarray]:
    """(samples,) the groups of each main effect that is tested."""
    if not design.has_outcome:
        return [design.strata]
    model = design.shown_model
    factor = [model.factor.codes] if model.factor else []
    return [design.strata, *factor, *([time_points(model.time.codes)] if model.time else [])]


def _tree(cohort: Cohort) -> tuple[phylogeny.Branches | None, float | None]:
    """Its branches where they can be used, and the share of the reads that are on it."""
    if not cohort.tree:
        return None, None
    branches = phylogeny.read_branches(cohort.tree, [feature.id for feature in cohort.features])
    share = float(cohort.counts[:, branches.placed].sum() / cohort.counts.sum())
    return branches if share >= LEAST_ON_TREE and len(branches.lengths) else None, share


def _within(
    reads: csr_array,
    depth: int,
    every: ExploredSamples,
    even: ExploredSamples,
    branches: phylogeny.Branches | None,
    hides_depth: bool,
) -> dict[str, Diversity]:
    """``reads`` are those of ``even`` before they were rarefied."""
    totals, depths = reads.sum(axis=1), np.full((reads.shape[0], 1), depth)
    tested = {"richness": diversity.expected_richness(reads, totals, depths)[:, 0]}
    shown = {"richness": even.placed(tested["richness"])}
    for name, measure in _OF_A_TABLE.items():
        if name == "chao1" and hides_depth:  # It counts single reads, which would be the rounding's.
            continue
        tested[name] = measure(even.table)
        is_unrarefied = name in SHOWN_WITH_ALL_READS
        shown[name] = every.placed(measure(every.table)) if is_unrarefied else even.placed(tested[name])
    if branches is not None:
        faith = diversity.expected_richness(branches.below(reads), totals, depths, branches.lengths)[:, 0]
        tested["faith"], shown["faith"] = faith, even.placed(faith)
    if even.shuffling is None or not even.shuffling.testable:
        return {name: Diversity(values) for name, values in shown.items()}
    tests = across_measures([diversity_tests(even, values) for values in tested.values()])
    return {
        name: Diversity(shown[name], level.p, level.adjusted_p, level.highest, (level, *others))
        for name, (level, *others) in zip(tested, tests, strict=True)
    }


def _untested(samples: ExploredSamples) -> Untested:
    if samples.shuffling is None:
        return "no_outcome"
    return samples.model.obstacle
