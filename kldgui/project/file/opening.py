"""Files, folders and pasted text become a project, or join one."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from kldgui.errors import KldError
from kldgui.formats.reading import Imported, read_file
from kldgui.formats.record import Record
from kldgui.progress import SILENT, Progress
from kldgui.project import duplicates
from kldgui.project.deciding import adding, as_named_now
from kldgui.project.edits import Change, Edit
from kldgui.project.file.backups import is_backup, project_name
from kldgui.project.file.home import discard_untitled, is_untitled, new_untitled
from kldgui.project.file.keeper import discard
from kldgui.project.file.store import Store, is_project, is_read_only
from kldgui.project.marks import TERM_COLUMNS, find_marks, marked_judgements, marked_terms
from kldgui.project.other_tools import their_judgements
from kldgui.project.project import PASTED, Project
from kldgui.project.state import State

Columns = Mapping[Path, Mapping[str, str]]
"""For a file whose columns are ambiguous, the column that holds each field."""


def read_files(paths: Sequence[Path], columns: Columns, progress: Progress = SILENT) -> list[Imported]:
    """Files of one name, such as two screeners' exports, are told apart by their folders."""
    files = [
        read_file(path, columns.get(path), progress.part(0, 1, f"Reading {path.name}")) for path in paths
    ]
    names = Counter(name for name, _ in {(file.name, file.path) for file in files})
    return [
        replace(file, name=f"{Path(file.path).parent.name}/{file.name}") if names[file.name] > 1 else file
        for file in files
    ]


def pasted(title: str, text: str) -> Imported:
    if not (title + text).strip():
        raise KldError("There is no text. Paste or type some words.")
    return Imported(
        "Pasted text", PASTED, [Record(title=title.strip(), abstract=text.strip(), format=PASTED)], ()
    )


def with_decisions(state: State, edit: Edit, files: Sequence[Imported], progress: Progress = SILENT) -> Edit:
    """An edit that adds files to this state, extended by what people decided in those that are exports."""
    changes, first, now = list(edit.changes), len(state.records), time.time()
    changes += duplicates.before_adding(state)
    for file in files:
        marks = find_marks(file.records, progress)
        # An export of ours still has the notes of the tool that its records came from, long out of date.
        is_ours = (
            any("kld_decision" in own for own in marks.values()) or "kld_decision" in file.records[0].names
        )
        made = marked_judgements(file.records, marks, file.name, now)
        if not is_ours:
            made = their_judgements(file.records, file.name, now, progress) | made
        changes += adding(
            state, {first + place: [as_named_now(state, one) for one in own] for place, own in made.items()}
        )
        changes += duplicates.marked(file.records, marks, first)
        changes += [
            Change(table, [first + place], terms)
            for table in TERM_COLUMNS
            for place, own in marks.items()
            if (terms := marked_terms(own, table))
        ]
        first += len(file.records)
    return Edit(edit.label, changes)


def add_files(project: Project, files: Sequence[Imported], progress: Progress = SILENT) -> None:
    project.apply(with_decisions(project.state, project.prepare(files, progress), files, progress))


def start_untitled(files: Sequence[Imported], progress: Progress = SILENT) -> Project:
    """A new project of these files, kept in the user's own folder until it is saved."""
    name = Path(files[0].name).name.partition(".")[0] or "Untitled"
    path = new_untitled(f"{name[:40]} and {len(files) - 1} more" if len(files) > 1 else name)
    project = Project()
    try:
        project = Project(Store(path, create=True))
        add_files(project, files, progress)
    except BaseException:
        project.close()
        discard_untitled(path)
        raise
    return project


def open_project(path: Path, progress: Progress = SILENT) -> Project:
    """Open a project to work on. A backup or a read-only file stays as it is, and gives an untitled copy."""
    backup = is_backup(path)
    if not backup and not is_read_only(path):
        return Project.open(path, progress=progress)
    project = Project.open(path, write=False, progress=progress)
    copy = new_untitled(f"{project_name(path)} (from backup)" if backup else f"{path.stem[:40]} (copy)")
    try:
        project.save_as(copy, progress)
    except BaseException:
        discard_untitled(copy)
        raise
    if not backup:
        project.as_copied = project.state
        project.keeper.notice = (
            f"{path.name} or its folder is read-only, so you are working on an untitled copy. "
            "Your changes go there, until you save it under a name."
        )
    return project


def put_away(project: Project) -> None:
    """Close a project. An untitled one stays, for the start page to offer, only if it holds work."""
    project.close()
    if project.path and not project.holds_work:
        discard(project.path)


def back_up(project: Project, progress: Progress = SILENT) -> None:
    """Back up a project, open or closed, unless it is untitled and holds no work."""
    if project.path and (project.holds_work or not is_untitled(project.path)):
        project.keeper.back_up(progress)


def open_in_memory(paths: Sequence[Path], columns: Columns, progress: Progress = SILENT) -> Project:
    """The files as a project that writes nothing. The first may be a project file."""
    project = Project()
    if is_project(paths[0]):
        project, paths = Project.open(paths[0], write=False, progress=progress), paths[1:]
    if paths:
        add_files(project, read_files(paths, columns, progress))
    return project
