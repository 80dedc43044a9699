"""The public cohorts that are on their way into the open study."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QLockFile, QObject, QSettings, Signal

from mipgui.archive.groups import choices_for
from mipgui.archive.job import READING, Delivery, Lacking, deliver
from mipgui.archive.order import ORDER_FILE, Order, read_order, save_order
from mipgui.data.load import Examined, examine
from mipgui.errors import InputError
from mipgui.files import make_folder
from mipgui.gui.document import Document
from mipgui.gui.draft import Draft
from mipgui.gui.runner import Runner
from mipgui.gui.tasks import Task
from mipgui.jobs import Progress, Workers
from mipgui.report.reads import write_quality
from mipgui.study.cohort_settings import CohortSettings

State = Literal["paused", "waiting", "working", "failed", "ready", "added"]

_UNFINISHED = "unfinished_downloads"
_LOCK = ".in-use.lock"


class Made(NamedTuple):
    order: Order
    delivery: Delivery
    examined: Examined


@dataclass(eq=False)
class Arrival:
    """One order's way.

    Attributes
    ----------
    study : the name of the study that it was asked for in
    order : None for one of an earlier time, which is in its folder
    state : "ready" is finished, and waits for a run to end, which a new cohort would cancel
    lacking : what it could go on without, where that is why it failed
    """

    folder: Path
    study: str
    order: Order | None = None
    state: State = "paused"
    problem: str = ""
    lacking: Lacking | None = None
    made: Made | None = None
    draft: Draft | None = None


class Arrivals(QObject):
    """Works through the orders one at a time. Those of an earlier time wait until the user resumes them."""

    changed = Signal()
    progressed = Signal(object)

    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__(document)
        self.document, self.runner = document, runner
        self.all = [Arrival(Path(folder), study) for folder, study in _unfinished().items()]
        self._task, self._recording = Task(self), Task(self, "drawing", must_finish=True)
        self._task.ended.connect(self._go_on)
        runner.changed.connect(self._go_on)

    def place(self, order: Order, folder: Path) -> None:
        """A new order takes the place of any other for the same folder, and keeps its reads."""
        for earlier in [arrival for arrival in self.all if arrival.folder == folder]:
            self.pause(earlier)
            self.all.remove(earlier)
        # It may wait for its turn until the program is closed. A failure is told once its turn comes.
        with suppress(InputError):
            save_order(order, folder)
        self.all.append(Arrival(folder, order.study, order))
        self.resume(self.all[-1])

    def resume(self, arrival: Arrival) -> None:
        _note_unfinished(arrival.folder, arrival.study)
        arrival.state = "waiting"
        self._go_on()

    def resume_with(self, arrival: Arrival, order: Order) -> None:
        arrival.order = order
        self.resume(arrival)

    def pause(self, arrival: Arrival) -> None:
        if arrival.state == "working":
            self._task.cancel()
        arrival.state = "paused"
        self.changed.emit()

    def dismiss(self, arrival: Arrival) -> None:
        """Forget it. Its files stay."""
        self.pause(arrival)
        _forget(arrival.folder)
        self.all.remove(arrival)
        self.changed.emit()

    def _go_on(self) -> None:
        if self.runner.running:
            self.all = [arrival for arrival in self.all if arrival.state != "added"]
        for arrival in self.all:
            if arrival.state == "ready" and not self.runner.running:
                self._add(arrival)
            elif arrival.state == "waiting" and not self._task.busy:
                arrival.state = "working"
                work = partial(_work, arrival.order, arrival.folder, self.runner.workers.count)
                ended, failed = partial(self._ended, arrival), partial(self._failed, arrival)
                self._task.start_job(work, ended, failed, self.progressed.emit)
        self.changed.emit()

    def _ended(self, arrival: Arrival, outcome: Lacking | Made) -> None:
        if isinstance(outcome, Lacking):
            arrival.state, arrival.problem, arrival.lacking = "failed", str(outcome), outcome
        else:
            arrival.state, arrival.made = "ready", outcome

    def _failed(self, arrival: Arrival, message: str) -> None:
        arrival.state, arrival.problem, arrival.lacking = "failed", message, None

    def _add(self, arrival: Arrival) -> None:
        assert arrival.made is not None
        (order, delivery, examined), arrival.state = arrival.made, "added"
        assert examined.cohort is not None
        settings = CohortSettings(
            order.accession, tuple(map(str, delivery.files)), READING, origin=delivery.origin
        )
        choices = choices_for(examined.cohort, order.group_column, self.document.drafts[0].choices)
        arrival.draft = self.document.add_made_cohort(settings, examined, choices)
        _forget(arrival.folder)
        self._recording.start(partial(write_quality, delivery.denoised, delivery.files[0].parent))


def _work(
    order: Order | None, folder: Path, cores: int, progress: Callable[[Progress], None], stop: threading.Event
) -> Lacking | Made:
    order = order or read_order(folder)
    make_folder(folder)
    claim = QLockFile(str(folder / _LOCK))
    claim.setStaleLockTime(0)  # Stale only when its process is gone, however old it is.
    if not claim.tryLock(0) and claim.error() == QLockFile.LockError.LockFailedError:
        raise InputError("Another window is working on it. Pause it there first.")
    try:
        save_order(order, folder)
        # Processes of its own, since stopping a run or an export ends the window's.
        with Workers(cores) as workers:
            delivery = deliver(order, folder, workers, progress, stop)
        examined = examine(delivery.files, READING)
        if examined.cohort is None:
            raise InputError(examined.problem)
        return Made(order, delivery, examined)
    except Lacking as lacking:
        return lacking
    finally:
        claim.unlock()


def _unfinished() -> dict[str, str]:
    """The study's name for each folder that holds an unfinished order."""
    saved: Any = QSettings().value(_UNFINISHED, {})
    return dict(saved)


def _note_unfinished(folder: Path, study: str) -> None:
    settings = QSettings()
    settings.setValue(_UNFINISHED, {**_unfinished(), str(folder): study})
    settings.sync()


def _forget(folder: Path) -> None:
    others = {name: study for name, study in _unfinished().items() if name != str(folder)}
    QSettings().setValue(_UNFINISHED, others)
    with suppress(OSError):
        (folder / ORDER_FILE).unlink()
