"""The loop of k-means, and its use on vectors of which only the direction counts."""

from collections.abc import Callable, Iterable

import numpy as np

from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.engine.numeric.matmul import membership, multiply
from kldgui.engine.numeric.parallel import CELLS_A_SLICE, in_slices
from kldgui.progress import SILENT, Progress

ROUNDS = 5


def unit(vectors: Floats) -> Floats:
    """Scale each row to length 1, in place. A row of zeros stays as it is."""
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-20)[:, None]
    return vectors


def spherical_kmeans(points: Floats, count: int, progress: Progress = SILENT, rounds: int = ROUNDS) -> Ints:
    """Label float32 points with at most `count` groups of like direction, numbered from 0, none empty.

    The centres start on the first points, which should be a fair sample.
    """
    if len(points) <= count:
        return np.arange(len(points))

    def nearest(centres: Floats, step: Progress) -> Ints:
        def choose(start: int, stop: int) -> Ints:
            return np.asarray((points[start:stop] @ centres.T).argmax(axis=1))

        return renumber(np.concatenate(in_slices(len(points), CELLS_A_SLICE // count, choose, step)))

    steps = iter(progress.steps(rounds))
    start = nearest(points[:count], next(steps))
    return lloyd(start, lambda labels, step: nearest(centres_of(points, labels), step), steps)


def centres_of(points: Floats, labels: Ints) -> Floats:
    """Each group's mean direction, at length 1."""
    return unit(multiply(membership(labels), points))


def shares(points: Floats, centres: Floats, sharpness: float, sizes: Floats | float = 1.0) -> Floats:
    """(points, centres): each point shared out in proportion to size · exp(sharpness · cosine)."""
    pulls = points @ (sharpness * centres.T)
    np.exp(pulls, out=pulls)
    pulls *= sizes
    pulls /= pulls.sum(axis=1, keepdims=True)
    return np.asarray(pulls)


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
