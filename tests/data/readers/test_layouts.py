"""Each pipeline's layout, in a small file with a known answer."""

import gzip
import io
import json
from pathlib import Path

import pytest
import xlsxwriter

from mipgui.errors import InputError
from tests.data.readers.cohorts import CELLS, TABLE, archive, biom_hdf5, cells, column, qza, tarred, workbook

HERE = Path(__file__).parent
DNA = "ACGTTGCA" * 10, "TTGACCAG" * 10
BLAUTIA = "k__Bacteria;p__Firmicutes;c__Clostridia;o__Clostridiales;f__Lachnospiraceae;g__Blautia"
DOREA = BLAUTIA.replace("Blautia", "Dorea")
BIOM_JSON = {
    "rows": [{"id": "OTU1", "metadata": None}, {"id": "OTU2", "metadata": None}],
    "columns": [{"id": name} for name in "ABC"],
}

SAME_TABLE = {
    "biom convert": "# Constructed from biom file / #OTU ID\tA\tB\tC / "
    "OTU1\t5.0\t0.0\t3.0 / OTU2\t10.0\t2.0\t0.0",
    "write.table": '"OTU1" "OTU2" / "A" 5 10 / "B" 0 2 / "C" 3 0',
    "write.table saved again by Excel": "OTU1,OTU2, / A,5,10 / B,0,2 / C,3,0",
    "row numbers": ",OTU,A,B,C / 1,OTU1,5,0,3 / 2,OTU2,10,2,0",
    "ids last": "OTU2,OTU1,Sample / 10,5,A / 2,0,B / 0,3,C",
    "ids after the counts": "A,B,C,OTU / 5,0,3,OTU1 / 10,2,0,OTU2",
    "mothur": "label\tGroup\tnumOtus\tOTU1\tOTU2 / 0.03\tA\t2\t5\t10 / 0.03\tB\t2\t0\t2 / "
    "0.03\tC\t2\t3\t0 / 0.05\tA\t1\t15",
    "totals": "OTU,A,B,C,Total / OTU1,5,0,3,8 / OTU2,10,2,0,12 / Total,15,2,3,20",
    "unnamed totals": "OTU,A,B,C / OTU1,5,0,3 / OTU2,10,2,0 / ,15,2,3",
    "totals in another language": "OTU;A;B;C / OTU1;5;0;3 / OTU2;10;2;0 / Celkem;15;2;3",
    "title and footnote": f"Run 7, gut study /  / {TABLE} /  / Exported by the facility",
    "units under the header": "Sample,OTU1,OTU2 / ,reads,reads / A,5,10 / B,0,2 / C,3,0",
    "wide letters and digits": TABLE.replace("A", "Ａ").replace("10", "１０"),
    "blank for zero": "OTU,A,B,C / OTU1,5,,3 / OTU2,10,2,",
    "NA for zero": "OTU,A,B,C / OTU1,5,NA,3 / OTU2,10,2,NA",
    "FROGS": "#comment\tblast_taxonomy\tblast_perc_identity\tobservation_name\tobservation_sum\tA\tB\tC / "
    f"no data\t{BLAUTIA}\t99.5\tOTU1\t8\t5\t0\t3 / no data\t{DOREA}\t100\tOTU2\t12\t10\t2\t0",
    "MetaPhlAn 2's second header": "ID\tA\tB\tC / #SampleID\tRun\tRun\tRun / OTU1\t5\t0\t3 / OTU2\t10\t2\t0",
    "long": "Sample,OTU,Abundance / A,OTU1,5 / A,OTU2,10 / B,OTU2,2 / C,OTU1,3",
    "MIPMLP": f"ID,OTU1,OTU2 / A,5,10 / B,0,2 / C,3,0 / taxonomy,{BLAUTIA},{DOREA}",
    "gzip": gzip.compress(TABLE.replace(" / ", "\n").encode()),
    "zip": archive({"run/table.csv": TABLE.replace(" / ", "\n"), "__MACOSX/._table.csv": b"\0"}),
    "tar": tarred({"run/table.csv": TABLE.replace(" / ", "\n").encode()}),
    "long, under any heading": "sample,depth,feature / A,5,OTU1 / A,10,OTU2 / B,2,OTU2 / C,3,OTU1",
    "BIOM 2": biom_hdf5(),
    "qza": qza("FeatureTable[Frequency]", "feature-table.biom", biom_hdf5()),
    "dense BIOM": json.dumps(BIOM_JSON | {"matrix_type": "dense", "data": [[5, 0, 3], [10, 2, 0]]}),
    "sparse BIOM": json.dumps(BIOM_JSON | {"data": [[0, 0, 5], [0, 2, 3], [1, 0, 10], [1, 1, 2]]}),
}


@pytest.mark.parametrize("layout", SAME_TABLE)
def test_every_layout_gives_the_same_table(load, layout):
    assert cells(load(table=SAME_TABLE[layout])) == CELLS


ONE_SHEET = [
    ["Sample", "Group", "Day", "Cage", "IL6", "OTU1", "OTU2", "Weight gain"],
    ["A", 1, 7, 12, 30, 5, 10, 4],
    ["B", 0, 7, 12, 41, 0, 2, -1],
    ["C", 1, 14, 13, 18, 3, 0, 2],
]


@pytest.mark.parametrize("rows", [ONE_SHEET, list(zip(*ONE_SHEET, strict=True))], ids=["rows", "columns"])
def test_numeric_annotation_on_one_sheet_is_metadata(load, rows):
    cohort = load(table=workbook(all=rows))
    assert cells(cohort) == CELLS
    assert list(cohort.metadata) == ["Group", "Day", "Cage", "IL6", "Weight gain"]
    assert column(cohort, "Day") == {"A": "7", "B": "7", "C": "14"}


def test_annotation_among_bare_taxon_names(load):
    cohort = load(
        table="Mouse,Acetate,Sex,outcome,AgeWeeks,Bacteroides,Dorea,Family XIII,NK4A214 group,"
        "Prevotella,Blautia,Roseburia,Alistipes,butyrate,Insulin (mU/l) / "
        "m1,3,F,1,8,5,1,2,3,4,5,6,7,9,2 / m2,4,M,0,9,7,0,2,3,4,5,6,7,8,3"
    )
    assert list(cohort.metadata) == ["Acetate", "Sex", "outcome", "AgeWeeks", "butyrate", "Insulin (mU/l)"]
    assert cohort.features[1].lineage.names[5] == "Dorea"


def test_the_user_has_the_last_word_on_annotation(load):
    table = "Sample,Spike,Butyrate,OTU1,OTU2 / A,1,2,3,4 / B,5,6,7,8"
    cohort = load({"annotation": ("OTU2",), "not_annotation": ("Spike",)}, table=table)
    assert cells(cohort) == {"A": {"Spike": 1, "OTU1": 3}, "B": {"Spike": 5, "OTU1": 7}}


def test_ids_of_several_makes_are_all_features(load):
    ids = ["4347159", "851865", "1234", "New.ReferenceOTU3", "MH551481", "Unassigned"]
    cohort = load(table="#OTU ID,A,B / " + " / ".join(f"{name},1,2" for name in ids))
    assert [feature.id for feature in cohort.features] == ids


def test_groups_above_the_sample_ids(load):
    cohort = load(table=f"Day,1,1,2 / Group,ill,ill,well / {TABLE}")
    assert cells(cohort) == CELLS
    assert cohort.metadata.loc["C"].to_dict() == {"Day": "2", "Group": "well"}


def test_one_title_over_all_the_samples_is_no_metadata(load):
    cohort = load(table=f"Details,Values,Values,Values / {TABLE}")
    assert (cells(cohort), list(cohort.metadata)) == (CELLS, [])


def test_microbiomeanalyst_class_row(load):
    cohort = load(table="#NAME\tA\tB\tC / #CLASS\t1\t0\t1 / OTU1\t5\t0\t3 / OTU2\t10\t2\t0")
    assert cells(cohort) == CELLS
    assert column(cohort, "CLASS") == {"A": "1", "B": "0", "C": "1"}


def test_mipmlp_with_numbered_features(load):
    cohort = load(table=f"ID,0,1 / 7,5,10 / 8,0,2 / taxonomy,{BLAUTIA},{DOREA}", tags=",Tag / 8,1 / 7,0")
    assert cells(cohort) == {"7": {"0": 5, "1": 10}, "8": {"0": 0, "1": 2}}
    assert [feature.name for feature in cohort.features] == ["Blautia (0)", "Dorea (1)"]
    assert column(cohort, "Tag") == {"7": "0", "8": "1"}


@pytest.mark.parametrize("names", [DNA, (BLAUTIA, DOREA), ("age group", "b c"), ("17", "4")])
@pytest.mark.parametrize("labels", [("0", "1", "1"), ("healthy", "very ill", "very ill")])
def test_refs_files_are_joined_by_position(load, names, labels):
    cohort = load(labels=" / ".join(labels), data="5,10 / 0,2 / 3,0", features=" / ".join(names))
    assert cohort.counts.toarray().tolist() == [[5, 10], [0, 2], [3, 0]]
    assert tuple(feature.id for feature in cohort.features) == names
    assert tuple(cohort.metadata["label"]) == labels


def test_bracken_reads_are_used_and_its_fractions_are_not(load):
    cohort = load(
        table="name\ttaxonomy_id\ttaxonomy_lvl\tA_num\tA_frac\tB_num\tB_frac / "
        "Escherichia coli\t562\tS\t30\t0.75\t0\t0.0 / Dorea longicatena\t88431\tS\t10\t0.25\t8\t1.0"
    )
    assert cells(cohort) == {
        "A": {"Escherichia coli": 30, "Dorea longicatena": 10},
        "B": {"Escherichia coli": 0, "Dorea longicatena": 8},
    }
    assert cohort.features[0].lineage.names[5:] == ("Escherichia", "Escherichia coli")


@pytest.mark.parametrize(
    ("text", "total", "taxon"),
    [
        (
            "name\ttaxonomy_id\ttaxonomy_lvl\tkraken_assigned_reads\tadded_reads\tnew_est_reads\t"
            "fraction_total_reads / Escherichia coli\t562\tS\t20\t10\t30\t1.0",
            30,
            "Escherichia coli",
        ),
        (
            "10\t1\t1\tU\t0\tunclassified / 90\t9\t1\tR\t1\troot / 80\t8\t2\tD\t2\t  Bacteria / "
            "60\t6\t1\tD1\t3\t    Terrabacteria / 50\t5\t5\tG\t4\t      Dorea",
            10,
            "Dorea",
        ),
        (
            "#mpa_v30 / #SampleID\tMetaphlan_Analysis / #clade_name\tNCBI_tax_id\trelative_abundance\t"
            "additional_species / k__Bacteria\t2\t100.0\t / k__Bacteria|g__Dorea\t2|9\t100.0\t",
            100,
            "Dorea",
        ),
        (
            "tax_id\tabundance\tspecies\tgenus\tfamily\testimated counts / "
            "562\t1.0\tEscherichia coli\tEscherichia\tEnterobacteriaceae\t40 / unassigned\t0.0\t\t\t\t2",
            42,
            "Escherichia coli",
        ),
    ],
    ids=["Bracken", "Kraken", "MetaPhlAn", "Emu"],
)
def test_a_file_for_each_sample(load, text, total, taxon):
    cohort = load(**{"A.txt": text, "B.txt": text})
    assert dict(zip(cohort.samples, cohort.depths, strict=True)) == {"A": total, "B": total}
    assert taxon in [feature.lineage.taxon for feature in cohort.features]


def test_mothur_summary_is_unstacked(load):
    cohort = load(
        table="taxlevel\trankID\ttaxon\tdaughterlevels\ttotal\tA\tB / 0\t0\tRoot\t1\t9\t5\t4 / "
        "1\t0.1\tBacteria\t2\t9\t5\t4 / 2\t0.1.1\tFirmicutes\t0\t6\t5\t1 / 2\t0.1.2\tBacteroidota\t0\t3\t0\t3"
    )
    assert [feature.name for feature in cohort.features] == ["Firmicutes", "Bacteroidota"]
    assert cohort.counts.toarray().tolist() == [[5, 0], [1, 3]]


def test_a_collapsed_table_is_not_taken_for_a_stacked_one(load):
    cohort = load(table="id,A,B / k__Bacteria,1,0 / k__Bacteria;p__Firmicutes,5,7")
    assert cohort.counts.sum() == 13


def test_long_table_keeps_its_metadata_and_ranks(load):
    cohort = load(
        table="OTU,Sample,Abundance,age,Phylum,Genus / OTU1,A,5,30,Firmicutes,Dorea / "
        "OTU2,A,10,30,Bacteroidota,Alistipes / OTU1,B,1,41,Firmicutes,Dorea"
    )
    assert cells(cohort) == {"A": {"OTU1": 5, "OTU2": 10}, "B": {"OTU1": 1, "OTU2": 0}}
    assert column(cohort, "age") == {"A": "30", "B": "41"}
    assert cohort.features[1].name == "Alistipes (OTU2)"


def test_workbook_with_notes_and_a_copy_in_percent(load):
    counts = [["OTU", "A", "B", "C"], ["OTU1", 5, 0, 3], ["OTU2", 10, 2, 0]]
    cohort = load(
        table=workbook(
            notes=[["Sequenced in March"], ["by the facility"]],
            percent=[counts[0], ["OTU1", 33.3, 0, 100], ["OTU2", 66.7, 100, 0]],
            samples=[["id", "ill"], ["C", True], ["A", False], ["B", True]],
            counts=counts,
            taxa=[["OTU", "Taxon"], ["OTU2", DOREA], ["OTU1", BLAUTIA]],
        )
    )
    assert cells(cohort) == CELLS
    assert column(cohort, "ill") == {"A": "FALSE", "B": "TRUE", "C": "TRUE"}
    assert cohort.features[1].name == "Dorea (OTU2)"


def test_phyloseq_object_with_its_sequences(load):
    cohort = load(table=(HERE / "phyloseq.rds").read_bytes())
    assert cells(cohort) == {"001": {"ASV1": 5, "ASV2": 3}, "NA": {"ASV1": 0, "ASV2": 10}}
    assert cohort.metadata.loc["001"].to_dict() == {"group": "malade é", "age": "31.5", "day": "2020-01-02"}
    assert [feature.name for feature in cohort.features] == ["Dorea (ASV1)", "Unclassified Firmicutes (ASV2)"]
    assert tuple(feature.sequence for feature in cohort.features) == DNA


def test_r_workspace(load):
    cohort = load(table=(HERE / "workspace.RData").read_bytes())
    assert cells(cohort) == {"001": {"ASV1": 5, "ASV2": 3}, "NA": {"ASV1": 0, "ASV2": 10}}
    assert column(cohort, "group") == {"001": "malade é", "NA": "sain"}
    assert cohort.features[0].name == "Dorea (ASV1)"


def test_a_pipelines_other_output_is_left_out_with_a_note(load):
    cohort = load(
        table=TABLE,
        tree="((a:0.1,b:0.2):0.3);",
        stats=qza("SampleData[DADA2Stats]", "stats.tsv", "id"),
        methods="Reads were filtered and trimmed, and the error rates were learnt with DADA2, in R.",
    )
    assert cells(cohort) == CELLS
    assert [note.split(":")[0] for note in cohort.notes] == ["tree", "stats", "methods"]
    assert [source.name for source in cohort.sources] == ["table"]


def test_merged_cells_hold_for_all_that_they_span(load):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        counts, samples = book.add_worksheet(), book.add_worksheet()
        counts.merge_range("B1:E1", "Gut study")
        counts.merge_range("C2:D2", "ill")
        counts.write("E2", "well")
        counts.write("B2", "Group")
        for number, row in enumerate([["OTU", *"ABC"], ["OTU1", 5, 0, 3], ["OTU2", 10, 2, 0]]):
            counts.write_row(number + 2, 1, row)
        samples.write_column("A1", ["Sample", *"ABC"])
        samples.write_column("B1", ["cage", 1])
        samples.merge_range("B3:B4", 2)
    cohort = load(table=data.getvalue())
    assert cells(cohort) == CELLS
    assert cohort.metadata.to_dict("list") == {"Group": ["ill", "ill", "well"], "cage": ["1", "2", "2"]}


def test_species_with_their_strains_are_counted_once(load):
    rows = ["k__B|s__X,60.5", "k__B|s__X|t__1,60.5", "k__B|s__Y,39.5", "k__B|s__Y|t__2,39.5"]
    assert load(table=" / ".join(["clade_name,A", *rows])).counts.sum() == 100


@pytest.mark.parametrize("change", [2, -2])
def test_a_sheet_of_statistics_is_not_another_run(load, change):
    cohort = load(
        table=workbook(
            one=[["OTU", "A", "B"], ["OTU1", 5, 0], ["OTU2", 10, 2]],
            two=[["OTU", "C"], ["OTU1", 3]],
            tests=[["OTU", "log2FC"], ["OTU1", change]],
            samples=[["Sample", "group"], ["A", "ill"], ["B", "ill"], ["C", "well"]],
        )
    )
    assert cells(cohort) == CELLS
    assert any(note.startswith("table:tests: Not used") for note in cohort.notes)


def test_traits_with_unheard_of_names_are_told_by_their_values(load):
    taxa = ["Dorea", *(f"{letter}bacter" for letter in "ABCDEFGH")]
    rows = [[f"S{n}", n % 2, *((n * k) ** 2 % 97 for k in range(3, 12)), 60 + n] for n in range(10)]
    cohort = load(table=workbook(all=[["Sample", "Krank", *taxa, "Creatinine"], *rows]))
    assert [feature.id for feature in cohort.features] == taxa
    assert list(cohort.metadata) == ["Krank", "Creatinine"]


def test_opendocument_spreadsheet(load):
    rows = "".join(
        "<table:table-row>"
        + "".join(
            f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>'
            for cell in line.split(",")
        )
        + "</table:table-row>"
        for line in TABLE.split(" / ")
    )
    content = f'<office:body><table:table table:name="a">{rows}</table:table></office:body>'
    book = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<a/>"}
    assert cells(load(table=archive(book | {"content.xml": content}))) == CELLS


def test_a_sheet_of_other_reads_is_asked_about_and_a_rarefied_one_is_not(load):
    first = [["OTU", "A", "B"], ["OTU1", 50, 10], ["OTU2", 10, 90]]
    rarefied, later = [first[0], ["OTU1", 9, 2], ["OTU2", 1, 8]], [first[0], ["OTU1", 5, 60], ["OTU2", 40, 7]]
    assert load(table=workbook(raw=first, even=rarefied)).counts.sum() == 160
    with pytest.raises(InputError, match="other reads for the samples"):
        load(table=workbook(day0=first, day7=later))
