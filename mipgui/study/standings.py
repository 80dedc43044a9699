"""The comparisons' answers side by side, allowing for how many were tried."""

from dataclasses import dataclass

from mipgui.analyses.analysis import Conclusion
from mipgui.analyses.registry import ANALYSES
from mipgui.stats.holm import holm
from mipgui.stats.permutation import ALPHA
from mipgui.study.comparison import Comparison
from mipgui.study.study import Study


@dataclass(frozen=True)
class Standing:
    """One comparison's answer among the ``tried`` that were run.

    ``adjusted_p`` is by Holm's method, which holds the chance of any false signal in the study at `ALPHA`.
    """

    analysis: str
    finding: Conclusion
    tried: int
    adjusted_p: float

    @property
    def lapses(self) -> bool:
        """Whether it is a signal alone, but not among so many."""
        return self.tried > 1 and self.finding.verdict.signal and self.adjusted_p > ALPHA


def standings(study: Study) -> dict[str, Standing]:
    """By name, for each comparison with a current answer. One that is out of date counts as tried."""
    found = {each.name: answer for each in study.comparisons if (answer := _answer(each))}
    tried = sum(any(ANALYSES[name].finding for name in each.finished) for each in study.comparisons)
    adjusted = dict(zip(found, holm([each.p for _, each in found.values()], tried), strict=True))
    return {name: Standing(*answer, tried, adjusted[name]) for name, answer in found.items()}


def lapses(study: Study, comparison: Comparison) -> bool:
    """Whether the comparison's signal could be luck among the study's others."""
    standing = standings(study).get(comparison.name)
    return standing is not None and standing.lapses


def _answer(comparison: Comparison) -> tuple[str, Conclusion] | None:
    for name, result in comparison.results.items():
        if finding := ANALYSES[name].finding:
            return name, finding(result)
    return None
