"""Where to cut a tree when nobody knows the number of topics."""

import numpy as np

from kldgui.engine.products import membership, multiply
from kldgui.engine.smoothing import Profiles
from kldgui.engine.tree import Tree

MOST_CLUSTERS = 30
ENOUGH = 0.7
"""Clusters that explain this share of the profiles' variation have found the topics."""
SMALL_SAMPLE = 6
"""In n records chance alone explains about this over n, so that much more is asked."""
LEAST_GAIN = 0.008
"""The share that a further cluster must explain to be worth reading."""


def suggest_count(tree: Tree, profiles: Profiles) -> int:
    """The fewest clusters, from 2, that explain enough of the profiles, or after which more add little."""
    nodes = tree.branches(MOST_CLUSTERS)
    members = membership(tree.labels(len(nodes), len(profiles.directions)) + 1)
    sums = multiply(members, profiles.directions)[1:]

    def worth(count: int) -> float:
        branches = tree.branches(count)
        centres = np.add.reduceat(sums, np.searchsorted(tree.first[nodes], tree.first[branches]))
        explained = float((centres**2).sum(axis=1) @ (1 / tree.sizes[branches])) / tree.leaves
        return min(explained, ENOUGH + SMALL_SAMPLE / max(tree.leaves, 40)) - LEAST_GAIN * count

    return max(range(2, len(nodes) + 1), key=worth)
