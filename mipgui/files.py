"""Writing a file so that a kill or a full disk leaves the earlier one as it was."""

import errno
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from mipgui.errors import InputError


def write_atomically(path: Path, content: bytes) -> None:
    """Make ``path`` hold all of ``content``, or else raise InputError and leave it untouched."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".mipgui-{secrets.token_hex(6)}.part")
    try:
        _require_replaceable(target)
        with partial.open("xb") as file:
            if target.exists():
                with suppress(OSError):  # Memory sticks and network drives may have no permissions.
                    shutil.copymode(target, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise _not_written(path, error) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def make_folder(folder: Path) -> None:
    """Make a folder and its parents where they are missing."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _not_written(folder, error) from error


def _require_replaceable(target: Path) -> None:
    # Renaming would get round a file's read-only mark, and would replace a device or a pipe.
    if target.exists() and not target.is_file():
        raise OSError(errno.EINVAL, "It is not an ordinary file")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "It is read-only")


def _not_written(path: Path, error: OSError) -> InputError:
    advice = {
        errno.ENOSPC: "Free some space, or choose another disk.",
        errno.EACCES: "Close it in any other program, or choose another name or folder.",
    }.get(error.errno or 0, "Choose another name or folder.")
    return InputError(f"{path}: cannot be written ({error.strerror}). {advice}")
