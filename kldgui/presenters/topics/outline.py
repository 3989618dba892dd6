"""Topics and subtopics as a list, and the names of the branches that a zoom or a replay brings into view."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kldgui.engine.clusters.branching import NAMED_ROOTS, part_count, parts, roots, steps
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.keywords.naming import is_unnamed, name_groups
from kldgui.engine.numeric.arrays import Ints
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import Collection, collection
from kldgui.pipeline.stages import phrases
from kldgui.pipeline.topics.clusters import cluster_names, clusters, shaped_tree
from kldgui.pipeline.topics.outline import name_parts, subtopics
from kldgui.presenters.reading import headline
from kldgui.presenters.tables import Column, Listing

_FILLING = 0.5
"""A subtopic that takes up this share of the view is named by its own parts."""


@dataclass(frozen=True, eq=False)
class Outline:
    listing: Listing
    """The items are the clusters, then the subtopics."""
    clusters: Ints
    """Each item's."""
    labels: tuple[Ints, Ints]
    """(rows,) each row's two items, or −1."""
    collection: Collection

    def records(self, item: int) -> Ints:
        return self.collection.copies((self.labels[0] == item) | (self.labels[1] == item))

    def item_of(self, records: Ints) -> int:
        """The item that has exactly these records, or −1."""
        rows = self.collection.rows(records)
        items = [int(level[rows[0]]) for level in self.labels if len(rows)]
        return next(
            (n for n in items if n >= 0 and np.array_equal(self.collection.rows(self.records(n)), rows)), -1
        )


@dataclass(frozen=True, eq=False)
class NodeNames:
    tree: Tree | None
    names: dict[int, str]


def outline(analysis: Analysis) -> Outline:
    found, names, inner = clusters(analysis), cluster_names(analysis).shown, subtopics(analysis)
    owners = np.concatenate([np.arange(len(names)), inner.clusters])
    sizes = np.concatenate([found.sizes, np.bincount(inner.labels[inner.labels >= 0])])
    labels, rows = (
        (found.labels, np.where(inner.labels >= 0, inner.labels + len(names), -1)),
        collection(analysis),
    )
    texts = names + inner.names

    def text(item: int) -> str:
        if not is_unnamed(texts[item]):
            return texts[item]
        return f"{texts[item]}: “{headline(rows.record(int(np.argmax(labels[item >= len(names)] == item))))}”"

    columns = [
        Column("No.", [*map(str, range(1, len(names) + 1)), *inner.numbers], width=4),
        Column(
            "Cluster",
            text,
            width=0,
            colours=owners,
            indented=np.arange(len(owners)) >= len(names),
        ),
        Column("Records", sizes, width=7),
    ]
    return Outline(Listing(columns, np.argsort(owners, kind="stable")), owners, labels, rows)


def parts_in_view(analysis: Analysis, start: float, end: float) -> NodeNames:
    """The subtopics between two leaf places, and in place of one that fills the view, its own."""
    if not (tree := clusters(analysis).tree):
        return NodeNames(None, {})
    inner = subtopics(analysis)
    names: dict[int, str] = {}
    waiting = [
        (tree.node_of(np.flatnonzero(inner.labels == part)), inner.names[part])
        for part in np.unique(inner.labels[tree.order[int(start) : int(end) + 1]]).tolist()
        if part >= 0
    ]
    while waiting:
        node, name = waiting.pop()
        seen = min(tree.first[node] + tree.sizes[node], end) - max(tree.first[node], start)
        # A part of a chain is nearly all of it, and would be divided without end.
        own = parts(tree, node, part_count(tree.sizes[node])) if seen > _FILLING * (end - start) else []
        if len(own) > 1 and tree.sizes[own].max() < 0.9 * tree.sizes[node]:
            named = name_parts(analysis, _labels(analysis, tree, own), _labels(analysis, tree, [node]))
            waiting += zip(own, named, strict=True)
        elif seen > 0:
            names[node] = name
    return NodeNames(tree, names)


def forest_names(analysis: Analysis, tree: Tree) -> NodeNames:
    """The largest branches of a tree that is still growing."""
    current = tree.rows.max() < len(collection(analysis))
    return NodeNames(
        tree, _names(analysis, tree, roots(tree, len(tree.linkage))[:NAMED_ROOTS]) if current else {}
    )


@stage("Naming the branches")
def replay_names(analysis: Analysis) -> NodeNames:
    """Every branch that is among the largest at some step of the replay, named by the records that it has."""
    tree, names = shaped_tree(analysis), dict[int, str]()
    for _, merges in analysis.progress.over(list(pairwise(steps(tree)))):
        names |= _names(
            analysis, tree, [node for node in roots(tree, merges)[:NAMED_ROOTS] if node not in names]
        )
    return NodeNames(tree, names)


def _names(analysis: Analysis, tree: Tree, nodes: Sequence[int] | Ints) -> dict[int, str]:
    found = name_groups(phrases(analysis), _labels(analysis, tree, nodes), len(nodes)) if len(nodes) else []
    return dict(zip(map(int, nodes), found, strict=True))


def _labels(analysis: Analysis, tree: Tree, nodes: Sequence[int] | Ints) -> Ints:
    labels = np.full(len(collection(analysis)), -1)
    for label, node in enumerate(nodes):
        labels[tree.members(node)] = label
    return labels
