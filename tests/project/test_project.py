"""The project file and its undoable edits."""

import multiprocessing
import random
import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.errors import Cancelled, KldError
from kldgui.formats.reading import Imported
from kldgui.formats.record import Problem, Record
from kldgui.progress import Progress
from kldgui.project import edits
from kldgui.project.home import unsaved_projects
from kldgui.project.opening import put_away, start_untitled
from kldgui.project.project import Project
from kldgui.project.state import Decision, State
from kldgui.project.store import Store
from tests.project.editor import edit_for_ever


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


@pytest.fixture
def path(tmp_path):
    """A closed project with one decision."""
    path = tmp_path / "review.kldgui"
    project = create(path)
    project.apply(edits.decide(project.state, [1], verdict="include"))
    project.close()
    return path


ACTIONS = [
    lambda p, n: p.apply(edits.set_settings(clusters=n)),
    lambda p, n: p.apply(edits.set_settings(preset="paper" if n % 2 else "recommended")),
    lambda p, n: p.apply(edits.ignore_word(f"Word{n}", n % 3 > 0)),
    lambda p, n: p.apply(edits.merge_word(f"word{n}", "other" if n else None)),
    lambda p, n: p.apply(edits.set_vocabulary(p.state, ["a", "b", "c"][:n])),
    lambda p, n: p.apply(edits.separate([n])),
    lambda p, n: p.apply(
        edits.name_cluster(p.state, f"Name {n}", range(n + 1), list(p.state.cluster_names)[:1])
    ),
    lambda p, n: p.apply(edits.decide(p.state, range(n + 1), "bulk", category=f"<b>{n}")),
    lambda p, n: p.apply(edits.decide(p.state, [n], note="ü" * n)),
    lambda p, n: p.apply(p.prepare([imported(n + 1, f"{n}.csv")])),
]
steps = st.tuples(st.sampled_from(ACTIONS), st.integers(0, 4))


@given(st.lists(steps, max_size=10))
def test_undo_and_redo_retrace_every_state(script):
    project = Project()
    project.apply(project.prepare([imported()]))
    states = [contents(project.state)]
    for action, number in script:
        action(project, number)
        states.append(contents(project.state))
    for state in reversed(states[:-1]):
        project.undo()
        assert contents(project.state) == state
    project.undo()
    assert contents(project.state) == states[0]
    for state in states[1:]:
        project.redo()
        assert contents(project.state) == state


@given(
    st.lists(steps | st.sampled_from([(lambda p, _: p.undo(), 0), (lambda p, _: p.redo(), 0)]), max_size=10)
)
def test_a_project_reopens_whole_with_its_history(tmp_path_factory, script):
    path = tmp_path_factory.mktemp("project") / "p.kldgui"
    project = create(path)
    for action, number in script:
        action(project, number)
    project.close()
    with closing(Project.open(path)) as again:
        assert contents(again.state) == contents(project.state)
        assert (again.undo_label, again.redo_label) == (project.undo_label, project.redo_label)
        again.redo()
    assert [file.name for file in path.parent.iterdir()] == ["p.kldgui"]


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
            assert project.state.decisions[1].verdict == "include"
            assert len({project.state.decisions.get(n, Decision()).note for n in range(5)}) == 1


def test_editing_one_field_of_a_decision_keeps_the_others(path):
    with closing(Project.open(path)) as project:
        when = project.state.decisions[1].time
        project.apply(edits.decide(project.state, [1], note="check"))
        project.apply(edits.decide(project.state, [1, 2], "bulk", category="Bees"))
        assert project.state.decisions[1] == ("include", "Bees", "check", "person", when, "bulk")
        assert project.state.decisions[2][:3] == ("", "Bees", "")


def test_later_records_are_new_and_leave_the_work_in_place(path):
    with closing(Project.open(path)) as project:
        assert project.state.first_new == 5
        project.apply(project.prepare([imported(2), imported(1)]))
        assert (project.state.first_new, len(project.state.records)) == (5, 8)
        assert project.state.decisions[1].verdict == "include"


def test_an_invalid_setting_changes_nothing(path):
    with closing(Project.open(path)) as project:
        with pytest.raises(KldError, match="amount of terms"):
            project.apply(edits.set_settings(terms="many"))
        assert project.undo_label == "Decide a record"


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
        (
            sql("""UPDATE edits SET changes = '[["decisions", [99], ["include"]]]' WHERE number = 1"""),
            "damaged",
        ),
        (sql("""UPDATE edits SET changes = '[["options", ["measure"], "x"]]' WHERE number = 1"""), "damaged"),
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
        project._store._db.execute("PRAGMA max_page_count = 1")
        with pytest.raises(KldError, match="disk is full"):
            project.apply(edits.decide(project.state, [0], note="x" * 50_000))
        assert 0 not in project.state.decisions
        project.apply(edits.ignore_word("small"))
    with closing(Project.open(path)) as project:
        assert (list(project.state.decisions), list(project.state.ignored)) == ([1], ["small"])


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


def test_a_file_of_format_1_opens(tmp_path):
    path = tmp_path / "old.kldgui"
    with closing(sqlite3.connect(path)) as db:
        db.executescript((Path(__file__).parent / "format_1.sql").read_text("utf-8"))
    with closing(Project.open(path)) as project:
        state = project.state
    assert state.records == tuple(imported(3).records)
    assert state.records[1].values == ("Títle 1", "Text 1", "=1\0")
    assert state.decisions[1][:4] == ("include", "Bees", "check", "person")
    assert state.cluster_names[1] == ("Mites", (0, 1))
    assert (state.settings.clusters, state.ignored, state.merged) == (2, {"study": True}, {"apis": "bee"})
    assert state.sources[0].problems == ((3, "It has no title."),)
    assert project.redo_label == "Separate duplicates"
