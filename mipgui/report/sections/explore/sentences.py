"""What Explore found, in words."""

from itertools import compress

import numpy as np

from mipgui.analyses.explore.result import DISTANCES, MAIN_DISTANCE, MEASURES, Exploration, Ordination
from mipgui.data.phrases import counted, listed, p_text
from mipgui.design.design import Design
from mipgui.design.roles import in_words
from mipgui.report.phrases import joined, paragraph
from mipgui.report.sections.explore.view import View
from mipgui.stats.permutation import ALPHA

OF_REPEATS = "F and its degrees of freedom count samples; p does not rest on them, and allows for repeats."


def permanova_text(ordination: Ordination) -> str:
    assert ordination.p is not None
    return f"R² = {ordination.r2:.3f}, {p_text(ordination.p)}"


def depth_text(found: Exploration) -> str:
    return f"{found.depth:,} {'implied reads' if found.reads_implied else 'reads'}"


def shallow(found: Exploration) -> str:
    if not found.shallow:
        return ""
    return f"Too shallow to be compared at {depth_text(found)}: {counted(len(found.shallow), 'sample')}."


def implied(found: Exploration) -> str:
    return (
        "The table holds no whole counts, so reads are implied by the smallest values."
        if found.reads_implied
        else ""
    )


def uneven(found: Exploration) -> str:
    if not found.uneven or found.untested:
        return ""
    return (
        f"Since the groups compared in {found.cohort} differ in depth, every test there was made on counts "
        f"rarefied to {depth_text(found)}."
    )


def tree(found: Exploration) -> str:
    """What the tree lacks, if anything."""
    if found.on_tree is None:
        return ""
    if "faith" not in found.diversity:
        return (
            "There is no UniFrac or Faith's diversity: they need a tree with branch lengths that holds most "
            f"of the reads, and this one holds {found.on_tree:.0%}."
        )
    lacking = 1 - found.on_tree
    return (
        f"The tree lacks {lacking:.1%} of the reads, which UniFrac leaves out." if round(lacking, 3) else ""
    )


def within(view: View) -> str:
    """Whether diversity goes with the outcome."""
    measures = view.found.diversity
    if measures["richness"].p is None:
        return _untested(view)
    higher: dict[str, list[str]] = {}
    for name, each in measures.items():
        if each.adjusted_p is not None and each.adjusted_p <= ALPHA:
            higher.setdefault(each.highest, []).append(
                f"{MEASURES[name]} (adjusted {p_text(each.adjusted_p)})"
            )
    if not higher:
        by = f" by {view.dataset.outcome.column}" if len(measures["richness"].tests) > 1 else ""
        return f"No difference in diversity was found{by}, allowing for its {len(measures)} measures."
    return paragraph(
        *(f"Diversity is highest in {group} by {joined(names)}." for group, names in higher.items())
    )


def between(view: View, distance: str = MAIN_DISTANCE) -> str:
    """Whether composition goes with the outcome, and whether dispersion could be why."""
    found, design = view.found.ordinations[distance], view.dataset.design
    if found.p is None:
        return _untested(view)
    test = f"({DISTANCES[distance]} PERMANOVA {permanova_text(found)}{_allowing(design)})"
    if found.p > ALPHA:
        answer = f"No overall difference in composition was found by {design.outcome.column} {test}."
    else:
        answer = f"Composition differs with {design.outcome.column} {test}."
    if found.dispersion_p is None:
        return answer
    if found.dispersion_p > ALPHA:
        return (
            f"{answer} By this distance, no difference in dispersion was found "
            f"({p_text(found.dispersion_p)})."
        )
    widest = design.outcome.names[found.dispersions.index(max(filter(None, found.dispersions)))]
    caution = ", which can be part of what PERMANOVA sees" if found.p <= ALPHA else ""
    return f"{answer} Samples vary most in {widest} (dispersion {p_text(found.dispersion_p)}){caution}."


def leading_column(view: View) -> str:
    for name, each in view.found.columns.items():
        if each.r2 > each.chance:
            return (
                f"Of {counted(len(view.found.columns), 'column')}, {name} explains most beyond chance: "
                f"{each.r2:.1%} of the variation, where chance would give {each.chance:.1%}."
            )
    return "No column explains more than chance would."


def disagreement(permanova_p: float | None, title: str, verdict_p: float, has_terms: bool) -> str:
    """Why PERMANOVA and the test behind the verdict of the analysis ``title`` can differ, where they do."""
    if permanova_p is None or (permanova_p <= ALPHA) == (verdict_p <= ALPHA):
        return ""
    reason = (
        "It also answers to one group being more varied, and to a shift in one or two abundant taxa that the "
        "other test dilutes among many."
        if permanova_p <= ALPHA
        else "It can therefore miss a difference in rarer taxa, which the other test finds on its log scale."
    )
    if has_terms and verdict_p <= ALPHA:
        reason += " That test also counts a difference that changes over time or with the second factor."
    return (
        f"PERMANOVA ({p_text(permanova_p)}) and the test in {title} ({p_text(verdict_p)}) disagree. They "
        f"can, since Bray-Curtis is ruled by the most abundant taxa. {reason} Report both; the verdict "
        f"rests on the test in {title}."
    )


def _untested(view: View) -> str:
    design = view.dataset.design
    if view.found.untested == "no_outcome":
        return "Nothing was tested, since there is no outcome."
    if view.found.untested == "confounded":
        names = joined(design.model.allowed_for or ["the design"])
        return f"No test is possible: {design.outcome.column} cannot be told apart from {names}."
    if not view.found.untested:
        return "Too few samples are deep enough for this test."
    if not design.linked_by:
        return "The samples are too few for a test."
    units = counted(len(np.unique(design.units)), "independent replicate")
    return f"By {joined(map(in_words, design.linked_by))} the samples form only {units}, too few for a test."


def _allowing(design: Design) -> str:
    related = [f"shared {name}" if in_words(name) == name else in_words(name) for name in design.linked_by]
    names = [*design.shown_model.allowed_for, *related]
    return f", allowing for {joined(names)}" if names else ""


def would_lose(view: View, fewest: int) -> str:
    """Which samples have fewer reads than this, and how they fall among the groups."""
    short, design = np.array(view.found.reads) < fewest, view.dataset.design
    if not short.any():
        return f"Every sample in use has at least {fewest:,} reads."
    names = listed(compress(view.found.samples, short), 6)
    text = f"This would leave out {short.sum():,} of {counted(len(short), 'sample')}: {names}."
    if not design.has_outcome:
        return text
    groups = zip(design.outcome.take(short).sizes, design.outcome.sizes, design.outcome.names, strict=True)
    return f"{text} That is {joined(f'{lost:,} of {size:,} in {name}' for lost, size, name in groups)}."
