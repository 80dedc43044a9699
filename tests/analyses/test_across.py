from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from mipgui.analyses.analysis import Plan
from mipgui.analyses.cohorts import across, carry
from mipgui.analyses.cohorts.joint_panel import choose
from mipgui.analyses.scoring import JointPanelModel
from mipgui.data.lineage import Lineage
from mipgui.data.simulation import simulate
from mipgui.design.choices import Choices
from mipgui.design.dataset import Examples
from mipgui.design.many_groups.outcome import Groups
from mipgui.design.measurement.outcome import AsNumber
from mipgui.design.two_groups.outcome import Sides
from mipgui.preprocess.pipeline import make_pipeline
from mipgui.report.sections import answer, sections
from tests.simulated import comparison_of, design_of, finish, grouped, inline, planted_ids, relabelled
from tests.tables import table_of, with_columns

COHORTS = tuple(grouped(seed, 16, 16, effect=2, name=f"cohort {seed}") for seed in range(3))


def run(*datasets):
    return across.run(Plan(datasets), across.AcrossOptions(), inline())


def changed(dataset, **fields):
    features = tuple(each._replace(id=f"OTU{n}", **fields) for n, each in enumerate(dataset.cohort.features))
    return replace(dataset, cohort=replace(dataset.cohort, features=features))


@cache
def honest():
    return run(*COHORTS)


@cache
def swapped():
    return run(*COHORTS[:2], relabelled(COHORTS[2], ~COHORTS[2].outcome.values))


def test_a_model_is_fitted_once_for_all_cohorts_that_share_the_same_features(monkeypatch):
    trials = [
        carry.Trial.of(COHORTS[0], test, np.zeros(len(test), bool))
        for test in (*COHORTS[1:], changed(COHORTS[1], sequence=""))
    ]
    separately, fitted = [trial.carry(0) for trial in trials], []
    monkeypatch.setattr(carry, "make_pipeline", lambda *given: fitted.append(given) or make_pipeline(*given))
    together = carry.carry_all(trials, 0)
    assert len(fitted) == 2
    for trial, alone in zip(trials, separately, strict=True):
        assert together[trial].scores == pytest.approx(alone.scores, abs=1e-12)
        assert together[trial].spread == alone.spread


def test_a_shared_difference_holds_in_every_cohort():
    result = honest()
    assert result.joint.signal and result.panel.tested.signal
    assert result.joint.mean.value == pytest.approx(
        np.mean([each.estimate.value for each in result.left_out])
    )
    assert result.joint.mean.value >= result.single_mean
    markers = planted_ids()
    genera = {f.lineage.taxon: markers[f.id] for f in COHORTS[0].cohort.features if f.id in markers}
    assert result.meta.replicating
    assert all(genera[each.taxon.lineage.taxon] == (each.effect > 0) for each in result.meta.replicating)
    assert all(genera[each.taxon.lineage.taxon] == each.higher_in for each in result.panel.members[:3])


def test_a_left_out_cohorts_labels_change_none_of_its_scores():
    for one, other in ((honest().joint, swapped().joint), (honest().panel.tested, swapped().panel.tested)):
        scores = [[each.headline.details.scores for each in joint.cohorts] for joint in (one, other)]
        assert scores[0][2] == scores[1][2]
        assert scores[0][0] != scores[1][0]


def test_the_panel_scores_a_new_sample_alike_alone_and_among_others():
    new = grouped(7, effect=2, read_length=100)
    table = new.examples.table
    model = JointPanelModel.of(COHORTS, honest().panel, 0)
    scores = model.scores(table)
    assert np.mean((scores > 0.5) == new.outcome.values) > 0.8
    alone = table.take_samples(np.array([3])).take_features(np.flatnonzero(table.dense()[3]))
    assert model.scores(alone) == pytest.approx(scores[3], abs=1e-12)


def test_a_swapped_cohort_stands_out():
    high = [[cell.estimate.value > 0.5 for cell in row] for row in swapped().matrix]
    assert high == [[True, True, False], [True, True, False], [False, False, True]]
    assert swapped().left_out[2].looks_swapped and not swapped().joint.signal
    assert not swapped().meta.replicating


def test_a_taxon_that_marks_a_cohort_rich_in_cases_is_not_chosen():
    rng, cohorts = np.random.default_rng(0), []
    for cases in (12, 48):
        is_case = np.arange(60) < cases
        counts = rng.lognormal(4, 1, (60, 40))
        counts[:, :3] *= np.where(is_case, 4, 1)[:, None]
        counts[:, 3:6] *= 1 if cases > 30 else 0
        cohorts.append(Examples(table_of(counts), design_of(is_case)))
    assert set(choose(cohorts, 3, 0)) == {0, 1, 2}


def test_a_copy_of_a_cohort_counts_once():
    result = run(*COHORTS[:2], replace(COHORTS[1], name="again"))
    assert result.joint.counted == result.meta.cohorts == ("cohort 0", "cohort 1")


def test_cohorts_are_matched_pair_by_pair_and_one_with_nothing_to_match_spoils_nothing():
    named, bare = changed(COHORTS[1], sequence=""), changed(COHORTS[2], sequence="", lineage=Lineage())
    result = run(COHORTS[0], named, bare)
    assert [pair.by for pair in result.overview.pairs if pair.works] == ["taxon"]
    assert result.joint.counted == ("cohort 0", "cohort 1") and "0%" in result.left_out[2].refusal
    assert result.panel is None and result.meta.cohorts == result.joint.counted


def test_it_is_on_from_three_cohorts_and_shares_of_cases_are_no_signal():
    cohorts = [
        simulate(seed, cases, 40 - cases, 30, 0.0, batch_effect=2) for seed, cases in enumerate((8, 20, 32))
    ]
    assert "across" in comparison_of(*cohorts).settings.chosen
    assert "across" not in comparison_of(*cohorts[:2]).settings.chosen
    text = answer(sections(finish(comparison_of(*cohorts, analyses=("across",)))))[0]
    assert "no reliable signal" in text and "No single taxon replicates" in text


def test_a_cohort_named_only_to_its_phyla_does_not_coarsen_the_others():
    features = tuple(
        each._replace(lineage=each.lineage.down_to("phylum")) for each in COHORTS[2].cohort.features
    )
    result = run(*COHORTS[:2], replace(COHORTS[2], cohort=replace(COHORTS[2].cohort, features=features)))
    assert (result.meta.rank, result.meta.cohorts) == ("genus", ("cohort 0", "cohort 1"))


def with_outcome(cohorts, choices, *more):
    comparison = comparison_of(*cohorts, analyses=(*more, "transfer", "across"))
    return finish(replace(comparison, settings=replace(comparison.settings, choices=choices)))


def test_a_number_is_predicted_in_each_left_out_cohort():
    rng = np.random.default_rng(0)
    cohorts = [
        with_columns(c.cohort, pH=np.round(5 + c.outcome.values + rng.normal(0, 0.2, len(c)), 2))
        for c in COHORTS
    ]
    comparison = with_outcome(cohorts, (Choices("pH", AsNumber(True)),) * 3)
    result = comparison.results["across"]
    assert result.figures_of_merit()["r2_low"] > 0 and result.panel.tested.mean.value > 0.3
    assert result.meta.replicating and result.meta.contrasts == ("high pH",)
    assert "mean R²" in answer(sections(comparison))[1]
    assert not any(each.unadjusted for each in comparison.results["transfer"].cohorts)


def test_a_cohort_that_lacks_one_of_three_groups_is_scored_but_trains_nothing_for_three():
    def staged(dataset):
        late = dataset.outcome.values & (np.arange(len(dataset)) % 2 == 0)
        return with_columns(
            dataset.cohort, stage=np.where(late, "late", np.where(dataset.outcome.values, "early", "none"))
        )

    three, two = (
        Choices("stage", Groups(("none", "early", "late"))),
        Choices("stage", Sides(("late",), ("none",))),
    )
    comparison = with_outcome([staged(each) for each in COHORTS], (three, three, two), "biomarkers")
    result = comparison.results["across"]
    assert [each.trainers for each in result.joint.cohorts] == [
        ("cohort 1",),
        ("cohort 0",),
        ("cohort 0", "cohort 1"),
    ]
    assert result.left_out[2].estimate.value > 0.8 and result.meta.contrasts == ("early", "late")
    assert comparison.results["transfer"].cohorts[1].samples.names == ("none", "late")
    assert len(answer(sections(comparison))) >= 2
