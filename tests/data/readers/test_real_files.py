"""Other people's files, unchanged, against answers found with other programs."""

import csv
import re

import pytest

from mipgui.data.description import describe
from mipgui.data.load import examine, load_cohort


def test_every_file_gives_its_expected_sizes(shared):
    with (shared / "formats/expected.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    for row in rows:
        description = describe([shared / "formats" / row["file"]])
        for key in filter(row.get, ("samples", "features", "total")):
            assert description[key] == pytest.approx(float(row[key]), rel=1e-6), (row["file"], key)


def test_every_matching_set_joins(shared):
    listing = (shared / "formats/README.md").read_text(encoding="utf-8")
    sets = re.findall(r"^\| (\S+) \| (\S+) \| (\d+) \| (\d+) \| (\d+) \|", listing, re.MULTILINE)
    assert sets
    for table, partner, *numbers in sets:
        both, only_table, only_partner = map(int, numbers)
        examined = examine([shared / "formats" / partner, shared / "formats" / table])
        if examined.files[0].reading.role == "metadata":
            assert len(examined.cohort.samples) == both + only_table, partner
            assert (len(examined.only_in_table), len(examined.only_in_metadata)) == (only_table, only_partner)
        else:
            # The only features listed as unmatched differ by a trailing space.
            assert (
                f"for {both + only_table:,} of the table's {both + only_table:,}" in examined.files[0].summary
            )


def test_every_spot_check_holds(shared):
    listing = (shared / "formats/README.md").read_text(encoding="utf-8")
    pattern = r"\*\*(\S+)\*\* \(table\)\n.*\n.*\n- Spot check: sample `(.+?)`, feature `([^`…]+).*?` = (\S+)"
    checks = re.findall(pattern, listing)
    assert checks
    for name, sample, feature, value in checks:
        cohort = load_cohort([shared / "formats" / name])
        row = cohort.counts[[cohort.samples.index(sample)]].toarray()[0]
        found = [row[at] for at, each in enumerate(cohort.features) if each.id.startswith(feature)]
        assert pytest.approx(float(value), rel=1e-5) in found, name
