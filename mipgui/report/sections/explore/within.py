"""Diversity within samples, and the rarefaction curves."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from mipgui.analyses.explore.result import MEASURES, SHOWN_WITH_ALL_READS, Diversity, Exploration, of_kind
from mipgui.data.phrases import joined, p_text
from mipgui.design.measurement.outcome import Measurement
from mipgui.figures.boxes import Split
from mipgui.figures.explore.colouring import Colouring
from mipgui.figures.explore.diversity import DiversityPanel, draw_diversity, draw_rarefaction
from mipgui.report.brackets import PairTest, bracket_key, brackets_of, shape_sentence
from mipgui.report.exhibits import FigureExhibit
from mipgui.report.phrases import paragraph
from mipgui.report.sections.explore import sentences
from mipgui.report.sections.explore.view import View
from mipgui.study.appearance import FigureEdits


def diversity(view: View, edits: FigureEdits) -> FigureExhibit:
    found, by = view.found, view.colouring_for(edits)
    # The tests within the factor's levels are of all the groups at once, which no bracket can show.
    split = view.split_for(edits) if by.values is None and (edits.split or len(by.levels) == 2) else None
    chosen = [name for name in found.diversity if name in edits.measures] or list(found.diversity)
    panels, pairs = [], []
    for name in chosen:
        measure = found.diversity[name]
        p = measure.adjusted_p if view.is_outcome(by) else None
        pairs = _pair_tests(view, measure, by, split) if p is not None and edits.brackets != "none" else []
        note = "" if p is None or (len(by.levels) == 2 and pairs and not split) else f"{by.name}: {p_text(p)}"
        brackets = brackets_of(pairs, "p", edits.brackets)
        panels.append(DiversityPanel(MEASURES[name], note, np.array(measure.values, float), brackets))
    return view.figure(
        "diversity",
        partial(draw_diversity, panels, found.samples, by, split, edits.shape),
        partial(diversity, view),
        offers=view.offers("by", "split", "measures", "shape", "brackets"),
        as_panel={"measures": ("richness", "shannon")},
        title="Diversity within samples",
        caption=paragraph(
            "Each dot is a sample.",
            shape_sentence(edits.shape) if by.values is None else "",
            _depth_sentence(found, chosen),
            _tests_sentence(bool(panels[0].note), pairs, len(found.diversity)),
            bracket_key(pairs, "p", edits.brackets) if pairs else "",
            sentences.shallow(found),
            "Chao1 counts on features with a single read, which were removed from this table, so it does not "
            "estimate the true richness."
            if found.lacks_singletons and "chao1" in chosen
            else "",
            view.lacking(edits),
        ),
        how_to_read="Richness counts the features, and Faith's diversity the length of the tree that they "
        "span. Shannon and Simpson are also higher where the reads are spread evenly; Simpson hardly notices "
        "rare features. Pielou is that evenness alone, from 0 to 1. Chao1 adds a guess at the features that "
        "were missed. A deeper sample finds more features, which is why they are compared at one depth.",
        numbers=view.by_sample(by, {"Reads": found.reads, **{each.title: each.values for each in panels}}),
    )


def _pair_tests(view: View, measure: Diversity, by: Colouring, split: Split | None) -> list[PairTest]:
    """Those of the study's tests that compare two of the columns as they are drawn."""
    design = view.dataset.design
    if isinstance(design.outcome, Measurement) or measure.adjusted_p is None:
        return []
    if split is None and len(by.levels) == 2:
        return [PairTest(by.levels, measure.adjusted_p)]
    if split and not (design.factor and split.name == design.factor.name):
        return []
    return [
        PairTest(test.groups, test.adjusted_p, test.name if split else "")
        for test in of_kind(measure.tests, "within" if split else "pair")
        if test.adjusted_p is not None and len(test.groups) == 2
    ]


def _depth_sentence(found: Exploration, chosen: Sequence[str]) -> str:
    depth = sentences.depth_text(found)
    unrarefied = [MEASURES[name] for name in chosen if name in SHOWN_WITH_ALL_READS]
    if not unrarefied:
        return f"The dots and the tests are at {depth}."
    if len(unrarefied) == len(chosen):
        return f"The dots use all reads, and the tests are at {depth}."
    return f"The dots and the tests are at {depth}, but the dots of {joined(unrarefied)} use all reads."


def _tests_sentence(has_notes: bool, pairs: Sequence[PairTest], measures: int) -> str:
    adjusted = f"adjusted for all {measures} measures that were tested"
    if not has_notes:
        return f"Brackets give p by permutation, {adjusted}." if pairs else ""
    among = "levels" if pairs and pairs[0].level else "pairs"
    return paragraph(
        f"The p above a panel is of all samples, by permutation, {adjusted}.",
        f"Brackets are adjusted for the {among} by Holm's method." if pairs else "",
    )


def rarefaction(view: View, fewest: int, edits: FigureEdits) -> FigureExhibit:
    """With a line at ``fewest`` reads, unless that is 0."""
    found, by = view.found, view.colouring_for(edits)
    depths, richness = np.minimum.outer(found.reads, found.curve_depths), np.array(found.curves)
    steps = {
        f"At {depth:,}": np.where(depths[:, step] == depth, richness[:, step], np.nan)
        for step, depth in enumerate(found.curve_depths)
    }
    return view.figure(
        "rarefaction",
        partial(draw_rarefaction, np.stack([depths, richness], axis=2), found.samples, by, fewest),
        partial(rarefaction, view, fewest),
        offers=view.offers("by"),
        title="Rarefaction curves",
        caption=paragraph(
            "Each line is a sample: how many features would be found with fewer reads. It ends at the "
            "sample's own depth.",
            sentences.implied(found),
        ),
        how_to_read="A curve that has levelled off has found most of what there is. One that ends while it "
        "still climbs, far to the left of the others, is a sample that was sequenced too thinly.",
        numbers=view.by_sample(by, {"Reads": found.reads, "Features": richness[:, -1], **steps}),
    )
