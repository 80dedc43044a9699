"""The figures of the taxa's effects. ``tested`` are the taxa that have a test, clearest first."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from mipgui.analyses.taxa import TaxaResult, Taxon
from mipgui.data.lineage import RANKS
from mipgui.figures.taxa import TaxonMark, draw_effects, draw_volcano
from mipgui.figures.taxonomy import Node, Path, draw_taxonomy
from mipgui.report.exhibits import FigureExhibit
from mipgui.report.phrases import paragraph
from mipgui.report.sections.taxa.one_taxon import Viewer
from mipgui.report.sections.taxa.table import RATE, effect_meaning
from mipgui.study.appearance import MOST_TAXA, USUAL, FigureEdits

_NEAREST, _IN_A_PANEL, _MOST_IN_TREE = 10, 10, 30
_NONE_DIFFERS = "No taxon differs"


def effect_figure(
    viewer: Viewer, tested: Sequence[Taxon], edits: FigureEdits = USUAL
) -> FigureExhibit | None:
    result, distinct = viewer.result, [each for each in tested if not each.repeats]
    differing = [each for each in distinct if each.differs]
    drawn = differing[: edits.taxa or MOST_TAXA] or distinct[: edits.taxa or _NEAREST]
    if not drawn:
        return None
    marks = sorted(map(_mark, drawn), key=lambda mark: -mark.effect)
    if result.by_pairs:
        lower = {t.feature.name: result.samples.names[t.evidence.against] for t in drawn if t.evidence}
        marks = [replace(mark, kind=f"against {lower[mark.name]}") for mark in marks]
        marks.sort(key=lambda mark: mark.higher_in or 0)
    heading = viewer.stamp if differing else " · ".join(filter(None, (_NONE_DIFFERS, viewer.stamp)))
    return FigureExhibit(
        key="taxa-effects",
        title="The taxa that differ" if differing else f"{_NONE_DIFFERS}: those that came nearest",
        caption=paragraph(
            f"Fold changes with their 95% intervals, at every rank. {effect_meaning(result, drawn)}",
            f"The clearest {len(drawn)} of {len(differing):,} are drawn."
            if len(differing) > len(drawn)
            else "",
        ),
        how_to_read="The longer the bar, the larger the difference; the thin line is how sure its size is. "
        "Beside it are q and what differs (presence, amount or both), or among several groups the lower "
        "one. A genus or family often stands here only because one of its members does. The intervals do "
        "not allow for these being the clearest of many, so expect somewhat smaller effects in a new cohort.",
        numbers=_numbers(marks, result),
        draw=partial(draw_effects, marks, result.samples.names, _measure(result), heading),
        of_mark=viewer.named,
        remake=partial(effect_figure, viewer, tested),
        offers={"taxa": None},
        as_panel={"taxa": _IN_A_PANEL, "span": "full"},
    )


def volcano_figure(viewer: Viewer, tested: Sequence[Taxon]) -> FigureExhibit | None:
    result, features = viewer.result, [each for each in tested if not each.feature.rank]
    marks = [_mark(each) for each in features]
    if not marks:
        return None
    return FigureExhibit(
        key="taxa-volcano",
        title="Volcano plot",
        caption=f"Each dot is a tested feature, coloured where q is at most {RATE}. "
        f"{effect_meaning(result, features)}",
        how_to_read="The higher a dot, the stronger the evidence; the farther from the middle, the larger "
        "the difference. Rare features need a smaller p than common ones, so the colours do not start at "
        "one height.",
        numbers=_numbers(marks, result),
        draw=partial(draw_volcano, marks, result.samples.names, _measure(result), viewer.stamp),
        of_mark=viewer.named,
    )


def tree_figure(viewer: Viewer, tested: Sequence[Taxon]) -> FigureExhibit | None:
    result = viewer.result
    differing = [
        each for each in tested if each.differs and not each.repeats and each.feature.lineage.depth > 1
    ]
    if not differing:
        return None
    by_path = {_path(each): each for each in result.taxa if each.feature.rank}
    by_path |= {_path(each): each for each in differing}
    nodes = {}
    for path in map(_path, differing[:_MOST_IN_TREE]):
        for end in range(1, len(path) + 1):
            taxon, (column, name) = by_path.get(path[:end]), path[end - 1]
            nodes[path[:end]] = Node(name, column, _mark(taxon) if taxon and taxon.evidence else None)
    used = sorted({node.column for node in nodes.values()})
    nodes = {path: Node(node.name, used.index(node.column), node.mark) for path, node in nodes.items()}
    columns = [(*RANKS, "feature")[column].capitalize() for column in used]
    return FigureExhibit(
        key="taxa-tree",
        title="On the taxonomic tree",
        caption=paragraph(
            "The taxa that differ, with the ranks above them. A larger mark is a larger fold change.",
            f"The clearest {_MOST_IN_TREE} of {len(differing):,} are drawn."
            if len(differing) > _MOST_IN_TREE
            else "",
        ),
        how_to_read="A branch that is coloured all along differs as a whole. A coloured tip on a grey branch "
        "differs while its relatives do not, or go the other way. The tree is of names, so the lengths of "
        "its branches mean nothing.",
        numbers=_numbers([node.mark for _, node in sorted(nodes.items()) if node.mark], result),
        draw=partial(draw_taxonomy, nodes, columns, result.samples.names, viewer.stamp),
        of_mark=viewer.named,
    )


def _path(taxon: Taxon) -> Path:
    """Its named ranks below the kingdom, each with its position, and then a feature's own name."""
    feature = taxon.feature
    named = tuple((rank, name) for rank, name in enumerate(feature.lineage.names) if rank and name)
    return named if feature.rank else (*named, (len(RANKS), feature.name))


def _mark(taxon: Taxon) -> TaxonMark:
    test = taxon.evidence
    assert test is not None
    effect, higher_in = test.effect, test.higher_in if test.differs else None
    return TaxonMark(
        taxon.feature.name, effect.value, effect.low, effect.high, test.p, test.q, higher_in, test.kind
    )


def _measure(result: TaxaResult) -> str:
    names = result.samples.names
    if result.by_spread:
        return f"Fold change for one standard deviation of {result.samples.column}"
    if not result.by_pairs:
        return f"Fold change, {names[1]} against {names[0]}"
    return "Fold change between the two groups that differ most clearly"


def _numbers(marks: Sequence[TaxonMark], result: TaxaResult) -> pd.DataFrame:
    rows = [
        (
            m.name,
            m.effect,
            m.low,
            m.high,
            m.p,
            m.q,
            "" if m.higher_in is None else result.samples.names[m.higher_in],
        )
        for m in marks
    ]
    return pd.DataFrame(
        rows, columns=["Taxon", "log2 fold change", "95% low", "95% high", "p", "q", "Higher in"]
    )
