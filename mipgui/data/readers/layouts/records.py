"""Tables with a row for each sample or feature: metadata, taxonomy and sequences."""

from collections.abc import Set
from dataclasses import dataclass, replace

from mipgui.data.lineage import Lineage
from mipgui.data.phrases import counted
from mipgui.data.readers import limits
from mipgui.data.readers.annotation import Column, lineages_in, metadata_cells, sequences_in
from mipgui.data.readers.cells import words
from mipgui.data.readers.cells.grid import Grid
from mipgui.data.readers.cells.ids import bare_id, repairs_for
from mipgui.data.readers.layouts import id_columns
from mipgui.data.readers.layouts.header import with_numbered_header
from mipgui.data.reading import FileReading
from mipgui.errors import InputError

_MOST_COLUMNS = 5_000


@dataclass
class Records:
    """Rows named by ``ids``, and the other columns."""

    ids: list[str]
    columns: list[Column]
    id_heading: str

    def about_features(self) -> tuple[list[Lineage] | None, list[str] | None]:
        """Each row's lineage and sequence, of which there must be one or both."""
        columns = [(self.id_heading, self.ids), *self.columns]
        lineages, sequences = lineages_in(columns), sequences_in(columns)
        if lineages is None and sequences is None:
            raise InputError("It has no counts, lineages or sequences. Leave it out, or set its role.")
        return lineages, sequences


def read_records(
    grid: Grid, reading: FileReading, table_ids: Set[str], notes: list[str]
) -> tuple[Records, FileReading]:
    """The records under the column whose ids match the count table's best."""
    turned = reading.samples_in == "columns" and reading.role == "metadata"
    if reading.samples_in == "auto" and not reading.id_column:
        turned = len(table_ids & set(grid.row(0))) > max(1, best_overlap(grid, table_ids))
    grid = grid.turned if turned else grid
    limits.check(grid.shape[1], _MOST_COLUMNS, "columns of metadata")
    columns = id_columns.columns_at(grid, range(grid.shape[1]))
    if reading.id_column:
        index = id_columns.named_column(grid.row(0), reading.id_column)
    else:
        index = _id_column(columns, table_ids)
    if _lacks_header(columns, index, table_ids):
        columns = id_columns.columns_at(with_numbered_header(grid), range(grid.shape[1]))
        notes.append("It has no header, so its columns are numbered.")
    if index == 0 and columns[0][0] and not columns[-1][0] and all(columns[-1][1]):
        notes.append(
            "Its last column has no heading. Check that the headings are not one column too far left."
        )
    heading, ids = columns.pop(index)
    ids = [name if name in table_ids else bare_id(name) for name in ids]
    kept = [row for row, name in enumerate(ids) if name in table_ids or (name and not words.is_total(name))]
    if not kept:
        raise InputError(f"Its column '{heading}' holds no ids. Choose another id column.")
    if len(kept) < len(ids):
        notes.append(f"Left out: {counted(len(ids) - len(kept), 'row')} with no id, or with totals.")
    if index and words.heads_row_numbers(columns[0][0]) and id_columns.counts_rows(columns[0][1]):
        del columns[0]
    columns = [
        (name, metadata_cells([cells[row] for row in kept], reading.decimal, grid.delimiter))
        for name, cells in columns
    ]
    decided = replace(reading, id_column=heading, samples_in="columns" if turned else "rows")
    return Records([ids[row] for row in kept], columns, heading), decided


def best_overlap(grid: Grid, ids: Set[str]) -> int:
    """The most of ``ids`` that any one column holds."""
    return max(len(ids & set(grid.column(index))) for index in range(min(grid.shape[1], 200)))


def _id_column(columns: list[Column], table_ids: Set[str]) -> int:
    exact = [len(table_ids & set(cells)) for _, cells in columns]
    matched = exact
    if table_ids and max(exact) < 0.9 * min(len(table_ids), len(columns[0][1])):
        matched = [
            number + len(repairs_for(cells, table_ids)) * (len(set(cells)) > len(cells) / 2)
            for number, (_, cells) in zip(exact, columns, strict=True)
        ]
    # Row numbers and ages can match ids such as 1 to n a little better than the real ids do, by chance.
    headed = [
        index
        for index, (heading, _) in enumerate(columns)
        if words.heads_samples(heading) and matched[index] >= 0.5 * max(matched) > 0
    ]
    best = [index for index, number in enumerate(matched) if number == max(matched)]
    if headed and all(words.share(str.isdecimal, columns[index][1]) > 0.9 for index in best):
        best = [index for index in headed if matched[index] == max(matched[each] for each in headed)]
    return best[id_columns.best_id_column([columns[index] for index in best])]


def _lacks_header(columns: list[Column], index: int, table_ids: Set[str]) -> bool:
    heading, ids = columns[index]
    if table_ids:
        return heading in table_ids and heading not in ids
    others = columns[:index] + columns[index + 1 :]
    named = not heading or words.heads_samples(heading)
    return bool(others) and not named and all(name and name in cells for name, cells in others)
