"""The loop of k-means, and its use on vectors of which only the direction counts."""

from collections.abc import Callable, Iterable

import numpy as np

from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.engine.numeric.matmul import membership, multiply, multiply_dense
from kldgui.progress import SILENT, Progress

ROUNDS = 5


def unit(vectors: Floats) -> Floats:
    """Scale each row to length 1, in place. A row of zeros stays as it is."""
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-20)[:, None]
    return vectors


def spherical_kmeans(points: Floats, count: int, progress: Progress = SILENT) -> Ints:
    """Label float32 points with at most `count` groups of like direction, numbered from 0, none empty."""
    if len(points) <= count:
        return np.arange(len(points))

    def nearest(centres: Floats, step: Progress) -> Ints:
        return renumber(multiply_dense(points, unit(centres).T, step).argmax(axis=1))

    steps = iter(progress.steps(ROUNDS))
    start = nearest(points[np.random.default_rng(0).permutation(len(points))[:count]], next(steps))
    return lloyd(start, lambda labels, step: nearest(multiply(membership(labels), points), step), steps)


def lloyd(labels: Ints, reassign: Callable[[Ints, Progress], Ints], steps: Iterable[Progress]) -> Ints:
    """Let the rows choose among the clusters that they form, until none moves or the steps run out."""
    for step in steps:
        before, labels = labels, reassign(labels, step)
        if np.array_equal(before, labels):
            break
    return labels


def renumber(labels: Ints) -> Ints:
    """Close the gaps between the labels in use."""
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]
