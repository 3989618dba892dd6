"""Which files a project came from, so that nothing is written over them by mistake."""

import os
from pathlib import Path

from kldgui.project.state import State


def same_file(one: Path, other: Path | None) -> bool:
    try:
        return other is not None and one.samefile(other)
    except (OSError, ValueError):
        return False


def is_input(state: State, path: Path) -> bool:
    """Whether records came from this file, or from a folder that holds it.

    Where an input's place is unknown or it has been moved, its name has to do.
    """
    places = [path, *path.resolve().parents]
    return any(
        same_file(place, Path(source.path))
        if os.access(source.path, os.F_OK)
        else place.name == Path(source.name).name
        for source in state.sources.values()
        for place in places
    )
