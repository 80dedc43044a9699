"""Carrying a model from the cohort that trains it to another."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mipgui.analyses.panel import members_of, summed
from mipgui.analyses.performance import Performance, assess
from mipgui.data.cohort import Feature
from mipgui.data.matching import LEAST_SHARE, Matching, match_tables, shared_tables
from mipgui.data.table import Table
from mipgui.design.common import common_outcomes
from mipgui.design.dataset import Dataset, Examples
from mipgui.design.design import Design
from mipgui.design.eligibility import has_enough_units
from mipgui.design.relatives import without_known
from mipgui.errors import InputError
from mipgui.learn.estimate import AUC, Estimate
from mipgui.learn.folds import derive_seed
from mipgui.learn.held_out import HeldOut
from mipgui.learn.kinds import learner_of
from mipgui.preprocess.pipeline import make_pipeline
from mipgui.preprocess.recipe import RECOMMENDED_RECIPE, Recipe

PANEL_RECIPE = Recipe(level="asv", min_prevalence=0.0)
# The middle of fewer scores than this says too little of a cohort's batch.
FEWEST_TO_RECENTRE = 20
KNOWN = "A whole group of its samples, or their subjects, is in a training cohort too."
NO_PANEL = "None of the panel's features was found in this cohort."


@dataclass(frozen=True, eq=False)
class Matched:
    """Two cohorts' counts in the features that they share."""

    matching: Matching
    originals: tuple[Feature, ...]
    training: Table
    scored: Table
    _columns: dict[Feature, tuple[int, ...]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def between(cls, trainer: Dataset, test: Dataset) -> "Matched":
        training, scored = trainer.table, test.table
        matching = match_tables(training, scored)
        return cls(matching, training.features, *shared_tables(training, scored, matching))

    @property
    def share(self) -> float:
        """The mean part of a training sample's reads that the shared features hold."""
        return self.matching.shares[0]

    @property
    def refusal(self) -> str:
        """Why no model can be carried over, or "" where one can."""
        if self.share >= LEAST_SHARE:
            return ""
        remedy = (
            "Even by name the two have little in common: are they the same kind of sample?"
            if self.matching.by == "taxon"
            else "Add a taxonomy to both tables, or their sequences if they cover the same 16S region."
        )
        return (
            f"The features that could be matched hold only {int(100 * self.share)}% of the training cohort's "
            f"reads, and {LEAST_SHARE:.0%} are needed. {remedy}"
        )

    def columns_of(self, feature: Feature) -> tuple[int, ...]:
        """The shared columns that a searched feature stands for; none where it was not found."""
        if feature not in self._columns:
            groups = self.matching.discovery[members_of(feature, self.originals)]
            self._columns[feature] = tuple(np.unique(groups[groups >= 0]).tolist())
        return self._columns[feature]

    def narrowed(self, panel: Sequence[Feature]) -> "Matched":
        """The panel's features that were found, and each only once where several matched as one."""
        groups = {columns: feature for feature in panel if (columns := self.columns_of(feature))}

        def of_panel(table: Table) -> Table:
            values = summed(table, list(groups)) if groups else table.dense()[:, :0]
            return Table(values, table.totals, tuple(groups.values()))

        return replace(self, training=of_panel(self.training), scored=of_panel(self.scored))

    def has_any_of(self, panel: Sequence[Feature]) -> bool:
        return any(map(self.columns_of, panel))

    def carry(
        self, training: Design, test: Design | None, seed: int, panel: Sequence[Feature] = ()
    ) -> "Carried":
        """`carry` from the one table to the other: the model of all their features, or of a ``panel``."""
        tables, recipe = (self.narrowed(panel), PANEL_RECIPE) if panel else (self, RECOMMENDED_RECIPE)
        return carry(Examples(tables.training, training), tables.scored, test, recipe, seed)


@dataclass(frozen=True, eq=False)
class Trial:
    """One cohort, set to train a model for another.

    Attributes
    ----------
    test : those of the other cohort's samples that are new to ``training``, in the groups that both have
    copies : the ids of those that are not new
    matched : None where the two have no groups to compare
    refusal : why no model can be carried over, or ""
    """

    training: Dataset
    test: Dataset
    copies: tuple[str, ...]
    matched: Matched | None
    refusal: str

    @classmethod
    def of(cls, trainer: Dataset, whole: Dataset, known: np.ndarray, in_test_order: bool = False) -> "Trial":
        """``known`` masks what the trainer knows. The groups stand in its order, or the test cohort's."""
        strangers = without_known(whole, known)
        copies = tuple(sorted(set(whole.cohort.samples) - set(strangers.cohort.samples)))
        if min(strangers.design.unit_counts) == 0:
            return cls(trainer, whole, copies, None, KNOWN)
        try:
            training, test = (
                in_common(strangers, trainer)[::-1] if in_test_order else in_common(trainer, strangers)
            )
        except InputError as error:
            return cls(trainer, whole, copies, None, str(error))
        matched = Matched.between(training, test)
        refusal = matched.refusal if has_enough_units(training.design) else "Too few samples to train on."
        return cls(training, test, copies, matched, refusal)

    def carry(self, seed: int, panel: Sequence[Feature] = ()) -> "Carried":
        """The model of all matched features, or of a ``panel``."""
        assert self.matched is not None
        return self.matched.carry(self.training.design, self.test.design, seed, panel)


@dataclass(frozen=True, eq=False)
class Carried:
    """A trained model's scores in another cohort.

    Attributes
    ----------
    scores : (samples, ...) as the model gave them
    spread : `Learner.training_spread`, the luck of the training samples
    weight : its say in a mean of several cohorts' models
    """

    scores: np.ndarray
    spread: float
    weight: float

    @classmethod
    def mean_of(cls, models: Sequence["Carried"]) -> "Carried":
        """Several models' weighted mean. That of models of noise points anywhere, as far as each does."""
        weights = [model.weight for model in models]
        scores = np.average([model.scores for model in models], axis=0, weights=weights)
        spread = float(np.average([model.spread for model in models], weights=weights))
        return cls(scores, spread, sum(weights))

    def held_out(self, design: Design, recentred: bool = False) -> HeldOut:
        """With ``recentred``, the cut-off is in effect moved to suit this cohort, without its labels."""
        scores = self.scores
        if recentred and len(scores) >= FEWEST_TO_RECENTRE:
            scores = learner_of(design.outcome).recentred(scores)
        return HeldOut(scores[None], np.zeros((1, len(scores)), np.intp), design)

    def estimate(self, design: Design, seed: int) -> Estimate:
        """The figure, with an interval that allows for the luck of both cohorts."""
        learner = learner_of(design.outcome)
        return learner.estimate(self.held_out(design), seed, inflation=1.0, added_spread=self.spread)

    def assessed(self, test: Dataset, seed: int, recentred: bool = False) -> Performance:
        """The figure and its verdict. Every scored cohort is judged here."""
        held_out, estimate = self.held_out(test.design, recentred), self.estimate(test.design, seed)
        performance = assess(test, held_out, seed, estimate=estimate, inflation=1.0)
        if not looks_swapped(estimate) or performance.verdict.kind != "no_signal":
            return performance
        reason = f"The whole 95% interval lies below {AUC.chance:g}. Are the groups swapped in one cohort?"
        return replace(performance, verdict=replace(performance.verdict, reason=reason))


def carry(training: Examples, scored: Table, test: Design | None, recipe: Recipe, seed: int) -> Carried:
    """Fit the recommended model and score other samples. Their design, if known, shapes no score."""
    return _carry_to_all(training, [scored], [test], recipe, seed)[0]


def carry_all(trials: Sequence[Trial], seed: int) -> dict[Trial, Carried]:
    """`Trial.carry` for one cohort's trials. Its model is fitted once for each set of shared features."""
    alike: dict[Hashable, dict[Trial, Matched]] = defaultdict(dict)
    for trial in trials:
        assert trial.matched is not None
        training, vocabulary = trial.training, trial.matched.matching.discovery.tobytes()
        alike[training.cohort.samples, training.outcome.values.tobytes(), vocabulary][trial] = trial.matched
    carried: dict[Trial, Carried] = {}
    for same in alike.values():
        first, matched = next(iter(same.items()))
        examples = Examples(matched.training, first.training.design)
        tables, designs = [matched.scored for matched in same.values()], [trial.test.design for trial in same]
        carried |= zip(same, _carry_to_all(examples, tables, designs, RECOMMENDED_RECIPE, seed), strict=True)
    return carried


def _carry_to_all(
    training: Examples, scored: Sequence[Table], tests: Sequence[Design | None], recipe: Recipe, seed: int
) -> list[Carried]:
    design, pipeline = training.design, make_pipeline(recipe, seed)
    values, learner = pipeline.fit_transform(training.table).dense(), learner_of(design.outcome)
    others = [pipeline.transform(table).dense() for table in scored]
    fit = learner.fit("recommended", values, design, np.vstack(others), derive_seed(seed, "carry"))
    scores = np.split(fit.scores, np.cumsum([len(table) for table in scored])[:-1])
    spreads = [
        0.0 if test is None else learner.training_spread(values, design, rows, test, seed)
        for rows, test in zip(others, tests, strict=True)
    ]
    return [Carried(*pair, effective_size(design)) for pair in zip(scores, spreads, strict=True)]


def looks_swapped(estimate: Estimate) -> bool:
    """Whether a model ranks the groups the wrong way round more surely than luck would."""
    return estimate.metric == AUC and estimate.high < AUC.chance


def in_common(*datasets: Dataset) -> list[Dataset]:
    """Each cohort's samples in the groups that all have. Raises InputError where there are no such groups."""
    narrowed = []
    for dataset, (kept, outcome) in zip(
        datasets, common_outcomes([each.outcome for each in datasets]), strict=True
    ):
        taken = dataset if kept.all() else dataset.take(np.flatnonzero(kept))
        narrowed.append(replace(taken, design=replace(taken.design, outcome_or_none=outcome)))
    return narrowed


def with_groups_of(dataset: Dataset, others: Sequence[Dataset]) -> list[Dataset]:
    """Those of ``others`` that can train a model for all of a cohort's groups, narrowed to these."""
    trainers = []
    for other in others:
        try:
            common, training = in_common(dataset, other)
        except InputError:
            continue
        if common.outcome.names == dataset.outcome.names and has_enough_units(training.design):
            trainers.append(training)
    return trainers


def effective_size(design: Design) -> float:
    """How many units in groups of equal size would teach as much: 4 a b / (a + b) for two groups."""
    counts = np.array(design.unit_counts)
    return float(len(counts) ** 2 / (1 / np.maximum(counts, 1)).sum())
