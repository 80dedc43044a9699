"""Getting the workers ready for a study."""

import gc
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module

from mipgui.jobs import Workers, hold_to_one_thread


def warm_up() -> None:
    """Import the analyses and compile their kernels."""
    import_module("mipgui.study.run").library_versions()
    import_module("mipgui.learn.kinds").warm_up()
    gc.freeze()


@contextmanager
def warming_for_one_run(workers: Workers, draws: bool) -> Iterator[None]:
    """Get ready while the workers read a study's files: a command has no user's pauses to hide imports in."""
    hold_to_one_thread()
    if not workers.can_be_copies:
        workers.warm(warm_up)
        yield
        return
    import_module("mipgui.study.opening")
    workers.start_as_copies()
    with ThreadPoolExecutor(1) as thread:
        warming = thread.submit(_warm_up_to_draw if draws else warm_up)
        yield
    warming.result()
    workers.start_as_copies()


def _warm_up_to_draw() -> None:
    import_module("mipgui.report.results")
    for format in ("pdf", "svg"):
        import_module(f"matplotlib.backends.backend_{format}")
    warm_up()
