import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

from kldgui.engine.measures.vectors import Space, epsilon_limit, shared_limit, sum_groups
from kldgui.errors import KldError
from tests.engine.dense_method import backed_off, count_tables, sparse_counts

COUNTS = sparse_counts([[3, 1, 0, 0], [0, 1, 1, 0]])


def test_a_vector_worked_on_paper():
    vector = Space.of(COUNTS, 0.05).vector(COUNTS[[0]])
    assert vector.beta == pytest.approx(0.9)
    assert_allclose(vector.probabilities, [0.675, 0.225, 0.05, 0.05])
    assert vector.seen.tolist() == [True, True, False, False]


def test_the_default_epsilon_follows_the_tokens_or_the_terms():
    assert Space.of(COUNTS).epsilon == pytest.approx(0.1 / 6)
    assert Space.of(sparse_counts([[1] + [0] * 9])).epsilon == pytest.approx(0.1 / 10)


def test_idf_is_zero_for_a_term_in_every_record_or_in_none():
    assert_allclose(Space.of(COUNTS).idf, [np.log(2), 0, np.log(2), 0])


def test_a_text_without_terms_is_the_empty_document():
    vector = Space.of(COUNTS, 0.05).vector(sparse_counts([[0, 0, 0, 0]]))
    assert_array_equal(vector.probabilities, [0.05] * 4)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (2, 2)])
def test_a_collection_without_terms_has_a_space(shape):
    counts = sparse_counts(np.zeros(shape))
    assert Space.of(counts).probabilities(counts).nnz == 0


@given(count_tables())
def test_records_and_the_whole_collection_meet_the_conditions_by_default(table):
    space = Space.of(sparse_counts(table))
    for row in [*table, table.sum(axis=0)]:
        vector = space.vector(sparse_counts([row]))
        assert_allclose(vector.probabilities, backed_off(row, space.epsilon))
        assert vector.probabilities.sum() == pytest.approx(1)
        assert vector.beta > 0
        assert vector.probabilities[vector.seen].min() > space.epsilon


@given(count_tables())
def test_the_limit_is_where_a_seen_term_falls_to_epsilon(table):
    limit = epsilon_limit(sparse_counts(table))
    assert min(backed_off(row, limit)[row > 0].min() for row in table) == pytest.approx(limit)


@pytest.mark.parametrize("epsilon", [0, -1, 1 / 6, 0.5, 5e-324, np.nan, np.inf])
def test_an_epsilon_that_breaks_the_conditions_is_refused_with_the_range(epsilon):
    with pytest.raises(KldError, match=r"choose one below 0\.\d\d?\d?,"):
        Space.of(COUNTS, epsilon)


@given(count_tables())
def test_the_shared_limit_serves_any_group_of_rows(table):
    groups = np.vstack([table, np.cumsum(table, axis=0)])
    assert shared_limit(sparse_counts(table)) <= epsilon_limit(sparse_counts(groups))


def test_a_given_epsilon_is_checked_against_longer_texts_too():
    book = sparse_counts([[9999, 1, 0, 0]])
    with pytest.raises(KldError, match="too large"):
        Space.of(COUNTS, 0.1).vector(book)
    assert Space.of(COUNTS).vector(book).probabilities.sum() == pytest.approx(1)


def test_groups_add_up_their_rows_and_skip_those_set_aside():
    counts = sparse_counts([[0, 0, 1], [5, 5, 5], [2, 0, 1], [0, 3, 0]])
    groups = sum_groups(counts, np.array([2, -1, 2, 0]), 3)
    assert groups.toarray().tolist() == [[0, 3, 0], [0, 0, 0], [2, 0, 2]]
    assert (groups.dtype, groups.indices.dtype, groups.indices.tolist()) == (np.float32, np.int32, [1, 0, 2])
