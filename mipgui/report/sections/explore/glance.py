"""What shapes the samples, at a glance. It describes, and leaves the verdict to the permutation test."""

from collections.abc import Sequence
from dataclasses import replace

from mipgui.analyses.explore.result import MAIN_DISTANCE, ContrastTest, ExploreResult
from mipgui.data.phrases import counted, joined, p_text
from mipgui.report.cards import MOST_MARKS, Card, Glimpse, Mark
from mipgui.report.sections.explore.contrasts import first_of
from mipgui.stats.permutation import ALPHA
from mipgui.study.comparison import Comparison


def card(comparison: Comparison, result: ExploreResult) -> Card:
    found = result.cohorts[0]
    main = found.ordinations[MAIN_DISTANCE]
    outcome = comparison.settings.choices[0].outcome
    ranked = sorted(found.columns.items(), key=lambda item: item[1].chance - item[1].r2)
    # The card's number is the outcome's, so that is drawn however little it explains.
    shown = sorted((name for name, _ in ranked), key=lambda name: name != outcome)[:MOST_MARKS]
    leading = [(name, each) for name, each in ranked if name in shown]
    marks = tuple(Mark(name, 100 * (each.r2 - each.chance), leads=name == outcome) for name, each in leading)
    warnings = sum(check.level == "warning" for each in comparison.records for check in each.checks)
    card = Card(
        question="What is in the samples?",
        badge=f"{counted(warnings, 'check')} to read" if warnings else "Checks passed",
        tone="warning" if warnings else "good",
        number=f"{len(found.samples):,}",
        interval=f"samples in {found.cohort}",
        sentence=f"Of all that was recorded, {leading[0][0]} explains most." if leading else "",
        glimpse=Glimpse(marks, "% beyond chance", 0.0),
        source="data-cohorts",
        figure="explore-1-pcoa-bray-curtis",
    )
    if found.confounded_with:
        sentence = f"That is not adjusted for {joined(found.confounded_with)}, which may explain it."
        card = replace(
            card, badge="Confounded", tone="problem", sentence=sentence if main.p else card.sentence
        )
    if main.r2 is None or main.p is None:
        return card
    if not found.confounded_with:
        # Its table has the tests of the outcome, and not the other columns.
        differs = "differs" if main.p <= ALPHA else "is not shown to differ"
        card = replace(card, sentence=f"The community's make-up {differs} with {outcome}.")
        if main.p > ALPHA and (change := first_of(main.tests, "change")) and change.differs:
            card = replace(
                card, sentence=f"That is over all times together. Its course does differ with {outcome}."
            )
    if (factor := first_of(main.tests, "factor")) and factor.p:
        card = replace(card, sentence=_second_factor(main.tests, factor, factor.p))
    return replace(
        card,
        number=f"{main.r2:.1%}",
        interval=f"of the variation goes with {outcome} (PERMANOVA, {p_text(main.p)})",
        source="explore-1-terms" if factor and factor.p else "explore-tests",
    )


def _second_factor(tests: Sequence[ContrastTest], factor: ContrastTest, p: float) -> str:
    sentence = (
        f"Another {factor.r2:.1%} goes with {factor.name} ({p_text(p)})."
        if factor.differs
        else f"No effect of {factor.name} is shown ({factor.r2:.1%}, {p_text(p)})."
    )
    both = first_of(tests, "interaction")
    if both is None or both.p is None:
        return sentence
    verb = "interact" if both.differs else "are not shown to interact"
    return f"{sentence} The two {verb} ({p_text(both.p)})."
