"""No decision is lost, invented or overruled, in the sequences that users make."""

import numpy as np
import pytest

from kldgui.errors import KldError
from kldgui.formats.reading import Imported
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.export import decision_columns, duplicate_columns, export_records
from kldgui.pipeline.merging import from_earlier
from kldgui.pipeline.triage.bulk import decide_together
from kldgui.pipeline.triage.start import from_examples
from kldgui.presenters.triage.log import describe
from kldgui.presenters.triage.queue import queue
from kldgui.project import duplicates, edits
from kldgui.project.deciding import decide
from kldgui.project.edits import Change, Edit
from kldgui.project.file.opening import add_files, open_in_memory
from tests.reviews import decided, project_of, records, screen

MADE = [one._replace(doi=f"10.1000/{n}") for n, one in enumerate(records(40))]
ENDINGS = ["csv", "xlsx", "ris"]


def read(project, record, **values):
    project.apply(
        decide(project.state, [record], copies=collection(Analysis(project.state)).duplicates, **values)
    )


def add(project, *made):
    add_files(project, [Imported("more.csv", "csv", made, ())])


def do(project, make, *arguments):
    edit, told = make(Analysis(project.state), *arguments)
    project.apply(edit)
    return told


def named(project, screener):
    project.apply(Edit("Name", [Change("review", ["screener"], screener)]))
    return project


def written(project, path):
    if path.suffix == ".kldgui":
        project.save_as(path)
        project.close()
    else:
        export_records(analysis := Analysis(project.state), path, duplicate_columns(analysis))
    return path


@pytest.mark.parametrize("change", [{"category": "Later"}, {"verdict": "maybe"}, {"note": "Again"}])
def test_one_field_changes_no_other_whichever_copy_is_read(change):
    project = project_of([MADE[0]._replace(abstract="")])
    read(project, 0, verdict="include", category="First", note="Mine")
    add(project, MADE[0])
    before = decided(project.state)[1]
    read(project, 1, **change)
    assert before[:3] == ("include", "First", "Mine")
    assert decided(project.state)[0][:3] == before._replace(**change)[:3]


def test_a_separated_copy_keeps_only_what_it_was_given_itself():
    project = project_of([MADE[0]] * 3)
    read(project, 1, verdict="include")
    read(project, 0, verdict="exclude")
    project.apply(edits.separate([1, 2]))
    assert {record: one.verdict for record, one in decided(project.state).items()} == {
        0: "exclude",
        1: "include",
    }


@pytest.mark.parametrize("ending", [*ENDINGS, "kldgui"])
def test_a_branch_spares_what_was_read_known_or_carried_over(tmp_path, ending):
    old, project = project_of(MADE), project_of(MADE)
    screen(old, [0])
    screen(old, [3], "bulk")
    do(project, from_earlier, written(old, tmp_path / f"old.{ending}"))
    do(project, from_examples, "r6")
    screen(project, [9])
    screen(project, [12], "bulk")
    told = do(project, decide_together, np.arange(20), {"verdict": "exclude"})
    assert [n for n, one in decided(project.state).items() if one.verdict == "include"] == [0, 3, 6, 9]
    assert "changed: 16. Left as they are: 4" in told
    assert "replaced: 1" in told
    do(project, decide_together, np.arange(20), {"verdict": ""})
    do(project, decide_together, np.arange(20), {"verdict": ""}, "imported")
    assert list(decided(project.state)) == [9]


def test_verdicts_that_a_third_record_links_are_a_conflict_until_it_is_settled():
    one, other = MADE[0]._replace(abstract=""), MADE[0]._replace(title="", doi="", pmid="7")
    project = project_of([*MADE[1:9], one, other])
    read(project, 8, verdict="include")
    read(project, 9, verdict="exclude")
    add(project, MADE[0]._replace(pmid="7"))
    assert describe(decided(project.state)[10]) == "conflict: include against exclude"
    assert queue(Analysis(project.state), "verdict", "likely").records[0] == 9
    do(project, decide_together, np.arange(11), {"verdict": "exclude"})
    assert decision_columns(Analysis(project.state))["kld_decision"][8:] == ["conflict"] * 3
    read(project, 9, verdict="include")
    assert describe(decided(project.state)[10]) == "include (settled)"


@pytest.mark.parametrize("ending", [*ENDINGS, "kldgui"])
def test_opposing_verdicts_from_elsewhere_are_conflicts_and_their_notes_stay_theirs(tmp_path, ending):
    theirs, project = project_of(MADE), project_of(MADE[:39])
    theirs.apply(decide(theirs.state, range(40), verdict="exclude", note="No"))
    project.apply(decide(project.state, range(10), verdict="include"))
    project.apply(decide(project.state, range(10, 19), verdict="exclude"))
    path = written(theirs, tmp_path / f"kim.{ending}")
    assert do(project, from_earlier, path) == (
        f"New decisions from {path.name}: 20. The same as here: 9. "
        "In conflict with a verdict here, for you to settle in Triage: 10. Not among these records: 1."
    )
    read(project, 0, verdict="include", note="Yes")
    found = decided(project.state)
    assert [found[n][:3:2] for n in (0, 1, 10, 20)] == [
        ("include", f"{path.name}: No | Yes"),
        ("conflict", f"{path.name}: No"),
        ("exclude", f"{path.name}: No"),
        ("exclude", "No"),
    ]
    assert from_earlier(Analysis(project.state), path)[0].changes == []


def test_a_named_screener_is_opposed_and_never_replaced_but_may_change_their_mind(tmp_path):
    bob, ann = named(project_of(MADE), "Bob"), named(project_of(MADE), "Ann")
    bob.apply(decide(bob.state, [0, 1], verdict="exclude"))
    bob.save_as(tmp_path / "bob.kldgui")
    bob.save_as(tmp_path / "later.kldgui")
    do(ann, from_earlier, tmp_path / "bob.kldgui")
    read(ann, 0, verdict="include")
    read(bob, 1, verdict="maybe")
    bob.close()
    do(ann, from_earlier, tmp_path / "later.kldgui")
    assert [describe(one) for one in decided(ann.state).values()] == [
        "conflict: exclude (Bob) against include (Ann)",
        "maybe (Bob)",
    ]


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_export_opens_with_all_that_was_decided(tmp_path, ending):
    project = named(project_of([*MADE[:8], MADE[0], MADE[1]]), "Ann; Lee: (x)")
    read(project, 0, verdict="include", category="R&D; other", note="=1+1; ask Kim")
    read(project, 1, verdict="exclude", reason="Wrong design")
    read(project, 2, verdict="include")
    read(named(project, ""), 3, verdict="exclude")
    project.apply(duplicates.join(project.state, [(2, 3)]))
    project.apply(edits.separate([9]))
    screen(project, [4], "bulk")
    screen(project, [5], "accepted")
    again = open_in_memory([written(project, tmp_path / f"out.{ending}")], {})
    assert decision_columns(Analysis(again.state)) == decision_columns(Analysis(project.state))
    assert 8 not in again.state.judgements
    read(again, 6, verdict="maybe")
    read(again, 1, verdict="")
    last = decided(open_in_memory([written(again, tmp_path / f"again.{ending}")], {}).state)
    assert [last[n].verdict for n in (0, 2, 4, 6)] == ["include", "conflict", "exclude", "maybe"]


def test_a_decision_typed_over_or_cleared_does_not_come_back(tmp_path):
    project = named(project_of(MADE[:2]), "Ann")
    read(project, 0, verdict="include")
    path = written(project, tmp_path / "out.csv")
    path.write_text(path.read_text("utf-8").replace(",include,", ",No,"), "utf-8")
    again = open_in_memory([path], {})
    assert describe(decided(again.state)[0]) == "exclude (from out.csv)"
    read(again, 0, verdict="")
    assert not open_in_memory([written(again, tmp_path / "again.csv")], {}).state.judgements


def test_a_clock_that_stands_or_goes_back_loses_nothing(monkeypatch):
    project = project_of(MADE[:1])
    for now, verdict in [(9, "include"), (9, "exclude"), (2, "maybe")]:
        monkeypatch.setattr("time.time", lambda now=now: now)
        read(project, 0, verdict=verdict)
        assert decided(project.state)[0].verdict == verdict


def test_a_file_without_decisions_says_so(tmp_path):
    with pytest.raises(KldError, match=r"out\.csv holds no decisions"):
        from_earlier(Analysis(project_of(MADE).state), written(project_of(MADE), tmp_path / "out.csv"))
