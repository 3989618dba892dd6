import numpy as np
import pytest
from scipy.cluster import hierarchy

from kldgui.engine.clusters.balancing import bulky_first
from kldgui.engine.clusters.tree import Tree


def linked(places, sizes):
    merges = hierarchy.linkage(np.array(places, float)[:, None], "average")
    totals = list(sizes)
    for merge in merges:
        totals.append(totals[int(merge[0])] + totals[int(merge[1])])
        merge[3] = totals[-1]
    return merges


def unweighted(merges):
    sizes = [1] * (len(merges) + 1)
    for left, right in merges[:, :2].astype(int):
        sizes.append(sizes[left] + sizes[right])
    return Tree.of(np.c_[merges[:, :3], sizes[len(merges) + 1 :]], np.arange(len(merges) + 1))


def test_a_broad_subject_is_divided_before_every_small_topic_is_shed():
    sizes = np.array([500] * 4 + [10] * 12)
    merges = linked([0, 0.01, 0.03, 0.04, *100 + 1.3 ** np.arange(12)], sizes)

    def largest(merges, count):
        return np.bincount(unweighted(merges).labels(count, 16), sizes).max()

    balanced = bulky_first(merges, sizes, np.full((16, 1), 0.9))
    assert [largest(merges, count) for count in (4, 5, 10)] == [2000, 2000, 2000]
    assert [largest(balanced, count) for count in (4, 5, 10)] == [2000, 1000, 500]
    # Records that are all alike are left together.
    alike = bulky_first(merges, sizes, np.array([[1.0]] * 4 + [[0.9]] * 12))
    assert largest(alike, 10) == 2000


@pytest.mark.parametrize("seed", range(10))
def test_the_branches_and_the_heights_stay_the_same(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 9, random.integers(2, 50)) ** 4
    merges = linked(random.random(len(sizes)), sizes)
    balanced = bulky_first(merges, sizes, random.random((len(sizes), 4)) / 2)

    def branches(merges):
        tree = unweighted(merges)
        return {(frozenset(tree.members(len(sizes) + n)), size) for n, size in enumerate(merges[:, 3])}

    assert hierarchy.is_valid_linkage(unweighted(balanced).linkage)
    assert branches(balanced) == branches(merges)
    assert np.array_equal(balanced[:, 2], merges[:, 2])
