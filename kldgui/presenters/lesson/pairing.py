"""The last step's working for one pair of real texts: by their terms, and by their themes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kldgui.engine.measures.divergence import JEFFREYS, term_parts
from kldgui.engine.measures.vectors import Vector, has_terms, with_values
from kldgui.engine.numeric.arrays import Floats
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.stages import neighbours, space, terms, vocabulary
from kldgui.pipeline.topics.grouping import profiles
from kldgui.pipeline.topics.ordering import fixed_order, wordings

PAIRS = 20
"""How many texts the class can step through."""


@dataclass(frozen=True, eq=False)
class ByTerms:
    words: Sequence[str]
    counts: Floats
    """(2, V)"""
    vectors: Sequence[Vector]
    tokens: int
    """The whole sample's count, from which the automatic ε follows; 0 where the user has set ε."""
    to_empty: Floats
    """(2, V) each term's part of a text's Jeffreys distance to the empty document."""
    parts: Floats
    """(V,) its part of the distance between the two."""


@dataclass(frozen=True, eq=False)
class ByThemes:
    names: Sequence[str]
    """For each of T themes, the term whose texts lean to it most and that names no other."""
    background: Floats
    """(T,)"""
    leanings: Floats
    """(2, T)"""
    tilted: Floats
    """(2, T)"""
    profiles: Floats
    """(2, T)"""
    parts: Floats
    """(T,) of the Jeffreys distance between the profiles."""


@dataclass(frozen=True, eq=False)
class Pair:
    texts: Sequence[str]
    by_terms: ByTerms
    by_themes: ByThemes


def pair(plain: Analysis, recommended: Analysis, place: int, near: bool) -> Pair:
    """A text of the sample, with its nearest neighbour or with an arbitrary text."""
    order, nearest = fixed_order(plain).rows, neighbours(recommended).indices[:, 0]
    usable = order[has_terms(vocabulary(plain).counts)[order]]
    firsts = usable[nearest[usable] >= 0] if (nearest[usable] >= 0).any() else usable
    first = int(firsts[place % len(firsts)])
    others = usable[usable != first] if len(usable) > 1 else usable
    rows = [first, int(nearest[first] if near and nearest[first] >= 0 else others[-1 - place % len(others)])]
    texts = [
        " ".join(filter(None, [one.title, one.abstract])) for one in (wordings(plain)[row] for row in rows)
    ]
    return Pair(texts, _by_terms(plain, rows), _by_themes(recommended, rows))


def _words(analysis: Analysis) -> list[str]:
    labels = terms(analysis).labels
    return [labels[term] for term in vocabulary(analysis).kept.tolist()]


def _by_terms(analysis: Analysis, rows: list[int]) -> ByTerms:
    counts, shared = vocabulary(analysis).counts, space(analysis)
    vectors = [shared.vector(counts[[row]]) for row in rows]
    p, q = (vector.probabilities for vector in vectors)
    return ByTerms(
        _words(analysis),
        counts[rows].toarray(),
        vectors,
        0 if analysis.settings.epsilon else int(counts.sum()),
        term_parts(JEFFREYS, np.array([p, q]), shared.epsilon),
        term_parts(JEFFREYS, p, q),
    )


def _by_themes(analysis: Analysis, rows: list[int]) -> ByThemes:
    found, counts, words = profiles(analysis), vocabulary(analysis).counts, _words(analysis)
    held = with_values(counts, np.ones(counts.nnz)).T
    # Over the root of its frequency, so that neither the commonest term nor a stray one names every theme.
    leaning = held @ found.directions / np.sqrt(np.maximum(held.sum(axis=1), 1))[:, None]
    names = [""] * leaning.shape[1]
    for theme in np.argsort(-leaning.max(axis=0)).tolist():
        names[theme] = words[term := int(leaning[:, theme].argmax())]
        leaning[term] = -np.inf
    leanings = found.directions[rows].astype(np.float64)
    both = found.distributions(leanings)
    parts = term_parts(JEFFREYS, both[0], both[1])
    return ByThemes(names, found.background, leanings, found.tilted(leanings), both, parts)
