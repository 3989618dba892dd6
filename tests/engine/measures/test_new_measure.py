"""A measure that is added as docs/architecture.md says is right wherever distances are taken."""

import pytest
from numpy.testing import assert_allclose

from kldgui.engine.clusters.clustering import paper_tree, recommended_tree
from kldgui.engine.clusters.evaluation import nmi
from kldgui.engine.clusters.grouping import group_records
from kldgui.engine.clusters.kmeans import kmeans
from kldgui.engine.clusters.kmeans_start import starting_labels
from kldgui.engine.measures import divergence
from kldgui.engine.measures.explanation import explain
from kldgui.engine.measures.vectors import Space
from kldgui.engine.neighbours.graph import find_neighbours
from kldgui.engine.neighbours.profiles import find_profiles
from kldgui.errors import KldError
from tests.engine.dense_method import dense_vectors
from tests.topics import planted

PARTS = {"variation": lambda p, q: abs(p - q) / 2, "chi-squared": lambda p, q: (p - q) ** 2 / q}
COUNTS, CLASSES = planted(40)
SPACE = Space.of(COUNTS)


@pytest.fixture(autouse=True)
def added(monkeypatch):
    def part(form, p, q, log_p, log_q):
        return PARTS[form](p, q)

    monkeypatch.setattr(divergence, "_part", part)
    # The compiled kernel holds the shipped parts, so its Python runs.
    monkeypatch.setattr(divergence, "_add_up", divergence._add_up.function)
    for name in PARTS:
        monkeypatch.setitem(divergence.FORMS, name, (name,))


def naive(vectors, measure):
    return PARTS[measure](vectors[:, None], vectors).sum(axis=2)


@pytest.mark.parametrize("measure", PARTS)
def test_distances_and_their_parts(measure):
    expected = naive(dense_vectors(COUNTS.toarray().astype(float), measure, SPACE.epsilon), measure)
    assert_allclose(divergence.distances(SPACE, COUNTS, COUNTS, measure), expected, atol=1e-9)
    assert explain(SPACE, COUNTS[[0]], COUNTS[[1]], measure).distance == pytest.approx(expected[0, 1])


@pytest.mark.parametrize("measure", PARTS)
def test_profiles_use_its_formula_on_the_common_scale(measure):
    profiles = find_profiles(COUNTS, find_neighbours(COUNTS))
    square = profiles.distances(profiles.directions, profiles.directions, measure)
    expected = naive(profiles.distributions(profiles.directions), measure)
    assert_allclose(square / square.max(), expected / expected.max(), atol=1e-5)
    assert 0.7 < square[CLASSES[:, None] != CLASSES].mean() < 1.6


def test_it_clusters():
    groups = group_records(COUNTS, find_neighbours(COUNTS))
    for labels in (
        recommended_tree(groups, measure="variation", linkage="ward").labels(4, 40),
        paper_tree(SPACE, COUNTS, measure="variation", linkage="ward").labels(4, 40),
        kmeans(
            SPACE,
            COUNTS,
            starting_labels(COUNTS, find_profiles(COUNTS, find_neighbours(COUNTS)), 4, 0),
            "variation",
        ).labels,
    ):
        assert nmi(CLASSES, labels) > 0.9


def test_one_that_depends_on_its_direction_makes_no_tree():
    with pytest.raises(KldError, match="direction"):
        paper_tree(SPACE, COUNTS, measure="chi-squared", linkage="average")
