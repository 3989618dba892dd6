import numpy as np

from kldgui.engine.neighbours.typicality import typicality
from tests.topics import as_counts, planted


def test_a_stray_from_another_topic_is_the_least_typical():
    counts, classes = planted(200)
    assert typicality(counts, np.r_[1, np.flatnonzero(classes == 0)]).argmin() == 0


def test_one_fitting_word_is_less_typical_than_several():
    scores = typicality(as_counts([[1, 0, 0, 0], [1, 1, 1, 0], [1, 1, 1, 0], [0, 0, 0, 9]]), np.arange(3))
    assert scores[0] < scores[1] == scores[2]


def test_a_record_alone_or_without_terms_scores_zero():
    counts = as_counts([[1, 2], [0, 0]])
    assert typicality(counts, np.array([0])).tolist() == [0]
    assert typicality(counts, np.array([1])).tolist() == [0]
    assert typicality(counts, np.array([], int)).tolist() == []
