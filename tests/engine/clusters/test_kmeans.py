from math import log
from threading import Event

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from kldgui.engine.clusters.evaluation import nmi
from kldgui.engine.clusters.kmeans import kmeans
from kldgui.engine.clusters.kmeans_start import random_start, starting_labels
from kldgui.engine.measures.divergence import MEASURES
from kldgui.engine.measures.vectors import Space
from kldgui.engine.neighbours.graph import find_neighbours
from kldgui.engine.neighbours.profiles import find_profiles
from kldgui.errors import Cancelled, KldError
from kldgui.progress import Progress
from tests.engine.dense_method import FORMULAS, count_tables, dense_vectors, sparse_counts, topical_counts


def dense_distances(table, labels, measure, epsilon):
    vectors = dense_vectors(table, measure, epsilon)
    if measure == "cosine":
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)
    centres = [vectors[labels == cluster].mean(axis=0) for cluster in range(labels.max() + 1)]
    return np.array([[FORMULAS[measure](vector, centre) for centre in centres] for vector in vectors])


def seeded(counts, count, measure, seed=0):
    start = starting_labels(counts, find_profiles(counts, find_neighbours(counts)), count, seed)
    return kmeans(Space.of(counts), counts, start, measure)


def test_a_run_worked_on_paper():
    # With ε = 0.1 the vectors are (0.9, 0.1) twice and (0.1, 0.9); the mixed cluster's centre is (0.5, 0.5).
    counts = sparse_counts([[1, 0], [1, 0], [0, 1]])
    found = kmeans(Space.of(counts, 0.1), counts, np.array([0, 1, 1]), "kl")
    assert found.labels.tolist() == [0, 0, 1]
    assert found.totals == pytest.approx([2 * (0.9 * log(1.8) + 0.1 * log(0.2)), 0])


@pytest.mark.parametrize("measure", MEASURES)
@given(count_tables(least_rows=4), st.integers(1, 4))
def test_every_step_has_the_dense_total_and_no_empty_cluster(measure, table, count):
    counts, steps = sparse_counts(table), []
    space, start = Space.of(counts), np.arange(len(table)) % count
    found = kmeans(space, counts, start, measure, on_step=steps.append)
    assert steps[-1] is found
    assert (np.diff(found.totals) < 0).all()
    for step in steps:
        assert set(step.labels) == set(range(count))
        own = dense_distances(table, step.labels, measure, space.epsilon)[np.arange(len(table)), step.labels]
        assert step.totals[-1] == pytest.approx(own.sum(), abs=1e-9)


@given(count_tables(least_rows=4), st.integers(1, 4))
def test_under_kl_no_rise_cuts_the_run_short(table, count):
    counts = sparse_counts(table)
    space = Space.of(counts)
    labels = kmeans(space, counts, np.arange(len(table)) % count, "kl").labels
    matrix = dense_distances(table, labels, "kl", space.epsilon)
    assert matrix[np.arange(len(table)), labels] == pytest.approx(matrix.min(axis=1), abs=1e-9)


@given(count_tables(least_rows=1), st.integers(1, 20))
def test_the_seeded_start_leaves_no_cluster_empty(table, count):
    counts = sparse_counts(table)
    assert set(seeded(counts, count, "jeffreys").labels) == set(range(min(count, len(table))))


@pytest.mark.parametrize("measure", MEASURES)
def test_topics_are_found_and_the_seed_fixes_the_result(measure):
    counts, classes = topical_counts(150, 5)
    first, again = (seeded(counts, 5, measure, seed=3).labels for _ in range(2))
    assert_array_equal(first, again)
    assert nmi(classes, first) > 0.8


@pytest.mark.parametrize("measure", MEASURES)
def test_identical_records_still_fill_every_cluster(measure):
    counts = sparse_counts([[1, 2]] * 30 + [[0, 0]])
    labels = seeded(counts, 3, measure).labels
    assert (set(labels[:-1]), labels[-1]) == ({0, 1, 2}, -1)


@given(count_tables(least_rows=1), st.integers(1, 20), st.integers(0, 9))
def test_a_random_start_leaves_no_cluster_empty(table, count, seed):
    counts = sparse_counts([*table, 0 * table[0]])
    labels = kmeans(Space.of(counts), counts, random_start(counts, count, seed), "jeffreys").labels
    assert (labels[-1], set(labels[:-1])) == (-1, set(range(min(count, len(table)))))


def test_a_settled_run_is_the_beginning_of_the_full_one():
    counts, _ = topical_counts(300, 5)
    start = random_start(counts, 5, 0)
    full, early = (
        kmeans(Space.of(counts), counts, start, "cosine", settled=share).totals for share in (0, 0.1)
    )
    assert 1 < len(early) < len(full)
    assert_array_equal(early, full[: len(early)])


def test_without_terms_there_is_nothing_to_cluster():
    counts = sparse_counts([[0, 0], [0, 0]])
    with pytest.raises(KldError, match="No record holds a term"):
        seeded(counts, 2, "kl")


def test_a_run_can_be_cancelled_between_steps():
    (counts, _), stop = topical_counts(90, 3), Event()
    with pytest.raises(Cancelled):
        kmeans(
            Space.of(counts),
            counts,
            np.arange(90) % 2,
            "cosine",
            on_step=lambda _: stop.set(),
            progress=Progress(stop=stop),
        )
