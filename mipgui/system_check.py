"""Whether a window can open here. Qt answers that question by aborting, so it is asked beforehand."""

import ctypes
import os
import platform
import sys
from contextlib import suppress
from typing import NamedTuple


class Library(NamedTuple):
    """Something that the system must provide, and the package that has it in each family of Linux."""

    file: str
    debian: str
    fedora: str


_ALWAYS = (
    Library("libEGL.so.1", "libegl1", "libglvnd-egl"),
    Library("libGL.so.1", "libgl1", "libglvnd-glx"),
    Library("libX11.so.6", "libx11-6", "libX11"),
    Library("libdbus-1.so.3", "libdbus-1-3", "dbus-libs"),
    Library("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    Library("libfreetype.so.6", "libfreetype6", "freetype"),
    Library("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    Library("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
    Library("libzstd.so.1", "libzstd1", "libzstd"),
)
_BY_PLATFORM = {
    "xcb": (
        Library("libX11-xcb.so.1", "libx11-xcb1", "libX11-xcb"),
        Library("libxcb.so.1", "libxcb1", "libxcb"),
        Library("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
        Library("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
        Library("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
        Library("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
        Library("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
        Library("libxcb-render.so.0", "libxcb-render0", "libxcb"),
        Library("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
        Library("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
        Library("libxcb-shm.so.0", "libxcb-shm0", "libxcb"),
        Library("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
        Library("libxcb-util.so.1", "libxcb-util1", "xcb-util"),
        Library("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
        Library("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
        Library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    ),
    "wayland": (
        Library("libwayland-client.so.0", "libwayland-client0", "libwayland-client"),
        Library("libwayland-cursor.so.0", "libwayland-cursor0", "libwayland-cursor"),
    ),
}
QT_LIBRARIES = (*_ALWAYS, *_BY_PLATFORM["xcb"], *_BY_PLATFORM["wayland"])


def window_problem() -> str | None:
    """Why no window can open and what to do about it, or None if one can."""
    if sys.platform != "linux":
        return None
    problems = [_platform_problem(name) for name in _qt_platforms()]
    if not all(problems):
        return None
    command = os.environ.get("MIPGUI_COMMAND", "mipgui")
    return (
        f"{problems[-1]}\n\nEverything also runs without a window. To try the example, run\n\n"
        f"    {command} run --example -o example-results\n\nand open example-results/report.html."
    )


def missing_libraries(qt_platform: str) -> list[Library]:
    """What Qt lacks here for a platform such as ``xcb``."""
    if sys.platform != "linux":
        return []
    return [each for each in _ALWAYS + _BY_PLATFORM.get(qt_platform, ()) if not _loads(each.file)]


def how_to_install(missing: list[Library]) -> str:
    """A sentence that ends in the one command which installs them all."""
    family: set[str] = set()
    with suppress(OSError):
        release = platform.freedesktop_os_release()
        family = {release["ID"], *release.get("ID_LIKE", "").split()}
    # A container runs as root, and has neither sudo nor a list of packages.
    sudo = "sudo " if sys.platform != "win32" and os.geteuid() else ""
    if family & {"debian", "ubuntu"}:
        packages = " ".join(each.debian for each in missing)
        return f"Install them with\n\n    {sudo}apt update && {sudo}apt install {packages}"
    if family & {"fedora", "rhel"}:
        packages = " ".join(dict.fromkeys(each.fedora for each in missing))
        return f"Install them with\n\n    {sudo}dnf install {packages}"
    return f"Install the packages that provide\n\n    {' '.join(each.file for each in missing)}"


def _qt_platforms() -> list[str]:
    """The platforms that Qt will try, in order."""
    chosen = os.environ.get("QT_QPA_PLATFORM")
    if chosen:
        return [name.split(":")[0].split("-")[0] for name in chosen.split(";")]
    return ["wayland", "xcb"] if os.environ.get("WAYLAND_DISPLAY") else ["xcb"]


def _platform_problem(name: str) -> str | None:
    libraries = None
    if missing := missing_libraries(name):
        libraries = f"The window needs system libraries that are missing. {how_to_install(missing)}"
    if name != "xcb":
        return libraries
    display = os.environ.get("DISPLAY")
    if not display:
        no_display = "There is no display to open a window on. Use a desktop, or log in with 'ssh -X'."
        return f"{no_display}\n\n{libraries}" if libraries else no_display
    if libraries or _display_answers():
        return libraries
    return f"The display '{display}' does not answer. Use a desktop, or log in again with 'ssh -X'."


def _loads(file: str) -> bool:
    try:
        ctypes.CDLL(file)
    except OSError:
        return False
    return True


def _display_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server with no other client resets when its last one leaves, and would refuse Qt.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return not xcb.xcb_connection_has_error(connection)
