"""Which preprocessing works best?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from mipgui.analyses.checks.check import counted
from mipgui.analyses.compare import ByOption, Compared, CompareResult, Row
from mipgui.analyses.grid import STEPS, choices_of, list_recipes
from mipgui.figures.curves import draw_roc
from mipgui.figures.recipes import Fitted, OptionRow, draw_options, draw_predicted
from mipgui.learn.classifiers import CLASSIFIERS
from mipgui.learn.intervals import BOOTSTRAPS
from mipgui.learn.picking import CARRIED_LUCK
from mipgui.report import performance, phrases, protocol
from mipgui.report.exhibits import FigureExhibit, RowFigure, Section, TableExhibit
from mipgui.report.phrases import auc_text, classifier_name, joined, paragraph
from mipgui.study.study import Study

_STEP_NAMES = {"level": "Taxonomy level", "merge": "Merge", "scale": "Scale", "reduce": "Reduction"}
_UNCORRECTED = "AUC (uncorrected)"


def section(study: Study, result: CompareResult) -> Section:
    discovery = result.discovery
    stamp = phrases.stamp(study, [discovery.cohort], discovery.verdict)
    overall = (
        stamp if len(result.cohorts) == 1 else phrases.stamp(study, [each.cohort for each in result.cohorts])
    )
    classifiers = list(discovery.coefficients)
    extremes = _roc_figure(discovery, stamp, sorted({0, len(discovery.rows) - 1}))
    exhibits: tuple[FigureExhibit | TableExhibit, ...] = (
        _recipe_table(discovery, stamp),
        *(_coefficient_figure(result, name, overall) for name in classifiers),
        *(_mean_figure(result, name, overall) for name in classifiers),
        replace(
            extremes, key="compare-roc", title="ROC curves of the best and the worst recipe", detail=True
        ),
        _predicted_figure(discovery, stamp),
        *(_other_cohorts(result) if len(result.cohorts) > 1 else ()),
    )
    summary = phrases.paragraphs(
        _answer(study, discovery),
        f"Its uncorrected AUC is {discovery.rows[0].auc:.2f}. The best of many is partly lucky, so that "
        "figure and those in the table run high: report the corrected one.",
        _largest_effect(discovery),
        phrases.skipped_sentence(result.skipped),
    )
    return Section("compare", "Compare recipes", discovery.verdict.kind, summary, exhibits, answers=False)


def _options(row: Row) -> dict[str, str]:
    return {_STEP_NAMES[step]: STEPS[step][value] for step, value in choices_of(row.recipe).items()}


def _recipe_name(row: Row) -> str:
    level, merge, scale, reduction = _options(row).values()
    return " / ".join(
        (level, merge, scale, reduction.replace("None", "No reduction"), CLASSIFIERS[row.classifier])
    )


def _answer(study: Study, compared: Compared) -> str:
    verdict, auc = compared.verdict, auc_text(compared.corrected, compared.verdict.band)
    tried = (
        f"{counted(len(compared.rows), 'combination')} of recipe and classifier in "
        f"{phrases.cohort_name(study, compared.cohort)}"
    )
    finding = "" if verdict.signal else f"{phrases.without_signal(verdict)}; "
    return paragraph(
        f"Among {tried}, {finding}the best was {_recipe_name(compared.rows[0])}.",
        f"Corrected for having been picked, its AUC is {auc}.",
        phrases.caveats(verdict),
    )


def _largest_effect(compared: Compared) -> str:
    classifier = compared.rows[0].classifier
    step, effects = max(
        compared.coefficients[classifier].items(), key=lambda e: max(e[1].values()) - min(e[1].values())
    )
    best, worst = max(effects, key=effects.__getitem__), min(effects, key=effects.__getitem__)
    gap = effects[best] - effects[worst]
    if gap < 0.005:
        return ""
    return (
        f"For {classifier_name(classifier)}, the choice that mattered most in this cohort was the "
        f"{_STEP_NAMES[step].lower()}: “{STEPS[step][best]}” scored {gap:.2f} higher than "
        f"“{STEPS[step][worst]}” on average."
        + ("" if compared.verdict.signal else " Without a signal, that may well be noise.")
    )


def _rows(compared: Compared) -> pd.DataFrame:
    return pd.DataFrame(
        {"Rank": rank, **_options(row), "Classifier": CLASSIFIERS[row.classifier], _UNCORRECTED: row.auc}
        for rank, row in enumerate(compared.rows, 1)
    )


def _recipe_table(compared: Compared, stamp: str) -> TableExhibit:
    return TableExhibit(
        key="compare-recipes",
        title="Every recipe",
        caption=f"Mean AUC over the same {compared.folds} held-out folds in {compared.cohort}, best first.",
        how_to_read="Recipes within a few hundredths of each other cannot be told apart. The top rows owe "
        "some of their rank to luck, so a recipe that is taken from here is reported at the corrected AUC.",
        numbers=_rows(compared),
        row_figure=RowFigure(
            "Choose one or two recipes to see their ROC curves.", 2, partial(_roc_figure, compared, stamp)
        ),
        recipe_of=lambda row: (compared.rows[row].recipe, compared.rows[row].classifier),
    )


def _roc_figure(compared: Compared, stamp: str, chosen: Sequence[int]) -> FigureExhibit:
    rows = {f"{index + 1}. {_recipe_name(compared.rows[index])}": compared.rows[index] for index in chosen}
    traces = [
        performance.roc_trace(f"{name}: uncorrected AUC {row.auc:.2f}", row.roc) for name, row in rows.items()
    ]
    return FigureExhibit(
        key=f"compare-roc-{'-'.join(str(index + 1) for index in chosen)}",
        title="ROC curves of the chosen recipes",
        caption=f"Held-out samples of {compared.cohort}, not corrected for picking a recipe by its score.",
        how_to_read=performance.READING_ROC,
        numbers=performance.line_numbers(
            {n: row.roc for n, row in rows.items()}, "False positive rate", "Sensitivity"
        ),
        draw=partial(draw_roc, traces, stamp),
    )


def _option_rows(by_cohort: Sequence[ByOption], classifier: str) -> list[OptionRow]:
    return [
        OptionRow(
            _STEP_NAMES[step],
            STEPS[step][value].replace("None", "No reduction"),
            [each[classifier][step][value] for each in by_cohort],
        )
        for step, values in by_cohort[0][classifier].items()
        for value in values
    ]


def _option_numbers(rows: Sequence[OptionRow], cohorts: Sequence[str], measure: str) -> pd.DataFrame:
    cells = [(name, row.step, row.option, row.values[at]) for at, name in enumerate(cohorts) for row in rows]
    return pd.DataFrame(cells, columns=["Cohort", "Step", "Option", measure])


def _where(cohorts: Sequence[str]) -> str:
    if len(cohorts) == 1:
        return f"In {cohorts[0]}."
    return (
        f"Each dot is one of {len(cohorts)} cohorts; a box spans their middle half, with a line at the "
        "median."
    )


def _coefficient_figure(result: CompareResult, classifier: str, stamp: str) -> FigureExhibit:
    rows, cohorts = (
        _option_rows([c.coefficients for c in result.cohorts], classifier),
        [c.cohort for c in result.cohorts],
    )
    return FigureExhibit(
        key=f"compare-coefficients-{classifier}",
        title=f"What each option adds to the AUC of {classifier_name(classifier)}",
        caption="Coefficients of a regression of AUC on the options, centred on 0 within each step. "
        f"{_where(cohorts)}",
        how_to_read="An option to the right of 0 does better than the average of its step. Compare options "
        "of one colour; trust a difference more where the cohorts agree on it.",
        numbers=_option_numbers(rows, cohorts, "Centred coefficient"),
        draw=partial(draw_options, rows, cohorts, "Contribution to the AUC", 0.0, stamp),
    )


def _mean_figure(result: CompareResult, classifier: str, stamp: str) -> FigureExhibit:
    rows, cohorts = (
        _option_rows([c.mean_aucs for c in result.cohorts], classifier),
        [c.cohort for c in result.cohorts],
    )
    return FigureExhibit(
        key=f"compare-means-{classifier}",
        title=f"Mean AUC by option for {classifier_name(classifier)}",
        caption=f"The mean over all recipes that have the option. {_where(cohorts)}",
        how_to_read="The further to the right of 0.5, the better recipes with that option do, whatever else "
        "they hold.",
        numbers=_option_numbers(rows, cohorts, "Mean AUC"),
        draw=partial(draw_options, rows, cohorts, "Mean held-out AUC (0.5 is chance)", 0.5, stamp),
    )


def _predicted_figure(compared: Compared, stamp: str) -> FigureExhibit:
    fits = []
    for classifier in compared.coefficients:
        rows = [row for row in compared.rows if row.classifier == classifier]
        names = [_recipe_name(row) for row in rows]
        fits.append(
            Fitted(CLASSIFIERS[classifier], names, [r.auc for r in rows], [r.predicted for r in rows])
        )
    return FigureExhibit(
        key="compare-predicted",
        title="Predicted against observed AUC",
        caption=f"Each dot is a recipe in {compared.cohort}.",
        how_to_read="Near the diagonal, the options' effects simply add up and the coefficients tell the "
        "whole story. A wide scatter means that an option's worth depends on the others.",
        numbers=_rows(compared).assign(**{"Predicted AUC": [row.predicted for row in compared.rows]}),
        draw=partial(draw_predicted, fits, stamp),
        detail=True,
    )


def _other_cohorts(result: CompareResult) -> tuple[TableExhibit, ...]:
    winners = pd.DataFrame(
        {
            "Cohort": each.cohort,
            "Best recipe": _recipe_name(each.rows[0]),
            **performance.estimate_columns(each.corrected),
            "Verdict": phrases.verdict_cell(each.verdict),
        }
        for each in result.cohorts
    )
    every = pd.concat({each.cohort: _rows(each) for each in result.cohorts[1:]}, names=["Cohort", None])
    return (
        TableExhibit(
            key="compare-winners",
            title="The best recipe in each cohort",
            caption="Each AUC is corrected for the pick within its cohort.",
            how_to_read="Different cohorts usually have different winners, since many recipes are nearly as "
            "good.",
            numbers=winners,
        ),
        TableExhibit(
            key="compare-recipes-other-cohorts",
            title="Every recipe in the other cohorts",
            caption="Mean AUC over the held-out folds within each cohort, best first.",
            how_to_read="These are uncorrected, so each cohort's top rows run high.",
            numbers=every.reset_index("Cohort").reset_index(drop=True),
            detail=True,
        ),
    )


def methods(study: Study, result: CompareResult) -> str:
    options = study.settings.options_for("compare")
    by_step = next(iter(result.discovery.coefficients.values()))
    steps = [
        f"{_STEP_NAMES[step].lower()} ({'; '.join(STEPS[step][v] for v in values)})"
        for step, values in by_step.items()
    ]
    within = joined(f"{each.cohort} ({each.folds} folds)" for each in result.cohorts)
    return paragraph(
        "Preprocessing was compared as in MIPMLP (Jasner et al., 2021), over "
        f"{counted(len(list_recipes(options)), 'recipe')}: every combination of {joined(steps)}, applied to "
        f"{protocol.filter_text(options.min_prevalence)}.",
        f"Each was scored with {joined(protocol.MODELS[name] for name in result.discovery.coefficients)}, "
        f"class-balanced, on shared stratified folds in {within}.",
        "The AUCs were regressed on the one-hot options, and each step's coefficients centred on 0.",
        "The best combination's AUC was corrected for selection by picking the best in each of "
        f"{BOOTSTRAPS:,} bootstraps of the units and scoring it on the units left out (Tsamardinos et al., "
        f"2018), less {CARRIED_LUCK:g} times the gap between the two AUCs.",
    )
