"""The steps that group the lesson's texts: merging and k-means, each as a sequence of frames."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kldgui.engine.clusters.hierarchy import link
from kldgui.engine.clusters.kmeans import Centres, KMeans, kmeans
from kldgui.engine.clusters.kmeans_start import fill_empty_clusters
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.measures.divergence import Index, coordinates, distances, greatest_parts
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.presenters.lesson.counted import count_lesson
from kldgui.presenters.lesson.texts import LETTERS, Lesson

_BETWEEN: dict[str, Callable[[Floats], Any]] = {"single": np.min, "complete": np.max, "average": np.mean}
"""Each link by its definition: what it makes of the distances between two clusters' members."""

LINKS = tuple(_BETWEEN)


@dataclass(frozen=True, eq=False)
class Merged:
    """The clusters after some merges, and the merge that comes next."""

    names: Sequence[str]
    """Each cluster's letters, in alphabetical order."""
    matrix: Floats
    closest: tuple[int, int] | None
    """The two places in `names` that merge next."""
    between: Floats
    """The distances between the members of those two, or of the last two that merged."""


@dataclass(frozen=True, eq=False)
class Merging:
    linkage: str
    epsilon: float
    tree: Tree
    """Its rows are the texts' places."""
    frames: Sequence[Merged]
    """Before the first merge, and after each."""


def merging(lesson: Lesson, linkage: str) -> Merging:
    """Johnson's clustering of the texts by Jeffreys distance."""
    counted = count_lesson(lesson)
    texts = counted.usable(2)
    counts = counted.terms.counts[texts]
    square = distances(counted.space, counts, counts, "jeffreys")
    merges = link(square.copy(), linkage)
    members = {leaf: [leaf] for leaf in range(len(texts))}
    frames = []
    for node, (left, right) in enumerate(merges[:, :2].astype(int).tolist(), len(texts)):
        clusters = sorted(members.values())
        matrix = np.array([[_BETWEEN[linkage](square[np.ix_(a, b)]) for b in clusters] for a in clusters])
        np.fill_diagonal(matrix, 0)
        first, second = sorted([members.pop(left), members.pop(right)])
        between = square[np.ix_(first, second)].ravel()
        names = [_name(texts[cluster]) for cluster in clusters]
        frames.append(Merged(names, matrix, (clusters.index(first), clusters.index(second)), between))
        members[node] = sorted(first + second)
    frames.append(Merged([_name(texts)], np.zeros((1, 1)), None, frames[-1].between))
    return Merging(linkage, counted.space.epsilon, Tree.of(merges, texts), frames)


@dataclass(frozen=True, eq=False)
class Round:
    """Half a step of k-means: either the centres have just been placed, or the texts have just chosen."""

    centres: Sequence[str]
    """The letters of the texts whose mean each centre is."""
    means: Floats
    """(centres, V) their probabilities."""
    matrix: Floats
    """(texts, centres) distances."""
    labels: Ints | None
    """Each text's centre; None before the first choice."""
    moved: str | None
    """The letters of the texts that have just changed centre; None where the centres moved instead."""
    totals: Floats
    """The total distance after each half step so far."""

    @property
    def own(self) -> Floats:
        """Each text's distance to its centre, or to the nearest while it has none."""
        if self.labels is None:
            return np.asarray(self.matrix.min(axis=1))
        return self.matrix[np.arange(len(self.matrix)), self.labels]


@dataclass(frozen=True, eq=False)
class Rounds:
    measure: str
    texts: str
    """The letters of the texts that take part."""
    frames: Sequence[Round]
    settled: bool
    """Whether the run ended because no text had a nearer centre, and not at a rise of the total."""
    words: Sequence[str]
    epsilon: float
    probabilities: Floats
    """(texts, V)"""

    def parts(self, frame: Round, text: int, centre: int) -> Floats:
        """(V,) each term's part of one distance of the frame's matrix."""
        return greatest_parts(self.measure, self.probabilities[text], frame.means[centre])


def kmeans_rounds(lesson: Lesson, seeds: Sequence[int], measure: str) -> Rounds:
    """K-means from centres that start on the texts `seeds`. A text named twice is one centre."""
    counted = count_lesson(lesson)
    texts, space = counted.usable(2), counted.space
    seeds = list(dict.fromkeys(seeds))
    for seed in seeds:
        counted.text(seed)
    counts, count = counted.terms.counts[texts], len(seeds)
    vectors, floor = coordinates(space, counts, measure)
    names = [LETTERS[seed] for seed in seeds]
    matrix = distances(space, counts, counted.terms.counts[seeds], measure)
    probabilities = np.maximum(vectors.toarray(), floor)
    means = probabilities[np.searchsorted(texts, seeds)]
    steps: list[KMeans] = []
    start = fill_empty_clusters(matrix.argmin(axis=1), matrix.min(axis=1), count)
    kmeans(space, counts, start, measure, on_step=steps.append)

    frames = [Round(names, means, matrix, None, None, np.empty(0))]

    def add(labels: Ints, moved: str | None) -> None:
        total = matrix[np.arange(len(texts)), labels].sum()
        frames.append(Round(names, means, matrix, labels, moved, np.append(frames[-1].totals, total)))

    for step in steps:
        add(step.labels, _name(texts[step.labels != frames[-1].labels]))
        names = [_name(texts[step.labels == cluster]) for cluster in range(count)]
        moved = Centres(vectors, floor, count).of(step.labels)
        means = np.maximum(moved.toarray(), floor)
        matrix = Index(moved, floor, measure).distances(vectors, 0, len(texts))
        add(step.labels, None)
    add(steps[-1].labels, "")
    settled = bool(np.allclose(frames[-1].own, matrix.min(axis=1)))
    return Rounds(measure, _name(texts), frames, settled, counted.words, space.epsilon, probabilities)


def _name(places: Ints) -> str:
    return "".join(LETTERS[place] for place in places)
