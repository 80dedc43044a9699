"""Where the program's own files are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent


def resource(*parts: str) -> Path:
    """A file under ``resources/``: inside the package once installed or frozen, beside it in a checkout."""
    installed = _PACKAGE / "resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)


def cache_folder() -> Path:
    """The user's folder for what can be made or fetched again. ``MIPGUI_CACHE_DIR`` names another."""
    return Path(os.environ.get("MIPGUI_CACHE_DIR") or platformdirs.user_cache_dir("mipgui", appauthor=False))


EXAMPLE = resource("example", "study.toml")
"""The simulated study behind "Try the example"."""
