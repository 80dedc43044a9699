"""A folder of results, which may also hold the user's own files and an earlier run's.

A hidden list gives each file that mipgui wrote, with its checksum. Only those files are ever replaced or
removed, and only while they are unchanged.

Windows cannot exchange two folders in one step. So the new files are first written out of sight, and the
earlier ones are copied to ``earlier-results``, which stays if a kill interrupts the exchange of the files.
"""

import hashlib
import os
import re
import shutil
import threading
import zipfile
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import msgspec

from mipgui.data.phrases import listed
from mipgui.errors import InputError
from mipgui.files import checksum, make_folder, not_written, patiently, require_writable, write_atomically
from mipgui.study.storage.saved import save_study
from mipgui.study.study import Study

SAVED, NUMBERS = "study.mipgui", "results.json"
_UNFINISHED = "unfinished.mipgui"
_EARLIER = "earlier-results"
_LIST = ".mipgui-contents"
_WORK = ".mipgui-work"
# The list is not trusted with a name that leads out of the folder.
_OWN_NAME = re.compile(r"([\w-]+/)*[\w-]+\.\w+")
# In place of a checksum, while a file is being written: it is mipgui's however the writing ends.
_UNCHECKED = ""
# Saving a large study takes as long as a quick analysis, so those that end together are saved together.
_SECONDS_BETWEEN_SAVES = 3.0


class ResultsFolder:
    """The earlier results stay whole until the new ones are, and no two runs are ever mixed."""

    def __init__(self, path: Path, inputs: Sequence[Path] = ()) -> None:
        """``inputs`` are the files that this run reads, which are kept whoever wrote them."""
        self.path = path
        self._inputs = [each for each in inputs if each.exists()]
        self._work = path / _WORK
        self._kept_as = ""

    def require_usable(self, names: Sequence[str]) -> None:
        """Refuse, before any time is spent, a folder in which these files and folders cannot be written."""
        ours = self._earlier()
        files = [name for name in names if not name.endswith("/")]
        for name in files:
            if self._is_input(name):
                raise InputError(f"{self.path / name}: is one of the input files. Choose another folder.")
        if taken := [name for name in files if os.path.lexists(self.path / name) and name not in ours]:
            raise InputError(
                f"{self.path}: holds {listed(taken)}, which mipgui did not write or which has been changed "
                "since. Move it away, or choose another folder."
            )
        for name in ours:
            if not os.access(self.path / name, os.W_OK):
                raise InputError(f"{self.path / name}: is read-only. Choose another folder.")
        make_folder(self.path)
        inner = [self.path / name for name in names if name not in files]
        for folder in [self.path, *filter(os.path.lexists, inner)]:
            require_writable(folder)

    @contextmanager
    def keeping(self) -> Iterator[Callable[[Study], None]]:
        """Takes a study as it runs, and saves its latest state a moment later, or at once if the run fails.

        If the run ends well, the last save is left to whoever writes the results.
        """
        unsaved: deque[Study] = deque(maxlen=1)
        ended = threading.Event()

        def save() -> None:
            if unsaved:
                self.keep_study(unsaved.pop())

        def save_now_and_then() -> None:
            while not ended.wait(_SECONDS_BETWEEN_SAVES):
                save()

        with ThreadPoolExecutor(1) as thread:
            saving = thread.submit(save_now_and_then)

            def keep(study: Study) -> None:
                unsaved.append(study)
                if saving.done():
                    saving.result()  # The disk is full, say, so there is no use in going on.

            try:
                yield keep
            except BaseException:
                ended.set()
                thread.submit(save).result()
                raise
            finally:
                ended.set()

    def keep_study(self, study: Study) -> Path:
        """Save the study as far as it has run, under a name of its own if there are earlier results."""
        make_folder(self.path)
        if not self._kept_as:
            ours = self._earlier()
            self._kept_as = self._free(_UNFINISHED if ours else SAVED, ours)
        name, checksums = self._kept_as, _read_list(self.path)
        self._note(checksums | {name: _UNCHECKED})
        save_study(study, self.path / name)
        self._note(checksums | {name: checksum(self.path / name) or _UNCHECKED})
        return self.path / name

    def write(self, files: Mapping[str, bytes]) -> None:
        """Replace the earlier results with these files, which are all of a run's.

        A file gets a numbered name where the user has one of its own name.
        """
        ours = self._earlier()
        self._exchange(ours, {self._free(name, ours): content for name, content in files.items()})

    def write_numbers(self, content: bytes) -> Path | None:
        """Write ``results.json`` alone. What went with other numbers moves to the folder that is given."""
        if checksum(self.path / NUMBERS) == _digest(content):
            return None
        present = self._listed()
        return self._exchange(present, {NUMBERS: content}, keep=any(name != NUMBERS for name in present))

    def _exchange(self, earlier: list[str], files: Mapping[str, bytes], keep: bool = False) -> Path | None:
        """Put ``files`` in place of the ``earlier`` ones, whose copy is given if it is to be kept."""
        checksums = {name: _digest(content) for name, content in files.items()}
        earlier_list = _read_list(self.path)
        shutil.rmtree(self._work, ignore_errors=True)
        try:
            _write_all(self._work / "new", {**files, _LIST: msgspec.json.encode(checksums)}.items())
            spare = self._copy_aside(earlier)
            try:
                self._remove(earlier)
                # The list is there already. On Windows only `replace` takes its place in one step.
                patiently((self._work / "new" / _LIST).replace, self.path / _LIST)
                self._move_in(reversed(_in_order_of_removal(files)))
            except BaseException:
                with suppress(OSError, InputError):  # The copy then stays.
                    self._restore(spare, earlier, earlier_list, checksums)
                raise
            if keep:
                return spare
            self._discard(spare)
            return None
        except OSError as error:
            raise not_written(Path(error.filename2 or error.filename or self.path), error) from error
        finally:
            shutil.rmtree(self._work, ignore_errors=True)

    def _copy_aside(self, names: Sequence[str]) -> Path:
        """A copy of these files, which comes into sight only once it is whole."""
        unseen = self._work / "old"
        if not names:
            return unseen
        _write_all(unseen, ((name, (self.path / name).read_bytes()) for name in names))
        spare = self.path / self._free(_EARLIER)
        patiently(unseen.rename, spare)
        return spare

    def _remove(self, names: Sequence[str]) -> None:
        """Move files out of sight, which is quicker than deleting them."""
        for number, name in enumerate(_in_order_of_removal(names)):
            patiently(shutil.move, self.path / name, self._work / f"removed-{number}")
        for inner in sorted({folder for name in names for folder in Path(name).parents[:-1]}, reverse=True):
            with suppress(OSError):  # The user has files in it.
                (self.path / inner).rmdir()

    def _move_in(self, names: Iterable[str]) -> None:
        for name in names:
            make_folder((self.path / name).parent)
            # This copies where the user has linked an inner folder to another disk.
            patiently(shutil.move, self._work / "new" / name, self.path / name)

    def _restore(
        self, spare: Path, earlier: list[str], earlier_list: Mapping[str, str], new: Iterable[str]
    ) -> None:
        """Undo an exchange that has failed part way."""
        self._remove(
            [name for name in new if checksum(self.path / name) not in (None, checksum(spare / name))]
        )
        shutil.rmtree(self._work, ignore_errors=True)  # A full disk needs the room.
        self._note(earlier_list)
        gone = [name for name in reversed(_in_order_of_removal(earlier)) if not (self.path / name).exists()]
        _write_all(self.path, ((name, (spare / name).read_bytes()) for name in gone))
        self._discard(spare)

    def _discard(self, spare: Path) -> None:
        """Take the copy out of sight in one step, so that a part of it never passes for the whole."""
        with suppress(OSError):
            self._work.mkdir(exist_ok=True)
            patiently(spare.rename, self._work / "discarded")

    def _free(self, name: str, ours: Collection[str] = ()) -> str:
        """The name, with a number if the user has taken it."""
        suffix = Path(name).suffix
        stem = name.removesuffix(suffix)
        names = (name if number == 1 else f"{stem}-{number}{suffix}" for number in count(1))
        return next(each for each in names if each in ours or not os.path.lexists(self.path / each))

    def _note(self, checksums: Mapping[str, str]) -> None:
        write_atomically(self.path / _LIST, msgspec.json.encode(checksums))

    def _listed(self) -> list[str]:
        """The files that an earlier run wrote here, but for those that this run reads."""
        return [
            name
            for name in _read_list(self.path)
            if _OWN_NAME.fullmatch(name) and (self.path / name).is_file() and not self._is_input(name)
        ]

    def _earlier(self) -> list[str]:
        """Those of them that are as that run left them."""
        checksums = _read_list(self.path)
        return [
            name for name in self._listed() if checksums[name] in (_UNCHECKED, checksum(self.path / name))
        ]

    def _is_input(self, name: str) -> bool:
        return (self.path / name).exists() and any(map((self.path / name).samefile, self._inputs))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _in_order_of_removal(names: Iterable[str]) -> list[str]:
    """The numbers and the reports are the first to go and the last to come, so they mark a whole set."""
    return sorted(names, key=lambda name: (name != NUMBERS, not Path(name).name.startswith("report"), name))


def _write_all(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    for name, content in files:
        make_folder((folder / name).parent)
        write_atomically(folder / name, content)


def _read_list(folder: Path) -> dict[str, str]:
    try:
        content = (folder / _LIST).read_bytes()
        return msgspec.json.decode(content, type=dict[str, str])
    except OSError:
        return {}
    except msgspec.DecodeError:
        return dict.fromkeys(_written_by_first_version(folder, content), _UNCHECKED)


def _written_by_first_version(folder: Path, content: bytes) -> list[str]:
    """Version 0.1.0 listed bare names, and left three files out. What they hold shows whose they are."""
    names = [*content.decode(errors="replace").split(), "results.json"]
    for report in {"report.html", "report.pdf"} & {*names}:
        with suppress(OSError):
            if b"mipgui" not in (folder / report).read_bytes():
                names.remove(report)
    with suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(folder / "study.mipgui") as saved:
        settings = folder / "study.toml"
        if not settings.exists() or saved.read(settings.name) == settings.read_bytes():
            names += ["study.mipgui", "study.toml"]
    return names
