"""Can the groups be told apart?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from mipgui.analyses.baseline import DEPTH_STEP
from mipgui.analyses.classify import ClassifyResult, Model
from mipgui.figures.rows import Row, draw_signed_bars
from mipgui.learn.classifiers import CLASSIFIERS
from mipgui.report import performance, phrases, protocol
from mipgui.report.exhibits import FigureExhibit, RowFigure, Section, TableExhibit
from mipgui.report.phrases import auc_text, classifier_name, joined, paragraph
from mipgui.study.study import Study

_WEIGHTS_SHOWN = 20
_MEASURES = {
    "recommended": ("Standardised coefficient", "standardised coefficients of its logistic regression"),
    "svm": ("Standardised coefficient", "standardised coefficients"),
    "xgboost": ("Importance, signed by group", "importances, signed by the group that each is higher in"),
    "network": (
        "Standardised path weight",
        "standardised weights, summed over all paths through the network",
    ),
}


def section(study: Study, result: ClassifyResult) -> Section:
    verdict, corrected = result.headline.performance.verdict, result.uncorrected_auc is not None
    stamp = phrases.stamp(study, [result.samples.cohort], verdict)
    models = [
        performance.Scored(CLASSIFIERS[m.classifier], result.samples, m.performance) for m in result.models
    ]
    caption = (
        f"Held-out samples of {phrases.cohort_name(study, result.samples.cohort)}. {performance.OF_FOLDS}"
    )
    uncorrected = "This is not corrected for the pick of the recipe, so it runs high." if corrected else ""
    exhibits = (
        performance.roc_figure("classify-roc", "ROC curves", caption, models, stamp, corrected),
        *_weights_figures(study, result),
        _auc_figure(result, stamp),
        _classifier_table(study, result, uncorrected),
        *performance.permutation_figures("classify", result.permutations, stamp),
        *performance.details("classify", models[:1], stamp, uncorrected),
    )
    summary = phrases.paragraphs(
        _answer(study, result),
        paragraph(
            phrases.meaning(verdict), _below_chance(result), phrases.permutation_sentence(result.permutations)
        ),
        paragraph(_baseline_sentence(result), _others_sentence(result)),
    )
    return Section("classify", "Classify", verdict.kind, summary, exhibits)


def _answer(study: Study, result: ClassifyResult) -> str:
    samples, headline = result.samples, result.headline.performance
    verdict, groups = headline.verdict, f"{samples.case_name} and {samples.control_name}"
    finding = f"{groups} can be told apart by their microbiome"
    if not verdict.signal:
        finding = f"comparing {groups}, {phrases.without_signal(verdict)}"
    corrected = ", corrected for picking the recipe from many" if result.uncorrected_auc is not None else ""
    rivalled = verdict.signal and result.baseline and result.baseline.estimate.auc >= headline.estimate.auc
    return paragraph(
        f"In {phrases.cohort_name(study, samples.cohort)}, {finding}.",
        f"On samples that it had never seen, {classifier_name(result.headline.classifier)} had an AUC of "
        f"{auc_text(headline.estimate, verdict.band)}{corrected}.",
        phrases.caveats(verdict),
        f"A model of {joined(result.baseline.inputs)} alone does as well."
        if result.baseline and rivalled
        else "",
    )


def _below_chance(result: ClassifyResult) -> str:
    if result.headline.performance.estimate.auc >= 0.45:
        return ""
    return "An AUC below 0.5 is common where there is nothing to find, and is no signal in reverse."


def _baseline_sentence(result: ClassifyResult) -> str:
    if result.baseline is None:
        return ""
    estimate = result.baseline.estimate
    sentence = (
        f"For comparison, a model that sees only {joined(result.baseline.inputs)}, and no bacteria, had an "
        f"AUC of {auc_text(estimate)}."
    )
    if estimate.low > 0.5 and result.headline.performance.verdict.signal:
        sentence += (
            " That is above chance too, so some of the microbiome's AUC may come from the same source."
        )
    return sentence


def _others_sentence(result: ClassifyResult) -> str:
    best = max(result.models, key=lambda model: round(model.performance.estimate.auc, 2))
    if best is result.headline:
        return ""
    return (
        f"{phrases.capitalised(classifier_name(best.classifier))} scored higher than the headline "
        "classifier, but the best of several is partly lucky: report the headline."
    )


def _auc_figure(result: ClassifyResult, stamp: str) -> FigureExhibit:
    first, *others = [(CLASSIFIERS[m.classifier], m.performance.estimate, False) for m in result.models]
    rows = [
        (f"{first[0]} (headline)", first[1], True),
        *performance.within_rows(result.headline.performance, "Headline, "),
        *others,
    ]
    if result.baseline:
        rows.append((f"Baseline: {', '.join(result.baseline.inputs)}", result.baseline.estimate, False))
    caption = "The classifiers on the same folds" + (
        ", and a baseline that sees no bacteria." if result.baseline else "."
    )
    return performance.auc_figure("classify-aucs", "The AUC in context", caption, rows, stamp)


def _classifier_table(study: Study, result: ClassifyResult, note: str) -> TableExhibit:
    signal = result.headline.performance.verdict.signal
    rows = [
        {
            "Classifier": CLASSIFIERS[model.classifier] + (" (headline)" if model is result.headline else ""),
            **performance.metric_columns(model.performance, signal),
        }
        for model in result.models
    ]

    def show(chosen: Sequence[int]) -> FigureExhibit:
        return _weights_figure(study, result, result.models[chosen[0]])

    folds = phrases.capitalised(protocol.folds_text(result.folds, result.repeats))
    once = " for the headline and run once for the others" if result.repeats > 1 and len(rows) > 1 else ""
    return TableExhibit(
        key="classify-classifiers",
        title="Classifiers",
        caption=f"{folds}{once}."
        + (" Only the AUCs are corrected for the pick of the recipe." if note else ""),
        how_to_read=performance.READING_METRICS,
        numbers=performance.without_empty_band(pd.DataFrame(rows)),
        row_figure=RowFigure("Choose a classifier to see the features that it leans on.", 1, show),
    )


def _weights_figures(study: Study, result: ClassifyResult) -> list[FigureExhibit]:
    """The headline's figure, unless it gave weight to nothing."""
    if not result.headline.weights:
        return []
    return [replace(_weights_figure(study, result, result.headline), key="classify-weights")]


def _weights_figure(study: Study, result: ClassifyResult, model: Model) -> FigureExhibit:
    samples, verdict = result.samples, result.headline.performance.verdict
    weights = sorted(model.weights[:_WEIGHTS_SHOWN], key=lambda weight: -weight.mean)
    measure, explained = _MEASURES[model.classifier]
    rows = [Row(w.feature.name, w.mean, w.mean - w.spread, w.mean + w.spread) for w in weights]
    sides = (f"Points to {samples.case_name}", f"Points to {samples.control_name}")
    stamp = phrases.stamp(study, [samples.cohort], verdict, not verdict.signal)
    title = f"Features that {classifier_name(model.classifier)} leans on"
    caption = f"The largest {explained}: the mean over the folds, with whiskers of one standard deviation."
    return FigureExhibit(
        key=f"classify-weights-{model.classifier}",
        title=title if verdict.signal else f"{phrases.UNCONFIRMED}: {title[0].lower()}{title[1:]}",
        caption=caption if rows else "This classifier gave weight to no feature.",
        how_to_read="The longer the bar, the more that feature moves a sample's score towards the group of "
        "its colour. Related bacteria share their weight, and the whiskers are no significance test."
        + ("" if verdict.signal else " A model leans on something even in pure noise."),
        numbers=pd.DataFrame(
            [(w.feature.name, w.mean, w.spread, w.feature.id) for w in weights],
            columns=[
                "Feature" if verdict.signal else phrases.UNCONFIRMED,
                measure,
                "Standard deviation",
                "Id",
            ],
        ),
        draw=partial(draw_signed_bars, rows, measure, sides, stamp),
    )


def methods(study: Study, result: ClassifyResult) -> str:
    others = [protocol.MODELS[model.classifier] for model in result.models[1:]]
    picked = result.uncorrected_auc is not None
    baseline = ""
    if result.baseline:
        inputs = joined(result.baseline.inputs).replace(
            "read depth", f"read depth (in steps of {DEPTH_STEP:g}-fold)", 1
        )

        baseline = f"As a baseline, {protocol.MODELS['recommended']} was cross-validated on {inputs} alone."
    return paragraph(
        f"For classification, {protocol.recipe_text(study.settings.recipe, study.grouped[0])}, in a "
        "pipeline based on MIPMLP (Jasner et al., 2021).",
        f"The classifier{'' if picked else ', fixed before the run,'} was "
        f"{protocol.MODELS[result.headline.classifier]}.",
        f"It was evaluated in {result.samples.cohort} by "
        f"{protocol.folds_text(result.folds, result.repeats)}, with classes weighted equally and every step "
        "fitted on the training folds alone.",
        "Because the recipe came from a comparison on the same samples, its AUC is the comparison's "
        "corrected one (Tsamardinos et al., 2018), or its own where that is lower and it was not the winner."
        if picked
        else "",
        baseline,
        f"For comparison, {joined(others)} {'was' if len(others) == 1 else 'were'} run on one repeat of the "
        "same folds."
        if others
        else "",
        protocol.permutation_text(result.permutations),
    )
