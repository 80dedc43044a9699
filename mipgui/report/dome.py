"""The DOME checklist for supervised learning in biology, answered where the program can."""

from collections.abc import Iterator

import pandas as pd

from mipgui.data.phrases import counted
from mipgui.report import protocol
from mipgui.report.cohorts import group_sizes
from mipgui.report.exhibits import TableExhibit
from mipgui.report.methods import analysed_cohorts, software_text, statistics_text, units_text
from mipgui.report.phrases import capitalised, joined, paragraph
from mipgui.study.study import Study

_YOURS = "To add:"


def dome_table(study: Study) -> TableExhibit:
    parts = {"Data": _data, "Optimisation": _optimisation, "Model": _model, "Evaluation": _evaluation}
    rows = [(part, *row) for part, answers in parts.items() for row in answers(study)]
    return TableExhibit(
        key="dome-checklist",
        title="DOME checklist",
        caption="What the DOME recommendations (Walsh et al., 2021) ask a paper to state.",
        how_to_read="Journals may ask for this as a supplement. Only you can answer where it says "
        f"“{_YOURS}”.",
        numbers=pd.DataFrame(rows, columns=["Part", "Topic", "Answer"]),
        detail=True,
    )


def _data(study: Study) -> Iterator[tuple[str, str]]:
    cohorts = analysed_cohorts(study)
    sizes = [group_sizes(study, each) for each in cohorts]
    yield (
        "Provenance",
        paragraph(*sizes, f"{_YOURS} how the samples were collected, and any earlier use of them."),
    )
    tested = "Test cohorts were scored by models trained on the discovery cohort alone." * (
        "transfer" in study.results
    )
    yield "Splits", paragraph("Stratified cross-validation, with both groups in every fold.", tested)
    yield (
        "Independence of the splits",
        paragraph(*map(units_text, cohorts)) or "No samples were linked, so each was taken as independent.",
    )
    yield (
        "Availability",
        f"The saved study holds the tables. {_YOURS} where the reads and the study are deposited.",
    )


def _optimisation(study: Study) -> Iterator[tuple[str, str]]:
    classified, found = study.results.get("classify"), study.results.get("biomarkers")
    headline = ""
    if classified:
        model = classified.headline.classifier
        headline = f"The headline classifier is {protocol.MODELS[model]}."
        headline = paragraph(headline, protocol.RECOMMENDED_MODEL if model == "recommended" else "")
    yield (
        "Algorithm",
        paragraph(headline, "The methods describe every model; all are made of established algorithms."),
    )
    yield (
        "Inputs from other predictors",
        f"None in this program. {_YOURS} the classifier that named the taxa, if any.",
    )
    recipe = (
        f"{capitalised(protocol.recipe_text(study.settings.recipe, study.grouped[0]))}." if classified else ""
    )
    yield "Encoding", recipe or "As in the methods."
    picked = classified and classified.uncorrected_auc is not None
    yield (
        "Parameters",
        paragraph(
            "The recipe was picked from a comparison, and its AUC is corrected for that." if picked else "",
            "The panel's size and the lasso's penalty were picked within each training fold."
            if found and found.options.panel == "best-step"
            else "The lasso's penalty was picked within each training fold." * bool(found),
            f"No {'other ' * bool(picked or found)}setting was tuned by this run. {_YOURS} any settings that "
            "you tried besides.",
        ),
    )
    chosen = (
        f"REFS kept {len(found.panel):,} of the {found.searched:,} searched, and was repeated in each "
        "training fold."
        if found
        else ""
    )
    yield (
        "Features",
        paragraph(
            f"The discovery cohort had {counted(len(study.grouped[0].cohort.features), 'feature')}.", chosen
        ),
    )
    yield (
        "Overfitting",
        paragraph(
            "Each AUC comes from samples that had no part in fitting any step of its model.",
            "The exception is the final panel's same-sample AUC, which is marked as not evidence."
            * bool(found),
        ),
    )
    yield "Regularisation", "Linear classifiers are penalised, and forests average many trees."
    yield "Configuration", "The study file under “Rerun this study” holds every setting."


def _model(study: Study) -> Iterator[tuple[str, str]]:
    yield (
        "Interpretability",
        "Coefficients of linear models name the taxa; tree ensembles and networks are opaque.",
    )
    yield "Output", "A continuous score for two groups, which a fixed cut-off turns into a call."
    yield "Running time", f"{_YOURS} the time that the run took, and on what computer."
    yield "Software", f"{software_text(study)} mipgui is under the MIT licence."


def _evaluation(study: Study) -> Iterator[tuple[str, str]]:
    results = study.results
    transfer, classified, found = results.get("transfer"), results.get("classify"), results.get("biomarkers")
    tested = [each.samples.cohort for each in transfer.cohorts if each.headline] if transfer else []
    elsewhere = (
        f"independent testing in {joined(tested)}"
        if tested
        else "no test of the final model in another cohort"
    )
    yield "Method", f"Cross-validation, with {elsewhere}."
    yield (
        "Measures",
        "The area under the ROC curve (AUC), and the further measures in each analysis's tables.",
    )
    rivals = [
        *(["other classifiers"] if classified and len(classified.models) > 1 else []),
        *(
            [f"a model of {joined(classified.baseline.inputs)} alone"]
            if classified and classified.baseline
            else []
        ),
        *(["K-best and all features"] if found and found.options.baselines else []),
        *(["other preprocessing recipes"] if results.keys() & {"compare", "hfe"} else []),
    ]
    yield "Comparison", f"With {'; '.join(rivals)}." if rivals else "None."
    yield "Confidence", statistics_text(study)
    yield "Raw results", "The exported tables hold the numbers behind every figure."
