"""Which bacteria make the difference?"""

from functools import partial

import pandas as pd

from mipgui.analyses.biomarkers import BiomarkersResult
from mipgui.analyses.checks.check import counted
from mipgui.analyses.search import search_recipe
from mipgui.figures.refs import CHOOSING, HELD_OUT, draw_curves
from mipgui.figures.rows import Row, draw_signed_bars
from mipgui.learn.refs import PENALISED_C, TREES, mean_curve
from mipgui.learn.validation import VALIDATORS
from mipgui.options import options_of
from mipgui.report import abundance, performance, phrases, protocol
from mipgui.report.exhibits import FigureExhibit, Section, TableExhibit
from mipgui.report.panel import WIDE_COLUMNS, higher_in, is_confirmed, name_column, panel_table, titled
from mipgui.report.phrases import auc_text, joined, paragraph
from mipgui.report.validation import validation_rows
from mipgui.study.study import Study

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
        _panel_table(study, result),
        _coefficients(result, stamp),
        performance.roc_figure(
            "biomarkers-roc",
            titled(result, "Nested ROC curve"),
            f"{_NESTED} {performance.OF_FOLDS}",
            models,
            stamp,
        ),
        _curves(result, stamp),
        _nested_table(result),
        _validation_table(result, members=False),
        abundance.heat_map(study, result),
        _validation_table(result, members=True),
        _same_sample_table(result),
        *performance.permutation_figures("biomarkers", result.permutations, stamp),
        *performance.details("biomarkers", models, stamp),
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
        phrases.rivals_sentence(result.as_good_as_refs, "Under the five validation classifiers"),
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
    leaders = [
        f"{each.feature.name}, higher in {higher_in(result.samples, each.abundance.higher_in_cases)}"
        for each in result.panel[:_NAMED]
    ]
    return paragraph(
        f"A panel of {size}, out of {result.searched:,} searched, tells the groups apart in {cohort} with a "
        f"nested AUC of {auc}.",
        f"{'It is' if len(leaders) == 1 else 'It is led by'} {'; '.join(leaders)}.",
        phrases.caveats(verdict),
    )


def _panel_table(study: Study, result: BiomarkersResult) -> TableExhibit:
    return TableExhibit(
        key="biomarkers-panel",
        title="The panel" if is_confirmed(result) else phrases.UNCONFIRMED,
        caption=f"{counted(len(result.panel), 'feature')} from {result.samples.cohort}, ranked by how long "
        "each survived elimination. The spread is the coefficient's standard deviation over the folds. The "
        "exported table also has lineages, ids and sequences.",
        how_to_read="A feature that was chosen in few runs could be swapped for another. Being chosen in "
        "all of them is no proof, since the runs share their samples and so agree even on noise. The "
        "evidence is for the panel as a whole, and no single row has been tested.",
        numbers=panel_table(result),
        unprinted=WIDE_COLUMNS,
        row_figure=abundance.row_figure(study, result),
    )


def _coefficients(result: BiomarkersResult, stamp: str) -> FigureExhibit:
    drawn = sorted(result.panel[: abundance.MOST_DRAWN], key=lambda each: -each.coefficient)
    rows = [
        Row(b.feature.name, b.coefficient, b.coefficient - b.spread, b.coefficient + b.spread) for b in drawn
    ]
    sides = (f"Points to {result.samples.case_name}", f"Points to {result.samples.control_name}")
    return FigureExhibit(
        key="biomarkers-coefficients",
        title=titled(result, "Coefficients"),
        caption="Standardised coefficients of a logistic regression on the panel: the mean over the folds, "
        f"with whiskers of one standard deviation.{abundance.drawn_note(result)}",
        how_to_read="The longer the bar, the more that feature moves a sample's score towards the group of "
        "its colour, given the rest of the panel. The whiskers are no significance test.",
        numbers=panel_table(result)[[name_column(result), "Coefficient", "Spread", "Id"]],
        draw=partial(draw_signed_bars, rows, "Standardised coefficient", sides, stamp),
    )


def _curves(result: BiomarkersResult, stamp: str) -> FigureExhibit:
    choosing = result.full_curves or result.curves
    inside, outside = mean_curve(choosing), mean_curve(result.curves)
    lines = [
        (HELD_OUT, "mean", outside.sizes, outside.held_out),
        (CHOOSING, "mean", inside.sizes, inside.accuracy),
    ]
    lines += [(CHOOSING, str(run), each.sizes, each.accuracy) for run, each in enumerate(choosing, 1)]
    rows = [(name, run, *point) for name, run, x, y in lines for point in zip(x, y, strict=True)]
    return FigureExhibit(
        key="biomarkers-curve",
        title=titled(result, "Accuracy as features are eliminated"),
        caption="The mean accuracy of the eight REFS classifiers. Thin lines are the "
        f"{counted(len(choosing), 'run')} that chose the panel, and thick lines are means. The held-out "
        "curve was not used to pick a size.",
        how_to_read="The search works from right to left. Its own curve rises even on noise, because the "
        "same samples choose the features and score them. Believe the held-out curve: the gap between the "
        "two is how far the search flatters itself.",
        numbers=pd.DataFrame(rows, columns=["Curve", "Run", "Features kept", "Accuracy"]),
        draw=partial(draw_curves, choosing, result.curves, len(result.panel), result.majority_share, stamp),
    )


def _nested_table(result: BiomarkersResult) -> TableExhibit:
    model = options_of(result.options)["scored_by"].choices or {}
    row = {
        "Scored by": model[result.options.scored_by],
        **performance.metric_columns(result.performance, True),
    }
    return TableExhibit(
        key="biomarkers-nested",
        title=titled(result, "Nested performance"),
        caption="These are the figures to report.",
        how_to_read=performance.READING_METRICS,
        numbers=performance.without_empty_band(pd.DataFrame([row])),
    )


def _validation_table(result: BiomarkersResult, members: bool) -> TableExhibit:
    rows = validation_rows(result.validation, is_confirmed(result), members)
    title = "REFS against its baselines" if len(result.validation) > 1 else "Validation"
    return TableExhibit(
        key="biomarkers-validation" + "-classifiers" * members,
        title=f"{title}, by classifier" if members else title,
        caption=f"{'Each of' if members else 'The mean of'} five classifiers that had no say in the search "
        f"({', '.join(VALIDATORS)}). Features were chosen inside each training fold; their number is the "
        "mean over the folds.",
        how_to_read="K-best simply takes the features that differ most, one at a time. Where it or all "
        "features do as well as REFS, the panel is one of many that would serve. MCC is 0 for guessing and "
        "1 for no mistakes.",
        numbers=performance.without_empty_band(pd.DataFrame(rows)),
        detail=members,
    )


def _same_sample_table(result: BiomarkersResult) -> TableExhibit:
    table = result.same_sample
    rows = [(each.classifier, each.estimate.auc, each.mcc) for each in (*table.members, table.mean)]
    return TableExhibit(
        key="biomarkers-same-sample",
        title="Same-sample AUC (not evidence)",
        caption="The REFS paper's figure: the final panel, cross-validated on the very samples that chose "
        f"it. It is {table.mean.estimate.auc:.2f} here, where the same five classifiers give "
        f"{result.validation[0].mean.estimate.auc:.2f} nested.",
        how_to_read="Every sample helped to pick the features that it is then scored on, so this figure "
        "comes out high even when the labels are shuffled. It is here only for comparison with papers that "
        "report it. Report the nested AUC.",
        numbers=pd.DataFrame(
            rows, columns=["Classifier", "Same-sample AUC (not evidence)", "Same-sample MCC"]
        ),
        detail=True,
    )


def methods(study: Study, result: BiomarkersResult) -> str:
    options = result.options
    linear = (
        f"class-balanced, with C = {PENALISED_C:g} divided by the number of features"
        if options.penalised
        else "at default settings"
    )
    by_validators = options.scored_by == "validation"
    model = (
        "the mean AUC of the five validation classifiers" if by_validators else protocol.MODELS["recommended"]
    )
    compared = (
        ", as many K-best features (by F-score, nested in the same way) and all features" * options.baselines
    )
    return paragraph(
        "Biomarkers were sought by recursive ensemble feature selection (REFS; Rojas-Velazquez et al., "
        "2024).",
        f"For this, {_searched_text(study, result)}.",
        f"At each step, gradient boosting, a random forest and bagging ({TREES} trees each) and five linear "
        "classifiers on standardised features (logistic regression, passive-aggressive, SGD, SVM and ridge; "
        f"{linear}) were fitted in up to 10 stratified folds and voted to keep 80% of the features, or "
        "1,000 where there were more.",
        _panel_text(result),
        "Its performance was estimated by nested "
        f"{protocol.folds_text(result.folds, len(result.curves) // result.folds)}: preprocessing and one "
        "whole REFS run were repeated in each training set, and that run's own panel was scored on the "
        f"held-out samples by {model}.",
        f"Five class-balanced validation classifiers ({joined(VALIDATORS)}) were scored on the same folds "
        f"with the REFS features{compared}.",
        f"The panel's coefficients are those of {protocol.LOGISTIC}, each multiplied by its feature's "
        "standard deviation.",
        protocol.permutation_text(result.permutations),
    )


def _searched_text(study: Study, result: BiomarkersResult) -> str:
    options = result.options
    if options.search == "asv" and options.scale == "counts":
        return f"{protocol.filter_text(options.min_prevalence)} were used unmerged and untransformed"
    return protocol.recipe_text(search_recipe(options, study.settings.recipe), study.grouped[0])


def _panel_text(result: BiomarkersResult) -> str:
    size, runs = counted(len(result.panel), "feature"), counted(result.runs, "run")
    if result.options.panel == "best-step":
        return f"The panel ({size}) is the most accurate step of the best of {runs} on all samples."
    return (
        f"The panel is the {size} with the best mean log rank of elimination over the {runs} in the nested "
        "cross-validation."
    )
