import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.classify.screening import fit_screener, replay, training_size
from kldgui.pipeline.triage.screening import screening_evidence
from tests import reviews


@given(st.integers(0, 20_000), st.floats(0, 1))
def test_every_inclusion_is_learnt_and_few_exclusions_wait(count, place):
    relevant = np.arange(count) == int(place * count)
    length = training_size(relevant)
    assert not relevant[length:].any()
    assert count - length <= (count // 200 if count >= 400 else 0)


def test_one_included_record_is_enough_to_rank():
    evidence = screening_evidence(reviews.analysis_of(reviews.records(300)))
    scores = fit_screener(evidence, np.array([0]), np.array([True])).scores()
    assert (np.argsort(-scores)[:20] % 3 == 0).all()


def test_a_label_is_asked_for_only_after_its_row_was_shown():
    evidence, shown = screening_evidence(reviews.analysis_of(reviews.records())), []

    def is_relevant(row):
        assert row == shown[-1]
        return row % 3 == 0

    for row in replay(evidence, [3, 4], is_relevant):
        shown += [row]
    assert shown[:2] == [3, 4]
    assert sorted(shown) == list(range(60))
    assert sum(row % 3 == 0 for row in shown[:23]) == 20
