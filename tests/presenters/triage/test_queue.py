import numpy as np
import pytest

from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import categories
from kldgui.pipeline.suggestions import category_scores
from kldgui.pipeline.topics.clusters import clusters
from kldgui.pipeline.triage.screening import relevance
from kldgui.presenters.reading import reading_text
from kldgui.presenters.triage.advice import accept, advice, grounds, offer
from kldgui.presenters.triage.log import decision_listing, describe
from kldgui.presenters.triage.queue import category_names, queue, usual_job
from kldgui.project import edits
from kldgui.project.deciding import decide
from tests.reviews import (
    TOPICS,
    analysis_of,
    as_review,
    decided,
    labelled,
    project_of,
    records,
    screen,
    topic,
)


def test_before_any_decision_the_queue_is_in_file_order_and_says_why():
    found = queue(analysis_of(records()), "verdict", "likely", [1, 0])
    assert found.records == [*range(2, 60), 1, 0]
    assert "Nothing is decided yet" in found.remark


def test_the_three_orders():
    analysis = screen(project_of(records(), clusters=3), range(6))
    likely, uncertain, grouped = (
        queue(analysis, "verdict", order).records for order in ("likely", "uncertain", "cluster")
    )
    assert {record % 3 for record in likely[:18]} == {0}
    assert (np.diff(abs(relevance(analysis)[uncertain])) >= 0).all()
    assert (np.diff(clusters(analysis).labels[grouped]) >= 0).all()
    assert sorted(grouped) == list(range(6, 60))


def test_sorting_shows_the_surest_or_the_least_sure_first():
    made = labelled(records(), 9)
    made[40] = made[40]._replace(title="Hive galaxy", abstract="queen comet pollen orbit honey planet")
    analysis = analysis_of(made)
    assert queue(analysis, "category", "uncertain").records[0] == 40
    assert queue(analysis, "category", "likely").records[-1] == 40
    assert (usual_job(analysis), usual_job(analysis_of(as_review(made)))) == ("category", "verdict")


def test_a_new_category_comes_after_the_others():
    project = project_of(labelled(records(), 3))
    for record, name in [(5, "ants"), (6, "Stars")]:
        project.apply(decide(project.state, [record], category=name))
    assert category_names(Analysis(project.state)) == ["bees", "ships", "stars", "ants"]


@pytest.mark.parametrize("job", ["verdict", "category"])
def test_the_parts_shown_add_up_to_the_score_that_ranks(job):
    analysis = screen(project_of(labelled(records(), 9)), range(27))
    found = grounds(analysis, job, 30)
    score = relevance(analysis)[30] if job == "verdict" else category_scores(analysis)[30].max()
    shown = sum(part for _, part in found.words) + found.other_words
    assert shown + found.reasons.neighbours + found.reasons.intercept == pytest.approx(score, abs=1e-5)
    assert found.name == advice(analysis, job, 30).names[0] == {"verdict": "include", "category": "bees"}[job]
    text = reading_text(analysis.snapshot.records[30]).lower()
    strongest = max((mark for mark in found.marks if mark.tone == "good"), key=lambda mark: mark.strength)
    assert text[strongest.start : strongest.end] == found.words[0][0].lower()
    assert found.words[0][0].lower() in TOPICS["bees"]


def test_an_ignored_word_is_no_reason():
    project = project_of(records())
    word = grounds(screen(project, range(6)), "verdict", 30).words[0][0]
    project.apply(edits.ignore_word(word))
    assert word not in dict(grounds(Analysis(project.state), "verdict", 30).words)


def test_records_set_aside_teach_nothing():
    project = project_of(records(90))
    before = screen(project, range(60))
    after = screen(project, range(60, 70), "accepted")
    assert np.array_equal(relevance(after), relevance(before))
    assert queue(after, "verdict", "likely").waiting == 20


def test_accepting_categories_leaves_a_persons_verdicts_their_own():
    project = project_of(labelled(records(), 30))
    project.apply(accept(screen(project, [33]), 0.5)[0])
    assert describe(decided(project.state)[33]) == "include, bees (accepted suggestion)"
    assert all(decided(project.state)[number].category == topic(number) for number in range(30, 60))
    assert (categories(Analysis(project.state)).classes[30:] == -1).all()


def test_nothing_is_offered_in_bulk_before_it_can_be_tested():
    with pytest.raises(KldError, match="at least 10"):
        offer(Analysis(project_of(labelled(records(), 6)).state))


def test_decisions_are_found_by_kind_by_word_and_by_note():
    project = project_of(records())
    screen(project, range(6))
    screen(project, [9], "accepted")
    project.apply(decide(project.state, [4], note="Ask Kim"))
    analysis = Analysis(project.state)
    assert sorted(decision_listing(analysis, "include", "").items) == [0, 3, 9]
    assert decision_listing(analysis, "accepted", "").items.tolist() == [9]
    assert decision_listing(analysis, "all", "kim").items.tolist() == [4]
    assert decision_listing(analysis, "undecided", "r42").items.tolist() == [42]
