from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.triage.start import column_values, from_column, from_examples
from kldgui.presenters.triage.log import describe
from tests.reviews import decided, project_of, records, screen


def started(project, way, *arguments):
    edit, told = way(Analysis(project.state), *arguments)
    project.apply(edit)
    return {record: describe(one) for record, one in decided(project.state).items()}, told


def with_column(values):
    names = ("abstract", "kld_suggested", "screen")
    return [
        one._replace(names=names, values=(one.abstract, "yes", value))
        for one, value in zip(records(), values, strict=False)
    ]


def test_a_column_of_decisions_overrules_nothing():
    project = project_of(with_column(["Yes", "Yes", "No", "", "later"]))
    assert column_values(screen(project, [1])) == {"screen": [("Yes", 2), ("No", 1), ("later", 1)]}
    made, told = started(project, from_column, "screen", {"Yes": "include", "No": "exclude"})
    assert made == {
        0: "include (from the column “screen”)",
        1: "conflict: exclude against include (from the column “screen”)",
        2: "exclude (from the column “screen”)",
    }
    assert told.startswith("New decisions from the column “screen”: 2. In conflict")


def test_a_column_of_categories():
    project = project_of(with_column(["a", "b", ""]))
    assert started(project, from_column, "screen", None)[0] == {0: "a (imported)", 1: "b (imported)"}
    assert list(project.state.categories) == ["a", "b"]


def test_examples_by_id_doi_and_title():
    made = records(6)
    made[4] = made[4]._replace(doi="10.1000/abc")
    found, told = started(
        project_of(made), from_examples, f"r0\n\nhttps://doi.org/10.1000/ABC\n{made[2].title.upper()}.\nnone"
    )
    assert sorted(found) == [0, 2, 4]
    assert told.endswith("may have missed them: “none”.")
