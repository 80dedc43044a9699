"""The preprocessing options."""

from dataclasses import dataclass

from mipgui.options import option

LEVELS = {
    "phylum": "Phylum",
    "class": "Class",
    "order": "Order",
    "family": "Family",
    "genus": "Genus",
    "species": "Species",
    "asv": "ASVs (no merging)",
    "all": "ASVs with their genus, family and order",
}
MERGES = {"sum": "Sum", "mean": "Mean", "sub-pca": "Sub-PCA"}
SCALES = {
    "log": "Log of counts",
    "relative": "Relative abundance",
    "log-relative": "Log of relative abundance",
    "clr": "Centred log-ratio",
}
ZSCORES = {"none": "None", "sample": "By sample", "feature": "By feature", "both": "By sample, then feature"}
REDUCTIONS = {"none": "None", "pca": "PCA", "ica": "ICA"}


@dataclass(frozen=True)
class Recipe:
    """How counts become the features that a classifier sees. The defaults are the Recommended preset's."""

    level: str = option(
        "all", "Taxonomy level", "Bacteria that share a name at this level are merged into one.", LEVELS
    )
    merge: str = option(
        "sum",
        "Merge",
        "How merged bacteria are combined. Sub-PCA keeps the main patterns within each taxon.",
        MERGES,
    )
    scale: str = option(
        "log-relative",
        "Scale",
        "A log keeps a few abundant bacteria from drowning out the rest; relative values remove read depth.",
        SCALES,
    )
    zscore: str = option(
        "none", "Z-score", "Gives each sample, or each feature, a mean of 0 and the same spread.", ZSCORES
    )
    reduce: str = option(
        "none",
        "Reduction",
        "Replaces the features by a few components that hold 70% of their variance but name no bacteria.",
        REDUCTIONS,
    )
    min_prevalence: float = option(
        0.02,
        "Minimum prevalence",
        "Features found in a smaller share of the samples than this are left out.",
        limits=(0.0, 1.0),
    )


RECOMMENDED_RECIPE = Recipe()
PUBLISHED_RECIPE = Recipe(level="genus", merge="sub-pca", scale="log", min_prevalence=0.01)
