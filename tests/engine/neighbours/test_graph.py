import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.neighbours.graph import find_neighbours
from tests.topics import as_counts, planted, scattered


def test_neighbours_share_a_topic():
    counts, classes = planted(400)
    neighbours = find_neighbours(counts)
    assert neighbours.indices.shape == (400, 24)
    assert np.mean(classes[neighbours.indices] == classes[:, None]) > 0.95
    assert (np.diff(neighbours.similarities) <= 0).all()


def test_terms_of_a_topic_weigh_more_than_terms_as_frequent_that_have_none():
    counts, _ = planted(400, topics=5)
    topicality = find_neighbours(counts).topicality
    assert topicality[:200].mean() > 1.5 * topicality[200:].mean()


@given(st.integers(0, 30), st.integers(1, 12), st.integers(0, 1000))
def test_the_walk_is_stochastic_and_can_go_back(records, terms, seed):
    walk = find_neighbours(scattered(records, terms, seed)).walk
    np.testing.assert_allclose(walk.sum(axis=1), 1, atol=1e-5)
    assert walk.has_sorted_indices
    np.testing.assert_array_equal(walk.toarray() > 0, walk.toarray().T > 0)


@pytest.mark.parametrize("shape", [(0, 0), (1, 0), (3, 0), (3, 5)])
def test_records_without_terms_have_no_neighbours(shape):
    neighbours = find_neighbours(as_counts(np.zeros(shape)))
    assert (neighbours.indices == -1).all()
    assert neighbours.outliers.tolist() == [True] * shape[0]


def test_a_record_from_another_field_is_the_outlier():
    dense = np.pad(planted(200)[0].toarray(), ((0, 1), (0, 20)))
    dense[-1, -25:] = 1
    assert np.flatnonzero(find_neighbours(as_counts(dense)).outliers).tolist() == [200]
