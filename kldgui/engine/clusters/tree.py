"""A tree of merges: where its nodes lie, and how it is cut."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.engine.numeric.kernels import kernel


@dataclass(frozen=True, eq=False)
class Tree:
    """A SciPy linkage matrix and its layout. Nodes 0 to n − 1 are leaves; merge i makes node n + i.

    While merges are still arriving there are fewer than n − 1 of them, in any order of height, and the
    tree is a forest. A finished tree's heights never fall.
    """

    linkage: Floats
    """(merges, 4) float64: left node, right node, height, size."""
    rows: Ints
    """(n,) the collection's row behind each leaf. Rows in no cluster are missing."""
    order: Ints
    """(n,) the collection's rows from the first leaf drawn to the last."""
    first: Ints
    """(nodes,) where each node's run of leaves starts in `order`."""
    sizes: Ints
    """(nodes,) leaves under each node."""
    middle: Floats
    """(nodes,) where each node is drawn: half-way between its children. Leaf places are 0.5, 1.5, ..."""

    @classmethod
    def of(cls, linkage: Floats, rows: Ints) -> "Tree":
        """Lay out the merges in O(n)."""
        linkage = np.ascontiguousarray(linkage, np.float64).reshape(-1, 4)
        leaves = len(rows)
        sizes = np.concatenate([np.ones(leaves), linkage[:, 3]]).astype(np.int64)
        first, middle = _place(linkage, sizes)
        order = np.empty(leaves, np.int64)
        order[first[:leaves]] = rows
        return cls(linkage, rows, order, first, sizes, middle)

    def renamed(self, rows: Ints) -> "Tree":
        """The same tree, drawn alike, in which row i is called `rows[i]`. Its leaves follow the new rows."""
        leaves = np.argsort(rows[self.rows])
        nodes = np.concatenate([leaves, np.arange(self.leaves, len(self.sizes))])
        numbers = np.empty_like(nodes)
        numbers[nodes] = np.arange(len(nodes))
        linkage = np.c_[numbers[self.linkage[:, :2].astype(np.int64)], self.linkage[:, 2:]]
        return Tree(
            linkage,
            rows[self.rows[leaves]],
            rows[self.order],
            self.first[nodes],
            self.sizes,
            self.middle[nodes],
        )

    @property
    def leaves(self) -> int:
        return len(self.rows)

    @cached_property
    def parents(self) -> Ints:
        """(nodes,) −1 for a root."""
        parents = np.full(len(self.sizes), -1)
        parents[self.linkage[:, :2].astype(np.int64)] = np.arange(self.leaves, len(self.sizes))[:, None]
        return parents

    @cached_property
    def heights(self) -> Floats:
        """(nodes,) 0 for a leaf."""
        return np.concatenate([np.zeros(self.leaves), self.linkage[:, 2]])

    def children(self, node: int) -> tuple[int, ...]:
        return tuple(map(int, self.linkage[node - self.leaves, :2])) if node >= self.leaves else ()

    def leaf_at(self, place: int) -> int:
        """The leaf that is drawn at a place of `order`."""
        return int(np.argmax(self.first[: self.leaves] == place))

    def node_of(self, rows: Ints) -> int:
        """The node that holds exactly these distinct rows, or −1."""
        node = self.lowest_above(rows)
        return node if self.sizes[node] == len(rows) else -1

    def lowest_above(self, rows: Ints) -> int:
        """The smallest branch that holds all these distinct rows, or −1."""
        places = np.flatnonzero(np.isin(self.order, rows))
        if not len(places) or len(places) < len(rows):
            return -1
        around = (self.first <= places[0]) & (self.first + self.sizes > places[-1])
        return int(around.argmax()) if around.any() else -1

    def members(self, node: int) -> Ints:
        """The collection's rows under a node."""
        return self.order[self.first[node] : self.first[node] + self.sizes[node]]

    def branches(self, count: int) -> Ints:
        """The nodes that are left when a finished tree is cut into `count` clusters, in drawing order."""
        made = 2 * self.leaves - min(max(count, 1), self.leaves)
        children = self.linkage[made - self.leaves :, :2].astype(np.int64).ravel()
        nodes = children[children < made] if len(children) else np.array([made - 1])
        return nodes[np.argsort(self.first[nodes])]

    def labels(self, count: int, total: int) -> Ints:
        """Each of `total` rows' cluster, numbered from 0 in drawing order; −1 where it is in none."""
        nodes = self.branches(count)
        labels = np.full(total, -1, np.int64)
        labels[self.order] = np.repeat(np.arange(len(nodes)), self.sizes[nodes])
        return labels

    def cut_height(self, count: int) -> float:
        """A height at which the tree falls into `count` clusters: half-way between two merges."""
        done = self.leaves - min(max(count, 1), self.leaves)
        heights = self.linkage[:, 2]
        below = heights[done - 1] if done else 0.0
        above = heights[done] if done < len(heights) else below * 1.04
        return float(below + above) / 2

    def count_at(self, height: float) -> int:
        """The number of clusters that a cut at this height leaves."""
        return self.leaves - int(np.searchsorted(self.linkage[:, 2], height, side="right"))


@kernel("Tuple((i8[::1], f8[::1]))(f8[:, ::1], i8[::1])")
def _place(linkage: Floats, sizes: Ints) -> tuple[Ints, Floats]:
    nodes = len(sizes)
    leaves = nodes - len(linkage)
    first = np.full(nodes, -1, np.int64)
    free = 0
    for node in range(nodes - 1, -1, -1):
        if first[node] < 0:
            first[node] = free
            free += sizes[node]
        if node >= leaves:
            left, right = int(linkage[node - leaves, 0]), int(linkage[node - leaves, 1])
            first[left] = first[node]
            first[right] = first[node] + sizes[left]
    middle = first + 0.5
    for merge in range(len(linkage)):
        middle[leaves + merge] = (middle[int(linkage[merge, 0])] + middle[int(linkage[merge, 1])]) / 2
    return first, middle
