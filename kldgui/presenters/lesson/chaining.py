"""The last step: the plain tree of real abstracts, beside the one that backs off to neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kldgui.engine.clusters.tree import Tree
from kldgui.engine.measures.divergence import distances, distances_to_empty
from kldgui.engine.measures.vectors import document_frequency
from kldgui.formats.reading import read_file
from kldgui.pipeline.analysis import Analysis, Cache, stage
from kldgui.pipeline.collection import Categories, categories, collection
from kldgui.pipeline.stages import neighbours, space, vocabulary
from kldgui.pipeline.topics.clusters import cluster_names, clusters, scores
from kldgui.pipeline.topics.grouping import tree
from kldgui.pipeline.trials import Bench
from kldgui.project.state import State
from kldgui.resources import resource

SAMPLE = 400
OPENING = 10
"""How many first words stand in for the titles of a collection that has none."""

_LEAST_RECORDS = 20
"""With fewer records there is no chain to see, and the example stands in."""

_CLUSTERS = 6
_MOST_CLUSTERS = 10


@dataclass(frozen=True, eq=False)
class Outcome:
    """One preset's tree, and what a cut makes of it."""

    tree: Tree
    """Its heights only give the order of the merges: the distances lie too close to show its shape."""
    names: Sequence[str]
    """One for each cluster."""
    largest: float
    """The largest cluster's share of the tree's records."""
    nmi: float | None
    """None without categories."""

    @property
    def chains(self) -> bool:
        """Whether one cluster has swallowed two thirds of the records."""
        return self.largest > 2 / 3


@dataclass(frozen=True, eq=False)
class Chaining:
    """The means are over pairs of different records, by Jeffreys distance."""

    is_example: bool
    records: int
    """How many there were to sample from."""
    categories: Categories
    """The sample's."""
    has_titles: bool
    epsilon: float
    mean_terms: float
    mean_shared_terms: float
    mean_apart: float
    """D(P, ∅) + D(Q, ∅): the distance if nothing were shared."""
    mean_distance: float
    neighbours: int
    """How many each record backs off to."""
    plain: Outcome
    smoothed: Outcome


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
        bench.under(analysis.progress, preset=preset, linkage=linkage, clusters=count)
        for preset in ("paper", "recommended")
    )
    chained = _outcome(plain)
    counts, shared_space = vocabulary(plain).counts[chained.tree.rows], space(plain)
    df, pairs = document_frequency(counts), counts.shape[0] * (counts.shape[0] - 1)
    return Chaining(
        is_example,
        len(collection(source)),
        known,
        has_titles,
        shared_space.epsilon,
        counts.nnz / counts.shape[0],
        float(df @ (df - 1) / pairs),
        2 * float(distances_to_empty(shared_space, counts).mean()),
        float(distances(shared_space, counts, counts, "jeffreys").sum() / pairs),
        neighbours(recommended).indices.shape[1],
        chained,
        _outcome(recommended),
    )


def _outcome(analysis: Analysis) -> Outcome:
    sizes, scored = clusters(analysis).sizes, scores(analysis)
    largest = float(sizes.max() / sizes.sum())
    grown = tree(analysis)
    in_order = grown.linkage.copy()
    in_order[:, 2] = np.log(grown.leaves / np.arange(grown.leaves - 1, 0, -1))
    return Outcome(
        Tree.of(in_order, grown.rows), cluster_names(analysis).shown, largest, scored.nmi if scored else None
    )
