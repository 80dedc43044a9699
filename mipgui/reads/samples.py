"""Which sample and which end each FASTQ file holds, judged from the usual Illumina and SRA names."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from mipgui.data.phrases import listed
from mipgui.errors import InputError
from mipgui.reads.fastq import Lane, are_mates, reads_in

Role = Literal["forward", "reverse", "unused"]
ROLES: dict[Role, str] = {"forward": "Forward", "reverse": "Reverse", "unused": "Leave out"}

_SUFFIX = re.compile(r"\.(fastq|fq)(\.gz|\.bz2)?$", re.IGNORECASE)
_MARKS: dict[str, Role] = {
    **dict.fromkeys(("r1", "forward", "fwd", "1", "f"), "forward"),
    **dict.fromkeys(("r2", "reverse", "rev", "2", "r"), "reverse"),
    **dict.fromkeys(("i1", "i2"), "unused"),
}
_CLEAR_END = re.compile(r"(?P<name>.+)[._-](?P<end>(?i:[RI][12]|forward|reverse|fwd|rev))(?P<tail>[._-].*)?")
# These also number replicates and mark females, so they count only where the reads agree.
_DOUBTFUL_END = re.compile(r"(?P<name>.+?)[._-]?(?P<end>(?<=[._-])[12]|[FR])(?P<tail>[._]\D*)?")
_CHUNK = re.compile(r"^_00\d\b")
_LANE = re.compile(r"_L\d{3}$")
_SHEET_ROW = re.compile(r"_S\d+$")
_ACCESSION = re.compile(r"[SED]RR\d+")


@dataclass(frozen=True)
class ReadFile:
    """One file as the user sees and corrects it."""

    path: Path
    sample: str
    role: Role


@dataclass(frozen=True)
class Sample:
    """``lanes`` holds, for each lane, the forward file and in a paired run the reverse."""

    name: str
    lanes: tuple[Lane, ...]


def find_files(folder: Path) -> list[ReadFile]:
    """Every FASTQ file in a folder or below it, with a guess at its sample and its end."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Choose the folder that holds the FASTQ files.")
    paths = _fastq_paths(folder)
    if not paths:
        raise InputError(
            f"{folder} holds no FASTQ files. Their names end in .fastq, .fq, .fastq.gz or .fq.gz. "
            "If they came in a .zip or .tar file, unpack it first."
        )
    clear = _guesses(paths, _CLEAR_END)
    # In Ctrl_R1_2 either mark may be the end, and the reads tell which.
    by_last_mark = _guesses(list(clear), _DOUBTFUL_END)
    twice = {path: file for path, file in by_last_mark.items() if _CLEAR_END.fullmatch(file.sample)}
    if _has_a_true_pair(list(twice.values())):
        clear |= twice
    doubtful = _by_doubtful_end([path for path in paths if path not in clear])
    found = sorted([*clear.values(), *doubtful], key=lambda file: file.path.parts)
    return _named(_without_extras(found), folder)


def gather_samples(files: Sequence[ReadFile], forward_only: bool = False) -> list[Sample]:
    """Join the files of each sample, in the order of the samples' names."""
    roles = (
        ["forward"]
        if forward_only or all(file.role != "reverse" for file in files)
        else ["forward", "reverse"]
    )
    ends: dict[str, dict[str, list[Path]]] = defaultdict(lambda: {role: [] for role in roles})
    for file in sorted(files, key=lambda file: file.path.parts):
        if file.role in roles:
            if not file.sample.strip():
                raise InputError(f"{file.path.name} has no sample name. Give it one, or leave it out.")
            ends[file.sample.strip()][file.role].append(file.path)
    if not ends:
        raise InputError("No file is marked as forward reads. Mark at least one.")
    unpaired = [paths for paths in ends.values() if len(set(map(len, paths.values()))) > 1]
    if unpaired:
        names = [path.name for paths in unpaired for end in paths.values() for path in end]
        raise InputError(
            f"The run is paired, but there is no mate for {listed(names)}. "
            "Add the missing file, leave the sample out, or use the forward reads only."
        )
    return [Sample(name, tuple(zip(*ends[name].values(), strict=True))) for name in sorted(ends)]


def _fastq_paths(folder: Path) -> list[Path]:
    paths = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        paths += [Path(parent, name) for name in names if _SUFFIX.search(name) and not name.startswith(".")]
    return paths


def _stem(path: Path) -> str:
    return _SUFFIX.sub("", unicodedata.normalize("NFC", path.name))


def _guesses(paths: list[Path], pattern: re.Pattern[str]) -> dict[Path, ReadFile]:
    """The files whose names fit. What follows the end's mark is kept only where it tells two apart."""
    matches = {path: match for path in paths if (match := pattern.fullmatch(_stem(path)))}
    tails = {path: _CHUNK.sub("", match["tail"] or "") for path, match in matches.items()}
    tails_of: dict[str, set[str]] = defaultdict(set)
    for path, match in matches.items():
        tails_of[match["name"]].add(tails[path])
    return {
        path: ReadFile(
            path,
            match["name"] + (tails[path] if len(tails_of[match["name"]]) > 1 else ""),
            _MARKS[match["end"].lower()],
        )
        for path, match in matches.items()
    }


def _by_doubtful_end(paths: list[Path]) -> list[ReadFile]:
    guesses = _guesses(paths, _DOUBTFUL_END)
    paired = _has_a_true_pair(list(guesses.values()))
    return [
        guesses[path]
        if path in guesses and (paired or _ACCESSION.fullmatch(guesses[path].sample))
        else ReadFile(path, _stem(path), "forward")
        for path in paths
    ]


def _has_a_true_pair(files: list[ReadFile]) -> bool:
    forward = {(file.path.parent, file.sample): file.path for file in files if file.role == "forward"}
    for file in files:
        if file.role == "reverse" and (mate := forward.get((file.path.parent, file.sample))):
            try:
                if are_mates(next(reads_in(mate)).name, next(reads_in(file.path)).name):
                    return True
            except (InputError, StopIteration):
                continue  # A damaged file is named later, once the user can leave it out.
    return False


def _without_extras(files: list[ReadFile]) -> list[ReadFile]:
    """Leave out unassigned reads, the unpacked copy of a file, and the orphans that SRA adds to a pair."""
    packed = {file.path.with_suffix("") for file in files if file.path.suffix.lower() in (".gz", ".bz2")}
    paired = {file.sample for file in files if file.role == "reverse"}
    return [
        replace(file, role="unused")
        if file.sample.lower().startswith("undetermined")
        or file.path in packed
        or (file.sample in paired and _stem(file.path) == file.sample)
        else file
        for file in files
    ]


def _named(files: list[ReadFile], folder: Path) -> list[ReadFile]:
    """Drop Illumina's lane and sheet row from each name, but never so that two libraries share one."""
    libraries: dict[str, set[str]] = defaultdict(set)
    places: dict[tuple[str, str], set[Path]] = defaultdict(set)
    for file in files:
        library = _LANE.sub("", file.sample)
        libraries[_SHEET_ROW.sub("", library)].add(library)
        places[file.sample, file.role].add(file.path.parent)
    named = []
    for file in files:
        library = _LANE.sub("", file.sample)
        short = _SHEET_ROW.sub("", library)
        # Without Illumina's other marks, "mouse_S1" is as likely to be the whole name.
        is_illumina = library != file.sample or _stem(file.path).endswith("_001")
        name = short if is_illumina and len(libraries[short]) == 1 else library
        if len(places[file.sample, file.role]) > 1:
            name = "_".join([*file.path.parent.relative_to(folder).parts, name])
        named.append(replace(file, sample=name))
    return named
