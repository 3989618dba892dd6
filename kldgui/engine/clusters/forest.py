"""A tree put together from many small ones."""

import numpy as np

from kldgui.engine.clusters.hierarchy import by_height
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.numeric.arrays import Floats, Ints


class Forest:
    """The merges made so far over the rows that have an original. It starts with the copies joined at 0."""

    def __init__(self, originals: Ints) -> None:
        self._rows = np.flatnonzero(originals >= 0)
        self.leaves = leaves = len(self._rows)
        self._merges = np.zeros((leaves - 1, 4))

        order = np.argsort(originals[self._rows], kind="stable")
        kinds = originals[self._rows[order]]
        rank = np.arange(leaves) - np.searchsorted(kinds, kinds)
        copies = np.flatnonzero(rank)
        self._made = len(copies)
        # Each copy joins the node of the row before it, and then stands for both.
        nodes = order.copy()
        nodes[copies] = leaves + np.arange(len(copies))
        self._merges[: len(copies), [0, 1, 3]] = np.c_[nodes[copies - 1], order[copies], rank[copies] + 1]
        self.starts: Ints = nodes[np.append(rank[1:] == 0, True)]
        """For each distinct row in order, the node that holds it and its copies."""

    @property
    def height(self) -> float:
        """The highest merge so far."""
        return float(self._merges[:, 2].max())

    def graft(self, nodes: Ints, merges: Floats, base: float) -> int:
        """Add a small tree whose leaves are these nodes, raised by `base`, and return its root."""
        first = self.leaves + self._made
        numbers = np.concatenate([nodes, first + np.arange(len(merges))])
        added = self._merges[self._made : self._made + len(merges)]
        added[:, :2] = numbers[merges[:, :2].astype(np.int64)]
        added[:, 2:] = merges[:, 2:] + (base, 0)
        self._made += len(merges)
        return int(numbers[-1])

    def so_far(self) -> Tree:
        """The forest as it stands, with its merges in the order in which they were made."""
        return Tree.of(self._merges[: self._made].copy(), self._rows)

    def finished(self) -> Tree:
        """The whole tree, once everything has been joined."""
        return Tree.of(by_height(self._merges), self._rows)
