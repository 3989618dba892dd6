import pytest

from kldgui.errors import KldError
from kldgui.project import edits
from kldgui.project.analysis import Analysis
from kldgui.project.export import decision_columns, export_records
from kldgui.project.opening import open_in_memory
from kldgui.project.triage.log import describe
from kldgui.project.triage.start import column_values, from_column, from_earlier, from_examples
from tests.reviews import project_of, records, screen


def started(project, way, *arguments):
    edit, told = way(Analysis(project.state), *arguments)
    project.apply(edit)
    return {record: describe(one) for record, one in project.state.decisions.items()}, told


def with_column(values):
    names = ("abstract", "kld_suggested", "screen")
    return [
        one._replace(names=names, values=(one.abstract, "yes", value))
        for one, value in zip(records(), values, strict=False)
    ]


def test_a_column_of_decisions_spares_what_is_decided():
    project = project_of(with_column(["Yes", "Yes", "No", "", "later"]))
    assert column_values(screen(project, [1])) == {"screen": [("Yes", 2), ("No", 1), ("later", 1)]}
    made, told = started(project, from_column, "screen", {"Yes": "include", "No": "exclude"})
    assert made == {0: "include (imported)", 1: "exclude", 2: "exclude (imported)"}
    assert "left as they are: 1" in told


def test_a_column_of_categories():
    project = project_of(with_column(["a", "b", ""]))
    assert started(project, from_column, "screen", None)[0] == {0: "a (imported)", 1: "b (imported)"}
    assert list(project.state.categories) == ["a", "b"]


@pytest.mark.parametrize("name", ["old.csv", "old.xlsx", "old.ris", "old.kldgui"])
def test_earlier_work_finds_its_records_and_a_suggestion_stays_one(tmp_path, name):
    made, path = records(6), tmp_path / name
    old = project_of(made)
    screen(old, [0, 1, 5])
    screen(old, [2], "accepted")
    old.apply(edits.decide(old.state, [0], "accepted", category="bees"))
    old.apply(edits.decide(old.state, [1], note="=see Kim"))
    if name.endswith("kldgui"):
        old.save_as(path)
        old.close()
    else:
        export_records(Analysis(old.state), path, decision_columns(Analysis(old.state)))
        assert (
            started(open_in_memory([path], {}), from_earlier, None)[0][2] == "exclude (accepted suggestion)"
        )
    new = project_of([one._replace(id="") for one in made[3::-1]])
    found, told = started(new, from_earlier, path)
    assert found == {
        3: "include (imported), bees (accepted suggestion)",
        2: "exclude (imported)",
        1: "exclude (accepted suggestion)",
    }
    assert new.state.decisions[2].note == "=see Kim"
    assert "Not among these records: 1" in told


def test_files_without_decisions_say_so():
    with pytest.raises(KldError, match="no decisions of kldgui in the open files"):
        from_earlier(Analysis(project_of(records(3)).state), None)


def test_examples_by_id_doi_and_title():
    made = records(6)
    made[4] = made[4]._replace(doi="10.1000/abc")
    found, told = started(
        project_of(made), from_examples, f"r0\n\nhttps://doi.org/10.1000/ABC\n{made[2].title.upper()}.\nnone"
    )
    assert sorted(found) == [0, 2, 4]
    assert "Not among these records: 1" in told
