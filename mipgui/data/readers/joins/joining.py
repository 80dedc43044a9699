"""A count table joined by id with the files that describe its features and samples."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field

import pandas as pd

from mipgui.data.cohort import sequence_hash
from mipgui.data.phrases import counted, quoted
from mipgui.data.readers.annotation import text_frame
from mipgui.data.readers.cells.ids import bare_id, looks_retyped, repairs_for
from mipgui.data.readers.joins.merging import RepeatedIds, agreed_cells, repeated
from mipgui.data.readers.joins.parts import Part
from mipgui.data.readers.layouts.records import Records, read_records
from mipgui.data.readers.sheets import Counts
from mipgui.data.reading import Reading
from mipgui.errors import InputError


@dataclass
class Join:
    """Joins records to ``table`` in place, and keeps what the user should know of it."""

    table: Counts
    reading: Reading
    metadata_ids: set[str] = field(default_factory=set)
    repairs: dict[str, str] = field(default_factory=dict)
    duplicates: list[str] = field(default_factory=list)

    def add_features(self, part: Part) -> None:
        """Take the lineages and sequences in a taxonomy or sequence file."""
        table = self.table
        # DADA2 keys its taxonomy by sequence, and QIIME 2 by the sequence's hash, whatever the table uses.
        keys = [
            (name, bare_id(name), *_sequence_keys(sequence))
            for name, sequence in zip(table.ids, table.sequences, strict=True)
        ]
        known = {key for each in keys for key in each}
        records = records_of(part, known)
        lineages, sequences = records.about_features()
        rows: dict[str, int] = {}
        ids = self._matched_ids(part, records.ids, known, table.ids, "feature")
        clashes = set()
        for row, name in enumerate(ids):
            first = rows.setdefault(name, row)
            if (
                row != first
                and name in known
                and any(each and each[row] != each[first] for each in (lineages, sequences))
            ):
                clashes.add(name)
        self._settle(part, "feature", sorted(clashes))
        spare = sorted(rows.keys() - known)
        for name in clashes:
            del rows[name]
        lacking, unnamed = [], 0
        for index, each in enumerate(keys):
            found = next(filter(rows.__contains__, each), None)
            if found is None:
                lacking.append(each[0])
                continue
            if lineages and lineages[rows[found]].depth:
                table.lineages[index] = lineages[rows[found]]
            else:
                unnamed += 1
            if sequences and sequences[rows[found]]:
                table.sequences[index] = sequences[rows[found]]
        what = "Lineages" if lineages and part.role == "taxonomy" else "Sequences"
        part.summary = (
            f"{what} for {len(keys) - len(lacking):,} of the table's {counted(len(keys), 'feature')}"
        )
        if what == "Lineages" and unnamed:
            part.summary += f", {unnamed:,} of them unassigned"
        if lacking:
            part.notes.append(
                f"It lacks {counted(len(lacking), 'feature')}, which are kept: {quoted(lacking, 3)}."
            )
        if spare:
            part.notes.append(
                f"Not in the count table: {counted(len(spare), 'feature')}, {quoted(spare, 3)}."
            )

    def add_samples(self, part: Part) -> None:
        """Take the columns of a metadata file."""
        samples = set(self.table.samples)
        records = records_of(part, samples)
        ids = self._matched_ids(part, records.ids, samples, self.table.samples, "sample")
        frame = text_frame(records.columns, len(ids)).set_axis(ids)
        if twice := repeated(ids):
            different = frame.loc[twice].reset_index(names="\0").drop_duplicates()["\0"].tolist()
            clashes = [name for name in repeated(different) if name in samples]
            self._settle(part, "sample", clashes)
            if harmless := sorted(set(twice) - set(clashes)):
                part.notes.append(f"Listed more than once, to no effect: {quoted(harmless)}.")
            frame = agreed_cells(frame.drop(clashes if self.reading.duplicates == "drop" else []))
        self.metadata_ids.update(frame.index)
        matched = len(samples.intersection(frame.index))
        part.summary = (
            f"{counted(len(frame.columns), 'column')}; {matched:,} of {counted(len(frame), 'row')} matched"
        )
        self._add_columns(part, frame.reindex(self.table.samples, fill_value=""))

    def _add_columns(self, part: Part, frame: pd.DataFrame) -> None:
        """A column that two files share is one column, unless they disagree about a sample."""
        columns = {name: cells.tolist() for name, cells in self.table.metadata.items()}
        for name, series in frame.items():
            new = series.tolist()
            pairs = list(zip(columns.get(name, new), new, strict=True))
            if any(old and cell and old != cell for old, cell in pairs):
                columns[f"{name} ({part.name})"] = new
                part.notes.append(f"Its column '{name}' disagrees with another file's, so both are kept.")
            else:
                columns[name] = [old or cell for old, cell in pairs]
        self.table.metadata = pd.DataFrame(columns, index=range(len(frame)), dtype=object)

    def _matched_ids(
        self, part: Part, ids: list[str], known: Set[str], table_ids: Sequence[str], kind: str
    ) -> list[str]:
        """A file's ids, repaired where the user has agreed; it is an error if none is in the table."""
        repairs = repairs_for(ids, table_ids)
        example = "".join(f"'{own}' and '{theirs}'" for own, theirs in list(repairs.items())[:1])
        offer = ""
        if repairs and self.reading.repair_ids:
            ids = [repairs.get(name, name) for name in ids]
            part.notes.append(f"{counted(len(repairs), 'id')} matched after repair, such as {example}.")
        elif repairs:
            self.repairs.update(repairs)
            offer = f"{counted(len(repairs), 'id')} would match if repaired (repair_ids), such as {example}."
            part.notes.append(offer)
        if retyped := [name for name in ids if name not in known and looks_retyped(name)]:
            part.notes.append(
                f"A spreadsheet may have turned these ids into dates or numbers: {quoted(retyped)}."
            )
        if known.isdisjoint(ids):
            raise InputError(
                f"None of its ids ({quoted(ids, 3)}) is a {kind} in the table ({quoted(table_ids, 3)}). "
                + (offer or "Check that the files belong together, or choose its id column.")
            )
        return ids

    def _settle(self, part: Part, kind: str, clashes: list[str]) -> None:
        if clashes and self.reading.duplicates == "refuse":
            self.duplicates += clashes
            raise RepeatedIds(kind, clashes)
        if clashes:
            part.notes.append(f"Rows for {quoted(clashes)} disagree, so the disputed values were left out.")


def records_of(part: Part, table_ids: Set[str]) -> Records:
    assert part.grid is not None
    records, part.reading = read_records(part.grid, part.reading, table_ids, part.notes)
    return records


def _sequence_keys(sequence: str) -> tuple[str, ...]:
    return (sequence, sequence_hash(sequence)) if sequence else ()
