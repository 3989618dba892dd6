"""Reading a tree's form: the parts of a branch, the stages of its growth, and whether it chains."""

import numpy as np

from kldgui.engine.clusters.tree import Tree
from kldgui.engine.numeric.arrays import Ints

FEWEST_TO_DIVIDE = 8
MOST_PARTS = 6
NAMED_ROOTS = 16
"""A forest names this many of its branches."""
CHAINED = 0.3
"""A tree chains if this share of its leaves join a large branch in ones and twos."""
_SIZEABLE = 0.15
_SHARE_A_STEP = 0.06


def part_count(size: int) -> int:
    """How many subtopics a topic of so many records gets; 0 if it is too small for any."""
    return min(max(round(size**0.5 / 2.5), 2), MOST_PARTS) if size >= FEWEST_TO_DIVIDE else 0


def parts(tree: Tree, node: int, count: int) -> list[int]:
    """A branch split from the top into `count` large parts, with the small ones shed on the way."""
    nodes, sizes, share = [node], tree.sizes, tree.sizes[node] / max(count, 1)
    while len(nodes) < 2 * count and np.count_nonzero(sizes[nodes] >= share / 3) < count:
        if (highest := max((one for one in nodes if sizes[one] > share), default=0)) < tree.leaves:
            break
        at = nodes.index(highest)
        nodes[at : at + 1] = tree.children(highest)
    return nodes


def lesser_half(tree: Tree, node: int) -> int:
    """The first sizeable part that a branch sheds on the way down, or else the largest that it sheds."""
    shed, enough = list[int](), _SIZEABLE * tree.sizes[node]
    while node >= tree.leaves and not (shed and tree.sizes[shed[-1]] >= enough):
        lesser, node = sorted(tree.children(node), key=tree.sizes.__getitem__)
        shed.append(lesser)
    return max(shed, key=tree.sizes.__getitem__)


def roots(tree: Tree, merges: int) -> Ints:
    """The branches of two or more leaves that stand after so many merges, largest first."""
    made = tree.leaves + merges
    parents = tree.parents[tree.leaves : made]
    nodes = tree.leaves + np.flatnonzero((parents < 0) | (parents >= made))
    return nodes[np.argsort(-tree.sizes[nodes], kind="stable")]


def steps(tree: Tree) -> list[int]:
    """The merges made at each step of a replay. A step joins a share of the branches, and at last two."""
    made = [0]
    while (left := tree.leaves - made[-1]) > 1:
        made.append(made[-1] + max(int(left * _SHARE_A_STEP), 1))
    return made


def chained_share(tree: Tree) -> float:
    """The share of the leaves that join a large branch in ones and twos; 0 unless the tree chains."""
    sides = np.sort(tree.sizes[tree.linkage[:, :2].astype(np.int64)], axis=1)
    added = sides[(sides[:, 0] <= 2) & (sides[:, 1] >= max(tree.leaves / 10, 8)), 0].sum() / tree.leaves
    return float(added) if added >= CHAINED else 0.0
