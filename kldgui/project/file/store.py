"""The project file: SQLite that holds the records as imported, and the log of edits as JSON."""

import json
import os
import sqlite3
import stat
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kldgui.errors import KldError
from kldgui.formats.fields import with_details
from kldgui.formats.locking import lock
from kldgui.formats.reading import PROJECT_ENDING
from kldgui.formats.record import Record
from kldgui.progress import SILENT, Progress
from kldgui.project.edits import Change, Edit, decode_change
from kldgui.project.file.migration import upgrade_edits
from kldgui.project.file.record_rows import ROW, pack, unpack

SUFFIX = PROJECT_ENDING
VERSION = 2
_APPLICATION = int.from_bytes(b"KLDG")
_CHUNK = 1000

_RECORDS = (
    "CREATE TABLE records (source INTEGER NOT NULL, id TEXT, title TEXT, abstract TEXT, authors TEXT, "
    "year TEXT, doi TEXT, pmid TEXT, category TEXT, keywords TEXT, format TEXT, "
    "layout INTEGER NOT NULL, cells TEXT, raw TEXT, abstract_start INTEGER, abstract_end INTEGER"
)
_LAYOUTS = "CREATE TABLE layouts (number INTEGER PRIMARY KEY, names TEXT NOT NULL)"
_EDITS = (
    "CREATE TABLE edits (number INTEGER PRIMARY KEY, label TEXT NOT NULL, changes TEXT NOT NULL, "
    "undone INTEGER NOT NULL)"
)
_SCHEMAS = {
    1: (f"{_RECORDS}) STRICT", f"{_LAYOUTS} STRICT", f"{_EDITS} STRICT"),
    2: (f"{_RECORDS}, more TEXT)", _LAYOUTS, _EDITS, "CREATE TABLE revision (token TEXT NOT NULL)"),
}

_PROBLEMS = {
    sqlite3.SQLITE_BUSY: "is already open in another window. Close it there first.",
    sqlite3.SQLITE_READONLY: "is read-only. Allow writing to it and its folder, or use Save as.",
    sqlite3.SQLITE_FULL: "could not be written, because the disk is full. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check that its disk is connected and not full.",
    sqlite3.SQLITE_CANTOPEN: "could not be opened. Check that it and its folder exist and can be written to.",
}
_FOREIGN = "is damaged, or is not a kldgui project."


class Damaged(KldError):
    """The file cannot be read as a project."""

    backup: Path | None = None
    """The newest one that can."""


class Lost(KldError):
    """The open file is no longer what this process wrote, or no longer where it was."""


class Contents(NamedTuple):
    records: Mapping[int, Sequence[Record]]
    """By the number of their source."""
    edits: list[Edit]
    done: int
    """How many of the edits stand."""


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def is_read_only(path: Path) -> bool:
    """Each write needs a journal beside the file, so its folder counts too."""
    places = (path, path.resolve().parent) if sys.platform != "win32" else (path,)
    return path.is_file() and not all(
        os.access(place, os.W_OK) and place.stat().st_mode & stat.S_IWUSR for place in places
    )


def is_open(path: Path) -> bool:
    """Whether a window holds this file."""
    try:
        if path.is_file():
            with path.open("rb") as file:
                if not lock(file):
                    return True
            with closing(sqlite3.connect(path, timeout=0)) as db:
                db.execute("PRAGMA user_version")
    except (OSError, sqlite3.Error) as error:
        return _code(error) == sqlite3.SQLITE_BUSY
    return False


def damaged(path: Path, how: str = "is damaged.") -> Damaged:
    return Damaged(f"{path.name} {how}")


class Store:
    """An open project file. Each method is one transaction, and any thread may call it.

    A file that is open for writing stays locked until it is closed, or the process ends. A `draft` is a new
    file that `replacing` has locked, and throws away after a failure.
    """

    def __init__(self, path: Path, *, create: bool = False, write: bool = True, draft: bool = False) -> None:
        self.path = path
        self.version = VERSION
        self.revision = ""
        """A random token that each write changes. It tells this state of the file from every other."""
        self.sources: set[int] = set()
        """Those whose records it holds whole, of the ones that were written since opening."""
        self._lock = threading.Lock()
        create = create or draft
        if not create and not path.is_file():
            raise KldError(f"There is no project {path}. Check its name and folder.")
        if write and not create and is_read_only(path):
            raise self._problem(sqlite3.SQLITE_READONLY)
        with ExitStack() as opened, self._explained():
            self._file = opened.enter_context(path.open("a+b" if create else "r+b" if write else "rb"))
            if not draft and not lock(self._file):
                raise self._problem(sqlite3.SQLITE_BUSY)
            self._db = opened.enter_context(closing(_connect(path)))
            self._start(create, write, draft)
            self._opened = opened.pop_all()

    def _start(self, create: bool, write: bool, draft: bool) -> None:
        self._db.execute("PRAGMA trusted_schema = OFF")
        # Pages of the usual size hold one or two records each, and stay a third empty.
        self._db.execute("PRAGMA page_size = 16384")
        if draft:
            self._db.execute("PRAGMA journal_mode = MEMORY")
        if write and sys.platform == "win32":
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
        with self._transaction("EXCLUSIVE" if write else "") as db:
            if create:
                for statement in _SCHEMAS[VERSION]:
                    db.execute(statement)
                db.execute("INSERT INTO revision VALUES ('')")
                db.execute(f"PRAGMA application_id = {_APPLICATION}")
                db.execute(f"PRAGMA user_version = {VERSION}")
            if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                raise damaged(self.path, _FOREIGN)
            self.version = db.execute("PRAGMA user_version").fetchone()[0]
            if self.version > VERSION:
                raise KldError(f"{self.path.name} was saved by a newer kldgui. Update kldgui to open it.")
            if self.version == 1 and sqlite3.sqlite_version_info < (3, 37):
                raise KldError(
                    f"{self.path.name} is from kldgui 0.1, whose files need SQLite 3.37 or later. "
                    "Open it once with a newer Python, or with the stand-alone app."
                )
            # A trigger or a view would be code from the file.
            if {sql for (sql,) in db.execute("SELECT sql FROM sqlite_master")} != set(_SCHEMAS[self.version]):
                raise damaged(self.path)
            self.revision = self._stored_revision()

    def close(self) -> None:
        with self._lock:
            self._opened.close()

    def check(self) -> None:
        """Raise `Lost` unless the file at `path` is this one, as it was last written."""
        with self._lock:
            self._check()

    def read(self, progress: Progress = SILENT) -> Contents:
        """Everything in the file, as the present format has it."""
        records: dict[int, list[Record]] = {}
        with self._transaction() as db:
            layouts = {
                number: tuple(json.loads(names)) for number, names in db.execute("SELECT * FROM layouts")
            }
            total, count = db.execute("SELECT max(rowid) FROM records").fetchone()[0], 0
            columns = ROW.replace("more", "''") if self.version == 1 else ROW
            rows = db.execute(f"SELECT {columns} FROM records ORDER BY rowid")
            while chunk := rows.fetchmany(_CHUNK):
                for row in chunk:
                    record = unpack(row, layouts)
                    records.setdefault(row[0], []).append(
                        with_details(record) if self.version == 1 else record
                    )
                count += len(chunk)
                progress(count / total)
            log = db.execute("SELECT label, changes, undone FROM edits ORDER BY number").fetchall()
            decode = Change if self.version == 1 else decode_change
            edits = [
                Edit(json.loads(label), [decode(*change) for change in json.loads(changes)])
                for label, changes, _ in log
            ]
            done = sum(not undone for *_, undone in log)
            if self.version == 1:
                edits, done = upgrade_edits(edits, done, records)
        return Contents(records, edits, done)

    def write_records(self, source: int, records: Sequence[Record], progress: Progress = SILENT) -> None:
        """Store a file's records, once. They belong to the project only when an edit names their source."""
        if source in self.sources:
            return
        for start in progress.over(range(0, len(records), _CHUNK)):
            with self._writing() as db:
                layout = cache(
                    lambda names: (
                        db.execute("INSERT INTO layouts VALUES (NULL, ?)", [json.dumps(names)]).lastrowid
                    )
                )
                rows = [
                    pack(record, source, layout(record.names)) for record in records[start : start + _CHUNK]
                ]
                db.executemany(f"INSERT INTO records ({ROW}) VALUES ({', '.join('?' * len(rows[0]))})", rows)
        self.sources.add(source)

    def drop_records(self, sources: Sequence[int]) -> None:
        with self._writing() as db:
            db.executemany("DELETE FROM records WHERE source = ?", [(source,) for source in sources])

    def write_edits(self, first: int, edits: Sequence[Edit], done: int) -> None:
        """Replace the log from edit number `first` on. Edits from number `done` on are undone."""
        with self._writing() as db:
            db.execute("DELETE FROM edits WHERE number >= ?", [first])
            db.executemany(
                "INSERT INTO edits VALUES (?, ?, ?, ?)",
                [
                    (number, json.dumps(edit.label), json.dumps(edit.changes), number >= done)
                    for number, edit in enumerate(edits, first)
                ],
            )

    def set_undone(self, number: int, undone: bool) -> None:
        with self._writing() as db:
            db.execute("UPDATE edits SET undone = ? WHERE number = ?", [undone, number])

    def _stored_revision(self) -> str:
        if self.version == 1:
            return ""
        # Another version of the file may have seen as many writes, and SQLite would then trust its cache.
        self._db.execute("PRAGMA shrink_memory")
        return bytes.fromhex(self._db.execute("SELECT token FROM revision").fetchone()[0]).hex()

    def _check(self) -> None:
        try:
            self._check_place()
        except Lost:
            if not self._follow_copy():
                raise
        with suppress(sqlite3.DatabaseError, TypeError, ValueError):
            if self._stored_revision() == self.revision:
                return
        raise Lost(f"{self.path.name} was overwritten by another program while it was open.")

    def _follow_copy(self) -> bool:
        """Go on in the file that took this one's place, if it is a mere copy, as a sync client may leave."""
        if self.revision and not self._file.closed:
            with suppress(KldError):
                other = Store(self.path)
                if other.revision == self.revision:
                    self._opened.close()
                    self._file, self._db, self._opened = other._file, other._db, other._opened
                    return True
                other.close()
        return False

    def _check_place(self) -> None:
        try:
            same = os.path.samestat(self.path.stat(), os.fstat(self._file.fileno()))
        except (OSError, ValueError) as error:
            raise Lost(f"{self.path.name} was deleted, moved or disconnected while it was open.") from error
        if not same:
            raise Lost(f"{self.path.name} was replaced by another version while it was open.")

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            self._check()
            revision = os.urandom(8).hex()
            try:
                with self._db:
                    self._db.execute("BEGIN")
                    yield self._db
                    self._db.execute("UPDATE revision SET token = ?", [revision])
            except sqlite3.DatabaseError as error:
                self._check_place()
                if _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                    raise Lost(f"{self.path.name} was damaged while it was open.") from error
                raise
            self._check_place()
            self.revision = revision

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
            raise self._problem(_code(error)) from error
        except OSError as error:
            raise self._problem(sqlite3.SQLITE_CANTOPEN) from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise damaged(self.path) from error

    def _problem(self, code: int) -> KldError:
        if code in _PROBLEMS:
            return KldError(f"{self.path.name} {_PROBLEMS[code]}")
        return damaged(self.path, _FOREIGN) if code == sqlite3.SQLITE_NOTADB else damaged(self.path)


def _connect(path: Path) -> sqlite3.Connection:
    """Outside Windows `lock` stands in for SQLite's, which ends when any handle on the file is closed.

    With the usual VFS, even under `nolock`, SQLite would see that lock and never roll back after a crash.
    """
    name = str(path) if sys.platform == "win32" else f"{path.absolute().as_uri()}?mode=rw&vfs=unix-none"
    return sqlite3.connect(name, timeout=0, isolation_level=None, check_same_thread=False, uri=True)


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
