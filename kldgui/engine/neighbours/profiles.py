"""Records back off to their neighbours, and become distributions over a few themes.

A theme is the vocabulary of one neighbourhood of the collection. Two abstracts on one topic share few
terms, but their terms belong to the same themes, so distances between these profiles tell topics apart.
"""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.measures.divergence import dense_distances, greatest_parts
from kldgui.engine.measures.vectors import damped, has_terms
from kldgui.engine.neighbours.copies import distinct, find_originals
from kldgui.engine.neighbours.graph import Neighbours, normalised
from kldgui.engine.neighbours.spherical_kmeans import centres_of, shares, spherical_kmeans, unit
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.numeric.matmul import multiply, multiply_dense
from kldgui.progress import SILENT, Progress

THEMES = 64
THEME_SHARPNESS = 12.0
"""A record belongs to each theme in proportion to exp(this · cosine), so no theme has a sharp edge."""
THEME_BACK_OFF = 2
"""The collection's weight in a theme, whose own terms weigh 1."""
SMOOTHING_STEPS = 2
RECORDS_A_FURTHER_STEP = 2500
"""In a large collection a step stays within a narrow subject, so it takes up to twice as many."""
REACH = 0.08
"""How far a profile lies from the collection's. The same for all, so that no record is near to all."""


@dataclass(frozen=True, eq=False)
class Profiles:
    """Where N records lie among T themes."""

    directions: Floats
    """(N, T) float32 of length 1: the way in which each record differs from the collection."""
    background: Floats
    """(T,) float32: the collection's distribution over the themes."""

    def tilted(self, directions: Floats) -> Floats:
        """The `distributions` before they are scaled to sum to 1."""
        return np.asarray(self.background * np.exp(directions * (2 * REACH / np.sqrt(self.background))))

    def distributions(self, directions: Floats) -> Floats:
        """Rows that are positive and sum to 1: the collection's distribution, tilted in each direction.

        The mean of several directions gives the geometric mean of their distributions.
        """
        tilted = self.tilted(directions)
        return np.asarray(tilted / tilted.sum(axis=1, keepdims=True))

    def distances(self, rows: Floats, columns: Floats, measure: str, progress: Progress = SILENT) -> Floats:
        """(rows, columns) float32: D(row‖column) between the distributions of two sets of directions.

        Each measure is scaled so that unrelated records lie about 1 apart. `cosine` compares the directions.
        """
        prepare = (lambda directions: unit(directions.copy())) if measure == "cosine" else self.distributions
        p = prepare(rows)
        q = p if columns is rows else prepare(columns)
        if measure == "cosine":
            square = multiply_dense(p, q.T, progress)
            return np.maximum(np.subtract(1, square, out=square), 0, out=square)
        # Two distributions over two themes, which differ as much as those of unrelated records do.
        tilted = 0.5 + np.array([REACH, -REACH]) / 2**0.5
        unrelated = float(f"{greatest_parts(measure, tilted, 1 - tilted).sum() / REACH**2:.2g}") * REACH**2
        return dense_distances(p, q, self.background, measure, unrelated, progress)


def find_profiles(counts: Sparse, neighbours: Neighbours, progress: Progress = SILENT) -> Profiles:
    """The profiles of all N records. The first rows should be a fair sample of them."""
    rows = distinct(find_originals(counts, has_terms(counts)))
    if not len(rows):
        return Profiles(np.zeros((counts.shape[0], 1), np.float32), np.ones(1, np.float32))
    own = normalised(damped(counts, neighbours.topicality))
    return _smooth(own, neighbours.walk, rows, progress)


def _smooth(own: Sparse, walk: Sparse, rows: Ints, progress: Progress) -> Profiles:
    """The profiles of (N, V) distributions, over themes that are drawn from `rows`, which must have terms.

    The first themes are the surroundings of the first rows, and cover the collection unevenly. The profiles
    over them are grouped, and those groups are the themes that count.
    """
    progress(0)
    by_term = own.T.tocsr()
    collection = by_term @ np.ones(own.shape[0], np.float32)
    collection /= collection.sum()
    progress(0.1)

    def over(weights: Floats, widening: int, progress: Progress) -> Profiles:
        """The profiles, where each record's (N, T) part in the themes spreads over `widening` steps."""
        for step in progress.part(0, 0.2).steps(widening):
            weights = multiply(walk, weights, step)
        amounts = multiply(by_term, weights, progress.part(0.2, 0.4))
        return _profiles(own, walk, amounts, collection, progress.part(0.4, 1))

    sample = rows[:THEMES]
    alone = np.zeros((own.shape[0], len(sample)), np.float32)
    alone[sample, np.arange(len(sample))] = 1
    rough = over(alone, 2, progress.part(0.1, 0.5)).directions
    points = rough[rows]
    centres = centres_of(points, spherical_kmeans(points, THEMES, progress.part(0.5, 0.6)))
    return over(shares(rough, centres, THEME_SHARPNESS), 1, progress.part(0.6, 1))


def _profiles(own: Sparse, walk: Sparse, themes: Floats, collection: Floats, progress: Progress) -> Profiles:
    """The profiles over `themes`, (V, T): each one's amounts of the terms. `collection` is (V,)."""
    # Each term's distribution over the themes.
    meanings = themes / themes.sum(axis=0)
    meanings += THEME_BACK_OFF * collection[:, None] + np.float32(1e-30)
    meanings /= meanings.sum(axis=1, keepdims=True)
    background = collection @ meanings

    mixed = multiply(walk, multiply(own, meanings, progress.part(0, 0.4)), progress.part(0.4, 0.6))
    np.sqrt(mixed, out=mixed)
    mixed -= np.sqrt(background)
    directions = unit(mixed)
    further = min(own.shape[0] // RECORDS_A_FURTHER_STEP, SMOOTHING_STEPS)
    for step in progress.part(0.6, 1).steps(SMOOTHING_STEPS + further):
        directions = unit(multiply(walk, directions, step))
    return Profiles(directions, background)
