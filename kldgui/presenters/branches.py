"""What the Clusters panel shows of the clusters, and of the records under one branch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kldgui.engine.keywords.naming import name_groups
from kldgui.engine.measures.gains import gains, smoothed
from kldgui.engine.measures.vectors import sum_groups
from kldgui.engine.neighbours.typicality import typicality
from kldgui.engine.numeric.arrays import Ints
from kldgui.figures.palette import CATEGORY
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import Categories, Collection, categories, collection, decisions
from kldgui.pipeline.stages import neighbours, phrases, vocabulary
from kldgui.pipeline.topics.clusters import (
    Clusters,
    Scores,
    cluster_names,
    clusters,
    kept,
    kept_by_hand,
    scores,
    usual_count,
)
from kldgui.pipeline.topics.describing import axis_title, category_colours, chain_note, method_caption, years
from kldgui.pipeline.topics.names import Names
from kldgui.pipeline.topics.outline import name_parts, subtopics
from kldgui.presenters.reading import Mark, headline, mark_terms
from kldgui.presenters.tables import Column, Listing
from kldgui.project.judgements import CONFLICT, VERDICTS, Decision
from kldgui.project.settings import Settings
from kldgui.wording import counted

SHOWN_VERDICTS = (*VERDICTS, CONFLICT)
_TELLING_TERMS = 40
_FEW_STEPS = 4
_STATUS_HELP = (
    "An outlier is little like even its nearest records. "
    "A record that came after the topics were kept is placed in one, or fits no topic."
)


@dataclass(frozen=True, eq=False)
class Overview:
    collection: Collection
    clusters: Clusters
    names: Names
    suggested: int
    """The number of kept topics, or else the suggested one; 0 where it was not needed."""
    categories: Categories
    category_tones: list[int]
    scores: Scores | None
    verdicts: Ints
    """(rows,) a place in `SHOWN_VERDICTS`, or −1."""
    is_kept: bool
    given_nodes: dict[int, str]
    """The user's names, by their branches in the tree."""
    axis: str
    caption: str
    chain: str
    """Why the tree chains, if it does."""

    def is_branch(self, records: Ints) -> bool:
        """Whether these records, two or more, are exactly a cluster or a branch of the tree."""
        rows, tree = self.collection.rows(records), self.clusters.tree
        return len(rows) > 1 and (tree.node_of(rows) if tree else self.clusters.cluster_of(rows)) >= 0

    def heir(self, records: Ints) -> Ints:
        """The records of the cluster that holds most of these; none if no cluster holds any."""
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
    suggested = usual_count(analysis) if found.tree or not analysis.settings.clusters else 0
    known, tones, names = categories(analysis), category_tones(analysis).tolist(), cluster_names(analysis)
    given = {found.tree.node_of(one.rows): one.name for one in names.given} if found.tree else {}
    texts = axis_title(analysis), method_caption(analysis), chain_note(analysis)
    is_kept = kept(analysis) is not None
    return Overview(
        rows, found, names, suggested, known, tones, scores(analysis), verdicts, is_kept, given, *texts
    )


def start_note(settings: Settings, steps: int) -> str:
    """What k-means did itself, and what its start had done for it."""
    taken = f"K-means took {counted(steps, 'step') if steps else 'no step'}"
    if settings.kmeans_start == "random":
        advice = (
            "Each record’s rare terms hold it to its first centre. "
            "Keep 100 terms in Vocabulary to see more steps."
            if steps < _FEW_STEPS and settings.terms == "all"
            else "Another seed, under More, gives another run."
        )
        return f"{taken} from centres on random records. {advice}"
    return (
        f"{taken}: kldgui’s own start had already grouped similar records. That start is not in the "
        "paper. Choose Random records to watch k-means do the work."
    )


def category_tones(analysis: Analysis) -> Ints:
    """Each category's tone, which is the same wherever it shows."""
    return CATEGORY + category_colours(analysis)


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
    by_hand = kept_by_hand(analysis)
    is_later = by_hand.homes < 0 if by_hand else np.zeros(len(rows), bool)

    def remarks(row: int) -> str:
        decision = decided.get(row, Decision())
        return ", ".join(
            filter(
                None,
                [
                    decision.verdict,
                    "outlier" * bool(outliers[row]),
                    ("no topic" if by_hand else "no cluster")
                    if found.labels[row] < 0
                    else "placed" * bool(is_later[row]),
                ],
            )
        )

    columns = [
        Column("#", rank, width=5, help="1 is the most typical of these records."),
        Column("Title", lambda row: headline(rows.record(row)), width=0),
        Column("Status", remarks, width=12, help=_STATUS_HELP),
    ]
    if known.names:
        names: Sequence[str] = [*known.names, ""]
        tones = np.append(category_tones(analysis), -1)[known.classes]
        columns.insert(2, Column("Category", lambda row: names[known.classes[row]], width=20, colours=tones))
    return Branch(
        branch_name(analysis, members), int(outliers[members].sum()), Listing(columns, ordered), rows
    )


def branch_name(analysis: Analysis, members: Ints) -> str:
    """The name of any rising rows. Inside a cluster, it says what sets them apart from the rest of it."""
    found, names = clusters(analysis), cluster_names(analysis)
    if (cluster := found.cluster_of(members)) >= 0:
        return names.shown[cluster]
    if (own := names.given_to(members)) or len(members) < 2:
        return own
    labels, among = np.full(len(found.labels), -1), np.unique(found.labels[members])
    labels[members] = 0
    if len(among) > 1:
        return name_groups(phrases(analysis), labels, 1, analysis.progress)[0]
    if among[0] < 0:
        return "In no topic"
    inner, year = subtopics(analysis), years(analysis)
    if (part := int(inner.labels[members[0]])) >= 0 and np.array_equal(
        np.flatnonzero(inner.labels == part), members
    ):
        return inner.names[part]
    of_year = np.flatnonzero((found.labels == among[0]) & (year == year[members[0]]))
    if year[members[0]] and np.array_equal(of_year, members):
        return f"{names.shown[among[0]]} ({year[members[0]]})"
    return name_parts(analysis, labels, found.labels)[0]


def cluster_marks(analysis: Analysis, record: int) -> list[Mark]:
    """The terms that set a record's cluster apart, in that cluster's colour."""
    cluster = int(clusters(analysis).labels[collection(analysis).own_row(record)])
    return mark_terms(analysis, record, _telling_terms(analysis, cluster)) if cluster >= 0 else []


@stage(keep=8)
def _telling_terms(analysis: Analysis, cluster: int) -> dict[int, tuple[int, float]]:
    chosen = vocabulary(analysis)
    rest, own = sum_groups(chosen.counts, (clusters(analysis).labels == cluster).astype(int), 2).toarray()
    # A topic that was made by hand may hold no term of the vocabulary.
    gain = gains(own / max(own.sum(), 1), smoothed(rest, rest.sum(), len(rest)))
    best = np.argsort(-gain)[:_TELLING_TERMS]
    return {
        int(chosen.kept[term]): (cluster, float(gain[term] / gain[best[0]]) ** 0.5)
        for term in best
        if gain[term] > 0
    }
