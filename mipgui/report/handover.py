"""A cleaned cohort as the files that QIIME 2, phyloseq, MicrobiomeAnalyst and LEfSe read."""

import os
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

import msgspec
import numpy as np

import mipgui
from mipgui.data.cohort import Cohort
from mipgui.data.lineage import RANKS
from mipgui.data.phrases import counted, listed
from mipgui.data.taxa import has_taxonomy, members_by_taxon
from mipgui.data.variables import Date, Numeric, Variable
from mipgui.design.dataset import Dataset
from mipgui.errors import InputError
from mipgui.files import defused, make_folder, write_atomically
from mipgui.locations import resource
from mipgui.report.cleaning import cleaning_text
from mipgui.stats.phylogeny import with_tips_renamed

GROUP = "compared_group"
# QIIME 2 takes a column of any of these names for the ids.
_ID_HEADINGS = (
    "id",
    "sampleid",
    "sample id",
    "sample-id",
    "featureid",
    "feature id",
    "feature-id",
    "sample_name",
)
# A tab or a quote ends a field in R, and "#" begins a comment there and in QIIME 2.
_UNSAFE = re.compile(r"""[^\S ]|["'#]""")
_UNSAFE_IN_A_TREE = re.compile(r"""[\s"'#()\[\]:;,]""")
_LEFSE_RANKS = RANKS[: RANKS.index("genus") + 1]


def write_handover(dataset: Dataset, folder: Path) -> list[str]:
    """Write `handover_files` and give their names. Nothing that is in the folder is replaced."""
    files = handover_files(dataset)
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise InputError(f"{folder}: already holds {listed(taken)}. Choose a new folder.")
    make_folder(folder)
    for name, content in files.items():
        write_atomically(folder / name, content)
    return list(files)


def handover_files(dataset: Dataset) -> dict[str, bytes]:
    """The samples and features that are analysed, by file name."""
    cohort = dataset.cohort.take_features(np.flatnonzero(dataset.cohort.counts.sum(axis=0)))
    given = [feature.id for feature in cohort.features]
    ids = _distinct(given, _UNSAFE_IN_A_TREE if cohort.tree else _UNSAFE)
    samples, sheet = _distinct(cohort.samples, _UNSAFE), _sheet(dataset)
    counts = [
        [id, *map(_number, row)] for id, row in zip(ids, cohort.counts.T.toarray().tolist(), strict=True)
    ]
    rows = list(zip(samples, *sheet.values(), strict=True))
    texts = {
        "counts.tsv": _tsv(["#OTU ID", *samples], counts),
        "samples.tsv": _tsv(["sample-id", *sheet], rows),
        "microbiomeanalyst-counts.txt": _tsv(["#NAME", *samples], counts),
        "microbiomeanalyst-samples.txt": _tsv(
            ["#NAME", *sheet], ([cell or "NA" for cell in row] for row in rows)
        ),
        **_taxonomy_files(cohort, ids),
    }
    if cohort.tree:
        texts["tree.nwk"] = with_tips_renamed(cohort.tree, dict(zip(given, ids, strict=True)))
    if all(feature.sequence for feature in cohort.features):
        texts["sequences.fasta"] = "".join(
            f">{id}\n{feature.sequence}\n" for id, feature in zip(ids, cohort.features, strict=True)
        )
    if dataset.design.has_outcome:
        texts["lefse.tsv"] = _lefse(dataset, cohort)
    if changed := [
        pair for pair in zip((*cohort.samples, *given), (*samples, *ids), strict=True) if len(set(pair)) > 1
    ]:
        texts["changed-ids.tsv"] = _tsv(
            ["Was", "Is"], ([defused(" ".join(was.split())), now] for was, now in changed)
        )
    texts["README.txt"] = _read_me(dataset, cohort)
    return {"table.biom": _biom(cohort, ids, samples, sheet)} | {
        name: text.encode() for name, text in texts.items()
    }


def _distinct(names: Sequence[str], unsafe: re.Pattern[str], taken: Iterable[str] = ()) -> list[str]:
    """The names with "_" for each unsafe sign, and before a formula; numbered where they would then clash."""
    used, made = set(taken), []
    for name in names:
        safe = stem = unsafe.sub("_", defused(name)) or "_"
        number = 1
        while safe.casefold() in used:
            number += 1
            safe = f"{stem}_{number}"
        used.add(safe.casefold())
        made.append(safe)
    return made


def _text(cell: str) -> str:
    return _UNSAFE.sub("_", defused(" ".join(cell.split())))


def _number(value: float) -> str:
    return f"{value:.12g}"


def _numeral(cell: str, value: float) -> str:
    """Plain digits stay as they are, since 001 or a chip's 15 digits may be an id."""
    if cell.isdecimal() and float(cell) == value:
        return cell
    return "" if np.isnan(value) else _number(value)


def _tsv(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join("\t".join(row) + "\n" for row in (header, *rows))


def _sheet(dataset: Dataset) -> dict[str, list[str]]:
    """Each column as mipgui reads it. The groups come first, where MicrobiomeAnalyst looks for them."""
    variables = dataset.cohort.variables
    names, columns = list(variables), [_cells(variable) for variable in variables.values()]
    if dataset.design.has_outcome:
        names, columns = [GROUP, *names], [list(map(_text, dataset.outcome.labels)), *columns]
    return dict(zip(_distinct(names, _UNSAFE, _ID_HEADINGS), columns, strict=True))


def _cells(variable: Variable) -> list[str]:
    """One spelling for each value, and a point in each number. A cell in doubt stays as it was typed."""
    is_number = isinstance(variable, Numeric) and not isinstance(variable, Date)
    in_doubt = variable.has(cell for doubt in variable.asked for cell in doubt.cells)
    cells = [_text(variable.levels[code]) if code >= 0 else "" for code in variable.codes]
    if isinstance(variable, Numeric) and is_number:
        cells = [_numeral(cell, value) for cell, value in zip(cells, variable.values, strict=True)]
    return [
        _text(typed) if doubted else cell
        for cell, typed, doubted in zip(cells, variable.cells, in_doubt, strict=True)
    ]


def _prefixed(names: Sequence[str]) -> list[str]:
    return [f"{rank[0]}__{_text(name).replace(';', '_')}" for rank, name in zip(RANKS, names, strict=False)]


def _taxonomy_files(cohort: Cohort, ids: list[str]) -> dict[str, str]:
    if not has_taxonomy(cohort.features):
        return {}
    lineages = dict(zip(ids, (feature.lineage for feature in cohort.features), strict=True))
    return {
        "taxonomy.tsv": _tsv(
            ["Feature ID", "Taxon"],
            (
                [id, "; ".join(_prefixed(lineage.names[: lineage.depth])) or "Unassigned"]
                for id, lineage in lineages.items()
            ),
        ),
        "microbiomeanalyst-taxonomy.txt": _tsv(
            ["#TAXONOMY", *map(str.title, RANKS)],
            ([id, *(_text(name) or "NA" for name in lineage.names)] for id, lineage in lineages.items()),
        ),
    }


def _biom(cohort: Cohort, ids: list[str], samples: list[str], sheet: dict[str, list[str]]) -> bytes:
    """BIOM 1.0, which is JSON. R reads the later HDF5 form only with one more package."""
    named, table = has_taxonomy(cohort.features), cohort.counts.T.tocsr().tocoo()
    is_whole = not np.any(table.data % 1)
    values = table.data.astype(np.int64) if is_whole else table.data
    return msgspec.json.encode(
        {
            "id": None,
            "format": "Biological Observation Matrix 1.0.0",
            "format_url": "http://biom-format.org",
            "type": "OTU table",
            "generated_by": f"mipgui {mipgui.__version__}",
            "date": datetime.now().isoformat(timespec="seconds"),
            "matrix_type": "sparse",
            "matrix_element_type": "int" if is_whole else "float",
            "shape": [len(ids), len(samples)],
            "rows": [
                {"id": id, "metadata": {"taxonomy": _prefixed(feature.lineage.names)} if named else None}
                for id, feature in zip(ids, cohort.features, strict=True)
            ],
            "columns": [
                {"id": sample, "metadata": {name: cells[row] for name, cells in sheet.items()} or None}
                for row, sample in enumerate(samples)
            ],
            "data": list(zip(table.row.tolist(), table.col.tolist(), values.tolist(), strict=True)),
        }
    )


def _lefse(dataset: Dataset, cohort: Cohort) -> str:
    """The class, the sample, and then each clade's shares. LEfSe takes "|" and "." to part the ranks."""
    unsafe = re.compile(r"\W", re.ASCII)
    clades = {feature.id: [place] for place, feature in enumerate(cohort.features)}
    names = _distinct(list(clades), unsafe)
    members = list(clades.values())
    if has_taxonomy(cohort.features):
        clades = {}
        for depth, rank in enumerate(_LEFSE_RANKS, 1):
            for lineage, columns in members_by_taxon(cohort.features, rank).items():
                if lineage.names[depth - 1] or depth == 1:
                    steps = _prefixed([name or "unclassified" for name in lineage.names[:depth]])
                    clades.setdefault("|".join(unsafe.sub("_", step) for step in steps), []).extend(columns)
        names, members = list(clades), list(clades.values())
    counts, groups = cohort.counts.tocsc(), _distinct(dataset.outcome.names, unsafe)
    rows = (
        [name, *map(_number, counts[:, columns].sum(axis=1) / cohort.depths)]
        for name, columns in zip(names, members, strict=True)
    )
    classes = ["class", *(groups[stratum] for stratum in dataset.outcome.strata)]
    return _tsv(classes, [["sample", *_distinct(cohort.samples, unsafe)], *rows])


def _read_me(dataset: Dataset, cohort: Cohort) -> str:
    held = f"{counted(len(cohort.samples), 'sample')} and {counted(len(cohort.features), 'feature')}"
    steps = [f"Left out: {counted(len(step.samples), 'sample')} {step.reason}." for step in dataset.left_out]
    opening = f"{dataset.name}, as mipgui {mipgui.__version__} analyses it: {held}, in {cohort.measure}."
    lines = filter(None, (opening, cleaning_text(dataset), *steps))
    return "\n".join((*lines, "", resource("handover.txt").read_text(encoding="utf-8")))
