"""Say what the system lacks for a window, where Qt would only abort. Imports no Qt."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

_NO_DISPLAY = (
    "There is no display to open the window on. Start kldgui from a desktop session (or with ssh -X), "
    "or use its commands: see kldgui --help."
)
_PACKAGES = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0"}


def explain_failure(said: str) -> str:
    """The cause and the remedy, given what the import or Qt said when it failed."""
    if sys.platform == "linux":
        missing = sorted({*re.findall(r"(lib[\w.+-]+\.so\.\d+): cannot open", said), *_missing_libraries()})
        if missing:
            packages = " ".join(dict.fromkeys(map(debian_package, missing)))
            return (
                f"The window needs system libraries that are not installed: {', '.join(missing)}. "
                f"On Debian and Ubuntu: sudo apt install {packages}"
            )
        if "could not connect to display" in said or not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
            return _NO_DISPLAY
    return f"The window could not be opened: {said}"


def debian_package(library: str) -> str:
    """Debian names a package after its library: libxcb-cursor.so.0 is in libxcb-cursor0."""
    name, _, version = library.lower().partition(".so.")
    return _PACKAGES.get(library, f"{name}{'-' * name[-1].isdigit()}{version}")


def _missing_libraries() -> list[str]:
    qt, ldd = importlib.util.find_spec("PySide6"), shutil.which("ldd")
    if not (qt and qt.origin and ldd):
        return []
    plugin = Path(qt.origin).parent / "Qt" / "plugins" / "platforms" / "libqxcb.so"
    listed = subprocess.run([ldd, plugin], capture_output=True, text=True, check=False).stdout
    return re.findall(r"(\S+) => not found", listed)
