"""Time the frozen Linux build against the source, and check that their results are the same.

After packaging/freeze.py or linux.py, with xdotool installed:  xvfb-run -a python3 packaging/compare.py
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from freeze import BUILD, prepare

_ROUNDS = 3


def example_seconds(program: Path, folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run(
        [program, "run", "--example", "--workers", "2", "-o", folder], check=True, capture_output=True
    )
    return time.perf_counter() - started


def window_seconds(program: Path) -> float:
    started = time.perf_counter()
    with subprocess.Popen([program]) as process:
        search = ["xdotool", "search", "--onlyvisible", "--pid", str(process.pid)]
        while subprocess.run(search, capture_output=True).returncode:
            if process.poll() is not None:
                sys.exit("The window did not open.")
            time.sleep(0.02)
        seconds = time.perf_counter() - started
        process.terminate()
    return seconds


def numbers(folder: Path) -> dict[Path, bytes]:
    paths = [folder / "results.json", *folder.rglob("*.csv")]
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def main() -> int:
    programs = {
        "source": prepare("build").with_name("mipgui"),
        "frozen": BUILD / "frozen" / "mipgui" / "mipgui",
    }
    with tempfile.TemporaryDirectory() as folder:
        # The first round compiles the kernels, and is not counted.
        rounds = [
            [example_seconds(program, Path(folder, name)) for name, program in programs.items()]
            for _ in range(1 + _ROUNDS)
        ]
        same = numbers(Path(folder, "source")) == numbers(Path(folder, "frozen"))
    source, frozen = map(median, zip(*rounds[1:], strict=True))
    print(f"Example: source {source:.1f} s, frozen {frozen:.1f} s, ratio {frozen / source:.2f}")
    print(f"Results: {'identical' if same else 'DIFFERENT'}")
    print(f"Frozen window: {median(window_seconds(programs['frozen']) for _ in range(_ROUNDS)):.2f} s")
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
