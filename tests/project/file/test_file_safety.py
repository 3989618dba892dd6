"""Work outlives races, kills, and whatever other programs do to the project's file."""

import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, nullcontext
from pathlib import Path

import pytest
from click.testing import CliRunner

from kldgui.cli import commands
from kldgui.errors import Cancelled, KldError
from kldgui.formats.replacing import replacing
from kldgui.progress import Progress
from kldgui.project import edits
from kldgui.project.file import backups, store
from kldgui.project.file.backups import backups_of
from kldgui.project.file.home import is_untitled, unsaved_projects
from kldgui.project.file.opening import back_up, open_project, put_away, start_untitled
from kldgui.project.file.store import Damaged, Store
from kldgui.project.project import Project
from tests.project.made import contents, create, imported

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows lets nobody replace an open file")


def stored(path):
    return contents(Project.open(path, write=False).state)


def halfway(act):
    """A progress that does something once, after the first records have been written."""
    acts = [act]
    return Progress(lambda _, done: done and acts and acts.pop()())


def python(code, *arguments):
    root = Path(__file__).parents[3]
    return subprocess.run([sys.executable, "-c", code, *arguments], cwd=root, capture_output=True, text=True)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "review.kldgui"


@pytest.fixture
def project(path):
    with closing(create(path)) as project:
        project.apply(edits.ignore_word("early"))
        yield project


@pytest.fixture
def untitled():
    with closing(start_untitled([imported(2500)])) as project:
        project.apply(edits.ignore_word("early"))
        yield project


@pytest.mark.parametrize("order", ["import inside", "save inside", "prepared before", "applied after"])
def test_save_as_and_an_import_may_overlap(untitled, path, order):
    more, added = [imported(2200, "b.csv"), imported(3, "c.csv")], []
    if order == "import inside":
        untitled.save_as(path, halfway(lambda: untitled.apply(untitled.prepare(more))))
    elif order == "save inside":
        untitled.apply(untitled.prepare(more, halfway(lambda: untitled.save_as(path))))
    elif order == "prepared before":
        edit = untitled.prepare(more)
        untitled.save_as(path, halfway(lambda: untitled.apply(edit)))
    else:
        untitled.save_as(path, halfway(lambda: added.append(untitled.prepare(more))))
        untitled.apply(*added)
    untitled.close()
    assert len(untitled.state.records) == 4703
    assert stored(path) == contents(untitled.state)
    assert unsaved_projects() == []


def test_saves_imports_and_edits_on_threads_lose_nothing(untitled, tmp_path):
    jobs = [lambda n=n: untitled.save_as(tmp_path / f"{n % 2}.kldgui") for n in range(4)]
    jobs += [lambda: untitled.apply(untitled.prepare([imported(1500)]))] * 3
    threads = [threading.Thread(target=job) for job in jobs]
    for thread in threads:
        thread.start()
    while any(thread.is_alive() for thread in threads):
        untitled.apply(edits.ignore_word(f"word{len(untitled.state.ignored)}"))
        threads[0].join(0.002)
    untitled.close()
    assert len(untitled.state.records) == 7000
    assert stored(untitled.path) == contents(untitled.state)
    assert all("early" in stored(path)["ignored"] for path in tmp_path.iterdir())
    assert unsaved_projects() == []


def test_a_save_outlasts_closing(untitled, path):
    untitled.save_as(path, halfway(lambda: put_away(untitled)))
    assert stored(path) == contents(untitled.state)
    assert unsaved_projects() == []


def test_a_cancelled_save_leaves_the_project_where_it_was(untitled, path):
    def cancel():
        put_away(untitled)
        raise Cancelled

    with pytest.raises(Cancelled):
        untitled.save_as(path, halfway(cancel))
    assert list(path.parent.iterdir()) == []
    assert stored(*unsaved_projects()) == contents(untitled.state)


def test_closing_cancels_an_import(project, path):
    with pytest.raises(Cancelled):
        project.prepare([imported(2500)], halfway(project.close))
    assert stored(path) == contents(project.state)


def test_a_save_spares_a_file_that_was_opened_meanwhile(untitled, path):
    others = []
    with pytest.raises(KldError, match="open in another window"):
        untitled.save_as(path, halfway(lambda: others.append(create(path))))
    others[0].close()
    assert len(stored(path)["records"]) == 5


def other_version(path):
    """A copy that has been through as many edits as the original is about to."""
    other = Path(shutil.copy(path, path.with_name("other")))
    with closing(Project.open(other)) as project:
        project.apply(edits.ignore_word("theirs"))
    return other


HARMS = {
    "replaced": lambda path, other: other.replace(path),
    "overwritten": lambda path, other: path.write_bytes(other.read_bytes()),
    "overwritten by another": lambda path, _: path.write_bytes(b""),
    "deleted": lambda path, _: path.unlink(),
    "moved": lambda path, _: path.rename(path.with_name("moved.kldgui")),
}
NEXT_STEPS = {
    "edit": lambda project: project.apply(edits.ignore_word("later")),
    "undo": Project.undo,
    "import": lambda project: project.apply(project.prepare([imported(1200)])),
    "save": lambda project: project.save_as(project.path),
    "close": Project.close,
}


@posix
@pytest.mark.parametrize("step", NEXT_STEPS)
@pytest.mark.parametrize("harm", HARMS)
def test_the_work_outlives_its_file_and_spares_the_other_version(project, path, harm, step):
    other = other_version(path)
    project.apply(edits.ignore_word("ours"))
    HARMS[harm](path, other)
    theirs = {file: file.read_bytes() for file in path.parent.iterdir()}
    NEXT_STEPS[step](project)
    put_away(project)
    assert harm in project.keeper.notice
    assert unsaved_projects() == [project.path]
    assert stored(project.path) == contents(project.state)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == theirs


@posix
@pytest.mark.parametrize("identical", [True, False])
def test_an_import_outlives_the_file_and_a_mere_copy_is_no_other_version(project, path, identical):
    def replace():
        Path(shutil.copy(path, path.with_name("copy")) if identical else other_version(path)).replace(path)

    project.apply(project.prepare([imported(2500)], halfway(replace)))
    project.keeper.secure()
    assert store.is_open(project.path)
    project.close()
    assert (project.path == path) == identical
    assert stored(project.path) == contents(project.state)


@posix
def test_recovered_records_are_kept_even_without_an_edit(path):
    project = create(path)
    path.unlink()
    put_away(project)
    put_away(Project.open(project.path))
    assert unsaved_projects() == [project.path]


@posix
def test_work_that_cannot_be_recovered_can_still_be_saved(project, path, home):
    path.unlink()
    (home / "untitled").write_text("")
    project.apply(edits.ignore_word("later"))
    with pytest.raises(KldError, match=r"was deleted.*use Save as"):
        project.keeper.secure()
    project.save_as(path.with_name("new.kldgui"))
    project.close()
    assert list(stored(project.path)["ignored"]) == ["early", "later"]


@posix
def test_edits_on_another_thread_go_on_during_a_recovery(untitled):
    def edit():
        (thread := threading.Thread(target=untitled.apply, args=[edits.ignore_word("during")])).start()
        thread.join(20)
        assert not thread.is_alive()

    untitled.path.unlink()
    untitled.keeper.secure(halfway(edit))
    untitled.close()
    assert list(stored(untitled.path)["ignored"]) == ["early", "during"]


@pytest.mark.parametrize("locked", ["file", pytest.param("folder", marks=posix)])
@pytest.mark.parametrize("edited", [True, False])
def test_a_read_only_project_opens_as_a_copy_that_stays_if_it_is_changed(project, path, locked, edited):
    project.close()
    before, place = path.read_bytes(), path if locked == "file" else path.parent
    place.chmod(0o555)
    copy = open_project(path)
    place.chmod(0o755)
    assert contents(copy.state) == contents(project.state) and "read-only" in copy.keeper.notice
    if edited:
        copy.apply(edits.ignore_word("later"))
    put_away(copy)
    assert (path.read_bytes(), unsaved_projects()) == (before, [copy.path] * edited)


@pytest.mark.parametrize("write", [True, False])
def test_the_lock_outlasts_other_handles_on_the_file(project, path, write):
    path.open("rb").close()
    sqlite3.connect(path).close()
    code = f"import sys, kldgui.project.file.store as s; s.Store(s.Path(sys.argv[1]), write={write})"
    assert "already open" in python(code, path).stderr
    assert store.is_open(path)
    project.close()
    assert not store.is_open(path)
    assert list(path.parent.iterdir()) == [path]


def test_a_file_that_is_being_read_or_that_sqlite_has_locked_is_not_opened(project, path):
    project.close()
    with closing(Store(path, write=False)), pytest.raises(KldError, match="already open"):
        Project.open(path)
    with closing(sqlite3.connect(path)) as db:
        db.execute("BEGIN EXCLUSIVE")
        with pytest.raises(KldError, match="already open"):
            Project.open(path, write=False)


def test_any_name_will_do(project, path):
    project.save_as(odd := path.with_name("50%25 #1 é&mode=ro.kldgui"))
    project.apply(edits.ignore_word("later"))
    project.close()
    assert stored(odd) == contents(project.state)


def test_backups_are_few_and_made_only_after_a_change(project, path):
    for number in range(8):
        project.apply(edits.ignore_word(f"word{number}"))
        back_up(project)
        back_up(project)
    assert [len(stored(backup)["ignored"]) for backup in backups_of(path)] == [9, 8, 7, 6, 5]


def test_when_room_runs_out_each_project_keeps_its_newest_backup_longest(project, path, monkeypatch):
    with closing(create(path.with_name("other.kldgui"))) as other:
        back_up(other)
    monkeypatch.setattr(backups, "ROOM", 3 * path.stat().st_size)
    for number in range(4):
        project.apply(edits.ignore_word(f"word{number}"))
        back_up(project)
    assert (len(backups_of(path)), len(backups_of(other.path))) == (2, 1)


def test_a_damaged_project_names_its_newest_good_backup_and_is_left_alone(project, path):
    back_up(project)
    good = contents(project.state)
    project.apply(edits.ignore_word("later"))
    back_up(project)
    project.close()
    newest, older = backups_of(path)
    for file in (path, newest):
        os.truncate(file, 20_000)
    before = path.read_bytes(), older.read_bytes()
    with pytest.raises(Damaged) as raised:
        open_project(path)
    assert raised.value.backup == older
    assert str(older) in CliRunner().invoke(commands, ["convert", str(path)]).output
    with closing(open_project(older)) as restored:
        assert contents(restored.state) == good
        assert is_untitled(restored.path) and restored.path.stem == "review (from backup)"
        restored.apply(edits.ignore_word("again"))
    assert (path.read_bytes(), older.read_bytes()) == before


@pytest.mark.parametrize("how", ["renamed and cut short", "copied and overwritten", "put in another's place"])
def test_backups_follow_a_project_that_is_moved(project, path, how):
    with closing(create(moved := path.with_name("other.kldgui"))) as other:
        back_up(other)
    back_up(project)
    project.close()
    if how == "renamed and cut short":
        os.truncate(moved := path.rename(path.with_name("final.kldgui")), 100)
    else:
        moved = moved if "place" in how else path.with_name("final.kldgui")
        moved.write_bytes(bytes(5000) + path.read_bytes()[5000:])
        with closing(Project.open(path)) as original:
            original.apply(edits.ignore_word("since"))
            back_up(original)
    with pytest.raises(Damaged) as raised:
        open_project(moved)
    assert stored(raised.value.backup) == contents(project.state)


def test_an_untitled_project_takes_its_backups_with_it(untitled, path, home):
    back_up(untitled)
    assert backups_of(untitled.path)
    untitled.save_as(path)
    assert list((home / "backups").iterdir()) == []


KILLED_WRITE = """
import os, pathlib, sys
from kldgui.formats.replacing import replacing
with replacing(pathlib.Path(sys.argv[1])):
    os._exit(9)
"""


@pytest.mark.parametrize("then", ["write", "open"])
def test_what_a_killed_write_left_is_swept_and_a_running_one_is_spared(project, path, then):
    project.close()
    (mine := path.with_name(".kldgui-notes.txt")).touch()
    with replacing(path.with_name("running.csv")) as running:
        assert python(KILLED_WRITE, path.with_name("killed.csv")).returncode == 9
        assert len(list(path.parent.glob(".kldgui-*"))) == 3
        with replacing(path.with_name("next.csv")) if then == "write" else nullcontext():
            if then == "open":
                Project.open(path).close()
        assert set(path.parent.glob(".kldgui-*")) == {mine, running}
