"""Where k-means starts.

A short text's rare terms tie it to whichever centre it is part of, so few records ever move, and a start
from chance stays close to chance. The usual start is therefore a clustering of the records' profiles.
"""

import numpy as np

from kldgui.engine.measures.vectors import has_terms
from kldgui.engine.neighbours.profiles import Profiles
from kldgui.engine.neighbours.spherical_kmeans import centres_of, spherical_kmeans
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.numeric.matmul import membership, multiply
from kldgui.progress import SILENT, Progress

_MOST_TRIES = 10
_PAIRS_TRIED = 10_000_000
"""Records times clusters times tries. Many clusters need fewer tries, as their luck evens out."""


def random_start(counts: Sparse, count: int, seed: int) -> Ints:
    """(N,) a cluster each for `count` random rows that have terms, and −1 for the others (Forgy's start)."""
    drawn = np.random.default_rng(seed).permutation(np.flatnonzero(has_terms(counts)))[:count]
    labels = np.full(counts.shape[0], -1)
    labels[drawn] = np.arange(len(drawn))
    return labels


def starting_labels(
    counts: Sparse, profiles: Profiles, count: int, seed: int, progress: Progress = SILENT
) -> Ints:
    """(N,) the tightest of several seeded tries, with no cluster empty; −1 for a row without terms."""
    filled, start = has_terms(counts), np.full(counts.shape[0], -1)
    points = profiles.directions[filled]
    if not (count := min(count, len(points))):
        return start
    random = np.random.default_rng(seed)
    tries = int(np.clip(_PAIRS_TRIED // (len(points) * count), 1, _MOST_TRIES))
    attempts = []
    for step in progress.steps(tries):
        order = random.permutation(len(points))
        labels = np.empty(len(points), np.int64)
        labels[order] = spherical_kmeans(points[order], count, step)
        tightness = np.linalg.norm(multiply(membership(labels), points), axis=1).sum()
        attempts.append((tightness, labels))
    labels = max(attempts, key=lambda attempt: attempt[0])[1]
    misfits = -np.einsum("ij,ij->i", points, centres_of(points, labels)[labels])
    start[filled] = fill_empty_clusters(labels, misfits, count)
    return start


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
