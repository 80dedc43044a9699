"""How abundant the panel's features are, in the discovery cohort and in each test cohort."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from mipgui.analyses.biomarkers import BiomarkersResult
from mipgui.analyses.cohorts.result import TransferResult
from mipgui.analyses.panel import Abundance
from mipgui.analyses.performance import Samples
from mipgui.design.common import group_places
from mipgui.design.many_groups.outcome import ManyGroups
from mipgui.design.outcome import Outcome
from mipgui.figures.explore.colouring import Colouring
from mipgui.figures.explore.composition import Shares, draw_heat_map
from mipgui.figures.panel import FLOOR, GroupLevels, draw_group_levels
from mipgui.figures.strips import Strip, draw_strips
from mipgui.report.brackets import shape_sentence
from mipgui.report.exhibits import FigureExhibit, RowFigure
from mipgui.report.panel import (
    DAGGER,
    direction,
    evidence,
    is_confirmed,
    marked_names,
    name_column,
    supported,
    titled,
)
from mipgui.report.phrases import capitalised, stamp
from mipgui.study.appearance import USUAL, FigureEdits
from mipgui.study.comparison import Comparison

MOST_DRAWN = 50

_AGREEMENT = {True: "yes", False: "no", None: "not found"}
_CHOSEN_HERE = (
    "The features were chosen for differing in the discovery cohort, so they look better there than they are."
)


@dataclass(frozen=True)
class _PanelIn:
    """The panel in one cohort, with None for a feature that was not found."""

    samples: Samples
    abundances: Sequence[Abundance | None]
    agrees: Sequence[bool | None] = ()


def panel_stamp(comparison: Comparison, result: BiomarkersResult, cohorts: Sequence[str] = ()) -> str:
    """What a figure of the panel must say."""
    return stamp(
        comparison, [result.samples.cohort, *cohorts], result.performance.verdict, not is_confirmed(result)
    )


def names_stamp(comparison: Comparison, result: BiomarkersResult, cohorts: Sequence[str] = ()) -> str:
    """What a figure that lists the `marked_names` must say."""
    is_mixed = len(supported(comparison, result)) < len(result.panel)
    footnote = (
        f"\n{DAGGER} Chosen by the model, but not shown to differ when tested alone" if is_mixed else ""
    )
    return panel_stamp(comparison, result, cohorts) + footnote


def drawn_note(result: BiomarkersResult) -> str:
    """For the caption of a figure that cannot hold the whole panel."""
    size = len(result.panel)
    return f" Only the first {MOST_DRAWN} of {size:,} are drawn." if size > MOST_DRAWN else ""


def row_figure(comparison: Comparison, result: BiomarkersResult) -> RowFigure:
    """For a table with a row for each feature of the panel."""
    prompt = "Choose a row to see its abundance in each cohort."
    return RowFigure(prompt, 1, lambda rows: _one_feature(comparison, result, rows[0]))


def heat_map(comparison: Comparison, result: BiomarkersResult, edits: FigureEdits = USUAL) -> FigureExhibit:
    samples = result.samples
    panel, names, words = result.panel, marked_names(comparison, result), evidence(comparison, result)
    rows = sorted(range(len(panel)), key=lambda row: -panel[row].abundance.higher_in)
    drawn = [row for row in rows if row < MOST_DRAWN]
    numbers = pd.DataFrame([_percentages(panel[row].abundance) for row in rows], columns=samples.ids)
    numbers.insert(0, "Evidence", [words[row] for row in rows], allow_duplicates=True)
    numbers.insert(0, name_column(result), [panel[row].feature.name for row in rows], allow_duplicates=True)
    values = np.transpose([panel[row].abundance.shares for row in drawn])
    shares = Shares("", tuple(names[row] for row in drawn), samples.ids, values)
    by = Colouring(samples.column, samples.names, samples.outcome.strata, is_outcome=True)
    return FigureExhibit(
        key="biomarkers-heat-map",
        title=titled(result, "Heat map"),
        caption=f"Log10 of the percentage of each sample's reads in {samples.cohort}, plus {FLOOR:g}"
        f"{', scaled to the mean and standard deviation of each row' if edits.scaled else ''}. Samples "
        f"stand in their groups, and features are clustered by average linkage.{drawn_note(result)}",
        how_to_read=f"Each column is a sample and each row a feature. {_CHOSEN_HERE}",
        numbers=numbers,
        # Clustering the samples on features that were chosen to part them would flatter the panel.
        draw=partial(
            draw_heat_map, shares, by, None, edits.scaled, "taxa", False, names_stamp(comparison, result)
        ),
        remake=partial(heat_map, comparison, result),
        offers={"scaled": None},
        detail=True,
    )


def every_cohort(comparison: Comparison, result: BiomarkersResult) -> FigureExhibit:
    """Each feature's level by group in every cohort, marking where its direction agrees."""
    names, cohorts = [biomarker.feature.name for biomarker in result.panel], _cohorts(comparison, result)
    levels, own = [_levels(cohort, result.samples.outcome) for cohort in cohorts], result.samples.names
    is_named_alike = all({*cohort.samples.names} <= {*own} for cohort in cohorts)
    groups = own if is_named_alike else [f"{name} or its match" for name in own]
    frames = [
        pd.DataFrame(
            {
                name_column(result): names,
                "Evidence": evidence(comparison, result),
                "Cohort": in_cohort.cohort,
                **{
                    f"{name}, % of reads": level
                    for name, level in zip(groups, in_cohort.levels, strict=False)
                },
                "Same direction": [_AGREEMENT[agrees] for agrees in in_cohort.agrees] or "",
            }
        )
        for in_cohort in levels
    ]
    drawn = [GroupLevels(e.cohort, e.levels[:, :MOST_DRAWN], e.agrees[:MOST_DRAWN]) for e in levels]
    heading = names_stamp(comparison, result, [in_cohort.cohort for in_cohort in levels])
    return FigureExhibit(
        key="transfer-abundance",
        title=titled(result, "Abundance by group in every cohort"),
        caption=f"Each group's geometric mean of the percentage of reads, after adding {FLOOR:g}% so that "
        f"zeros count. The direction comes from the samples' ranks.{drawn_note(result)}",
        how_to_read="A tick marks a feature that is higher in the same group as in the discovery cohort. By "
        "chance about half would be ticked, so a tick alone proves nothing: look for a clear gap, the same "
        f"way round, in every cohort. {_CHOSEN_HERE}",
        numbers=pd.concat(frames, ignore_index=True),
        draw=partial(
            draw_group_levels, marked_names(comparison, result)[:MOST_DRAWN], drawn, groups, heading
        ),
    )


def _cohorts(comparison: Comparison, result: BiomarkersResult) -> list[_PanelIn]:
    transfer = comparison.result(TransferResult)
    return [
        _PanelIn(result.samples, [biomarker.abundance for biomarker in result.panel]),
        *(
            _PanelIn(
                tested.samples, [m.abundance for m in tested.matches], [m.agrees for m in tested.matches]
            )
            for tested in (transfer.cohorts if transfer else ())
            if tested.matches
        ),
    ]


def _percentages(abundance: Abundance) -> np.ndarray:
    return 100 * np.array(abundance.shares)


def _levels(cohort: _PanelIn, discovery: Outcome) -> GroupLevels:
    """A row for each of the discovery cohort's groups, which is empty where this cohort lacks the group."""
    outcome = cohort.samples.outcome
    strata, places = outcome.strata, {at: at for at in range(len(outcome.names))}
    if isinstance(discovery, ManyGroups) and len(outcome.names) < len(discovery.names):
        places = group_places(discovery, outcome)
    missing = np.full(len(strata), np.nan)
    logs = np.log(np.array([_percentages(each) if each else missing for each in cohort.abundances]) + FLOOR)
    levels = np.full((len(discovery.names), len(logs)), np.nan)
    for group, stratum in places.items():
        if group < len(levels) and (strata == stratum).any():
            levels[group] = np.exp(logs[:, strata == stratum].mean(axis=1))
    return GroupLevels(cohort.samples.cohort, levels, cohort.agrees)


def _strip(comparison: Comparison, cohort: _PanelIn, row: int) -> Strip:
    samples, abundance = cohort.samples, cohort.abundances[row]
    names = (samples.cohort, samples.names)
    if abundance is None:
        return Strip(*names, (), np.zeros(0, np.intp), np.zeros(0), "not found")
    note = (
        ("same direction" if cohort.agrees[row] else "opposite direction") if cohort.agrees else "discovery"
    )
    dataset = next(dataset for dataset in comparison.datasets if dataset.name == samples.cohort)
    unit_of = dict(zip(dataset.cohort.samples, dataset.design.units.tolist(), strict=True))
    units = np.array([unit_of.get(sample, len(dataset) + at) for at, sample in enumerate(samples.ids)])
    return Strip(*names, samples.ids, samples.outcome.strata, _percentages(abundance), note, units)


def _one_feature(
    comparison: Comparison, result: BiomarkersResult, row: int, edits: FigureEdits = USUAL
) -> FigureExhibit:
    biomarker, strips = (
        result.panel[row],
        [_strip(comparison, cohort, row) for cohort in _cohorts(comparison, result)],
    )
    name = biomarker.feature.name
    numbers = [
        (name, strip.title, sample, strip.groups[stratum], value)
        for strip in strips
        for sample, stratum, value in zip(strip.samples, strip.strata, strip.values, strict=True)
    ]
    heading = " · ".join(
        filter(
            None,
            (
                name,
                evidence(comparison, result)[row],
                panel_stamp(comparison, result, [strip.title for strip in strips]),
            ),
        )
    )
    return FigureExhibit(
        key=f"biomarkers-abundance-{row + 1}",
        title=name if is_confirmed(result) else f"{name}, one of the unconfirmed candidates",
        caption=f"{capitalised(direction(result, biomarker))} in "
        f"{result.samples.cohort}. Each dot is a sample, on a log scale with the zeros at its foot. "
        f"{shape_sentence(edits.shape)}",
        how_to_read=f"Look for the same group to be higher in every cohort. {_CHOSEN_HERE}",
        numbers=pd.DataFrame(
            numbers, columns=[name_column(result), "Cohort", "Sample", "Group", "% of reads"]
        ),
        draw=partial(draw_strips, strips, "% of the sample's reads", heading, log=True, shape=edits.shape),
        remake=partial(_one_feature, comparison, result, row),
        offers={"shape": None},
    )
