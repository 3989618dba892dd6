"""An open project: its state, and the log of edits that undo and redo walk along."""

import itertools
import threading
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from kldgui.errors import KldError
from kldgui.formats.limits import check_record_count
from kldgui.formats.reading import Imported
from kldgui.formats.record import Record
from kldgui.formats.replacing import replacing
from kldgui.progress import SILENT, Progress
from kldgui.project.edits import Change, Edit
from kldgui.project.state import Source, State
from kldgui.project.store import Store, damaged, is_open

PASTED = "pasted"
"""The format of a text that came from no file."""

_TABLES = [field.name for field in fields(State) if field.name != "records"]

Tables = dict[str, dict[Any, Any]]
Overwritten = list[tuple[str, Sequence[Any], list[Any]]]
"""What an edit replaced: a table, its keys, and their earlier values."""


class Project:
    """An edit is in the file before it is in `state`. A project without a store lives in memory."""

    def __init__(self, store: Store | None = None) -> None:
        self.state = State()
        self._store = store
        self._records: dict[int, Sequence[Record]] = {}
        self._edits: list[Edit] = []
        self._overwritten: list[Overwritten] = []
        self._numbers = itertools.count()
        self._lock = threading.RLock()
        self._closed = False

    @classmethod
    def open(cls, path: Path, *, write: bool = True, progress: Progress = SILENT) -> "Project":
        """Read a project file. Without `write`, it is closed again and later edits stay in memory."""
        store = Store(path, write=write)
        project = cls(store if write else None)
        try:
            project._read(store, write, progress.part(0, 1, f"Opening {path.name}"))
        except BaseException:
            store.close()
            raise
        if not write:
            store.close()
        return project

    def _read(self, store: Store, write: bool, progress: Progress) -> None:
        self._records = dict(store.read_records(progress))
        self._edits, done = store.read_edits(self._records)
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
        return self._store.path if self._store else None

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
        return len(self._edits) > 1 or not first_files

    def apply(self, edit: Edit) -> None:
        with self._lock:
            tables = self._copies(edit)
            overwritten = _apply(edit, tables)
            state = self._with(tables)
            done = len(self._overwritten)
            if self._store:
                self._store.write_edits(done, [edit], done + 1)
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
            if self._store:
                self._store.set_undone(number, True)
            self._overwritten.pop()
            self.state = self._with(tables)

    def redo(self) -> None:
        with self._lock:
            if not self.redo_label:
                return
            number = len(self._overwritten)
            tables = self._copies(self._edits[number])
            overwritten = _apply(self._edits[number], tables)
            if self._store:
                self._store.set_undone(number, False)
            self._overwritten.append(overwritten)
            self.state = self._with(tables)

    def prepare(self, files: Sequence[Imported], progress: Progress = SILENT) -> Edit:
        """Store the files' records, which is the slow part, and return the edit that adds them."""
        total = len(self.state.records) + sum(len(file.records) for file in files)
        check_record_count("With these files, the project", total)
        round_ = max((source.round + 1 for source in self.state.sources.values()), default=0)
        changes = []
        for file in files:
            number = next(self._numbers)
            if self._store:
                self._store.write_records(number, file.records, progress.part(0, 1, f"Storing {file.name}"))
            self._records[number] = file.records
            problems = tuple((problem.line, problem.reason) for problem in file.problems)
            source = Source(file.name, file.format, len(file.records), problems, round_, file.path)
            changes.append(Change("sources", [number], source))
        return Edit(f"Add {files[0].name if len(files) == 1 else f'{len(files)} files'}", changes)

    def save_as(self, path: Path, progress: Progress = SILENT) -> None:
        """Write the project to another file, which takes every edit from now on."""
        if path.exists():
            if self.path and path.samefile(self.path):
                return
            if is_open(path):
                raise KldError(
                    f"{path.name} is open in another window. Close it there, or choose another name."
                )
        locked = False
        try:
            with replacing(path) as temporary:
                copy = Store(temporary, create=True)
                try:
                    for number, records in list(self._records.items()):
                        copy.write_records(number, records, progress.part(0, 1, f"Saving {path.name}"))
                    # Edits go on while the records are copied, and wait only for the log.
                    locked = self._lock.acquire()
                    copy.write_edits(0, self._edits, len(self._overwritten))
                finally:
                    copy.close()
            if not self._closed:
                earlier, self._store = self._store, Store(path)
                if earlier:
                    earlier.close()
        finally:
            if locked:
                self._lock.release()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._store:
                self._store.close()

    def _changes(self, table: str) -> list[Change]:
        return [change for edit in self._edits for change in edit.changes if change.table == table]

    def _copies(self, edit: Edit) -> Tables:
        return {
            table: dict(getattr(self.state, table)) for table in {change.table for change in edit.changes}
        }

    def _with(self, tables: Tables) -> State:
        """The state with these tables. Raises KldError if its settings are not valid."""
        changed: dict[str, Any] = dict(tables)
        if "sources" in tables:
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
