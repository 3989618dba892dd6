"""Files of earlier formats, and fields that a later version adds."""

import importlib.util
import sqlite3
import subprocess
import sys
from collections import namedtuple
from contextlib import closing
from pathlib import Path

import pytest

from kldgui.errors import KldError
from kldgui.formats import record
from kldgui.project import edits
from kldgui.project.file import record_rows, store
from kldgui.project.file.backups import backups_of
from kldgui.project.file.opening import back_up
from kldgui.project.project import Project
from tests.project.made import contents, create

needs_strict = pytest.mark.skipif(sqlite3.sqlite_version_info < (3, 37), reason="format 1 has STRICT tables")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.kldgui"
    with closing(sqlite3.connect(path)) as db:
        db.executescript((Path(__file__).parent / "format_1.sql").read_text("utf-8"))
    return path


def ask(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchall()


@needs_strict
def test_format_1_is_upgraded_and_kept_for_good(old):
    before, wanted = old.read_bytes(), Project.open(old, write=False)
    assert old.read_bytes() == before
    Project.open(old).close()
    assert ask(old, "PRAGMA user_version") == [(2,)]
    with closing(Project.open(old)) as project:
        assert (contents(project.state), project.redo_label) == (contents(wanted.state), wanted.redo_label)
        for number in range(7):
            project.apply(edits.ignore_word(f"word{number}"))
            back_up(project)
    assert backups_of(old)[-1].read_bytes() == before
    assert list(old.parent.iterdir()) == [old]


@needs_strict
def test_a_read_only_file_of_format_1_is_read_but_not_upgraded(old):
    old.chmod(0o444)
    with pytest.raises(KldError, match="read-only"):
        Project.open(old)
    assert len(Project.open(old, write=False).state.records) == 3
    assert ask(old, "PRAGMA user_version") == [(1,)]


@needs_strict
@pytest.mark.parametrize("fault", ["records", "log", "no room"])
def test_an_upgrade_that_fails_changes_nothing(old, home, monkeypatch, fault):
    before, write = old.read_bytes(), store.Store.write_edits
    if fault == "records":
        monkeypatch.setattr(store, "pack", lambda one, *rest: record_rows.pack(one._replace(doi="x"), *rest))
    elif fault == "log":
        monkeypatch.setattr(store.Store, "write_edits", lambda self, _, log, n: write(self, 0, log[:-1], n))
    else:
        (home / "backups").touch()
    with pytest.raises(KldError, match=r"left as it was|Cannot keep a backup"):
        Project.open(old)
    assert (old.read_bytes(), list(old.parent.iterdir())) == (before, [old])
    assert not store.is_open(old)


KILLED_UPGRADE = """
import os, pathlib, sys
from kldgui.project.project import Project
left = int(sys.argv[2])
def count(event, arguments):
    global left
    left -= event in ("sqlite3.connect", "shutil.copyfile", "os.rename")
    if left < 0:
        os._exit(9)
sys.addaudithook(count)
Project.open(pathlib.Path(sys.argv[1])).close()
"""


@needs_strict
def test_an_upgrade_may_be_killed_at_any_step(old):
    before, wanted = old.read_bytes(), contents(Project.open(old, write=False).state)
    for steps in range(1, 20):
        old.write_bytes(before)
        command = [sys.executable, "-c", KILLED_UPGRADE, old, str(steps)]
        ended = subprocess.run(command, cwd=Path(__file__).parents[3]).returncode
        with closing(Project.open(old)) as project:
            assert contents(project.state) == wanted
        assert [backup.read_bytes() for backup in backups_of(old)] == [before]
        assert list(old.parent.iterdir()) == [old]
        if ended != 9:
            break
    assert ended == 0 and steps > 4


def test_a_new_file_needs_no_recent_sqlite(tmp_path):
    create(path := tmp_path / "new.kldgui").close()
    assert not any("STRICT" in sql for (sql,) in ask(path, "SELECT sql FROM sqlite_master"))


def test_a_record_can_gain_fields_in_the_same_format(tmp_path, monkeypatch):
    now = record.Record(title="Bees", abstract="They dance.", doi="10.1/x")
    names = ["shelf", *now._fields, "tags"]
    later = namedtuple("Record", names, defaults=["none", *record.Record(), ()])
    monkeypatch.setattr(record, "Record", later)
    spec = importlib.util.find_spec(record_rows.__name__)
    spec.loader.exec_module(rows := importlib.util.module_from_spec(spec))
    richer, layouts = later("B 12", *now, ("a", "b")), {1: ()}
    assert rows.unpack(rows.pack(richer, 0, 1), layouts) == richer
    assert rows.unpack(record_rows.pack(now, 0, 1), layouts) == later("none", *now, ())
    assert record_rows.unpack(rows.pack(richer, 0, 1), layouts) == now
