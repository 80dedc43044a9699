"""Reading FASTQ files, and refusing those that are damaged or are not each other's mates."""

import bz2
import gzip
import zlib
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import IO, NamedTuple

from mipgui.errors import InputError

_COPY_AGAIN = "Copy or download it again, or leave it out."


class Read(NamedTuple):
    """``quality`` holds one Phred+33 character for each base."""

    name: bytes
    sequence: bytes
    quality: bytes


Mates = tuple[Read, ...]
"""The reads of one molecule: the forward read and, in a paired run, the reverse."""


def reads_in(path: Path) -> Iterator[Read]:
    """Each read of a plain or compressed file."""
    try:
        with open_packed(path) as file:
            for number, name in enumerate(filter(bytes.strip, file), 1):
                sequence, plus, quality = file.readline().rstrip(), file.readline(), file.readline().rstrip()
                if name[:1] != b"@" or plus[:1] != b"+" or len(sequence) != len(quality):
                    cause = "is not a FASTQ file" if number == 1 else f"is damaged at read {number:,}"
                    raise InputError(f"{path.name} {cause}. {_COPY_AGAIN}")
                yield Read(name.rstrip(), sequence.upper(), quality)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path.name} is damaged or cannot be read ({error}). {_COPY_AGAIN}") from error


def mates_in(lane: tuple[Path, ...]) -> Iterator[Mates]:
    """Each molecule's reads, from a forward file alone or a forward and a reverse file."""
    if len(lane) == 1:
        yield from zip(reads_in(lane[0]))
        return
    both = f"{lane[0].name} and {lane[1].name}"
    for number, (forward, reverse) in enumerate(zip_longest(*map(reads_in, lane)), 1):
        if forward is None or reverse is None:
            short = lane[0] if forward is None else lane[1]
            raise InputError(
                f"{both} are not a whole pair: {short.name} ends after {number - 1:,} reads. {_COPY_AGAIN}"
            )
        if not are_mates(forward, reverse):
            raise InputError(
                f"{both} are not a pair: their names differ at read {number:,}. Use the files as the "
                "sequencing facility sent them, or use the forward reads only."
            )
        yield forward, reverse


def are_mates(forward: Read, reverse: Read) -> bool:
    """Whether two reads have one name, apart from an ending such as /1 and /2."""
    one, other = forward.name.split(None, 1)[0], reverse.name.split(None, 1)[0]
    return one == other or (one[:-1] == other[:-1] and one[-2:-1] in b"/._:" and one[-1] < other[-1])


def open_packed(path: Path) -> IO[bytes] | gzip.GzipFile:
    """Open a file that may be gzip or bzip2. Browsers unpack files without renaming them."""
    with path.open("rb") as file:
        magic = file.read(3)
    if magic.startswith(b"\x1f\x8b"):
        return gzip.open(path)
    return bz2.open(path) if magic == b"BZh" else path.open("rb")
