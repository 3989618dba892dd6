"""Small projects for tests."""

from dataclasses import fields

from kldgui.formats.reading import Imported
from kldgui.formats.record import Problem, Record
from kldgui.project.file.store import Store
from kldgui.project.project import Project
from kldgui.project.state import State


def imported(count=5, name="a.csv"):
    names = ("title", "abstract", "note")
    records = [
        Record(
            str(n),
            f"Títle {n}",
            f"Text {n}",
            format="csv",
            names=names,
            values=(f"Títle {n}", f"Text {n}", "=1\0"),
        )
        for n in range(count)
    ]
    records[0] = Record(
        title="Tagged", abstract="Its text.", format="ris", raw="TY  - JOUR\nAB  - Its text.\nER  -"
    )
    return Imported(name, "csv", records, (Problem(3, "It has no title."),))


def create(path, count=5):
    project = Project(Store(path, create=True))
    project.apply(project.prepare([imported(count)]))
    return project


def contents(state):
    return {field.name: getattr(state, field.name) for field in fields(State)}
