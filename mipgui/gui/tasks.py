"""Background work, whose results reach the window only while they are still wanted."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, QThreadPool, QTimer, Signal
from shiboken6 import isValid

from mipgui.errors import Cancelled, InputError

_log = logging.getLogger(__name__)

# Matplotlib must not draw on two threads at once, and saves must land in the order they were asked for.
_THREADS = {"general": 8, "drawing": 1, "saving": 1}
# macOS gives a new thread half a megabyte, which linear algebra overruns.
_STACK_BYTES = 16 * 2**20
# A page that is still being laid out and painted would have to share the interpreter with the work.
_HEAD_START_MILLISECONDS = 1

Work = Callable[[Callable[[Any], None], threading.Event], Any]


def _ignore(value: Any) -> None:
    pass


@dataclass
class _Request:
    work: Work
    done: Callable[[Any], object]
    failed: Callable[[str], object]
    progressed: Callable[[Any], object]
    stop: threading.Event = field(default_factory=threading.Event)


class Task(QObject):
    """Does one piece of work at a time off the window's thread, and calls back on it.

    Starting new work supersedes the old: it is asked to stop, and nothing more is heard from it. The same
    holds after ``cancel``, and once the parent has been deleted.
    """

    ended = Signal()
    """The thread has been let go, however the work ended, and nothing else waits."""

    def __init__(self, parent: QObject, lane: str = "general", must_finish: bool = False) -> None:
        """``must_finish`` marks a file that the user asked for, which closing the study does not stop."""
        super().__init__(parent)
        self.must_finish = must_finish
        self._lane = lane
        self._running: _Request | None = None
        self._waiting: _Request | None = None

    @property
    def busy(self) -> bool:
        """Whether a thread is at work, even on something that was cancelled."""
        return self._running is not None

    def start(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object] = _ignore,
        failed: Callable[[str], object] = _ignore,
    ) -> None:
        """``done`` gets the result of ``work``; ``failed`` gets a message fit for the user."""
        self.start_job(lambda progress, stop: work(), done, failed)

    def start_job(
        self,
        work: Work,
        done: Callable[[Any], object] = _ignore,
        failed: Callable[[str], object] = _ignore,
        progressed: Callable[[Any], object] = _ignore,
    ) -> None:
        """As ``start``, for work that takes a callback, which feeds ``progressed``, and a stop flag."""
        self.cancel()
        self._waiting = _Request(work, done, failed, progressed)
        if self._running is None:
            self._launch()

    def defer(self, call: Callable[[], object]) -> None:
        """Call on the window's thread, once that has had a turn to paint and to answer the user."""
        self.start(lambda: None, lambda nothing: call())

    def cancel(self) -> None:
        self._waiting = None
        if self._running is not None:
            self._running.stop.set()

    def _launch(self) -> None:
        self._running, self._waiting = self._waiting, None
        if self._running is not None:
            _courier().outstanding += 1
            begin = partial(_pool(self._lane).start, partial(self._work, self._running))
            QTimer.singleShot(_HEAD_START_MILLISECONDS, _courier(), begin)

    def _work(self, request: _Request) -> None:
        post = _courier().posted.emit
        outcome: Callable[[], object] | None = None
        try:
            if not request.stop.is_set():
                result = request.work(lambda news: post(partial(self._report, request, news)), request.stop)
                outcome = partial(request.done, result)
        except Cancelled:
            pass
        except Exception as error:
            outcome = partial(request.failed, explain(error))
        post(partial(self._finish, request, outcome))

    def _report(self, request: _Request, news: Any) -> None:
        if isValid(self) and not request.stop.is_set():
            request.progressed(news)

    def _finish(self, request: _Request, outcome: Callable[[], object] | None) -> None:
        _courier().outstanding -= 1
        if not isValid(self):
            return
        self._launch()
        if outcome is not None and not request.stop.is_set():
            outcome()
        if isValid(self) and not self.busy:
            self.ended.emit()


def explain(error: BaseException) -> str:
    """What to tell the user about an error. The traceback of an unforeseen one goes to the log."""
    if isinstance(error, InputError):
        _log.info("%s", error)
        return str(error)
    _log.error("Unforeseen error", exc_info=error)
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Close other programs and try again."
    return (
        "Something went wrong inside mipgui. Your study is as it was. "
        "To report the fault, copy the details from Help > Log."
    )


def all_idle(but: int = 0) -> bool:
    """Whether every task, ``but`` this many, has ended and been heard from."""
    return _courier().outstanding <= but


def wait_for_threads() -> None:
    """Block until no thread is at work."""
    for lane in _THREADS:
        _pool(lane).waitForDone()


class _Courier(QObject):
    """Carries calls to the window's thread. It outlives the tasks, which a thread could not safely signal."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__(QCoreApplication.instance())
        self.outstanding = 0
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, call: Callable[[], None]) -> None:
        call()


@cache
def _courier() -> _Courier:
    return _Courier()


@cache
def _pool(lane: str) -> QThreadPool:
    pool = QThreadPool(QCoreApplication.instance())
    pool.setMaxThreadCount(_THREADS[lane])
    pool.setStackSize(_STACK_BYTES)
    pool.setExpiryTimeout(-1)
    return pool
