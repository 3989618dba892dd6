"""Stages that group the rows, name the groups and score them."""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.clusters.clustering import paper_tree, recommended_tree
from kldgui.engine.clusters.cutting import suggest_count
from kldgui.engine.clusters.evaluation import f_measure, nmi, one_cluster_score
from kldgui.engine.clusters.grouping import Groups, group_records
from kldgui.engine.clusters.kmeans import kmeans
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.keywords.naming import name_groups
from kldgui.engine.neighbours.profiles import Profiles, find_profiles
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import categories, collection
from kldgui.pipeline.stages import neighbours, phrases, space, vocabulary


@dataclass(frozen=True, eq=False)
class Clusters:
    labels: Ints
    """(rows,) each row's cluster, from 0; −1 where it was set aside."""
    sizes: Ints
    tree: Tree | None = None
    totals: Floats | None = None
    """K-means' total distance after each step."""

    def members(self, cluster: int) -> Ints:
        return np.flatnonzero(self.labels == cluster)

    def cluster_of(self, rows: Ints) -> int:
        """The cluster that holds exactly these distinct rows, or −1."""
        cluster = int(self.labels[rows[0]]) if len(rows) else -1
        return (
            cluster
            if cluster >= 0 and len(rows) == self.sizes[cluster] and (self.labels[rows] == cluster).all()
            else -1
        )


@dataclass(frozen=True)
class Names:
    shown: list[str]
    own: dict[int, list[int]]
    """For a cluster that bears names of the user's, their keys in the state."""


@dataclass(frozen=True)
class Scores:
    """How well the clusters match the categories."""

    nmi: float
    f_measure: float
    one_cluster: float
    """The F-measure of putting everything in one cluster."""

    @classmethod
    def of(cls, classes: Ints, labels: Ints) -> "Scores":
        return cls(nmi(classes, labels), f_measure(classes, labels), one_cluster_score(classes))


@stage("Grouping")
def groups(analysis: Analysis) -> Groups:
    return group_records(vocabulary(analysis).counts, neighbours(analysis), analysis.progress)


@stage("Clustering")
def tree(analysis: Analysis) -> Tree:
    counts, settings = vocabulary(analysis).counts, analysis.settings
    if settings.preset == "paper":
        return paper_tree(
            space(analysis),
            counts,
            measure=settings.measure,
            linkage=settings.linkage,
            on_growth=analysis.publish,
            progress=analysis.progress,
        )
    return recommended_tree(
        groups(analysis),
        measure=settings.measure,
        linkage=settings.linkage,
        on_growth=analysis.publish,
        progress=analysis.progress,
    )


@stage("Suggesting a cut")
def _profiles(analysis: Analysis) -> Profiles:
    return find_profiles(vocabulary(analysis).counts, neighbours(analysis), analysis.progress)


@stage("Suggesting a cut")
def suggested_count(analysis: Analysis) -> int:
    grown = tree(analysis)
    recommended = analysis.settings.preset == "recommended"
    return suggest_count(grown, groups(analysis).profiles if recommended else _profiles(analysis))


@stage("Clustering")
def clusters(analysis: Analysis) -> Clusters:
    settings = analysis.settings
    count = settings.clusters or suggested_count(analysis)
    if settings.method == "tree":
        labels = tree(analysis).labels(count, len(collection(analysis)))
        return Clusters(labels, np.bincount(labels[labels >= 0]), tree(analysis))
    result = kmeans(
        space(analysis),
        vocabulary(analysis).counts,
        count,
        settings.measure,
        seed=settings.seed,
        neighbours=neighbours(analysis),
        on_step=analysis.publish,
        progress=analysis.progress,
    )
    return Clusters(
        result.labels, np.bincount(result.labels[result.labels >= 0]), totals=np.array(result.totals)
    )


@stage("Naming clusters")
def _phrase_names(analysis: Analysis) -> list[str]:
    found = clusters(analysis)
    return name_groups(phrases(analysis), found.labels, len(found.sizes), analysis.progress)


@stage()
def cluster_names(analysis: Analysis) -> Names:
    """A name of the user's goes to the cluster that holds most of its records.

    It replaces the phrases where those records make half of the cluster, not counting records added
    since. In a wider cluster it stands before them.
    """
    found, rows = clusters(analysis), collection(analysis)
    shown = list(_phrase_names(analysis))
    claims: dict[int, list[tuple[float, bool, int, str]]] = {}
    for key, (name, records) in analysis.state.cluster_names.items():
        labels = found.labels[rows.rows(np.array(records))]
        shared = np.bincount(labels[labels >= 0], minlength=len(shown))
        if shared.any():
            cluster = int(shared.argmax())
            older = np.count_nonzero(found.labels[rows.rows(np.arange(max(records) + 1))] == cluster)
            match = shared[cluster] / (len(labels) + older)
            claims.setdefault(cluster, []).append((match, 2 * shared[cluster] >= older, key, name))
    own = {}
    for cluster, claimants in claims.items():
        claimants.sort(reverse=True)
        _, fills, key, name = claimants[0]
        if fills:
            shown[cluster], own[cluster] = name, [key]
        else:
            shown[cluster] = " + ".join([*(claimant[-1] for claimant in claimants), shown[cluster]])
    return Names(shown, own)


@stage()
def scores(analysis: Analysis) -> Scores | None:
    known = categories(analysis)
    return Scores.of(known.classes, clusters(analysis).labels) if len(known.names) > 1 else None
