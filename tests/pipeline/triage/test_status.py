import pytest

from kldgui.engine.classify.stopping import most_relevant
from kldgui.errors import KldError
from kldgui.formats.reading import Imported
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.triage.start import from_examples
from kldgui.pipeline.triage.status import check, draw_sample, outlook, set_aside, tally
from kldgui.presenters.triage.queue import queue
from kldgui.project.deciding import decide
from tests.reviews import project_of, records, screen


def sampled(size):
    """All 20 relevant records are found, and 10 others are excluded by an accepted suggestion."""
    project = project_of(records())
    screen(project, range(0, 60, 3))
    project.apply(draw_sample(screen(project, range(1, 30, 3), "accepted"), size)[0])
    return project, check(Analysis(project.state)).waiting


def test_the_counts_and_the_curve():
    made = records()
    made[0] = made[0]._replace(doi="10.1000/a")
    project = project_of([*made, made[0]])
    screen(project, [1, 3, 2, 4])
    screen(project, [5], "accepted")
    analysis = screen(project, [6], "bulk")
    assert (
        tally(analysis).summary
        == "1 included · 0 maybe · 3 excluded · 1 in bulk · 1 set aside · 54 undecided"
    )
    assert (tally(analysis).imported, tally(analysis).duplicates) == (61, 1)
    assert outlook(analysis).curve.tolist() == [0, 0, 1, 1, 1]


def test_the_sample_comes_from_all_that_nobody_read_and_gives_its_bound_once_read():
    project, drawn = sampled(25)
    assert {row % 3 for row in drawn} == {1, 2}
    assert queue(Analysis(project.state), "verdict", "sample").records == drawn.tolist()
    assert check(screen(project, drawn[:-1])).missed is None
    done = check(screen(project, drawn[-1:]))
    assert done.missed == most_relevant(40, 25, 0) == 2
    assert "at most 2 relevant records are still unread, so at least 90% have been found" in done.summary


def test_a_maybe_in_the_sample_counts_as_relevant():
    project, drawn = sampled(25)
    screen(project, drawn)
    project.apply(decide(project.state, drawn[:1], verdict="maybe"))
    assert check(Analysis(project.state)).missed == most_relevant(40, 25, 1) - 1


def test_records_added_after_the_draw_are_not_vouched_for():
    project, drawn = sampled(25)
    screen(project, drawn)
    project.apply(project.prepare([Imported("more.csv", "CSV", records(7, seed=1), ())]))
    assert check(Analysis(project.state)).missed == 2 + 7


@pytest.mark.parametrize("way", ["bulk", "accepted", "imported", "copied"])
def test_only_reading_counts_as_reading(way):
    project = project_of(records())
    screen(project, [0, 1])
    project.apply(decide(project.state, range(2, 50), way, verdict="exclude"))
    found = outlook(Analysis(project.state))
    assert (found.unread, found.trend) == (58, "1 included so far, 58 unread.")
    project.apply(draw_sample(Analysis(project.state), 58)[0])
    project.apply(decide(project.state, range(2, 60), way, verdict="exclude"))
    assert check(Analysis(project.state)).missed is None
    assert len(queue(Analysis(project.state), "verdict", "sample").records) == 58


def test_bulk_inclusions_are_not_found_but_known_records_are():
    project = project_of(records())
    screen(project, range(0, 30, 3), "bulk")
    project.apply(from_examples(Analysis(project.state), "r30\nr33")[0])
    found = outlook(Analysis(project.state))
    assert (found.found, found.unread, found.curve.tolist()) == (2, 58, [0])


def test_the_rest_is_set_aside_only_once_stopping_is_advised_and_stays_unread():
    project, drawn = sampled(25)
    with pytest.raises(KldError, match="too early"):
        set_aside(screen(project, drawn))
    project, drawn = sampled(32)
    edit, told = set_aside(screen(project, drawn))
    project.apply(edit)
    after = Analysis(project.state)
    assert (tally(after).undecided, tally(after).count(ways=["accepted"]), outlook(after).unread) == (0, 8, 8)
    assert "count as unread" in told


def test_a_second_look_is_no_new_find_on_the_curve():
    project = project_of(records())
    before = outlook(screen(project, [0, 1, 2, 4]))
    project.apply(decide(project.state, [0], verdict="maybe"))
    after = outlook(screen(project, [0]))
    assert after.curve.tolist() == before.curve.tolist() == [0, 1, 1, 1, 1]
    assert "None of the last 3 read was included" in after.trend
