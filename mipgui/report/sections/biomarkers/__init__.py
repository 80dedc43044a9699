"""Which bacteria make the difference?"""

from mipgui.analyses.biomarkers import BiomarkersResult
from mipgui.data.phrases import counted
from mipgui.report import abundance, performance, phrases
from mipgui.report.details import permutation_figures, score_details
from mipgui.report.exhibits import Section
from mipgui.report.panel import higher_in, titled
from mipgui.report.phrases import auc_text, joined, paragraph
from mipgui.report.sections.biomarkers.exhibits import (
    coefficient_figure,
    curve_figure,
    nested_table,
    ranked_table,
    same_sample_table,
    validation_table,
)
from mipgui.report.sections.biomarkers.methods_text import methods
from mipgui.study.study import Study

__all__ = ["JUDGES_AUCS", "methods", "section"]

JUDGES_AUCS = True

_NAMED = 3
_NESTED = (
    "The whole search was repeated inside each training fold, and each fold's own panel was scored on "
    "samples that had no part in choosing it."
)


def section(study: Study, result: BiomarkersResult) -> Section:
    verdict, stamp = result.performance.verdict, abundance.panel_stamp(study, result)
    models = [
        performance.Scored(
            f"{'Panel' if verdict.signal else phrases.UNCONFIRMED}, nested",
            result.samples,
            result.performance,
        )
    ]
    exhibits = (
        ranked_table(study, result),
        coefficient_figure(result, stamp),
        performance.roc_figure(
            "biomarkers-roc",
            titled(result, "Nested ROC curve"),
            f"{_NESTED} {performance.OF_FOLDS}",
            models,
            stamp,
        ),
        curve_figure(result, stamp),
        nested_table(result),
        validation_table(result, members=False),
        abundance.heat_map(study, result),
        validation_table(result, members=True),
        same_sample_table(result),
        *permutation_figures("biomarkers", result.permutations, stamp),
        *score_details("biomarkers", models, stamp),
    )
    summary = phrases.paragraphs(
        _answer(study, result),
        paragraph(
            f"The nested AUC measures the way that the panel was chosen. {_NESTED}",
            ""
            if verdict.signal
            else "A search returns a list even from pure noise, so do not report these as biomarkers.",
            phrases.permutation_sentence(result.permutations),
        ),
        phrases.rivals_sentence(result.as_good_as_refs, "On the same held-out samples"),
    )
    return Section("biomarkers", "Biomarkers", verdict.kind, summary, exhibits)


def _answer(study: Study, result: BiomarkersResult) -> str:
    verdict, cohort = result.performance.verdict, phrases.cohort_name(study, result.samples.cohort)
    auc, size = auc_text(result.performance.estimate, verdict.band), counted(len(result.panel), "feature")
    if not verdict.signal:
        return paragraph(
            f"In the search for biomarkers in {cohort}, {phrases.without_signal(verdict)}: the nested AUC "
            f"is {auc}.",
            f"What it picked ({size}) is listed only as unconfirmed candidates.",
            phrases.caveats(verdict),
        )
    leaders: dict[str, list[str]] = {}
    for each in result.panel[:_NAMED]:
        group = higher_in(result.samples, each.abundance.higher_in_cases)
        leaders.setdefault(group, []).append(each.feature.name)
    named = "; and by ".join(f"{joined(names)}, higher in {group}" for group, names in leaders.items())
    return paragraph(
        f"A panel of {size}, out of {result.searched:,} searched, tells the groups apart in {cohort} with a "
        f"nested AUC of {auc}.",
        f"{'It is' if len(result.panel) == 1 else 'It is led by'} {named}.",
        phrases.caveats(verdict),
    )
