from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from mipgui.analyses.checks import run_checks
from mipgui.data.simulation import simulate
from mipgui.design.making import make_dataset
from mipgui.design.two_groups.suggestion import suggest_sides
from tests.outcomes import SEVERAL, dataset_for
from tests.simulated import SIMULATED_GROUPS
from tests.tables import lineage_of, real_cohort, shuffled, with_columns, with_counts

CLEAN = simulate(0, 30, 30, 100, batches=2)
IS_CASE = (CLEAN.metadata.diagnosis == "case").to_numpy()


def group(cohort, name="ours", **choices):
    return make_dataset(name, cohort, replace(SIMULATED_GROUPS, **choices))


def findings(grouped, others=(), is_test=False):
    return {check.key: check for check in run_checks(grouped, others, not is_test) if check.level != "ok"}


def remedy(cohort, key, others=(), **choices):
    """The fix of a check that fires, having seen that the fix quietens it."""
    check = findings(group(cohort, **choices), others)[key]
    after = findings(make_dataset("ours", cohort, check.fix), others)
    assert check.fix_label
    assert key not in after or (check.level, after[key].level) == ("warning", "note")
    return check.fix


def test_a_sound_study_raises_nothing():
    others = [group(simulate(seed, 10, 10, 100), f"test {seed}") for seed in (1, 2)]
    assert findings(group(CLEAN), others) == {}
    assert set(findings(group(CLEAN), others[:1])) == {"test_cohorts"}


def confounders(dataset):
    return [confounder.name for confounder in dataset.design.model.confounders]


def test_depth_is_thinned_only_where_the_gap_is_large():
    grouped = group(simulate(0, 60, 60, 50, depth=8000, case_depth=4000))
    totals = grouped.table.totals
    assert totals.max() == grouped.thinning.depth and np.mean(totals == totals.max()) > 0.85
    assert "sequenced apart" in findings(grouped)["depth"].text
    assert group(grouped.cohort, dismissed=("read depth",)).thinning is None
    assert group(simulate(0, 300, 300, 20, depth=8000, case_depth=10_000)).thinning is None


def test_a_batch_is_a_confounder_where_it_follows_the_groups():
    partly = group(simulate(0, 60, 60, 20, batches=2, confounding=0.6))
    (found,) = partly.design.model.confounders
    explained = np.corrcoef(partly.outcome.values, partly.cohort.metadata.run == "run2")[0, 1] ** 2
    assert found.share == pytest.approx(1 - (1 - explained) * 119 / 118)
    assert "unevenly" in findings(partly)["batch:run"].text
    wholly = group(simulate(0, 3, 3, 20, batches=2, confounding=1))
    assert wholly.design.confounded_with == ("run",)
    assert "is confounded with run" in findings(wholly)["batch:run"].text


def test_repeated_samples_do_not_make_chance_look_like_a_batch():
    cohort = simulate(0, 6, 6, 20, repeats=12)
    first_two = cohort.metadata.drop_duplicates("subject").groupby("diagnosis").subject.head(2)
    cohort = with_columns(
        cohort, run=(cohort.metadata.diagnosis == "case") ^ cohort.metadata.subject.isin(first_two)
    )
    assert confounders(group(cohort, batch=("run",))) == []
    assert confounders(group(cohort, batch=("run",), subject=())) == ["run"]


def test_each_column_that_goes_with_the_outcome_is_asked_about_by_itself():
    age = np.where(IS_CASE, 55, 40) + np.arange(60) % 25
    cohort = with_columns(CLEAN, age=age, pain=age[::-1] % 4 + 3 * IS_CASE, arm=np.where(IS_CASE, "A", "B"))
    assert remedy(cohort, "covariates:age").covariates == ("age",)
    asked = findings(group(cohort))["covariates:pain"]
    assert "may it follow" in asked.text and asked.other_fix.dismissed == ("pain",)
    assert "arm" in findings(group(cohort))["restated"].text
    (tested,) = (each for each in run_checks(group(cohort), is_discovery=False) if each.key == "covariates")
    assert tested.fix is None


def test_many_unrelated_columns_seldom_raise_an_alarm():
    rng = np.random.default_rng(0)
    cohort = with_columns(CLEAN, **{f"question{n}": rng.integers(0, 4, 60) for n in range(90)})
    assert not any(key.startswith("covariates") for key in findings(group(cohort)))


def test_too_few_cages_are_said_to_be():
    cohort = with_columns(CLEAN, cage=IS_CASE * 2 + np.arange(60) % 2)
    found = findings(group(cohort))
    assert "Too few cages" in found["batch:cage"].title and "subject" not in found


def test_stool_pooled_with_biopsies():
    cohort = with_columns(CLEAN, Material=["Stool", "Stool", "Biopsy"] * 20)
    assert remedy(cohort, "materials").keep == {"Material": ("Stool",)}


def test_duplicates_keep_one_unless_their_labels_disagree():
    cases, controls = np.flatnonzero(IS_CASE), np.flatnonzero(~IS_CASE)
    cohort = with_counts(CLEAN, [cases[1], controls[0]], CLEAN.counts.toarray()[[cases[0], cases[2]]])
    expected = {CLEAN.samples[row] for row in (cases[1], cases[2], controls[0])}
    assert set(remedy(cohort, "duplicates").exclude) == expected


def test_a_sample_in_two_cohorts_is_found_under_other_ids():
    other = simulate(1, 10, 10, 100, read_length=150, prefix="T")
    other = shuffled(with_counts(other, 3, CLEAN.counts.toarray()[8]))
    check = findings(group(CLEAN), [group(other, "theirs")], is_test=True)["duplicates:theirs"]
    assert check.fix.exclude == (CLEAN.samples[8],)


def test_shallow_is_relative_to_the_cohort():
    assert remedy(with_counts(CLEAN, 4, np.eye(100)[0] * 900), "shallow").exclude == (CLEAN.samples[4],)
    assert "shallow" not in findings(group(simulate(0, depth=300)))


def test_blanks_are_found_by_name_and_by_metadata():
    names = ("Blank1", "neg_ctrl_2", "ZymoMock", "Blanka", "control7", *CLEAN.samples[5:])
    kinds = ["stool"] * 59 + ["Negative control"]
    cohort = with_columns(replace(CLEAN, samples=names), kind=kinds, infection=["mock", "virus"] * 30)
    assert set(remedy(cohort, "blanks").exclude) == {"Blank1", "neg_ctrl_2", "ZymoMock", names[-1]}


def test_organelles():
    plastid = CLEAN.features[0]._replace(lineage=lineage_of("Bacteria;Cyanobacteria;C;Chloroplast"))
    cohort = replace(CLEAN, features=(plastid, *CLEAN.features[1:]))
    few, many = (
        replace(
            cohort, counts=csr_array(cohort.counts.toarray() * [times, *[1000] * (len(CLEAN.features) - 1)])
        )
        for times in (1, 100_000)
    )
    assert plastid in group(few).cohort.features and remedy(few, "organelles").drop_organelles
    assert plastid not in group(many).cohort.features
    kept = make_dataset("ours", many, findings(group(many))["organelles"].fix)
    assert plastid in kept.cohort.features and findings(kept)["organelles"].level == "warning"


@pytest.mark.parametrize(
    ("design", "key", "title"),
    [
        ({"cases": 1, "controls": 1}, "size", "Too few to analyse"),
        ({"cases": 9, "controls": 20}, "size", "Small groups"),
        ({"cases": 4, "controls": 4, "repeats": 5}, "size", "Small groups"),
        ({"cases": 10, "controls": 40}, "balance", "Lopsided groups"),
    ],
)
def test_small_or_lopsided_groups(design, key, title):
    assert findings(group(simulate(0, features=30, **design)))[key].title == title


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cd_contijoch", set()),
        ("cd_geversileum", set()),
        ("cd_ijaz", {"covariates:age"}),
        ("asd_david", {"covariates:sex"}),
    ],
)
def test_warnings_on_real_cohorts(shared, name, expected):
    cohort = real_cohort(shared, name)
    checks = run_checks(make_dataset(name, cohort, suggest_sides(cohort)))
    assert {check.key for check in checks if check.level == "warning"} == expected


@pytest.mark.parametrize(
    ("names", "said"),
    [
        (("control", "UC", "CD"), "UC for Crohn's and CD for colitis"),
        (("control", "Crohn's", "IBS"), "IBS for colitis"),
        (("control", "Crohn's", "colitis"), ""),
    ],
)
def test_groups_that_only_their_order_matches_are_pointed_out(names, said):
    theirs = dataset_for(replace(SEVERAL, definition=replace(SEVERAL.definition, group_names=names)), 1)
    checks = run_checks(theirs, [dataset_for(SEVERAL)], is_discovery=False)
    assert [said in each.text for each in checks if each.key == "group_names"] == [True] * bool(said)


def test_a_column_that_parts_a_small_studys_groups_is_named_among_many():
    cohort = simulate(0, 5, 5, 30)
    is_case = (cohort.metadata.diagnosis == "case").to_numpy()
    others = {
        f"trait {name}": np.random.default_rng(at).normal(size=10) for at, name in enumerate("abcdefgh")
    }
    found = findings(group(with_columns(cohort, drug=np.where(is_case, "yes", "no"), **others)))
    assert any("drug" in check.text for check in found.values())
