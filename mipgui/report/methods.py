"""The methods text, from the settings that really ran, and the works that it cites."""

from collections.abc import Iterable

import mipgui
from mipgui.analyses.checks.check import counted
from mipgui.analyses.confounders import DEPTH_BIN, find_confounders
from mipgui.analyses.registry import ANALYSES
from mipgui.data.groups import Grouped
from mipgui.learn.intervals import BOOTSTRAPS, CROSS_VALIDATED
from mipgui.report.cohorts import group_sizes
from mipgui.report.phrases import joined, paragraph, paragraphs
from mipgui.report.protocol import MODELS
from mipgui.report.sections import module_of
from mipgui.study.study import Study

_REFERENCES = {
    "Jasner et al., 2021": "Jasner Y, Belogolovski A, Ben-Itzhak M, Koren O, Louzoun Y (2021). Microbiome "
    "preprocessing machine learning pipeline. Frontiers in Immunology 12:677870. "
    "doi:10.3389/fimmu.2021.677870",
    "Oudah and Henschel, 2018": "Oudah M, Henschel A (2018). Taxonomy-aware feature engineering for "
    "microbiome classification. BMC Bioinformatics 19:227. doi:10.1186/s12859-018-2205-3",
    "Pedregosa et al., 2011": "Pedregosa F, Varoquaux G, Gramfort A, et al. (2011). Scikit-learn: machine "
    "learning in Python. Journal of Machine Learning Research 12:2825–2830.",
    "Rojas-Velazquez et al., 2024": "Rojas-Velazquez D, et al. (2024). Methodology for biomarker discovery "
    "with reproducibility in microbiome data using machine learning. BMC Bioinformatics 25:26. "
    "doi:10.1186/s12859-024-05639-3",
    "Tsamardinos et al., 2018": "Tsamardinos I, Greasidou E, Borboudakis G (2018). Bootstrapping the "
    "out-of-sample predictions for efficient and accurate cross-validation. Machine Learning 107:1895–1922. "
    "doi:10.1007/s10994-018-5714-4",
    "Walsh et al., 2021": "Walsh I, Fishman D, Garcia-Gasulla D, et al. (2021). DOME: recommendations for "
    "supervised machine learning validation in biology. Nature Methods 18:1122–1127. "
    "doi:10.1038/s41592-021-01205-4",
}


def methods_text(study: Study) -> str:
    """The methods and their references, ready to paste."""
    texts = methods_paragraphs(study)
    return "\n\n".join((*texts, "References", "\n".join(references(texts))))


def methods_paragraphs(study: Study) -> tuple[str, ...]:
    """The data, each analysis with a current result, the statistics and the software."""
    texts = paragraphs(
        _data_text(study),
        *(module_of(name).methods(study, result) for name, result in study.results.items()),
        statistics_text(study),
        software_text(study),
    )
    before, ensemble, after = "\0".join(texts).partition(MODELS["recommended"])
    return tuple((before + ensemble + after.replace(MODELS["recommended"], "the same ensemble")).split("\0"))


def references(texts: Iterable[str]) -> tuple[str, ...]:
    """The works that these texts cite."""
    text = " ".join(texts)
    return tuple(reference for citation, reference in _REFERENCES.items() if citation in text)


def statistics_text(study: Study) -> str:
    if study.results.keys() <= {"hfe"}:
        return ""
    confounded = [
        f"{c.name} in {each.name}" for each in analysed_cohorts(study) for c in find_confounders(each)
    ]
    depth_bins = f" (for read depth, bins of {DEPTH_BIN:g}-fold)" * any(
        "read depth" in each for each in confounded
    )
    return paragraph(
        "A cross-validated AUC is the mean of the folds' AUCs.",
        f"Its 95% interval is a Wilson interval with {CROSS_VALIDATED:g} times the variance of "
        f"{BOOTSTRAPS:,} bootstraps of whole units, or of the Hanley-McNeil variance where that is larger, "
        "since the folds share their training samples.",
        "A signal was reported only where the interval lay above 0.5.",
        f"Because the groups differed in {joined(confounded)}, the AUC among samples alike in that "
        f"respect{depth_bins} had to meet the same rule."
        if confounded
        else "",
        "Sensitivity, specificity and the Matthews correlation coefficient (MCC) were taken at each model's "
        "fixed cut-off.",
    )


def software_text(study: Study) -> str:
    used: dict[str, set[str]] = {}
    for name in study.results:
        for library, version in study.finished[name].versions.items():
            used.setdefault(library, set()).add(version)
    named = {library: f"{library} {'/'.join(sorted(versions))}" for library, versions in used.items()}
    if "mipgui" not in named:
        return ""
    program = named.pop("mipgui")
    # The wording and the constants are this version's, whichever version computed the results.
    outdated = f" [This text describes mipgui {mipgui.__version__}: run the study again before you quote it.]"
    return (
        f"Analyses were run in {program} with random seed {study.settings.seed}, using "
        f"{joined(named.values())}. Its tree ensembles other than XGBoost, linear models and validation "
        "classifiers are its own compiled versions of those in scikit-learn (Pedregosa et al., 2011)."
    ) + outdated * (used["mipgui"] != {mipgui.__version__})


def units_text(cohort: Grouped) -> str:
    """How samples were kept together, or "" where each stands alone."""
    units = len(set(cohort.units.tolist()))
    if units == len(cohort.units):
        return ""
    link = f"shared a value of {' or '.join(cohort.subject)}" if cohort.subject else "had identical counts"
    return f"Its samples that {link} formed one unit ({counted(units, 'unit')} in all), which no fold split."


def analysed_cohorts(study: Study) -> tuple[Grouped, ...]:
    """The cohorts that some current result rests on."""
    settings = study.settings
    several = any(ANALYSES[name].uses_test_cohorts(settings.options_for(name)) for name in study.results)
    return study.grouped if several else study.grouped[:1]


def _data_text(study: Study) -> str:
    cohorts, sentences = analysed_cohorts(study), []
    origins: dict[str, list[str]] = {}
    for settings, cohort in zip(study.settings.cohorts, cohorts, strict=False):
        origins.setdefault(settings.origin, []).append(cohort.name)
        steps = [f"{counted(len(step.samples), 'sample')} {step.reason}" for step in cohort.left_out]
        sentences += [
            group_sizes(study, cohort),
            f"This was after leaving out {joined(steps)}." if steps else "",
            "Mitochondrial and chloroplast features had been removed."
            if cohort.groups.drop_organelles
            else "",
            f"Its table held {cohort.cohort.unit}, which were put on a scale of 10,000."
            * (cohort.cohort.unit != "counts"),
            units_text(cohort),
        ]
    made = [f"Origin of {joined(names)}: {origin}" for origin, names in origins.items() if origin]
    return paragraph(*sentences, *made)
