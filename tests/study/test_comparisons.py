import json
from dataclasses import replace

import pytest
from statsmodels.stats.multitest import multipletests

from mipgui.analyses.classify import ClassifyOptions
from mipgui.analyses.registry import ANALYSES
from mipgui.cli import main
from mipgui.data.cohort import Source
from mipgui.data.simulation import simulate
from mipgui.design.choices import Choices
from mipgui.report.cohorts import data_section
from mipgui.report.results import report_sections
from mipgui.report.sections import study_answer
from mipgui.study.run import figures_of_merit, run_study
from mipgui.study.standings import standings
from mipgui.study.storage.saved import save_study
from mipgui.study.study import Study
from tests.simulated import SIMULATED_GROUPS, comparison_of, inline

QUICK = {"analyses": ("classify",), "options": {"classify": ClassifyOptions(others=(), repeats=1)}}


def with_p(monkeypatch, study, ps):
    """Give the comparisons, which are all signals, these p-values."""
    classify, p_of = (
        ANALYSES["classify"],
        {id(c.results["classify"]): p for c, p in zip(study.comparisons, ps, strict=True)},
    )
    doctored = replace(classify, finding=lambda result: replace(classify.finding(result), p=p_of[id(result)]))
    monkeypatch.setitem(ANALYSES, "classify", doctored)


@pytest.fixture(scope="module")
def three():
    first = comparison_of(simulate(0, 12, 12, 30, 3.0), **QUICK)
    seeded = [replace(first, name=f"Seed {n}", settings=replace(first.settings, seed=n)) for n in range(3)]
    return run_study(Study(tuple(seeded)), inline())


def test_a_signal_that_could_be_luck_among_several_is_none(three, monkeypatch):
    ps = [0.03, 0.001, 0.04]
    with_p(monkeypatch, three, ps)
    found = standings(three)
    assert [each.adjusted_p for each in found.values()] == pytest.approx(multipletests(ps, method="holm")[1])
    figures = figures_of_merit(three)
    assert [each["classify"]["signal"] for each in figures["comparisons"].values()] == [False, True, False]
    assert figures["classify"]["signal"] is False
    verdicts = {each.key: each.verdict for each in report_sections(three)}
    assert (verdicts["classify"], verdicts["comparison-2-classify"]) == ("lapsed", "signal")


def test_a_report_of_one_still_counts_those_left_out(three):
    hidden = replace(
        three,
        comparisons=(*(replace(c, reported=False) for c in three.comparisons[:2]), three.comparisons[2]),
    )
    assert "3 comparisons were run in this study, of which the report covers 1" in " ".join(
        study_answer(hidden)
    )
    assert not any(each.key == "classify" for each in report_sections(hidden))


def test_a_test_cohort_with_no_outcome_is_valid_and_tests_nothing():
    both = comparison_of(simulate(0, 6, 6, 20), simulate(1, 6, 6, 20))
    both = replace(
        both, settings=replace(both.settings, choices=(SIMULATED_GROUPS, Choices(definition=None)))
    )
    assert "transfer" not in both.settings.chosen and len(both.plan("classify").datasets) == 1
    assert len(both.datasets[1]) == 12 and both.records[1].samples is None
    assert "Nothing was tested in cohort 1" in data_section(both).summary[0]


def test_a_saved_study_gives_its_stored_results_unless_asked_again(three, tmp_path):
    finished = three.first.finished["classify"]
    marked = replace(
        finished, result=replace(finished.result, samples=replace(finished.result.samples, ids=("x",)))
    )
    save_study(Study((replace(three.first, finished={"classify": marked}),)), tmp_path / "a.mipgui")
    for flags, samples in (([], 1), (["--again"], 24)):
        out = tmp_path / f"out{samples}"
        assert (
            main(["run", str(tmp_path / "a.mipgui"), "-o", str(out), "--no-report", "--workers", "1", *flags])
            == 0
        )
        assert [each.name for each in out.glob("[!.]*")] == ["results.json"]
        assert json.loads((out / "results.json").read_text())["classify"]["samples"] == samples


def test_comparisons_share_the_results_that_their_difference_does_not_touch():
    first = comparison_of(simulate(0, 8, 8, 20), analyses=("taxa", "classify"))
    settings = first.settings.with_options("classify", ClassifyOptions(others=(), repeats=1))
    first = replace(first, settings=settings)
    second = replace(
        first, name="SVM", settings=settings.with_options("classify", ClassifyOptions("svm", ()))
    )
    one, other = run_study(Study((first, second)), inline()).comparisons
    assert other.results["taxa"] is one.results["taxa"]
    assert [each.results["classify"].headline.classifier for each in (one, other)] == ["recommended", "svm"]


def test_results_lapse_when_two_samples_files_swap_names():
    cohort = simulate(0, 4, 4, 20)

    def fingerprint(contents):
        sources = tuple(
            Source(f"{name}.tsv", sha, "") for name, sha in zip(cohort.samples, contents, strict=True)
        )
        return comparison_of(replace(cohort, sources=sources)).fingerprint("classify")

    assert fingerprint("abcdefgh") != fingerprint("hbcdefga")


def test_a_dataset_is_made_again_under_another_design():
    given = comparison_of(simulate(0, 12, 12, 30, batches=2)).inputs[0]
    choices = replace(SIMULATED_GROUPS, subject=None)
    proposed = given.dataset(choices)
    assert given.dataset(choices, proposed.open_points.settled) is proposed
    other = replace(proposed.open_points.settled, subject=("age",))
    assert given.dataset(choices, other).open_points.settled == other
