"""New samples are scored by a fixed model, each by its own reads alone."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from mipgui.analyses.predict import predict
from mipgui.data.cohort import Feature
from mipgui.data.lineage import Lineage
from mipgui.data.simulation import simulate
from mipgui.design.many_groups.outcome import Groups
from mipgui.design.measurement.outcome import AsNumber
from mipgui.report.prediction import prediction_section, prediction_table
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.inputs import NEW_SAMPLES, Input
from mipgui.study.new_samples import model_of, scored
from mipgui.study.storage.saved import open_study, save_study
from mipgui.study.study import Study
from tests.simulated import comparison_of, finish

FEATURES = 60
NEW = simulate(7, 4, 4, FEATURES, 5.0, prefix="N")


def finished(cohort, analyses=("classify",), **choices):
    comparison = comparison_of(cohort, analyses=analyses)
    settings = replace(comparison.settings, choices=(replace(comparison.settings.choices[0], **choices),))
    quick = {"classify": {"others": (), "repeats": 1}, "biomarkers": {"runs": 1, "baselines": False}}
    for name, changes in quick.items():
        settings = settings.with_options(name, replace(settings.options_for(name), **changes))
    return finish(replace(comparison, settings=settings))


@cache
def study():
    return finished(simulate(0, 14, 14, FEATURES, 3.0), ("classify", "biomarkers"), covariates=("age", "sex"))


def score(new, comparison=None):
    return scored(replace(comparison or study(), new=Input(CohortSettings(NEW_SAMPLES), new)))


def table_of(new, comparison=None):
    return prediction_table(score(new, comparison).prediction).set_index("sample")


def with_counts(cohort, counts, **changes):
    return replace(cohort, counts=csr_array(counts.astype(float)), **changes)


def with_features(cohort, change):
    return replace(cohort, features=tuple(change(n, each) for n, each in enumerate(cohort.features)))


def of_another_region(cohort):
    rng = np.random.default_rng(0)
    sequences = ["".join(rng.choice(list("ACGT"), 250)) for _ in cohort.features]
    return with_features(cohort, lambda n, each: each._replace(id=sequences[n], sequence=sequences[n]))


def mixed():
    """Samples of two regions and a shallow one, in one table."""
    counts, other = NEW.counts.toarray(), of_another_region(NEW)
    elsewhere = (np.arange(len(counts)) % 3 == 0)[:, None]
    counts[1] //= 100
    both = np.hstack([counts * ~elsewhere, counts * elsewhere])
    return with_counts(NEW, both, features=NEW.features + other.features)


def assert_same_alone(new, comparison, rows):
    among = table_of(new, comparison).replace("not scored", np.nan)
    for row in rows:
        one = new.take_samples([row])
        listed = np.random.default_rng(row).permutation(one.counts.indices)
        alone = table_of(one.take_features(listed), comparison).replace("not scored", np.nan).iloc[0].dropna()
        assert among.iloc[row][alone.index].tolist() == pytest.approx(alone.tolist(), abs=1e-12)
        assert set(among.iloc[row].replace("", np.nan).dropna().index) <= set(alone.index)


def test_a_score_is_the_same_alone_and_among_others_whatever_the_file_lists():
    assert set(score(mixed()).prediction.routes) == {"features", "names", "shallow"}
    assert_same_alone(mixed(), study(), range(8))


@pytest.mark.parametrize("seed", range(6))
def test_that_holds_for_any_recipe_and_classifier(seed):
    rng, settings = np.random.default_rng(seed), study().settings
    options = {
        "level": ["asv", "genus", "family", "all"],
        "merge": ["sum", "mean", "sub-pca"],
        "scale": ["log", "relative", "clr"],
        "zscore": ["none", "sample", "both"],
        "reduce": ["none", "pca"],
    }
    recipe = replace(settings.recipe, **{key: str(rng.choice(values)) for key, values in options.items()})
    headline = replace(settings.options_for("classify"), headline=("recommended", "svm", "xgboost")[seed % 3])
    settings = replace(settings.with_options("classify", headline), recipe=recipe, analyses=("classify",))
    assert_same_alone(mixed(), replace(study(), settings=settings), (0, 2))


@pytest.mark.parametrize("new", [NEW, of_another_region(NEW)], ids=["same region", "another region"])
def test_the_model_and_the_panel_call_clear_samples_rightly(new):
    table, truth = table_of(new), NEW.metadata["diagnosis"].tolist()
    assert table["predicted"].tolist() == table["panel predicted"].tolist() == truth
    assert list(table.columns[:3]) == ["score", "predicted", "share of reads known"]


def test_samples_named_by_another_database_are_ranked_but_not_called():
    def renamed(number, feature):
        kingdom, phylum, _, *rest = feature.lineage.names
        return feature._replace(lineage=Lineage((kingdom, phylum, "Another class", *rest)))

    table = table_of(with_features(of_another_region(NEW), renamed))
    assert set(table["predicted"]) == set(table["panel predicted"]) == {"no call"}
    is_case = (NEW.metadata["diagnosis"] == "case").to_numpy()
    assert table["score"][is_case].min() > table["score"][~is_case].max()


def test_probabilities_and_the_model_with_covariates_stand_beside_the_scores():
    metadata = NEW.metadata.assign(age=["", *NEW.metadata["age"].iloc[1:]])
    table = table_of(replace(NEW, metadata=metadata))
    alone, with_both = (table[name] for name in table.columns if name.startswith("Probability of case"))
    assert (alone > 0.5).tolist() == (NEW.metadata["diagnosis"] == "case").tolist()
    assert with_both.name.endswith("with age, sex") and with_both.isna().tolist() == [True] + [False] * 7
    bare = score(replace(NEW, metadata=NEW.metadata.iloc[:, :0])).prediction
    assert "sample sheet that gives age, sex" in " ".join(prediction_section(bare).summary)


@pytest.mark.parametrize(
    "definition", [AsNumber(True), Groups(("0", "100", "200"))], ids=["number", "groups"]
)
def test_every_kind_of_outcome_is_predicted(definition):
    training = simulate(0, 8, 16, FEATURES, 4.0)
    is_case = training.metadata["diagnosis"] == "case"
    level = np.where(is_case, 200, 100 * (np.cumsum(~is_case) % 2)).astype(str)
    cohort = replace(training, metadata=training.metadata.assign(level=level))
    comparison = finished(cohort, outcome="level", definition=definition)
    predicted = table_of(NEW, comparison)["predicted"].astype(str).str.removeprefix("level = ").astype(float)
    assert (predicted > 125).tolist() == (NEW.metadata["diagnosis"] == "case").tolist()
    assert_same_alone(mixed(), comparison, (0, 1, 2))
    assert "scored 7 new samples" in prediction_section(score(mixed(), comparison).prediction).summary[0]


def test_the_model_and_the_panel_of_all_cohorts_score_each_sample_alone():
    cohorts = [simulate(seed, 8, 8, FEATURES, 4.0, prefix=f"C{seed}") for seed in range(3)]
    comparison = finish(comparison_of(*cohorts[:2], of_another_region(cohorts[2]), analyses=("across",)))
    table, truth = table_of(NEW, comparison), NEW.metadata["diagnosis"].tolist()
    assert table["all cohorts predicted"].tolist() == table["joint panel predicted"].tolist() == truth
    assert_same_alone(mixed(), comparison, (0, 1, 2))
    nameless = score(
        with_features(NEW, lambda n, each: each._replace(lineage=Lineage())), comparison
    ).prediction
    assert set(prediction_table(nameless)["joint panel predicted"]) == {"not scored"}
    assert "left out in turn" in prediction_section(nameless).exhibits[1].caption


def test_shallow_samples_get_no_call_even_as_shares():
    counts = NEW.counts.toarray().astype(int)
    counts[:4] = [np.random.default_rng(0).multivariate_hypergeometric(row, 100) for row in counts[:4]]
    shares = np.round(counts / counts.sum(axis=1, keepdims=True), 7)
    as_counts, as_shares = (
        table_of(with_counts(NEW, counts)),
        table_of(with_counts(NEW, shares, measure="proportions")),
    )
    for table in (as_counts, as_shares):
        assert (table["predicted"] == "not scored").tolist() == [True] * 4 + [False] * 4
        assert table["reads"].iloc[:4].tolist() == [100] * 4
    assert as_shares["score"].iloc[4:].tolist() == pytest.approx(
        as_counts["score"].iloc[4:].tolist(), abs=0.01
    )


@pytest.mark.parametrize(
    ("new", "route"),
    [
        (with_counts(NEW, np.log1p(NEW.counts.toarray())), "shallow"),
        (with_counts(NEW.take_features(range(3)), NEW.counts[:, :3].toarray() + 9000), "sparse"),
        (with_features(NEW, lambda n, each: Feature(f"ASV{n}", "")), "unknown"),
        (with_features(NEW, lambda n, each: Feature(f"F{n}", "", each.lineage.down_to("family"))), "unknown"),
    ],
    ids=["logged", "cut down", "renumbered", "families"],
)
def test_a_table_that_is_not_comparable_gets_no_scores(new, route):
    prediction = score(new).prediction
    assert set(prediction.routes) == {route}
    assert set(prediction_table(prediction)["predicted"]) == {"not scored"}
    assert prediction_section(prediction).summary[1].startswith("No score is given to 8 samples")


def test_what_the_study_removed_is_removed_from_new_samples():
    comparison = comparison_of(simulate(0, 14, 14, FEATURES, 3.0))
    choices = (replace(comparison.settings.choices[0], drop_organelles=True),)
    comparison = replace(comparison, settings=replace(comparison.settings, choices=choices))
    host = Feature("host", "host", Lineage(("Bacteria", "Cyanobacteria", "Chloroplast", "", "", "", "")))
    counts = np.column_stack([NEW.counts.toarray(), NEW.depths * 9])
    with_host = with_counts(NEW, counts, features=(*NEW.features, host))
    pd.testing.assert_frame_equal(table_of(with_host, comparison), table_of(NEW, comparison))


def test_scores_come_with_the_studys_verdict_and_name_training_samples():
    assert "Do not rely" not in " ".join(prediction_section(score(NEW).prediction).summary)
    summary = prediction_section(
        score(simulate(0, 2, 2, FEATURES), finished(simulate(0, 5, 5, FEATURES, 0.0))).prediction
    ).summary
    assert "Do not rely" in summary[0]
    assert "trained on samples named S" in summary[-1]


def test_scores_are_saved_and_go_out_of_date_with_their_model(tmp_path):
    comparison = score(mixed())
    save_study(Study((comparison,)), tmp_path / "a.mipgui")
    opened = open_study(tmp_path / "a.mipgui").first
    assert opened.prediction == comparison.prediction
    assert scored(opened).prediction == comparison.prediction
    assert replace(opened, settings=replace(opened.settings, seed=1)).prediction is None
    assert replace(opened, settings=replace(opened.settings, analyses=("classify",))).awaits_scores


def test_new_samples_with_nothing_but_serial_numbers_are_cautioned():
    bare = replace(NEW, features=tuple(Feature(f"ASV{n}", f"ASV{n}") for n in range(len(NEW.features))))
    model = model_of(study())
    assert predict(model, bare).by_serial_number and not predict(model, NEW).by_serial_number
