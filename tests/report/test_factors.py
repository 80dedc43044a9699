"""What is said and offered of two factors, chosen comparisons and time."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from benchmarks.made_factors import cohort_of, crossed_sheet, experiment
from mipgui.analyses.checks import run_checks
from mipgui.design.choices import Choices
from mipgui.design.making import make_dataset
from mipgui.design.many_groups.outcome import Groups
from mipgui.design.suggestion import definitions_for
from mipgui.figures.style import LIGHT
from mipgui.report.methods import methods_text
from mipgui.report.sections import sections
from mipgui.study.appearance import FigureEdits
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.comparison import Comparison
from mipgui.study.inputs import Input
from mipgui.study.settings import Settings
from tests.analyses.test_contrasts import planted, two_factors
from tests.simulated import finish


def reported(dataset):
    settings = Settings(choices=(dataset.choices,), analyses=("explore", "taxa"))
    comparison = finish(Comparison((Input(CohortSettings("ours"), dataset.cohort),), settings))
    return {section.key: section for section in sections(comparison)}, methods_text(comparison)


def exhibit(section, key):
    return next(each for each in section.exhibits if each.key == key)


def test_an_interaction_is_said_with_the_level_in_which_the_effect_lies():
    sheet = crossed_sheet(8)
    both = (sheet["genotype"] == "KO") & (sheet["diet"] == "HFD")
    made, methods = reported(experiment(planted(sheet, both), sheet, factor="diet"))
    explored, by_taxon = made["explore"].summary[0], made["taxa"].summary[0]
    assert "The effect of genotype depends on diet" in explored
    assert "it is found where diet is HFD" in explored and "but not where diet is chow" in explored
    assert "higher in genotype = KO where diet is HFD" in by_taxon
    assert "For 3 features, the effect of genotype depends on diet" in by_taxon
    assert "The two interact" in made["explore"].card.sentence
    assert "type II" in methods and "time" not in made


def test_the_outcome_is_not_credited_with_the_effect_of_the_factor():
    sheet = crossed_sheet([10, 5, 5, 10])
    made, _ = reported(experiment(planted(sheet, sheet["diet"] == "HFD"), sheet, factor="diet"))
    assert "No overall difference in composition was found by genotype" in made["explore"].summary[0]
    assert "composition differs with diet" in made["explore"].summary[0]
    assert made["taxa"].card.number == "0" and "3 features differ with diet" in made["taxa"].summary[0]


@pytest.mark.parametrize(
    ("measures", "said"),
    [
        (("richness",), "The dots and the tests are at"),
        (("shannon",), "The dots use all reads"),
        (("richness", "shannon"), "but the dots of Shannon use all reads"),
    ],
)
def test_a_caption_names_only_the_measures_that_are_drawn(measures, said):
    figure = exhibit(reported(two_factors())[0]["explore"], "explore-1-diversity")
    caption = figure.edited(FigureEdits(measures=measures)).caption
    assert said in caption and "Simpson" not in caption and "Chao1" not in caption


def test_a_caption_explains_an_interaction_only_where_one_is_drawn():
    figure = exhibit(reported(two_factors())[0]["taxa"], "taxa-effects")
    explained = []
    for count in (1, 20):
        drawn = figure.edited(FigureEdits(taxa=count))
        has_one = any("interaction" in text.get_text() for text in drawn.draw(LIGHT).findobj(Text))
        assert ("For an interaction" in drawn.caption) == has_one
        explained.append(has_one)
    assert explained == [False, True]


def test_the_table_names_what_moves_each_taxon():
    table = exhibit(reported(two_factors())[0]["taxa"], "taxa-factors").numbers.set_index("Id")
    assert table.loc[["f000", "f003", "f006", "f020"], "Moved by"].tolist() == [
        "genotype",
        "diet",
        "genotype, diet, genotype × diet",
        "",
    ]


def test_the_chosen_comparisons_are_said_and_tabled():
    sheet = crossed_sheet(5, 3)
    made, methods = reported(experiment(planted(sheet, sheet["genotype"] == "KI"), sheet, "reference"))
    assert "Allowing for 2 pairs of groups, composition differs in KI vs WT." in made["explore"].summary[0]
    assert "0 in KO vs WT, 3 in KI vs WT" in made["taxa"].summary[0]
    assert set(exhibit(made["explore"], "explore-1-comparisons").numbers["df"]) == {"1, 18"}
    assert exhibit(made["taxa"], "taxa-comparisons").numbers["Differs in"][0] == "KI vs WT"
    assert "2 pairs of groups" in methods


@pytest.mark.parametrize(("apart", "badge"), [(0, "Changes over time"), (1, "Groups change differently")])
def test_time_has_a_card_and_figures_of_its_own(apart, badge):
    sheet = crossed_sheet(4).assign(mouse=range(16)).merge(pd.DataFrame({"week": [0, 1, 2]}), how="cross")
    late = sheet["week"] / 2
    reads = planted(sheet, late, apart * late * (sheet["genotype"] == "KO"))
    reads[0] = np.random.default_rng(0).binomial(reads[0], 0.01)
    time = reported(experiment(reads, sheet, time="week", subject=("mouse",)))[0]["time"]
    assert (time.card.question, time.card.badge) == ("What happens over week?", badge)
    for key in (time.card.figure, "explore-1-composition-over-time"):
        means = [line.get_ydata() for axes in exhibit(time, key).draw(LIGHT).axes for line in axes.lines]
        assert sum(len(mean) == 3 and np.isfinite(mean).all() for mean in means) >= 6


def offered(names, **columns):
    """The designs that one click gives, once a column of these groups is chosen as the outcome."""
    sheet = pd.DataFrame({"group": names, **columns}).loc[np.repeat(range(len(names)), 6)]
    cohort = cohort_of(planted(sheet), sheet)
    groups = next(each for each in definitions_for(cohort.variables["group"]) if isinstance(each, Groups))
    choices = Choices("group", replace(groups, groups=tuple(names)), subject=(), batch=())
    checks = [check for check in run_checks(make_dataset("ours", cohort, choices)) if check.key == "factors"]
    fixes = [fix for check in checks for fix in (check.fix, check.other_fix) if fix]
    designs = [make_dataset("ours", cohort, fix).design for fix in fixes]
    assert all(len(design) == len(sheet) and design.model.interaction for design in designs)
    return [(design.outcome.names, set(design.factor.levels)) for design in designs]


@pytest.mark.parametrize(
    ("names", "first", "second"),
    [
        (["KO_chow", "KO_HFD", "WT_chow", "WT_HFD"], ("WT", "KO"), ("chow", "HFD")),
        (["Low-fat", "High-fat", "Low-fat + XOS", "High-fat + XOS"], ("Low", "High"), ("no XOS", "XOS")),
        (
            [f"{a} {b}" for a in ("dry", "wet") for b in ("oak", "elm", "ash")],
            ("dry", "wet"),
            ("oak", "elm", "ash"),
        ),
    ],
)
def test_combined_groups_are_offered_as_two_factors(names, first, second):
    assert offered(names) == [(first, set(second)), (second, set(first))]


def test_columns_that_spell_out_the_groups_are_offered_whatever_those_are_called():
    designs = offered(
        ["sand", "loam", "peat", "clay"], heat=["no", "yes"] * 2, water=["low"] * 2 + ["high"] * 2
    )
    assert designs == [(("heat = no", "heat = yes"), {"low", "high"}), (("low", "high"), {"no", "yes"})]


@pytest.mark.parametrize(
    "names",
    [["healthy", "CD", "UC", "IBS"], ["WT_chow", "WT_HFD", "KO_HFD"], ["WT_1", "WT_2", "KO_1", "KO_2"]],
)
def test_groups_that_cross_nothing_are_left_alone(names):
    assert offered(names) == []
