"""What the frozen program runs first."""

import ctypes
import multiprocessing
import os
import sys


def keep_font_cache() -> None:
    """PyInstaller gives matplotlib a new cache at each start, which costs a search of every font."""
    from platformdirs import user_cache_path

    from mipgui import __version__

    os.environ["MPLCONFIGDIR"] = str(user_cache_path("mipgui", appauthor=False) / f"matplotlib-{__version__}")


def hide_bundled_libraries() -> None:
    """Keep R, the browser and the file manager from loading our libraries in place of their own."""
    if sys.platform != "linux":
        return
    original = os.environ.pop("LD_LIBRARY_PATH_ORIG", None)
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original:
        os.environ["LD_LIBRARY_PATH"] = original
    # A worker then sets its own path up afresh, as it must now that it inherits none.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


def spare_wine() -> None:
    """Qt asks Windows for its colours in a way that ends the program under Wine."""
    if sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
        from PySide6.QtGui import QGuiApplication

        QGuiApplication.setDesktopSettingsAware(False)


if __name__ == "__main__":
    keep_font_cache()
    hide_bundled_libraries()
    multiprocessing.freeze_support()
    spare_wine()

    from mipgui.cli import main

    sys.exit(main())
