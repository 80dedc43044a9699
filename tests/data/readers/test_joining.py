"""Several files as one cohort."""

import hashlib
from itertools import permutations

import pytest

from mipgui.data.description import describe, describe_text
from mipgui.data.load import examine, load_cohort
from mipgui.data.readers.cells.lineages import parse_lineage
from mipgui.data.reading import FileReading, Reading
from mipgui.errors import InputError
from tests.data.readers.cohorts import CELLS, TABLE, cells, column, workbook

DNA = "ACGTTGCA" * 10, "TTGACCAG" * 10
FASTA = f">OTU1;size=8 first / {DNA[0][:40]} / {DNA[0][40:].lower()} / >OTU2 / {DNA[1]}"


def test_files_in_any_order_and_a_taxonomy_keyed_by_sequence(write):
    taxa = f",Kingdom,Phylum,Genus / {DNA[1]},Bacteria,Firmicutes,Dorea / {DNA[0]},Bacteria,Firmicutes,NA"
    paths = write(a=taxa, b=TABLE, c=FASTA, d="id,age / A,3 / B,4")
    before = [path.read_bytes() for path in paths]
    for order in permutations(paths):
        cohort = load_cohort(order)
        assert [feature.name for feature in cohort.features] == [
            "Unclassified Firmicutes (OTU1)",
            "Dorea (OTU2)",
        ]
        assert tuple(feature.sequence for feature in cohort.features) == DNA
    assert [path.read_bytes() for path in paths] == before
    assert {source.sha256 for source in cohort.sources} == {
        hashlib.sha256(each).hexdigest() for each in before
    }


def test_long_ids_are_numbered_by_abundance_and_then_by_id(load):
    rows = [f"{'c' * 32},1", f"{'a' * 32},1", f"{'b' * 32},9"]
    for order in permutations(rows):
        names = {feature.id[0]: feature.name for feature in load(table=" / ".join(["id,A", *order])).features}
        assert names == {"b": "ASV 1", "a": "ASV 2", "c": "ASV 3"}


def test_two_features_may_have_one_taxon(load):
    cohort = load(table="taxon,A / g__Dorea,1 / g__Dorea,5")
    assert [(each.id, each.name) for each in cohort.features] == [
        ("g__Dorea (2)", "Dorea (2)"),
        ("g__Dorea (1)", "Dorea"),
    ]


def test_runs_and_metadata_files_are_joined_by_id(load):
    cohort = load(
        one="OTU,A,B / OTU2,10,2 / OTU1,5,0",
        two="sample,OTU1 / C,3",
        first="id,group,age / A,ill,3 / B,well,4",
        second="id,group / C,ill",
        third="id,age / A,30",
    )
    assert cells(cohort) == CELLS
    assert column(cohort, "group") == {"A": "ill", "B": "well", "C": "ill"}
    assert (column(cohort, "age")["A"], column(cohort, "age (third)")["A"]) == ("3", "30")


def test_runs_numbered_separately_are_not_joined(load):
    with pytest.raises(InputError, match="'ASV1' is a different microbe"):
        load(one=f"id,A,sequence / ASV1,3,{DNA[0]}", two=f"id,B,sequence / ASV1,4,{DNA[1]}")


def test_tables_in_different_units_are_not_joined(load):
    with pytest.raises(InputError, match="one holds counts but two holds proportions"):
        load(one=TABLE, two="OTU,D / OTU1,0.25 / OTU2,0.75")


@pytest.mark.parametrize(
    "samples",
    [
        "id,x1,x2 / A,1,7 / B,2,8 / C,3,9",
        "trait,A,B,C / x1,1,2,3 / x2,7,8,9",
        "id,x1,Family,Class,Species / A,1,f,c,mouse / B,2,g,c,mouse / C,3,h,d,rat",
        "id;x1;bmi / A;1;20,5 / B;2;31 / C;3;NA",
    ],
    ids=["all numbers", "turned", "headings like ranks", "decimal commas"],
)
def test_metadata_that_looks_like_something_else(load, samples):
    cohort = load(table=TABLE, samples=samples)
    assert cells(cohort) == CELLS
    assert column(cohort, "x1") == {"A": "1", "B": "2", "C": "3"}


def test_a_design_file_without_a_header(load):
    cohort = load(table=TABLE, design="A\tearly / B\tlate / C\tearly")
    assert column(cohort, "Column 2") == {"A": "early", "B": "late", "C": "early"}


def test_a_taxonomy_with_numbers_is_not_a_second_table(load):
    cohort = load(table=TABLE, taxa="id,lineage,hits / OTU1,k__Bacteria;g__Dorea,9 / OTU2,k__Bacteria,3")
    assert cells(cohort) == CELLS
    assert cohort.features[0].name == "Dorea (OTU1)"


def test_a_sheet_of_samples_that_match_nothing_is_a_problem(write):
    book = workbook(a=[["OTU", "X1"], ["OTU1", 5]], b=[["Sample", "group"], [1, "ill"]])
    examined = examine(write(book=book))
    assert examined.problem.startswith("book:b: None of its ids")
    assert examined.repairs == {"1": "X1"}


def test_what_was_decided_reads_the_same_when_given_back(write):
    paths = write(table="Sample,age,OTU1,OTU2 / A,3,5,10 / B,4,0,2 / C,5,3,0", samples="n,tube / x,A / y,B")
    examined = examine(paths)
    assert examined.files[0].reading == FileReading(
        "counts", "rows", "Sample", "counts", "point", annotation=("age",)
    )
    assert examined.files[1].reading.id_column == "tube"
    again = load_cohort(paths, Reading({each.name: each.reading for each in examined.files}))
    assert cells(again) == CELLS
    assert again.metadata.equals(examined.cohort.metadata)


def test_one_bad_file_does_not_hide_the_others(write):
    examined = examine(write(table=TABLE, broken=b""))
    assert examined.cohort is None
    assert [bool(each.problem) for each in examined.files] == [False, True]
    assert examined.files[0].summary == "3 samples in columns, 2 OTUs, as counts"


def test_files_without_a_table_can_be_described_but_not_loaded(write):
    paths = write(sequences=FASTA, samples="id,group / A,ill / B,ill / C,well")
    description = describe(paths)
    assert (description["features"], description["samples"]) == (2, 3)
    assert "group: ill (2), well (1)" in describe_text(description)
    with pytest.raises(InputError, match="no count table"):
        load_cohort(paths)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Root; k__Bacteria; p__Firmicutes; c__; o__", "Bacteria,Firmicutes,,,,,"),
        ("k__Bacteria;p__Firmicutes;Other;__", "Bacteria,Firmicutes,,,,,"),
        (
            "d__Bacteria; g__Blautia_A_14; s__Blautia_A_14 obeum",
            "Bacteria,,,,,Blautia_A_14,Blautia_A_14 obeum",
        ),
        ("D_0__Bacteria;D_1__Chloroflexi;D_2__uncultured bacterium", "Bacteria,Chloroflexi,,,,,"),
        ("d__Bacteria; g__Dorea; s__gut_metagenome", "Bacteria,,,,,Dorea,"),
        ('d:Bacteria(1.00),p:"Bacillota"(0.98),g:Incertae Sedis(0.5)', "Bacteria,Bacillota,,,,,"),
        ("Bacteria(100);Firmicutes(99);Firmicutes_unclassified(53);", "Bacteria,Firmicutes,,,,,"),
        ("hit|KX1|reps|k__Fungi;p__unidentified;g__Mucor;s__Mucor_sp", "Fungi,,,,,Mucor,"),
        ("k__Bacteria|g__Dorea|s__Dorea_longicatena|t__SGB1", "Bacteria,,,,,Dorea,Dorea longicatena"),
        ("k__Bacteria.p__Firmicutes.c__", "Bacteria,Firmicutes,,,,,"),
        ("sk__Bacteria;k__;p__Firmicutes", "Bacteria,Firmicutes,,,,,"),
        ("Unassigned", ",,,,,,"),
    ],
)
def test_lineage_spellings(text, expected):
    assert ",".join(parse_lineage(text).names) == expected


def series(sample, numbers, empty=()):
    return " / ".join([f"id,{sample}1,{sample}2", *(f"ASV{n},{0 if n in empty else n},0" for n in numbers)])


def test_runs_that_each_count_their_features_from_one_are_not_joined(load):
    with pytest.raises(InputError, match="each numbers its features from the start"):
        load(one=series("A", range(1, 31)), two=series("B", range(1, 41)))


@pytest.mark.parametrize(
    "first",
    [series("A", range(1, 41)), series("A", [*range(1, 25), 30]), series("A", range(1, 31), empty=[7])],
    ids=["the same end", "gaps", "a feature with no reads"],
)
def test_parts_of_one_analysis_are_joined(load, first):
    assert len(load(one=first, two=series("B", range(1, 41))).features) == 40


@pytest.mark.parametrize("are_alike", [True, False])
def test_runs_are_joined_only_if_their_own_taxonomy_files_agree(load, are_alike):
    taxa = "id,Taxon / ASV1,k__Bacteria;p__Firmicutes / ASV2,k__Bacteria;p__Bacteroidota"
    swapped = "id,Taxon / ASV2,k__Bacteria;p__Firmicutes / ASV1,k__Bacteria;p__Bacteroidota"
    files = {"one": "id,A,B / ASV1,9,8 / ASV2,3,1", "two": "id,C,D / ASV1,7,6 / ASV2,2,4", "one_taxa": taxa}
    if are_alike:
        assert load(**files, two_taxa=taxa).counts.shape == (4, 2)
    else:
        with pytest.raises(InputError, match="'ASV1' is a different microbe"):
            load(**files, two_taxa=swapped)
