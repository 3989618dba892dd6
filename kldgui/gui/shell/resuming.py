"""Where the user was in each project. It is kept with the preferences, since it is no edit to undo."""

import json
from typing import NamedTuple

from kldgui.gui.preferences import preferences
from kldgui.project.project import Project

_REMEMBERED = 50


class Place(NamedTuple):
    panel: str = "Clusters"
    record: int = -1
    job: str = ""
    order: str = ""
    """Triage's, which say what a key means and whether a colleague's verdict is hidden."""


def last_place(project: Project) -> Place:
    """The record counts only while the project has as many as then, and it is not removed."""
    match _places().get(_key(project)):
        case [str(panel), int(record), str(job), str(order), count]:
            is_there = count == len(project.state.records) and record not in project.state.removed
            return Place(panel, record if is_there else -1, job, order)
    # A review that this computer has not seen is a colleague's, who wants it screened.
    return Place("Triage") if project.state.review else Place()


def remember_place(project: Project, place: Place) -> None:
    places = _places()
    places.pop(_key(project), None)
    places[_key(project)] = [*place, len(project.state.records)]
    preferences().setValue("places", json.dumps(dict(list(places.items())[-_REMEMBERED:])))


def _key(project: Project) -> str:
    return str(project.path.resolve()) if project.path else ""


def _places() -> dict[str, object]:
    try:
        return dict(json.loads(str(preferences().value("places", "{}"))))
    except (ValueError, TypeError):
        return {}
