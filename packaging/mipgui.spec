"""PyInstaller's recipe, for all three systems."""

import re
import subprocess
import sys
from pathlib import Path

from PIL import Image
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules

PACKAGING, WORK = Path(CONF["specpath"]), Path(CONF["workpath"])
ROOT = PACKAGING.parent
sys.path[:0] = [str(PACKAGING), str(ROOT)]

from licences import third_party_licences  # noqa: E402

from mipgui import __version__  # noqa: E402

# Libraries import these only for features that mipgui does not use, or for their own tests.
UNUSED_MODULES = """
    _pytest _wmi curses dask distributed fsspec hypothesis IPython lib2to3 mypy
    pkg_resources psutil pygments pytest readline rich setuptools statsmodels
    tkinter tornado yaml matplotlib.backends.backend_qtagg PIL._avif PIL.AvifImagePlugin PIL.ImageQt
    PIL._webp PIL._imagingcms PIL._imagingtk PySide6.QtNetwork PySide6.QtOpenGL PySide6.QtQml PySide6.QtQuick
""".split()  # noqa: SIM905
# These import their own parts by name, or from compiled code, where PyInstaller cannot see it.
IMPORTING_BY_NAME = ("array_api_compat.numpy", "biom", "chardet", "dnaio", "isal", "skbio")
UNUSED_FILES = re.compile(
    r"Qt6?(Qml|Quick|Network|OpenGL|EglFS|EglFs|Pdf|VirtualKeyboard|WaylandEgl|WlShell)"
    r"|/translations/|opengl32sw|sklearn/datasets/(data|descr|images)/|mpl-data/sample_data/|/tests/"
    r"|(^|/)(ucrtbase\.dll|api-ms-win-)"  # Part of Windows since version 10.
)
USED_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland-generic|windows|cocoa|offscreen)\.|qsvg|platformthemes/|styles/"
    r"|(compose|ibus)platforminput|libxdg-shell|wayland-decoration-client/"
)
# Any other library of a Linux system is on every desktop, and must match that desktop's drivers.
CARRIED_FROM_LINUX = re.compile(
    r"libxcb-(cursor|icccm|image|keysyms|render-util|util)\.|lib(python|sqlite|ffi|bz2|lzma|crypto|ssl|expat|mpdec|uuid)"
    r"|\.cpython-"
)


def is_wanted(name: str, source: str, kind: str) -> bool:
    paths = [Path(each).as_posix() for each in ((name, source) if kind == "SYMLINK" else (name,))]
    if any(UNUSED_FILES.search(path) for path in paths):
        return False
    if "PySide6" in paths[0] and "/plugins/" in paths[0]:
        return bool(USED_QT_PLUGINS.search(paths[0]))
    from_system = sys.platform == "linux" and source.startswith(("/lib", "/usr/lib"))
    return kind != "BINARY" or not from_system or bool(CARRIED_FROM_LINUX.search(name))


def is_no_test(module: str) -> bool:
    return ".tests" not in module and not module.startswith("biom.cli")


def own_modules() -> list[str]:
    """All of them, since some are imported by name."""
    paths = (path.relative_to(ROOT).with_suffix("") for path in (ROOT / "mipgui").rglob("*.py"))
    return [".".join(path.parts).removesuffix(".__init__") for path in paths if path.name != "__main__"]


def strip_symbols(folder: Path) -> None:
    """Libraries that were rewritten for their wheels do not survive stripping, and Qt's have no symbols."""
    for path in folder.rglob("*.so*"):
        if not path.is_symlink() and not re.search(r"\.libs/|PySide6/", path.as_posix()):
            subprocess.run(["strip", "--strip-unneeded", path], check=True)


analysis = Analysis(
    [str(PACKAGING / "launch.py")],
    pathex=[str(ROOT)],
    binaries=collect_dynamic_libs("xgboost"),
    datas=[
        (str(ROOT / "resources"), "mipgui/resources"),
        (str(ROOT / "LICENSE"), "."),
        *collect_data_files("chardet"),
        *collect_data_files("xgboost", includes=["VERSION"]),
    ],
    hiddenimports=[*own_modules(), "PySide6.QtSvg", *(name for each in IMPORTING_BY_NAME for name in collect_submodules(each, is_no_test))],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    excludes=UNUSED_MODULES,
    # Numba keeps compiled code between runs only for kernels that it finds as source files.
    module_collection_mode=dict.fromkeys(["mipgui.compiled", "mipgui.learn.compiled", "mipgui.reads", "mipgui.stats.implied_reads"], "py"),
)
binaries = [entry for entry in analysis.binaries if is_wanted(*entry)]
datas = [entry for entry in analysis.datas if is_wanted(*entry)]

licences = WORK / "THIRD-PARTY-LICENCES.txt"
modules = [name.replace("\\", ".").replace("/", ".") for name, _, _ in [*analysis.pure, *binaries]]
licences.write_text(third_party_licences(modules, [Path(entry[1]) for entry in binaries]), encoding="utf-8")
datas.append((licences.name, str(licences), "DATA"))

icon = WORK / ("icon.icns" if sys.platform == "darwin" else "icon.ico")
Image.open(ROOT / "resources" / "icon.png").save(icon)
archive = PYZ(analysis.pure)
# Its own hook would make matplotlib an empty cache folder at each start; launch.py gives it a lasting one.
scripts = [entry for entry in analysis.scripts if entry[0] != "pyi_rth_mplconfig"]


def program(name: str, console: bool) -> EXE:
    shown = None if sys.platform == "linux" else str(icon)
    return EXE(archive, scripts, exclude_binaries=True, name=name, console=console, icon=shown, upx=False)


programs = [program("mipgui", console=sys.platform == "linux")]
if sys.platform == "win32":
    programs.append(program("mipgui-console", console=True))
folder = COLLECT(*programs, binaries, datas, name="mipgui", upx=False)

if sys.platform == "win32":
    # A prompt runs mipgui.com before mipgui.exe, so one name serves the command line and the window.
    Path(folder.name, "mipgui-console.exe").rename(Path(folder.name, "mipgui.com"))
elif sys.platform == "linux":
    strip_symbols(Path(folder.name))
else:
    from PyInstaller.building.osx import BUNDLE

    study = "org.mipgui.study"
    BUNDLE(
        folder,
        name="mipgui.app",
        icon=str(icon),
        bundle_identifier="org.mipgui.mipgui",
        version=__version__,
        info_plist={
            "NSHighResolutionCapable": True,
            "LSMinimumSystemVersion": "14.0",  # NumPy's and SciPy's wheels need it.
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "mipgui study",
                    "CFBundleTypeRole": "Editor",
                    "LSItemContentTypes": [study],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": study,
                    "UTTypeDescription": "mipgui study",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["mipgui"]},
                }
            ],
        },
    )
