"""Where to cut a tree when nobody knows the number of topics."""

import numpy as np

from kldgui.engine.clusters.tree import Tree
from kldgui.engine.neighbours.profiles import Profiles
from kldgui.engine.numeric.arrays import Floats
from kldgui.engine.numeric.matmul import membership, multiply

MOST_CLUSTERS = 30
ENOUGH = 0.71
"""Clusters that explain this share of the profiles' variation have found the topics."""
SMALL_SAMPLE = 4
"""In n records chance alone explains about this over n, so that much more is asked."""
LEAST_GAIN = 0.007
"""The share that a further cluster must explain to be worth reading."""
CLEAR_SPLIT = 0.25
"""A split that explains this share of what was still unexplained parts two topics, however late it comes."""
FEWEST_MEMBERS = 6
"""With fewer records a cluster on average, every split looks clear."""
TOO_MANY = 500
"""A cut that leaves more records than this, and over half of all, in one cluster is a last resort."""


def suggest_count(tree: Tree, profiles: Profiles) -> int:
    """The fewest clusters, from 2, that explain enough of the profiles and leave no clear split unmade."""
    explained = _explained(tree, profiles)
    counts, gains = np.arange(2, len(explained) + 1), np.diff(explained)
    enough = ENOUGH + SMALL_SAMPLE / max(tree.leaves, 40)
    worth = np.minimum(explained[1:], enough) - LEAST_GAIN * counts
    # A few far-off records, such as those in another language, can take up nearly all the variation.
    worth -= [
        tree.sizes[tree.branches(count)].max() > max(TOO_MANY, tree.leaves / 2) for count in counts.tolist()
    ]
    clear = (gains > CLEAR_SPLIT * (1 - explained[:-1])) & (gains > 2 * LEAST_GAIN)
    return int(counts[clear & (counts * FEWEST_MEMBERS <= tree.leaves)].max(initial=counts[worth.argmax()]))


def _explained(tree: Tree, profiles: Profiles) -> Floats:
    """For 1, 2, ... clusters, the share of the directions' squared length that the clusters' means have."""
    nodes = tree.branches(MOST_CLUSTERS)
    members = membership(tree.labels(len(nodes), len(profiles.directions)))
    sums = multiply(members, profiles.directions)
    shares = np.empty(len(nodes))
    for count in range(1, len(nodes) + 1):
        branches = tree.branches(count)
        totals = np.add.reduceat(sums, np.searchsorted(tree.first[nodes], tree.first[branches]))
        shares[count - 1] = (totals**2).sum(axis=1) @ (1 / tree.sizes[branches]) / tree.leaves
    return shares
