"""What the Clusters panel shows of the clusters, and of the records under one branch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kldgui.engine.keywords.naming import name_groups
from kldgui.engine.measures.gains import gains, smoothed
from kldgui.engine.measures.vectors import sum_groups
from kldgui.engine.neighbours.typicality import typicality
from kldgui.engine.numeric.arrays import Ints
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.clusters import Clusters, Scores, cluster_names, clusters, scores
from kldgui.pipeline.collection import Categories, Collection, categories, collection, decisions
from kldgui.pipeline.grouping import suggested_count
from kldgui.pipeline.stages import neighbours, phrases, vocabulary
from kldgui.pipeline.topics.names import Names
from kldgui.presenters.reading import Mark, headline, mark_terms
from kldgui.presenters.tables import Column, Listing
from kldgui.project.judgements import CONFLICT, VERDICTS, Decision

SHOWN_VERDICTS = (*VERDICTS, CONFLICT)
_TELLING_TERMS = 40


@dataclass(frozen=True, eq=False)
class Overview:
    collection: Collection
    clusters: Clusters
    names: Names
    suggested: int
    """The suggested number of clusters; 0 where it was not needed."""
    categories: Categories
    category_tones: list[int]
    scores: Scores | None
    verdicts: Ints
    """(rows,) a place in `SHOWN_VERDICTS`, or −1."""

    def is_branch(self, records: Ints) -> bool:
        """Whether these records, two or more, are exactly a cluster or a branch of the tree."""
        rows, tree = self.collection.rows(records), self.clusters.tree
        return len(rows) > 1 and (tree.node_of(rows) if tree else self.clusters.cluster_of(rows)) >= 0

    def heir(self, records: Ints) -> Ints:
        """The records of the cluster that holds most of these; none if all are set aside."""
        labels = self.clusters.labels[self.collection.rows(records)]
        labels = labels[labels >= 0]
        return self.collection.copies(
            self.clusters.members(int(np.bincount(labels).argmax())) if len(labels) else []
        )


@dataclass(frozen=True, eq=False)
class Branch:
    """The selected records."""

    name: str
    outliers: int
    listing: Listing
    """The items are rows, the most typical first."""
    collection: Collection


def overview(analysis: Analysis) -> Overview:
    rows, found, decided = collection(analysis), clusters(analysis), decisions(analysis)
    places = {verdict: place for place, verdict in enumerate(SHOWN_VERDICTS)}
    verdicts = np.full(len(rows), -1)
    verdicts[list(decided)] = [places.get(decision.verdict, -1) for decision in decided.values()]
    suggested = suggested_count(analysis) if found.tree or not analysis.settings.clusters else 0
    known, tones = categories(analysis), _category_tones(analysis).tolist()
    return Overview(rows, found, cluster_names(analysis), suggested, known, tones, scores(analysis), verdicts)


@stage()
def _category_tones(analysis: Analysis) -> Ints:
    """Each category's place in the palette. They follow the clusters' order, so that like gets like."""
    known, found = categories(analysis), clusters(analysis)
    classes = known.classes[found.tree.order if found.tree else np.argsort(found.labels, kind="stable")]
    classes = classes[classes >= 0]
    sizes = np.bincount(classes, minlength=len(known.names))
    medians = np.append(np.argsort(classes, kind="stable"), len(classes))[np.cumsum(sizes) - (sizes + 1) // 2]
    return np.argsort(np.argsort(medians))


def branch(analysis: Analysis, records: Ints) -> Branch:
    rows, found, known, decided = (
        collection(analysis),
        clusters(analysis),
        categories(analysis),
        decisions(analysis),
    )
    members = rows.rows(records)
    outliers, rank = neighbours(analysis).outliers, np.zeros(len(rows))
    ordered = (
        members[np.argsort(-typicality(vocabulary(analysis).counts, members), kind="stable")]
        if len(members)
        else members
    )
    rank[ordered] = np.arange(1, len(ordered) + 1)
    if (cluster := found.cluster_of(members)) >= 0:
        name = cluster_names(analysis).shown[cluster]
    elif own := cluster_names(analysis).given_to(members):
        name = own
    else:
        labels = np.full(len(rows), -1)
        labels[members] = 0
        name = name_groups(phrases(analysis), labels, 1, analysis.progress)[0] if len(members) > 1 else ""

    def remarks(row: int) -> str:
        decision = decided.get(row, Decision())
        return ", ".join(
            filter(
                None,
                [
                    decision.verdict,
                    "outlier" * bool(outliers[row]),
                    "set aside" * bool(found.labels[row] < 0),
                ],
            )
        )

    columns = [
        Column("#", rank, width=5, help="1 is the most typical of these records."),
        Column("Title", lambda row: headline(rows.record(row)), width=0),
        Column("Status", remarks, width=12, help="An outlier is little like even its nearest records."),
    ]
    if known.names:
        names: Sequence[str] = [*known.names, ""]
        tones = np.append(_category_tones(analysis), -1)[known.classes]
        columns.insert(2, Column("Category", lambda row: names[known.classes[row]], width=20, colours=tones))
    return Branch(name, int(outliers[members].sum()), Listing(columns, ordered), rows)


def cluster_marks(analysis: Analysis, record: int) -> list[Mark]:
    """The terms that set a record's cluster apart, in that cluster's colour."""
    cluster = int(clusters(analysis).labels[collection(analysis).own_row(record)])
    return mark_terms(analysis, record, _telling_terms(analysis, cluster)) if cluster >= 0 else []


@stage(keep=8)
def _telling_terms(analysis: Analysis, cluster: int) -> dict[int, tuple[int, float]]:
    chosen = vocabulary(analysis)
    rest, own = sum_groups(chosen.counts, (clusters(analysis).labels == cluster).astype(int), 2).toarray()
    gain = gains(own / own.sum(), smoothed(rest, rest.sum(), len(rest)))
    best = np.argsort(-gain)[:_TELLING_TERMS]
    return {
        int(chosen.kept[term]): (cluster, float(gain[term] / gain[best[0]]) ** 0.5)
        for term in best
        if gain[term] > 0
    }
