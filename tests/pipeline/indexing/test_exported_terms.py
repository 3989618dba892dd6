"""Corrections of keywords and subjects go out in every format, and come back in."""

import pytest

from kldgui.formats.fields import original_fields
from kldgui.formats.reading import read_file
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.indexing.stages import verdicts
from kldgui.pipeline.subjects.headings import load_thesaurus
from kldgui.pipeline.subjects.indexer import SUBJECTS
from kldgui.presenters.exporting import Wanted, write_export
from kldgui.project.file.opening import add_files, open_in_memory
from kldgui.project.indexing import correct

RECORDS = """title,abstract
Varroa mites in hives,Varroa mites weaken the colonies of bees and spoil their honey in winter.
Honey from heather,Bees make a dark honey from heather when their colonies are strong.
Mites in winter,Treating hives against mites in winter saves colonies.
"""
SUBJECTS_JUDGED = {"Beekeeping, urban": True, "Varroa": True, "Mites": False}


def export(project, path):
    write_export(Analysis(project.state), path, Wanted())
    return path


def subjects_in(path):
    return [dict(original_fields(record)).get("kld_subjects") for record in read_file(path).records]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "bees.csv").write_text(RECORDS)
    (tmp_path / "headings.txt").write_text("Varroa\nMites\nHoney\nHeather\nBeekeeping, urban\n")
    project = open_in_memory([tmp_path / "bees.csv"], {})
    project.apply(load_thesaurus(tmp_path / "headings.txt"))
    project.apply(correct(project.state, "subjects", [0], SUBJECTS_JUDGED))
    project.apply(correct(project.state, "keywords", [1], {"ling": True, "bees": False}))
    return project


@pytest.mark.parametrize("ending", ["csv", "xlsx", "ris", "mrc", "xml"])
def test_corrections_come_back_and_can_be_taken_back(project, tmp_path, ending):
    first = export(project, tmp_path / f"first.{ending}")
    opened = open_in_memory([first], {})
    assert opened.state.subjects == {0: SUBJECTS_JUDGED}
    assert opened.state.keywords == {1: {"ling": True, "bees": False}}
    # Without the thesaurus, its suggestions pass through as they are.
    assert "Heather" in subjects_in(first)[1]
    assert subjects_in(export(opened, tmp_path / f"second.{ending}")) == subjects_in(first)

    opened.apply(correct(opened.state, "keywords", [1], {"ling": None, "bees": None}))
    assert not open_in_memory([export(opened, tmp_path / f"third.{ending}")], {}).state.keywords


def test_ris_has_a_keyword_for_each_subject_and_none_for_a_rejected_one(project, tmp_path):
    lines = export(project, tmp_path / "out.ris").read_text().split("ER  -")[0].splitlines()
    assert {"KW  - kld_subjects: Varroa", "KW  - kld_subjects: Beekeeping, urban"} <= set(lines)
    assert "KW  - kld_subjects: Mites" not in lines
    assert "N1  - kld_rejected_subjects: Mites" in lines


def test_an_older_export_does_not_overrule_the_project(project, tmp_path):
    older = export(project, tmp_path / "older.csv")
    project.apply(correct(project.state, "subjects", [0], {"Mites": True}))
    add_files(project, [read_file(older)])
    assert [own["Mites"] for own in verdicts(Analysis(project.state), SUBJECTS).values()] == [True]
