"""The user's own folder, for untitled projects, the log, preferences and downloaded word data."""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from platformdirs import user_data_path

from kldgui.errors import KldError
from kldgui.project.file.store import SUFFIX, is_open


def home() -> Path:
    """`KLDGUI_HOME` where it is set, else the system's place for an application's data."""
    return Path(os.environ.get("KLDGUI_HOME") or user_data_path("kldgui", appauthor=False))


def nltk_folder() -> Path:
    return home() / "nltk_data"


def offer_nltk_folder() -> None:
    """Let nltk find what the user has downloaded here, without the time that importing nltk takes."""
    folder, listed = str(nltk_folder()), os.environ.get("NLTK_DATA", "").split(os.pathsep)
    os.environ["NLTK_DATA"] = os.pathsep.join(filter(None, dict.fromkeys([folder, *listed])))
    # nltk reads the variable only once, when it is imported.
    if (data := sys.modules.get("nltk.data")) and folder not in data.path:
        data.path.insert(0, folder)


def new_untitled(name: str) -> Path:
    """An empty file, in a folder of its own that only the user can read, for a project not yet saved."""
    untitled = home() / "untitled"
    try:
        untitled.mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-"), dir=untitled)) / f"{name[:60]}{SUFFIX}"
    except OSError as error:
        raise KldError(
            f"Cannot keep your work in {untitled}: {error.strerror}. Make room, or allow writing there."
        ) from error


def is_untitled(path: Path) -> bool:
    return path.parent.parent == home() / "untitled"


def unsaved_projects() -> list[Path]:
    """The untitled projects that no window holds, newest first."""
    paths = [path for path in (home() / "untitled").glob(f"*/*{SUFFIX}") if not is_open(path)]
    return sorted(paths, key=lambda path: -path.stat().st_mtime)


def discard_untitled(path: Path) -> None:
    """Delete a closed untitled project. Any other file is left alone."""
    if is_untitled(path):
        shutil.rmtree(path.parent, ignore_errors=True)
