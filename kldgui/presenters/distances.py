"""Vectors and distances, opened into their terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kldgui.engine.classify.bigi import category_distances
from kldgui.engine.measures.divergence import distances, distances_to_empty
from kldgui.engine.measures.explanation import BOTH, NEITHER, Explanation, explain
from kldgui.engine.measures.vectors import Vector, sum_groups
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import categories, collection
from kldgui.pipeline.distances import summed_counts
from kldgui.pipeline.stages import space, terms, vocabulary
from kldgui.presenters.branches import category_tones
from kldgui.presenters.reading import Mark, mark_terms
from kldgui.presenters.scopes import NO_CATEGORIES, Scope, scope_rows
from kldgui.presenters.tables import Column, Listing

CASES = ("In both", "Only in P", "Only in Q", "In neither")


@dataclass(frozen=True, eq=False)
class Profile:
    """A scope's vector."""

    vector: Vector
    own: int
    """How many terms occur in it."""
    labels: Sequence[str]
    listing: Listing
    """The items are the vocabulary's terms, likeliest first."""


@dataclass(frozen=True, eq=False)
class Comparison:
    explanation: Explanation
    labels: Sequence[str]
    listing: Listing
    """The items are the vocabulary's terms, greatest part first."""
    by_case: Sequence[Ints]
    """The same for each of the four cases."""


@dataclass(frozen=True, eq=False)
class Nearness:
    """A scope's distance to each category."""

    names: Sequence[str]
    tones: list[int]
    distances: Floats
    listing: Listing
    """The items are categories, nearest first."""
    left_out: int
    """How many of the scope's own records were taken out of their categories."""
    rival: int
    """The category that the nearest is set against, or −1."""
    leads: Floats
    """(V,) each term's part of the nearest's lead over the rival. They add up to that lead."""
    own: Ints
    """The scope's own terms, those that most favour the nearest first."""
    labels: Sequence[str]


def profile(analysis: Analysis, scope: Scope) -> Profile:
    counts, labels = _counts(analysis, scope), _labels(analysis)
    vector = space(analysis).vector(counts)
    columns = [
        Column("Term", labels, width=0),
        Column("Times", counts.toarray().ravel(), width=6),
        Column("Probability", vector.probabilities, ".3g", 9),
        Column("From", lambda term: "its own" if vector.seen[term] else "back-off", width=8),
    ]
    return Profile(
        vector, counts.nnz, labels, Listing(columns, np.argsort(-vector.probabilities, kind="stable"))
    )


def comparison(analysis: Analysis, p: Scope, q: Scope) -> Comparison:
    shared, sides, labels = space(analysis), (_counts(analysis, p), _counts(analysis, q)), _labels(analysis)
    found = explain(shared, *sides, analysis.settings.measure)
    order = np.lexsort((found.cases == NEITHER, -np.abs(found.parts)))
    columns = [
        Column("Term", labels, width=0),
        Column("P", shared.vector(sides[0]).probabilities, ".2g", 7),
        Column("Q", shared.vector(sides[1]).probabilities, ".2g", 7),
        Column("Part", found.parts, ".4f", 6, help="The term's part of the distance."),
        Column("Case", lambda term: CASES[found.cases[term]], width=9),
    ]
    return Comparison(
        found,
        labels,
        Listing(columns, order),
        [order[found.cases[order] == case] for case in range(len(CASES))],
    )


def nearness(analysis: Analysis, scope: Scope, rival: str = "") -> Nearness:
    """By Bigi's rule, D(category, text) / D(category, empty document), with the text in no category.

    The nearest is set against the `rival`, by default the second.
    """
    known = categories(analysis)
    if not (names := known.names):
        raise KldError(NO_CATEGORIES)
    shared, counts, rows = space(analysis), _counts(analysis, scope), scope_rows(analysis, scope)
    summed = _category_counts(analysis) - sum_groups(
        vocabulary(analysis).counts[rows], known.classes[rows], len(names)
    )
    summed.eliminate_zeros()
    relative = category_distances(shared, summed, counts, "bigi", analysis.progress)[0]
    order = np.argsort(relative, kind="stable")[: np.count_nonzero(~np.isnan(relative))]
    if not len(order):
        raise KldError("No other record has a category, so there is nothing to compare these with.")
    other = next((int(n) for n in order[1:] if names[n] == rival), int(order[1]) if len(order) > 1 else -1)
    first, second = (
        explain(shared, counts, summed[[n]], "jeffreys").parts / distances_to_empty(shared, summed[[n]])
        for n in (order[0], order[0] if other < 0 else other)
    )
    leads = second - first
    columns = [
        Column("Category", names, width=0, colours=category_tones(analysis)),
        Column(
            "Distance", distances(shared, counts, summed, "jeffreys")[0], ".3f", 8, help="Jeffreys, in nats."
        ),
        Column(
            "Relative", relative, ".4f", 8, help="Divided by the category's distance to the empty document."
        ),
    ]
    left_out, own = (
        int(np.count_nonzero(known.classes[rows] >= 0)),
        counts.indices[np.argsort(-leads[counts.indices])],
    )
    tones, listing = category_tones(analysis).tolist(), Listing(columns, order)
    return Nearness(names, tones, relative, listing, left_out, other, leads, own, _labels(analysis))


def vector_marks(analysis: Analysis, record: int, p: Scope, q: Scope | None) -> list[Mark]:
    """P's terms by their probability, or against Q each term in the colour of its case."""
    chosen = vocabulary(analysis)
    own = chosen.counts[[collection(analysis).own_row(record)]].indices
    tones: dict[int, tuple[int | str, float]]
    if q is None:
        vector = profile(analysis, p).vector
        strengths = vector.probabilities / vector.probabilities.max()
        tones = {chosen.kept[term]: ("accent", strengths[term]) for term in own if vector.seen[term]}
    else:
        cases = comparison(analysis, p, q).explanation.cases
        tones = {
            chosen.kept[term]: (int(cases[term]), 0.6 if cases[term] == BOTH else 0.1)
            for term in own
            if cases[term] != NEITHER
        }
    return mark_terms(analysis, record, tones)


def _counts(analysis: Analysis, scope: Scope) -> Sparse:
    return summed_counts(analysis, scope_rows(analysis, scope))


@stage()
def _category_counts(analysis: Analysis) -> Sparse:
    known = categories(analysis)
    return sum_groups(vocabulary(analysis).counts, known.classes, len(known.names))


@stage()
def _labels(analysis: Analysis) -> list[str]:
    labels = terms(analysis).labels
    return [labels[term] for term in vocabulary(analysis).kept.tolist()]
