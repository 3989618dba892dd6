"""The last step: the plain tree of real abstracts, beside the one that backs off to neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kldgui.engine.clusters.evaluation import entropy
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.numeric.arrays import Ints
from kldgui.formats.reading import read_file
from kldgui.pipeline.analysis import Analysis, Cache, stage
from kldgui.pipeline.collection import Categories, categories, collection
from kldgui.pipeline.topics.clusters import cluster_names, clusters, scores
from kldgui.pipeline.topics.grouping import tree
from kldgui.pipeline.trials import Bench
from kldgui.presenters.lesson.pairing import Pair, pair
from kldgui.project.state import State
from kldgui.resources import resource

SAMPLE = 400
OPENING = 10
"""How many first words stand in for the titles of a collection that has none."""

_LEAST_RECORDS = 20
"""With fewer records there is no chain to see, and the example stands in."""

_PRESETS = "paper", "recommended"
_CLUSTERS = 6
_MOST_CLUSTERS = 10


@dataclass(frozen=True, eq=False)
class Crossing:
    """The categories against the clusters."""

    table: Ints
    """(categories, clusters) texts."""
    clusters: Sequence[str]
    nmi: float

    @property
    def entropies(self) -> list[float]:
        """Of the sums of the rows, of the sums of the columns, and of the cells."""
        return [entropy(one[one > 0]) for one in (self.table.sum(axis=1), self.table.sum(axis=0), self.table)]


@dataclass(frozen=True, eq=False)
class Outcome:
    """One preset's tree, and what a cut makes of it."""

    tree: Tree
    """Its heights only give the order of the merges: the distances lie too close to show its shape."""
    names: Sequence[str]
    """One for each cluster."""
    largest: int
    """The size of the largest cluster."""
    crossing: Crossing | None
    """None without categories."""

    @property
    def chains(self) -> bool:
        """Whether one cluster has swallowed two thirds of the records."""
        return self.largest > 2 / 3 * self.tree.leaves


@dataclass(frozen=True, eq=False)
class Chaining:
    is_example: bool
    records: int
    """How many there were to sample from."""
    categories: Categories
    """The sample's."""
    has_titles: bool
    bench: Bench
    plain: Outcome
    smoothed: Outcome


def real_texts(
    analysis: Analysis, linkage: str, titles_only: bool, wanted: tuple[int, bool] | None
) -> tuple[Chaining, Pair | None]:
    """With the `pair` that is wanted."""
    found = chaining(analysis, linkage, titles_only)
    plain, recommended = (found.bench.under(analysis.progress, preset=preset) for preset in _PRESETS)
    return found, wanted and pair(plain, recommended, *wanted)


@stage("Clustering a sample", keep=4)
def chaining(analysis: Analysis, linkage: str, titles_only: bool) -> Chaining:
    """Both presets' trees of one sample of the open collection, with the same measure and link."""
    is_example = len(collection(analysis)) < _LEAST_RECORDS
    source = (
        Analysis(State(records=tuple(read_file(resource("example.csv")).records))) if is_example else analysis
    )
    bench = Bench.of(source, SAMPLE)
    has_titles = any(record.title for record in bench.state.records)
    if titles_only:
        titles = tuple(
            record._replace(abstract="" if has_titles else " ".join(record.abstract.split()[:OPENING]))
            for record in bench.state.records
        )
        bench = Bench(replace(bench.state, records=titles), Cache())
    known = categories(bench.under(analysis.progress))
    count = min(len(known.names), _MOST_CLUSTERS) if len(known.names) > 1 else _CLUSTERS
    plain, recommended = (
        bench.under(analysis.progress, preset=preset, linkage=linkage, clusters=count) for preset in _PRESETS
    )
    records = len(collection(source))
    return Chaining(is_example, records, known, has_titles, bench, _outcome(plain), _outcome(recommended))


def _outcome(analysis: Analysis) -> Outcome:
    grown, largest = tree(analysis), int(clusters(analysis).sizes.max())
    in_order = grown.linkage.copy()
    in_order[:, 2] = np.log(grown.leaves / np.arange(grown.leaves - 1, 0, -1))
    return Outcome(Tree.of(in_order, grown.rows), cluster_names(analysis).shown, largest, _crossing(analysis))


def _crossing(analysis: Analysis) -> Crossing | None:
    if not (scored := scores(analysis)):
        return None
    known, found = categories(analysis), clusters(analysis)
    table, classed = np.zeros((len(known.names), len(found.sizes) + 1), np.int64), known.classes >= 0
    np.add.at(table, (known.classes[classed], found.labels[classed]), 1)
    names = [*map(str, range(1, len(found.sizes) + 1)), *["None"] * bool(table[:, -1].any())]
    return Crossing(table[:, : len(names)], names, scored.nmi)
