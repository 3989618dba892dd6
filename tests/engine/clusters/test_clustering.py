from threading import Event

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from kldgui.engine.clusters import clustering, grouping
from kldgui.engine.clusters.clustering import paper_tree, recommended_distances, recommended_tree
from kldgui.engine.clusters.evaluation import nmi
from kldgui.engine.clusters.grouping import group_records
from kldgui.engine.clusters.hierarchy import LINKAGES
from kldgui.engine.measures.divergence import MEASURES, SYMMETRIC_MEASURES, distances
from kldgui.engine.measures.vectors import Space
from kldgui.engine.neighbours.graph import find_neighbours
from kldgui.engine.neighbours.profiles import find_profiles
from kldgui.engine.numeric import parallel
from kldgui.errors import Cancelled, KldError
from kldgui.progress import SILENT, Progress
from tests.topics import as_counts, planted, scattered


def blended(counts, measure):
    near = find_neighbours(counts)
    return recommended_distances(counts, near, find_profiles(counts, near), measure)


def recommended(counts, measure="jeffreys", linkage="ward", progress=SILENT, **options):
    groups = group_records(counts, find_neighbours(counts, progress), progress=progress)
    return recommended_tree(groups, measure=measure, linkage=linkage, progress=progress, **options)


def paper(counts, measure="jeffreys", linkage="ward", **options):
    return paper_tree(Space.of(counts), counts, measure=measure, linkage=linkage, **options)


presets = pytest.mark.parametrize("build", [recommended, paper])


def assert_sound(tree):
    hierarchy.is_valid_linkage(tree.linkage, throw=True)
    assert np.isfinite(tree.linkage).all()
    assert (np.diff(tree.linkage[:, 2]) >= 0).all()
    np.testing.assert_array_equal(tree.sizes[tree.linkage[:, :2].astype(int)].sum(axis=1), tree.linkage[:, 3])
    np.testing.assert_array_equal(np.sort(tree.order), tree.rows)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("measure", SYMMETRIC_MEASURES)
def test_the_recommended_tree_finds_planted_topics(measure, linkage):
    counts, classes = planted(200)
    tree = recommended(counts, measure, linkage)
    assert_sound(tree)
    assert nmi(classes, tree.labels(4, 200)) == pytest.approx(1)


def test_measure_and_link_change_the_heights():
    counts, _ = planted(100)
    choices = [(measure, "ward") for measure in SYMMETRIC_MEASURES] + [
        ("max", linkage) for linkage in LINKAGES[:3]
    ]
    assert len({recommended(counts, *choice).linkage[-1, 2] for choice in choices}) == len(choices)


def test_the_splits_between_topics_stand_clear_of_the_rest():
    heights = recommended(planted(400)[0]).linkage[:, 2]
    assert heights[-3] > 3 * heights[-4]


def test_the_first_merges_join_near_neighbours():
    counts, _ = planted(600)
    near, pairs = find_neighbours(counts).indices[:, :3], recommended(counts).linkage[:100, :2].astype(int)
    assert np.mean([b in near[a] or a in near[b] for a, b in pairs if b < 600]) > 0.95


@given(st.integers(2, 90), st.integers(1, 30), st.integers(0, 1000), st.sampled_from(LINKAGES))
def test_any_small_collection_gets_a_sound_tree_of_the_records_that_share_a_term(
    records, terms, seed, linkage
):
    counts = scattered(records, terms, seed)
    dense = counts.toarray()
    sharing = np.flatnonzero(dense[:, (dense > 0).sum(axis=0) > 1].any(axis=1))
    assume(len(np.unique(dense[sharing], axis=0)) > 1)
    tree = recommended(counts, linkage=linkage)
    assert_sound(tree)
    np.testing.assert_array_equal(tree.rows, sharing)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_many_levels_make_one_sound_tree(monkeypatch, linkage):
    for name, value in {"TOP_GROUPS": 12, "LARGEST_GROUP": 6, "USUAL_GROUP": 3}.items():
        monkeypatch.setattr(grouping, name, value)
    counts, classes = planted(400)
    tree = recommended(counts, linkage=linkage)
    assert_sound(tree)
    assert nmi(classes, tree.labels(4, 400)) == pytest.approx(1)


def test_thousands_of_copies_join_at_zero_and_leave_the_topics_intact():
    counts, classes = planted(200)
    tree = recommended(counts[np.r_[np.arange(200), np.zeros(3000, int)]])
    assert_sound(tree)
    assert np.count_nonzero(tree.linkage[:, 2] == 0) == 3000
    assert nmi(classes, tree.labels(4, 3200)[:200]) > 0.9


def test_a_book_among_abstracts_joins_its_topic():
    counts, classes = planted(200)
    book = as_counts([1000 * counts[classes == 2].sum(axis=0)])
    labels = recommended(sparse.vstack([counts, book], format="csr")).labels(4, 201)
    assert labels[200] == labels[2]


def test_the_tree_does_not_depend_on_the_number_of_cores(monkeypatch):
    counts, _ = planted(2500)
    monkeypatch.setattr(parallel, "THREADS", 1)
    alone = recommended(counts)
    monkeypatch.setattr(parallel, "THREADS", 5)
    np.testing.assert_array_equal(recommended(counts).linkage, alone.linkage)


@presets
def test_the_tree_grows_in_steps(build):
    forests = []
    tree = build(planted(400)[0], on_growth=forests.append)
    assert 10 <= len(forests) <= 30
    for forest in forests:
        np.testing.assert_array_equal(forest.linkage, forests[-1].linkage[: len(forest.linkage)])
        np.testing.assert_array_equal(np.sort(forest.order), tree.rows)
    np.testing.assert_array_equal(build(planted(400)[0]).linkage, tree.linkage)


@pytest.mark.parametrize("reports", [1, 15, 30])
def test_cancelling_stops_the_work_at_the_next_report(reports):
    stop, seen = Event(), []

    def report(label, done):
        seen.append(done)
        if len(seen) == reports:
            stop.set()

    with pytest.raises(Cancelled):
        recommended(planted(400)[0], progress=Progress(report, stop))
    assert len(seen) == reports


@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_paper_tree_is_scipys_over_the_records_with_terms(linkage):
    counts = planted(30)[0]
    square = distances(Space.of(counts), counts, counts, "jeffreys")
    tree = paper(sparse.vstack([as_counts(np.zeros((1, 360))), counts], format="csr"), linkage=linkage)
    assert tree.rows.tolist() == list(range(1, 31))
    np.testing.assert_allclose(tree.linkage[:, 2], hierarchy.linkage(squareform(square), linkage)[:, 2])


@presets
@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (np.zeros((0, 0)), "at least two"),
        ([[1, 2]], "at least two"),
        (np.zeros((3, 0)), "share no words"),
        ([[1, 1], [0, 0]], "share no words"),
        ([[1, 2]] * 5 + [[0, 0]], "same terms"),
    ],
)
def test_says_why_a_collection_cannot_be_clustered(build, rows, reason):
    with pytest.raises(KldError, match=reason):
        build(as_counts(rows))


@presets
def test_two_records_make_a_tree(build):
    assert build(as_counts([[1, 1, 0], [0, 1, 1]])).labels(2, 2).tolist() == [0, 1]


@presets
def test_kl_makes_no_tree(build):
    with pytest.raises(KldError, match="direction"):
        build(planted(10)[0], "kl")


def test_only_a_matrix_has_a_limit(monkeypatch):
    monkeypatch.setattr(clustering, "MAX_MATRIX", 20)
    counts, _ = planted(21)
    with pytest.raises(KldError, match="limit is 20"):
        paper(counts)
    with pytest.raises(KldError, match="limit is 20"):
        blended(counts, "jeffreys")
    assert recommended(counts).leaves == 21


@given(st.integers(0, 30), st.integers(1, 10), st.integers(0, 1000), st.sampled_from(MEASURES))
def test_distances_are_zero_between_copies_and_blank_without_terms(records, terms, seed, measure):
    counts = scattered(records, terms, seed)
    square, dense = blended(counts, measure), counts.toarray()
    both = np.outer(dense.any(axis=1), dense.any(axis=1))
    np.testing.assert_array_equal(np.isfinite(square), both)
    assert (square[both & (dense[:, None] == dense).all(axis=2)] == 0).all()
    assert (square[both] >= 0).all()
    if measure != "kl":
        np.testing.assert_allclose(square, square.T, atol=1e-4)


def test_the_first_merges_are_made_at_the_roots_of_the_distances():
    counts, _ = planted(200)
    square = blended(counts, "jeffreys")
    pairs = np.array([merge for merge in recommended(counts).linkage[:20] if merge[3] == 2])
    np.testing.assert_allclose(pairs[:, 2] ** 2, square[tuple(pairs[:, :2].astype(int).T)], atol=1e-4)
