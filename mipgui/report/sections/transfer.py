"""Does it hold in someone else's cohort?"""

from dataclasses import replace
from typing import Any

import pandas as pd

from mipgui.analyses.biomarkers import BiomarkersResult
from mipgui.analyses.carry import LEAST_SHARE
from mipgui.analyses.checks.check import counted
from mipgui.analyses.transfer import Tested, TransferResult
from mipgui.data.overlaps import MIN_OVERLAP
from mipgui.learn.intervals import Estimate
from mipgui.preprocess.recipe import RECOMMENDED_RECIPE
from mipgui.report import abundance, performance, phrases, protocol
from mipgui.report.exhibits import FigureExhibit, Section, TableExhibit
from mipgui.report.panel import is_confirmed, name_column, titled
from mipgui.report.phrases import auc_text, cohort_name, joined, paragraph
from mipgui.report.validation import validation_rows
from mipgui.study.study import Study

_MATCHING = {
    "sequence": "by sequence (identical, one inside the other, or with ends that overlap exactly by at least "
    f"{MIN_OVERLAP} nt, on either strand)",
    "id": "by feature id",
    "taxon": "by taxon name",
}


def section(study: Study, result: TransferResult) -> Section:
    found, result = _with_current_panel(study, result)
    headlines = [
        performance.Scored(t.samples.cohort, t.samples, t.headline) for t in result.cohorts if t.headline
    ]
    stamp = _stamp(study, result, found)
    exhibits: list[FigureExhibit | TableExhibit] = []
    if headlines:
        exhibits += [_auc_figure(result, found, stamp), _model_table(result, found)]
        exhibits += [_roc_figure(study, result, found, n) for n, t in enumerate(result.cohorts) if t.headline]
    if found and any(tested.found for tested in result.cohorts):
        exhibits += [abundance.every_cohort(study, found), _match_table(study, result, found)]
    if found and any(tested.validation for tested in result.cohorts):
        exhibits += [_validation_table(result, found, members) for members in (False, True)]
    exhibits.append(_coverage_table(result, found))
    if headlines:
        exhibits += performance.details(
            "transfer", headlines, stamp, f"For the model of {_model_name(found).lower()}."
        )
    summary = (_answer(study, result, found), *(_findings(study, tested) for tested in result.cohorts))
    kinds = {each.performance.verdict.kind for each in headlines}
    verdict = kinds.pop() if len(kinds) == 1 and len(headlines) == len(result.cohorts) else ""
    return Section("transfer", "Transfer", verdict, summary, tuple(exhibits))


def _with_current_panel(
    study: Study, result: TransferResult
) -> tuple[BiomarkersResult | None, TransferResult]:
    """The panel's result, and the transfer's less whatever rests on a panel that is no longer at hand."""
    if "biomarkers" in study.results:
        return study.results["biomarkers"], result
    cohorts = [replace(tested, panel=None, matches=(), validation=()) for tested in result.cohorts]
    return None, replace(result, cohorts=tuple(cohorts))


def _model_name(found: BiomarkersResult | None) -> str:
    if found is None:
        return "All features"
    return "The panel" if is_confirmed(found) else "The unconfirmed candidates"


def _stamp(
    study: Study, result: TransferResult, found: BiomarkersResult | None, tested: Tested | None = None
) -> str:
    cohorts = [result.discovery, *(each.samples.cohort for each in ([tested] if tested else result.cohorts))]
    verdict = tested.headline.verdict if tested and tested.headline else None
    return phrases.stamp(study, cohorts, verdict, found is not None and not is_confirmed(found))


def _models(tested: Tested, found: BiomarkersResult | None) -> list[performance.Scored]:
    """The headline first."""
    name = "Panel" if found and is_confirmed(found) else "Candidates"
    both = ((name, tested.panel), ("All features", tested.all_features))
    return [performance.Scored(name, tested.samples, each) for name, each in both if each]


def _answer(study: Study, result: TransferResult, found: BiomarkersResult | None) -> str:
    sentences = [
        f"A model of {_model_name(found).lower()}, trained on {cohort_name(study, result.discovery)}, was "
        f"carried to {counted(len(result.cohorts), 'other cohort')}."
    ]
    for tested in result.cohorts:
        name, headline = cohort_name(study, tested.samples.cohort), tested.headline
        if headline is None:
            sentences.append(f"It could not be tested in {name}. {tested.refusal}")
            continue
        verdict = headline.verdict
        finding = "it tells the groups apart" if verdict.signal else phrases.without_signal(verdict)
        sentences += [
            f"In {name} {finding}: AUC {auc_text(headline.estimate, verdict.band)}.",
            phrases.caveats(verdict),
        ]
    return paragraph(*sentences)


def _findings(study: Study, tested: Tested) -> str:
    name = cohort_name(study, tested.samples.cohort)
    if not tested.matched_by:
        return f"No features were matched in {name}, which repeats the discovery cohort's samples."
    sentences = [
        f"In {name}, features matched by {tested.matched_by} hold {tested.share:.0%} of the discovery "
        "cohort's reads."
    ]
    if tested.found:
        agreeing = sum(bool(match.agrees) for match in tested.matches)
        sentences.append(
            f"Of the picked features, {tested.found:,} of {len(tested.matches):,} could be found, with "
            f"{agreeing:,} higher in the same group."
        )
    if tested.panel and tested.all_features:
        everything = tested.all_features
        sentences.append(f"The model of all matched features had an AUC of {auc_text(everything.estimate)}.")
    if tested.copies:
        sentences.append(
            f"Left out here: {counted(len(tested.copies), 'sample')} that the discovery cohort holds too, "
            "or from its subjects."
        )
    return paragraph(
        *sentences, phrases.rivals_sentence(tested.as_good_as_refs, "Retrained within this cohort")
    )


def _auc_figure(result: TransferResult, found: BiomarkersResult | None, stamp: str) -> FigureExhibit:
    rows: list[tuple[str, Estimate | None, bool]] = []
    for tested in result.cohorts:
        cohort = tested.samples.cohort
        if tested.headline is None:
            rows.append((cohort, None, False))
        for model in _models(tested, found):
            leads, name = model.performance is tested.headline, f"{cohort}: {model.name.lower()}"
            rows.append(
                (name + phrases.warning_tag(model.performance.verdict), model.performance.estimate, leads)
            )
            rows += performance.within_rows(model.performance, f"{name}, ") if leads else []
    caption = f"Models trained on {result.discovery} and scored, untouched, in each test cohort."
    return performance.auc_figure("transfer-aucs", "The AUC in each test cohort", caption, rows, stamp)


def _roc_figure(
    study: Study, result: TransferResult, found: BiomarkersResult | None, index: int
) -> FigureExhibit:
    tested = result.cohorts[index]
    samples, cases = tested.samples, sum(tested.samples.is_case)
    caption = (
        f"Trained on {result.discovery} and scored on {samples.cohort}: {samples.case_name} (n = {cases:,}) "
        f"against {samples.control_name} (n = {len(samples.ids) - cases:,})."
    )
    title, stamp = f"ROC curves in {cohort_name(study, samples.cohort)}", _stamp(study, result, found, tested)
    return performance.roc_figure(f"transfer-roc-{index + 1}", title, caption, _models(tested, found), stamp)


def _is_signal(tested: Tested) -> bool:
    return tested.headline is not None and tested.headline.verdict.signal


def _model_table(result: TransferResult, found: BiomarkersResult | None) -> TableExhibit:
    rows = [
        {
            "Cohort": tested.samples.cohort,
            "Model": model.name.replace("Candidates", phrases.UNCONFIRMED),
            **performance.metric_columns(model.performance, _is_signal(tested)),
            "Verdict": phrases.verdict_cell(model.performance.verdict),
        }
        for tested in result.cohorts
        for model in _models(tested, found)
    ]
    return TableExhibit(
        key="transfer-models",
        title="Models in each test cohort",
        caption="A test cohort's labels were used only to score the models. The cut-off was not adjusted to "
        "it.",
        how_to_read=f"{performance.READING_METRICS} A good AUC with a poor sensitivity or specificity means "
        "that the ranking carries over and the cut-off does not.",
        numbers=performance.without_empty_band(pd.DataFrame(rows)),
    )


def _coverage_table(result: TransferResult, found: BiomarkersResult | None) -> TableExhibit:
    rows = [
        {
            "Cohort": tested.samples.cohort,
            "Matched by": tested.matched_by,
            "Share of discovery reads matched": tested.share if tested.matched_by else float("nan"),
            **({f"Found (of {len(found.panel):,})": tested.found} if found else {}),
            "Samples known from discovery": len(tested.copies),
            "Scored": not tested.refusal,
        }
        for tested in result.cohorts
    ]
    return TableExhibit(
        key="transfer-matching",
        title="How the cohorts were matched",
        caption=f"A cohort is scored only where the matched features hold {LEAST_SHARE:.0%} of the "
        "discovery cohort's reads.",
        how_to_read="Matching by sequence is the most exact. Matching by taxon treats all ASVs of a taxon "
        "as one.",
        numbers=pd.DataFrame(rows),
        detail=any(tested.headline for tested in result.cohorts),
    )


def _match_table(study: Study, result: TransferResult, found: BiomarkersResult) -> TableExhibit:
    columns: dict[str, Any] = {name_column(found): [each.feature.name for each in found.panel]}
    ids = {}
    for tested in (each for each in result.cohorts if each.matches):
        columns[f"In {tested.samples.cohort}"] = [
            f"{match.how}{f' ({len(match.ids)} summed)' * (len(match.ids) > 1)}; "
            f"{'same' if match.agrees else 'opposite'} direction"
            if match.ids
            else match.how
            for match in tested.matches
        ]
        ids[f"Ids in {tested.samples.cohort}"] = [" ".join(match.ids) for match in tested.matches]
    return TableExhibit(
        key="transfer-matches",
        title=titled(found, "What was found, and how"),
        caption="Each picked feature in each test cohort. The exported table also has the ids that it "
        "matched.",
        how_to_read="Cohorts are often read to different lengths, so a sequence can match without being "
        "identical. Where several features of a test cohort match one, their reads are summed.",
        numbers=pd.DataFrame(columns | ids),
        unprinted=tuple(ids),
        row_figure=abundance.row_figure(study, found),
        detail=True,
    )


def _validation_table(result: TransferResult, found: BiomarkersResult, members: bool) -> TableExhibit:
    rows = [
        {"Cohort": tested.samples.cohort, **row}
        for tested in result.cohorts
        for row in validation_rows(tested.validation, _is_signal(tested), members)
    ]
    return TableExhibit(
        key="transfer-validation" + "-classifiers" * members,
        title=titled(found, "Retrained within each test cohort" + ", by classifier" * members),
        caption=f"The REFS paper's test: {'each' if members else 'the mean'} of the five validation "
        "classifiers, cross-validated within the test cohort. The REFS and K-best features were chosen in "
        "the discovery cohort.",
        how_to_read="This asks only whether the features are informative there, in whichever direction, "
        "which is weaker than carrying the model over. If random panels do as well, the features are "
        "nothing special.",
        numbers=performance.without_empty_band(pd.DataFrame(rows)),
        detail=members,
    )


def methods(study: Study, result: TransferResult) -> str:
    found, result = _with_current_panel(study, result)
    ways = {
        way: [t.samples.cohort for t in result.cohorts if t.matched_by == key]
        for key, way in _MATCHING.items()
    }
    matched = [f"in {joined(cohorts)} {way}" for way, cohorts in ways.items() if cohorts]
    refused = [tested.samples.cohort for tested in result.cohorts if tested.refusal]
    copies = sum(len(tested.copies) for tested in result.cohorts)
    return paragraph(
        f"The features of {result.discovery} were matched {joined(matched)}; features that matched one "
        "another were summed within each cohort."
        if matched
        else "",
        f"Test samples that were in {result.discovery}, or from its subjects (n = {copies:,}), were left out."
        if copies
        else "",
        _carrying_text(study, result, found) if len(refused) < len(result.cohorts) else "",
        f"No model could be scored in {joined(refused)}." if refused else "",
        _retraining_text(study, result),
    )


def _carrying_text(study: Study, result: TransferResult, found: BiomarkersResult | None) -> str:
    panel = (
        f"For the panel's model, its matched features were {protocol.SCALINGS['log-relative']}."
        if found
        else ""
    )
    return paragraph(
        f"With classes weighted equally, {protocol.MODELS['recommended']} was fitted on all of "
        f"{result.discovery} and applied unchanged to each test cohort, whose labels were used only for "
        "scoring.",
        panel,
        "For the all-features model, the matched "
        f"{protocol.recipe_text(RECOMMENDED_RECIPE, study.grouped[0])}.",
        protocol.CARRIED_INTERVALS,
    )


def _retraining_text(study: Study, result: TransferResult) -> str:
    used = {row.features for tested in result.cohorts for row in tested.validation}
    random = counted(study.settings.options_for("transfer").random_panels, "random panel")
    sets = {
        "REFS": "the panel's matched features",
        "K-best": "the matched K-best features of the discovery cohort",
        "Random": f"{random} of as many of that cohort's features as were found",
    }
    if not used:
        return ""
    return (
        "As in REFS (Rojas-Velazquez et al., 2024), the five validation classifiers were also "
        "cross-validated within each test cohort that was large enough, on "
        f"{joined(text for name, text in sets.items() if name in used)}."
    )
