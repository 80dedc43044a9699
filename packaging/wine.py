"""A Windows Python under Wine, so that the Windows installer can be built and tried on Linux.

As a command, runs a Windows program in a prefix that is made on first use:

    xvfb-run -a python3 packaging/wine.py PREFIX PROGRAM [ARGUMENT...]
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from freeze import BUILD, ROOT, pyinstaller_arguments, run

_PYTHON_VERSION = "3.12"
_PYTHON = BUILD / "wine" / "python"
_RANDOM_BYTES = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def freeze_under_wine() -> Path:
    """Freeze for Windows, and give the folder that holds the result."""
    _install_python()
    target = ["--python-version", _PYTHON_VERSION, "--python-platform", "x86_64-pc-windows-msvc"]
    wanted = ["-r", "pyproject.toml", "--extra", "build", "-c", "constraints.txt", "--only-binary", ":all:"]
    run("uv", "pip", "install", "--quiet", "--target", _PYTHON / "Lib" / "site-packages", *target, *wanted)
    output = BUILD / "frozen-windows"
    command = [str(_PYTHON / "python.exe"), *pyinstaller_arguments(output)]
    if run_in(BUILD / "wine" / "prefix", command, WINEPATH=f"Z:{_PYTHON / 'Library' / 'bin'}"):
        sys.exit("PyInstaller failed under Wine.")
    return output


def run_in(prefix: Path, command: list[str], **variables: str) -> int:
    """Run a Windows program in a prefix, and give its exit status."""
    environment = {
        **os.environ,
        "WINEPREFIX": str(prefix),
        "WINEARCH": "win64",
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b",
        "LC_ALL": "C.UTF-8",
        **variables,
    }
    if not (prefix / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll").exists():
        _make_prefix(prefix, environment)
    # Python under Wine starts only if its three standard streams are pipes.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *command], cwd=ROOT, env=environment, **pipes) as program:
        program.stdin.close()
        for line in program.stdout:
            os.write(sys.stdout.fileno(), line)
    return program.returncode


def _install_python() -> None:
    if (_PYTHON / "python.exe").exists():
        return
    channel = ["--platform", "win-64", "-c", "conda-forge"]
    run("micromamba", "create", "-y", "-q", "-p", _PYTHON, *channel, f"python={_PYTHON_VERSION}")
    # Wine would take this folder for Lib.
    shutil.rmtree(_PYTHON / "lib", ignore_errors=True)
    # It calls a function that Wine 8 lacks, and Python does without it.
    (_PYTHON / "DLLs" / "_wmi.pyd").unlink()


def _make_prefix(prefix: Path, environment: dict[str, str]) -> None:
    """A Windows 10 prefix, with two system libraries that Windows has and Wine 8 lacks in part."""
    _install_python()
    prefix.mkdir(parents=True, exist_ok=True)
    run("wine", "winecfg", "-v", "win10", environment=environment)
    run("wineserver", "--wait", environment=environment)
    system = prefix / "drive_c" / "windows" / "system32"
    (system / "ucrtbase.dll").unlink(missing_ok=True)
    shutil.copy(_PYTHON / "ucrtbase.dll", system)
    exports = prefix / "bcryptprimitives.def"
    exports.write_text(_RANDOM_BYTES)
    run("x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", system / "bcryptprimitives.dll", exports)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(run_in(Path(sys.argv[1]).resolve(), sys.argv[2:]))
