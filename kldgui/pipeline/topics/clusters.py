"""Stages that group the rows, name the groups and score them."""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.clusters.evaluation import f_measure, nmi, one_cluster_score
from kldgui.engine.clusters.shaping import Nesting, place, shape_tree
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.keywords.naming import name_groups
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import categories, collection
from kldgui.pipeline.stages import neighbours, phrases
from kldgui.pipeline.topics.grouping import profiles, run_kmeans, suggested_count, tree
from kldgui.pipeline.topics.names import Given, Names, bearer, with_given
from kldgui.pipeline.topics.ordering import wordings


@dataclass(frozen=True, eq=False)
class Clusters:
    labels: Ints
    """(rows,) each row's cluster, from 0; −1 where it shares no words, or fits no kept topic."""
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
class Scores:
    """How well the clusters match the categories."""

    nmi: float
    f_measure: float
    one_cluster: float
    """The F-measure of putting everything in one cluster."""

    @classmethod
    def of(cls, classes: Ints, labels: Ints) -> "Scores":
        return cls(nmi(classes, labels), f_measure(classes, labels), one_cluster_score(classes))


@stage()
def kept_by_hand(analysis: Analysis) -> Nesting | None:
    """The kept branches, with the rows that they held when they were last shaped."""
    if not (topics := analysis.state.topics):
        return None
    rows, branches = collection(analysis), [topics[key] for key in sorted(topics)]
    of_records, homes = np.full(len(rows.records), -1), np.full(len(rows), -1)
    for branch, one in enumerate(branches):
        records = np.array(one.records, np.int64)
        of_records[records] = homes[rows.rows_meant(records)] = branch
    # Duplicates that were joined since go where the copy that is kept was.
    homes = np.where(of_records[rows.record_of] >= 0, of_records[rows.record_of], homes)
    parents, is_topic = (
        np.array([one.parent for one in branches]),
        np.array([one.is_topic for one in branches]),
    )
    return Nesting(parents, is_topic, homes) if (homes >= 0).any() else None


@stage("Placing new records")
def kept(analysis: Analysis) -> Nesting | None:
    """The same, with the other rows placed where they fit."""
    if not (nesting := kept_by_hand(analysis)) or (nesting.homes >= 0).all():
        return nesting
    near = neighbours(analysis)
    return place(nesting, profiles(analysis).directions, (near.indices[:, 0] >= 0) & ~near.outliers)


@stage("Clustering")
def shaped_tree(analysis: Analysis) -> Tree:
    """The tree, fitted around any kept topics."""
    grown, nesting = tree(analysis), kept(analysis)
    return shape_tree(grown, nesting, profiles(analysis).directions) if nesting else grown


def usual_count(analysis: Analysis) -> int:
    """The number of kept topics, or else the suggested number."""
    nesting = kept(analysis)
    return int(nesting.labels.max()) + 1 if nesting else suggested_count(analysis)


@stage("Clustering")
def clusters(analysis: Analysis) -> Clusters:
    settings = analysis.settings
    count = settings.clusters or usual_count(analysis)
    if settings.method == "tree":
        labels = shaped_tree(analysis).labels(count, len(wordings(analysis)))
        return Clusters(labels, np.bincount(labels[labels >= 0]), shaped_tree(analysis))
    if nesting := kept(analysis):
        return Clusters(nesting.labels, np.bincount(nesting.labels[nesting.labels >= 0]))
    result = run_kmeans(analysis, count)
    return Clusters(
        result.labels, np.bincount(result.labels[result.labels >= 0]), totals=np.array(result.totals)
    )


@stage("Naming clusters")
def _phrase_names(analysis: Analysis) -> list[str]:
    found = clusters(analysis)
    return name_groups(phrases(analysis), found.labels, len(found.sizes), analysis.progress)


@stage()
def cluster_names(analysis: Analysis) -> Names:
    """The phrases that set each cluster apart, and the user's names on their branches."""
    found, rows, given = clusters(analysis), collection(analysis), []
    if nesting := kept(analysis):
        topics = analysis.state.topics
        given += [Given(topics[key].name, nesting.members(key)) for key in topics if topics[key].name]
    for name, records in analysis.state.cluster_names.values():
        given.append(Given(name, bearer(records, rows, found.labels, found.tree)))
    given = sorted((one for one in given if len(one.rows)), key=lambda one: -len(one.rows))
    return Names(with_given(_phrase_names(analysis), found.labels, given), given)


@stage()
def unfitting(analysis: Analysis) -> Ints:
    """The rows that fit none of the kept topics."""
    nesting = kept(analysis)
    return np.flatnonzero(nesting.homes < 0) if nesting else np.empty(0, np.int64)


@stage()
def scores(analysis: Analysis) -> Scores | None:
    known = categories(analysis)
    return Scores.of(known.classes, clusters(analysis).labels) if len(known.names) > 1 else None
