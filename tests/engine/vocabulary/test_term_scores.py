from math import log, sqrt

import numpy as np
from hypothesis import given
from numpy.testing import assert_allclose

from kldgui.engine.vocabulary import term_scores
from kldgui.engine.vocabulary.term_scores import kl_contribution, transition_scores, transition_standing
from tests.engine.dense_method import count_tables, sparse_counts, topical_counts


def test_a_transition_point_worked_on_paper():
    # Three terms occur once, so TP = (√25 − 1) / 2 = 2.
    counts = sparse_counts([[1, 1, 1, 2, 5]])
    assert_allclose(transition_scores(counts), [1 / 2, 1 / 2, 1 / 2, 1, 1 / 4])
    assert_allclose(transition_standing(counts, np.ones(5, bool)), [0.8, 0.6, 0.4, 1, 0.2])


@given(count_tables())
def test_transition_scores_equal_the_naive_ones(table):
    expected = [
        1 / (abs((sqrt(8 * sum(row == 1) + 1) - 1) / 2 - tf) + 1) for row in table for tf in row if tf
    ]
    assert_allclose(transition_scores(sparse_counts(table)), expected)


def test_a_kl_contribution_worked_on_paper():
    # Each record's background is the other: (0.5, 2.5) / 3 and (3.5, 1.5) / 5.
    found = kl_contribution(sparse_counts([[3, 1], [0, 2]]))
    assert_allclose(found, [(3 / 4 - 1 / 6) * log(4.5), (1 - 0.3) * log(1 / 0.3)])


@given(count_tables())
def test_kl_contribution_equals_the_naive_one(table):
    expected = np.zeros(table.shape[1])
    for row in table:
        rest = table.sum(axis=0) - row + 0.5
        for term, (p, b) in enumerate(zip(row / row.sum(), rest / rest.sum(), strict=True)):
            expected[term] += (p - b) * log(p / b) if p > b else 0
    assert_allclose(kl_contribution(sparse_counts(table)), expected, atol=1e-12)


def test_slices_change_nothing(monkeypatch):
    counts, eligible = topical_counts(50, 3)[0], np.arange(400) % 3 > 0
    whole = kl_contribution(counts), transition_standing(counts, eligible)
    monkeypatch.setattr(term_scores, "_ENTRIES_A_SLICE", 100)
    assert_allclose((kl_contribution(counts), transition_standing(counts, eligible)), whole)
