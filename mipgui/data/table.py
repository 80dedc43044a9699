"""The samples-by-features table that preprocessing steps pass along."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from mipgui.data.cohort import Cohort, Feature

# The 0.1 in log10(x + 0.1) assumes counts, so shares are put on a scale of 10,000.
_AS_COUNTS = {"counts": 1.0, "proportions": 10_000.0, "percentages": 100.0}


@dataclass(frozen=True, eq=False)
class Table:
    """Values with the features that they measure.

    Attributes
    ----------
    values : (samples, features); sparse until a step has to fill in the zeros
    totals : (samples,) each sample's whole library, before any filter, on the scale of the counts
    """

    values: csr_array | np.ndarray
    totals: np.ndarray
    features: tuple[Feature, ...]

    @classmethod
    def of(cls, cohort: Cohort) -> "Table":
        """A cohort's counts."""
        values = cohort.counts * _AS_COUNTS[cohort.measure]
        return cls(values, values.sum(axis=1), cohort.features)

    def __len__(self) -> int:
        return len(self.totals)

    def take_samples(self, rows: np.ndarray) -> "Table":
        """The samples picked by an index array or a mask."""
        return replace(self, values=self.values[rows], totals=self.totals[rows])

    def take_features(self, columns: np.ndarray) -> "Table":
        """The features at these positions."""
        return replace(
            self, values=self.values[:, columns], features=tuple(self.features[column] for column in columns)
        )

    def dense(self) -> np.ndarray:
        """The values as an ordinary array."""
        return self.values if isinstance(self.values, np.ndarray) else self.values.toarray()
