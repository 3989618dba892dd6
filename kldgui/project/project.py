"""An open project: its state, and the log of edits that undo and redo walk along."""

import itertools
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from kldgui.errors import KldError
from kldgui.formats.databases import guess_database
from kldgui.formats.limits import check_record_count
from kldgui.formats.reading import Imported
from kldgui.formats.record import Record
from kldgui.formats.replacing import sweep
from kldgui.progress import SILENT, Progress
from kldgui.project.edits import Change, Edit
from kldgui.project.file.backups import backups_of
from kldgui.project.file.keeper import RECOVERED, Keeper
from kldgui.project.file.store import VERSION, Contents, Damaged, Store, damaged
from kldgui.project.state import Source, State

PASTED = "pasted"
"""The format of a text that came from no file."""

_TABLES = [field.name for field in fields(State) if field.name != "records"]

Tables = dict[str, dict[Any, Any]]
Overwritten = list[tuple[str, Sequence[Any], list[Any]]]
"""What an edit replaced: a table, its keys, and their earlier values."""


class Project:
    """An edit is in the file, unless that is lost, before it is in `state`. There may be no store."""

    def __init__(self, store: Store | None = None) -> None:
        self.state = State()
        self.keeper = Keeper(store, self._contents)
        self.as_copied: State | None = None
        """The state of the file that this one is a copy of."""
        self._records: dict[int, Sequence[Record]] = {}
        self._edits: list[Edit] = []
        self._overwritten: list[Overwritten] = []
        self._numbers = itertools.count()
        self._lock = self.keeper.lock

    @classmethod
    def open(cls, path: Path, *, write: bool = True, progress: Progress = SILENT) -> "Project":
        """Read a project file. Without `write`, it is closed again and later edits stay in memory.

        With `write`, a file of an older format is brought up to date. `Damaged` names the newest good backup.
        """
        progress = progress.part(0, 1, f"Opening {path.name}")
        try:
            return cls._open(path, write, progress)
        except Damaged as error:
            for backup in backups_of(path):
                with suppress(KldError, OSError):
                    cls._open(backup, False, progress)
                    when = time.strftime("%d %b %Y, %H:%M", time.localtime(backup.stat().st_mtime))
                    error.backup = backup
                    error.args = (f"{error} Its newest good backup, of {when}, is {backup}",)
                    break
            else:
                error.args = (f"{error} kldgui has no backup of it on this computer.",)
            raise

    @classmethod
    def _open(cls, path: Path, write: bool, progress: Progress) -> "Project":
        store = Store(path, write=write)
        project = cls(store if write else None)
        try:
            project._read(store, write and store.version == VERSION, progress)
            if write and store.version < VERSION:
                project.keeper.upgrade(progress.part(0, 1, f"Bringing {path.name} up to date"))
        except BaseException:
            store.close()
            raise
        if write:
            sweep(path.parent)
        else:
            store.close()
        return project

    def _read(self, store: Store, write: bool, progress: Progress) -> None:
        records, self._edits, done = store.read(progress)
        self._records = dict(records)
        try:
            named = {key: change.value for change in self._changes("sources") for key in change.keys}
            if any(len(self._records.setdefault(key, [])) != source.size for key, source in named.items()):
                raise damaged(store.path)
            tables: Tables = {name: {} for name in _TABLES}
            self._overwritten = [_apply(edit, tables) for edit in self._edits[:done]]
            self.state = self._with(tables)
        except (KldError, LookupError, TypeError, AttributeError) as error:
            raise damaged(store.path) from error
        self._numbers = itertools.count(max(self._records, default=-1) + 1)
        # Left by an import that was cancelled, cut short, or undone for good.
        unnamed = [number for number in self._records if number not in named]
        if write and unnamed:
            store.drop_records(unnamed)
        self._records = {number: self._records[number] for number in named}

    @property
    def path(self) -> Path | None:
        return self.keeper.store.path if self.keeper.store else None

    @property
    def undo_label(self) -> str:
        """Empty where there is nothing to undo. The first edit, which made the project, stays."""
        done = len(self._overwritten)
        return self._edits[done - 1].label if done > 1 else ""

    @property
    def redo_label(self) -> str:
        done = len(self._overwritten)
        return self._edits[done].label if done < len(self._edits) else ""

    @property
    def holds_work(self) -> bool:
        """Whether it holds more than opening the same files again would give."""
        first_files = all(
            source.round == 0 and source.format != PASTED for source in self.state.sources.values()
        )
        recovered = self.path is not None and self.path.stem.endswith(RECOVERED)
        return recovered or (self.state is not self.as_copied and (len(self._edits) > 1 or not first_files))

    def apply(self, edit: Edit) -> None:
        with self._lock:
            tables = self._copies(edit)
            overwritten = _apply(edit, tables)
            state = self._with(tables)
            done = len(self._overwritten)
            self.keeper.write(lambda store: store.write_edits(done, [edit], done + 1))
            self._edits[done:] = [edit]
            self._overwritten.append(overwritten)
            self.state = state

    def undo(self) -> None:
        with self._lock:
            if not self.undo_label:
                return
            number = len(self._overwritten) - 1
            tables = self._copies(self._edits[number])
            for table, keys, values in reversed(self._overwritten[number]):
                _write(tables[table], zip(keys, values, strict=True))
            self.keeper.write(lambda store: store.set_undone(number, True))
            self._overwritten.pop()
            self.state = self._with(tables)

    def redo(self) -> None:
        with self._lock:
            if not self.redo_label:
                return
            number = len(self._overwritten)
            tables = self._copies(self._edits[number])
            overwritten = _apply(self._edits[number], tables)
            self.keeper.write(lambda store: store.set_undone(number, False))
            self._overwritten.append(overwritten)
            self.state = self._with(tables)

    def prepare(self, files: Sequence[Imported], progress: Progress = SILENT) -> Edit:
        """Store the files' records, which is the slow part, and return the edit that adds them."""
        total = len(self.state.records) + sum(len(file.records) for file in files)
        check_record_count("With these files, the project", total)
        round_ = max((source.round + 1 for source in self.state.sources.values()), default=0)
        changes = []
        for file in files:
            number = self._store_records(file, progress.part(0, 1, f"Storing {file.name}"))
            problems = tuple((problem.line, problem.reason) for problem in file.problems)
            source = Source(
                file.name,
                file.format,
                len(file.records),
                problems,
                round_,
                file.path,
                guess_database(file.records),
            )
            changes.append(Change("sources", [number], source))
        return Edit(f"Add {files[0].name if len(files) == 1 else f'{len(files)} files'}", changes)

    def save_as(self, path: Path, progress: Progress = SILENT) -> None:
        """Write the project to another file, which takes every edit from now on."""
        self.keeper.save_as(path, progress)

    def close(self) -> None:
        self.keeper.close()

    def _store_records(self, file: Imported, progress: Progress) -> int:
        with self._lock:
            number = next(self._numbers)
            self._records[number] = file.records
        try:
            self.keeper.write_records(number, file.records, progress)
        except BaseException:
            with self._lock:
                del self._records[number]
            raise
        return number

    def _contents(self) -> Contents:
        return Contents(dict(self._records), list(self._edits), len(self._overwritten))

    def _changes(self, table: str) -> list[Change]:
        return [change for edit in self._edits for change in edit.changes if change.table == table]

    def _copies(self, edit: Edit) -> Tables:
        return {
            table: dict(getattr(self.state, table)) for table in {change.table for change in edit.changes}
        }

    def _with(self, tables: Tables) -> State:
        """The state with these tables. Raises KldError if its settings are not valid."""
        changed: dict[str, Any] = dict(tables)
        if "sources" in tables and list(tables["sources"]) != list(self.state.sources):
            changed["records"] = tuple(
                itertools.chain.from_iterable(map(self._records.__getitem__, tables["sources"]))
            )
        state = replace(self.state, **changed)
        _ = state.settings
        return state


def _apply(edit: Edit, tables: Tables) -> Overwritten:
    overwritten: Overwritten = []
    for table, keys, value in edit.changes:
        overwritten.append((table, keys, list(map(tables[table].get, keys))))
        _write(tables[table], zip(keys, itertools.repeat(value)))
    return overwritten


def _write(table: dict[Any, Any], items: Iterable[tuple[Any, Any]]) -> None:
    for key, value in items:
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
