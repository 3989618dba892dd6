"""A project and its undoable edits."""

from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.errors import KldError
from kldgui.project import edits
from kldgui.project.deciding import decide
from kldgui.project.project import Project
from tests.project.made import contents, create, imported
from tests.reviews import decided
from tests.stored_edits import name_cluster


@pytest.fixture
def path(tmp_path):
    """A closed project with one decision."""
    path = tmp_path / "review.kldgui"
    project = create(path)
    project.apply(decide(project.state, [1], verdict="include"))
    project.close()
    return path


ACTIONS = [
    lambda p, n: p.apply(edits.set_settings(clusters=n)),
    lambda p, n: p.apply(edits.set_settings(preset="paper" if n % 2 else "recommended")),
    lambda p, n: p.apply(edits.ignore_word(f"Word{n}", n % 3 > 0)),
    lambda p, n: p.apply(edits.merge_word(f"word{n}", "other" if n else None)),
    lambda p, n: p.apply(edits.set_vocabulary(p.state, ["a", "b", "c"][:n])),
    lambda p, n: p.apply(edits.separate([n])),
    lambda p, n: p.apply(name_cluster(p.state, f"Name {n}", range(n + 1), list(p.state.cluster_names)[:1])),
    lambda p, n: p.apply(decide(p.state, range(n + 1), "bulk", category=f"<b>{n}")),
    lambda p, n: p.apply(decide(p.state, [n], note="ü" * n)),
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


def test_later_records_are_new_and_leave_the_work_in_place(path):
    with closing(Project.open(path)) as project:
        assert project.state.first_new == 5
        project.apply(project.prepare([imported(2), imported(1)]))
        assert (project.state.first_new, len(project.state.records)) == (5, 8)
        assert decided(project.state)[1].verdict == "include"


def test_an_invalid_setting_changes_nothing(path):
    with closing(Project.open(path)) as project:
        with pytest.raises(KldError, match="amount of terms"):
            project.apply(edits.set_settings(terms="many"))
        assert project.undo_label == "Decide a record"
