"""One study population's counts, taxonomy and sample metadata."""

import hashlib
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from mipgui.data.lineage import Lineage
from mipgui.data.values.doubts import Meaning, ReadAs
from mipgui.data.variables import Typing, Variables, VariableType

Measure = Literal["counts", "proportions", "percentages"]


class Feature(NamedTuple):
    """A column of a table: an ASV or OTU as read, or something merged from them.

    ``id`` is as in the input and ``name`` is for people, such as "Faecalibacterium (ASV 12)"; each is
    unique within its table. ``rank`` is set on a merged feature alone.
    """

    id: str
    name: str
    lineage: Lineage = Lineage()
    sequence: str = ""
    rank: str = ""


class Features(tuple[Feature, ...]):
    """A cohort's features, pickled only once: they are most of the cost of sending it to a worker."""

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled_features, (self._pickled,)


@lru_cache(2)
def _unpickled_features(pickled: bytes) -> Features:
    return Features(pickle.loads(pickled))


@dataclass(frozen=True)
class Source:
    """An input file, and in a sentence what was taken from it."""

    name: str
    sha256: str
    summary: str


@dataclass(frozen=True, eq=False)
class Cohort:
    """Everything read from one cohort's files.

    Attributes
    ----------
    counts : (samples, features) float64, in ``measure``, as the files gave them
    metadata : text cells, one row for each of ``samples`` in that order; "" is missing
    notes : sentences on what reading decided, repaired or left over
    tree : the features' phylogeny as Newick text, with their ids at its tips; "" where there is none
    tables : the count table that each sample came from; empty where there was only one
    types, order, read_as, factor_levels, meanings : what is settled about columns, as in `Typing`
    """

    counts: csr_array
    samples: tuple[str, ...]
    features: tuple[Feature, ...]
    metadata: pd.DataFrame
    measure: Measure = "counts"
    sources: tuple[Source, ...] = ()
    notes: tuple[str, ...] = ()
    tree: str = ""
    tables: tuple[str, ...] = ()
    types: Mapping[str, VariableType] = field(default_factory=dict)
    order: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    read_as: Mapping[str, ReadAs] = field(default_factory=dict)
    factor_levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    meanings: Mapping[str, Meaning] = field(default_factory=dict)

    @cached_property
    def variables(self) -> Variables:
        """The metadata's columns, typed."""
        typing = Typing(self.types, self.order, self.read_as, self.factor_levels, self.meanings)
        return Variables(self.metadata, typing)

    def typed(self, chosen: Mapping[str, VariableType]) -> "Cohort":
        """The cohort with every column's reading settled, so that leaving samples out changes none."""
        cohort = replace(self, types=chosen, meanings={})
        return replace(cohort, meanings={name: cohort.variables.meaning(name) for name in cohort.variables})

    @property
    def depths(self) -> np.ndarray:
        """Each sample's total."""
        return self.counts.sum(axis=1)

    def take_samples(self, rows: Sequence[int] | np.ndarray) -> "Cohort":
        """The samples at these positions, in this order."""
        rows = np.asarray(rows, dtype=np.intp)
        return replace(
            self,
            counts=self.counts[rows],
            samples=tuple(self.samples[row] for row in rows),
            metadata=self.metadata.iloc[rows],
            tables=tuple(self.tables[row] for row in rows) if self.tables else (),
        )

    def take_features(self, columns: Sequence[int] | np.ndarray) -> "Cohort":
        """The features at these positions, in this order."""
        columns = np.asarray(columns, dtype=np.intp)
        return replace(
            self,
            counts=self.counts[:, columns].sorted_indices(),
            features=Features(self.features[column] for column in columns.tolist()),
        )

    def sorted_by_id(self) -> "Cohort":
        """The cohort in the one order that does not depend on its files."""
        rows = sorted(range(len(self.samples)), key=self.samples.__getitem__)
        columns = sorted(range(len(self.features)), key=lambda column: self.features[column].id)
        return self.take_samples(rows).take_features(columns)


def sequence_hash(sequence: str) -> str:
    """The id that QIIME 2 gives a sequence."""
    return hashlib.md5(sequence.encode(), usedforsecurity=False).hexdigest()
