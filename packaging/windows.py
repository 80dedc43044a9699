"""Build the Windows installer into dist/: on Windows with NSIS, or on Linux under Wine."""

import os
import shutil
import sys
from pathlib import Path

from freeze import PACKAGING, SUMMARY, VERSION, download, freeze, is_quick, run
from wine import freeze_under_wine


def build_installer(frozen: Path, quick: bool) -> Path:
    installer = download("setup.exe")
    values = {
        "VERSION": VERSION,
        "SUMMARY": SUMMARY,
        "PROGRAM": frozen / "mipgui",
        "ICON": frozen.with_name(f"{frozen.name}-work") / "mipgui" / "icon.ico",
        "OUTPUT": installer,
        "COMPRESSOR": "zlib" if quick else "lzma",
    }
    # NSIS does not put itself on the path.
    makensis = shutil.which("makensis") or Path(
        os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis.exe"
    )
    run(makensis, "-V2", *(f"-D{name}={value}" for name, value in values.items()), PACKAGING / "mipgui.nsi")
    return installer


if __name__ == "__main__":
    quick = is_quick(__doc__)
    print(build_installer(freeze() if sys.platform == "win32" else freeze_under_wine(), quick))
