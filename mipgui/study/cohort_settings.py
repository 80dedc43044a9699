"""A cohort's files and how they are read, and its table in a study file. Neither needs any analysis."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from mipgui.data.cohort import Cohort
from mipgui.data.edits import SheetEdits, with_edits
from mipgui.data.load import load_cohort
from mipgui.data.reading import FileReading, Reading
from mipgui.data.variables import VariableType
from mipgui.errors import InputError
from mipgui.options import option, with_values
from mipgui.reads.settings import ORIGIN_FILE
from mipgui.reads.taxonomy import METHODS
from mipgui.study.toml_values import picked, texts, with_lists


@dataclass(frozen=True)
class CohortSettings:
    """One cohort's files, and how they are read.

    Attributes
    ----------
    origin : a sentence for the methods text on how the table was made, where mipgui made it
    edits : corrections to the sample sheet
    types : the metadata columns whose type the user has chosen
    order : for a column, its values from first to last
    read_as : for a column, what some of its values stand for
    reference, classifier : the file that names its sequences in place of the files' taxonomy, and how
    build_tree : whether a tree is built from its sequences, where the files hold none
    """

    name: str
    files: tuple[str, ...] = ()
    reading: Reading = field(default_factory=Reading)
    origin: str = ""
    types: Mapping[str, VariableType] = field(default_factory=dict)
    edits: SheetEdits = field(default_factory=dict)
    order: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    read_as: Mapping[str, Mapping[str, float | str]] = field(default_factory=dict)
    reference: str = ""
    classifier: str = option("idtaxa", "Classifier", "What names the sequences.", METHODS)
    build_tree: bool = False

    def read(self) -> Cohort:
        return load_cohort(list(map(Path, self.files)), self.reading)

    def applied_to(self, read: Cohort) -> Cohort:
        """A cohort with these corrections to its sample sheet."""
        return replace(with_edits(read, self.edits), types=self.types, order=self.order, read_as=self.read_as)


OF_COHORT = tuple(each.name for each in fields(CohortSettings))


def parse_cohort(table: Mapping[str, Any], number: int, where: str) -> CohortSettings:
    own = picked(table, OF_COHORT)
    reading = _parse_reading(own.pop("reading", {}), f"{where}, reading")
    if isinstance(own.get("order"), dict):
        own["order"] = {column: texts(levels) for column, levels in own["order"].items()}
    return with_lists(CohortSettings(f"cohort {number}", reading=reading), own, where)


def _parse_reading(table: Any, where: str) -> Reading:
    reading = with_values(Reading(), table, where)
    files = {
        name: with_values(FileReading(), values, f"{where}, {name}")
        for name, values in table.get("files", {}).items()
    }
    return replace(reading, files=files)


def located(cohort: CohortSettings, study_file: Path) -> CohortSettings:
    if not cohort.files:
        raise InputError(f"{study_file}: the cohort '{cohort.name}' lists no files.")
    files = [(study_file.parent / name).resolve() for name in cohort.files]
    origin, noted = cohort.origin, files[0].with_name(ORIGIN_FILE)
    if not origin and noted.is_file():
        origin = noted.read_text(encoding="utf-8").strip()
    reference = cohort.reference and str((study_file.parent / cohort.reference).resolve())
    return replace(cohort, files=tuple(map(str, files)), origin=origin, reference=reference)
