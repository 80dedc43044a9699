"""The figures and tables of held-out scores, which every analysis that has some shows alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mipgui.analyses.performance import Performance, Samples
from mipgui.analyses.permutation import Permutations
from mipgui.figures.curves import Trace, draw_calibration, draw_precision_recall, draw_roc
from mipgui.figures.rows import Row, draw_aucs
from mipgui.figures.shuffles import draw_shuffles
from mipgui.learn.intervals import Estimate
from mipgui.learn.metrics import Line
from mipgui.report.exhibits import FigureExhibit, TableExhibit
from mipgui.report.phrases import interval_text, permutation_sentence

READING_ROC = (
    "Each point is one threshold for calling a sample a case: how many cases it catches (up), against how "
    "many controls it wrongly flags (right). The further a curve bows to the top left, the better; the "
    "diagonal is guessing. The AUC is the area under the curve."
)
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
    marks = [Row(name, *estimate_columns(estimate).values()) for name, estimate, _ in rows]
    return FigureExhibit(
        key=key,
        title=title,
        caption=f"{caption} Lines are 95% intervals.",
        how_to_read="Only a line that lies wholly to the right of 0.5 is evidence of a difference, and not "
        "even that where it is confounded. The coloured rows are the answer, and the grey ones are there "
        "for comparison. A row that says “within” compares only samples that are alike in that respect.",
        numbers=pd.DataFrame([{"Model": name, **estimate_columns(estimate)} for name, estimate, _ in rows]),
        draw=partial(draw_aucs, marks, [leads for _, _, leads in rows], stamp),
    )


def details(
    key: str, models: Sequence[Scored], stamp: str, note: str = ""
) -> list[FigureExhibit | TableExhibit]:
    """The confusion matrix, precision against recall, calibration and each sample's score.

    ``note`` ends every caption.
    """
    exhibits: list[FigureExhibit | TableExhibit] = [
        _confusion(f"{key}-confusion", models),
        _precision_recall(f"{key}-precision-recall", models, stamp),
        *_calibration(f"{key}-calibration", models, stamp),
        _scores(f"{key}-scores", models),
    ]
    return [replace(each, detail=True, caption=f"{each.caption} {note}".strip()) for each in exhibits]


def permutation_figures(key: str, permutations: Permutations | None, stamp: str) -> list[FigureExhibit]:
    """The permutation test's figure, where the test was run."""
    if permutations is None:
        return []
    labels = ["Real"] + ["Shuffled"] * len(permutations.shuffled)
    exhibit = FigureExhibit(
        key=f"{key}-permutations",
        title="Permutation test",
        caption=f"The AUC from one repeat of the folds. {permutation_sentence(permutations)}",
        how_to_read="The grey bars are what the whole analysis achieves when the labels mean nothing. A real "
        "result lies to the right of nearly all of them. The test does not rule out a confounder.",
        numbers=pd.DataFrame({"Labels": labels, "AUC": [permutations.observed, *permutations.shuffled]}),
        draw=partial(draw_shuffles, permutations.shuffled, permutations.observed, stamp),
        detail=True,
    )
    return [exhibit]


def _confusion(key: str, models: Sequence[Scored]) -> TableExhibit:
    rows = []
    for each in models:
        counts, samples = each.performance.confusion, each.samples
        rows.append((each.name, f"Cases ({samples.case_name})", counts.true_cases, counts.missed_cases))
        rows.append(
            (each.name, f"Controls ({samples.control_name})", counts.false_cases, counts.true_controls)
        )
    frame = pd.DataFrame(rows, columns=["Model", "True group", "Called a case", "Called a control"])
    counts = frame.iloc[:, 2:]
    whole = (counts % 1 == 0).all(axis=None)
    return TableExhibit(
        key=key,
        title="Confusion matrix",
        caption="Held-out samples by their true group and by the model's call."
        + ("" if whole else " Each sample was scored several times, so these are mean counts."),
        how_to_read="Cases called a case and controls called a control are right; the other two are "
        "mistakes.",
        numbers=frame.astype(dict.fromkeys(counts.columns, int)) if whole else frame,
    )


def _precision_recall(key: str, models: Sequence[Scored], stamp: str) -> FigureExhibit:
    traces = []
    for each in models:
        line = each.performance.precision_recall
        points = zip(line.thresholds, line.x, line.y, strict=True)
        notes = [f"Threshold {at:.2f}: recall {x:.2f}, precision {y:.2f}" for at, x, y in points]
        label = f"{each.name}: average precision {each.performance.average_precision:.2f}"
        traces.append(Trace(label, line.x, line.y, notes))
    shares = [sum(each.samples.is_case) / len(each.samples.is_case) for each in models]
    return FigureExhibit(
        key=key,
        title="Precision and recall",
        caption="From the pooled held-out scores.",
        how_to_read="Recall is the share of cases that are caught, and precision the share of the flagged "
        "samples that really are cases. Guessing gives the flat line. Where cases are rarer than in this "
        "cohort, as in screening, precision will be lower.",
        numbers=line_numbers({m.name: m.performance.precision_recall for m in models}, "Recall", "Precision"),
        draw=partial(draw_precision_recall, traces, shares, stamp),
    )


def _calibration(key: str, models: Sequence[Scored], stamp: str) -> list[FigureExhibit]:
    traces, rows = [], []
    for each in models:
        if bins := each.performance.calibration:
            points = list(zip(bins.predicted, bins.observed, bins.samples, strict=True))
            notes = [f"{count} samples: predicted {x:.2f}, observed {y:.2f}" for x, y, count in points]
            traces.append(Trace(each.name, bins.predicted, bins.observed, notes))
            rows += [(each.name, *point) for point in points]
    exhibit = FigureExhibit(
        key=key,
        title="Calibration",
        caption="Held-out samples in fifths by predicted probability, weighted as if the groups were of one "
        "size.",
        how_to_read="On the diagonal, a score of 0.8 means that 8 in 10 such samples are cases. A steeper "
        "curve means that the model is too cautious, and a flatter one that it is too sure of itself.",
        numbers=pd.DataFrame(rows, columns=["Model", "Predicted", "Observed", "Samples"]),
        draw=partial(draw_calibration, traces, stamp),
    )
    return [exhibit] if traces else []


def _scores(key: str, models: Sequence[Scored]) -> TableExhibit:
    rows = []
    for each in models:
        samples, names = each.samples, (each.samples.control_name, each.samples.case_name)
        for sample, is_case, score in zip(samples.ids, samples.is_case, each.performance.scores, strict=True):
            called = score > each.performance.cutoff
            rows.append((samples.cohort, sample, names[is_case], score, names[called], called == is_case))
    return TableExhibit(
        key=key,
        title="Each sample's held-out score",
        caption="Scores come from models that never saw the sample, and are averaged where there were "
        f"several. A score above {models[0].performance.cutoff:g} calls a case.",
        how_to_read="A sample that scores firmly as the other group is worth checking for a mix-up. Do not "
        "leave samples out because they score badly: that inflates the AUC.",
        numbers=pd.DataFrame(rows, columns=["Cohort", "Sample", "Group", "Score", "Called", "Right"]),
    )
