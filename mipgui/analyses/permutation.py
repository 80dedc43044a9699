"""The permutation test: a whole analysis run again on labels shuffled as the design requires."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from mipgui.data.groups import Grouped
from mipgui.jobs import Job
from mipgui.learn.folds import derive_seed, shuffle_labels
from mipgui.options import option


@dataclass(frozen=True)
class Permutations:
    """The AUCs on shuffled labels, and the real one that was obtained in the same way: from one repeat."""

    observed: float
    shuffled: tuple[float, ...]

    @property
    def p_value(self) -> float:
        return (1 + sum(auc >= self.observed - 1e-12 for auc in self.shuffled)) / (1 + len(self.shuffled))


def permutations_option() -> int:
    """The option that an analysis declares to offer the test."""
    return option(
        0,
        "Permutations",
        "For a p-value, the whole analysis is run this many more times on shuffled labels. 0 skips it; "
        "99 can show p = 0.01.",
        limits=(0, 100_000),
    )


def permute(
    cohort: Grouped, auc_of: Callable[[Grouped, int], float], observed: float, count: int, seed: int, job: Job
) -> Permutations | None:
    """Run ``auc_of(cohort, seed)``, which must pickle, on ``count`` shuffles; None where that is 0."""
    if count == 0:
        return None
    tasks = [partial(_shuffled_auc, cohort, auc_of, derive_seed(seed, "shuffle", n)) for n in range(count)]
    return Permutations(observed, tuple(job.map("Shuffling the labels", tasks, count / (count + 2))))


def _shuffled_auc(cohort: Grouped, auc_of: Callable[[Grouped, int], float], seed: int) -> float:
    return auc_of(replace(cohort, is_case=shuffle_labels(cohort.is_case, cohort.units, seed)), seed)
