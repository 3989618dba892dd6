"""Where k-means starts.

A short text's rare terms tie it to whichever centre it is part of, so few records ever move, and a start
from chance stays close to chance. The start is therefore a clustering of the records' smoothed profiles.
"""

import numpy as np

from kldgui.engine.measures.vectors import has_terms
from kldgui.engine.neighbours.graph import Neighbours
from kldgui.engine.neighbours.profiles import own_probabilities, smooth
from kldgui.engine.neighbours.spherical_kmeans import spherical_kmeans
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.numeric.matmul import membership, multiply
from kldgui.progress import SILENT, Progress

_MOST_TRIES = 10
_PAIRS_TRIED = 10_000_000
"""Records times clusters times tries. Many clusters need fewer tries, as their luck evens out."""


def starting_labels(
    counts: Sparse, neighbours: Neighbours, count: int, seed: int, progress: Progress = SILENT
) -> Ints:
    """First clusters for the rows that have terms: the tightest of several seeded tries, with none empty."""
    rows = np.flatnonzero(has_terms(counts))
    points = smooth(
        own_probabilities(counts, neighbours), neighbours.walk, rows, progress.part(0, 0.5)
    ).directions
    random = np.random.default_rng(seed)
    tries = int(np.clip(_PAIRS_TRIED // (len(rows) * count), 1, _MOST_TRIES))
    attempts = []
    for step in progress.part(0.5, 1).steps(tries):
        order = random.permutation(len(rows))
        labels = np.empty(len(rows), np.int64)
        labels[order] = spherical_kmeans(points[rows[order]], count, step)
        tightness = np.linalg.norm(multiply(membership(labels), points[rows]), axis=1).sum()
        attempts.append((tightness, labels))
    labels = max(attempts, key=lambda attempt: attempt[0])[1]
    return fill_empty_clusters(labels, -neighbours.similarities[rows, 0], count)


def fill_empty_clusters(labels: Ints, misfits: Floats, count: int) -> Ints:
    """Give each empty cluster the worst-fitting row whose own cluster can spare it."""
    sizes = np.bincount(labels, minlength=count)
    empty = np.flatnonzero(sizes == 0)
    if not len(empty):
        return labels
    worst_first = np.argsort(-misfits, kind="stable")
    best_of_each = len(labels) - 1 - np.unique(labels[worst_first[::-1]], return_index=True)[1]
    labels = labels.copy()
    labels[np.delete(worst_first, best_of_each)[: len(empty)]] = empty
    return labels
