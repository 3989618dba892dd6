"""Projects of every released format open whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import kldgui
from kldgui.formats.record import Record
from kldgui.formats.thesauri.concept import Concept
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import parted_since_format_1
from kldgui.presenters.triage.log import describe
from kldgui.presenters.triage.queue import undecided
from kldgui.project import edits
from kldgui.project.edits import Change, Edit
from kldgui.project.file.migration import upgrade_edits
from kldgui.project.judgements import HERE, Judged, Judgement
from kldgui.project.project import Project
from kldgui.project.state import KeptBranch, Source
from kldgui.project.thesaurus import stored_concepts
from tests.formats.exporting import rows_of
from tests.project.made import contents, imported
from tests.reviews import decided, project_of, records


def frozen(version, folder, *log):
    """A frozen project file, whose edits after the sixth give way to these, if there are any."""
    with closing(sqlite3.connect(path := folder / "old.kldgui")) as db, db:
        db.executescript((Path(__file__).parent / f"format_{version}.sql").read_text("utf-8"))
        db.execute("DELETE FROM edits WHERE number >= 6 AND ?", [bool(log)])
        for number, changes in enumerate(log, 6):
            db.execute("REPLACE INTO edits VALUES (?, '\"Edit\"', ?, 0)", [number, json.dumps(changes)])
    return path


@pytest.mark.parametrize("version", [1, 2])
def test_a_frozen_file_opens(tmp_path, version):
    with closing(Project.open(frozen(version, tmp_path))) as project:
        state = project.state
    assert [record._replace(kind="") for record in state.records[:3]] == list(imported(3).records)
    assert state.records[0].kind == ("JOUR" if version == 1 else ""), "format 1 gains the later fields"
    assert state.records[1].values == ("Títle 1", "Text 1", "=1\0")
    assert decided(state)[1][:5] == ("include", "Bees", "check", "", "person")
    assert state.cluster_names[1] == ("Mites", (0, 1))
    assert (state.settings.clusters, state.ignored, state.merged) == (2, {"study": True}, {"apis": "bee"})
    assert state.sources[0].problems == ((3, "It has no title."),)
    assert project.redo_label == "Separate duplicates"


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(("name", "value"), [("gone", 3), ("linkage", "renamed"), ("terms", 7)])
def test_a_setting_that_is_no_more_gives_way_to_the_default(tmp_path, version, name, value):
    with closing(Project.open(frozen(version, tmp_path, [["options", [name], value]]))) as project:
        assert project.state.options == {"clusters": 2}


LATER_RECORD = Record(
    *("m1", "Hives", "On hives.", "Ng, A", "2001", "10.1000/a", "7", "Wax", "comb", "marcxml", (), (), ""),
    *("Apis", "3", "2", "1-9", "Article", "Bees", '[["001","",[["","m1"]]]]'),
)
LATER_TABLES = {
    "sources": (1, Source("b.xml", "marcxml", 1, (), 1, "/b.xml", "PubMed", "2026-03-31")),
    "thresholds": ("words grow", 0.5),
    "vocabulary": ("text", True),
    "highlights": ("mite", True),
    "separated": (0, [0, 3]),
    "joined": (2, 1),
    "distinct": (3, [1]),
    "preferred": (2, True),
    "removed": (0, True),
    "corrections": (3, {"year": "1999"}),
    "judgements": (
        3,
        Judged(
            [
                Judgement("verdict", "include", "bulk", 1.0, "Bo", "b.xml"),
                Judgement("verdict", "exclude", "settled", 2.0, "Ann", "", ((HERE, "Bo", 1.0),)),
                Judgement("reason", "Off topic", "person", 2.0, "Ann"),
            ]
        ),
    ),
    "renamed": ("Wax", "Beeswax"),
    "review": ("screener", "Ann"),
    "triage": ("sample", {"number": 1, "pool": [2, 3], "drawn": [3]}),
    "topics": (0, KeptBranch("Mites", -1, True, (1, 2, 3))),
    "keywords": (3, {"hives": False, "skep": True}),
    "subjects": (3, {"Honey": True}),
    "phrases": ("apis", "honey bee"),
    "headings": ("Bees", ""),
    "thesaurus": ("name", "bees.ttl"),
}
"""An entry of each table of format_2.sql that format_1.sql leaves empty, or that has gained fields."""
CONCEPTS = [Concept("urn:honey", {"en": ["Honey", "Mel"]}, ["urn:food"])]


def test_the_frozen_file_holds_every_table_and_every_field(tmp_path):
    state = Project.open(frozen(2, tmp_path), write=False).state
    assert [name for name, table in contents(state).items() if not table] == [], "add it to format_2.sql"
    assert {name: (key, getattr(state, name)[key]) for name, (key, _) in LATER_TABLES.items()} == LATER_TABLES
    assert state.records[3] == LATER_RECORD and all(LATER_RECORD[Record._fields.index("journal") :])
    assert stored_concepts(state.thesaurus) == CONCEPTS
    with pytest.warns(UserWarning, match="It has no title"):
        kldgui.read(tmp_path / "old.kldgui").write(tmp_path / "out.csv", "subjects")
    last = dict(zip(*rows_of(tmp_path / "out.csv")[::3], strict=True))
    wanted = {"year": "1999", "label": "Beeswax", "kld_decision": "exclude", "kld_subjects": "Honey"}
    assert wanted.items() <= last.items()


def test_every_table_is_stored(tmp_path):
    with closing(Project.open(frozen(2, tmp_path))) as project:
        project.save_as(tmp_path / "new.kldgui")
    assert contents(Project.open(project.path, write=False).state) == contents(project.state)


def upgraded(made, *log):
    """Each step of the log is a label, then records and their tuple of format 1 in turn."""
    first = Edit("Add", [Change("sources", [0], ["a.csv", "csv", len(made), [], 0])])
    old = [
        Edit(label, [Change("decisions", *pair) for pair in zip(rest[::2], rest[1::2], strict=True)])
        for label, *rest in log
    ]
    project = project_of(made)
    for edit in upgrade_edits([first, *old], 0, {0: made})[0]:
        project.apply(Edit(edit.label, [change for change in edit.changes if change.table != "sources"]))
    return project


def old(verdict="", category="", note="", by="person", time=1.0):
    return [verdict, category, note, by, time, "person"]


PAPER = records(1)[0]._replace(doi="10.1000/a")


def test_what_a_later_copy_hid_is_recovered_and_undo_still_works():
    project = upgraded(
        [PAPER, PAPER],
        ("Decide a record", [0], old("include", note="Mine")),
        ("Decide 2 records", [0], old("include", "Shelf", "Mine"), [1], old("", "Shelf", time=2.0)),
    )
    assert decided(project.state)[1][:5] == ("include", "Shelf", "Mine", "", "person")
    project.undo()
    assert decided(project.state)[1][:3] == ("include", "", "Mine")


def test_opposed_copies_are_a_conflict_unless_they_were_decided_together_since():
    steps = [("Decide a record", [0], old("include")), ("Decide a record", [1], old("exclude", time=2.0))]
    assert decided(upgraded([PAPER, PAPER], *steps).state)[0].verdict == "conflict"
    for value, verdicts in [(old("exclude", time=3.0), ["exclude"] * 2), (None, [])]:
        project = upgraded([PAPER, PAPER], *steps, ("Decide 2 records", [0, 1], value))
        assert [one.verdict for one in decided(project.state).values()] == verdicts


def test_a_copy_that_nobody_read_keeps_its_verdict_but_waits_once_it_is_separated():
    project = upgraded([PAPER._replace(abstract=""), PAPER], ("Decide 2 records", [0, 1], old("exclude")))
    project.apply(edits.separate([0]))
    assert [describe(decided(project.state)[n]) for n in (0, 1)] == [
        "exclude (copied from a duplicate)",
        "exclude",
    ]
    assert undecided(Analysis(project.state), "verdict").tolist() == [True, False]


def test_works_that_format_1_merged_keep_their_decisions_and_the_unread_one_is_named():
    made = [PAPER._replace(doi="", abstract="", authors=name) for name in ("Quill, A", "Tanaka, K")]
    project = upgraded(made, ("Decide 2 records", [0, 1], old("exclude")))
    assert [one.verdict for one in decided(project.state).values()] == ["exclude"] * 2
    assert parted_since_format_1(Analysis(project.state)) == [1]


def test_ways_and_the_decisions_of_an_opened_export_carry_over():
    made = records(4)
    made[3] = made[3]._replace(names=("kld_decision",), values=("maybe",))
    project = upgraded(
        made,
        ("Start from x.csv", [0], old("include", by="imported")),
        ("Decide 2 records", [1, 2], old("exclude", by="bulk")),
        ("Decide a record", [2], old("exclude", time=2.0)),
    )
    assert [describe(decided(project.state)[n]) for n in range(4)] == [
        "include (from x.csv)",
        "exclude (in bulk)",
        "exclude",
        "maybe (from a.csv)",
    ]


def test_a_file_that_the_release_wrote(shared, tmp_path):
    with closing(
        Project.open(Path(shutil.copyfile(shared / "cases/format_1.kldgui", tmp_path / "a.kldgui")))
    ) as project:
        found = decided(project.state)
    assert found[0][:3] == found[120][:3] == ("include", "Later shelf", "note 0 – Größe")
    assert sum(one.by == "bulk" for one in found.values()) == 8


@pytest.mark.parametrize(
    ("log", "style", "threshold"),
    [
        ([{"threshold": 0.05}], "specific", 0.05),
        ([{"threshold": 0.05}, {"threshold": None}], "authors", None),
        ([{"preset": "paper"}, {"threshold": 0.02}], "words", 0.02),
        ([{"preset": "paper"}, {"preset": "recommended", "threshold": None}], "authors", None),
    ],
)
def test_a_threshold_of_format_1_keeps_the_style_that_it_was_tuned_on(tmp_path, log, style, threshold):
    made = [[["options", [name], value] for name, value in options.items()] for options in log]
    with closing(Project.open(frozen(1, tmp_path, *made))) as project:
        assert (project.state.settings.keyword_style, project.state.settings.threshold) == (style, threshold)
