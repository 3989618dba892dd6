import numpy as np
import pytest
from scipy.cluster import hierarchy

from kldgui.engine.clusters.clustering import paper_tree, recommended_tree
from kldgui.engine.clusters.cutting import suggest_count
from kldgui.engine.clusters.grouping import group_records
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.measures.vectors import Space
from kldgui.engine.neighbours.graph import find_neighbours
from kldgui.engine.neighbours.profiles import Profiles, find_profiles
from tests.topics import as_counts, planted


@pytest.mark.parametrize(("records", "topics"), [(24, 2), (60, 3), (200, 5), (600, 8), (800, 16)])
def test_suggests_the_number_of_planted_topics(records, topics):
    counts, _ = planted(records, topics)
    groups = group_records(counts, find_neighbours(counts))
    assert (
        suggest_count(recommended_tree(groups, measure="jeffreys", linkage="ward"), groups.profiles) == topics
    )


def test_a_paper_tree_of_records_that_share_nothing_is_cut_in_two():
    counts = as_counts([[1, 0], [0, 0], [0, 1]])
    tree = paper_tree(Space.of(counts), counts, measure="jeffreys", linkage="single")
    assert suggest_count(tree, find_profiles(counts, find_neighbours(counts))) == 2


@pytest.mark.parametrize(("each", "count"), [(100, 2), (400, 3)])
def test_a_few_far_off_records_do_not_leave_a_large_collection_in_one_cluster(each, count):
    directions = np.repeat([[-1, 0], [0.999, 0.04], [0.999, -0.04]], [50, each, each], axis=0)
    tree = Tree.of(hierarchy.linkage(directions, "ward"), np.arange(len(directions)))
    assert suggest_count(tree, Profiles(directions.astype(np.float32), np.full(2, 0.5))) == count
