"""The licences of everything in the stand-alone app, gathered into one text."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, distributions, version
from pathlib import Path

NOTICE = "LICENCES.txt"

_TEXTS = Path(__file__).parent / "notices"
_SYSTEM_FOLDERS = [("usr", "lib"), ("usr", "lib64")]
_LICENCE_FILE = re.compile(
    r"(\.dist-info|/fonts/ttf)/(licenses/|licen[cs]e|copying|notice|authors)", re.IGNORECASE
)


def notice(sources: Iterable[Path]) -> str:
    """`sources` are the files from which the app's modules and libraries are taken."""
    files = {source.resolve() for source in sources}
    # Every program starts with PyInstaller's loader.
    bundled = {found.name: found for found in [*distributions_of(files), distribution("pyinstaller")]}
    bundled.pop("kldgui", None)
    sections = {
        "kldgui": _read(_TEXTS.parents[1] / "LICENSE"),
        "Qt, and the Brown corpus": _read(_TEXTS / "credits.txt").format(qt=version("PySide6-Essentials")),
        f"Python {platform.python_version()}": _python_licence(),
        **{
            f"{name} {bundled[name].version}": describe(bundled[name])
            for name in sorted(bundled, key=str.lower)
        },
        **dict(_system_libraries(files)),
        # Qt's wheels do not hold these, and the first is a supplement to the second.
        "GNU Lesser General Public License 3": _read(_TEXTS / "LGPL-3.0.txt"),
        "GNU General Public License 3": _read(_TEXTS / "GPL-3.0.txt"),
    }
    contents = "".join(f"  {title}\n" for title in sections)
    rule = "=" * 79
    body = "".join(f"\n{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in sections.items())
    return f"The licences of kldgui and of what it contains:\n\n{contents}{body}"


def distributions_of(files: set[Path]) -> Iterator[Distribution]:
    """The installed distributions that own any of these resolved paths."""
    for candidate in distributions():
        folder = Path(str(candidate.locate_file(""))).resolve()
        if any(folder / file in files for file in candidate.files or []):
            yield candidate


def describe(package: Distribution) -> str:
    """The licence that it declares, where it comes from, and every licence text that it ships."""
    metadata = package.metadata
    declared = [
        *metadata.get_all("License-Expression", []),
        *metadata.get_all("License", []),
        *(name for name in metadata.get_all("Classifier", []) if name.startswith("License ::")),
    ]
    texts = [
        _read(Path(file.locate())) for file in package.files or [] if _LICENCE_FILE.search(file.as_posix())
    ]
    if not (declared or texts):
        sys.exit(f"{package.name} states no licence. Leave it out in trimming.py, or ask its authors.")
    heading = [f"Licence: {name.splitlines()[0]}" for name in declared[:1]]
    heading.append(f"Source: https://pypi.org/project/{package.name}/{package.version}/")
    return "\n\n".join(["\n".join(heading), *dict.fromkeys(texts)])


def _python_licence() -> str:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (file := Path(folder) / "LICENSE.txt").is_file():
            return _read(file)
    sys.exit("This Python has no LICENSE.txt. Build with one from python.org or from your system.")


def _system_libraries(files: set[Path]) -> Iterator[tuple[str, str]]:
    for file in sorted(files):
        if ".so" in file.suffixes and file.name.startswith("lib") and file.parts[1:3] in _SYSTEM_FOLDERS:
            yield file.name, _system_licence(file)


def _system_licence(library: Path) -> str:
    """The text that Debian's or Fedora's package of a library comes with."""
    if shutil.which("dpkg"):
        package = _output("dpkg", "--search", f"*/{library.name}").partition(":")[0]
        return _read(Path("/usr/share/doc") / package / "copyright")
    files = _output("rpm", "--query", "--licensefiles", "--file", str(library)).splitlines()
    declared = _output("rpm", "--query", "--queryformat", "Licence: %{LICENSE}", "--file", str(library))
    return "\n\n".join([declared, *(_read(Path(file)) for file in files)])


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def _read(file: Path) -> str:
    return file.read_text("utf-8", "replace")
