"""The second factor, the time and the chosen comparisons in Explore: in words, and as tables."""

from collections.abc import Sequence

import pandas as pd

from mipgui.analyses.contrasts import CHOSEN, TERMS, Kind
from mipgui.analyses.explore.result import (
    DISTANCES,
    MAIN_DISTANCE,
    MEASURES,
    ContrastTest,
    Exploration,
    of_kind,
)
from mipgui.data.phrases import counted, joined, listed, p_text
from mipgui.report.exhibits import TableExhibit
from mipgui.report.factors import at_level
from mipgui.report.phrases import paragraph
from mipgui.report.sections.explore.sentences import OF_REPEATS
from mipgui.report.sections.explore.view import View

_MOST_NAMED = 6


def first_of(tests: Sequence[ContrastTest], kind: Kind) -> ContrastTest | None:
    """The term of this kind, where it could be tested."""
    return next(iter(of_kind(tests, kind)), None)


def numbers_text(test: ContrastTest) -> str:
    """Such as "R² = 0.120, p = 0.001"."""
    assert test.adjusted_p is not None
    return f"R² = {test.r2:.3f}, {'' if test.kind in TERMS else 'adjusted '}{p_text(test.adjusted_p)}"


def term_name(test: ContrastTest, tests: Sequence[ContrastTest]) -> str:
    """As a paper has it, with a cross for an interaction."""
    other = {"interaction": "factor", "change": "time", "within": "factor"}.get(test.kind)
    column = next((each.name for each in tests if each.kind == other), "")
    if test.kind == "within":
        return f"{tests[0].name}, {at_level(column, test.name)}"
    return f"{tests[0].name} × {column}" if column else test.name


def factor_sentences(found: Exploration, distance: str = MAIN_DISTANCE) -> str:
    """The factor's own effect on composition, whether the two interact, and where the effect then lies."""
    tests = found.ordinations[distance].tests
    factor = next((test for test in tests if test.kind == "factor"), None)
    if factor is None:
        return ""
    if factor.p is None:
        main = f"{factor.name} has too few replicates, or goes too closely with a batch, for a test."
    elif factor.differs:
        main = (
            f"Allowing for {tests[0].name}, composition differs with {factor.name} ({numbers_text(factor)})."
        )
    else:
        main = f"No difference in composition was found by {factor.name} ({numbers_text(factor)})."
    both = first_of(tests, "interaction")
    if both is None:
        return main
    verb = "depends" if both.differs else "is not shown to depend"
    crossing = f"The effect of {tests[0].name} {verb} on {factor.name} (interaction {numbers_text(both)})"
    return paragraph(main, f"{crossing}{_where(tests, factor.name) if both.differs else ''}.")


def _where(tests: Sequence[ContrastTest], factor: str) -> str:
    shown, others = (
        joined([f"{at_level(factor, test.name)} ({numbers_text(test)})" for test in levels] or [""])
        for levels in ([t for t in of_kind(tests, "within") if t.differs is side] for side in (True, False))
    )
    if not shown:
        return ", though no one level shows it by itself" if others else ""
    return f": it is found {shown}" + (f", but not {others}" if others else "")


def diversity_sentences(found: Exploration) -> str:
    """What is found of diversity beside the outcome's own effect. Each needs its term to differ."""
    by_factor: dict[str, list[str]] = {}
    said = []
    for key, measure in found.diversity.items():
        name, tests = MEASURES[key], measure.tests
        factor, both, trend = (first_of(tests, kind) for kind in ("factor", "interaction", "trend"))
        if factor and factor.differs:
            by_factor.setdefault(at_level(factor.name, factor.highest), []).append(_adjusted(name, factor))
        if both and both.differs:
            levels = [
                f"highest in {test.highest} {at_level(tests[1].name, test.name)}"
                for test in of_kind(tests, "within")
                if test.differs
            ]
            where = f": it is {joined(levels)}" if levels else ""
            said.append(f"By {_adjusted(name, both)}, the two factors interact{where}.")
        pairs = [test.name for test in of_kind(tests, "pair") if test.differs]
        if pairs and tests[0].differs:
            said.append(f"{name} differs in {listed(pairs, _MOST_NAMED)}.")
        if trend and trend.differs:
            said.append(f"{_adjusted(name, trend)} rises towards {trend.highest}.")
    highest = (f"Diversity is highest {where} by {joined(names)}." for where, names in by_factor.items())
    return paragraph(*highest, *said)


def _adjusted(measure: str, test: ContrastTest) -> str:
    assert test.adjusted_p is not None
    return f"{measure} (adjusted {p_text(test.adjusted_p)})"


def chosen_sentence(found: Exploration, distance: str = MAIN_DISTANCE) -> str:
    tests = found.ordinations[distance].tests
    if trend := first_of(tests, "trend"):
        verb = "shifts" if trend.differs else "is not shown to shift"
        ends = f"from {trend.groups[0]} to {trend.groups[-1]}"
        return f"Composition {verb} steadily {ends} ({numbers_text(trend)})."
    pairs = of_kind(tests, "pair")
    apart = [test.name for test in pairs if test.differs]
    if not pairs:
        return ""
    which = "all of them" if len(apart) == len(pairs) > 1 else listed(apart, _MOST_NAMED) or "none"
    return f"Allowing for {counted(len(pairs), 'pair')} of groups, composition differs in {which}."


def terms_table(view: View) -> TableExhibit | None:
    """None where the outcome is the only term."""
    if sum(test.kind in TERMS for test in view.found.ordinations[MAIN_DISTANCE].tests) < 2:
        return None
    return _table(
        view,
        (*TERMS, "within"),
        "Term",
        key=view.key("terms"),
        title="Each factor, and their interaction",
        caption="PERMANOVA, and the same for diversity. Sums of squares are of type II: each main effect "
        "comes after the others, and an interaction after them all. p is by permutation under the "
        "design. The adjusted p allows for the other measures of diversity or, within a level, for the other "
        "levels.",
        how_to_read="A row with × asks whether the outcome's effect depends on the other factor, or drifts "
        "steadily over time. Only where it does, read the rows of the single levels: an effect that is shown "
        "in one level and not in another has not thereby been shown to differ between them.",
    )


def chosen_table(view: View) -> TableExhibit | None:
    return _table(
        view,
        CHOSEN,
        "Comparison",
        key=view.key("comparisons"),
        title="The groups, compared",
        caption="PERMANOVA, and the same for diversity, on each comparison's own samples and under the "
        "design. The adjusted p allows for the number of comparisons, by Holm's method.",
        how_to_read="Go by the adjusted p. Which comparisons are made is chosen with the groups: every "
        "pair, each against the reference, or a trend.",
    )


def _table(
    view: View, kinds: Sequence[Kind], heading: str, *, key: str, title: str, caption: str, how_to_read: str
) -> TableExhibit | None:
    """The main distance and the measures of diversity come first, and the report prints the first of them."""
    found = view.found
    main, *others = ((DISTANCES[name], each.tests) for name, each in found.ordinations.items())
    measures = [(MEASURES[name], each.tests) for name, each in found.diversity.items()]
    rows = [
        (
            measure,
            term_name(test, tests),
            f"{test.df}, {test.residual_df}",
            test.r2,
            test.f,
            test.p,
            test.adjusted_p,
        )
        for measure, tests in (main, *measures, *others)
        for test in tests
        if test.kind in kinds
    ]
    numbers = dict.fromkeys(["R²", "Pseudo-F", "p", "Adjusted p"], float)
    frame = pd.DataFrame(rows, columns=["Measure", heading, "df", *numbers]).astype(numbers)
    if frame["p"].isna().all():
        return None
    return TableExhibit(
        key=key,
        title=title,
        caption=paragraph(caption, OF_REPEATS if view.dataset.design.linked_by else ""),
        how_to_read=how_to_read,
        numbers=frame,
        printed_rows=int(frame["Measure"].isin([main[0], *dict(measures)]).sum()),
        filtered_by="Measure",
    )
