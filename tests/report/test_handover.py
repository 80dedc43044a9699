import shutil
import subprocess
from dataclasses import replace

import biom
import numpy as np
import pandas as pd
import pytest

from mipgui.cli import main
from mipgui.data.load import load_cohort
from mipgui.data.reading import Reading
from mipgui.data.simulation import simulate
from mipgui.design.making import make_dataset
from mipgui.locations import EXAMPLE
from mipgui.report.handover import write_handover
from tests.simulated import SIMULATED_GROUPS


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """With ids and cells that a tree, R or a spreadsheet would misread."""
    cohort = simulate(0, 6, 6, 20)
    ids = ["a:b (c)", "it's", *(f"ASV_{number}" for number in range(2, len(cohort.features)))]
    tree = "'a:b (c)':1"
    for id in ids[1:]:
        tree = "({},'{}':0.5):1".format(tree, id.replace("'", "''"))
    samples = ("=1+1", "001", "#3", *cohort.samples[3:])
    sheet = cohort.metadata.set_axis(list(samples)).assign(
        ID=["1,5", "2,25", "n/a"] * 4, note=["=A1\tx", "ok"] * 6
    )
    features = tuple(feature._replace(id=id) for feature, id in zip(cohort.features, ids, strict=True))
    cohort = replace(cohort, samples=samples, metadata=sheet, features=features, tree=f"{tree};")
    dataset = make_dataset("ours", cohort, replace(SIMULATED_GROUPS, exclude=samples[-1:], rarefy_to=500))
    folder = tmp_path_factory.mktemp("handover")
    write_handover(dataset, folder)
    return dataset, folder


def test_biom_and_the_tables_hold_the_cleaned_counts(exported):
    dataset, folder = exported
    counts = dataset.cohort.counts.toarray()
    table, sheet = (
        biom.load_table(folder / "table.biom"),
        pd.read_csv(folder / "samples.tsv", sep="\t", dtype=str),
    )
    assert np.array_equal(table.matrix_data.toarray().T, counts[:, counts.any(axis=0)])
    assert list(table.ids()) == list(sheet["sample-id"]) and {"_=1+1", "001", "_3"} <= set(table.ids())
    assert set(sheet.ID_2.dropna()) == {"1.5", "2.25"} and set(sheet.note) == {"_=A1 x", "ok"}
    again = load_cohort(
        [folder / name for name in ("counts.tsv", "taxonomy.tsv", "samples.tsv", "tree.nwk")], Reading()
    )
    assert again.counts.sum() == counts.sum() and again.tree
    assert {feature.lineage for feature in again.features} <= {
        feature.lineage for feature in dataset.cohort.features
    }


def test_lefse_gets_classes_and_clades_that_sum_to_one(exported):
    table = pd.read_csv(exported[1] / "lefse.tsv", sep="\t", header=None, index_col=0)
    assert list(table.loc["class"]) == exported[0].outcome.labels
    assert table.index.str.fullmatch(r"[\w|]+").all() and table.index.is_unique
    assert table[table.index.str.fullmatch(r"k__\w+")].astype(float).sum().tolist() == pytest.approx([1] * 11)


def test_phyloseq_opens_it_as_the_read_me_says(exported):
    dataset, folder = exported
    has_it = "if (!nzchar(system.file(package = 'phyloseq'))) quit(status = 9)"
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", has_it], check=False).returncode:
        pytest.skip("R with phyloseq is not installed")
    lines = [line for line in (folder / "README.txt").read_text().splitlines() if "<-" in line]
    said = "s <- study; cat(nsamples(s), ntaxa(s), sum(otu_table(s)), ntaxa(phy_tree(s)), rank_names(s)[2])"
    (folder / "open.R").write_text("\n".join(["library(phyloseq)", *lines, said]))
    ran = subprocess.run(["Rscript", "open.R"], cwd=folder, capture_output=True, text=True, check=False)
    features = str(np.count_nonzero(dataset.cohort.counts.sum(axis=0)))
    assert ran.stdout.split() == ["11", features, "5500", features, "Phylum"], ran.stderr


def test_the_command_replaces_nothing(tmp_path, capsys):
    arguments = ["export", str(EXAMPLE), "-o", str(tmp_path / "out")]
    assert main(arguments) == 0 and (
        tmp_path / "out" / "microbiomeanalyst-taxonomy.txt"
    ).read_text().startswith("#TAXONOMY")
    assert main(arguments) == 2 and "already holds" in capsys.readouterr().err


def test_ids_of_plain_digits_are_exported_as_typed(tmp_path):
    cohort = simulate(0, 6, 6, 20)
    ids = {"tag": [f"{n:03}" for n in range(12)], "chip": [str(985112004567890 + n) for n in range(12)]}
    cohort = replace(cohort, metadata=cohort.metadata.assign(**ids))
    write_handover(make_dataset("ours", cohort, SIMULATED_GROUPS), tmp_path)
    sheet = pd.read_csv(tmp_path / "samples.tsv", sep="\t", dtype=str)
    assert {name: sorted(sheet[name]) for name in ids} == ids
