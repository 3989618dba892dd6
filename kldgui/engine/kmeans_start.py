"""Where k-means starts."""

import numpy as np

from kldgui.engine.arrays import Floats, Ints, Sparse
from kldgui.engine.divergence import distances
from kldgui.engine.vectors import Space
from kldgui.progress import SILENT, Progress


def starting_labels(counts: Sparse, count: int, seed: int, progress: Progress = SILENT) -> Ints:
    """(N,) seeded first clusters for rows that all have terms. None of the `count` ≤ N is empty."""
    seeds = np.random.default_rng(seed).choice(counts.shape[0], count, replace=False)
    matrix = distances(Space.of(counts), counts, counts[seeds], "cosine", progress)
    return fill_empty_clusters(matrix.argmin(axis=1), matrix.min(axis=1), count)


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
