from itertools import combinations
from threading import Event

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform

from kldgui.engine.clusters.hierarchy import (
    LINKAGES,
    SIZE_POWER,
    agglomerate,
    link,
    link_centres,
    ward_factors,
)
from kldgui.errors import Cancelled, KldError
from kldgui.progress import Progress

methods = pytest.mark.parametrize("method", LINKAGES)


def between(points, a, b, method):
    """The distance between two lists of points, from the link's definition."""
    pairs = np.linalg.norm(points[a][:, None] - points[b], axis=2)
    if method == "ward":
        gap = np.linalg.norm(points[a].mean(axis=0) - points[b].mean(axis=0))
        return gap * np.sqrt(2 * len(a) * len(b) / (len(a) + len(b)))
    return {"single": pairs.min(), "complete": pairs.max(), "average": pairs.mean()}[method]


@methods
@given(count=st.integers(2, 60), seed=st.integers(0, 1000))
def test_equals_scipy_without_ties(method, count, seed):
    distances = np.random.default_rng(seed).random(count * (count - 1) // 2)
    np.testing.assert_allclose(link(squareform(distances), method), hierarchy.linkage(distances, method))


@methods
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=10))
def test_each_merge_joins_a_closest_pair_even_among_ties(method, points):
    points = np.array(points, float)
    clusters = {leaf: [leaf] for leaf in range(len(points))}
    for node, (a, b, height, size) in enumerate(link(squareform(pdist(points)), method), len(points)):
        least = min(between(points, *pair, method) for pair in combinations(clusters.values(), 2))
        assert height == pytest.approx(least, abs=1e-7)
        assert height == pytest.approx(between(points, clusters[a], clusters[b], method), abs=1e-7)
        clusters[node] = clusters.pop(a) + clusters.pop(b)
        assert size == len(clusters[node])


@methods
def test_two_points(method):
    assert link(np.array([[0, 3.0], [3, 0]]), method).tolist() == [[0, 1, 3, 2]]


@pytest.mark.parametrize("count", [0, 1])
def test_fewer_than_two_points_make_no_merge(count):
    assert link(np.zeros((count, count)), "ward").shape == (0, 4)


@methods
def test_rounding_never_puts_a_merge_before_its_child(method):
    linkage = link(0.1 * (1 - np.eye(200)), method)
    assert hierarchy.is_valid_linkage(linkage)
    assert hierarchy.is_monotonic(linkage)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_refuses_distances_that_are_not_finite(value):
    with pytest.raises(KldError, match="infinite or missing"):
        link(squareform([1, value, 2]), "average")


def test_clusters_with_sizes_merge_as_their_points_would():
    centres, sizes = np.random.default_rng(0).random((6, 2)), np.array([1, 4, 2, 3, 1, 5])
    costs = squareform(pdist(centres)) ** 2 * ward_factors(sizes)
    heights = np.sort(agglomerate(costs, sizes, "ward")[:, 2]) ** 0.5
    np.testing.assert_allclose(heights, hierarchy.ward(np.repeat(centres, sizes, axis=0))[-5:, 2])


def squared(a, b):
    return cdist(a, b, "sqeuclidean")


def test_centres_merge_at_their_tempered_ward_cost():
    merges = link_centres(np.array([[0.0], [1], [10]]), np.array([1, 3, 4]), squared)
    np.testing.assert_allclose(merges, [[0, 1, 1.5**SIZE_POWER, 4], [3, 2, 9.25**2 * 4**SIZE_POWER, 8]])


def test_a_large_topic_closes_before_two_small_ones_join():
    centres, sizes = np.array([[0.0], [1], [20], [23]]), np.array([200, 200, 10, 10])
    assert agglomerate(squared(centres, centres) * ward_factors(sizes), sizes, "ward")[:2, 2].argmin() == 1
    assert link_centres(centres, sizes, squared)[0, :2].tolist() == [0, 1]


def test_merges_arrive_as_a_growing_prefix():
    reports = []
    linkage = link(
        squareform(pdist(np.random.default_rng(0).random((300, 3)))), "ward", on_merges=reports.append
    )
    assert 10 <= len(reports) <= 30
    for report in reports:
        np.testing.assert_array_equal(report, reports[-1][: len(report)])
        assert (report[:, :2].max(axis=1) < 300 + np.arange(len(report))).all()
        assert np.isin(report[:, 2], linkage[:, 2]).all()


def test_stops_at_the_next_slice_when_cancelled():
    stop, reports = Event(), []

    def cancel(merges):
        reports.append(merges)
        stop.set()

    with pytest.raises(Cancelled):
        link(1 - np.eye(300), "single", on_merges=cancel, progress=Progress(stop=stop))
    assert len(reports) == 1
