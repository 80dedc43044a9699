"""The table of every taxon."""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd

from mipgui.analyses.taxa import Effect, Evidence, TaxaResult, Taxon
from mipgui.report.exhibits import RowFigure, TableExhibit
from mipgui.report.factors import at_level
from mipgui.report.phrases import paragraph
from mipgui.report.sections.taxa.named import AGREEING, Agreement
from mipgui.report.sections.taxa.one_taxon import Viewer
from mipgui.stats.evidence import FALSE_DISCOVERY_RATE

FEATURE = "feature"
_FEWEST_PRINTED, _MOST_PRINTED = 10, 40
RATE = f"{FALSE_DISCOVERY_RATE:.0%}"
_DIFFERS = {
    "both": "in presence and amount",
    "change": "in its change over time",
    "interaction": "by the second factor",
}


def effect_meaning(result: TaxaResult, shown: Iterable[Taxon]) -> str:
    """What the fold changes of these taxa compare."""
    names, kinds = result.samples.names, {taxon.evidence.kind for taxon in shown if taxon.evidence}
    if result.by_spread:
        meaning = f"A fold change is for one standard deviation more of {result.samples.column}."
    elif result.by_pairs:
        meaning = (
            "A fold change is between the two groups that differ most clearly, the higher against the lower."
        )
    else:
        meaning = f"A fold change is of {names[1]} against {names[0]}."
    return paragraph(
        meaning,
        "For a change, it compares the rises from the first time to the last." if "change" in kinds else "",
        f"For an interaction, it is in the level of {result.factor} where it is clearest."
        if "interaction" in kinds
        else "",
    )


def direction(result: TaxaResult, evidence: Evidence) -> str:
    """How a taxon differs, such as "higher in CD". Beside a second factor, it names its own."""
    name, column = result.samples.names[evidence.higher_in], result.samples.column
    name = f"{column} = {name}" if result.factor and column not in name else name
    group = f"{'at' if result.by_spread else 'in'} {name}"
    if evidence.kind == "change":
        return f"gaining over time {group}"
    return (
        f"higher {group} {at_level(result.factor, evidence.within)}" if evidence.within else f"higher {group}"
    )


def by_evidence(result: TaxaResult) -> list[int]:
    """The positions of the taxa: those that differ, the others by p, and then the untested by abundance."""

    def standing(place: int) -> tuple[bool, float, float]:
        taxon = result.taxa[place]
        return not taxon.differs, taxon.evidence.p if taxon.evidence else math.inf, -sum(taxon.shares)

    return sorted(range(len(result.taxa)), key=standing)


def taxa_table(viewer: Viewer, order: list[int]) -> TableExhibit:
    result = viewer.result
    taxa, groups = [result.taxa[place] for place in order], result.samples.names
    tests = [each.evidence for each in taxa]
    shown: dict[str, Any] = {
        "Taxon": [each.feature.name for each in taxa],
        "Differs": [_verdict(each, bool(result.confounded_with)) for each in taxa],
        "Higher in": [_higher_in(result, test) if test and test.differs else "" for test in tests],
        "q": [test.q if test else math.nan for test in tests],
        **({AGREEING: list(map(agreement.text, taxa))} if (agreement := Agreement.of(viewer)) else {}),
        **_with_interval("log2 fold change", [test.effect if test else None for test in tests], "95%"),
        **({"Groups compared": [_contrast(each, groups) for each in taxa]} if result.by_pairs else {}),
        "p": [test.p if test else math.nan for test in tests],
    }
    levels = {
        f"{name}: {what}": [100 * getattr(each, field)[stratum] for each in taxa]
        for what, field in (("% of reads", "shares"), ("% of samples", "prevalences"))
        for stratum, name in enumerate(groups)
    }
    wide = {
        "Fold change in": [("carriers" if t.among_carriers else "all samples") if t else "" for t in tests],
        **_with_interval(
            "Amount in carriers, log2", [test.amount if test else None for test in tests], "Amount"
        ),
        **_with_interval(
            "Prevalence gap", [test.presence if test else None for test in tests], "Prevalence gap"
        ),
        "Rank": [each.feature.rank or FEATURE for each in taxa],
        "Lineage": [each.feature.lineage.text() for each in taxa],
        "Id": [each.feature.id for each in taxa],
    }
    return TableExhibit(
        key="taxa-table",
        title="Every taxon",
        caption=f"Every feature of {result.samples.cohort} and every named taxon above them, clearest first. "
        f"{effect_meaning(result, taxa)} The exported table also has each group's abundance and prevalence, "
        "amount and presence apart, lineages and ids.",
        how_to_read=f"A taxon differs where its q is at most {RATE}: q is the share of false findings to "
        "expect among those at least as clear. Go by q and not by p, since among hundreds of taxa many have "
        "a small p by chance. “Presence” means that more samples of one group have it; “amount”, that the "
        "samples which have it hold more; “change”, that its course over time differs; “interaction”, "
        "that its effect depends on the second factor. A log2 fold "
        "change of 1 is twice as much and −2 is a quarter. It "
        "is among the carriers where only they differ. “% of reads” is a group's plain mean, and “% of "
        "samples” how many have the taxon; neither is adjusted. A taxon in very few samples is not tested.",
        numbers=pd.DataFrame(shown | levels | wide),
        unprinted=(*levels, *wide),
        printed_rows=min(max(sum(each.differs for each in taxa), _FEWEST_PRINTED), _MOST_PRINTED),
        searched=("Taxon", "Lineage", "Id"),
        filtered_by="Rank",
        row_figure=RowFigure(
            "Choose a row to see its abundance in each cohort.",
            1,
            lambda rows: viewer.abundance(order[rows[0]]),
        ),
    )


def _verdict(taxon: Taxon, confounded: bool) -> str:
    if taxon.evidence is None:
        return "not tested"
    if not taxon.differs:
        return "not significant"
    kind = taxon.evidence.kind
    return f"{_DIFFERS.get(kind, f'in {kind}')}{' (confounded)' if confounded else ''}"


def _higher_in(result: TaxaResult, evidence: Evidence) -> str:
    group = result.samples.names[evidence.higher_in]
    return f"{group}, {at_level(result.factor, evidence.within)}" if evidence.within else group


def _contrast(taxon: Taxon, groups: tuple[str, ...]) -> str:
    test = taxon.evidence
    return f"{groups[test.of]} against {groups[test.against]}" if test else ""


def _with_interval(name: str, effects: list[Effect | None], short: str) -> dict[str, list[float]]:
    fields = {name: "value", f"{short} low": "low", f"{short} high": "high"}
    return {title: [getattr(each, field, math.nan) for each in effects] for title, field in fields.items()}
