"""The subtopics of each cluster."""

from dataclasses import dataclass, replace
from string import ascii_lowercase

import numpy as np

from kldgui.engine.clusters.branching import part_count, parts
from kldgui.engine.keywords.naming import UNNAMED, is_unnamed, name_groups
from kldgui.engine.neighbours.spherical_kmeans import spherical_kmeans
from kldgui.engine.numeric.arrays import Ints
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.stages import phrases
from kldgui.pipeline.topics.clusters import cluster_names, clusters
from kldgui.pipeline.topics.grouping import profiles
from kldgui.pipeline.topics.names import with_given
from kldgui.pipeline.topics.ordering import fixed_order


@dataclass(frozen=True, eq=False)
class Subtopics:
    """In the order of their clusters."""

    labels: Ints
    """(rows,) each row's subtopic; −1 where its cluster is too small to have any."""
    clusters: Ints
    """(subtopics,) the cluster that each lies in."""
    names: list[str]

    @property
    def numbers(self) -> list[str]:
        """Such as 3a, for the first of the third cluster."""
        ranks = np.arange(len(self.clusters)) - self.clusters.searchsorted(self.clusters)
        return [
            f"{cluster + 1}{ascii_lowercase[rank]}"
            for cluster, rank in zip(self.clusters, ranks, strict=True)
        ]


def divide(analysis: Analysis, rows: Ints, count: int) -> list[Ints]:
    """A cluster's or a branch's rows in about `count` parts: by the tree, or else by their profiles."""
    if tree := clusters(analysis).tree:
        return [np.sort(tree.members(node)) for node in parts(tree, tree.node_of(rows), count)]
    rows = rows[np.argsort(fixed_order(analysis).places[rows])]
    labels = spherical_kmeans(profiles(analysis).directions[rows], count, analysis.progress)
    return [np.sort(rows[labels == label]) for label in np.unique(labels)]


def name_parts(analysis: Analysis, labels: Ints, wholes: Ints) -> list[str]:
    """Names that tell each part from the rest of its whole. Both are (rows,) labels."""
    found = name_groups(phrases(analysis), labels, int(labels.max()) + 1, analysis.progress, wholes)
    return with_given(found, labels, cluster_names(analysis).given, prefixed=False)


@stage("Naming subtopics")
def subtopics(analysis: Analysis) -> Subtopics:
    found = clusters(analysis)
    labels, owners = np.full(len(found.labels), -1), list[int]()
    for cluster, size in enumerate(found.sizes.tolist()):
        analysis.progress.check()
        if (count := part_count(size)) and len(pieces := divide(analysis, found.members(cluster), count)) > 1:
            for rows in pieces:
                labels[rows] = len(owners)
                owners.append(cluster)
    inner = Subtopics(labels, np.array(owners, np.int64), name_parts(analysis, labels, found.labels))
    pairs = zip(inner.names, inner.numbers, strict=True)
    return replace(
        inner, names=[f"{UNNAMED} {number}" if is_unnamed(name) else name for name, number in pairs]
    )
