import numpy as np
import pytest

from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.stages import terms
from kldgui.pipeline.triage.screening import query_terms, relevance, screener, screening_evidence
from kldgui.presenters.triage.advice import grounds
from kldgui.presenters.triage.queue import queue
from kldgui.project.review import Review, set_review
from tests.reviews import analysis_of, project_of, records, screen


def reviewing(title, criteria=""):
    project = project_of(records())
    project.apply(set_review(project.state, Review(title, criteria)))
    return Analysis(project.state)


def test_the_title_ranks_before_any_decision_and_is_explained():
    analysis = reviewing("Comets, planets and their orbits")
    found = queue(analysis, "verdict", "likely")
    assert ({record % 3 for record in found.records[:8]}, found.remark) == ({2}, "")
    why = grounds(analysis, "verdict", found.records[0])
    assert why.words[0][0] in ("comet", "planet", "orbit")
    assert why.reasons.score == pytest.approx(relevance(analysis)[found.records[0]], abs=1e-5)


@pytest.mark.parametrize(
    "criteria",
    [
        "Include: honey and wax. Exclude: ships' cargo; anchors.",
        "Inclusion criteria\n- honey\n- wax\nExclusion criteria:\n- cargo\n- anchors",
        "Exclude\ncargo\n\nanchors\nInclude\nhoney, wax",
        "Honey, but not cargo. Anchors are excluded. Wax.",
    ],
)
def test_what_the_criteria_rule_out_is_not_looked_for(criteria):
    analysis = reviewing("", criteria)
    assert {terms(analysis).labels[term] for term in query_terms(analysis)} == {"honey", "wax"}


@pytest.mark.parametrize("field", ["journal", "kind", "subjects"])
def test_details_tell_what_the_words_do_not_and_the_parts_add_up(field):
    made = [one._replace(**{field: f"Name {n % 3}"}) for n, one in enumerate(records(own=0))]
    analysis, plain = screen(project_of(made), range(30)), screen(project_of(records(own=0)), range(30))
    lead, without = (relevance(one)[30::3].mean() - relevance(one)[31::3].mean() for one in (analysis, plain))
    assert lead > without + 0.2
    why = screener(analysis).explain(30)
    assert why.details > 0
    total = why.own_words + why.details + why.neighbours + why.intercept
    assert total == pytest.approx(relevance(analysis)[30], abs=1e-5)


def test_details_leave_the_words_in_proportion_across_blocks():
    made = records(4000)
    plain = screening_evidence(analysis_of(made)).features.words
    detailed = [
        one._replace(subjects="; ".join(f"S{n % k}" for k in range(2, 30))) for n, one in enumerate(made)
    ]
    words = screening_evidence(analysis_of(detailed)).features.words
    assert abs(words[:, : plain.shape[1]] * np.hypot(1, 0.3) - plain).max() < 1e-5
