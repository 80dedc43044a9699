import csv
from dataclasses import replace

import numpy as np
import pytest

from mipgui.analyses import taxa
from mipgui.analyses.cohorts.carry import Matched
from mipgui.analyses.cohorts.confirmation import agreeing_p, confirm
from mipgui.analyses.search import BiomarkerOptions, panel_size
from mipgui.figures.layout.plan import plan_of
from mipgui.figures.style import LIGHT
from mipgui.learn.refs import Curve, Run
from mipgui.locations import EXAMPLE
from mipgui.report.panel import panel_fasta, panel_table
from mipgui.report.sections.biomarkers import files, section
from mipgui.study.opening import load_study
from tests.simulated import design_of, finish, relabelled


@pytest.fixture(scope="module")
def example():
    comparison = load_study(EXAMPLE).first
    return finish(replace(comparison, settings=replace(comparison.settings, analyses=("biomarkers",))))


@pytest.fixture(scope="module")
def padded(example):
    """The example's panel as if its last three rows had not differed by themselves."""
    found = example.results["biomarkers"]
    return replace(found, panel=(*found.panel[:-3], *(replace(each, q=0.4) for each in found.panel[-3:])))


def test_the_examples_panel_is_its_planted_bacteria_with_no_padding(example):
    with EXAMPLE.with_name("planted.tsv").open(encoding="utf-8") as file:
        planted = {row["feature"] for row in csv.DictReader(file, delimiter="\t")}
    found = example.results["biomarkers"]
    supported = {each.feature.id for each in found.panel if each.differs}
    assert len(found.panel) <= 16 and len(supported & planted) >= 6 and len(supported - planted) <= 1
    assert [each.size for each in found.by_size] == [3, 5, 10, 20, 50]
    assert found.by_size[0].estimate.value < found.by_size[2].estimate.value


def test_the_panel_and_the_table_of_taxa_give_the_same_q(example):
    q = {t.feature.id: t.evidence.q for t in taxa.find(example.datasets[0], 0).taxa if t.evidence}
    assert all(each.q == q[each.feature.id] for each in example.results["biomarkers"].panel)


def test_a_stated_size_is_kept_where_the_data_would_choose_another():
    design = design_of(np.arange(60) % 2 == 0)
    values = np.random.default_rng(0).normal(size=(60, 200))
    values[:, :3] += 3 * design.outcome.matrix
    run = Run(Curve((200,), (0.5,)), np.arange(200))
    sizes = [panel_size(BiomarkerOptions(panel_size=size), run, values, design, 0) for size in (0, 25, 50)]
    assert sizes == [3, 25, 40]


def test_a_row_with_no_evidence_is_no_biomarker_anywhere(example, padded):
    weak = [each.feature.name for each in padded.panel[-3:]]
    made = section(example, replace(padded, panel=padded.panel[::-1]))
    assert not any(name in made.summary[0] for name in weak)
    assert panel_table(example, padded)["Evidence"].tolist()[-4:] == [
        "Biomarker: differs by itself",
        *["Only helps the model"] * 3,
    ]
    assert panel_fasta(example, padded).count("only helps the model") == 3
    for exhibit in made.exhibits:
        if exhibit.key in ("biomarkers-coefficients", "biomarkers-heat-map"):
            names, *_ = plan_of(exhibit.draw(LIGHT)).names.values()
            labels = names.texts
            assert {label[2:] for label in labels if label.startswith("†")} == set(weak)


def test_a_test_cohort_confirms_only_what_goes_the_same_way_in_it(example, padded):
    ours, theirs = example.datasets[:2]
    shared = Matched.between(ours, theirs)

    def confirmed(values):
        p = agreeing_p(shared, relabelled(theirs, values), padded, 0)
        return confirm(padded, {"b": p})

    real = confirmed(theirs.outcome.values)
    assert sum(map(bool, real.cohorts)) >= 4 and len(real.supported) > len(padded.panel) - 3
    for values in (~theirs.outcome.values, np.random.default_rng(0).permutation(theirs.outcome.values)):
        assert not any(confirmed(values).cohorts)
        assert len(confirmed(values).supported) == len(padded.panel) - 3


def test_a_small_panel_is_saved_with_its_own_figure(example):
    found = example.results["biomarkers"]
    rows = list(csv.DictReader(files(example, found)["panel-of-5.csv"].decode().splitlines()))
    assert [row["Sequence"] for row in rows] == [each.feature.sequence for each in found.panel[:5]]
    assert float(rows[0]["AUC of these 5"]) == pytest.approx(found.by_size[1].estimate.value)
