"""The project file."""

import multiprocessing
import random
import shutil
import sqlite3
import time
from contextlib import closing, suppress

import pytest

from kldgui.errors import Cancelled, KldError
from kldgui.progress import Progress
from kldgui.project import edits
from kldgui.project.deciding import decide
from kldgui.project.file.home import unsaved_projects
from kldgui.project.file.opening import put_away, start_untitled
from kldgui.project.judgements import Decision
from kldgui.project.project import Project
from tests.project.editor import edit_for_ever
from tests.project.made import contents, create, imported
from tests.reviews import decided


@pytest.fixture
def path(tmp_path):
    """A closed project with one decision."""
    path = tmp_path / "review.kldgui"
    project = create(path)
    project.apply(decide(project.state, [1], verdict="include"))
    project.close()
    return path


def test_no_confirmed_edit_is_lost_when_the_process_is_killed(path):
    method = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
    context, chance, confirmed = multiprocessing.get_context(method), random.Random(0), set()
    context.set_forkserver_preload(["kldgui.project.project", "pytest"])
    for run in range(50):
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=edit_for_ever, args=(path, run, sender))
        process.start()
        sender.close()
        confirmed.add(receiver.recv())
        time.sleep(chance.uniform(0, 0.03))
        process.kill()
        process.join()
        with receiver, suppress(EOFError, OSError):
            while True:
                confirmed.add(receiver.recv())
        with closing(Project.open(path)) as project:
            assert confirmed <= project.state.ignored.keys()
            assert decided(project.state)[1].verdict == "include"
            assert len({decided(project.state).get(n, Decision()).note for n in range(5)}) == 1


@pytest.mark.parametrize("write", [True, False])
def test_a_write_that_a_crash_cut_short_is_rolled_back(path, write):
    crashed = path.with_name("crashed.kldgui")
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA cache_size = 1")
        db.execute("UPDATE edits SET changes = ?", ["x" * 500_000])
        for ending in ("", "-journal"):
            shutil.copyfile(f"{path}{ending}", f"{crashed}{ending}")
    assert crashed.read_bytes() != path.read_bytes()
    with closing(Project.open(crashed, write=write)) as project:
        assert decided(project.state)[1].verdict == "include"
    assert not crashed.with_name("crashed.kldgui-journal").exists()


def sql(statement):
    def change(path):
        with closing(sqlite3.connect(path)) as db, db:
            db.execute(statement)

    return change


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (sql("PRAGMA user_version = 99"), "newer kldgui"),
        (sql("PRAGMA application_id = 7"), "not a kldgui project"),
        (sql("DELETE FROM records WHERE id = '2'"), "damaged"),
        (sql("DELETE FROM layouts"), "damaged"),
        (sql("UPDATE edits SET changes = '[[' WHERE number = 1"), "damaged"),
        (sql("""UPDATE edits SET changes = '[["judgements", [0], "x"]]' WHERE number = 1"""), "damaged"),
        (sql("CREATE TRIGGER t AFTER INSERT ON edits BEGIN DELETE FROM records; END"), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (lambda path: path.write_bytes(b"not a database" * 99), "not a kldgui project"),
        (lambda path: path.write_bytes(b""), "not a kldgui project"),
        (lambda path: path.chmod(0o444), "read-only"),
    ],
)
def test_a_file_that_cannot_be_opened_is_named_and_left_alone(path, harm, message):
    harm(path)
    before = path.read_bytes()
    with pytest.raises(KldError, match=f"review.kldgui .*{message}"):
        Project.open(path)
    assert path.read_bytes() == before


def test_a_read_only_file_can_be_read(path):
    path.chmod(0o444)
    assert len(Project.open(path, write=False).state.records) == 5


def test_an_open_file_is_neither_opened_again_nor_replaced(path, tmp_path):
    with closing(Project.open(path)), closing(create(tmp_path / "other.kldgui")) as other:
        with pytest.raises(KldError, match="already open"):
            Project.open(path)
        with pytest.raises(KldError, match="open in another window"):
            other.save_as(path)


def test_a_full_disk_refuses_the_edit_and_harms_nothing(path):
    with closing(Project.open(path)) as project:
        project.keeper.store._db.execute("PRAGMA max_page_count = 1")
        with pytest.raises(KldError, match="disk is full"):
            project.apply(decide(project.state, [0], note="x" * 50_000))
        assert 0 not in decided(project.state)
        project.apply(edits.ignore_word("small"))
    with closing(Project.open(path)) as project:
        assert (list(decided(project.state)), list(project.state.ignored)) == ([1], ["small"])


def test_saving_moves_later_edits_to_the_new_file(path, tmp_path):
    with closing(Project.open(path)) as project:
        project.save_as(tmp_path / "copy.kldgui")
        project.apply(edits.ignore_word("later"))
    assert not Project.open(path, write=False).state.ignored
    assert contents(Project.open(tmp_path / "copy.kldgui", write=False).state) == contents(project.state)


def test_a_cancelled_import_leaves_nothing(path):
    def stop(label, done):
        if done:
            raise Cancelled

    with closing(Project.open(path)) as project, pytest.raises(Cancelled):
        project.prepare([imported(2500)], Progress(stop))
    Project.open(path).close()
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT count(*) FROM records").fetchone() == (5,)


def test_an_untitled_project_is_kept_only_if_it_holds_work():
    put_away(start_untitled([imported()]))
    project = start_untitled([imported()])
    project.apply(edits.ignore_word("bee"))
    assert unsaved_projects() == []
    put_away(project)
    assert unsaved_projects() == [project.path]
