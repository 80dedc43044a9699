"""How long a large cohort takes to load, beside pandas, and how that grows with the file."""

import gzip
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from mipgui.data.load import load_cohort

_COUNTS = "counts.tsv.gz"


def measure_loading(folder: Path, repeats: int = 3) -> dict[str, Any]:
    """The best of ``repeats`` timings in seconds, and memory in megabytes."""
    load = partial(load_cohort, sorted(folder.glob("*.tsv*")))
    seconds = _seconds(load, repeats)
    pandas_seconds = _seconds(partial(pd.read_csv, folder / _COUNTS, sep="\t", index_col=0), repeats)
    held, peak = _megabytes(load)
    return {
        "seconds": seconds,
        "pandas_seconds": pandas_seconds,
        "ratio": seconds / pandas_seconds,
        "cohort_mb": held,
        "peak_mb": peak,
        "growth": _growth(folder / _COUNTS, repeats),
    }


def _growth(counts: Path, repeats: int) -> list[dict[str, float]]:
    """The same figures for every eighth, fourth and second feature, and for all."""
    header, *rows = gzip.decompress(counts.read_bytes()).splitlines(keepends=True)
    figures = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "counts.tsv")
        load = partial(load_cohort, [path])
        for step in (8, 4, 2, 1):
            size = path.write_bytes(b"".join([header, *rows[::step]])) / 1e6
            figures.append(
                {"file_mb": size, "seconds": _seconds(load, repeats), "peak_mb": _megabytes(load)[1]}
            )
    return figures


def _seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def _megabytes(work: Callable[[], object]) -> tuple[float, float]:
    """What the result holds, and the most that was held on the way."""
    tracemalloc.start()
    result = work()
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return held / 1e6, peak / 1e6
