"""The named tests beside ours: how many agree with each finding, in a sentence, a table and a figure."""

import math
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from mipgui.analyses.named_tests import ANCOM, WILCOXON, Method, NamedResult
from mipgui.analyses.taxa import Taxon
from mipgui.data.phrases import joined
from mipgui.figures.agreement import combinations_of, draw_agreement
from mipgui.report.exhibits import FigureExhibit, RowFigure, TableExhibit
from mipgui.report.phrases import paragraph
from mipgui.report.sections.taxa.one_taxon import Viewer
from mipgui.stats.evidence import FALSE_DISCOVERY_RATE

OURS = "mipgui"
AGREEING = "Other tests that agree"
_FEWEST_PRINTED, _MOST_PRINTED = 10, 40
_WHY_NONE = "ANCOM-BC2 often finds none: it uses Holm's correction, and drops what depends on a pseudocount."


@dataclass(frozen=True, eq=False)
class Agreement:
    """Our tests of the taxa, and the named ones."""

    viewer: Viewer
    named: NamedResult

    @classmethod
    def of(cls, viewer: Viewer) -> "Agreement | None":
        """None until the named tests have been run."""
        named = viewer.comparison.result(NamedResult)
        return None if named is None else cls(viewer, named)

    def text(self, taxon: Taxon) -> str:
        """For a finding, such as "3 of 4"."""
        if not taxon.differs:
            return ""
        testing = [method for method in self.named.used if not math.isnan(self._number(method.q, taxon))]
        return f"{self._agreeing(taxon)} of {len(testing)}" if testing else "not tested"

    def summary(self) -> str:
        used, taxa = self.named.used, self.viewer.result.taxa
        ours = [self._agreeing(taxon) for taxon in taxa if taxon.differs and not taxon.feature.rank]
        counts = [
            f"{sum(self._finds(method, taxon) for taxon in self._features):,} by {method.title}"
            for method in used
        ]
        ancom_finds_none = bool(ours) and any(
            method.key == ANCOM and not any(self._finds(method, taxon) for taxon in self._features)
            for method in used
        )
        return paragraph(
            f"Other published tests find this many features: {joined(counts)}." if used else "",
            _WHY_NONE if ancom_finds_none else "",
            f"Of our {len(ours):,}, at least one of them agrees on {np.count_nonzero(ours):,}, and all agree "
            f"on {ours.count(len(used)):,}."
            if ours and used
            else "",
            *(
                f"{method.title} was left out: {method.given}."
                for method in self.named.methods
                if method.left_out
            ),
        )

    def exhibits(self, order: list[int]) -> list[FigureExhibit | TableExhibit]:
        """``order`` is the positions of our taxa, the clearest first."""
        taxa = self.viewer.result.taxa
        rows = [place for place in order if taxa[place].differs or taxa[place].feature.id in self._places]
        if not rows or not self.named.used:
            return []
        return [*filter(None, [self._figure()]), self._table(rows)]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {id: place for place, id in enumerate(self.named.ids)}

    @cached_property
    def _features(self) -> list[Taxon]:
        return [taxon for taxon in self.viewer.result.taxa if not taxon.feature.rank]

    def _number(self, numbers: tuple[float | None, ...], taxon: Taxon) -> float:
        place = self._places.get(taxon.feature.id)
        number = None if place is None else numbers[place]
        return math.nan if number is None else number

    def _finds(self, method: Method, taxon: Taxon) -> bool:
        return self._number(method.q, taxon) <= FALSE_DISCOVERY_RATE

    def _agreeing(self, taxon: Taxon) -> int:
        """A method that finds it the other way round does not agree. Among several groups no way is meant."""
        ours = taxon.evidence.effect.value if taxon.evidence and not self.viewer.result.by_pairs else math.nan
        return sum(
            self._finds(method, taxon) and not self._number(method.effect, taxon) * ours < 0
            for method in self.named.used
        )

    def _figure(self) -> FigureExhibit | None:
        used = self.named.used
        finds = np.array(
            [[taxon.differs, *(self._finds(method, taxon) for method in used)] for taxon in self._features]
        )
        if not finds.any():
            return None
        names = [OURS, *(method.title for method in used)]
        return FigureExhibit(
            key="taxa-agreement",
            title="How far other published tests agree",
            caption="Each bar counts the features that are found by just the methods with a dot under it. In "
            "brackets is each method's total.",
            how_to_read="What several methods find is the safest to report. Bars without our dot are no "
            "further findings: the more methods are tried, the more turns up by chance.",
            numbers=pd.DataFrame(
                [(*members, size) for members, size in combinations_of(finds)], columns=[*names, "Features"]
            ),
            draw=partial(draw_agreement, names, finds, self.viewer.stamp),
            detail=True,
        )

    def _table(self, rows: list[int]) -> TableExhibit:
        taxa, used = [self.viewer.result.taxa[place] for place in rows], self.named.used
        shown = {
            "Taxon": [taxon.feature.name for taxon in taxa],
            AGREEING: [self.text(taxon) for taxon in taxa],
            f"{OURS} q": [taxon.evidence.q if taxon.evidence else math.nan for taxon in taxa],
            **{f"{method.title} q": [self._number(method.q, taxon) for taxon in taxa] for method in used},
        }
        wide = {
            **{
                f"{method.title} log2 fold change": [self._number(method.effect, taxon) for taxon in taxa]
                for method in used
                if method.key != WILCOXON
            },
            "Rank": [taxon.feature.rank or "feature" for taxon in taxa],
            "Id": [taxon.feature.id for taxon in taxa],
        }
        return TableExhibit(
            key="taxa-named-tests",
            title="Other published tests beside ours",
            caption=paragraph(
                "Each method's q for the taxa in more than a tenth of the samples, one rank at a time.",
                *(f"{method.title}: {method.given}." for method in used if method.given),
            ),
            how_to_read=f"A method agrees where its q is at most {FALSE_DISCOVERY_RATE} and it finds the "
            "same direction. Quote ours as the result and these as a check: picking whichever method finds "
            "most gives false findings. They test the level alone, so they can miss what changes over time "
            "or depends on a second factor.",
            numbers=pd.DataFrame(shown | wide),
            unprinted=tuple(wide),
            printed_rows=min(max(sum(taxon.differs for taxon in taxa), _FEWEST_PRINTED), _MOST_PRINTED),
            searched=("Taxon", "Id"),
            filtered_by="Rank",
            row_figure=RowFigure(
                "Choose a row to see its abundance in each cohort.",
                1,
                lambda chosen: self.viewer.abundance(rows[chosen[0]]),
            ),
            detail=True,
        )
