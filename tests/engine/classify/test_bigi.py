from math import log

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from kldgui.engine.classify.bigi import METHODS, category_distances, nearest_categories
from kldgui.engine.measures.vectors import Space, sum_groups
from kldgui.errors import KldError
from tests.engine.dense_method import backed_off, cosine, count_tables, sparse_counts, tf_idf, topical_counts


def test_bigis_ratio_worked_on_paper():
    # With ε = 0.1: c = (0.6, 0.2, 0.1, 0.1) and d = (0.1, 0.4, 0.4, 0.1).
    category, text = sparse_counts([[3, 1, 0, 0]]), sparse_counts([[0, 1, 1, 0]])
    ratio = (0.5 * log(6) + 0.2 * log(2) + 0.3 * log(4)) / (0.5 * log(6) + 0.1 * log(2))
    assert_allclose(category_distances(Space.of(category, 0.1), category, text, "bigi"), [[ratio]])


@given(count_tables(least_rows=3))
def test_both_categorisers_equal_the_dense_ones(table):
    counts, classes = sparse_counts(table), np.arange(len(table)) % 3
    space, groups = Space.of(counts), sum_groups(counts, classes, 3)
    bigi, baseline = (category_distances(space, groups, counts, method) for method in METHODS)
    for category in range(3):
        members = table[classes == category]
        c, d = backed_off(members.sum(axis=0), space.epsilon), backed_off(table[0], space.epsilon)
        to_empty = np.sum((c - space.epsilon) * np.log(c / space.epsilon))
        assert bigi[0, category] == pytest.approx(np.sum((c - d) * np.log(c / d)) / to_empty, abs=1e-10)
        if (summed := sum(tf_idf(row, table) for row in members)).any():
            expected = 1 - cosine(summed, tf_idf(table[0], table))
            assert baseline[0, category] == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("method", METHODS)
def test_new_texts_find_their_topic(method):
    counts, classes = topical_counts(200, 4)
    known = counts[:100]
    matrix = category_distances(Space.of(known), sum_groups(known, classes[:100], 4), counts[100:], method)
    assert np.mean(nearest_categories(matrix) == classes[100:]) > 0.95


@pytest.mark.parametrize("method", METHODS)
def test_what_has_no_terms_neither_chooses_nor_is_chosen(method):
    counts = sparse_counts([[0, 0], [1, 0], [0, 1]])
    matrix = category_distances(Space.of(counts), counts, counts, method)
    assert nearest_categories(matrix).tolist() == [-1, 1, 2]
    assert nearest_categories(matrix[:, :0]).tolist() == [-1, -1, -1]


def test_an_unknown_categoriser_is_named():
    counts = sparse_counts([[1]])
    with pytest.raises(KldError, match="bayes"):
        category_distances(Space.of(counts), counts, counts, "bayes")
