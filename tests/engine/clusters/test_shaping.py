import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import is_monotonic, is_valid_linkage, linkage

from kldgui.engine.clusters.branching import chained_share, lesser_half, parts, roots, steps
from kldgui.engine.clusters.shaping import Nesting, nest, shape_tree
from kldgui.engine.clusters.tree import Tree


def grown(leaves, seed, link="ward"):
    points = np.random.default_rng(seed).normal(size=(leaves, 3)).round(1)
    return Tree.of(linkage(points, link), np.arange(leaves)), points


def nesting_of(topics, others, total):
    branches = sorted(
        [(rows, True) for rows in topics] + [(rows, False) for rows in others], key=lambda one: -len(one[0])
    )
    parents, homes = nest([rows for rows, _ in branches], total)
    return Nesting(parents, np.array([is_topic for _, is_topic in branches]), homes)


def side_by_side(topics, total):
    parents, homes = nest(topics, total)
    return Nesting(parents, np.ones(len(topics), bool), homes)


@given(st.integers(2, 40), st.integers(0, 99), st.integers(1, 8))
def test_keeping_a_trees_own_clusters_changes_nothing(leaves, seed, count):
    tree, points = grown(leaves, seed)
    topics = [tree.members(node) for node in tree.branches(count)]
    shaped = shape_tree(tree, side_by_side(topics, leaves), points)
    assert np.array_equal(shaped.linkage, tree.linkage)


@given(st.integers(2, 40), st.integers(0, 99), st.integers(1, 8))
def test_topics_keep_their_order_when_the_tree_is_drawn_the_other_way_up(leaves, seed, count):
    tree, points = grown(leaves, seed)
    nesting = side_by_side([tree.members(node) for node in tree.branches(count)[::-1]], leaves)
    assert np.array_equal(shape_tree(tree, nesting, points).labels(count, leaves), nesting.labels)


@given(st.integers(2, 40), st.integers(0, 99), st.sampled_from(["ward", "single"]))
def test_any_nested_branches_become_nodes_and_the_topics_a_cut(leaves, seed, link):
    tree, points = grown(leaves, seed, link)
    # Three rows more were set aside, and some of all rows fit no topic.
    points, fine = (
        np.vstack([points, np.zeros((3, 3))]),
        np.random.default_rng(seed).integers(-1, 8, leaves + 3),
    )
    fine[:2] = 0, 7
    levels = [
        [np.flatnonzero(fine // size == n) for n in np.unique(fine[fine >= 0] // size)] for size in (1, 2, 4)
    ]
    shaped = shape_tree(tree, nesting_of(levels[1], levels[0] + levels[2], len(fine)), points)
    assert is_valid_linkage(shaped.linkage)
    assert is_monotonic(shaped.linkage)
    assert all(shaped.node_of(rows) >= 0 for level in levels for rows in level)
    assert set(shaped.branches(len(levels[1]))) == {shaped.node_of(rows) for rows in levels[1]}


def test_stragglers_at_the_top_do_not_use_up_a_branchs_parts_or_its_split():
    points = np.concatenate(
        [np.arange(30) / 30, 10 + np.arange(20) / 20, 30 + np.arange(20) / 20, [200, 900]]
    )
    tree = Tree.of(linkage(points[:, None], "average"), np.arange(72))
    root = len(tree.sizes) - 1
    assert sorted(tree.sizes[parts(tree, root, 3)]) == [1, 1, 20, 20, 30]
    assert sorted(tree.members(lesser_half(tree, root))) == list(range(50, 70))
    assert parts(tree, 3, 5) == [3]


def test_a_replay_shows_each_merge_of_a_small_tree_and_few_steps_of_a_large_one():
    assert steps(grown(30, 0)[0]) == list(range(30))
    tree, _ = grown(2000, 0)
    assert (steps(tree)[-3:], len(steps(tree)) < 120) == ([1997, 1998, 1999], True)
    assert set(roots(tree, 1995)) == set(tree.branches(5))


def test_only_a_chain_is_called_one():
    line = (np.arange(100.0) ** 2)[:, None]
    assert chained_share(Tree.of(linkage(line, "single"), np.arange(100))) == 0.9
    assert chained_share(grown(100, 0)[0]) == 0
