"""What the app remembers between runs: layout, theme and recent projects."""

from pathlib import Path

from PySide6.QtCore import QSettings

from kldgui.project.home import home

_RECENT = 8


def preferences() -> QSettings:
    return QSettings(str(home() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_projects() -> list[Path]:
    names = preferences().value("recent", [], list)
    assert isinstance(names, list)
    return [path for path in map(Path, names) if path.is_file()]


def remember_project(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_projects()])
    preferences().setValue("recent", [str(path) for path in paths][:_RECENT])
