"""Remake expected.csv from counts.csv. Run it with a Python that has the MIPMLP package and pandas < 2.2."""

from pathlib import Path

import MIPMLP
import pandas as pd

FOLDER = Path(__file__).parent
LEVELS = {"order": 4, "family": 5, "genus": 6}
ZSCORES = {"none": "No", "sample": "row", "feature": "col", "both": "both"}
RECIPES = [
    *((level, merge, "log", "none") for level in LEVELS for merge in ("sum", "mean")),
    *(("genus", "sum", "log", zscore) for zscore in ("sample", "feature", "both")),
    *(("genus", "sum", "relative", zscore) for zscore in ("none", "feature")),
]

rows = []
for level, merge, scale, zscore in RECIPES:
    table = MIPMLP.preprocess(
        pd.read_csv(FOLDER / "counts.csv"),
        taxonomy_level=LEVELS[level],
        taxnomy_group=merge,
        normalization=scale,
        z_scoring=ZSCORES[zscore] if scale == "log" else "No",
        norm_after_rel="z_after_relative" if scale == "relative" and zscore == "feature" else "No",
    )
    table = table[0] if isinstance(table, tuple) else table
    rows += [(level, merge, scale, zscore, taxon, *table[taxon].sort_index()) for taxon in table.columns]
columns = ["level", "merge", "scale", "zscore", "taxon", *sorted(table.index)]
pd.DataFrame(rows, columns=columns).to_csv(FOLDER / "expected.csv", index=False, float_format="%.10g")
