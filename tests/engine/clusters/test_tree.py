"""A tree's layout and cut, against SciPy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

from kldgui.engine.clusters.tree import Tree


@st.composite
def linkages(draw):
    points = np.random.default_rng(draw(st.integers(0, 999))).random((draw(st.integers(2, 25)), 2))
    return hierarchy.linkage(points, draw(st.sampled_from(["single", "ward"])))


@given(linkages(), st.integers(1, 25))
def test_order_and_cut_equal_scipys(linkage, count):
    tree = Tree.of(linkage, np.arange(len(linkage) + 1))
    count = min(count, tree.leaves)
    assert tree.order.tolist() == hierarchy.leaves_list(linkage).tolist()
    labels, theirs = tree.labels(count, tree.leaves), hierarchy.cut_tree(linkage, count).ravel()
    assert np.array_equal(labels[:, None] == labels, theirs[:, None] == theirs)
    assert tree.count_at(tree.cut_height(count)) == count


@given(linkages())
def test_a_node_is_found_again_from_its_rows(linkage):
    tree = Tree.of(linkage, 2 * np.arange(len(linkage) + 1))
    assert [tree.node_of(tree.members(node)) for node in range(len(tree.sizes))] == list(
        range(len(tree.sizes))
    )
    assert tree.node_of(np.array([0, 1])) == -1


@given(linkages())
def test_a_forest_gives_every_leaf_a_place(linkage):
    tree = Tree.of(linkage[: len(linkage) // 2], np.arange(len(linkage) + 1))
    assert sorted(tree.order) == list(range(tree.leaves))
    assert tree.sizes[tree.parents < 0].sum() == tree.leaves


def test_a_long_chain_needs_no_recursion():
    steps = np.arange(50_000)
    linkage = np.stack([np.where(steps, 50_000 + steps, 0), steps + 1, steps + 1, steps + 2], axis=1)
    assert Tree.of(linkage, np.arange(50_001)).order.tolist() == list(range(50_001))
