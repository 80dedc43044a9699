"""Can the groups be told apart?"""

from mipgui.analyses.classify import ClassifyResult
from mipgui.learn.classifiers import CLASSIFIERS
from mipgui.report import performance, phrases
from mipgui.report.details import permutation_figures, score_details
from mipgui.report.exhibits import Section
from mipgui.report.phrases import auc_text, classifier_name, joined, paragraph
from mipgui.report.sections.classify.exhibits import auc_figure, classifier_table, weights_figures
from mipgui.report.sections.classify.methods_text import methods
from mipgui.study.study import Study

__all__ = ["JUDGES_AUCS", "methods", "section"]

JUDGES_AUCS = True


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
        *weights_figures(study, result),
        auc_figure(result, stamp),
        classifier_table(study, result),
        *permutation_figures("classify", result.permutations, stamp),
        *score_details("classify", models[:1], stamp, uncorrected),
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
