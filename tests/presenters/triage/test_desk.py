from kldgui.pipeline.analysis import Analysis
from kldgui.presenters.triage.desk import Desk
from kldgui.presenters.triage.queue import queue
from tests.reviews import project_of, records, screen


def at_work():
    project = project_of(records(9))
    desk = Desk(project.state)
    assert desk.upcoming(stale=False) is None
    desk.queue = queue(Analysis(project.state), "verdict", "likely")
    return project, desk


def test_only_the_record_drawn_can_be_decided():
    _, desk = at_work()
    desk.drawn = 0
    assert not desk.is_ready(0)
    desk.moving_on = False
    assert (desk.is_ready(0), desk.is_ready(1)) == (True, False)


def test_a_stale_queue_passes_over_what_was_decided_or_skipped_since():
    project, desk = at_work()
    project.apply(desk.decide(0, verdict="include"))
    desk.follow(project.state)
    desk.skip(1)
    assert desk.upcoming(stale=True) == 2
    desk.follow(screen(project, range(2, 9)).snapshot)
    assert desk.upcoming(stale=True) is None


def test_undo_leads_back_and_a_change_made_elsewhere_leads_on():
    project, desk = at_work()
    project.apply(desk.decide(4, verdict="maybe"))
    assert desk.follow(project.state) is None
    assert desk.caption(4).startswith("Decided: maybe")
    assert desk.follow(screen(project, [7]).snapshot) == -1
    project.undo()
    project.undo()
    assert desk.follow(project.state) == 4
