"""Several count tables as one, and what becomes of an id that is used twice."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count, pairwise

import numpy as np
import pandas as pd
from scipy.sparse import block_diag, csr_array

from mipgui.data.lineage import Lineage
from mipgui.data.phrases import counted, quoted
from mipgui.data.readers import limits
from mipgui.data.readers.cells import words
from mipgui.data.readers.sheets import Counts
from mipgui.errors import InputError, blaming

# The metadata column that tells which renamed samples were one, named so that folds never split them.
ORIGINAL_ID = "subject (original id)"
_REMEDY = "Merge the runs in your pipeline, or add each as a cohort of its own."
# With fewer features, a part of one analysis could well hold just the first so many.
_FEWEST_TO_TELL = 20


class RepeatedIds(InputError):
    """Ids are used twice, and the user has not said what to do."""

    def __init__(self, kind: str, ids: Sequence[str]) -> None:
        super().__init__(
            f"{counted(len(ids), kind + ' id')} used more than once: {quoted(ids)}. Correct the file, "
            'or choose what to do with repeated ids (duplicates = "rename", "sum" or "drop").'
        )
        self.ids = tuple(ids)


def repeated(ids: Sequence[str]) -> list[str]:
    return sorted(name for name, uses in Counter(ids).items() if uses > 1)


def merge_tables(tables: Mapping[str, Counts], duplicates: str, notes: list[str]) -> Counts:
    """The samples of all the tables, with features joined by id. Sample ids may still repeat."""
    for name, table in tables.items():
        with blaming(name):
            _settle_features(name, table, duplicates, notes)
    if len(tables) == 1:
        return replace(next(iter(tables.values())), warnings=[])
    where = quoted(tables)
    units = {table.measure: name for name, table in tables.items()}
    if len(units) > 1:
        held = " but ".join(f"{name} holds {unit}" for unit, name in units.items())
        raise InputError(f"{held}, so they cannot be joined. Leave one out, or export both the same way.")
    about: dict[str, tuple[Lineage, str]] = {}
    for table in tables.values():
        for name, lineage, sequence in zip(table.ids, table.lineages, table.sequences, strict=True):
            about[name] = agreed_feature(
                name, about.get(name, (lineage, sequence)), (lineage, sequence), where
            )
    if _are_numbered_apart(list(tables.values())):
        raise InputError(
            f"{where}: each numbers its features from the start, up to its own last one, so the same id is a "
            f"different microbe in each. {_REMEDY}"
        )
    position = {name: index for index, name in enumerate(about)}
    samples = [sample for table in tables.values() for sample in table.samples]
    with blaming(where):
        limits.check(len(samples), limits.SAMPLES, "samples")
        limits.check(len(about), limits.FEATURES, "features")
    matrices = [table.matrix for table in tables.values()]
    columns = [position[name] for table in tables.values() for name in table.ids]
    matrix = block_diag(matrices, format="csr") @ _summing(columns, len(about))
    everywhere = set.intersection(*(set(table.ids) for table in tables.values()))
    notes.append(
        f"{where} were joined by feature id; {len(everywhere):,} of {len(about):,} are in all of them."
    )
    if words.mostly(words.is_numbered, list(about)):
        notes.append("Ids such as ASV1 name the same microbe in two tables only if one analysis made both.")
    metadata = pd.concat([table.metadata for table in tables.values()], ignore_index=True).fillna("")
    lineages, sequences = map(list, zip(*about.values(), strict=True))
    merged = Counts(matrix, samples, list(about), lineages, sequences, metadata, measure=next(iter(units)))
    # A file for each sample says nothing of which were sequenced together.
    if len(samples) > len(tables):
        merged.tables = [name for name, table in tables.items() for _ in table.samples]
    if not everywhere and merged.tables and not any(lineage.depth for lineage in lineages):
        merged.warnings.append(
            f"No feature is in all of {where}. Check that each is a count table of one study."
        )
    return merged


def _are_numbered_apart(tables: Sequence[Counts]) -> bool:
    """Whether ids such as ASV1 were given by separate analyses, where no lineage or sequence can tell.

    Tables of one analysis end at the same number, or lack features here and there.
    """

    def is_whole_series(table: Counts) -> bool:
        if any(table.sequences) or any(lineage.depth for lineage in table.lineages):
            return False
        if len(table.ids) < _FEWEST_TO_TELL or not all(map(words.is_numbered, table.ids)):
            return False
        numbers = {int(re.findall(r"\d+", name)[-1][:12]) for name in table.ids}
        return max(numbers) <= len(numbers) == len(table.ids) and bool(table.matrix.sum(axis=0).all())

    series = list(filter(is_whole_series, tables))
    return any(
        len(one.ids) != len(other.ids) and not set(one.ids).isdisjoint(other.ids)
        for one, other in pairwise(series)
    )


def agreed_feature(
    name: str, one: tuple[Lineage, str], other: tuple[Lineage, str], where: str
) -> tuple[Lineage, str]:
    lineages = zip(one[0].names, other[0].names, strict=True)
    differs = any(a and b and a != b for a, b in (*lineages, (one[1], other[1])))
    if differs and words.is_numbered(name):
        raise InputError(
            f"{where}: '{name}' is a different microbe in each, so they cannot be joined by id. {_REMEDY}"
        )
    return max(one[0], other[0], key=lambda lineage: (lineage.depth, lineage)), max(one[1], other[1])


def _summing(targets: list[int], width: int) -> csr_array:
    """(sources, targets) which adds each source into its target."""
    return csr_array((np.ones(len(targets)), (np.arange(len(targets)), targets)), shape=(len(targets), width))


def _settle_features(name: str, table: Counts, duplicates: str, notes: list[str]) -> None:
    twice = repeated(table.ids)
    if not twice:
        return
    # Two OTUs can rightly have the same taxon for a name.
    taxa = words.are_taxa(table.ids) or words.mostly(words.is_lineage, table.ids)
    if duplicates == "refuse" and not taxa:
        raise RepeatedIds("feature", twice)
    how = "rename" if duplicates == "refuse" else duplicates
    matrix, ids, sources = _settled(table.matrix.T.tocsr(), table.ids, how)
    table.keep_features(sources)
    table.matrix, table.ids = matrix.T.tocsr(), ids
    notes.append(f"{name}: {_done(how, 'feature', twice)}")


def settle_samples(where: str, table: Counts, duplicates: str, notes: list[str]) -> None:
    """Make the sample ids different, as the user chose."""
    twice = repeated(table.samples)
    if not twice:
        return
    if duplicates == "refuse":
        raise RepeatedIds("sample", twice)
    if duplicates == "sum" and table.measure != "counts":
        raise InputError(
            f"The {table.measure} of repeated samples cannot be added up. Keep each, or drop them."
        )
    metadata = table.metadata
    if duplicates == "rename":
        metadata = metadata.assign(**{ORIGINAL_ID: table.samples})
    elif duplicates == "sum":
        metadata = agreed_cells(metadata.set_axis(table.samples)).loc[table.samples]
    matrix, samples, sources = _settled(table.matrix, table.samples, duplicates)
    table.metadata = metadata
    table.keep_samples(sources)
    table.matrix, table.samples = matrix, samples
    notes.append(f"{where}: {_done(duplicates, 'sample', twice)}")


def agreed_cells(frame: pd.DataFrame) -> pd.DataFrame:
    """One row for each id in the index; a cell is empty where that id's rows disagree."""
    by_id = frame.mask(frame == "").groupby(level=0, sort=False)
    return by_id.first().astype(object).where(by_id.nunique() == 1, "")


def _done(how: str, kind: str, ids: list[str]) -> str:
    done = {"rename": "kept apart and numbered", "sum": "added up", "drop": "left out"}[how]
    return f"Repeated {kind} ids were {done}: {quoted(ids)}."


def _settled(matrix: csr_array, ids: list[str], how: str) -> tuple[csr_array, list[str], list[int]]:
    """Rows with different ids, and for each a row that it came from."""
    rows = defaultdict(list)
    for row, name in enumerate(ids):
        rows[name].append(row)
    if how == "sum":
        position = {name: index for index, name in enumerate(rows)}
        summed = _summing([position[name] for name in ids], len(rows)).T @ matrix
        return summed.tocsr(), list(rows), [repeats[0] for repeats in rows.values()]
    if how == "drop":
        kept = [repeats[0] for repeats in rows.values() if len(repeats) == 1]
        if not kept:
            raise InputError("Every id is repeated, so none would be left. Leave out one of the files.")
        return matrix[kept], [ids[row] for row in kept], kept
    renamed, totals = list(ids), matrix.sum(axis=1)
    for name, repeats in rows.items():
        if len(repeats) > 1:
            # Numbered by size, so that the order of the files does not matter.
            labels = (label for number in count(1) if (label := f"{name} ({number})") not in rows)
            for row, label in zip(sorted(repeats, key=lambda row: -totals[row]), labels, strict=False):
                renamed[row] = label
    return matrix, renamed, list(range(len(ids)))
