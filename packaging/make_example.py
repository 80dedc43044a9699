"""Write the simulated example cohorts: python packaging/make_example.py"""

from pathlib import Path

import pandas as pd

from mipgui.data.cohort import Cohort
from mipgui.data.simulation import planted, simulate
from mipgui.locations import resource

COMMUNITY = 0
EFFECT = 1.5
COHORTS = {
    "simulated_a": {"seed": 1, "cases": 42, "controls": 38, "depth": 24_000, "read_length": 250},
    "simulated_b": {"seed": 2, "cases": 27, "controls": 25, "depth": 9_000, "read_length": 150},
    "simulated_c": {"seed": 3, "cases": 22, "controls": 26, "depth": 41_000, "read_length": 220},
}
LABELS = {"case": "Disease", "control": "Healthy"}


def write_example(folder: Path) -> None:
    """Write a folder of three tables for each cohort, and the list of planted biomarkers."""
    cohorts = {
        name: simulate(
            effect=EFFECT,
            community=COMMUNITY,
            batches=2,
            batch_effect=0.35,
            prefix=f"Sim{name[-1].upper()}",
            **design,
        )
        for name, design in COHORTS.items()
    }
    for name, cohort in cohorts.items():
        _write_cohort(cohort, folder / name)
    features = cohorts["simulated_a"].features
    rows = [
        (features[position].id, features[position].lineage.taxon, LABELS["case" if in_cases else "control"])
        for position, in_cases in planted(community=COMMUNITY).items()
    ]
    _write(
        pd.DataFrame(rows, columns=["feature", "taxon", "higher_in"]).set_index("feature"),
        folder / "planted.tsv",
    )


def _write_cohort(cohort: Cohort, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    seen = cohort.take_features(cohort.counts.sum(axis=0).nonzero()[0])
    ids = pd.Index([feature.id for feature in seen.features], name="Feature ID")
    _write(pd.DataFrame(seen.counts.toarray().T.astype(int), ids, seen.samples), folder / "counts.tsv")
    _write(
        pd.DataFrame({"Taxon": [feature.lineage.text() for feature in seen.features]}, ids),
        folder / "taxonomy.tsv",
    )
    metadata = seen.metadata.drop(columns="subject").replace({"diagnosis": LABELS})
    _write(metadata.rename_axis("sample"), folder / "metadata.tsv")


def _write(frame: pd.DataFrame, path: Path) -> None:
    frame.to_csv(path, sep="\t", lineterminator="\n")


if __name__ == "__main__":
    write_example(resource("example"))
