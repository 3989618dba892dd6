"""Reading a tree's form: the parts of a branch, the stages of its growth, and whether it chains."""

import numpy as np

from kldgui.engine.clusters.tree import Tree
from kldgui.engine.numeric.arrays import Ints

FEWEST_TO_DIVIDE = 8
MOST_PARTS = 6
CHAINED = 0.3
"""A tree chains if this share of its leaves join a large branch in ones and twos."""
_SHARE_A_STEP = 0.06


def part_count(size: int) -> int:
    """How many subtopics a topic of so many records gets; 0 if it is too small for any."""
    return min(max(round(size**0.5 / 2.5), 2), MOST_PARTS) if size >= FEWEST_TO_DIVIDE else 0


def parts(tree: Tree, node: int, count: int) -> list[int]:
    """The nodes that are left when a branch's highest merges are undone, in drawing order."""
    nodes = [node]
    while len(nodes) < count and (highest := max(nodes)) >= tree.leaves:
        at = nodes.index(highest)
        nodes[at : at + 1] = tree.children(highest)
    return nodes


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
