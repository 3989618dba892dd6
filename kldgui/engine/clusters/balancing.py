"""The order in which a tree's top merges are undone, so that no cut leaves most records in one cluster.

Settling draws a broad subject almost to a point. Its inner merges then cost next to nothing, and by cost
alone a cut would shed every small topic around it before it divided that subject.
"""

import numpy as np

from kldgui.engine.clusters.hierarchy import by_height
from kldgui.engine.numeric.arrays import Floats, Ints

MOST_BULK = 4
"""A cluster with over this many times the mean bulk is the next to be split."""


def bulky_first(merges: Floats, sizes: Ints, means: Floats) -> Floats:
    """The same branches and the same rising heights, of which a bulky branch takes the next highest.

    `merges` links n groups, which have (n,) sizes and (n, T) means of their records' directions. A branch's
    bulk is its size times the root mean square distance of its records from their mean.
    """
    count, children = len(sizes), merges[:, :2].astype(np.int64).tolist()
    sums = list(means * sizes[:, None].astype(np.float64))
    for left, right in children:
        sums.append(sums[left] + sums[right])
    bulks = np.sqrt(np.maximum(np.append(sizes, merges[:, 3]) ** 2 - np.square(sums).sum(axis=1), 0))
    ranked, standing = merges.copy(), [len(sums) - 1]
    for rank in reversed(range(len(merges))):
        divisible = [node for node in standing if node >= count]
        node = max(divisible, key=bulks.__getitem__)
        if bulks[node] * (len(standing) + 1) <= MOST_BULK * bulks[standing].sum():
            node = max(divisible)
        standing.remove(node)
        standing += children[node - count]
        ranked[node - count, 2] = rank
    ranked = by_height(ranked)
    ranked[:, 2] = merges[:, 2]
    return ranked
