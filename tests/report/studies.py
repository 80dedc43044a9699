"""Small simulated studies, each run once for all the tests that look at it."""

from dataclasses import replace
from functools import cache

from mipgui.analyses.registry import ANALYSES
from mipgui.data.cohort import Source
from mipgui.data.lineage import Lineage
from mipgui.data.simulation import simulate
from mipgui.design.choices import Choices
from mipgui.design.two_groups.outcome import Sides
from mipgui.jobs import Job, Workers
from mipgui.report.sections import answer, sections
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.comparison import Comparison
from mipgui.study.inputs import Input
from mipgui.study.settings import Settings
from mipgui.study.study import Study
from tests.simulated import finish

EVERY_ANALYSIS = tuple(name for name, analysis in ANALYSES.items() if analysis.applies is None)
SMALL_GRID = {
    "levels": ("family", "genus"),
    "merges": ("sum",),
    "scales": ("log", "relative"),
    "reductions": ("none",),
}
CASE, CONTROL = "<script>alert(1)</script>", "_well & $x_1$"
LONG_NAME = "$x_1$ Allorhizobium-Neorhizobium-Pararhizobium-Rhizobium incertae sedis group UCG-014"


def here():
    return Job(Workers(0))


def run(
    cohorts,
    analyses,
    preset="recommended",
    names=("case", "control"),
    origin="",
    folder="/home/ann",
    **options,
):
    """A finished comparison of ``{name: cohort}``; each further keyword changes an analysis's options."""
    choices = Choices("diagnosis", Sides(names[:1], names[1:]))
    settings = Settings(analyses=analyses, choices=(choices,) * len(cohorts)).with_preset(preset)
    for analysis, changes in options.items():
        settings = settings.with_options(analysis, replace(settings.options_for(analysis), **changes))
    inputs = [
        Input(
            CohortSettings(name, (f"{folder}/{name}/counts.tsv",), origin=origin),
            replace(cohort, sources=(Source("counts.tsv", f"{number:064x}", "Counts."),)),
        )
        for number, (name, cohort) in enumerate(cohorts.items())
    ]
    return finish(Comparison(tuple(inputs), settings))


def only(study, *analyses):
    return replace(study, settings=replace(study.settings, analyses=analyses))


def nameless(cohort):
    return replace(cohort, features=tuple(each._replace(lineage=Lineage()) for each in cohort.features))


def awkward(cohort):
    """The cohort with text that a page, a plot or a spreadsheet could take for something else."""
    samples = ("=1+1", "001", "1.10", *cohort.samples[3:])
    metadata = cohort.metadata.replace({"case": CASE, "control": CONTROL}).set_axis(list(samples))
    features = [f._replace(name=f"{LONG_NAME} (ASV {n})") for n, f in enumerate(cohort.features, 1)]
    return replace(cohort, samples=samples, metadata=metadata, features=tuple(features))


@cache
def clear():
    """Every analysis, a plain signal, and awkward names."""
    cohorts = {
        name: awkward(simulate(seed, 20, 18, 40, 3.0, prefix=name))
        for seed, name in enumerate(("ours", "theirs", "third"))
    }
    return run(
        cohorts,
        EVERY_ANALYSIS,
        names=(CASE, CONTROL),
        classify={"others": ("svm",), "repeats": 2, "permutations": 3},
        biomarkers={"baselines": True},
        transfer={"random_panels": 1},
        compare=SMALL_GRID,
    )


@cache
def noise():
    """No difference between the groups, under the published preset, and a test cohort that shares nothing."""
    cohorts = {
        "ours": simulate(0, 12, 12, 30, 0.0),
        "theirs": simulate(1, 10, 10, 30, 0.0),
        "strangers": nameless(simulate(2, 10, 10, 30, 0.0, community=1)),
    }
    return run(
        cohorts,
        ("classify", "biomarkers", "transfer"),
        "published",
        origin="Simulated by mipgui.",
        classify={"others": ()},
        biomarkers={"runs": 2},
        transfer={"random_panels": 1},
    )


@cache
def one_feature():
    """Every analysis of a table with a single column, in a few samples."""
    whole = [simulate(seed, 5, 5, 30, 2.0) for seed in (0, 1)]
    commonest = [int(((whole[0].counts > 0).sum(axis=0) + (whole[1].counts > 0).sum(axis=0)).argmax())]
    cohorts = dict(zip(("ours", "theirs"), (each.take_features(commonest) for each in whole), strict=True))
    return run(cohorts, EVERY_ANALYSIS, transfer={"random_panels": 1}, compare=SMALL_GRID)


def whole(comparison):
    return Study((comparison,))


def answer_of(comparison):
    """From Classify on."""
    return answer([each for each in sections(comparison) if each.key not in ("explore", "taxa")])


@cache
def sections_of(study):
    return {section.key: section for section in sections(study)}


def exhibits_of(study):
    return {each.key: each for section in sections_of(study).values() for each in section.exhibits}
