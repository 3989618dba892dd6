"""What the app remembers between runs: layout, theme, size of type and recent projects."""

from pathlib import Path

from PySide6.QtCore import QSettings

from kldgui.project.file.home import home

_RECENT = 8
_ZOOM_STEP, _LEAST_ZOOM, _MOST_ZOOM = 1.1, -3, 10


def preferences() -> QSettings:
    return QSettings(str(home() / "preferences.ini"), QSettings.Format.IniFormat)


def zoom() -> float:
    """The size of the reader's type, as a factor."""
    return float(_ZOOM_STEP ** _zoom_steps())


def change_zoom(steps: int | None) -> None:
    preferences().setValue("zoom", 0 if steps is None else _zoom_steps() + steps)


def _zoom_steps() -> int:
    steps = preferences().value("zoom", 0, int)
    return min(max(steps, _LEAST_ZOOM), _MOST_ZOOM) if isinstance(steps, int) else 0


def recent_projects() -> list[Path]:
    names = preferences().value("recent", [], list)
    assert isinstance(names, list)
    return [path for path in map(Path, names) if path.is_file()]


def remember_project(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_projects()])
    preferences().setValue("recent", [str(path) for path in paths][:_RECENT])
