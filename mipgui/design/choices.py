"""What a user chooses about one cohort in one comparison."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from mipgui.data.cohort import Cohort
from mipgui.data.edits import new_names, under_new_names
from mipgui.design.kinds import DEFINITIONS
from mipgui.design.outcome import Definition
from mipgui.design.roles import TECHNICAL_BATCHES, UNNAMED_UNITS, Role
from mipgui.options import option


@dataclass(frozen=True)
class Choices:
    """Each field but ``definition``, and each field of that, is a key of a study file's ``[[cohort]]``."""

    outcome: str = option("", "Outcome", "The metadata column that says which group a sample is in.")
    definition: Definition | None = field(default_factory=DEFINITIONS[0])
    """How that column becomes the outcome; None for a cohort that is meant to have none."""
    subject: tuple[str, ...] | None = option(
        None,
        "Subject, cage or family",
        "Samples that share a value in any of these columns are never split between training and testing. "
        "Left alone, they are found from the data.",
    )
    batch: tuple[str, ...] | None = option(
        None,
        "Batch",
        "Columns such as the sequencing run or the site, which could pass for a difference between the "
        "groups. Left alone, they are found from the data.",
    )
    covariates: tuple[str, ...] = option(
        (), "Covariates", "Columns such as age, sex or a drug. A signal must hold once they are allowed for."
    )
    time: str | None = option(
        None, "Time", "The column that says when each sample was taken, such as the day."
    )
    factor: str | None = option(
        None, "Second factor", "What else the experiment varied, such as the diet beside the genotype."
    )
    measurements: tuple[str, ...] | None = option(
        None,
        "Measurements",
        "Columns of numbers, such as metabolites, to correlate the bacteria with. Left alone, a large block "
        "of them is found.",
    )
    dismissed: tuple[str, ...] = option(
        (),
        "Not part of the design",
        "Columns or findings that are no subject, batch, time or factor, whatever the data suggest.",
    )
    exclude: tuple[str, ...] = option((), "Left out", "Single samples to leave out, such as blanks.")
    drop_organelles: bool | None = option(
        None, "Remove mitochondria and chloroplasts", "Their reads come from the host or its food."
    )
    remove_taxa: tuple[str, ...] = option(
        (), "Remove these taxa", "Names at any rank, or the ids of single features."
    )
    remove_contaminants: bool = option(
        False,
        "Remove likely contaminants",
        "These features are more prevalent in the blanks than in the samples. The blanks are left out too.",
    )
    blanks: tuple[str, ...] | Mapping[str, tuple[str, ...]] | None = option(
        None,
        "Blanks",
        "The samples that held no DNA, or a column's values that mark them. Left alone, they are recognised "
        "by name.",
    )
    min_reads: int = option(
        0, "Fewest reads", "A sample that is left with fewer reads is not analysed.", limits=(0, 10**9)
    )
    rarefy_to: int = option(
        0,
        "Rarefy to",
        "Every sample is cut to this many reads at random, and one with fewer is not analysed. No test needs "
        "it.",
        limits=(0, 10**9),
    )
    other_disease: bool = option(
        False,
        "Another disease",
        "This test cohort has a different disease. It trains nothing, and shows how many of its patients the "
        "model calls.",
    )
    keep: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Only samples with one of these values in each of these columns are used."""
    assigned: Mapping[str, str] = field(default_factory=dict)
    """Labels typed or pasted in the window, by sample; they fill the ``outcome`` column."""
    renumbered: tuple[str, ...] | None = None
    """The columns of ``subject`` that count from 1 again in each group. Left alone, the counts tell."""
    together: tuple[tuple[str, ...], ...] = ()
    """Sets of samples that are one subject's, where no column says so."""
    confirmed: Mapping[str, Role] = field(default_factory=dict)
    """The answers to single questions, by column. Unlike ``subject`` or ``batch``, they settle no others."""
    unsure: tuple[str, ...] = ()
    """Those of them to which the answer was "I don't know", and which have the cautious role for that."""
    sheet_ids: str = ""
    """The column that says which sample each row describes, in a sheet that is out of step with its table."""

    @property
    def fewest_reads(self) -> int:
        """What a sample needs in order to be analysed."""
        return max(self.min_reads, self.rarefy_to)

    @property
    def design_columns(self) -> list[str]:
        """The columns that are named as a subject, batch or covariate."""
        named = [*(self.subject or ()), *(self.batch or ()), *self.covariates]
        return [name for name in named if name not in (*UNNAMED_UNITS, *TECHNICAL_BATCHES)]

    @property
    def named_columns(self) -> list[str]:
        """Every column that the choices name."""
        answered = [name for name in self.confirmed if name not in (*UNNAMED_UNITS, *TECHNICAL_BATCHES)]
        named = [
            self.outcome,
            *self.design_columns,
            self.time,
            self.factor,
            self.sheet_ids,
            *answered,
            *(self.measurements or ()),
            *self.keep,
            *(self.blanks if isinstance(self.blanks, Mapping) else ()),
        ]
        return list(filter(None, named))

    def following(self, before: Cohort, after: Cohort) -> "Choices":
        """The same choices once values of the sample sheet have been renamed or merged."""

        def renamed(chosen: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
            return {name: under_new_names(chosen[name], new_names(before, after, name)) for name in chosen}

        blanks = renamed(self.blanks) if isinstance(self.blanks, Mapping) else self.blanks
        definition = self.definition and self.definition.renamed(new_names(before, after, self.outcome))
        return replace(self, definition=definition, keep=renamed(self.keep), blanks=blanks)
