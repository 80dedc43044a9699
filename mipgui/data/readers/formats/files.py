"""A file unpacked and given to its format, which is judged from its content and never from its name."""

import bz2
import gzip
import io
import logging
import lzma
import re
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from bs4.dammit import UnicodeDammit

from mipgui.data.readers import limits
from mipgui.data.readers.formats.archives import is_zip, wanted_members
from mipgui.data.readers.formats.other_kinds import Document, refuse_other_kinds
from mipgui.data.readers.formats.registry import BINARY_FORMATS, TEXT_FORMATS, format_names
from mipgui.data.readers.sheets import NotNeeded, Sheets
from mipgui.errors import InputError, blaming

_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_DEEPEST_NESTING = 3
# Tried in order after any byte order mark. A table has too few letters for a statistical guess.
_ENCODINGS = ["utf-8", "windows-1252"]

# The decoder would print a warning of its own before the message about an empty or binary file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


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
        if re.match(start, data):
            return _read(_bounded(unpack(io.BytesIO(data)), room), nesting - 1, room)
    archive = ZipFile(io.BytesIO(data)) if is_zip(data) else None
    if archive:
        limits.check(sum(member.file_size for member in archive.infolist()), room, "bytes once unpacked")
    for each in BINARY_FORMATS:
        if each.fits(data):
            return each.read(data)
    return _read_members(archive, nesting - 1, room) if archive else _read_text(data)


def _bounded(stream: IO[bytes], room: int) -> bytes:
    whole = io.BytesIO()
    while piece := stream.read(1 << 22):
        if not whole.tell():
            # A file of raw reads can be many gigabytes.
            refuse_other_kinds(piece)
        whole.write(piece)
        limits.check(whole.tell(), room, "bytes once unpacked")
    return whole.getvalue()


def _read_members(archive: ZipFile, nesting: int, room: int) -> Sheets:
    members = wanted_members(archive)
    sheets: Sheets = {}
    for name, path in members.items():
        with blaming(name) if len(members) > 1 else nullcontext():
            try:
                # The members share the limit, or many small archives in one could each unpack to it.
                found = _read(archive.read(path), nesting, room // len(members))
            except NotNeeded as error:
                found = {"": error}
            except Document:
                found = {"": NotNeeded("It is a document or a picture.")}
        sheets |= {f"{name}:{title}" if title else name: sheet for title, sheet in found.items()}
    return sheets


def _read_text(data: bytes) -> Sheets:
    refuse_other_kinds(data)
    decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    text = (decoded.unicode_markup or "").strip("\ufeff\x1a")
    if not text or text.isspace():
        raise InputError("It is empty. Download or export it again.")
    if "\r" in text:
        text = re.sub(r"\r+\n|\r", "\n", text)
    for each in TEXT_FORMATS:
        if not each.fits(text):
            continue
        if decoded.contains_replacement_characters:
            raise InputError(
                "Its text mixes two encodings, so some letters cannot be read. Save it again as CSV UTF-8."
            )
        return each.read(text)
    raise InputError(f"It is not a kind of file that can be read. Export it as one of: {format_names()}.")
