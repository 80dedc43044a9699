"""The design is proposed from simulated counts, under names that say nothing."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from mipgui.data.cohort import Cohort
from mipgui.design.choices import Choices
from mipgui.design.evidence.likeness import PairSimilarity, similarity
from mipgui.design.evidence.overlap import find_overlap
from mipgui.design.evidence.search import propose
from mipgui.design.evidence.values import restates
from mipgui.design.many_groups.outcome import of_groups
from mipgui.stats.implied_reads import as_reads
from tests.tables import features_of, with_columns

FEATURES = 500
ROWS = np.arange(48)
ILL = ROWS // 24


def marks(codes, size, seed=1):
    """A shift of every feature's log abundance for each code."""
    return np.random.default_rng(seed).normal(0, size, (codes.max() + 1, FEATURES))[codes]


def trend(values, size):
    return np.outer(values / values.std(), np.random.default_rng(2).normal(0, size, FEATURES))


def cohort_with(shifts, names=None, reads=3000, **columns):
    random = np.random.default_rng(0)
    shares = np.exp(random.normal(0, 1.5, FEATURES) + random.normal(0, 1, shifts.shape) + shifts)
    counts = random.multinomial(reads, shares / shares.sum(axis=1, keepdims=True))
    names = tuple(names or (f"x{each}" for each in random.choice(10**6, len(counts), replace=False)))
    cohort = Cohort(csr_array(counts * 1.0), names, features_of([""] * FEATURES), pd.DataFrame(index=names))
    return with_columns(cohort, **columns)


def find_design(cohort, strata, **choices):
    """The proposal, with every doubt read cautiously."""
    names = [f"group {stratum}" for stratum in range(strata.max() + 1)]
    outcome = of_groups("outcome", names, strata) if strata.any() else None
    cohort = with_columns(cohort, outcome=np.array(names)[strata])
    proposal = propose(cohort, outcome, Choices("outcome", **choices))
    for doubt in proposal.doubts:
        proposal = proposal if doubt.overruled else proposal.with_role(doubt.about, doubt.cautious)
    return proposal


def roles(cohort, strata=ILL, **choices):
    return {
        source: role
        for source, role in find_design(cohort, strata, **choices).roles.items()
        if role != "none"
    }


def test_the_similarity_is_the_cosine_that_the_docs_give():
    counts = cohort_with(marks(ROWS, 1)).counts.toarray()
    logs = np.log1p(1e4 * counts / counts.sum(axis=1, keepdims=True))[:, (counts > 0).sum(axis=0) > 1]
    scaled = (logs - logs.mean(axis=0)) / np.sqrt(logs.std(axis=0))
    assert similarity(csr_array(counts)) == pytest.approx(np.corrcoef(scaled), abs=1e-5)


def test_the_p_value_of_a_column_holds_its_level_although_the_groups_differ():
    likeness = PairSimilarity(similarity(cohort_with(marks(ILL, 1)).counts), ILL, ROWS)
    random = np.random.default_rng(0)
    ps = np.array([likeness.sharing(3 * ILL + random.integers(3, size=48)).within().p for _ in range(200)])
    assert 4 <= np.sum(ps <= 0.05) <= 18


@pytest.mark.parametrize("pattern", ["P{0}_d{1}", "{1}-{0}", "{0}{1}", "Maus {0} ({1})", "{0}.{1}.lib{2}"])
def test_visits_are_found_by_their_names(pattern):
    names = [pattern.format(10 + row // 4, row % 4, 997 * row % 101) for row in ROWS]
    found = find_design(cohort_with(marks(ROWS // 4, 0.4), names), ILL)
    assert restates(found.units, ROWS // 4) and found.sources("subject") == ["sample names"]


@pytest.mark.parametrize("strata", [ILL, ROWS * 0, ROWS // 16])
def test_repeats_are_found_by_likeness_alone_for_any_outcome(strata):
    units = find_design(cohort_with(marks(ROWS // 2, 1.5)), strata).units
    assert list(units[::2]) == list(units[1::2]) and len(set(units)) >= 20


def test_small_groups_that_a_treatment_made_alike_are_no_repeats():
    assert roles(cohort_with(marks(ROWS // 6, 1.5)), ROWS // 6) == {}


@pytest.mark.parametrize(
    "cells",
    [ROWS // 6, ROWS % 24 // 6 + 1, np.array(list("ABCD"))[ROWS % 24 // 6], [f"箱{r // 6}" for r in ROWS]],
)
def test_cages_are_found_under_any_name_and_numbering(cells):
    found = find_design(cohort_with(marks(ROWS // 6, 0.4), x=cells), ILL)
    assert restates(found.units, ROWS // 6) and found.sources("subject", "renumbered") == ["x"]


def test_a_chosen_cage_column_may_be_numbered_in_each_group_too():
    cohort = cohort_with(marks(ROWS // 6, 0.4), x=ROWS % 24 // 6 + 1)
    assert restates(find_design(cohort, ILL, subject=("x",)).units, ROWS // 6)


def test_mice_are_gathered_into_their_cages_and_their_schedule_is_the_time():
    mouse, cage = ROWS // 3, ROWS // 6
    cohort = cohort_with(marks(mouse, 0.8) + marks(cage, 0.6, 3), a=mouse, b=cage, c=ROWS % 3 * 7)
    assert roles(cohort) == {"a": "subject", "b": "subject", "c": "time"}


def test_a_subject_that_the_user_unticks_does_not_return_as_a_batch():
    cohort = cohort_with(marks(ROWS // 6, 1), x=ROWS // 6)
    assert roles(cohort, np.roll(ILL, 1), subject=()) == {}


def test_pairs_across_the_groups_are_units():
    assert restates(find_design(cohort_with(marks(ROWS % 24, 0.5), x=ROWS % 24), ILL).units, ROWS % 24)


def test_names_and_look_alikes_never_overrule_a_column_of_animals():
    names = [f"M{row // 4}_{row % 4}" for row in ROWS]
    assert len(set(find_design(cohort_with(marks(ROWS // 4, 1.5), names, rat=ROWS), ILL).units)) == 48


def test_a_likeness_that_is_sure_but_slight_is_nothing():
    rows = np.arange(400)
    cohort = cohort_with(marks(rows % 8, 0.08), x=[f"k{row % 8}" for row in rows])
    excess = PairSimilarity(similarity(cohort.counts), rows // 200, rows).sharing(rows % 8).overall()
    assert excess.p < 0.05 and roles(cohort, rows // 200) == {}


@pytest.mark.parametrize("cells", [["chow", "fat"], ["0", "1"], ["low", "middle", "high"]])
def test_a_column_that_the_sheet_crosses_with_the_outcome_is_a_second_factor(cells):
    diet = ROWS % len(cells)
    assert roles(cohort_with(marks(diet, 0.5), mouse=ROWS, x=np.array(cells)[diet])) == {
        "mouse": "subject",
        "x": "factor",
    }


def test_the_second_factor_is_taken_out_of_a_combined_column():
    cells = [
        f"{'KO' if ill else 'WT'}_{'HFD' if row % 2 else 'ND'}" for ill, row in zip(ILL, ROWS, strict=True)
    ]
    found = find_design(cohort_with(marks(ROWS % 2, 0.5), x=cells), ILL)
    assert found.roles == {"x": "factor"} and found.variable("x").levels == ("HFD", "ND")


SCORE = np.where(ILL, 5 + ROWS * 7 % 11, ROWS % 3)
SUBTYPE = ILL * (1 + ROWS % 3)


@pytest.mark.parametrize(
    ("cells", "shifts"),
    [
        (SCORE, trend(SCORE, 0.8)),
        (20 + ROWS * 5 % 24 // 2, trend(ROWS * 5 % 24 // 2, 0.6)),
        (np.array(["keine", "Ileum", "Kolon", "beide"])[SUBTYPE], marks(SUBTYPE, 0.4)),
        (np.array(["", "L1", "L2", "L3"])[SUBTYPE], marks(SUBTYPE, 0.4)),
        (SUBTYPE, marks(SUBTYPE, 0.4)),
        (np.array(["m", "w"])[ROWS % 2], marks(ROWS % 2, 0.4)),
        (np.array(["gesund", "Morbus Crohn"])[ILL], marks(ILL, 0.4)),
    ],
    ids=["severity", "age", "site", "classes", "stage", "sex", "diagnosis"],
)
def test_what_describes_people_is_never_taken_for_a_batch_unasked(cells, shifts):
    found = find_design(cohort_with(shifts + marks(ILL, 0.3, 4), x=cells), ILL)
    assert found.roles.get("x", "factor") == "factor" or ("x",) in [doubt.about for doubt in found.doubts]


@pytest.mark.parametrize(
    "values",
    [["control_school", "outcome_clinic"], ["unrelatedControl", "outcome_AZ"], ["outcome_1", "outcome_2"]],
)
def test_values_that_echo_the_outcome_s_heading_may_still_be_places(values):
    found = find_design(cohort_with(marks(ILL, 0.3), x=np.array(values)[ILL]), ILL)
    assert [doubt.about for doubt in found.doubts] == [("x",)]


def test_plots_are_asked_about_before_the_blocks_that_hold_them():
    block, plot = ROWS % 24 // 3, ROWS // 3
    found = find_design(
        cohort_with(marks(block, 0.8) + marks(plot, 0.5, 3), a=block + 11, b=plot * 7 + 101), ILL
    )
    assert found.doubts[0].about == ("b",)


def test_of_two_columns_that_make_the_same_pairs_the_id_is_named():
    pair = ROWS % 24
    assert roles(cohort_with(marks(pair, 0.8), a=20 + pair * 7 % 24 * 2, b=pair + 1)) == {"b": "subject"}


def test_with_no_outcome_a_grouping_in_words_is_left_to_be_the_outcome():
    cohort = cohort_with(marks(ROWS // 12, 1), x=np.array(["gut", "palm", "soil", "tongue"])[ROWS // 12])
    assert "x" not in roles(cohort, ROWS * 0)


MOSTLY = ILL ^ (ROWS % 6 == 0)


@pytest.mark.parametrize(
    ("cells", "batch"),
    [
        (np.array(["Ijaz", "Zhou"])[ILL], ILL),
        (np.array(["Nord", "Süd"])[MOSTLY], MOSTLY),
        (np.array(["01.03.2019", "11.06.2021"])[ILL], ILL),
        (np.array(["März 2019", "Juni 2021"])[ILL], ILL),
        (np.array(["PRJEB1", "PRJNA2", "PRJNA3"])[ILL * (1 + ROWS % 2)], ILL),
        (pd.date_range("2020-01-01", periods=48, freq="9D").strftime("%Y-%m-%d"), ILL),
    ],
)
def test_a_batch_is_asked_about_under_any_name(cells, batch):
    cohort = cohort_with(marks(batch, 0.3), x=cells)
    assert roles(cohort) == {"x": "batch"}
    assert roles(cohort, dismissed=("x",)) == {}


@pytest.mark.parametrize("name", ["kit", "kit_type", "Kit used", "freezer_group", "Gefrierschrank", "type"])
def test_no_name_switches_a_test_off(name):
    assert roles(cohort_with(marks(MOSTLY, 0.3), **{name: np.array(["A1", "B7"])[MOSTLY]})) == {name: "batch"}


def test_tables_that_were_rarefied_apart_are_asked_about():
    assert roles(cohort_with(marks(ROWS, 0), reads=2000 + 8000 * ILL)) == {"rarefied depth": "batch"}
    assert roles(cohort_with(marks(ROWS, 0), reads=2000 + 8000 * ILL + 7 * ROWS)) == {}


def test_count_tables_and_runs_that_share_no_feature_are_batches():
    cohort = cohort_with(marks(ROWS, 0))
    assert roles(replace(cohort, tables=tuple(f"{each}.tsv" for each in ILL))) == {"count table": "batch"}
    assert roles(replace(cohort, tables=cohort.samples)) == {}
    apart = csr_array(cohort.counts.toarray() * (np.arange(FEATURES) % 2 == ILL[:, None]))
    assert roles(replace(cohort, counts=apart)) == {"feature set": "batch"}


@pytest.mark.parametrize(("total", "digits"), [(1, 6), (1e6, 0)])
def test_depth_is_read_off_rescaled_counts_even_without_singletons(total, digits):
    cohort = cohort_with(marks(ROWS, 0), reads=2000 + 300 * ROWS)
    counts = cohort.counts.toarray()
    counts[counts < 3] = 0
    shares = csr_array((total * counts / counts.sum(axis=1, keepdims=True)).round(digits))
    assert as_reads(shares).sum(axis=1) == pytest.approx(counts.sum(axis=1), rel=0.01)


def test_rarefied_and_renamed_copies_are_told_from_new_samples():
    everyone = cohort_with(marks(ROWS, 1))
    test = everyone.take_samples(ROWS[20:])
    thinned = np.random.default_rng(0).binomial(test.counts.toarray().astype(int), 0.2) * 1.0
    test = replace(test, counts=csr_array(thinned), samples=tuple(f"t{row}" for row in ROWS[20:]))
    assert list(find_overlap(test, everyone.take_samples(ROWS[:30]), np.zeros(58, int)).known) == list(
        ROWS[20:] < 30
    )
    assert not find_overlap(test, everyone.take_samples(ROWS[:20]), np.zeros(48, int)).known.any()


def test_two_studies_that_number_their_samples_alike_share_no_subject():
    both = cohort_with(marks(np.tile(ILL, 2), 1))
    one, other = (
        replace(both.take_samples(ROWS + start), samples=tuple(f"S{row}" for row in ROWS))
        for start in (0, 48)
    )
    assert not find_overlap(one, other, np.tile(ILL, 2)).known.any()


@pytest.mark.parametrize("samples", [1, 2, 3, 13])
def test_tiny_and_featureless_cohorts_have_a_design(samples):
    cohort = cohort_with(marks(ROWS, 0), x=ROWS // 2, y=[""] * 48).take_samples(ROWS[:samples])
    for each in (cohort, cohort.take_features([0])):
        assert len(find_design(each, ROWS[:samples] % 2).units) == samples


@pytest.mark.parametrize(
    ("values", "is_asked"),
    [
        (["Well_school", "PD_clinic"], True),
        (["Well Boston", "PD Lyon"], True),
        (["Well", "PD_early"], False),
        (["Well_stool", "PD_stool"], False),
    ],
)
def test_values_that_hold_the_groups_names_are_asked_about_if_each_adds_its_own_word(values, is_asked):
    columns = {"x": np.array(values)[ILL], "state": np.array(["Well", "PD"])[ILL]}
    cohort = cohort_with(marks(ILL, 0.3), **columns)
    found = propose(cohort, of_groups("state", ["Well", "PD"], ILL), Choices("state"))
    assert [doubt.about for doubt in found.doubts] == ([("x",)] if is_asked else [])
