import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from kldgui.engine.vocabulary import term_strength as module
from kldgui.engine.vocabulary.term_strength import term_strength
from tests.engine.dense_method import count_tables, sparse_counts, tf_idf, topical_counts


def naive_strength(table, threshold=None):
    vectors = np.array([tf_idf(row, table) for row in table])
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -1)
    if threshold is None:
        threshold = np.median(-np.sort(-cosines, axis=1)[:, min(10, len(table) - 1) - 1])
    first, second = np.nonzero(cosines >= threshold - 1e-9)
    holds = table > 0
    return (holds[first] & holds[second]).sum(axis=0) / np.maximum(holds[first].sum(axis=0), 1)


def test_a_strength_worked_on_paper():
    # The first three records make six ordered pairs. Term 1 is in the first of four, and in both of two.
    counts = sparse_counts([[9, 1, 0, 0], [9, 1, 0, 0], [9, 0, 1, 0], [0, 0, 1, 9]])
    assert_allclose(term_strength(counts, threshold=0.5), [1, 0.5, 0, 0])


@given(count_tables(most_rows=40))
def test_strength_equals_the_naive_one(table):
    assert_allclose(term_strength(sparse_counts(table)), naive_strength(table))
    assert_allclose(term_strength(sparse_counts(table), 0.6), naive_strength(table, 0.6))


def test_leaving_common_terms_out_of_the_index_loses_no_pair(monkeypatch):
    counts, _ = topical_counts(300, 5)
    monkeypatch.setattr(module, "_STEPS_A_SLICE", 50_000)
    assert_allclose(term_strength(counts), naive_strength(counts.toarray().astype(float)))


def test_lots_and_a_sampled_threshold_estimate_the_same_strengths(monkeypatch):
    counts, _ = topical_counts(900, 5)
    exact = term_strength(counts)
    monkeypatch.setattr(module, "THRESHOLD_PAIRS", 1)
    monkeypatch.setattr(module, "STEP_BUDGET", 500_000)
    estimate = term_strength(counts)
    frequent = (counts > 0).sum(axis=0) >= 40
    assert 0 < np.abs(estimate - exact)[frequent].mean() < 0.05


@pytest.mark.parametrize("rows", [[[0, 0]], [[1, 2]], [[1, 2], [0, 0]]])
def test_without_a_pair_nothing_is_strong(rows):
    assert term_strength(sparse_counts(rows)).tolist() == [0, 0]
