"""What Explore finds. A value for each sample is in the order of ``samples``, and None where it has none."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from mipgui.analyses.contrasts import Kind
from mipgui.analyses.explore.table_one import TableOne
from mipgui.stats.permanova import Explained
from mipgui.stats.permutation import ALPHA

Values = tuple[float | None, ...]
Untested = Literal["", "no_outcome", "too_few", "confounded"]

MEASURES = {
    "richness": "Richness",
    "shannon": "Shannon",
    "simpson": "Simpson",
    "chao1": "Chao1",
    "pielou": "Pielou",
    "faith": "Faith",
}
SHOWN_WITH_ALL_READS = ("shannon", "simpson")
"""These hardly change with depth. Like the others, they are tested at an even one."""
DISTANCES = {
    "bray-curtis": "Bray-Curtis",
    "jaccard": "Jaccard",
    "aitchison": "Aitchison",
    "weighted-unifrac": "Weighted UniFrac",
    "unweighted-unifrac": "Unweighted UniFrac",
}
MAIN_DISTANCE = "bray-curtis"
"""The one that answers. It is fixed beforehand, since the best of five would often be luck."""
READ_DEPTH = "Read depth"


@dataclass(frozen=True)
class ContrastTest:
    """The test of one `contrasts.Contrast`, whose ``kind``, ``name`` and ``groups`` it has.

    Attributes
    ----------
    r2, f, df, residual_df : its row in the table of sums of squares, over samples
    p : by permutation under the design; None where that allows no test
    adjusted_p : by Holm's method among the chosen comparisons, or among the levels of the factor. A term pays
        only for the other measures of diversity.
    highest : for diversity, the one of ``groups`` in which it is highest
    """

    kind: Kind
    name: str
    groups: tuple[str, ...]
    r2: float
    f: float | None
    df: int
    residual_df: int
    p: float | None
    adjusted_p: float | None
    highest: str = ""

    @property
    def differs(self) -> bool:
        return self.adjusted_p is not None and self.adjusted_p <= ALPHA


def of_kind(tests: Sequence[ContrastTest], *kinds: Kind) -> list[ContrastTest]:
    """Those of these kinds that have a p-value."""
    return [test for test in tests if test.kind in kinds and test.p is not None]


@dataclass(frozen=True)
class Diversity:
    """One measure within samples.

    Attributes
    ----------
    p : compares it by outcome at the common depth; ``adjusted_p`` allows for the other measures
    highest : the stratum of the outcome in which it is highest, once the rest of the design is allowed for
    tests : of every contrast, the outcome's level first
    """

    values: Values
    p: float | None = None
    adjusted_p: float | None = None
    highest: str = ""
    tests: tuple[ContrastTest, ...] = ()


@dataclass(frozen=True)
class Ordination:
    """One distance between samples.

    Attributes
    ----------
    axes : the leading principal coordinates
    shares : each axis's share of the variation
    r2, p : PERMANOVA of the outcome
    dispersions : each stratum's mean distance from its centroid, which ``dispersion_p`` tests
    tests : PERMANOVA of every contrast, the outcome's level first
    """

    axes: tuple[Values, ...]
    shares: tuple[float, ...]
    r2: float | None = None
    p: float | None = None
    dispersions: Values = ()
    dispersion_p: float | None = None
    tests: tuple[ContrastTest, ...] = ()


@dataclass(frozen=True)
class Exploration:
    """One cohort's diversity and ordinations.

    Attributes
    ----------
    reads : each sample's depth, before any rarefying;
        ``reads_implied`` where the table held shares and it had to be worked out
    depth : the common depth
    uneven : whether depth goes with the outcome, factor or time, so that all tests were at the common depth
    curve_depths, curves : each sample's richness at each of these depths, or at its own once that is passed
    diversity, ordinations : by the keys of ``MEASURES`` and ``DISTANCES``
    columns : what each column explains of the main distance, the furthest above chance first
    untested : why there are no p-values, or ""
    confounded_with : the columns that the outcome cannot be told from. The tests then ignore them.
    on_tree : the share of the reads whose features are on the tree; None with no tree
    lacks_singletons : whether features with one read were removed, as a denoiser does
    """

    cohort: str
    samples: tuple[str, ...]
    reads: tuple[int, ...]
    reads_implied: bool
    depth: int
    uneven: bool
    curve_depths: tuple[int, ...]
    curves: tuple[tuple[float, ...], ...]
    diversity: dict[str, Diversity]
    ordinations: dict[str, Ordination]
    columns: dict[str, Explained]
    untested: Untested
    on_tree: float | None
    table_one: TableOne
    confounded_with: tuple[str, ...] = ()
    lacks_singletons: bool = False

    @property
    def shallow(self) -> list[str]:
        """The samples with fewer reads than the common depth."""
        return [name for name, reads in zip(self.samples, self.reads, strict=True) if reads < self.depth]


@dataclass(frozen=True)
class ExploreResult:
    cohorts: tuple[Exploration, ...]
