"""The figures and tables of held-out scores, which every analysis that has some shows alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mipgui.analyses.performance import Performance, Samples
from mipgui.figures.curves import Trace, draw_roc
from mipgui.figures.rows import Row, draw_aucs
from mipgui.learn.intervals import Estimate
from mipgui.learn.metrics import Line
from mipgui.report.exhibits import FigureExhibit
from mipgui.report.phrases import interval_text

READING_ROC = (
    "Each point is one threshold for calling a sample a case: how many cases it catches (up), against how "
    "many controls it wrongly flags (right). The further a curve bows to the top left, the better; the "
    "diagonal is guessing. The AUC is the area under the curve."
)
_READING_WITHIN = " A row that says “within” compares only samples that are alike in that respect."
OF_FOLDS = (
    "The curve pools the folds' scores, so its area can differ a little from the AUC, which is their mean."
)
READING_METRICS = (
    "Sensitivity is the share of cases that were called cases, and specificity the share of controls that "
    "were called controls, at a cut-off fixed in advance. MCC sums both up: 0 is guessing and 1 is perfect. "
    "A band, from sufficient to excellent, is named only where there is a signal."
)


@dataclass(frozen=True)
class Scored:
    """A model's performance on some samples, under the name that a legend or a row gives it."""

    name: str
    samples: Samples
    performance: Performance


def estimate_columns(estimate: Estimate | None) -> dict[str, float]:
    """An AUC and its interval as cells of a table."""
    values = (estimate.auc, estimate.low, estimate.high) if estimate else (np.nan,) * 3
    return dict(zip(("AUC", "95% low", "95% high"), values, strict=True))


def metric_columns(performance: Performance, banded: bool) -> dict[str, Any]:
    """A model's cells of a table. ``banded`` is whether the headline that it stands beside is a signal."""
    confusion = performance.confusion
    return {
        **estimate_columns(performance.estimate),
        "Sensitivity": confusion.sensitivity,
        "Specificity": confusion.specificity,
        "MCC": confusion.mcc,
        "Band": performance.verdict.band if banded else "",
    }


def without_empty_band(frame: pd.DataFrame) -> pd.DataFrame:
    return frame if (frame["Band"] != "").any() else frame.drop(columns="Band")


def roc_trace(label: str, roc: Line) -> Trace:
    thresholds = [f"Threshold about {each:.2f}: " for each in roc.thresholds] or [""] * len(roc.x)
    points = zip(thresholds, roc.x, roc.y, strict=True)
    return Trace(
        label, roc.x, roc.y, [f"{at}sensitivity {y:.2f}, specificity {1 - x:.2f}" for at, x, y in points]
    )


def line_numbers(lines: dict[str, Line], x: str, y: str) -> pd.DataFrame:
    """The points of named curves."""
    frames = [
        pd.DataFrame(
            {"Curve": name, x: line.x, y: line.y}
            | ({"Threshold": line.thresholds} if line.thresholds else {})
        )
        for name, line in lines.items()
    ]
    return pd.concat(frames, ignore_index=True)


def roc_figure(
    key: str, title: str, caption: str, models: Sequence[Scored], stamp: str, corrected: bool = False
) -> FigureExhibit:
    """The first model's curve has a band, unless its AUC was ``corrected`` and so is not the curve's area."""
    traces = []
    for each in models:
        estimate = each.performance.estimate
        label = f"{each.name}: {'corrected ' * corrected}AUC {estimate.auc:.2f} ({interval_text(estimate)})"
        traces.append(roc_trace(label, each.performance.roc))
    numbers = line_numbers(
        {each.name: each.performance.roc for each in models}, "False positive rate", "Sensitivity"
    )
    if corrected:
        caption += (
            " The curves are not corrected for the pick of the recipe, so they look better than they are."
        )
    else:
        first = models[0].performance
        traces[0] = replace(traces[0], low=first.roc_low, high=first.roc_high)
        numbers["Band low"], numbers["Band high"] = pd.Series(first.roc_low), pd.Series(first.roc_high)
        caption += " The shading spans curves whose areas are the ends of the solid curve's 95% interval."
    draw = partial(draw_roc, traces, stamp)
    return FigureExhibit(
        key=key, title=title, caption=caption, how_to_read=READING_ROC, numbers=numbers, draw=draw
    )


def within_rows(performance: Performance, lead: str = "") -> list[tuple[str, Estimate | None, bool]]:
    """Rows of ``auc_figure`` for the AUC among samples that are alike in each confounder."""
    return [(f"{lead}within {each.confounder}", each.estimate, False) for each in performance.verdict.within]


def auc_figure(
    key: str, title: str, caption: str, rows: Sequence[tuple[str, Estimate | None, bool]], stamp: str
) -> FigureExhibit:
    """``rows`` holds a name, an estimate where there is one, and whether it is a headline."""
    within = any("within " in name for name, _, _ in rows)
    marks = [Row(name, *estimate_columns(estimate).values()) for name, estimate, _ in rows]
    return FigureExhibit(
        key=key,
        title=title,
        caption=f"{caption} Lines are 95% intervals.",
        how_to_read="Only a line that lies wholly to the right of 0.5 is evidence of a difference, and not "
        "even that where it is confounded. The coloured rows are the answer, and the grey ones are there "
        f"for comparison.{_READING_WITHIN if within else ''}",
        numbers=pd.DataFrame([{"Model": name, **estimate_columns(estimate)} for name, estimate, _ in rows]),
        draw=partial(draw_aucs, marks, [leads for _, _, leads in rows], stamp),
    )
