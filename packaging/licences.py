"""The licences of all that a frozen build carries, gathered from the libraries themselves."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_TEXTS = Path(__file__).with_name("licence-texts")
_FONT_TERMS = Path(__file__).parents[1] / "resources" / "fonts" / "OFL.txt"


def third_party_licences(modules: Iterable[str], binaries: Iterable[Path]) -> str:
    """One text, given the frozen modules' names and the binary files that were collected."""
    owners = packages_distributions()
    names = {owner for module in modules for owner in owners.get(module.partition(".")[0], ())}
    libraries = [distribution(name) for name in sorted(names - {"mipgui"} | {"pyinstaller"}, key=str.lower)]
    parts = {f"Python {sys.version.split()[0]}": _python_licence()}
    parts |= {f"{library.name} {library.version}": _terms(library) for library in libraries}
    outside_wheels = [path for path in binaries if "site-packages" not in path.parts]
    parts |= dict(_conda_terms(outside_wheels)) | dict(_debian_terms(outside_wheels))
    parts |= {path.stem: _read(path) for path in [*sorted(_TEXTS.glob("*.txt")), _FONT_TERMS]}
    rule = "=" * 78
    return "mipgui is under the MIT licence. It carries the following, each under its own terms.\n" + "".join(
        f"\n{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in parts.items()
    )


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python_licence() -> str:
    folders = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)]
    return _read(next(path for folder in folders for path in folder.glob("LICENSE*.txt")))


def _terms(library: Distribution) -> str:
    stated = library.metadata.get("License-Expression") or library.metadata.get("License") or ""
    files = [
        file
        for file in library.files or ()
        if _LICENCE_FILE.search(file.name) and file.suffix not in (".py", ".pyc", ".pyi")
    ]
    return "\n\n".join([stated, *(_read(Path(file.locate())) for file in files)])


def _conda_terms(binaries: list[Path]) -> Iterator[tuple[str, str]]:
    """The libraries that a conda Python brings with it."""
    names = {path.name for path in binaries}
    for record in sorted(Path(sys.base_prefix, "conda-meta").glob("*.json")):
        package = json.loads(_read(record))
        if package["name"] != "python" and names & {Path(file).name for file in package["files"]}:
            texts = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            yield (
                package["name"],
                "\n\n".join([package["license"], *(_read(t) for t in texts if t.is_file())]),
            )


def _debian_terms(binaries: list[Path]) -> Iterator[tuple[str, str]]:
    """The libraries that were taken from a Debian or Ubuntu system."""
    patterns = [
        f"*/{path.name}"
        for path in binaries
        if path.is_relative_to("/lib") or path.is_relative_to("/usr/lib")
    ]
    if patterns and shutil.which("dpkg-query"):
        found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
        for package in sorted({line.partition(":")[0] for line in found.splitlines()}):
            if (terms := Path("/usr/share/doc", package, "copyright")).is_file():
                yield package, _read(terms)
