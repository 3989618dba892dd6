"""The project file: SQLite that holds the records as imported, and the log of edits as JSON."""

import json
import os
import sqlite3
import stat
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from kldgui.errors import KldError
from kldgui.formats.reading import PROJECT_ENDING
from kldgui.formats.record import Record
from kldgui.progress import SILENT, Progress
from kldgui.project.edits import Change, Edit
from kldgui.project.migration import upgrade_edits

SUFFIX = PROJECT_ENDING
VERSION = 1
_APPLICATION = int.from_bytes(b"KLDG")
_CHUNK = 1000

_SCHEMA = (
    "CREATE TABLE records (source INTEGER NOT NULL, id TEXT, title TEXT, abstract TEXT, authors TEXT, "
    "year TEXT, doi TEXT, pmid TEXT, category TEXT, keywords TEXT, format TEXT, "
    "layout INTEGER NOT NULL, cells TEXT, raw TEXT, abstract_start INTEGER, abstract_end INTEGER) STRICT",
    "CREATE TABLE layouts (number INTEGER PRIMARY KEY, names TEXT NOT NULL) STRICT",
    "CREATE TABLE edits (number INTEGER PRIMARY KEY, label TEXT NOT NULL, changes TEXT NOT NULL, "
    "undone INTEGER NOT NULL) STRICT",
)

_PROBLEMS = {
    sqlite3.SQLITE_BUSY: "is already open in another window. Close it there first.",
    sqlite3.SQLITE_READONLY: "is read-only. Copy it to a folder that you can write to, and open the copy.",
    sqlite3.SQLITE_FULL: "could not be written, because the disk is full. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check that its disk is connected and not full.",
    sqlite3.SQLITE_CANTOPEN: "could not be opened. Check that it and its folder exist and can be written to.",
    sqlite3.SQLITE_NOTADB: "is damaged, or is not a kldgui project. Open a backup of it.",
}
_DAMAGED = "is damaged. Open a backup of it."


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def is_open(path: Path) -> bool:
    """Whether a window holds this existing file."""
    try:
        with closing(sqlite3.connect(path, timeout=0)) as db:
            db.execute("PRAGMA user_version")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def damaged(path: Path) -> KldError:
    return KldError(f"{path.name} {_DAMAGED}")


class Store:
    """An open project file. Each method is one transaction, and any thread may call it.

    A file that is open for writing stays locked until it is closed, or the process ends.
    """

    def __init__(self, path: Path, *, create: bool = False, write: bool = True) -> None:
        self.path = path
        self._lock = threading.Lock()
        if not create and not path.is_file():
            raise KldError(f"There is no project {path}. Check its name and folder.")
        if write and not create and not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
            raise KldError(f"{path.name} {_PROBLEMS[sqlite3.SQLITE_READONLY]}")
        with self._explained():
            self._db = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
        try:
            self._start(create, write)
        except KldError:
            self.close()
            raise

    def _start(self, create: bool, write: bool) -> None:
        with self._explained():
            self._db.execute("PRAGMA trusted_schema = OFF")
            # Pages of the usual size hold one or two records each, and stay a third empty.
            self._db.execute("PRAGMA page_size = 16384")
            self._db.execute(f"PRAGMA locking_mode = {'EXCLUSIVE' if write else 'NORMAL'}")
        with self._transaction("EXCLUSIVE" if write else "") as db:
            if create:
                for statement in _SCHEMA:
                    db.execute(statement)
                db.execute(f"PRAGMA application_id = {_APPLICATION}")
                db.execute(f"PRAGMA user_version = {VERSION}")
            if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                raise KldError(f"{self.path.name} {_PROBLEMS[sqlite3.SQLITE_NOTADB]}")
            if db.execute("PRAGMA user_version").fetchone()[0] > VERSION:
                raise KldError(f"{self.path.name} was saved by a newer kldgui. Update kldgui to open it.")
            # A trigger or a view would be code from the file.
            if {sql for (sql,) in db.execute("SELECT sql FROM sqlite_master")} != set(_SCHEMA):
                raise damaged(self.path)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def write_records(self, source: int, records: Sequence[Record], progress: Progress = SILENT) -> None:
        """Store a file's records. They belong to the project only once an edit names their source."""
        for start in progress.over(range(0, len(records), _CHUNK)):
            with self._transaction() as db:
                layout = cache(
                    lambda names: (
                        db.execute("INSERT INTO layouts VALUES (NULL, ?)", [json.dumps(names)]).lastrowid
                    )
                )
                rows = [
                    _pack(record, source, layout(record.names)) for record in records[start : start + _CHUNK]
                ]
                db.executemany(f"INSERT INTO records VALUES ({', '.join('?' * 16)})", rows)

    def read_records(self, progress: Progress = SILENT) -> dict[int, list[Record]]:
        """The records of every source, by its number."""
        sources: dict[int, list[Record]] = {}
        with self._transaction() as db:
            layouts = {
                number: tuple(json.loads(names)) for number, names in db.execute("SELECT * FROM layouts")
            }
            total = db.execute("SELECT max(rowid) FROM records").fetchone()[0]
            rows, done = db.execute("SELECT * FROM records ORDER BY rowid"), 0
            while chunk := rows.fetchmany(_CHUNK):
                for row in chunk:
                    sources.setdefault(row[0], []).append(_unpack(row, layouts))
                done += len(chunk)
                progress(done / total)
        return sources

    def drop_records(self, sources: Sequence[int]) -> None:
        with self._transaction() as db:
            db.executemany("DELETE FROM records WHERE source = ?", [(source,) for source in sources])

    def write_edits(self, first: int, edits: Sequence[Edit], done: int) -> None:
        """Replace the log from edit number `first` on. Edits from number `done` on are undone."""
        with self._transaction() as db:
            db.execute("DELETE FROM edits WHERE number >= ?", [first])
            db.executemany(
                "INSERT INTO edits VALUES (?, ?, ?, ?)",
                [
                    (number, json.dumps(edit.label), json.dumps(edit.changes), number >= done)
                    for number, edit in enumerate(edits, first)
                ],
            )

    def set_undone(self, number: int, undone: bool) -> None:
        with self._transaction() as db:
            db.execute("UPDATE edits SET undone = ? WHERE number = ?", [undone, number])

    def read_edits(self, records: Mapping[int, Sequence[Record]]) -> tuple[list[Edit], int]:
        """The log, and how many of its edits stand."""
        with self._transaction() as db:
            rows = db.execute("SELECT label, changes, undone FROM edits ORDER BY number").fetchall()
            edits = [
                Edit(json.loads(label), [Change(*change) for change in json.loads(changes)])
                for label, changes, _ in rows
            ]
            return upgrade_edits(edits, sum(not undone for *_, undone in rows), records)

    @contextmanager
    def _transaction(self, kind: str = "") -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained(), self._db:
            self._db.execute(f"BEGIN {kind}")
            yield self._db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            raise KldError(f"{self.path.name} {_PROBLEMS.get(code, _DAMAGED)}") from error
        except (ValueError, LookupError, TypeError) as error:
            raise damaged(self.path) from error


def _pack(record: Record, source: int, layout: int | None) -> tuple[Any, ...]:
    """A row of the table of records. It holds the abstract once: NULL or null stands for the other copy."""
    abstract, cells = record.abstract, ""
    if record.values:
        cells = json.dumps([None if value == abstract else value for value in record.values])
    at = record.raw.find(abstract[:20]) if abstract else -1
    if at >= 0 and record.raw.startswith(abstract, at):
        return (source, *record[:2], None, *record[3:10], layout, cells, record.raw, at, at + len(abstract))
    return (source, *record[:10], layout, cells, record.raw, None, None)


def _unpack(row: tuple[Any, ...], layouts: dict[int, tuple[str, ...]]) -> Record:
    layout, cells, raw, start, end = row[11:]
    abstract = raw[start:end] if row[3] is None else row[3]
    values = tuple([abstract if value is None else value for value in json.loads(cells)]) if cells else ()
    return Record._make((*row[1:3], abstract, *row[4:11], layouts[layout], values, raw))
