"""R's saved objects: matrices, data frames, phyloseq objects and lists of them. Nothing is evaluated."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from mipgui.data.phrases import distinct_names
from mipgui.data.readers import limits
from mipgui.data.readers.annotation import Column, annotated_counts
from mipgui.data.readers.cells.grid import Grid, cell_texts, trimmed
from mipgui.data.readers.sheets import Counts, Sheets
from mipgui.errors import InputError

_LATIN_1_FLAG = 4
# Biostrings gives each base one bit.
_BASES = bytes.maketrans(bytes(range(1, 16)), b"ACMGRSVTWYHKDBN")


def is_r(data: bytes) -> bool:
    return data.startswith((b"X\n\x00\x00", b"RDX2\n", b"RDX3\n"))


def read_r(data: bytes) -> Sheets:
    # The library takes a third of a second to import.
    from mipgui.data.readers.formats.r_parser import parse_r

    found = list(_tables((), parse_r(data)))
    if not found:
        raise InputError(
            "It holds no matrix, data frame or phyloseq object. Save one of those with saveRDS(), "
            "or write the table with write.csv()."
        )
    places, tables = zip(*found, strict=True)
    return dict(zip(distinct_names(places), tables, strict=True))


def _tables(place: tuple[str, ...], node: Any) -> Iterator[tuple[tuple[str, ...], Grid | Counts]]:
    """Each table within an object, after the names of the lists that lead to it."""
    node = _resolved(node)
    kind, attributes = node.info.type.name, _attributes(node)
    if "otu_table" in attributes:
        yield place, _phyloseq(attributes)
    elif "taxa_are_rows" in attributes:
        yield place, _phyloseq({"otu_table": node})
    elif "row.names" in attributes or "dimnames" in attributes:
        names, columns = _columns(node)
        rows = zip(names, *(cells for _, cells in columns), strict=True)
        yield place, Grid.of_rows([["", *(heading for heading, _ in columns)], *rows])
    elif kind == "LIST":
        for key, each in _pairs(node).items():
            yield from _tables((*place, key), each)
    elif kind == "VEC" and "names" in attributes:
        for key, each in zip(_texts(attributes["names"]), node.value, strict=True):
            yield from _tables((*place, key), each)
    elif kind == "VEC" and not place:
        for number, each in enumerate(node.value, start=1):
            yield from _tables((str(number),), each)


def _phyloseq(slots: dict[str, Any]) -> Counts:
    table = slots["otu_table"]
    attributes = _attributes(table)
    rows, columns = map(_texts, attributes["dimnames"].value)
    limits.check_shape(len(rows), len(columns))
    matrix = csr_array(np.ma.filled(table.value.astype(float), np.nan).reshape(len(columns), len(rows)))
    samples, ids = columns, rows
    if not attributes["taxa_are_rows"].value[0]:
        matrix, samples, ids = matrix.T.tocsr(), rows, columns
    about_features = _slot(slots.get("tax_table"), ids)
    if sequences := _reference_sequences(slots.get("refseq")):
        about_features.append(("sequence", [sequences.get(each, "") for each in ids]))
    return annotated_counts(matrix, samples, ("", ids), _slot(slots.get("sam_data"), samples), about_features)


def _slot(node: Any, ids: list[str]) -> list[Column]:
    """A slot's columns in the order of ``ids``; none where the slot is empty."""
    if node is None or not _attributes(node):
        return []
    names, columns = _columns(node)
    row_of = {name: row for row, name in enumerate(names)}
    return [(key, [cells[row_of[each]] if each in row_of else "" for each in ids]) for key, cells in columns]


def _reference_sequences(node: Any) -> dict[str, str]:
    """A DNAStringSet is ranges into pools of bytes."""
    slots = {} if node is None else _attributes(node)
    if "pool" not in slots:
        return {}
    pools = [bytes(_resolved(each).value[1].value) for each in _attributes(slots["pool"])["xp_list"].value]
    ranges = _attributes(slots["ranges"])
    spans = zip(
        _texts(ranges["NAMES"]), *(ranges[key].value for key in ("group", "start", "width")), strict=False
    )
    return {
        name: pools[group - 1][start - 1 : start - 1 + width].translate(_BASES).decode()
        for name, group, start, width in spans
    }


def _columns(node: Any) -> tuple[list[str], list[Column]]:
    """The row names and the columns of a data frame or matrix."""
    attributes = _attributes(node)
    if "row.names" in attributes:
        columns = list(zip(_texts(attributes["names"]), map(_texts, node.value), strict=True))
        names = _texts(attributes["row.names"])
        height = len(columns[0][1])
        # R stores the row names 1 to n as the pair (NA, -n).
        numbered = attributes["row.names"].info.type.name != "STR" and names[:1] == ["NA"]
        names = [] if numbered else names
    else:
        height, width = attributes["dim"].value
        limits.check_shape(int(height), int(width))
        names, headings = map(_texts, attributes["dimnames"].value)
        cells = _texts(node)
        columns = [
            (headings[index] if headings else "", cells[index * height : (index + 1) * height])
            for index in range(width)
        ]
    return names or [str(row + 1) for row in range(height)], [
        each for each in columns if len(each[1]) == height
    ]


def _texts(node: Any) -> list[str]:
    """A vector as R would write it to a file."""
    node = _resolved(node)
    kind, attributes = node.info.type.name, _attributes(node)
    if kind == "STR":
        return [_string(each) for each in node.value]
    if kind not in ("INT", "REAL", "LGL"):
        return []
    values = node.value.tolist()
    if "levels" in attributes:
        levels = _texts(attributes["levels"])
        return ["NA" if value is None else levels[value - 1] for value in values]
    if "class" in attributes and "Date" in _texts(attributes["class"]):
        values = [np.datetime64(int(day), "D") if day is not None and day == day else None for day in values]
    return cell_texts(["NA" if value is None or value != value else value for value in values])


def _string(node: Any) -> str:
    if node.value is None:
        return "NA"
    return trimmed(node.value.decode("cp1252" if node.info.gp & _LATIN_1_FLAG else "utf-8", "replace"))


def _resolved(node: Any) -> Any:
    return node if node.referenced_object is None else node.referenced_object


def _attributes(node: Any) -> dict[str, Any]:
    return _pairs(_resolved(node).attributes)


def _pairs(node: Any) -> dict[str, Any]:
    pairs = {}
    while node is not None and node.info.type.name == "LIST":
        if node.tag is not None:
            pairs[_string(_resolved(node.tag).value)] = _resolved(node.value[0])
        node = node.value[1]
    return pairs
