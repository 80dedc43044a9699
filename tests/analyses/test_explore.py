import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.stats import entropy

from mipgui.analyses.checks.design import read_depth
from mipgui.analyses.explore import ANALYSIS
from mipgui.analyses.explore.composition import taxon_shares
from mipgui.analyses.explore.exploring import explore
from mipgui.analyses.explore.result import ExploreResult
from mipgui.analyses.explore.table_one import table_one
from mipgui.data.simulation import simulate
from mipgui.design.choices import Choices
from mipgui.design.making import make_dataset
from mipgui.figures.explore.colouring import taxon_colours
from mipgui.figures.style import DARK
from mipgui.report.sections.explore import _exhibits, sentences
from mipgui.report.sections.explore.view import View
from tests.simulated import SIMULATED_GROUPS
from tests.stats.vegan.oracle import random_tree

PLAIN = replace(SIMULATED_GROUPS, subject=(), batch=())
NO_OUTCOME = Choices(definition=None, subject=(), batch=())


def cohort_of(seed=0, each=15, effect=0.0, **columns):
    cohort = simulate(seed, each, each, 60, effect).sorted_by_id()
    return replace(cohort, metadata=cohort.metadata[[PLAIN.outcome]].assign(**columns))


def cases_of(cohort):
    return cohort.variables[PLAIN.outcome].has(PLAIN.definition.case)


def view_of(cohort, choices=PLAIN):
    dataset = make_dataset("ours", cohort, choices)
    return View(dataset, explore(dataset, 0), 1, "")


def with_counts(cohort, counts):
    return replace(cohort, counts=csr_array(np.asarray(counts, float)))


def test_results_hold_shannon_on_each_samples_own_counts_and_permanova_of_the_outcome():
    view = view_of(cohort_of(effect=4.0))
    figures = ANALYSIS.figures_of_merit(ExploreResult((view.found,)))["ours"]
    cohort = view.dataset.cohort
    shannon = entropy(cohort.counts.toarray(), axis=1)
    assert figures["shannon"] == pytest.approx(dict(zip(cohort.samples, shannon, strict=True)))
    assert figures["permanova"]["bray-curtis"]["p"] < 0.01
    assert figures["permanova"]["bray-curtis"]["r2"] == pytest.approx(figures["columns"][PLAIN.outcome])
    assert "Composition differs" in sentences.between(view)


@pytest.mark.parametrize("as_shares", [False, True])
def test_depth_alone_makes_no_difference_though_it_shows_in_the_features_seen(as_shares):
    cohort, rng = cohort_of(each=25), np.random.default_rng(1)
    depths = np.where(cases_of(cohort), 300, 2500)
    counts = np.array([rng.multinomial(depth, rng.dirichlet(0.9 ** np.arange(60) * 30)) for depth in depths])
    seen = (counts > 0).sum(axis=1)
    assert seen[cases_of(cohort)].mean() < 0.9 * seen[~cases_of(cohort)].mean()
    found = view_of(with_counts(cohort, counts / depths[:, None] if as_shares else counts)).found
    assert (found.depth, found.reads_implied) == (300, as_shares)
    tests = (*found.diversity.values(), *found.ordinations.values())
    assert min(each.p for each in tests) > 0.05 / len(tests)


def test_a_far_shallower_group_is_kept_and_its_noise_is_no_difference():
    cohort, rng = cohort_of(each=25), np.random.default_rng(0)
    counts = rng.multinomial(np.where(cases_of(cohort), 100, 20_000), np.full(60, 1 / 60))
    found = view_of(with_counts(cohort, counts)).found
    assert found.uneven and not found.shallow
    assert found.ordinations["bray-curtis"].dispersion_p > 0.01


def test_a_poorer_group_is_found_and_named():
    cohort = cohort_of()
    counts = cohort.counts.toarray() + 1
    counts[np.ix_(cases_of(cohort), np.arange(0, 60, 2))] = 0
    assert "highest in control by Richness" in sentences.within(view_of(with_counts(cohort, counts)))


def test_a_failed_sample_is_left_out_only_of_what_needs_the_common_depth():
    cohort = cohort_of()
    counts = cohort.counts.toarray()
    counts[0] = np.arange(60) < 3
    found = view_of(with_counts(cohort, counts)).found
    assert found.shallow == [cohort.samples[0]] and found.depth == counts[1:].sum(axis=1).min()
    assert found.diversity["richness"].values[0] is found.ordinations["jaccard"].axes[0][0] is None
    assert found.diversity["shannon"].values[0] == pytest.approx(np.log(3))


def test_a_tree_adds_its_measures_unless_it_is_of_other_features():
    cohort, rng = cohort_of(), np.random.default_rng(0)
    found = view_of(replace(cohort, tree=random_tree([each.id for each in cohort.features], rng))).found
    assert "faith" in found.diversity and len(found.ordinations) == 5
    other = view_of(replace(cohort, tree=random_tree("abc", rng))).found
    assert len(other.ordinations) == 3 and "holds 0%" in sentences.tree(other)


def test_four_cages_or_a_batch_for_each_group_give_results_that_are_marked_as_confounded():
    cohort = cohort_of(effect=4.0)
    cases = cases_of(cohort)
    cohort = cohort_of(effect=4.0, cage=(2 * cases + np.arange(30) % 2).astype(str), run=cases.astype(str))
    plain = view_of(cohort, PLAIN).found.ordinations["bray-curtis"]
    for choices, column in (({"subject": ("cage",)}, "cage"), ({"batch": ("run",)}, "run")):
        found = view_of(cohort, replace(PLAIN, **choices)).found
        assert found.confounded_with == (column,) and found.ordinations["bray-curtis"] == plain


def test_table_one_counts_a_mouse_once_and_says_what_is_missing():
    cohort = cohort_of(each=4)
    cohort = cohort.take_samples(np.argsort(cases_of(cohort), kind="stable"))
    columns = {"mouse": "a a a b c c d d", "sex": "F F F M M M NA NA", "weight": "20 21 22 23 30 NA 32 34"}
    metadata = cohort.metadata.assign(**{name: cells.split() for name, cells in columns.items()})
    dataset = make_dataset("ours", replace(cohort, metadata=metadata), replace(PLAIN, subject=("mouse",)))
    table = table_one(dataset)
    assert table.groups == ("control", "case", "All")
    assert [(label.strip(), *cells) for label, *cells in table.rows if "Reads" not in label] == [
        ("Samples, n", "4", "4", "8"),
        ("Independent replicates (mouse), n", "2", "2", "4"),
        ("sex (per mouse), n (%)", "", "", ""),
        ("F", "1 (50%)", "0 (0%)", "1 (33%)"),
        ("M", "1 (50%)", "1 (100%)", "2 (67%)"),
        ("Missing, n", "0", "1", "1"),
        ("weight, median (IQR)", "21.5 (20.8 to 22.2)", "32 (31 to 33)", "23 (21.5 to 31)"),
        ("Missing, n", "0", "1", "1"),
    ]


def test_shares_of_genera_are_sums_of_their_features():
    cohort = cohort_of()
    taxa, shares = taxon_shares(cohort, "genus")
    table = pd.DataFrame(cohort.counts.toarray() / cohort.depths[:, None])
    sums = (
        table.T.groupby([each.lineage.names[5] for each in cohort.features]).sum().drop("", errors="ignore")
    )
    assert np.allclose(shares[:, [taxa.index(name) for name in sums.index]].toarray(), sums.T)
    assert np.allclose(shares.sum(axis=1), 1) and (np.diff(shares.mean(axis=0)) <= 0).all()


def test_taxa_differ_in_colour_and_keep_it_when_a_rarer_one_goes():
    names = [f"Genus {n}" for n in range(12)]
    assert len(set(taxon_colours(names))) == 12
    assert taxon_colours([*names[:8], "New"])[:8] == taxon_colours(names)[:8]


def test_a_disagreement_with_the_verdict_is_explained_either_way():
    assert "rarer taxa" in sentences.disagreement(0.3, "Classify", 0.01, False)
    assert "more varied" in sentences.disagreement(0.01, "Classify", 0.3, False)
    assert (
        sentences.disagreement(0.01, "Classify", 0.04, False)
        == sentences.disagreement(None, "Classify", 0.04, False)
        == ""
    )


@pytest.mark.parametrize("rows", [[0], [0, 0, 0]])
def test_one_sample_or_identical_ones_with_no_outcome_are_drawn(rows):
    cohort = cohort_of().take_samples(range(len(rows)))
    view = view_of(with_counts(cohort, cohort.counts[rows].toarray()), NO_OUTCOME)
    assert view.found.untested == "no_outcome" and not view.found.columns
    for exhibit in _exhibits(view, [view]):
        if hasattr(exhibit, "draw"):
            assert pickle.loads(pickle.dumps(exhibit.draw))(DARK).axes


@pytest.mark.parametrize(("decimals", "is_hidden"), [(1, True), (8, False)])
def test_chao1_is_left_out_where_rounding_hides_single_reads(decimals, is_hidden):
    cohort = cohort_of()
    percentages = (100 * cohort.counts.toarray() / cohort.depths[:, None]).round(decimals)
    view = view_of(with_counts(cohort, percentages))
    assert ("chao1" in view.found.diversity) != is_hidden
    assert (read_depth(view.dataset).title == "Read depth cannot be checked") == is_hidden


def test_a_caption_counts_the_shallow_samples_and_names_none():
    counts = cohort_of().counts.toarray()
    counts[0] = counts[0] // 50
    found = view_of(with_counts(cohort_of(), counts)).found
    assert sentences.shallow(found).endswith(": 1 sample.")
