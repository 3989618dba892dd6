import pytest

from kldgui.errors import KldError
from kldgui.pipeline.triage import simulation
from kldgui.presenters.triage.queue import queue
from tests.reviews import analysis_of, as_review, project_of, records, screen


def simulate(analysis, start):
    return simulation.simulate(analysis, start).order


def test_the_order_is_the_one_that_triage_shows():
    made = as_review(records(24, own=0.2))
    order, project = simulate(analysis_of(made), ["r3", "r4"]), project_of(made)
    screen(project, order[:1])
    for turn in range(2, 24):
        assert queue(screen(project, [order[turn - 1]]), "verdict", "likely").records[0] == order[turn]


def test_labels_that_were_not_yet_shown_change_nothing():
    made = as_review(records(own=0.2))
    order = simulate(analysis_of(made), ["r0", "r1"])
    for number in order[20:]:
        made[number] = made[number]._replace(category=str(1 - int(made[number].category)))
    assert simulate(analysis_of(made), ["r0", "r1"])[:21] == order[:21]


def test_a_duplicate_follows_the_copy_kept():
    made = as_review(records(12))
    made[5] = made[5]._replace(doi="10.1000/x")
    order = simulate(analysis_of([*made, made[5]._replace(id="again")]), ["r0", "again", "r5"])
    assert order[:3] == [0, 5, 12]
    assert sorted(order) == list(range(13))


@pytest.mark.parametrize("labels", [("0.0", "1.0"), ("No", "yes"), ("FALSE", "TRUE"), ("exclude", "include")])
def test_labels_count_however_they_are_written(labels):
    made = as_review(records(12))
    written = [record._replace(category=labels[int(record.category)]) for record in made]
    assert simulate(analysis_of(written), ["r0", "r1"]) == simulate(analysis_of(made), ["r0", "r1"])


def test_a_review_that_was_finished_in_triage_needs_no_labels():
    finished, labelled = screen(project_of(records(12)), range(12)), analysis_of(as_review(records(12)))
    assert simulate(finished, ["r0", "r1"]) == simulate(labelled, ["r0", "r1"])


@pytest.mark.parametrize(
    ("label", "start", "message"),
    [
        ("", ["r0"], "r2 has no label"),
        ("maybe", ["r0"], "the label “maybe”"),
        ("1", ["z"], "the id “z”"),
        ("1", [], "no record to start"),
    ],
)
def test_errors(label, start, message):
    made = as_review(records(6))
    made[2] = made[2]._replace(category=label)
    with pytest.raises(KldError, match=message):
        simulate(analysis_of(made), start)
