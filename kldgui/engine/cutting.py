"""Where to cut a tree when nobody knows the number of topics."""

from kldgui.engine.arrays import Sparse
from kldgui.engine.neighbours import Neighbours
from kldgui.engine.tree import Tree


def suggest_count(tree: Tree, counts: Sparse, neighbours: Neighbours) -> int:
    """The number of clusters to start with."""
    return max(2, round(tree.leaves ** (1 / 3)))
