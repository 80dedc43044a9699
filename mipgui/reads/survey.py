"""A quick look at some reads from every file: their quality, their primers and how far pairs overlap."""

import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from statistics import median

import numpy as np

from mipgui.data.phrases import listed
from mipgui.errors import Cancelled, InputError
from mipgui.jobs import Progress
from mipgui.reads.fastq import PHRED_ZERO, Mates, Read, mates_in, reverse_complement
from mipgui.reads.platforms import PACBIO, Platform, find_platform
from mipgui.reads.preparation import Preparation, find_preparation
from mipgui.reads.primers import Primers, starts_with_primer
from mipgui.reads.runs import SequencingRun, find_runs
from mipgui.reads.samples import Sample
from mipgui.reads.settings import MAX_LENGTH, MIN_LENGTH, SHORTEST_AMPLICON, TRUNC_Q, Filter, Trimming

_MOLECULES = 6000
_FEWEST_A_FILE = 20
_SEED_LENGTH = 12
_VOTES_THAT_SETTLE = 4
# Long reads outside these shares of the usual length are fragments, or several molecules joined. For the
# whole 16S gene that gives 1,000 to 1,600 bases, as in Callahan et al. 2019.
_LONG_READS_WITHIN = (0.7, 1.1)


@dataclass(frozen=True, eq=False)
class End:
    """The surveyed reads of one end.

    Attributes
    ----------
    quality : (reads, positions) Phred scores, NaN past a read's last base
    unknown : (reads, positions) where the base is N
    shortest : the fewest bases that a read may keep, where it is not truncated
    """

    quality: np.ndarray
    unknown: np.ndarray
    shortest: int

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.isfinite(self.quality).sum(axis=1)

    @cached_property
    def quartiles(self) -> np.ndarray:
        """(3, positions) quality scores."""
        ranked = np.sort(self.quality, axis=0)  # NaN comes last.
        ranks = np.outer([0.25, 0.5, 0.75], np.isfinite(ranked).sum(axis=0) - 1)
        return np.take_along_axis(ranked, ranks.round().astype(int), axis=0)

    def passing(self, trim_left: int, max_errors: float) -> np.ndarray:
        """(reads, positions + 1): whether DADA2's filter keeps each read at each ``truncLen``, 0 included."""
        kept = np.zeros((len(self.quality), self.quality.shape[1] + 1), dtype=bool)
        quality = self.quality[:, trim_left:]
        intact = np.logical_and.accumulate(quality > TRUNC_Q, axis=1)
        clean = np.logical_and.accumulate(~self.unknown[:, trim_left:], axis=1)
        errors = np.cumsum(np.exp(quality * np.float32(-np.log(10) / 10)), axis=1)
        kept[:, trim_left + 1 :] = intact & clean & (errors <= max_errors)
        kept[:, : trim_left + MIN_LENGTH] = False
        own_end = np.minimum(trim_left + intact.sum(axis=1), self.quality.shape[1])
        kept[:, 0] = kept[np.arange(len(kept)), own_end] & (own_end - trim_left >= self.shortest)
        return kept


@dataclass(frozen=True, eq=False)
class Survey:
    """What the first reads of each file show.

    Attributes
    ----------
    spans : the length, from the start of one read to the start of its mate, of each pair that overlaps
    prepared : the share of molecules that the preparation keeps
    turned : the share of those whose two reads changed places
    longest : the most bases that a prepared read may have
    """

    ends: tuple[End, ...]
    preparation: Preparation
    runs: tuple[SequencingRun, ...]
    spans: np.ndarray
    prepared: float
    turned: float
    platform: Platform
    longest: int

    @property
    def primers(self) -> Primers:
        return self.preparation.primers

    @property
    def paired(self) -> bool:
        return len(self.ends) == 2

    @property
    def overlaps(self) -> bool:
        """Whether enough pairs overlap for ``spans`` to describe the amplicon."""
        return len(self.spans) >= 0.2 * len(self.ends[0].quality)

    def filters(self, trimming: Trimming) -> list[Filter]:
        """What each end's reads must pass."""
        return [
            Filter(trim, length, MIN_LENGTH if length else end.shortest, self.longest, trimming.max_errors)
            for end, trim, length in zip(self.ends, trimming.trim_left, trimming.trunc_len, strict=False)
        ]


def survey_reads(
    samples: Sequence[Sample],
    progress: Callable[[Progress], None],
    stop: threading.Event,
    platform: Platform | None = None,
) -> Survey:
    """Read the start of every file. The platform is told from the reads unless it is given."""
    lanes = [lane for sample in samples for lane in sample.lanes]
    starts: dict[Path, list[Mates]] = {}
    molecules: list[Mates] = []
    for done, lane in enumerate(lanes):
        if stop.is_set():
            raise Cancelled
        progress(Progress("Looking at the reads", done / len(lanes)))
        own = list(islice(mates_in(lane), max(_MOLECULES // len(lanes), _FEWEST_A_FILE)))
        starts[lane[0]] = own
        molecules += own
    _require_amplicons(molecules)
    platform = platform or find_platform(molecules)
    preparation = find_preparation(molecules, platform)
    if not any(preparation.primers.ends) and not preparation.end_primers:
        _require_no_primers(starts)
    prepared = list(filter(None, map(preparation.apply, molecules)))
    _require_amplicons([molecule.mates for molecule in prepared])
    shortest, longest = MIN_LENGTH, MAX_LENGTH
    usual = median(len(molecule.mates[0].sequence) for molecule in prepared)
    if platform == PACBIO and usual >= 500:
        shortest, longest = (int(round(share * usual, -2)) for share in _LONG_READS_WITHIN)
    lined_up = [mates for mates, _ in prepared if all(len(read.sequence) <= longest for read in mates)]
    spans = [_span(*mates) for mates in lined_up if len(mates) == 2]
    return Survey(
        tuple(_end(reads, shortest) for reads in zip(*lined_up, strict=True)),
        preparation,
        find_runs(samples),
        np.array([span for span in spans if span], dtype=int),
        len(lined_up) / len(molecules),
        sum(each.turned for each in prepared) / len(prepared),
        platform,
        longest,
    )


def _require_no_primers(files: Mapping[Path, Sequence[Mates]]) -> None:
    """A few files that kept theirs would share no ASV with the rest."""
    if kept := [path.name for path, molecules in files.items() if starts_with_primer(molecules)]:
        raise InputError(
            f"The reads of {listed(kept, 5)} still start with a primer, which was cut from the other files. "
            "Ask for all the files in one form, or leave these out."
        )


def _require_amplicons(molecules: Sequence[Mates]) -> None:
    longest = [max(len(read.sequence) for read in reads) for reads in zip(*molecules, strict=True)]
    if min(longest, default=0) < MIN_LENGTH:
        raise InputError(
            f"These files hold no reads of {MIN_LENGTH} bases or more. Leave out any files of barcodes, "
            "and check that the others were copied whole."
        )
    if median(max(len(read.sequence) for read in mates) for mates in molecules) > MAX_LENGTH:
        raise InputError(
            f"Most of these reads have over {MAX_LENGTH:,} bases, so they are not 16S amplicons."
        )


def _end(reads: Sequence[Read], shortest: int) -> End:
    def matrix(rows: list[bytes]) -> np.ndarray:
        return np.array(rows).view(np.uint8).reshape(len(rows), -1)

    characters = matrix([read.quality for read in reads])
    quality = np.where(characters == 0, np.nan, characters.astype(np.float32) - PHRED_ZERO)
    return End(quality, matrix([read.sequence for read in reads]) == ord("N"), shortest)


def _span(forward: Read, reverse: Read) -> int | None:
    """The molecule's length, by the votes of short words that the two reads share."""
    turned = reverse_complement(reverse.sequence)
    votes: Counter[int] = Counter()
    for start in range(0, len(turned) - _SEED_LENGTH + 1, 4):
        found = forward.sequence.find(turned[start : start + _SEED_LENGTH])
        if found >= 0:
            span = found - start + len(turned)
            votes[span] += 1
            if votes[span] == _VOTES_THAT_SETTLE:
                break
    span, count = votes.most_common(1)[0] if votes else (0, 0)
    return span if count >= 2 and span >= SHORTEST_AMPLICON else None
