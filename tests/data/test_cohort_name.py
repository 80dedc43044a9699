import pytest

from mipgui.data.cohort_name import name_from_files


@pytest.mark.parametrize(
    ("files", "name"),
    [
        (["Downloads/IBD_2024_counts.tsv.gz", "Downloads/IBD_2024_metadata.xlsx"], "IBD_2024"),
        (["rats/counts.csv", "rats/taxonomy.csv", "rats/metabolites.csv"], "rats"),
        (["Desktop/otu_table_soil.biom"], "soil"),
        (["Downloads/feature-table.qza", "Downloads/Mouse diet.xlsx"], "Mouse diet"),
        (["data/counts.tsv", "data/metadata.tsv"], "counts"),
        (["Downloads/JSmith.txt", "Downloads/AKhan.txt", "Downloads/metadata.csv"], ""),
        (["Downloads/JSmith.txt", "Downloads/AKhan.txt", "Downloads/colitis.xlsx"], "colitis"),
        (["mice/denoised-2/counts.tsv", "mice/denoised-2/taxonomy.tsv"], "mice"),
    ],
)
def test_a_cohort_is_named_for_what_is_particular_in_its_files(files, name):
    assert name_from_files(files) == name
