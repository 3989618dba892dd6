"""A corpus's topics: their second level, shaping them by hand, and the reasons for them."""

from operator import index
from typing import TYPE_CHECKING, Any, NamedTuple

from kldgui.api.arguments import Records
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.topics import outline, reasons, shaping
from kldgui.pipeline.topics.clusters import cluster_names, clusters

if TYPE_CHECKING:
    from kldgui.api.corpus import Corpus

Topic = int | str
"""A label of `Corpus.clusters`, or the name that it has there."""


class Subtopics(NamedTuple):
    labels: Ints
    """(N,) each record's subtopic, from 0; −1 where its cluster has under 8 records, or it has none."""
    names: list[str]
    clusters: Ints
    """The cluster that each subtopic lies in."""


class WhyHere(NamedTuple):
    """Words come strongest first, each with its share of all the weight. Duplicates count once."""

    cluster: int
    runner_up: int
    distances: tuple[float, float]
    """To each of the two, with the record left out."""
    neighbours: tuple[int, int, int]
    """How many of its nearest records lie in each, and how many it has."""
    for_cluster: dict[str, float]
    for_runner_up: dict[str, float]


class WhyMerged(NamedTuple):
    """Words come strongest first, each with its share of the weight that joins, or of that which parts."""

    upper: Ints
    lower: Ints
    """The positions of the two branches' records."""
    height: float
    distance: float
    joining: dict[str, float]
    for_upper: dict[str, float]
    for_lower: dict[str, float]


class Topics:
    """Shaping returns a new corpus, in which the topics are kept: no setting changes who is in them.

    It starts from `corpus.clusters()`, so set another number with `with_settings(clusters=...)` first.
    """

    def __init__(self, corpus: "Corpus") -> None:
        self._corpus, self._analysis = corpus, corpus._analysis()

    def keep(self) -> "Corpus":
        """Keep the clusters as they are."""
        return self._corpus._after(shaping.keeping(self._analysis))

    def name(self, topic: Topic, name: str) -> "Corpus":
        """The name stays on this branch at any cut. An empty one brings back the automatic name."""
        if not isinstance(name, str):
            raise TypeError(f"A name is a string, not {type(name).__name__}.")
        return self._corpus._after(shaping.renaming(self._analysis, self._members(topic), name.strip()))

    def split(self, topic: Topic) -> "Corpus":
        """Make two topics of one."""
        return self._corpus._after(shaping.splitting(self._analysis, self._members(topic)))

    def merge(self, topic: Topic, other: Topic) -> "Corpus":
        """Make one topic of two. If only one of them was given a name, the whole takes it."""
        return self._corpus._after(shaping.moving(self._analysis, self._members(topic), self._members(other)))

    def move(self, records: Records, topic: Topic) -> "Corpus":
        """Put these records, with their duplicates, in a topic."""
        return self._corpus._after(
            shaping.moving(self._analysis, self._chosen(records), self._members(topic))
        )

    def new(self, records: Records) -> "Corpus":
        """Make these records a topic of their own."""
        return self._corpus._after(shaping.parting(self._analysis, self._chosen(records)))

    def afresh(self) -> "Corpus":
        """Let go of the kept topics. Their names go to the branches that are most like them."""
        return self._corpus._after(shaping.afresh(self._analysis))

    def to_categories(self) -> "Corpus":
        """Give each record its topic's name as its category, unless a person gave it one."""
        return self._corpus._after(shaping.categorising(self._analysis)[0])

    def why_here(self, record: int | str, **settings: Any) -> WhyHere:
        """Why a record is in its cluster, and not in the nearest other one."""
        analysis, rows = self._corpus._analysis(settings), self._corpus._rows(record)
        if len(rows) > 1:
            raise KldError("Give one record, by its position or its id.")
        found = reasons.record_reasons(analysis, int(rows[0]))
        words = _words(analysis, found.terms), _words(analysis, -found.terms)
        return WhyHere(found.here, found.there, found.distances, found.neighbours, *words)

    def why_merged(self, records: Records, **settings: Any) -> WhyMerged:
        """What joins and what parts the two branches at whose merge all these records meet."""
        analysis, rows = self._corpus._analysis(settings), self._corpus._rows(records)
        if tree := clusters(analysis).tree:
            if (node := tree.lowest_above(rows)) < tree.leaves:
                raise KldError("Give two or more records that are in clusters, and are not duplicates.")
            rows = tree.members(node)
        found, copies = reasons.merge_reasons(analysis, rows), collection(analysis).copies
        return WhyMerged(
            self._corpus._positions(copies(found.upper)),
            self._corpus._positions(copies(found.lower)),
            found.height,
            found.distance,
            _words(analysis, found.joining),
            _words(analysis, found.parting),
            _words(analysis, -found.parting),
        )

    def _chosen(self, records: Records) -> Ints:
        return collection(self._analysis).copies(self._corpus._rows(records))

    def _members(self, topic: Topic) -> Ints:
        found = clusters(self._analysis)
        if isinstance(topic, str):
            names = cluster_names(self._analysis).shown
            if (count := names.count(topic)) != 1:
                problem = "More than one topic is" if count else "No topic is"
                raise KldError(
                    f"{problem} called “{topic}”. Give a label, or one of: {'; '.join(names[:30])}."
                )
            topic = names.index(topic)
        if not 0 <= index(topic) < len(found.sizes):
            raise KldError(f"There is no topic {topic}: the labels run from 0 to {len(found.sizes) - 1}.")
        return collection(self._analysis).copies(found.members(topic))


def find_subtopics(analysis: Analysis) -> Subtopics:
    found, rows = outline.subtopics(analysis), collection(analysis)
    return Subtopics(found.labels[rows.row_of[rows.present]], list(found.names), found.clusters.copy())


def _words(analysis: Analysis, weights: Floats) -> dict[str, float]:
    return dict(zip(*reasons.strongest_words(analysis, weights), strict=True))
