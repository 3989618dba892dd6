from itertools import pairwise

import numpy as np
import pytest

from kldgui.engine import grouping
from kldgui.engine.grouping import group_records, spherical_kmeans, split
from kldgui.engine.neighbours import find_neighbours
from tests.topics import as_counts, planted


def grouped(counts):
    return group_records(counts, find_neighbours(counts))


@pytest.fixture
def small_groups(monkeypatch):
    for name, value in {"TOP_GROUPS": 5, "LARGEST_GROUP": 20, "USUAL_GROUP": 8}.items():
        monkeypatch.setattr(grouping, name, value)


def test_groups_keep_to_one_topic():
    counts, classes = planted(400)
    (labels,) = grouped(counts).levels
    assert all(len(set(classes[members])) == 1 for members in split(labels))


def test_large_groups_are_split_into_nested_levels(small_groups):
    levels = grouped(planted(600)[0]).levels
    assert len(levels) > 2
    assert np.bincount(levels[-1]).max() <= 2 * 20
    for coarse, fine in pairwise(levels):
        assert all(len(set(coarse[members])) == 1 for members in split(fine))


def test_records_that_differ_only_in_a_word_of_their_own_are_split_too(small_groups):
    assert np.bincount(grouped(as_counts(np.c_[np.ones((300, 3)), np.eye(300)])).levels[-1]).max() <= 2 * 20


def test_records_that_are_each_others_nearest_share_a_group():
    groups = grouped(planted(400)[0])
    nearest = groups.neighbours.indices[:, 0]
    mutual = np.flatnonzero(nearest[nearest] == np.arange(400))
    assert len(mutual) > 50
    np.testing.assert_array_equal(groups.levels[-1][mutual], groups.levels[-1][nearest[mutual]])


def test_kmeans_leaves_no_group_empty():
    points = np.repeat(np.eye(2, dtype=np.float32), 20, axis=0)
    assert sorted(np.bincount(spherical_kmeans(points, 10))) == [20, 20]
