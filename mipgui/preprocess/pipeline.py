"""From a recipe to its steps, in order."""

from sklearn.base import TransformerMixin
from sklearn.pipeline import Pipeline

from mipgui.preprocess.recipe import Recipe
from mipgui.preprocess.steps import Merge, PrevalenceFilter, Reduce, Scale, SubPCA, ZScore


def make_steps(recipe: Recipe, seed: int) -> list[tuple[str, TransformerMixin]]:
    """A recipe's unfitted steps. Recipes whose first names agree give the same table up to that point."""
    steps = [(f"filter {recipe.min_prevalence}", PrevalenceFilter(recipe.min_prevalence))]
    scale = (f"scale {recipe.scale}", Scale(recipe.scale))
    merge = f"merge {recipe.level} by {recipe.merge}"
    if recipe.level == "asv":
        steps += [scale]
    elif recipe.merge == "sub-pca":
        steps += [scale, (merge, SubPCA(recipe.level, logged=recipe.scale != "relative"))]
    else:
        steps += [(merge, Merge(recipe.level, recipe.merge)), scale]
    return [
        *steps,
        *([(f"z-score {recipe.zscore}", ZScore(recipe.zscore))] if recipe.zscore != "none" else []),
        *([(f"{recipe.reduce} seed {seed}", Reduce(recipe.reduce, seed))] if recipe.reduce != "none" else []),
    ]


def make_pipeline(recipe: Recipe, seed: int) -> Pipeline:
    """An unfitted pipeline from a `Table` of counts to a dense `Table` of features."""
    return Pipeline(make_steps(recipe, seed))
