from math import log
from threading import Event

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform

from kldgui.engine.measures import divergence
from kldgui.engine.measures.divergence import (
    MEASURES,
    SYMMETRIC_MEASURES,
    distances,
    distances_to_empty,
    term_parts,
)
from kldgui.engine.measures.vectors import Space
from kldgui.errors import Cancelled, KldError
from kldgui.progress import Progress
from tests.engine.dense_method import FORMULAS, count_tables, dense_vectors, sparse_counts, topical_counts

# With ε = 0.1: P = (0.6, 0.2, 0.1, 0.1) and Q = (0.1, 0.4, 0.4, 0.1).
PAIR = sparse_counts([[3, 1, 0, 0], [0, 1, 1, 0]])
FORWARD = 0.6 * log(6) + 0.2 * log(1 / 2) + 0.1 * log(1 / 4)
BACKWARD = 0.1 * log(1 / 6) + 0.4 * log(2) + 0.4 * log(4)
TO_MIDDLE = 0.6 * log(12 / 7) + 0.2 * log(2 / 3) + 0.1 * log(2 / 5)
FROM_MIDDLE = 0.1 * log(2 / 7) + 0.4 * log(4 / 3) + 0.4 * log(8 / 5)


@pytest.mark.parametrize(
    ("measure", "forward", "backward"),
    [
        ("kl", FORWARD, BACKWARD),
        ("jeffreys", 0.5 * log(6) + 0.2 * log(2) + 0.3 * log(4), FORWARD + BACKWARD),
        ("jensen-shannon", (TO_MIDDLE + FROM_MIDDLE) / 2, (TO_MIDDLE + FROM_MIDDLE) / 2),
        ("max", FORWARD, FORWARD),
    ],
)
def test_a_pair_worked_on_paper(measure, forward, backward):
    assert_allclose(distances(Space.of(PAIR, 0.1), PAIR, PAIR, measure), [[0, forward], [backward, 0]])


def test_a_cosine_worked_on_paper():
    # Every term has the same idf, so the cosine is that of (3, 4, 0) and (0, 4, 3).
    counts = sparse_counts([[3, 4, 0], [0, 4, 3], [1, 0, 1]])
    assert distances(Space.of(counts), counts, counts, "cosine")[0, 1] == pytest.approx(1 - 16 / 25)


def test_the_distance_to_the_empty_document_worked_on_paper():
    assert_allclose(
        distances_to_empty(Space.of(PAIR, 0.1), PAIR), [0.5 * log(6) + 0.1 * log(2), 0.6 * log(4)]
    )


@pytest.mark.parametrize("measure", MEASURES)
@given(count_tables())
def test_the_identity_equals_the_dense_sum(measure, table):
    counts = sparse_counts(table)
    space = Space.of(counts)
    vectors = dense_vectors(table, measure, space.epsilon)
    expected = np.array([[FORMULAS[measure](p, q) for q in vectors] for p in vectors])
    assert_allclose(distances(space, counts, counts, measure), expected, atol=1e-10)
    assert_allclose(distances(space, counts[1:], counts[:2], measure), expected[1:, :2], atol=1e-10)


@pytest.mark.parametrize("measure", MEASURES)
@given(count_tables())
def test_equal_texts_are_exactly_zero_apart_and_none_less(measure, table):
    counts = sparse_counts(table)
    matrix = distances(Space.of(counts), counts, counts.copy(), measure)
    assert not matrix[(table[:, None] == table).all(axis=2)].any()
    assert not np.signbit(matrix).any()


@pytest.mark.parametrize("measure", MEASURES)
def test_a_book_is_exactly_zero_from_itself(measure):
    counts = sparse_counts(np.random.default_rng(0).zipf(1.7, (3, 60_000)) % 5000 - 1).maximum(0)
    assert not np.diag(distances(Space.of(counts), counts, counts, measure)).any()


@pytest.mark.parametrize("measure", SYMMETRIC_MEASURES)
def test_many_slices_give_the_same_symmetric_matrix(measure, monkeypatch):
    counts, _ = topical_counts(60, 3)
    space = Space.of(counts)
    whole = distances(space, counts, counts.copy(), measure)
    monkeypatch.setattr(divergence, "_STEPS_A_SLICE", 5000)
    mirrored = distances(space, counts, counts, measure)
    assert_array_equal(mirrored, mirrored.T)
    assert_allclose(mirrored, whole, atol=1e-12)


def test_jensen_shannon_is_the_square_of_scipys():
    counts, _ = topical_counts(40, 3)
    space = Space.of(counts)
    vectors = dense_vectors(counts.toarray().astype(float), "jensen-shannon", space.epsilon)
    expected = squareform(pdist(vectors, "jensenshannon")) ** 2
    assert_allclose(distances(space, counts, counts, "jensen-shannon"), expected, atol=1e-12)


@pytest.mark.parametrize("measure", MEASURES)
def test_a_text_without_terms_has_no_distance(measure):
    counts = sparse_counts([[1, 0], [0, 0], [1, 2]])
    missing = np.isnan(distances(Space.of(counts), counts, counts, measure))
    assert missing.tolist() == [[False, True, False], [True] * 3, [False, True, False]]


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (2, 0)])
def test_nothing_to_measure(shape):
    counts = sparse_counts(np.zeros(shape))
    assert distances(Space.of(counts), counts, counts, "max").shape == (shape[0], shape[0])


def test_zeros_follow_the_limits():
    p, q = np.array([0.5, 0.0, 0.0]), np.array([0.0, 0.5, 0.0])
    assert term_parts(divergence.KL, p, q).tolist() == [np.inf, 0, 0]
    assert term_parts(divergence.JEFFREYS, p, q).tolist() == [np.inf, np.inf, 0]
    assert_allclose(term_parts(divergence.JENSEN_SHANNON, p, q), [log(2) / 4, log(2) / 4, 0])


def test_an_unknown_measure_is_named():
    with pytest.raises(KldError, match="euclid"):
        distances(Space.of(PAIR), PAIR, PAIR, "euclid")


def test_measuring_can_be_cancelled():
    stop = Event()
    stop.set()
    with pytest.raises(Cancelled):
        distances(Space.of(PAIR), PAIR, PAIR, "kl", Progress(stop=stop))
