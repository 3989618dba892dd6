"""A process that edits a project until it is killed."""

from kldgui.project import edits
from kldgui.project.deciding import decide
from kldgui.project.project import Project


def edit_for_ever(path, run, confirm):
    project = Project.open(path)
    for number in range(10**9):
        word = f"run{run}word{number}"
        project.apply(edits.ignore_word(word))
        confirm.send(word)
        project.apply(decide(project.state, range(len(project.state.records)), "bulk", note=word))
        if number % 3 == 0:
            project.undo()
