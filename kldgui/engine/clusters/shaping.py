"""Topics that a person keeps: placing further records into them, and fitting a tree around them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kldgui.engine.clusters.tree import Tree
from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.engine.numeric.matmul import membership, multiply
from kldgui.engine.numeric.ragged import offsets_of, run_places

LOOSE_SHARE, LOOSE_FIT = 0.1, 0.75
"""A record fits no topic under LOOSE_FIT times the fit that all but LOOSE_SHARE of the kept records reach."""

_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class Nesting:
    """B branches, any two of them apart or one inside the other. A parent comes before its children."""

    parents: Ints
    """(B,) −1 at the top."""
    is_topic: Bools
    """(B,) the topics share out all rows that have a home."""
    homes: Ints
    """(N,) the smallest branch that holds each row, or −1."""

    @cached_property
    def _holds(self) -> Bools:
        """(B, B + 1) whether a branch is, or holds, another. The last column is for no home."""
        holds = np.eye(len(self.parents), len(self.parents) + 1, dtype=bool)
        for branch, parent in reversed(list(enumerate(self.parents))):
            if parent >= 0:
                holds[parent] |= holds[branch]
        return holds

    def members(self, branch: int) -> Ints:
        return np.flatnonzero(self._holds[branch][self.homes])

    @cached_property
    def labels(self) -> Ints:
        """(N,) each row's topic, numbered from 0 without those that are empty; −1 for none."""
        holds = self._holds[self.is_topic]
        topics = np.where(holds.any(axis=0), holds.argmax(axis=0), -1)[self.homes]
        return np.where(topics < 0, -1, np.unique(topics[topics >= 0]).searchsorted(topics))


def nest(branches: Sequence[Ints], total: int) -> tuple[Ints, Ints]:
    """The parents and homes of branches that are given by their rows, parents first."""
    parents, homes = np.empty(len(branches), np.int64), np.full(total, -1)
    for branch, rows in enumerate(branches):
        parents[branch], homes[rows] = homes[rows[0]], branch
    return parents, homes


def nearest(directions: Floats, rows: Ints, among: Ints) -> Ints:
    """For each of `rows`, the one `among` the others whose profile is most like its own."""
    others, found = directions[among].T, np.empty(len(rows), np.int64)
    step = _CELLS // len(among) + 1
    for start in range(0, len(rows), step):
        found[start : start + step] = (directions[rows[start : start + step]] @ others).argmax(axis=1)
    return among[found]


def place(nesting: Nesting, directions: Floats, eligible: Bools) -> Nesting:
    """Give each eligible row without a home the one whose mean profile is nearest, if it is near enough."""
    homes = nesting.homes.copy()
    kept, new = np.flatnonzero(homes >= 0), np.flatnonzero((homes < 0) & eligible)
    if not len(new):
        return nesting
    used, own = np.unique(homes[kept], return_inverse=True)
    centres = multiply(membership(own), directions[kept])
    centres /= np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-9)
    least = LOOSE_FIT * np.quantile((directions[kept] * centres[own]).sum(axis=1), LOOSE_SHARE)
    fits = directions[new] @ centres.T
    homes[new] = np.where(fits.max(axis=1) >= least, used[fits.argmax(axis=1)], -1)
    return replace(nesting, homes=homes)


def under(tree: Tree, rows: Bools) -> Ints:
    """(nodes,) how many of these rows each node holds. The root is last."""
    before = offsets_of(rows[tree.order])
    return np.asarray(before[tree.first + tree.sizes] - before[tree.first])


def shape_tree(tree: Tree, nesting: Nesting, directions: Floats) -> Tree:
    """The tree with every kept branch as a node, and the topics as one of its cuts.

    A tree is an order of leaves with a merge in each gap between them. Branches keep the order and the merges
    that they had, and a row that lies outside its branch goes beside the member that is most like it. Merges
    on the wrong side of the cut move just across it. Branches that are nodes already change nothing,
    but for the order in which the topics are drawn: that is their own, as far as the merges allow.
    """
    total = len(nesting.homes)
    places = np.full(total, -1)
    places[tree.order] = np.arange(tree.leaves)
    gaps = np.zeros(tree.leaves, np.int64)
    gaps[tree.first[tree.linkage[:, 1].astype(np.int64)] - 1] = np.arange(tree.leaves - 1)
    first_merges = np.empty(tree.leaves, np.int64)
    first_merges[tree.first[: tree.leaves]] = tree.parents[: tree.leaves] - tree.leaves
    # Of the gap before each row: the merge that fills it, and the branch in which it lies.
    merges, owners = np.zeros(total, np.int64), np.full(total, -1)
    orders: dict[int, list[tuple[Ints, int, int]]] = {}
    for branch in range(len(nesting.parents) - 1, -2, -1):
        inner = orders.pop(branch, [])
        own = np.flatnonzero(nesting.homes == branch) if branch >= 0 else np.empty(0, np.int64)
        if not len(rows := np.concatenate([own, *(order for order, _, _ in inner)])):
            continue
        hits = under(tree, np.bincount(rows, minlength=total) > 0)
        node = int(np.argmax(hits / (tree.sizes + len(rows))))
        inside = (places[rows] >= tree.first[node]) & (places[rows] < tree.first[node] + tree.sizes[node])
        core, beside, strays = (
            rows[inside] if inside.any() else tree.order[:1],
            own.copy(),
            ~inside[: len(own)],
        )
        beside[strays] = nearest(directions, own[strays], core)
        anchors = np.array([*places[beside].tolist(), *(anchor for _, anchor, _ in inner)])
        sizes = np.array([1] * len(own) + [len(order) for order, _, _ in inner])
        tops = np.array([0] * len(own) + [top for _, _, top in inner])
        ranked = np.argsort(anchors, kind="stable")
        anchors, tops, starts = anchors[ranked], tops[ranked], offsets_of(sizes)[ranked]
        between = np.where(
            np.diff(anchors), np.maximum.reduceat(gaps, anchors)[:-1], first_merges[anchors[1:]]
        )
        between = np.maximum(between, np.maximum(tops[:-1], tops[1:]))
        merges[rows[starts[1:]]], owners[rows[starts[1:]]] = between, branch
        order = rows[run_places(starts, sizes[ranked])[1]]
        if branch >= 0:
            top = 0 if nesting.is_topic[branch] else max(tops.max(), between.max(initial=0))
            placed = order, int(np.median(places[core])), int(top)
            orders.setdefault(int(nesting.parents[branch]), []).append(placed)
    merges, owners, above = merges[order[1:]], owners[order[1:]], np.diff(nesting.labels[order]) != 0
    heights = _across(tree, tree.linkage[merges, 2], above)
    return _from_gaps(order, np.lexsort((-owners, merges, above)), heights, nesting.labels[order])


def _across(tree: Tree, heights: Floats, above: Bools) -> Floats:
    """The heights, with those `above` the tree's own cut into as many clusters, and the others below it."""
    done = max(tree.leaves - 1 - int(above.sum()), 0)
    levels = np.concatenate([[0], tree.linkage[:, 2], tree.linkage[-1:, 2]])
    low, high, top = levels[done], levels[done + 1], levels[-1]
    room = (high - low) / 4
    raised = np.maximum(heights, high - room * (1 - np.minimum(heights / (high or 1), 1)))
    lowered = np.minimum(heights, low + room * np.maximum(heights - low, 0) / (top - low or 1))
    return np.asarray(np.where(above, raised, lowered))


def _from_gaps(order: Ints, sequence: Ints, heights: Floats, topics: Ints) -> Tree:
    """The tree that closes the gaps between these leaves in this sequence. The lowest topic goes on top."""
    rows = np.sort(order)
    # For the places at which a run of joined leaves begins or ends: its node, and its other end.
    nodes, ends = rows.searchsorted(order).tolist(), list(range(len(order)))
    linkage, lowest = [], topics[np.argsort(order)].tolist()
    for node, (gap, height) in enumerate(
        zip(sequence.tolist(), heights[sequence].tolist(), strict=True), len(rows)
    ):
        start, end = ends[gap], ends[gap + 1]
        upper, lower = sorted(nodes[gap : gap + 2], key=lowest.__getitem__)
        linkage.append((upper, lower, height, end - start + 1))
        lowest.append(lowest[upper])
        nodes[start], nodes[end], ends[start], ends[end] = node, node, end, start
    return Tree.of(np.array(linkage), rows)
