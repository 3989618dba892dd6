from math import ceil, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from kldgui.engine.vocabulary.selection import SCORES, fixed_terms, rank_terms
from kldgui.errors import KldError
from tests.engine.dense_method import count_tables, sparse_counts

COUNTS = sparse_counts([[1, 0, 1, 0, 0], [1, 0, 1, 4, 0], [0, 0, 1, 1, 0], [0, 1, 0, 0, 0], [0, 0, 0, 0, 0]])


def select_terms(counts, *, amount, **ranking):
    return rank_terms(counts, **ranking).keep(counts, amount)


def test_document_frequency_worked_on_paper():
    found = select_terms(COUNTS, score="frequency", amount="2", min_records=1)
    assert found.scores.tolist() == [2, 1, 3, 2, 0]
    assert found.ranked.tolist() == [2, 3, 0, 1, 4]
    assert found.kept.tolist() == [2, 3]
    assert found.needed.tolist() == [1, 1, 1, 4, 6]


@pytest.mark.parametrize(
    ("amount", "kept"),
    [("all", [0, 2, 3]), ("99", [0, 2, 3]), ("34%", [2, 3]), ("0.1%", [2]), (" ALL ", [0, 2, 3])],
)
def test_amounts_count_among_the_terms_in_enough_records(amount, kept):
    found = select_terms(COUNTS, score="frequency", amount=amount, min_records=2)
    assert (found.kept.tolist(), found.eligible, found.needed[3]) == (kept, 3, 6)


@pytest.mark.parametrize("amount", ["", "0", "-3", "0%", "101%", "1.5", "many", "nan%", "9" * 5000])
def test_a_bad_amount_is_refused(amount):
    with pytest.raises(KldError, match="such as 40%"):
        select_terms(COUNTS, score="frequency", amount=amount, min_records=1)


def test_an_unknown_score_is_named():
    with pytest.raises(KldError, match="beauty"):
        select_terms(COUNTS, score="beauty", amount="all", min_records=1)


@pytest.mark.parametrize("score", SCORES)
@given(count_tables(), st.integers(1, 25), st.integers(1, 3))
def test_the_kept_terms_are_the_best_and_needed_foretells_empty_rows(score, table, amount, min_records):
    found = select_terms(sparse_counts(table), score=score, amount=str(amount), min_records=min_records)
    assert sorted(found.ranked) == list(range(table.shape[1]))
    assert (np.diff(found.scores[found.ranked[: found.eligible]]) <= 0).all()
    assert_array_equal(found.kept, np.sort(found.ranked[: min(amount, found.eligible)]))
    assert_array_equal(found.counts.toarray(), table[:, found.kept])
    assert_array_equal(found.needed <= len(found.kept), table[:, found.kept].any(axis=1))
    assert found.counts.has_sorted_indices


@given(count_tables(), st.sampled_from([10, 20, 25, 30, 50, 70, 90, 100]))
def test_the_transition_point_keeps_the_union_of_each_records_share(table, percent):
    df, union = (table > 0).sum(axis=0), set()
    for row in table:
        point = (sqrt(8 * sum(row == 1) + 1) - 1) / 2
        best = sorted((abs(point - row[term]), -df[term], term) for term in np.flatnonzero(row))
        union |= {term for *_, term in best[: ceil(percent * len(best) / 100)]}
    found = select_terms(sparse_counts(table), score="transition", amount=f"{percent}%", min_records=1)
    assert found.kept.tolist() == sorted(union)


@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (2, 2)])
def test_a_collection_without_terms_has_an_empty_vocabulary(score, shape):
    found = select_terms(sparse_counts(np.zeros(shape)), score=score, amount="40%", min_records=1)
    assert found.counts.shape == (shape[0], 0)


def test_a_predetermined_vocabulary_is_kept_whole():
    found = fixed_terms(COUNTS, np.array([4, 1, 0]))
    assert (found.kept.tolist(), found.ranked.tolist()) == ([0, 1, 4], [0, 1, 4, 2, 3])
    assert found.needed.tolist() == [1, 1, 6, 2, 6]
