"""Freeze mipgui for this system into build/frozen. The command for each system's installer starts here."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
sys.path.insert(0, str(PACKAGING.parent))

from mipgui import __version__ as VERSION  # noqa: E402
from start import ROOT, prepare  # noqa: E402

BUILD = ROOT / "build"
SUMMARY = "From 16S microbiome tables to a tested biomarker panel"


def run(*command: str | Path, environment: dict[str, str] | None = None) -> None:
    """Run one step of a build, and stop the build if it fails."""
    if shutil.which(command[0]) is None:
        sys.exit(f"This build needs {command[0]}, which was not found. See docs/installing.md.")
    subprocess.run(command, check=True, cwd=ROOT, stdin=subprocess.DEVNULL, env=environment)


def pyinstaller_arguments(output: Path) -> list[str]:
    """What follows ``python`` to freeze into ``output``. The paths are relative, so Wine reads them too."""
    folder = output.relative_to(ROOT).as_posix()
    paths = ["--distpath", folder, "--workpath", f"{folder}-work"]
    return ["-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *paths, "packaging/mipgui.spec"]


def freeze() -> Path:
    """Freeze with the running Python and the pinned libraries, and give the folder that holds the result."""
    environment = dict(os.environ)
    if sys.platform == "linux":
        # A conda Python's modules must be frozen with its own libraries, not the system's.
        environment["LD_LIBRARY_PATH"] = str(Path(sys.base_prefix, "lib"))
    output = BUILD / "frozen"
    run(prepare("build"), *pyinstaller_arguments(output), environment=environment)
    return output


def is_quick(description: str | None) -> bool:
    """Read the one option that every installer's command takes."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--quick", action="store_true", help="compress lightly, for a trial build")
    return parser.parse_args().quick


def empty_folder(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def download(suffix: str) -> Path:
    """Where a finished installer goes."""
    (ROOT / "dist").mkdir(exist_ok=True)
    return ROOT / "dist" / f"mipgui-{VERSION}-{suffix}"


if __name__ == "__main__":
    print(freeze())
