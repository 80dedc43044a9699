"""Three or more groups and numbers: how a column becomes each, and what cohorts have in common."""

import numpy as np
import pytest

from mipgui.data.variables import variable_of
from mipgui.design.common import common_outcomes, paired_by_order
from mipgui.design.many_groups.outcome import Groups, ManyGroups, of_groups
from mipgui.design.measurement.outcome import AsNumber, Measurement, Threshold
from mipgui.design.suggestion import definitions_for
from mipgui.design.two_groups.outcome import Sides, TwoGroups
from mipgui.errors import InputError
from mipgui.study.study_file import parse_study, study_text
from mipgui.study.toml_values import parse_toml


def outcome_of(definition, cells):
    variable = variable_of("x", cells.split())
    definition.check(variable)
    return definition.outcome(variable.take(definition.covers(variable)))


def test_groups_are_ordered_pooled_and_named_whatever_their_spelling():
    outcome = outcome_of(Groups(("c", ("A", "d"), "b"), ("", "early", "")), "a b c d e c NA")
    assert (outcome.names, outcome.values.tolist()) == (("c", "early", "b"), [1, 2, 0, 1, 0])
    assert outcome.matrix.tolist() == [[1, 0], [0, 1], [0, 0], [1, 0], [0, 0]]


def test_two_groups_are_two_groups_however_they_are_written():
    outcome = outcome_of(Groups(("b", "a")), "a b c")
    assert isinstance(outcome, TwoGroups) and outcome.values.tolist() == [True, False]


def test_a_cohort_may_lack_a_listed_group_but_a_misspelling_is_refused():
    assert outcome_of(Groups(("ok", "mild", "severe")), "ok severe ok").names == ("ok", "severe")
    with pytest.raises(InputError, match="no sample has 'mlid'"):
        outcome_of(Groups(("ok", "mlid", "severe")), "ok mild severe")


@pytest.mark.parametrize(
    ("definition", "cells", "message"),
    [
        (Groups(("a", "b", ("c", "A"))), "a b c", "listed twice"),
        (Groups(("a",)), "a b c", "from 2 to 10 groups"),
        (Groups(("a", "b", "c"), ("x", "y")), "a b c", "3 groups but 2 names"),
        (Groups(("a", "b", "c"), ("b", "", "")), "a b c", "same name"),
        (AsNumber(True), "low 4 high", "does not hold numbers. It has values such as high"),
        (AsNumber(True), "2020-01-01 2021-03-04", "does not hold numbers"),
        (AsNumber(True), "4 4.0 NA", "does not vary"),
        (Threshold(4), "4 5 6", "every sample on one side"),
    ],
)
def test_a_definition_that_does_not_fit_says_why(definition, cells, message):
    with pytest.raises(InputError, match=message):
        outcome_of(definition, cells)


def test_a_number_is_used_whole_or_cut():
    assert outcome_of(AsNumber(True), "4,5 NA 7 5").values.tolist() == [4.5, 7, 5]
    cut = outcome_of(Threshold(5), "4,5 NA 7 5")
    assert (cut.names, cut.values.tolist()) == (("x below 5", "x 5 or more"), [False, True, True])


def test_the_halves_of_a_number_never_part_equal_values():
    assert Measurement.of("x", np.array([0, 0, 0, 0, 0, 2, 9.0])).sizes.tolist() == [5, 2]
    assert Measurement.of("x", np.array([1, 2, 3, 3, 3, 3, 3.0])).sizes.tolist() == [2, 5]


def test_only_a_wild_value_is_tamed():
    values = np.random.default_rng(0).normal(6, 0.5, 40)
    np.testing.assert_array_equal(Measurement.of("x", values).tamed, values)
    slipped = Measurement.of("x", np.r_[values, 65, -999]).tamed
    np.testing.assert_array_equal(slipped, np.r_[values, values.max(), values.min()])


def test_a_feature_marks_the_group_that_stands_apart():
    outcome = ManyGroups("x", ("a", "b", "c"), np.arange(12) % 3)
    level = np.arange(12) / 100
    assert outcome.stands_out(level + (outcome.values == 1)) == (1, True)
    assert outcome.stands_out(level - (outcome.values == 2)) == (2, False)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("CD healthy UC " * 3 + "unsure", Groups(("healthy", "CD", "UC"))),
        ("day14 day7 day1 " * 3, Groups(("day1", "day7", "day14"))),
        ("healthy CD UC " * 30 + "unsure " * 4, Groups(("healthy", "CD", "UC"))),
        ("low high none " * 3, Groups(("none", "high", "low"))),
        ("1 2 3 " * 3, Groups(("1", "2", "3"))),
        ("ill healthy " * 3, Sides(("ill",), ("healthy",))),
        ("4 4.5 5 " * 3, AsNumber(True)),
        ("0 1 2 3 4 5 " * 3, AsNumber(True)),
    ],
)
def test_the_kind_is_suggested(cells, expected):
    assert definitions_for(variable_of("x", cells.split()))[0] == expected


def groups(*names):
    return of_groups("x", names, np.arange(6) % len(names))


@pytest.mark.parametrize(
    ("other", "first_labels", "other_labels"),
    [
        (groups("uc", "normal", "CD"), "normal cd uc normal cd uc", "uc normal CD uc normal CD"),
        (groups("normal", "uc"), "normal uc normal uc", "normal uc normal uc normal uc"),
        (groups("control", "uc"), "normal uc normal uc", "control uc control uc control uc"),
        (groups("gesund", "MC", "CU"), "normal cd uc normal cd uc", "gesund MC CU gesund MC CU"),
    ],
)
def test_cohorts_are_compared_in_the_groups_that_they_share(other, first_labels, other_labels):
    (rows, first), (_, second) = common_outcomes([groups("normal", "cd", "uc"), other])
    assert (first.labels, second.labels) == (first_labels.split(), other_labels.split())
    assert rows.sum() == len(first) and first.kind == second.kind
    if "gesund" not in second.names:
        assert [name.lower() for name in second.names[1:]] == list(first.names[1:])


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (groups("normal", "ill"), "cannot be matched"),
        (groups("polyp", "uc"), "cannot be matched"),
        (Measurement.of("pH", np.arange(6.0)), "is a number"),
    ],
)
def test_a_group_is_never_guessed(other, message):
    with pytest.raises(InputError, match=message):
        common_outcomes([groups("normal", "cd", "uc"), other])


LISTED = Groups(("healthy", "CD", "UC", "IBS"))


def test_cohorts_with_one_list_of_groups_share_only_those_that_both_hold():
    outcomes = [outcome_of(LISTED, cells) for cells in ("healthy CD UC", "healthy CD IBS")]
    assert [outcome.names for _, outcome in common_outcomes(outcomes)] == [("healthy", "CD")] * 2
    assert not paired_by_order(*outcomes)


@pytest.mark.parametrize("cells", ["CD UC", "healthy UC", "UC IBS"])
def test_two_listed_groups_are_not_taken_for_two_others(cells):
    with pytest.raises(InputError, match="fewer than two groups in common"):
        common_outcomes([outcome_of(LISTED, "healthy CD"), outcome_of(LISTED, cells)])


@pytest.mark.parametrize(
    ("first", "other", "doubted"),
    [
        ("healthy CD UC", "healthy CD IBS", [("UC", "IBS")]),
        ("healthy CD UC", "control CD UC", []),
        ("healthy CD", "CD UC", [("healthy", "CD"), ("CD", "UC")]),
        ("healthy CD", "control Crohn", []),
    ],
)
def test_groups_that_only_their_order_matches_are_doubted(first, other, doubted):
    assert paired_by_order(groups(*first.split()), groups(*other.split())) == doubted


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (
            'groups = ["a", ["b", "c"], 4]\ngroup_names = ["x", "y", "z"]',
            Groups(("a", ("b", "c"), 4), tuple("xyz")),
        ),
        ("groups = [0, 0.5, 2]", Groups((0, 0.5, 2))),
        ("numeric = true", AsNumber(True)),
        ("threshold = 5", Threshold(5.0)),
        ("threshold = 0", Threshold(0.0)),
    ],
)
def test_a_study_file_keeps_each_definition(keys, expected):
    study = parse_study(parse_toml(f'[[cohort]]\nfiles = ["f"]\noutcome = "x"\n{keys}', ""), "")
    again = parse_study(parse_toml(study_text(study), ""), "")
    assert (
        study.first.settings.choices[0].definition == again.first.settings.choices[0].definition == expected
    )
