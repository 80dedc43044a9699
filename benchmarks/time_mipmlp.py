"""Run in the MIPMLP package's own environment: its mean CPU seconds for recipes.csv on counts.csv.

Its PCA and ICA raise an error in this version, so a recipe's reduction costs it nothing here.
"""

import time
import warnings

import MIPMLP
import pandas as pd

LEVELS = {"order": 4, "family": 5, "genus": 6}
ZSCORES = {"none": "No", "sample": "row", "feature": "col", "both": "both"}


def main() -> None:
    warnings.simplefilter("ignore")
    counts, recipes, seconds = pd.read_csv("counts.csv"), pd.read_csv("recipes.csv"), 0.0
    for recipe in recipes.itertuples():
        table, relative, started = counts.copy(), recipe.scale == "relative", time.process_time()
        MIPMLP.preprocess(
            table,
            taxonomy_level=LEVELS[recipe.level],
            taxnomy_group=recipe.merge.replace("sub-pca", "sub PCA"),
            normalization=recipe.scale,
            z_scoring="No" if relative else ZSCORES[recipe.zscore],
            norm_after_rel="z_after_relative" if relative and recipe.zscore == "feature" else "No",
        )
        seconds += time.process_time() - started
    print(seconds / len(recipes))


if __name__ == "__main__":
    main()
