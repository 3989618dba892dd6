"""Why two branches merged, and why a record is in its cluster, by the distance that made the clusters."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kldgui.engine.clusters.attribution import Pulls
from kldgui.engine.measures.divergence import distances
from kldgui.engine.measures.explanation import BOTH, explain
from kldgui.engine.measures.vectors import sum_groups
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.distances import summed_counts
from kldgui.pipeline.stages import neighbours, space, terms, vocabulary
from kldgui.pipeline.topics.clusters import clusters
from kldgui.pipeline.topics.grouping import profiles, settled


class Merge(NamedTuple):
    upper: Ints
    lower: Ints
    """Rising rows."""
    height: float
    distance: float
    """Between the branches' profiles, or between their plain vectors, each as one text."""
    joining: Floats
    """(V,) above 0 for a term that draws them together."""
    parting: Floats
    """(V,) above 0 for a term that marks the upper one, and below 0 for the lower."""


class Placing(NamedTuple):
    here: int
    there: int
    """The record's cluster, and the nearest other one."""
    distances: tuple[float, float]
    """To each, with the record left out."""
    neighbours: tuple[int, int, int]
    """How many of its nearest records are in each, and how many it has."""
    terms: Floats
    """(V,) above 0 for a term of the record that favours its cluster, and below 0 for the other."""


def uses_profiles(analysis: Analysis) -> bool:
    """The paper's tree and k-means compare plain vectors."""
    return analysis.settings.preset == "recommended" and analysis.settings.method == "tree"


@stage()
def pulls(analysis: Analysis) -> Pulls:
    """By the settled profiles, which decide the clusters."""
    return Pulls.of(vocabulary(analysis).counts, neighbours(analysis).topicality, settled(analysis)[0])


def merge_reasons(analysis: Analysis, rows: Ints) -> Merge:
    """Of the merge that made the branch with these rows."""
    tree, measure = clusters(analysis).tree, analysis.settings.measure
    if not tree:
        raise KldError("K-means makes no merges. Cluster by Tree to see them.")
    if (node := tree.node_of(rows)) < tree.leaves:
        raise KldError("Select a branch of the tree, to see what joins its two halves and what parts them.")
    upper, lower = (np.sort(tree.members(child)) for child in tree.children(node))
    height = float(tree.heights[node])
    if uses_profiles(analysis):
        found = pulls(analysis)
        if np.ptp(settled(analysis)[1][rows]) == 0:
            # Inside a group the tree links the profiles as they were before they settled.
            found = replace(found, profiles=profiles(analysis))
        distance = found.distance(upper, lower, measure)
        return Merge(upper, lower, height, distance, found.joining(upper, lower), found.parting(upper, lower))
    shared, p, q = space(analysis), summed_counts(analysis, upper), summed_counts(analysis, lower)
    plain, empty = explain(shared, p, q, measure), summed_counts(analysis, np.empty(0, np.int64))
    # What a term would add to the distance if one of them lacked it.
    alone = np.minimum(explain(shared, p, empty, measure).parts, explain(shared, q, empty, measure).parts)
    joining = np.where(plain.cases == BOTH, np.maximum(alone - plain.parts, 0), 0)
    sides = np.sign(shared.vector(p).probabilities - shared.vector(q).probabilities)
    return Merge(upper, lower, height, plain.distance, joining, np.abs(plain.parts) * sides)


@stage()
def record_reasons(analysis: Analysis, row: int) -> Placing:
    found, measure = clusters(analysis), analysis.settings.measure
    here, labels = int(found.labels[row]), found.labels.copy()
    if here < 0:
        raise KldError(
            "This record is in no cluster: it shares no words with the rest, or fits no kept topic."
        )
    if len(found.sizes) < 2:
        raise KldError("There is only one cluster, so no other could have taken this record.")
    if found.sizes[here] < 2:
        raise KldError("This record is a cluster by itself.")
    labels[row], counts = -1, vocabulary(analysis).counts
    if uses_profiles(analysis):
        apart = pulls(analysis).distances(row, labels, measure)
    else:
        summed = sum_groups(counts, labels, len(found.sizes))
        apart = np.nan_to_num(distances(space(analysis), counts[[row]], summed, measure)[0], nan=np.inf)
    there = next(int(cluster) for cluster in np.argsort(apart, kind="stable") if cluster != here)
    if uses_profiles(analysis):
        weights = pulls(analysis).placing(
            row, np.flatnonzero(labels == here), np.flatnonzero(labels == there)
        )
    else:
        own, other = (
            explain(space(analysis), counts[[row]], summed[[n]], measure).parts for n in (here, there)
        )
        weights = (other - own) * (counts[[row]].toarray()[0] > 0)
    near = neighbours(analysis).indices[row]
    votes = labels[near[near >= 0]].tolist()
    tally = votes.count(here), votes.count(there), len(votes)
    return Placing(here, there, (float(apart[here]), float(apart[there])), tally, weights)


def strongest_words(
    analysis: Analysis, weights: Floats, most: int | None = None
) -> tuple[list[str], list[float]]:
    """The words whose (V,) weights lie above 0, greatest first, and each one's share of all the weight."""
    labels, numbers = terms(analysis).labels, vocabulary(analysis).kept
    best = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights > 0)][:most]
    shares = weights[best] / (np.abs(weights).sum() or 1)
    return [labels[number] for number in numbers[best].tolist()], shares.tolist()
