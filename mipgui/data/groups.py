"""Which samples of a cohort are compared, and which of them belong together."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from mipgui.data.cohort import Cohort
from mipgui.options import option


@dataclass(frozen=True)
class Groups:
    """The user's choices on the Groups page; each field is a key of a study file's ``[[cohort]]``."""

    outcome: str = option("", "Outcome", "The metadata column that says which group a sample is in.")
    case: tuple[str, ...] = option((), "Cases", "The values of the outcome that count as cases.")
    control: tuple[str, ...] = option((), "Controls", "The values of the outcome that count as controls.")
    subject: tuple[str, ...] | None = option(
        None,
        "Subject, cage or family",
        "Samples that share a value in any of these columns are never split between training and testing. "
        "Left alone, a column that looks like one is used.",
    )
    batch: tuple[str, ...] | None = option(
        None,
        "Batch",
        "Columns such as the sequencing run or the site, which could pass for a difference between the "
        "groups. Left alone, they are recognised by name.",
    )
    covariates: tuple[str, ...] = option(
        (), "Covariates", "Columns such as age or sex that, with read depth, form the baseline to beat."
    )
    exclude: tuple[str, ...] = option((), "Left out", "Single samples to leave out, such as blanks.")
    drop_organelles: bool = option(
        False, "Remove mitochondria and chloroplasts", "Their reads come from the host or its food."
    )
    keep: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Only samples with one of these values in each of these columns are used."""
    assigned: Mapping[str, str] = field(default_factory=dict)
    """Labels typed or pasted in the window, by sample; they fill the ``outcome`` column."""


@dataclass(frozen=True)
class LeftOut:
    """The samples that one step of the selection removed."""

    reason: str
    samples: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Grouped:
    """A cohort ready for analysis: its labelled samples alone, with samples and features sorted by id.

    Attributes
    ----------
    is_case : (samples,) bool
    units : (samples,) int, numbered from 0; samples linked by a subject column share a number
    subject, batch : the columns in force, chosen or recognised
    """

    name: str
    cohort: Cohort
    groups: Groups
    is_case: np.ndarray
    units: np.ndarray
    case_name: str
    control_name: str
    subject: tuple[str, ...] = ()
    batch: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()

    @property
    def unit_counts(self) -> tuple[int, int]:
        """How many units hold a case, and how many hold a control."""
        return len(np.unique(self.units[self.is_case])), len(np.unique(self.units[~self.is_case]))
