"""Which reader a file needs, judged from its first bytes and never from its name."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO, Any

from bs4.dammit import UnicodeDammit

from mipgui.data.readers import limits
from mipgui.data.readers.formats.biom import read_biom_hdf5, read_biom_json
from mipgui.data.readers.formats.delimited import read_delimited
from mipgui.data.readers.formats.fasta import read_fasta
from mipgui.data.readers.formats.rds import read_r
from mipgui.data.readers.formats.workbook import check_extents, read_workbook
from mipgui.data.readers.sheets import NotNeeded, Sheets
from mipgui.errors import InputError

_BINARY: dict[bytes, Callable[[bytes], Sheets]] = {
    b"\x89HDF": read_biom_hdf5,
    b"\xd0\xcf\x11\xe0": read_workbook,
    b"X\n\x00\x00": read_r,
    b"RDX2\n": read_r,
    b"RDX3\n": read_r,
}
_TEXT: dict[str, Callable[[str], Sheets]] = {"{": read_biom_json, ">": read_fasta}
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_OTHER_KINDS = {
    re.compile(rb"@[^\n]*\n[ACGTN]+\r?\n\+"): (
        'It holds raw reads. Use "Start from FASTQ files", or mipgui denoise, to make a table of them.'
    ),
    re.compile(rb"\s*<(?:\?xml|!doctype|html|table)", re.I): (
        "It is a web page or XML, not a table. If Excel opens it, save it from there as .xlsx."
    ),
    re.compile(rb"#Compressed Format"): "It is mothur's compressed count table. Use the .shared file.",
    re.compile(rb"%PDF|\x89PNG|\xff\xd8\xff"): "It is a document or a picture, not a table. Leave it out.",
}
_TREE = re.compile(rb"\(\S*:\d[^\t]*\Z")
# Tried in order after any byte order mark. A table has too few letters for a statistical guess.
_ENCODINGS = ["utf-8", "windows-1252"]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_IN_QIIME_ARCHIVE = re.compile(r"feature-table\.biom|taxonomy\.tsv|[\w-]*sequences\.fasta|level-\d+\.csv")
_DEEPEST_NESTING = 3


def read_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise InputError("It is a folder. Choose the files inside it.")
    try:
        limits.check(path.stat().st_size, limits.BYTES, "bytes")
        with path.open("rb") as file:
            return _bounded(file, limits.BYTES)
    except OSError as error:
        raise InputError(f"It cannot be opened ({error.strerror}). Check that it is at {path}.") from error


def read_sheets(data: bytes) -> Sheets:
    """Every table in a file."""
    try:
        sheets = _read(data, _DEEPEST_NESTING, limits.BYTES)
    except InputError:
        raise
    except Exception as error:
        # Each format's library has its own exceptions for a broken file, and few list them.
        raise InputError(
            "It is damaged, cut short or locked with a password. Download or export it again."
        ) from error
    if not sheets:
        raise InputError("It holds no table. Check that it is the right file.")
    return sheets


def _read(data: bytes, nesting: int, room: int) -> Sheets:
    if nesting < 0:
        raise InputError("It is an archive of archives. Unpack it first.")
    for start, unpack in _COMPRESSED.items():
        if data.startswith(start):
            return _read(_bounded(unpack(io.BytesIO(data)), room), nesting - 1, room)
    if data.startswith(b"PK\x03\x04"):
        return _read_zip(data, nesting - 1, room)
    for start, reader in _BINARY.items():
        if data.startswith(start):
            return reader(data)
    _refuse_other_kinds(data)
    if _TREE.match(data[:4096]):
        raise NotNeeded("It is a tree, which no analysis needs.")
    return _read_text(data)


def _refuse_other_kinds(start: bytes) -> None:
    for pattern, message in _OTHER_KINDS.items():
        if pattern.match(start, 0, 1 << 16):
            raise InputError(message)


def _bounded(stream: IO[bytes], room: int) -> bytes:
    whole = io.BytesIO()
    while piece := stream.read(1 << 22):
        if not whole.tell():
            # A file of raw reads can be many gigabytes.
            _refuse_other_kinds(piece)
        whole.write(piece)
        limits.check(whole.tell(), room, "bytes once unpacked")
    return whole.getvalue()


def _read_text(data: bytes) -> Sheets:
    text = UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""
    if _CONTROL.search(text, 0, 4096):
        raise InputError("It is not a kind of file that can be read. Export the table as CSV, TSV or .xlsx.")
    if "\r" in text:
        text = re.sub(r"\r+\n|\r", "\n", text)
    first = re.search(r"[^\s\ufeff\x1a]", text)
    if first is None:
        raise InputError("It is empty. Download or export it again.")
    if first[0] in _TEXT:
        return _TEXT[first[0]](text[first.start() :])
    return {"": read_delimited(text.strip("\ufeff\x1a"))}


def _read_zip(data: bytes, nesting: int, room: int) -> Sheets:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        limits.check(sum(member.file_size for member in members), room, "bytes once unpacked")
        paths = [PurePosixPath(member.filename) for member in members]
        if any(path.parts[0] in ("xl", "mimetype") for path in paths):
            check_extents(archive)
            return read_workbook(data)
        if any(path.parts[0] == "[Content_Types].xml" for path in paths):
            raise InputError("It is a document, not a table. Copy the table into a spreadsheet.")
        wanted = _qiime_members(archive, paths) or [
            path for path in paths if not path.name.startswith(".") and path.parts[0] != "__MACOSX"
        ]
        limits.check(len(wanted), limits.SHEETS, "files")
        sheets: Sheets = {}
        for path in wanted:
            # The members share the limit, or many small archives in one could each unpack to it.
            for name, sheet in _read(archive.read(str(path)), nesting, room // len(wanted)).items():
                sheets[f"{'/'.join(path.parts[-2:])}:{name}".strip(":").removeprefix("data/")] = sheet
        return sheets


def _qiime_members(archive: zipfile.ZipFile, paths: list[PurePosixPath]) -> list[PurePosixPath]:
    """The tables in a QIIME 2 archive; none where this is another kind of zip file."""
    about = next((path for path in paths if path.parts[1:] == ("metadata.yaml",)), None)
    if about is None:
        return []
    wanted = [
        path for path in paths if path.parts[1:-1] == ("data",) and _IN_QIIME_ARCHIVE.fullmatch(path.name)
    ]
    if not wanted:
        kind = re.search(r"^type: *(.*)", archive.read(str(about)).decode(), re.MULTILINE)
        raise NotNeeded(
            f"It is a QIIME 2 {kind[1] if kind else 'archive'}, which no analysis needs. "
            "Use the feature table, the taxonomy and the representative sequences."
        )
    return wanted
