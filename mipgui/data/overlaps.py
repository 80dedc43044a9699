"""Which sequences of two lists could have been read from the same molecule."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, count
from statistics import median

MIN_OVERLAP = 100

IDENTICAL = "identical sequence"
INSIDE = "inside a longer sequence"
AROUND = "contains a shorter sequence"
ENDS = "overlapping ends"
RELATIONS = (IDENTICAL, INSIDE, AROUND, ENDS)

_STRIDE = 10
_COMPLEMENT = str.maketrans("ACGTRYKMBDHV", "TGCAYRMKVHDB")


def overlaps(
    ours: Sequence[str], theirs: Sequence[str], usual: float | None = None
) -> Iterator[tuple[int, int, str]]:
    """Positions in ``ours`` and ``theirs``, and one of `RELATIONS`, for each exact match on either strand.

    A stray fragment, under both `MIN_OVERLAP` and 80% of the ``usual`` length, matches only an identical
    sequence: it would lie inside unrelated ASVs and merge them all. An empty sequence matches nothing.
    """
    ours, theirs = ([each.upper().replace("U", "T") for each in side] for side in (ours, theirs))
    usual = usual or min(usual_length(ours), usual_length(theirs))
    shortest = min(MIN_OVERLAP, max(int(0.8 * usual), 2 * _STRIDE))
    for strand in (theirs, [reverse_complement(each) for each in theirs]):
        yield from _identical(ours, strand)
        for our, their, inside in _starting_within(ours, strand, shortest):
            yield our, their, INSIDE if inside else ENDS
        for their, our, inside in _starting_within(strand, ours, shortest):
            yield our, their, AROUND if inside else ENDS


def usual_length(sequences: Sequence[str]) -> float:
    """The median length of the sequences that are not empty."""
    return median(len(each) for each in sequences if each)


def reverse_complement(sequence: str) -> str:
    """The other strand of a sequence in capitals."""
    return sequence.translate(_COMPLEMENT)[::-1]


def _identical(ours: Sequence[str], theirs: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    positions = defaultdict(list)
    for their, sequence in enumerate(theirs):
        if sequence:
            positions[sequence].append(their)
    for our, sequence in enumerate(ours):
        for their in positions.get(sequence, ()):
            yield our, their, IDENTICAL


def _starting_within(
    reads: Sequence[str], hosts: Sequence[str], shortest: int
) -> Iterator[tuple[int, int, bool]]:
    """Each read that starts within a host and agrees with it from there on, and whether it ends there too."""
    # Indexing every read at _STRIDE offsets lets each host be probed at only every _STRIDE-th base.
    width = shortest - _STRIDE + 1
    seeds = [read[offset : offset + width] for read in reads for offset in range(_STRIDE)]
    probed = {host[at : at + width] for host in hosts for at in range(0, len(host) - width + 1, _STRIDE)}
    # Few seeds are ever met, and making a list for each of the others would take most of the time.
    starts = defaultdict(list)
    for number in compress(count(), map(probed.__contains__, seeds)):
        if len(reads[number // _STRIDE]) >= shortest:
            starts[seeds[number]].append(divmod(number, _STRIDE))
    for host_position, host in enumerate(hosts if starts else ()):
        for probe in range(0, len(host) - width + 1, _STRIDE):
            for position, offset in starts.get(host[probe : probe + width], ()):
                read, start = reads[position], probe - offset
                if start < 0:
                    continue
                if host.startswith(read, start):
                    yield position, host_position, True
                elif len(host) - start >= MIN_OVERLAP and read.startswith(host[start:]):
                    yield position, host_position, False
