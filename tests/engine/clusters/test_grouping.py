from itertools import pairwise

import numpy as np
import pytest

from kldgui.engine.clusters import grouping
from kldgui.engine.clusters.grouping import group_records, split
from kldgui.engine.neighbours.graph import find_neighbours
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


def test_near_copies_share_a_group():
    dense = planted(200)[0].toarray()
    altered = dense + np.random.default_rng(1).poisson(0.02, dense.shape)
    (labels,) = grouped(as_counts(np.r_[dense, altered + np.eye(200, 360)])).levels
    np.testing.assert_array_equal(labels[:200], labels[200:])
