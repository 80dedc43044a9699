"""Whole runs, from files to tables."""

import gzip
import os
import shutil
import threading
from argparse import ArgumentParser

import numpy as np
import pandas as pd
import pytest

from mipgui.commands import denoise as command
from mipgui.errors import Cancelled, InputError
from mipgui.jobs import Job, Workers
from mipgui.reads.advice import cautions, findings, share_passing, suggest_trimming
from mipgui.reads.denoise import DenoisingPlan, denoise
from mipgui.reads.methods import methods_text
from mipgui.reads.platforms import FLOW, ILLUMINA, PACBIO
from mipgui.reads.reference import require_reference
from mipgui.reads.samples import find_files, gather_samples
from mipgui.reads.saving import prepare_folder, unused_folder
from mipgui.reads.settings import Trimming
from mipgui.reads.survey import survey_reads
from tests.reads import oracle, simulated


def survey_of(folder, forward_only=False):
    samples = gather_samples(find_files(folder), forward_only)
    return samples, survey_reads(samples, lambda progress: None, threading.Event())


def run_command(*arguments):
    parser = ArgumentParser()
    command.add_arguments(parser)
    return command.run(parser.parse_args([str(each) for each in arguments]))


def denoised(folder, trimming=None, workers=0, progress=lambda progress: None, stop=None, output=None):
    samples, survey = survey_of(folder)
    plan = DenoisingPlan(samples, survey, trimming or suggest_trimming(survey), with_tree=False)
    with Workers(workers) as pool:
        return denoise(plan, output or folder, Job(pool, progress, stop))


def with_one_change(sequence, place):
    return sequence[:place] + {"A": "C"}.get(sequence[place], "A") + sequence[place + 1 :]


FIRST, SECOND = simulated.amplicons(2, 150)
# Real amplicons share their ends. One differs from the commonest by a single base.
SECOND = FIRST[:20] + SECOND[20:130] + FIRST[130:]
COMMUNITY = {FIRST: 150, SECOND: 100, with_one_change(FIRST, 70): 40}
CHIMERA = FIRST[:60] + SECOND[60:]
MOLECULES = [sequence for sequence, count in {**COMMUNITY, CHIMERA: 20}.items() for _ in range(count)]


@pytest.fixture
def community(tmp_path):
    for seed, name in enumerate("abc"):
        simulated.write_pair(tmp_path / "reads", name, MOLECULES, 120, np.random.default_rng(seed))
    return tmp_path / "reads"


@pytest.mark.thorough
def test_the_tables_equal_those_of_dada2_in_r(tmp_path, capsys, cache):
    reads = tmp_path / "it's $(raw) données"
    reads.mkdir()
    for path in oracle.examples().glob("sam[12][FR].fastq.gz"):
        shutil.copy(path, reads)
    samples, survey = survey_of(reads)
    trimming = Trimming(10, 150, 5, 130)
    plan = DenoisingPlan(samples, survey, trimming)
    direct = oracle.run_dada2(plan, oracle.cached_folder(plan, cache))
    for end in "FR":
        (reads / f"blank{end}.fastq").touch()
    flags = [
        part for name, value in vars(trimming).items() for part in (f"--{name.replace('_', '-')}", value)
    ]

    output = tmp_path / "résultat"
    assert run_command(reads, "-o", output, *flags, "--workers", 1, "--rscript", "ignored") == 0
    ours = pd.read_csv(output / "counts.tsv", sep="\t", index_col=0)
    assert len(direct.counts) > 5
    pd.testing.assert_frame_equal(ours, direct.counts, check_names=False)
    kept = pd.read_csv(output / "quality" / "reads-kept.csv", index_col=0)
    assert kept["Filtered"].tolist() == [0, *direct.filtered]
    assert "no reads, and so not in the table: blank." in capsys.readouterr().err
    assert share_passing(survey, trimming) == pytest.approx(sum(direct.filtered) / 3000, abs=0.001)


def test_the_command_gives_the_true_sequences_their_names_and_a_tree(community, tmp_path):
    reference = tmp_path / "reference.fa"
    genes = dict(
        zip(["Alpha", "Beta", *"CDEFGH"], [FIRST, SECOND, *simulated.amplicons(6, 150, 1)], strict=True)
    )
    reference.write_text(
        "".join(f">Bacteria;Pa;Ca;Oa;Fa;{genus};\n{gene}\n" for genus, gene in genes.items())
    )
    output = tmp_path / "out"
    assert run_command(community, "-o", output, "--reference", reference, "--workers", 1) == 0
    counts = pd.read_csv(output / "counts.tsv", sep="\t", index_col=0)
    assert list(counts.index) == list(COMMUNITY)
    assert np.abs(counts.T - list(COMMUNITY.values())).max(axis=None) <= 3
    taxonomy = pd.read_csv(output / "taxonomy.tsv", sep="\t", index_col=0)
    assert taxonomy["Genus"].tolist() == ["Alpha", "Beta", "Alpha"]
    assert all(sequence in (output / "tree.nwk").read_text() for sequence in COMMUNITY)
    methods = (output / "denoising-methods.txt").read_text()
    assert "Callahan et al., 2016) as implemented in mipgui" in methods and "IDTAXA" in methods
    assert not list(output.glob(".denoising*"))


def test_comparisons_that_memory_cannot_keep_are_made_again(community, monkeypatch):
    usual = denoised(community).counts
    monkeypatch.setattr("mipgui.reads.dada.comparisons._MOST_BYTES_KEPT", 0)
    pd.testing.assert_frame_equal(denoised(community).counts, usual)


def test_a_small_run_borrows_the_rates_of_all(community):
    simulated.write_pair(community, "d", MOLECULES, 120, np.random.default_rng(9), run="M2:1:X:1:1:1")
    result = denoised(community)
    assert len(result.plan.survey.runs) == 2
    assert np.abs(result.counts["d"] - list(COMMUNITY.values())).max() <= 3


def test_a_filter_that_keeps_nothing_is_named(community):
    with pytest.raises(
        InputError, match=r"No sample has any reads left\. 100% of the reads failed the filter"
    ):
        denoised(community, Trimming(max_errors=0.001))


def stop_after_one_sample(folder, output):
    stop = threading.Event()
    with pytest.raises(Cancelled):
        denoised(
            folder,
            progress=lambda now: now.label == "Inferring ASVs" and stop.set(),
            stop=stop,
            output=output,
        )


def steps_of(folder, output, trimming=None):
    labels = []
    counts = denoised(folder, trimming, progress=lambda now: labels.append(now.label), output=output).counts
    return labels.count("Inferring ASVs"), "Learning the error rates" in labels, counts


def test_a_stopped_run_goes_on_from_its_finished_samples(community):
    output = unused_folder(community)
    prepare_folder(output)
    stop_after_one_sample(community, output)
    assert unused_folder(community) == output
    inferred, learnt, counts = steps_of(community, output)
    assert (inferred, learnt) == (2, False)
    pd.testing.assert_frame_equal(counts, denoised(community).counts)


@pytest.mark.parametrize("change", ["trimming", "file", "record"])
def test_work_that_no_longer_holds_is_done_again(community, tmp_path, change):
    stop_after_one_sample(community, tmp_path)
    if change == "file":
        os.utime(next(community.iterdir()), (0, 0))
    if change == "record":
        next(tmp_path.glob(".denoising*/sample*")).write_text('{"read": 31')
    assert steps_of(community, tmp_path, Trimming(19, 119, 20, 119) if change == "trimming" else None)[0] == 3
    assert not list(tmp_path.glob(".denoising*"))


def test_a_file_that_is_damaged_far_in_is_named_before_any_learning(community):
    samples, survey = survey_of(community)
    path = samples[1].lanes[0][1]
    path.write_bytes(path.read_bytes()[:-100])
    labels = []
    with pytest.raises(InputError, match=f"{path.name} is damaged"):
        denoise(DenoisingPlan(samples, survey, Trimming()), community, Job(Workers(0), labels.append))
    assert {now.label for now in labels} <= {"Filtering and trimming"}


@pytest.mark.parametrize("score", "?I#")
def test_reads_without_real_scores_are_denoised_without_them(community, score):
    for path in community.iterdir():
        lines = gzip.decompress(path.read_bytes()).decode().splitlines()
        lines[3::4] = [score * len(line) for line in lines[3::4]]
        path.write_text("\n".join(lines))
    result = denoised(community)
    assert list(result.counts.index) == list(COMMUNITY)
    said = " ".join(findings(result.plan.survey, result.plan.trimming))
    assert "not real" in said and "binned" not in said
    assert "without regard to scores" in methods_text(result)


def write_whole(folder, molecules, name="r"):
    """A single read of each whole molecule, from either strand."""
    rng, records = np.random.default_rng(0), []
    for number, molecule in enumerate(molecules):
        strand = simulated.reverse_complement(molecule) if number % 3 == 0 else molecule
        bases, quality = simulated.sequenced(strand, len(strand), rng)
        records.append(f"@{name}{number}\n{bases}\n+\n{quality}\n")
    (folder / "a.fastq").write_text("".join(records))


@pytest.mark.parametrize("primers", [True, False])
@pytest.mark.parametrize(("length", "platform"), [(400, ILLUMINA), (1400, PACBIO)])
def test_merged_and_long_reads_give_whole_amplicons_of_one_strand(tmp_path, length, platform, primers):
    genes = [gene[: length + 9 * extra] for extra, gene in enumerate(simulated.amplicons(5, length + 50))]
    before, after = simulated.FORWARD_PRIMER, simulated.reverse_complement(simulated.REVERSE_PRIMER)
    write_whole(tmp_path, [before + gene + after if primers else gene for gene in genes * 100])
    result = denoised(tmp_path)
    assert result.plan.survey.platform == platform
    assert sorted(result.counts.index) == sorted(genes)
    assert result.counts["a"].sum() > 0.95 * 500


def test_nanopore_reads_are_refused_with_a_way_forward(shared, tmp_path):
    lines = gzip.decompress(next((shared / "reads/nanopore").iterdir()).read_bytes()).splitlines()
    lines[::4] = [b"@SRR1.1"] * len(lines[::4])
    (tmp_path / "SRR1.fastq").write_bytes(b"\n".join(lines))
    for folder in (shared / "reads/nanopore", tmp_path):
        with pytest.raises(InputError, match=r"Nanopore.*EPI2ME.*Emu"):
            survey_of(folder)


def test_ion_torrent_is_told_without_its_names(shared, tmp_path):
    lines = gzip.decompress(next((shared / "reads/ion-torrent").iterdir()).read_bytes()).splitlines()[:2000]
    lines[::4] = [b"@SRR1.1"] * len(lines[::4])
    (tmp_path / "SRR1.fastq").write_bytes(b"\n".join(lines))
    assert survey_of(tmp_path)[1].platform == FLOW


def test_the_mock_community_gives_its_twenty_sequences_and_no_other(shared, tmp_path):
    folder = shared / "reads/miseq-sop"
    result = denoised(folder, Trimming(0, 240, 0, 160), output=tmp_path)
    mock, genes = result.counts["Mock"], (folder / "HMP_MOCK.v35.fasta").read_text()
    assert [sequence in genes for sequence in mock[mock > 0].index] == [True] * 20
    # R's DADA2 gives 227 ASVs and 100,698 reads.
    assert len(result.counts) == 227
    assert result.counts.sum().sum() == pytest.approx(100_698, abs=10)
    assert not cautions(result.plan.survey, result.plan.trimming)


@pytest.mark.parametrize(
    "entry", [">AB001.1.1500 Bacteria;Firmicutes;\nACGUU\n", ">AB001 Escherichia coli\nACGT\n", "id\ttaxon\n"]
)
def test_a_reference_in_another_format_is_refused_at_once(tmp_path, entry):
    (tmp_path / "silva.fa").write_text(entry)
    with pytest.raises(InputError, match=r"silva\.fa is not a DADA2 training set"):
        require_reference(tmp_path / "silva.fa")


def test_a_table_from_elsewhere_is_never_replaced(tmp_path):
    (tmp_path / "counts.tsv").write_text("a year's work")
    with pytest.raises(InputError, match=r"already holds a counts\.tsv"):
        prepare_folder(tmp_path)


def test_a_few_files_that_kept_their_primers_are_named(tmp_path):
    inserts, rng = simulated.amplicons(4, 250) * 10, np.random.default_rng(0)
    for number in range(7):
        simulated.write_pair(tmp_path, f"cut{number}", inserts, 200, rng, primers=False)
    assert not any(survey_of(tmp_path)[1].primers.ends)
    simulated.write_pair(tmp_path / "first", "late", inserts, 200, rng)
    simulated.write_pair(tmp_path / "second", "late", inserts, 200, rng, primers=False)
    with pytest.raises(
        InputError, match=r"reads of late_S1_L001_R1_001\.fastq\.gz still start with a primer"
    ):
        survey_of(tmp_path)
