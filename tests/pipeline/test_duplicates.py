"""What people say of duplicates holds through later files, exports and undo."""

import pytest

import kldgui
from kldgui.formats.reading import Imported
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.duplicates import works
from kldgui.pipeline.export import duplicate_columns, export_records
from kldgui.project import duplicates
from kldgui.project.file.opening import add_files, open_in_memory
from kldgui.project.project import Project

TITLE = "Barn owls hunt voles at night"
BARE, FULL = Record(title=TITLE), Record(title=TITLE, authors="Quill, A", year="2020", journal="Owl Notes")
ELSEWHERE, EELS = FULL._replace(journal="Vole Letters"), Record(title="Eels cross wet meadows")


def project_with(*records, project=None):
    add_files(project := project or Project(), [Imported("a.csv", "csv", list(records), ())])
    return project


def found(project):
    result = works(Analysis(project.state))
    return result.kept.tolist(), len(result.possible)


def exported(project, path):
    analysis = Analysis(project.state)
    export_records(analysis, path, duplicate_columns(analysis))
    return path


@pytest.mark.parametrize("ending", ["csv", "ris"])
def test_a_separated_record_finds_its_own_copy_in_a_later_file(tmp_path, ending):
    project = project_with(BARE, FULL)
    project.apply(duplicates.part(project.state, [1]))
    assert found(project_with(FULL, project=project)) == ([0, 1, 1], 0)
    assert found(open_in_memory([exported(project, tmp_path / f"a.{ending}")], {})) == ([0, 1, 1], 0)
    project.undo()
    project.undo()
    assert found(project) == ([0, 0], 0)


@pytest.mark.parametrize("ending", ["csv", "ris"])
def test_rulings_come_back_in_from_an_export(tmp_path, ending):
    project = project_with(FULL, ELSEWHERE, EELS, EELS)
    assert duplicate_columns(Analysis(project.state))["kld_possible_duplicate_of"] == ["", "1", "", ""]
    project.apply(duplicates.tell_apart(project.state, [(1, 0)]))
    project.apply(duplicates.prefer(3, [2, 3]))
    again = open_in_memory([exported(project, tmp_path / f"a.{ending}")], {})
    assert found(again) == found(project) == ([0, 1, 3, 3], 0)


def test_a_settled_doubt_leaves_a_second_export(tmp_path):
    again = open_in_memory([exported(project_with(FULL, ELSEWHERE), tmp_path / "a.ris")], {})
    again.apply(duplicates.join(again.state, [(1, 0)]))
    assert "kld_possible" not in exported(again, tmp_path / "b.ris").read_text("utf-8")


def test_no_join_undoes_another_and_parting_one_leaves_the_rest():
    project = project_with(*(Record(title=name) for name in ("Owls", "Eels", "Moss")))
    project.apply(duplicates.join(project.state, [(0, 1)]))
    project.apply(duplicates.join(project.state, [(0, 2)]))
    assert found(project)[0] == [0, 0, 0]
    project.apply(duplicates.part(project.state, [1]))
    assert found(project)[0] == [0, 1, 0]


def test_python_lists_the_pairs_with_their_reasons(tmp_path):
    lines = [
        "title,year,journal",
        *(f"{r.title},{r.year},{r.journal}" for r in (FULL, ELSEWHERE, EELS, EELS)),
    ]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    corpus = kldgui.read(tmp_path / "a.csv")
    assert corpus.duplicate_pairs() == [
        (2, 3, True, "Same title"),
        (0, 1, False, "Same title and year, but another journal"),
    ]
