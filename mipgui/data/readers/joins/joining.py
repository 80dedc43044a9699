"""A count table joined by id with the files that describe its features and samples."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field

import pandas as pd

from mipgui.data.cohort import sequence_hash
from mipgui.data.lineage import Lineage
from mipgui.data.phrases import counted, quoted, short
from mipgui.data.readers.annotation import text_frame
from mipgui.data.readers.cells.ids import bare_id, looks_retyped, near_matches, repairs_for
from mipgui.data.readers.formats import newick
from mipgui.data.readers.joins.merging import RepeatedIds, agreed_cells, agreed_feature, repeated
from mipgui.data.readers.joins.parts import Part
from mipgui.data.readers.layouts.records import Records, read_records
from mipgui.data.readers.refusal import Refusal
from mipgui.data.readers.sheets import Counts
from mipgui.data.reading import Reading


@dataclass
class FileJoin:
    """Joins records to ``table`` in place, and keeps what the user should know of it."""

    table: Counts
    reading: Reading
    metadata_ids: set[str] = field(default_factory=set)
    repairs: dict[str, str] = field(default_factory=dict)
    duplicates: list[str] = field(default_factory=list)
    near: dict[str, str] = field(default_factory=dict)
    _described: dict[tuple[str, str], tuple[str, tuple[Lineage, str]]] = field(default_factory=dict)

    def _feature_keys(self) -> list[tuple[str, ...]]:
        """DADA2 keys its files by sequence, and QIIME 2 by the sequence's hash, whatever the table uses."""
        return [
            (name, bare_id(name), *((sequence, sequence_hash(sequence)) if sequence else ()))
            for name, sequence in zip(self.table.ids, self.table.sequences, strict=True)
        ]

    def add_trees(self, parts: Sequence[Part]) -> None:
        """Take the tree that holds most features, a rooted one for choice, with their ids at its tips."""
        keys = self._feature_keys()
        # Newick writes a space as an underscore.
        id_of = {
            key.replace(*swap): aliases[0] for aliases in keys for key in aliases for swap in (" _", "_ ")
        }
        id_of |= {key: aliases[0] for aliases in keys for key in aliases} | {
            name: name for name in self.table.ids
        }
        trees = {part: part.tree or (part.counts.tree if part.counts else "") for part in parts}
        names = {
            part: {
                tip: id_of[key]
                for tip in newick.tips(tree)
                if (key := tip if tip in id_of else bare_id(tip)) in id_of
            }
            for part, tree in trees.items()
        }
        best = max(parts, key=lambda part: (len(names[part]), newick.is_rooted(trees[part]), part.name))
        if names[best]:
            self.table.tree = newick.with_tips(trees[best], names[best])
        for part in (part for part in parts if part.tree):
            part.summary = f"A tree of {len(names[part]):,} of the table's {counted(len(keys), 'feature')}"
            if not names[part]:
                part.leave_out(
                    f"None of its tips ({quoted(newick.tips(part.tree), 3)}) is a feature of the table."
                )
            elif part is not best:
                part.leave_out(f"The tree in {best.name} is used.")

    def add_features(self, part: Part) -> None:
        """Take the lineages and sequences in a taxonomy or sequence file."""
        table = self.table
        keys = self._feature_keys()
        known = {key for aliases in keys for key in aliases}
        records = records_of(part, known)
        lineages, sequences = records.lineages, records.sequences
        rows: dict[str, int] = {}
        ids = self._matched_ids(part, records.ids, known, table.ids, "feature")
        clashes = set()
        for row, name in enumerate(ids):
            first = rows.setdefault(name, row)
            differs = any(values and values[row] != values[first] for values in (lineages, sequences))
            if differs and name in known:
                clashes.add(name)
        self._settle(part, "feature", sorted(clashes))
        spare = sorted(rows.keys() - known)
        for name in clashes:
            del rows[name]
        lacking, unnamed = [], 0
        for index, aliases in enumerate(keys):
            alias = next(filter(rows.__contains__, aliases), None)
            if alias is None:
                lacking.append(aliases[0])
                continue
            lineage = lineages[rows[alias]] if lineages else Lineage()
            sequence = sequences[rows[alias]] if sequences else ""
            if table.tables:
                self._require_one_microbe(part, alias, lineage, sequence)
            if lineage.depth:
                table.lineages[index] = lineage
            else:
                unnamed += 1
            if sequence:
                table.sequences[index] = sequence
        what = "Lineages" if lineages and part.role == "taxonomy" else "Sequences"
        part.summary = (
            f"{what} for {len(keys) - len(lacking):,} of the table's {counted(len(keys), 'feature')}"
        )
        if what == "Lineages" and unnamed:
            part.summary += f", {unnamed:,} of them unassigned"
        if lacking:
            # A few are often filtered out of one file only. Most are not.
            (part.warnings if 2 * len(lacking) > len(keys) else part.notes).append(
                f"It lacks {counted(len(lacking), 'feature')}, which are kept: {quoted(lacking, 3)}."
            )
        if spare:
            part.notes.append(
                f"Not in the count table: {counted(len(spare), 'feature')}, {quoted(spare, 3)}."
            )

    def _require_one_microbe(self, part: Part, name: str, lineage: Lineage, sequence: str) -> None:
        """Joined runs may each bring a file that says what their own ASV1 is."""
        file, earlier = self._described.setdefault((part.role, name), (part.name, (lineage, sequence)))
        if file != part.name:
            agreed_feature(name, earlier, (lineage, sequence), quoted([file, part.name]))

    def add_samples(self, part: Part) -> None:
        """Take the columns of a metadata file."""
        samples = set(self.table.samples)
        records = records_of(part, samples)
        renamed = dict(pair.rpartition("=")[::2] for pair in part.reading.rename)
        ids = [renamed.get(name, name) for name in records.ids]
        ids = self._matched_ids(part, ids, samples, self.table.samples, "sample")
        if near := near_matches(set(ids) - self.repairs.keys(), samples - set(self.repairs.values())):
            self.near.update(near)
            own, theirs = next(iter(near.items()))
            what = (
                f"{short(own, 24)} as {short(theirs, 24)}"
                if len(near) == 1
                else f"{len(near):,} near ids as the table's"
            )
            part.offers = {
                f"Read {what}": {"rename": tuple(f"{own}={theirs}" for own, theirs in near.items())}
            }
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
            raise Refusal(
                f"None of its ids ({quoted(ids, 3)}) is a {kind} in the table ({quoted(table_ids, 3)}). "
                + (offer or "Check that the files belong together, or choose its id column."),
                {} if offer else {"Do not use it": {"role": "ignore"}},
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
    records, part.reading = read_records(part.grid, part.reading, table_ids, part.notes, part.marks)
    return records
