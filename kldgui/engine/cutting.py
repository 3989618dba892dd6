"""Where to cut a tree when nobody knows the number of topics."""

import numpy as np

from kldgui.engine.neighbours import Neighbours
from kldgui.engine.products import membership
from kldgui.engine.tree import Tree

MOST_CLUSTERS = 30
RESOLUTION = 1.0


def suggest_count(tree: Tree, neighbours: Neighbours) -> int:
    """The number of clusters, from 2, whose cut has the greatest modularity on the graph of neighbours.

    Modularity is the share of the edges that stay inside a cluster, less the share that chance would leave.
    """
    total = len(neighbours.indices)
    nodes = tree.branches(MOST_CLUSTERS)
    members = membership(tree.labels(len(nodes), total) + 1)[1:]
    edges = (members @ neighbours.graph @ members.T).toarray()
    edges /= max(edges.sum(), 1)
    surplus = edges - RESOLUTION * np.outer(edges.sum(axis=1), edges.sum(axis=0))

    def modularity(count: int) -> float:
        labels = np.searchsorted(tree.first[tree.branches(count)], tree.first[nodes], side="right")
        return float(surplus[labels[:, None] == labels].sum())

    return max(range(2, len(nodes) + 1), key=modularity)
