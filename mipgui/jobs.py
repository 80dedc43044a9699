"""Long work: where its tasks run, how it reports progress, and how it is stopped."""

import atexit
import copy
import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait as wait_for_processes
from typing import Any, Self, TypeVar

from threadpoolctl import threadpool_limits

from mipgui.errors import Cancelled, InputError

T = TypeVar("T")

_POLL_SECONDS = 0.1
# Each worker holds its own copy of the libraries and the data, and most steps have ten tasks.
_MOST_BY_DEFAULT = 10
# ProcessPoolExecutor refuses more, since Windows waits on at most 63 handles at once.
_MOST_ON_WINDOWS = 61
_RANKS_BEFORE_DETAILS = 1000


@dataclass(frozen=True)
class Progress:
    """Where a job stands."""

    label: str
    fraction: float
    seconds_left: float | None = None


class Workers:
    """The one place that decides where tasks run.

    Parameters
    ----------
    count : how many processes; None is one for each core, and 0 runs tasks in the calling thread
    scheduler : the address of a Dask scheduler to use instead
    """

    def __init__(self, count: int | None = None, scheduler: str | None = None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.count = min(cores, _MOST_BY_DEFAULT) if count is None else count
        if sys.platform == "win32":
            self.count = min(self.count, _MOST_ON_WINDOWS)
        self._client = _connect(scheduler) if scheduler else None
        if self._client:
            self.count = sum(self._client.nthreads().values())
        self._executor: Executor | None = None
        self._lock = threading.Lock()
        self.halts = 0
        """How often the tasks have been dropped, by which a job tells that from a death of its worker."""

    @property
    def processes(self) -> int:
        """How many of the workers are this computer's own, and so can read its files."""
        return 0 if self._client else self.count

    def submit(self, task: Callable[[], T]) -> Future[T]:
        """Queue a task that pickles, such as a ``functools.partial`` of a module's function."""
        if self._client is None and self.count == 0:
            future: Future[T] = Future()
            future.set_result(task())
            return future
        pickled = _pickled(task)
        with self._lock:
            if self._executor is None:
                self._executor = self._start("spawn")
            return self._executor.submit(_on_one_thread, pickled)

    @property
    def can_be_copies(self) -> bool:
        """Only Linux copies a process safely, and only one with no other thread."""
        return sys.platform == "linux" and threading.active_count() == 1 and self.processes > 0

    def start_as_copies(self) -> None:
        """Start the workers afresh, if they can be, as copies of this process with all it has imported."""
        self.halt()
        if self.can_be_copies:
            self._executor = self._start("fork")
            self._executor.submit(int)  # The first task starts them all.

    def warm(self, task: Callable[[], None]) -> None:
        """Have each worker start and do ``task`` now, while the caller is busy elsewhere."""
        for _ in range(self.processes):
            self.submit(task)

    def check_alive(self) -> None:
        """Raise BrokenExecutor if a process has died. The pool can miss the death of its newest one."""
        with self._lock:
            if any(wait_for_processes([process.sentinel], 0) for process in _processes(self._executor)):
                raise BrokenExecutor

    def halt(self) -> None:
        """Drop every task, running or queued. The next one starts fresh processes.

        Other jobs that are under way submit their dropped tasks again.
        """
        with self._lock:
            executor, self._executor = self._executor, None
            self.halts += 1
        if executor is None:
            return
        # Compiled code cannot be interrupted.
        for process in _processes(executor):
            process.kill()
        executor.shutdown(wait=self._client is None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.halt()
        if self._client:
            self._client.close()

    def _start(self, method: str) -> Executor:
        if self._client:
            return self._client.get_executor(pure=False)
        return ProcessPoolExecutor(self.count, multiprocessing.get_context(method), _become_worker)


class _Clock:
    """How much of a job's expected time is done, and how long the rest will take."""

    def __init__(self, expected: float) -> None:
        self._started, self._expected = time.monotonic(), expected
        self.done = self._done_at = 0.0

    def add(self, seconds: float) -> None:
        self.done += seconds
        self._done_at = time.monotonic() - self._started

    def progress(self, label: str) -> Progress:
        fraction = min(self.done / self._expected, 1.0)
        since = time.monotonic() - self._started - self._done_at
        # The estimate gives way to the measured pace as the work goes on.
        left = (1 - fraction) * (self._done_at + (1 - fraction) * self._expected)
        return Progress(label, fraction, max(left - since, left / 2))


class _Turns:
    """Which part of a job may queue the next task: of those that have one, that of the lowest rank.

    The queue is short, so that few copies of the data are in flight and a part of low rank never waits long.
    """

    def __init__(self, workers: int) -> None:
        self.changed = threading.Condition()
        self.labels: dict[int, str] = {}
        """What each rank that has tasks under way is doing."""
        self._workers, self._taken = workers, 0
        self._asking: set[int] = set()

    def is_open_to(self, rank: int) -> bool:
        """Details are never queued ahead: they take only a worker that would be idle."""
        places = max(self._workers, 1) if rank >= _RANKS_BEFORE_DETAILS else 2 * self._workers + 1
        return self._taken < places and rank <= min(self._asking, default=rank)

    def take(self, rank: int) -> bool:
        with self.changed:
            self._asking.add(rank)
            is_open = self.is_open_to(rank)
            self._taken += is_open
            return is_open

    def give_back(self, finished: object = None) -> None:
        with self.changed:
            self._taken -= 1
            self.changed.notify_all()

    def stop_asking(self, rank: int) -> None:
        with self.changed:
            if rank in self._asking:
                self._asking.remove(rank)
                self.changed.notify_all()


class Job:
    """Fans tasks out to the workers, reporting progress and watching the stop flag meanwhile."""

    def __init__(
        self,
        workers: Workers,
        progress: Callable[[Progress], None] = lambda progress: None,
        stop: threading.Event | None = None,
    ) -> None:
        self.workers = workers
        self.report = progress
        self._stops = [stop] if stop else []
        self._turns, self._rank = _Turns(workers.count), 0
        self._on_draft: Callable[[Any], None] = lambda draft: None
        self.expect(1.0)

    def expect(self, seconds: float) -> None:
        """Start the clock on work that is estimated to take this long in all."""
        self._clock, self._stage, self._stage_end = _Clock(seconds), seconds, 0.0

    def begin_stage(self, seconds: float) -> None:
        """Start the part of the expected time that the following calls of ``map`` share."""
        self._clock.done, self._stage = self._stage_end, seconds
        self._stage_end += seconds

    def part(
        self,
        seconds: float,
        rank: int,
        stop: threading.Event,
        progress: Callable[[Progress], None],
        on_draft: Callable[[Any], None],
    ) -> "Job":
        """A stage for another thread to run. Its tasks go before those of the parts of higher ``rank``."""
        part = copy.copy(self)
        part._stage, part._rank, part._stops = seconds, rank, [*self._stops, stop]
        part.report, part._on_draft = progress, on_draft
        return part

    def hand_in_draft(self, draft: object) -> None:
        """Show a result that lacks only details. Those then wait for every other part's answer."""
        self._on_draft(draft)
        self._rank += _RANKS_BEFORE_DETAILS

    def map(
        self,
        label: str,
        tasks: Sequence[Callable[[], T]],
        share: float = 1.0,
    ) -> list[T]:
        """Run the tasks, which take about ``share`` of this stage, and give their results in order."""
        with self._turns.changed:
            self._turns.labels[self._rank] = label
        try:
            return self._gather(tasks, share * self._stage)
        except BrokenExecutor as error:
            self.workers.halt()
            raise InputError(
                "A worker process stopped unexpectedly, most often because memory ran out. "
                "Close other programs or use fewer workers, then run again."
            ) from error
        except BaseException:
            self.workers.halt()
            raise
        finally:
            with self._turns.changed:
                del self._turns.labels[self._rank]
            self._turns.stop_asking(self._rank)

    def _gather(self, tasks: Sequence[Callable[[], T]], seconds: float) -> list[T]:
        results: dict[int, T] = {}
        waiting, turns = deque(range(len(tasks))), self._turns
        # Each task's place in the list, and the workers' count of halts when it was submitted.
        pending: dict[Future[T], tuple[int, int]] = {}

        def can_go_on() -> bool:
            return any(future.done() for future in pending) or (
                bool(waiting) and turns.is_open_to(self._rank)
            )

        while waiting or pending:
            if any(stop.is_set() for stop in self._stops):
                raise Cancelled
            while waiting and len(pending) <= 2 * self.workers.count and turns.take(self._rank):
                place, halts = waiting.popleft(), self.workers.halts
                pending[self._submit(tasks[place])] = place, halts
            if not waiting:
                turns.stop_asking(self._rank)
            with turns.changed:
                turns.changed.wait_for(can_go_on, _POLL_SECONDS)
            self.workers.check_alive()
            done = 0
            for future in [future for future in pending if future.done()]:
                place, halts = pending.pop(future)
                if halts < self.workers.halts and (future.cancelled() or future.exception()):
                    waiting.appendleft(place)
                    continue
                results[place], done = future.result(), done + 1
            with turns.changed:
                if done:
                    self._clock.add(seconds * done / len(tasks))
                progress = self._clock.progress(turns.labels[min(turns.labels)])
            self.report(progress)
        return [results[place] for place in range(len(tasks))]

    def _submit(self, task: Callable[[], T]) -> Future[T]:
        try:
            future = self.workers.submit(task)
        except BaseException:
            self._turns.give_back()
            raise
        future.add_done_callback(self._turns.give_back)
        return future


def _processes(executor: Executor | None) -> list[multiprocessing.Process]:
    """A pool's processes, to which it gives no public way; none for a cluster."""
    return list((getattr(executor, "_processes", None) or {}).values())


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("A scheduler needs Dask. Install mipgui with its 'cluster' extra.") from error
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error


def _pickled(task: Callable[[], object]) -> bytes:
    """Another thread may fill in a cached property of the task's data meanwhile, which it does only once."""
    while True:
        try:
            return pickle.dumps(task, pickle.HIGHEST_PROTOCOL)
        except RuntimeError as error:
            if "changed size during iteration" not in str(error):
                raise


def _on_one_thread(pickled: bytes) -> Any:
    """Run a task with BLAS and OpenMP held to one thread, which a Dask worker may not have been told."""
    task = pickle.loads(pickled)
    if os.environ.get("OMP_NUM_THREADS") == "1":
        return task()
    with threadpool_limits(1):
        return task()


def collect_seldom() -> None:
    """The libraries' objects last as long as the process, and every full collection walks them again."""
    gc.set_threshold(50_000, 5, 5)
    atexit.register(gc.freeze)


def hold_to_one_thread() -> None:
    """Give BLAS and OpenMP no threads of their own, which would spin beside the workers."""
    threadpool_limits(1)
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"


def _become_worker() -> None:
    collect_seldom()
    hold_to_one_thread()
    # Ctrl+C reaches every process of the terminal; the parent answers it by halting the pool.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(AttributeError, OSError):
        os.nice(2)  # The window comes first when every core is busy.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)
