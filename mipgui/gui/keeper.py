"""Opening, saving and recovering studies, so that no work is lost on the way."""

import threading
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QSettings, QTimer, Signal
from PySide6.QtWidgets import QWidget

from mipgui.files import checksum
from mipgui.gui.dialogs import ask, choose_destination, choose_file
from mipgui.gui.recovery import Abandoned, Recovery
from mipgui.gui.tasks import Task
from mipgui.jobs import Workers
from mipgui.model_file import SUFFIX as MODEL

if TYPE_CHECKING:
    from mipgui.gui.document import Document
    from mipgui.gui.wizard import Wizard
    from mipgui.study.study import Study

SAVED, SETTINGS = ".mipgui", ".toml"
_MOST_RECENT = 6
_COPY_AFTER_MILLISECONDS = 1500
_importing = threading.Lock()

Then = Callable[[], object]


def import_wizard() -> Any:
    """The first call spends seconds on the scientific libraries, and so belongs in the background."""
    # Two threads that import the same packages at once can each be handed a half-made module.
    with _importing:
        return import_module("mipgui.gui.wizard")


def recent_studies() -> list[Path]:
    names: Any = QSettings().value("recent", [], list)
    return [Path(name) for name in names]


class Keeper(QObject):
    """Holds the one open study."""

    opened = Signal()
    changed = Signal()
    said = Signal(str)
    failed = Signal(str)

    def __init__(self, window: QWidget, workers: Workers) -> None:
        super().__init__(window)
        self._window, self._workers = window, workers
        self.wizard: Wizard | None = None
        self._opening = Task(self)
        self._copying = Task(self, "saving")
        self._copy_timer = QTimer(self, singleShot=True, interval=_COPY_AFTER_MILLISECONDS)
        self._copy_timer.timeout.connect(self._keep_copy)

    @property
    def document(self) -> "Document | None":
        return self.wizard.document if self.wizard else None

    def start_new(self, then: Then = lambda: None) -> None:
        self._replace(lambda wizard: wizard.blank_study(), "Untitled study", then=then)

    def open_example(self) -> None:
        self._replace(lambda wizard: wizard.example_study(), "Simulated example")

    def choose_and_open(self) -> None:
        if path := choose_file(
            self._window, "Open a study", f"Studies and models (*{SAVED} *{SETTINGS} *{MODEL})"
        ):
            self.open(path)

    def open(self, path: Path) -> None:
        path = path.absolute()
        if path.suffix.lower() == MODEL:
            self._open_model(path)
            return
        saved_at = path if path.suffix.lower() == SAVED else None
        self._replace(lambda wizard: wizard.read_study(path), path.stem, saved_at, partial(_remember, path))

    def choose_model(self) -> None:
        if path := choose_file(self._window, "Open a model", f"Models (*{MODEL})"):
            self._open_model(path)

    def _open_model(self, path: Path) -> None:
        """In a dialog, which leaves any open study as it is."""

        def work() -> Callable[[], Any]:
            with _importing:
                module = import_module("mipgui.gui.model.dialog")
            return partial(module.ModelDialog, self._window, module.read_model(path), path.name)

        def show(make_dialog: Callable[[], Any]) -> None:
            self.said.emit(f"Opened {path.name}")
            make_dialog().open()

        self.said.emit("Opening…")
        self._opening.start(work, show, self.failed.emit)

    def recover(self, abandoned: Abandoned) -> None:
        self._replace(
            lambda wizard: wizard.read_study(abandoned.path),
            abandoned.name,
            abandoned.saved_at,
            copy=abandoned,
        )

    def discard(self, abandoned: Abandoned) -> None:
        question = f"Discard the unsaved work on “{abandoned.name}”?"
        if ask(self._window, question, "This cannot be undone.", ["Discard", "Cancel"]) == "Discard":
            Recovery(abandoned.folder).clear()

    def save(self, then: Then = lambda: None, anew: bool = False, overwrite: bool = False) -> None:
        """``then`` is called once the file is safely written. ``anew`` asks for a name in any case.

        Without ``overwrite``, the user is asked before a file that has changed since is replaced.
        """
        wizard = self.wizard
        if wizard is None:
            return
        document = wizard.document
        study, path = document.study, None if anew else document.path
        if study is None:
            self.failed.emit(f"The study cannot be saved yet. {document.data_obstacle()}")
            return
        overwrite = overwrite or path is None  # The file dialog asks.
        path = path or choose_destination(
            self._window, "Save the study", document.name, {SAVED: "mipgui study"}
        )
        if path is not None:
            self.said.emit("Saving…")
            # A task of its own, since a later save must not cancel this one.
            task = Task(wizard, "saving", must_finish=True)
            task.ended.connect(task.deleteLater)
            saved = partial(self._saved, wizard, study, path, then)
            task.start(
                partial(_write, study, path, wizard.recovery.seen, overwrite),
                lambda written: saved() if written else self._settle_conflict(path, then),
                self.failed.emit,
            )

    def when_safe(self, then: Then) -> None:
        """Call ``then`` once the open study is saved, or the user has given it up."""
        wizard = self.wizard
        if wizard is None or not (wizard.document.modified or wizard.runner.running):
            then()
            return
        detail = "Unsaved choices and results will be lost."
        if wizard.runner.running:
            detail = f"The run will be stopped. Saving keeps the analyses that have finished. {detail}"
        question = f"Save “{wizard.document.name}” first?"
        answer = ask(self._window, question, detail, ["Save", "Don't save", "Cancel"])
        if answer == "Save":
            # What was changed while it was being written is not in the file.
            self.save(lambda: self.when_safe(then) if wizard.document.modified else then())
        elif answer == "Don't save":
            then()

    def close(self) -> None:
        """Let go of the open study and its recovery copy."""
        self._opening.cancel()
        self._copy_timer.stop()
        wizard, self.wizard = self.wizard, None
        if wizard is not None:
            for task in wizard.findChildren(Task):
                if not task.must_finish:
                    task.cancel()
            wizard.recovery.clear(for_good=True)
            wizard.deleteLater()

    def _replace(
        self,
        read: Callable[[Any], "Study"],
        name: str,
        path: Path | None = None,
        then: Then = lambda: None,
        copy: Abandoned | None = None,
    ) -> None:
        seen: dict[Path | None, str | None] = {}

        def work() -> "Study":
            if path is not None:
                seen[path] = copy.checksum if copy else checksum(path)
            return read(import_wizard())

        def install(study: "Study") -> None:
            self.close()
            recovery = Recovery(copy.folder if copy else None, path)
            recovery.seen = seen
            self.wizard = wizard = import_wizard().Wizard(self, study, name, path, self._workers, recovery)
            wizard.document.modified = copy is not None
            wizard.document.changed.connect(self._document_changed)
            wizard.runner.changed.connect(self.changed)
            wizard.exports.said.connect(self.said)
            wizard.exports.failed.connect(self.failed)
            self.opened.emit()
            then()

        def begin() -> None:
            given_up = self._open_study

            def opened(study: "Study") -> None:
                if self._open_study is given_up:
                    install(study)
                else:
                    self.when_safe(partial(install, study))

            self.said.emit("Opening…")
            self._opening.start(work, opened, self.failed.emit)

        self.when_safe(begin)

    @property
    def _open_study(self) -> "Study | None":
        return self.wizard.document.study if self.wizard else None

    def _document_changed(self) -> None:
        self._copy_timer.start()
        self.changed.emit()

    def _keep_copy(self) -> None:
        # A run keeps its own copies, which one made from here could overtake.
        if self.wizard and self.wizard.document.modified and not self.wizard.runner.running:
            document = self.wizard.document
            if document.study is not None:
                self._copying.start(partial(self.wizard.recovery.keep, document.study, document.name))

    def _settle_conflict(self, path: Path, then: Then) -> None:
        self.said.emit("")
        answer = ask(
            self._window,
            f"{path.name} has been changed by another window or program.",
            "Replacing it loses what was saved there since this window opened or saved it.",
            ["Save under another name…", "Replace it", "Cancel"],
        )
        if answer != "Cancel":
            self.save(then, anew=answer != "Replace it", overwrite=True)

    def _saved(self, wizard: "Wizard", study: "Study", path: Path, then: Then) -> None:
        document = wizard.document
        document.path, document.name = path, path.stem
        wizard.recovery.note_saved(path)
        if document.study is study:
            document.modified = False
            if not wizard.runner.running:
                self._copying.start(wizard.recovery.clear)
        _remember(path)
        self.changed.emit()
        self.said.emit(f"Saved {path.name}")
        then()


def _write(study: "Study", path: Path, seen: dict[Path | None, str | None], overwrite: bool) -> bool:
    """Save, unless the file holds what this window has not seen. Saves run one after another."""
    from mipgui.study.storage.saved import save_study

    if not overwrite and checksum(path) not in (None, seen.get(path)):
        return False
    save_study(study, path)
    seen[path] = checksum(path)
    return True


def _remember(path: Path) -> None:
    recent = dict.fromkeys((path, *recent_studies()))
    QSettings().setValue("recent", [str(each) for each in recent][:_MOST_RECENT])
