"""What the stand-alone app leaves out."""

import shutil
import subprocess
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

_SCIPY = "cluster constants datasets differentiate fft fftpack integrate interpolate io linalg ndimage odr"
_MORE_SCIPY = "optimize signal sparse.csgraph sparse.linalg spatial stats"

UNUSED_MODULES = [
    # Of SciPy only sparse arrays and special functions are used. nltk and numba do without the rest.
    *(f"scipy.{name}" for name in f"{_SCIPY} {_MORE_SCIPY}".split()),
    *(f"nltk.{name}" for name in ["app", "chat", "draw", "test", "twitter"]),
    *(f"numba.{name}" for name in ["cuda", "pycc", "testing", "tests"]),
    *(f"numba.np.ufunc.{name}" for name in ["omppool", "tbbpool"]),
    *(f"PySide6.Qt{name}" for name in ["DBus", "Network", "OpenGL", "Test"]),
    *["curses", "joblib", "pydoc_data", "readline", "tkinter"],
    # Optional imports of the libraries, which a developer's environment would satisfy.
    *["IPython", "hypothesis", "mypy", "networkx", "pandas", "pkg_resources"],
    *["pygments", "pytest", "rich", "setuptools", "sklearn", "yaml"],
]

BUNDLED_LIBRARIES = [
    *(f"lib{name}.so*" for name in ["bz2", "ffi", "lzma", "mpdec", "sqlite3", "xkbcommon", "xkbcommon-x11"]),
    *(f"libxcb-{name}.so*" for name in ["cursor", "icccm", "image", "keysyms", "render-util", "util", "xkb"]),
]
"""The Linux libraries that a desktop may lack. The others must be the system's own, to fit its graphics
drivers, fonts and certificates."""

_UNUSED_FILES = [
    "*/translations/*.qm",
    "*/opengl32sw.dll",
    "*/py.typed",
    "*.pyi",
    "matplotlib/mpl-data/images/*",
    "matplotlib/mpl-data/sample_data/*",
    "nltk/test/*",
    # PyInstaller would take along the builder's own nltk data, and import nltk at every start to find it.
    "nltk_data/*",
    "pyi_rth_nltk",
]

_QT_PLUGINS = {
    "iconengines": ["svgicon"],
    "imageformats": ["svg"],
    "platforminputcontexts": ["compose", "ibus"],
    "platforms": ["cocoa", "offscreen", "wayland", "windows", "xcb"],
    "platformthemes": ["xdgdesktopportal"],
    "styles": ["style"],
    "wayland-decoration-client": ["adwaita", "bradient"],
    "wayland-shell-integration": ["xdg-shell"],
}

_WITH_SYMBOLS = ["libpython*", "*/lib-dynload/*", "llvmlite/binding/*", "numba/**/*", "regex/*", "Stemmer*"]
"""Not numpy's and SciPy's libraries: their wheels' tools rewrite them in a way that strip can break."""


def without_unused(entries: Iterable[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """Filter one of PyInstaller's tables, whose entries start with their place in the app."""
    return [
        entry
        for entry in entries
        if not any(fnmatchcase(PurePath(entry[0]).as_posix(), pattern) for pattern in _UNUSED_FILES)
    ]


def is_needed_by_qt(file: PurePath) -> bool:
    """False for a plugin that a window of plain widgets never loads."""
    if file.parent.parent.name != "plugins":
        return True
    return any(name in file.name for name in _QT_PLUGINS.get(file.parent.name, []))


def strip_symbols(folder: Path) -> None:
    """Drop the debugging symbols from the app's Linux libraries."""
    files = [file for pattern in _WITH_SYMBOLS for file in folder.glob(pattern) if ".so" in file.suffixes]
    if strip := shutil.which("strip"):
        subprocess.run([strip, "--strip-unneeded", *files], check=True)
