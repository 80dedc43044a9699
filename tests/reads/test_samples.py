import bz2
import gzip

import pytest

from mipgui.errors import InputError
from mipgui.reads.fastq import Read, mates_in, reads_in
from mipgui.reads.samples import find_files, gather_samples

TWO_READS = b"@a 1\nACGT\n+\n@III\n@b 1\nACGA\n+\nIII#\n"


def samples_from(folder, names, related=True, **options):
    """``{sample: [file names of each lane]}``. Unless ``related``, no two files share a read's name."""
    for name in names.split():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(f"@{'read' if related else name + '.x'}\nACGT\n+\nIIII\n")
    samples = gather_samples(find_files(folder), **options)
    return {each.name: [" ".join(path.name for path in lane) for lane in each.lanes] for each in samples}


@pytest.mark.parametrize(
    ("names", "sample"),
    [
        ("Mouse-1_S12_L001_R1_001.fastq.gz Mouse-1_S12_L001_R2_001.fastq.gz", "Mouse-1"),
        ("F3D0_S188_R1_001.fastq F3D0_S188_R2_001.fastq", "F3D0"),
        ("SRR123_1.fastq.gz SRR123_2.fastq.gz", "SRR123"),
        ("gut_R2_S3_L001_R1_001.fq.gz gut_R2_S3_L001_R2_001.fq.gz", "gut_R2"),
        ("mouse_S1_R1.fq mouse_S1_R2.fq", "mouse_S1"),
        ("p_1_1.fq.gz p_1_2.fq.gz", "p_1"),
        ("Soil_I1_1.fq Soil_I1_2.fq", "Soil_I1"),
        ("Ctrl_R2_1.fq.gz Ctrl_R2_2.fq.gz", "Ctrl_R2"),
        ("sam1F.fastq.gz sam1R.fastq.gz", "sam1"),
        ("é.R1.FASTQ é.R2.FASTQ", "é"),
    ],
)
def test_usual_names_give_one_paired_sample(tmp_path, names, sample):
    assert samples_from(tmp_path, names) == {sample: [names]}


def test_numbered_replicates_are_not_taken_for_a_pair(tmp_path):
    found = samples_from(tmp_path, "ctrl_1.fastq ctrl_2.fastq SRR9_1.fastq", related=False)
    assert found == {"ctrl_1": ["ctrl_1.fastq"], "ctrl_2": ["ctrl_2.fastq"], "SRR9": ["SRR9_1.fastq"]}


def test_lanes_are_joined_but_libraries_and_runs_are_not(tmp_path):
    names = "a_S1_L001_R1_001.fq a_S1_L002_R1_001.fq b_S2_L001_R1_001.fq b_S3_L001_R1_001.fq x/c.fq y/c.fq"
    lanes = {name: len(lanes) for name, lanes in samples_from(tmp_path, names).items()}
    assert lanes == {"a": 2, "b_S2": 1, "b_S3": 1, "x_c": 1, "y_c": 1}


def test_a_trimmed_copy_is_not_joined_to_its_original(tmp_path):
    found = samples_from(tmp_path, "a_R1.fq a_R1.trimmed.fq b_R1.trimmed.fq c_R1_001.fq c_R1_002.fq")
    assert {name: len(lanes) for name, lanes in found.items()} == {"a": 1, "a.trimmed": 1, "b": 1, "c": 2}


def test_files_that_are_no_sample_are_left_out(tmp_path):
    extras = "SRR1.fastq SRR1_1.fastq ._SRR2_1.fastq Undetermined_S0_L001_R1_001.fastq a_S1_L001_I1_001.fastq"
    pair = "SRR1_1.fastq.gz SRR1_2.fastq.gz"
    assert samples_from(tmp_path, f"{pair} {extras} notes.txt") == {"SRR1": [pair]}


def test_a_file_without_its_mate_is_named(tmp_path):
    names = "a_R1.fq a_R2.fq b_R1.fq"
    with pytest.raises(InputError, match=r"no mate for b_R1\.fq"):
        samples_from(tmp_path, names)
    assert samples_from(tmp_path, names, forward_only=True) == {"a": ["a_R1.fq"], "b": ["b_R1.fq"]}


def test_a_folder_without_reads_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no FASTQ files"):
        samples_from(tmp_path, "reads.zip")


@pytest.mark.parametrize(
    "content",
    [
        TWO_READS,
        gzip.compress(TWO_READS),
        bz2.compress(TWO_READS),
        TWO_READS.replace(b"\n", b"\r\n") + b"\r\n",
    ],
    ids=["plain", "gzip", "bzip2", "windows"],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "a.fastq.gz").write_bytes(content)
    expected = [Read(b"@a 1", b"ACGT", b"@III"), Read(b"@b 1", b"ACGA", b"III#")]
    assert list(reads_in(tmp_path / "a.fastq.gz")) == expected


@pytest.mark.parametrize(
    ("reverse", "cause"),
    [
        (gzip.compress(TWO_READS)[:-12], "r.fq is damaged"),
        (TWO_READS[:-3], "r.fq is damaged at read 2"),
        (b"<html>Not found</html>", "r.fq is not a FASTQ file"),
        (TWO_READS[:17], "r.fq ends after 1 read"),
        (TWO_READS.replace(b"@b", b"@c"), "names differ at read 2"),
    ],
    ids=["cut gzip", "cut text", "web page", "fewer reads", "other reads"],
)
def test_a_damaged_or_mismatched_file_is_named(tmp_path, reverse, cause):
    (tmp_path / "f.fq").write_bytes(TWO_READS)
    (tmp_path / "r.fq").write_bytes(reverse)
    with pytest.raises(InputError, match=cause):
        list(mates_in((tmp_path / "f.fq", tmp_path / "r.fq")))


def test_a_replicates_number_may_follow_the_end(tmp_path):
    found = samples_from(tmp_path, "a_R1_1.fq a_R2_1.fq a_R1_2.fq a_R2_2.fq", related=False)
    assert found == {"a_1": ["a_R1_1.fq a_R2_1.fq"], "a_2": ["a_R1_2.fq a_R2_2.fq"]}
