import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.neighbours.search import Effort, search
from tests.topics import as_counts, planted, scattered

EVERYTHING = Effort(terms=1000, postings=1000, candidates=1000)


def naive_similarities(counts, own_share):
    """1 − Jeffreys / (both distances to the empty document), on the dense mixtures."""
    dense = counts.toarray().astype(float)
    dense = dense[:, dense.any(axis=0)]
    empty = (1 - own_share) * dense.sum(axis=0) / max(dense.sum(), 1)
    mixed = own_share * dense / np.maximum(dense.sum(axis=1, keepdims=True), 1) + empty

    def jeffreys(p, q):
        return ((p - q) * np.log(p / q)).sum(axis=-1)

    to_empty = jeffreys(mixed, empty)
    similarities = 1 - jeffreys(mixed[:, None], mixed) / np.maximum(to_empty[:, None] + to_empty, 1e-30)
    similarities[dense @ dense.T == 0] = 0
    np.fill_diagonal(similarities, 0)
    return similarities


@given(st.integers(3, 40), st.integers(1, 12), st.integers(0, 1000), st.sampled_from([0.1, 0.5]))
def test_a_full_search_equals_the_definition(records, terms, seed, own_share):
    counts = scattered(records, terms, seed)
    indices, similarities = search(counts, own_share, 3, EVERYTHING)
    expected = naive_similarities(counts, own_share)
    np.testing.assert_allclose(similarities, -np.sort(-expected)[:, :3], atol=1e-5)
    found = indices >= 0
    np.testing.assert_array_equal(found, similarities > 0)
    np.testing.assert_allclose(
        np.take_along_axis(expected, indices, 1)[found], similarities[found], atol=1e-5
    )


def test_a_pruned_search_finds_most_nearest_records_and_measures_them_exactly():
    counts, _ = planted(200)
    indices, similarities = search(counts, 0.5, 5, Effort(terms=18, postings=15, candidates=20))
    expected = naive_similarities(counts, 0.5)
    assert np.mean(indices[:, 0] == expected.argmax(axis=1)) > 0.8
    np.testing.assert_allclose(np.take_along_axis(expected, indices, 1), similarities, atol=1e-5)


def test_terms_that_no_other_record_holds_do_not_crowd_out_a_shared_one():
    counts = as_counts(np.c_[np.repeat(np.eye(2), 50, axis=1) * 5, [1, 1]])
    assert search(counts, 0.5, 1, Effort(3, 3, 3))[0].tolist() == [[1], [0]]


def test_many_equal_records_all_get_neighbours():
    indices, similarities = search(as_counts(np.ones((500, 4))), 0.5, 5, Effort(2, 10, 8))
    assert (indices >= 0).all()
    assert (indices != np.arange(500)[:, None]).all()
    np.testing.assert_allclose(similarities, 1, atol=1e-6)
