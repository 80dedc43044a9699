"""The common 16S primers, and finding them at the start of reads."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from mipgui.reads.fastq import Mates, Read

# Each is as degenerate as all its published variants together.
FORWARD_PRIMERS = {
    "27F": "AGRGTTYGATYMTGGCTCAG",
    "338F": "ACTCCTACGGGAGGCAGCAG",
    "341F": "CCTAYGGGRNGCWSCAG",
    "515F": "GTGYCAGCMGCCGCGGTAA",
    "520F": "AYTGGGYDTAAAGNG",
    "799F": "AACMGGATTAGATACCCKG",
    "967F": "CAACGCGAAGAACCTTACC",
}
REVERSE_PRIMERS = {
    "338R": "TGCTGCCTCCCGTAGGAGT",
    "534R": "ATTACCGCGGCTGCTGG",
    "519R": "GWATTACCGCGGCKGCTG",
    "785R": "GACTACHVGGGTATCTAATCC",
    "806R": "GGACTACNVGGGTWTCTAAT",
    "907R": "CCGTCAATTCMTTTRAGTTT",
    "926R": "CCGYCAATTYMTTTRAGTTT",
    "1193R": "ACGTCATCCCCACCTTCC",
    "1492R": "RGYTACCTTGTTACGACTT",
}
PRIMERS = FORWARD_PRIMERS | REVERSE_PRIMERS
_BASES = {
    "R": "AG",
    "Y": "CT",
    "S": "CG",
    "W": "AT",
    "K": "GT",
    "M": "AC",
    "D": "AGT",
    "H": "ACT",
    "V": "ACG",
    "N": "ACGT",
}

# Barcodes and spacers before a primer are shorter. A site further in is the gene's own.
_MOST_BASES_BEFORE = 24
PRESENT = 0.2
_IN_STEP = 0.97
_ON_NEARLY_ALL = 0.8
# With more forward reads than this that start with the reverse primer, pairs lie either way round.
_STRAY = 0.01
_MOLECULES_TRIED, _TRIED_OF_ONE_FILE = 600, 10

_T = TypeVar("_T")


@dataclass(frozen=True)
class Primer:
    """A primer that is still on the reads, and how many bases come before it."""

    name: str
    offset: int = 0

    @property
    def end(self) -> int:
        return self.offset + len(PRIMERS[self.name])

    def start_in(self, read: Read) -> int | None:
        """Where it starts in a read, allowing one wrong base."""
        reach = _MOST_BASES_BEFORE + len(PRIMERS[self.name])
        exact, loose = _patterns(self.name)
        match = exact.search(read.sequence, 0, reach) or loose.search(read.sequence, 0, reach)
        return match.start() if match else None


@dataclass(frozen=True)
class Primers:
    """What the reads start with.

    Attributes
    ----------
    ends : the primer on the forward reads and, in a paired run, on the reverse; None where there is none
    staggered : whether spacers of several lengths, or pairs read either way round, keep any one
        ``trimLeft`` from removing them
    """

    ends: tuple[Primer | None, ...]
    staggered: bool = False

    def lined_up(self, mates: Mates) -> Mates | None:
        """Staggered reads cut to start at their primers; None where those are missing."""
        if not self.staggered:
            return mates
        starts = [each.start_in(read) if each else 0 for each, read in zip(self.ends, mates, strict=True)]
        if None in starts:
            return None
        return tuple(read.part(start or 0) for read, start in zip(mates, starts, strict=True))


def allowed_bases(name: str) -> list[str]:
    """For each position of a primer, the bases that may stand there."""
    return [_BASES.get(code, code) for code in PRIMERS[name]]


def tried_among(surveyed: Sequence[_T]) -> Sequence[_T]:
    """Enough, and from every file, to show a primer."""
    return surveyed[:: max(1, len(surveyed) // _MOLECULES_TRIED)]


def find_primers(molecules: Sequence[Mates]) -> Primers:
    """Look for known primers at the start of each end's reads."""
    tried = tried_among(molecules)
    ends = list(zip(*tried, strict=True))
    found = [
        _commonest(ends[0], FORWARD_PRIMERS),
        *(_commonest(reads, REVERSE_PRIMERS) for reads in ends[1:]),
    ]
    if not any(found):  # The gene may have been read from its far end.
        found = [
            _commonest(ends[0], REVERSE_PRIMERS),
            *(_commonest(reads, FORWARD_PRIMERS) for reads in ends[1:]),
        ]
    staggered = any(_is_staggered(each[1], len(tried)) for each in found if each)
    if reverse := found[-1] if len(found) == 2 else None:
        turned = sum(Primer(reverse[0]).start_in(read) is not None for read in ends[0])
        staggered = staggered or turned > _STRAY * len(tried)
    return Primers(
        tuple(each and Primer(each[0], 0 if staggered else each[1].most_common(1)[0][0]) for each in found),
        staggered,
    )


def starts_with_primer(molecules: Sequence[Mates]) -> bool:
    """Whether nearly all of one file's first reads do."""
    reads = [mates[0] for mates in molecules[:_TRIED_OF_ONE_FILE]]
    starts = Counter(name for name in PRIMERS for read in reads if Primer(name).start_in(read) is not None)
    return max(starts.values(), default=0) >= _ON_NEARLY_ALL * _TRIED_OF_ONE_FILE


def _commonest(reads: Sequence[Read], names: dict[str, str]) -> tuple[str, Counter[int]] | None:
    """The primer that most reads start with, and how often it starts at each position."""
    starts = {name: Counter(s for s in map(Primer(name).start_in, reads) if s is not None) for name in names}
    most = max(each.total() for each in starts.values())
    if most < PRESENT * len(reads):
        return None
    # Primers for one site overlap. Bases that one lacks count against it, so the one that was used,
    # which starts first and matches letter for letter, wins.
    rivals = [name for name in names if starts[name].total() >= 0.9 * most]
    exact = {
        name: sum(bool(_patterns(name)[0].search(read.sequence, 0, 50)) for read in reads) for name in rivals
    }
    close = [name for name in rivals if exact[name] >= 0.9 * max(exact.values())]
    name = min(close, key=lambda name: (starts[name].most_common(1)[0][0], -len(PRIMERS[name])))
    return name, starts[name]


def _is_staggered(starts: Counter[int], reads: int) -> bool:
    return starts.total() < _ON_NEARLY_ALL * reads or max(starts.values()) < _IN_STEP * starts.total()


@cache
def _patterns(name: str) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    """Expressions for the primer as it is, and with any one base wrong."""
    bases = [f"[{each}]" for each in allowed_bases(name)]
    loose = ["".join([*bases[:wrong], ".", *bases[wrong + 1 :]]) for wrong in range(len(bases))]
    return re.compile("".join(bases).encode()), re.compile("|".join(loose).encode())
