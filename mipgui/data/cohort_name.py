"""A cohort's name, from the names of its files."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

UNNAMED = re.compile(r"Cohort \d+")
"""What the window calls a cohort until it has files."""

# Words that say what a file holds or where it lies, and not whose it is.
_COMMON = re.compile(
    r"(asv|otu|feature|count|table|tax|taxa|taxonomy|meta|metadata|sample|sheet|map|mapping|rep|seq|sequence|seqtab"
    r"|nochim|tree|rooted|data|file|download|desktop|document|result|output|export|exported)s?|",
    re.IGNORECASE,
)
# The folder that mipgui makes beside the reads.
_OF_DENOISING = re.compile(r"denoised(-\d+)?")
_BREAK = re.compile(r"([-_. ]+)")


def name_from_files(files: Sequence[str]) -> str:
    """What the files' names start with, or else their folder's name, or else one file's.

    Files of one kind may each be a sample's, whose id must not reach a report. They give no name.
    """
    paths = [Path(file) for file in files]
    stems = [path.name.partition(".")[0] for path in paths]
    parent = paths[0].parent
    if _OF_DENOISING.fullmatch(parent.name):
        parent = parent.parent
    # The home folder bears the user's own name, which must not reach a report.
    folder = "" if parent == Path.home() else parent.name
    telling = {path: stem for path, stem in zip(paths, stems, strict=True) if _telling_part(stem)}
    kinds = Counter(path.suffix for path in telling)
    alone = [stem for path, stem in telling.items() if kinds[path.suffix] == 1]
    candidates = [_shared_start(stems), folder, *alone]
    return next(filter(None, map(_telling_part, candidates)), "" if telling else stems[0])


def _shared_start(names: Sequence[str]) -> str:
    shared = []
    for pieces in zip(*map(_BREAK.split, names), strict=False):
        if len(set(pieces)) > 1:
            break
        shared.append(pieces[0])
    return "".join(shared)


def _telling_part(name: str) -> str:
    """The name without the common words at its ends."""
    pieces = _BREAK.split(name)
    telling = [at for at in range(0, len(pieces), 2) if not _COMMON.fullmatch(pieces[at])]
    return "".join(pieces[telling[0] : telling[-1] + 1]) if telling else ""
