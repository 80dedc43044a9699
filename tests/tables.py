"""Small tables and cohorts written out in tests, and the real cohorts."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from mipgui.data.cohort import Cohort, Feature
from mipgui.data.lineage import RANKS, Lineage
from mipgui.data.load import load_cohort
from mipgui.data.table import Table


def lineage_of(text):
    """From "Bacteria;Firmicutes;;Clostridiales"."""
    names = text.split(";")
    return Lineage((*names, *[""] * (len(RANKS) - len(names))))


def features_of(lineages, ids=None):
    ids = ids or [f"ASV{number + 1}" for number in range(len(lineages))]
    return tuple(Feature(id, id, lineage_of(text)) for id, text in zip(ids, lineages, strict=True))


def table_of(counts, lineages=None, ids=None):
    counts = np.array(counts, dtype=float)
    return Table(csr_array(counts), counts.sum(axis=1), features_of(lineages or [""] * counts.shape[1], ids))


def with_columns(cohort, **columns):
    cells = {name: [str(cell) for cell in column] for name, column in columns.items()}
    return replace(cohort, metadata=cohort.metadata.assign(**cells))


def cohort_of(**columns):
    """A cohort of three features and the samples s000, s001 and so on, with these metadata columns."""
    samples = [f"s{row:03}" for row in range(len(next(iter(columns.values()))))]
    counts = csr_array(np.random.default_rng(0).integers(50, 100, (len(samples), 3)).astype(float))
    return with_columns(
        Cohort(counts, tuple(samples), features_of([""] * 3), pd.DataFrame(index=samples)), **columns
    )


def with_counts(cohort, rows, values):
    counts = cohort.counts.toarray()
    counts[rows] = values
    return replace(cohort, counts=csr_array(counts))


def shuffled(cohort, seed=0):
    rng = np.random.default_rng(seed)
    samples, features = cohort.counts.shape
    return cohort.take_samples(rng.permutation(samples)).take_features(rng.permutation(features))


@cache
def real_cohort(shared, name):
    return load_cohort(sorted((shared / "cohorts" / name).iterdir()))
