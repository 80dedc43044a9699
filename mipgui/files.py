"""Writing a file so that a kill or a full disk leaves the earlier one as it was."""

import errno
import hashlib
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from mipgui.errors import InputError

T = TypeVar("T")

_PAUSES_SECONDS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)
# No write takes this long, even to a slow network drive.
_ABANDONED_AFTER_SECONDS = 3600
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_being_written: set[Path] = set()


def write_atomically(path: Path, content: bytes) -> None:
    """Make ``path`` hold all of ``content``, or else raise InputError and leave it untouched."""
    target = Path(os.path.realpath(path))
    # A digest, since the target's own name may already be as long as a name can be.
    prefix = f".mipgui-{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:8]}"
    partial = target.parent / f"{prefix}-{secrets.token_hex(4)}.part"
    _being_written.add(partial)
    try:
        _require_replaceable(target)
        with partial.open("xb") as file:
            if target.exists():
                with suppress(OSError):  # Memory sticks and network drives may have no permissions.
                    shutil.copymode(target, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        patiently(partial.replace, target)
    except OSError as error:
        raise not_written(path, error) from error
    finally:
        with suppress(OSError):
            partial.unlink()
        _being_written.discard(partial)
    _remove_abandoned(target.parent, prefix)


def set_aside(path: Path) -> None:
    """Move a file that the user may have worked on out of the way, to a free name in a folder beside it."""
    if path.is_file():
        folder = path.parent / "replaced"
        make_folder(folder)
        names = (folder / f"{number}-{path.name}" for number in count(1))
        patiently(os.replace, path, next(name for name in names if not name.exists()))


def patiently(change: Callable[..., T], *paths: Path) -> T:
    """Rename or remove a file, trying for a few seconds while that is denied.

    Windows denies both while another program has the file open, as a virus scanner or OneDrive does with a
    new one. Python raises its sharing violation as PermissionError.
    """
    for pause in _PAUSES_SECONDS:
        with suppress(PermissionError):
            return change(*paths)
        time.sleep(pause)
    return change(*paths)


@contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """A new folder in one of the user's, which is removed afterwards.

    On Windows, ``tempfile`` takes a denial for a name that is in use, and tries others all but for ever
    (CPython issue 66305).
    """
    folder = parent / f"{prefix}{secrets.token_hex(4)}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def require_writable(folder: Path) -> None:
    """Raise InputError unless things can be made in the folder. On Windows, only trying tells."""
    try:
        with scratch_folder(folder, ".mipgui-trial-"):
            pass
    except OSError as error:
        raise not_written(folder, error) from error


def defused(cell: Any) -> Any:
    """A cell, with an apostrophe before any text that a spreadsheet would run as a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def checksum(path: Path) -> str | None:
    """The SHA-256 of a file, or None where there is none that can be read."""
    with suppress(OSError):
        if path.is_file():  # Opening a pipe would wait for ever.
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def make_folder(folder: Path) -> None:
    """Make a folder and its parents where they are missing."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise not_written(folder, error) from error


def _remove_abandoned(folder: Path, prefix: str) -> None:
    """Remove what killed writes left: of the file that was just written, and old ones of any file."""
    for partial in folder.glob(".mipgui-*.part"):
        with suppress(OSError):
            old = time.time() - partial.stat().st_mtime > _ABANDONED_AFTER_SECONDS
            if partial not in _being_written and (old or partial.name.startswith(prefix)):
                partial.unlink()


def _require_replaceable(target: Path) -> None:
    # Renaming would get round a file's read-only mark, and would replace a device or a pipe.
    if target.exists() and not target.is_file():
        raise OSError(errno.EINVAL, "It is not an ordinary file")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "It is read-only")


def not_written(path: Path, error: OSError) -> InputError:
    """What to tell the user about a write that failed."""
    advice = {
        errno.ENOSPC: "Free some space, or choose another disk.",
        errno.ENAMETOOLONG: "Choose a shorter name.",
        errno.EACCES: "Close it in any other program, or choose another name or folder.",
    }.get(error.errno or 0, "Choose another name or folder.")
    return InputError(f"{path}: cannot be written ({error.strerror}). {advice}")
