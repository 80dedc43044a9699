"""Which new samples a study's model can score, and through which features.

Every limit comes from the training table, and every sample is held to it by its own reads alone.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from mipgui.data.cohort import Cohort, Feature
from mipgui.data.labels import folded
from mipgui.data.lineage import RANKS
from mipgui.data.matching import LEAST_SHARE, place
from mipgui.data.table import Table
from mipgui.data.taxa import has_taxonomy
from mipgui.data.vocabulary import Vocabulary, mean_shares
from mipgui.design.cleaning import Cleaning
from mipgui.design.dataset import Dataset
from mipgui.design.rarefying import holds_reads, rarefied
from mipgui.stats.implied_reads import reads_behind

# A shallow sample lacks its rarer bacteria, which a model reads as disease. From this many reads, or this
# part of the training samples' median, the score hardly moves (benchmarks/new_samples.py).
_ALWAYS_DEEP_ENOUGH = 3000
_PART_OF_MEDIAN_DEPTH = 1 / 3
# A table cut down to a few features looks like a gut that has lost all the rest.
_PART_OF_FEWEST_FEATURES = 0.5
# With fewer of its reads named to the model's rank, a sample is from a table of higher taxa.
_LEAST_NAMED = 0.25
# With less than this part of its matched features named letter for letter as in the study, a sample was
# named by another database. Genera that only one of the two has then push every score the same way.
_NAMED_ALIKE = 0.9

Route = Literal["features", "names", "shallow", "unknown", "sparse"]
"""How a sample is scored: by the model's own features, or by taxon names. The rest are why it is not."""


@dataclass(frozen=True, eq=False)
class Training:
    """All that is kept of a training table, with nothing of any one sample.

    Attributes
    ----------
    ranks : each feature's place by abundance, the rarest first
    vocabulary : its taxa, where it has a taxonomy
    usual_total : the median of its samples' totals
    fewest_features, fewest_taxa : those of its poorest sample
    columns : the `folded` names of the study's columns, which are no features whatever a file says
    """

    features: tuple[Feature, ...]
    ranks: tuple[int, ...]
    vocabulary: Vocabulary | None
    cleaning: Cleaning
    columns: frozenset[str]
    is_counts: bool
    usual_total: Annotated[float, Meta(gt=0)]
    fewest_features: int
    fewest_taxa: int
    fewest_reads: Annotated[int, Meta(ge=0, le=_ALWAYS_DEEP_ENOUGH)]
    rarefy_to: Annotated[int, Meta(ge=0, le=10**9)]

    @classmethod
    def of(cls, dataset: Dataset) -> "Training":
        table, cleaning = Table.of(dataset.cohort), dataset.cleaning
        vocabulary = Vocabulary.for_any_database([table]) if has_taxonomy(table.features) else None
        usual = np.median(_reads_of(dataset.cohort, round(_ALWAYS_DEEP_ENOUGH / _PART_OF_MEDIAN_DEPTH)))
        return cls(
            table.features,
            tuple(np.unique(mean_shares(table), return_inverse=True)[1].tolist()),
            vocabulary,
            Cleaning(cleaning.organelles, cleaning.taxa, cleaning.contaminants),
            frozenset(map(folded, dataset.choices.named_columns)),
            dataset.cohort.measure == "counts",
            float(np.median(table.totals)),
            int(_present(table).min()),
            int(_present(vocabulary.gather(table)).min()) if vocabulary else 0,
            round(min(_ALWAYS_DEEP_ENOUGH, _PART_OF_MEDIAN_DEPTH * usual)),
            dataset.choices.rarefy_to,
        )

    @property
    def by_abundance(self) -> Table:
        """One made-up sample, which has the features in the training table's order of abundance."""
        return Table(np.array([self.ranks], float), np.ones(1), self.features)


@dataclass(frozen=True, eq=False)
class Admission:
    """New samples beside a training table.

    Attributes
    ----------
    table : their own features, on the training table's scale
    placed : their reads in the training table's features
    routes : (samples,) each one's `Route`
    known : (samples,) the share of its reads that its route knows, or that the better route would
    named : (samples,) whether enough of its reads are in the training table's taxa, whatever its route
    may_call : (samples,) false where its score ranks it among others, but the cut-off does not carry over
    reads : (samples,) infinite where shares show only that there were enough
    """

    table: Table
    placed: Table
    routes: np.ndarray
    known: np.ndarray
    named: np.ndarray
    may_call: np.ndarray
    reads: np.ndarray


def admit(training: Training, new: Cohort) -> Admission:
    """Choose each sample's route."""
    new, vocabulary = _as_selected(new, training), training.vocabulary
    table = Table.of(new)
    if new.measure != "counts" or not training.is_counts:
        table = _with_total(table, training.usual_total)
    placed = place(training.by_abundance, table)
    known = _share(placed)
    routes = np.where(known >= LEAST_SHARE, "features", "unknown").astype(object)
    routes[(routes == "features") & _is_sparse(placed, training.fewest_features)] = "sparse"
    by_name, may_call = np.zeros(len(table)), routes == "features"
    if vocabulary is not None:
        gathered, others = vocabulary.gather(table), routes == "unknown"
        to_rank = np.flatnonzero(
            [feature.lineage.depth > RANKS.index(vocabulary.rank) for feature in table.features]
        )
        by_name = np.where(_share(table.take_features(to_rank)) >= _LEAST_NAMED, _share(gathered), 0.0)
        may_call |= (by_name >= LEAST_SHARE) & _is_named_alike(table, training, vocabulary)
        known = np.where(others, np.maximum(known, by_name), known)
        routes[others & (by_name >= LEAST_SHARE)] = "names"
        routes[(routes == "names") & _is_sparse(gathered, training.fewest_taxa)] = "sparse"
    reads = _reads_of(new, training.fewest_reads)
    routes[reads < training.fewest_reads] = "shallow"
    return Admission(table, placed, routes, known, by_name >= LEAST_SHARE, may_call, reads)


def _as_selected(new: Cohort, training: Training) -> Cohort:
    """Without the features that the study left out, and sorted so that sums do not depend on the file."""
    # A feature's display name, such as "ASV 12", depends on the others in its file.
    kept = [
        column
        for column, each in enumerate(new.features)
        if folded(each.id) not in training.columns and not training.cleaning.removes(each._replace(name=""))
    ]
    new = new.take_features(sorted(kept, key=lambda column: new.features[column].id))
    return rarefied(new, training.rarefy_to) if training.rarefy_to and holds_reads(new) else new


def _with_total(table: Table, total: float) -> Table:
    """A recipe may take the log of counts, which shares must then be given the size of."""
    values = table.values.multiply(total / np.where(table.totals > 0, table.totals, np.inf)[:, None])  # type: ignore[union-attr]
    return Table(values.tocsr(), np.where(table.totals > 0, total, 0.0), table.features)


def _share(table: Table) -> np.ndarray:
    return table.values.sum(axis=1) / np.where(table.totals > 0, table.totals, np.inf)


def _is_named_alike(table: Table, training: Training, vocabulary: Vocabulary) -> np.ndarray:
    """(samples,) whether the features that match by name have the training table's very lineages."""
    lineages = {feature.lineage.down_to(vocabulary.rank) for feature in training.features}
    matched = vocabulary.positions(table.features) >= 0
    alike = matched & [feature.lineage.down_to(vocabulary.rank) in lineages for feature in table.features]
    present = (table.values > 0).astype(float)
    return present @ alike >= _NAMED_ALIKE * (present @ matched)


def _present(table: Table) -> np.ndarray:
    return (table.values > 0).sum(axis=1)


def _is_sparse(table: Table, fewest: int) -> np.ndarray:
    return _present(table) < _PART_OF_FEWEST_FEATURES * fewest


def _reads_of(cohort: Cohort, most: int) -> np.ndarray:
    """Counts that are not whole, such as estimated ones, stand for no more reads than their sum."""
    reads = reads_behind(cohort.counts, most)
    return np.minimum(reads, cohort.depths) if cohort.measure == "counts" else reads
