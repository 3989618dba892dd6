"""The steps that measure single texts: counts, back-off, distances and categories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from kldgui.engine.classify.bigi import category_distances, nearest_categories
from kldgui.engine.measures.divergence import distances, distances_to_empty
from kldgui.engine.measures.explanation import Explanation, explain
from kldgui.engine.measures.vectors import Vector
from kldgui.engine.numeric.arrays import Floats
from kldgui.errors import KldError
from kldgui.presenters.lesson.counted import count_lesson
from kldgui.presenters.lesson.texts import Lesson


@dataclass(frozen=True, eq=False)
class Counting:
    words: Sequence[str]
    table: Floats
    """(8, V) counts."""
    text: int
    term: int
    """The term that the formula is worked for."""
    tokens: int
    """The chosen text's total count."""
    probabilities: Floats
    """(V,) its probabilities before back-off."""


def counting(lesson: Lesson, text: int, word: str) -> Counting:
    """One text's words as counts and probabilities. Unless `word` is a term, its commonest is worked."""
    counted = count_lesson(lesson)
    own = counted.text(text)
    term = counted.terms.find(word)
    probabilities = replace(counted.space, epsilon=0.0).vector(own).probabilities
    table = counted.terms.counts.toarray()
    return Counting(
        counted.words,
        table,
        text,
        term if term >= 0 else int(probabilities.argmax()),
        int(own.sum()),
        probabilities,
    )


@dataclass(frozen=True, eq=False)
class BackOff:
    words: Sequence[str]
    p: Vector
    q: Vector
    kl: Explanation
    counts: Floats
    """(2, V)"""
    unsmoothed: Explanation
    """KL without back-off."""


def backing_off(lesson: Lesson, p: int, q: int) -> BackOff:
    counted = count_lesson(lesson)
    space, first, second = counted.space, counted.text(p), counted.text(q)
    return BackOff(
        counted.words,
        space.vector(first),
        space.vector(second),
        explain(space, first, second, "kl"),
        counted.terms.counts[[p, q]].toarray(),
        explain(replace(space, epsilon=0.0), first, second, "kl"),
    )


@dataclass(frozen=True, eq=False)
class Comparing:
    words: Sequence[str]
    measure: str
    explanation: Explanation
    p: Vector
    q: Vector
    forms: Mapping[str, float]
    """KL(P‖Q), KL(Q‖P) and KLD1 to KLD4, by those names."""


def comparing(lesson: Lesson, p: int, q: int, measure: str) -> Comparing:
    counted = count_lesson(lesson)
    space, first, second = counted.space, counted.text(p), counted.text(q)
    forward, backward = explain(space, first, second, "kl"), explain(space, second, first, "kl")
    forms = {
        "KL(P‖Q)": forward.distance,
        "KL(Q‖P)": backward.distance,
        "KLD1": forward.distance + backward.distance,
        "KLD2": explain(space, first, second, "jeffreys").distance,
        "KLD3": explain(space, first, second, "jensen-shannon").distance,
        "KLD4": explain(space, first, second, "max").distance,
    }
    found = explain(space, first, second, measure)
    vectors = space.vector(first), space.vector(second)
    return Comparing(counted.words, measure, found, *vectors, forms)


@dataclass(frozen=True, eq=False)
class Categorising:
    words: Sequence[str]
    categories: Sequence[str]
    category_counts: Floats
    """(categories, V)"""
    counts: Floats
    """(V,) the new text's."""
    to_text: Floats
    """(categories,) D(c, d)."""
    to_empty: Floats
    ratios: Floats
    best: int
    vectors: Sequence[Vector]
    """The categories', then the new text's."""
    parts: Sequence[tuple[Floats, Floats]]
    """For each category, the terms' parts of `to_text` and of `to_empty`."""


def categorising(lesson: Lesson) -> Categorising:
    counted = count_lesson(lesson)
    if not counted.categories:
        raise KldError("No text has a category. Type one, such as Sky, in the small box beside a text.")
    text = counted.terms.count([lesson.new_text])
    if not text.nnz:
        raise KldError("The new text shares no word with texts A to H. Give it some of their words.")
    space, groups = counted.space, counted.category_counts
    ratios = category_distances(space, groups, text, "bigi")
    each = [groups[[place]] for place in range(len(counted.categories))]
    empty = counted.terms.count([""])
    return Categorising(
        counted.words,
        counted.categories,
        groups.toarray(),
        text.toarray()[0],
        distances(space, text, groups, "jeffreys")[0],
        distances_to_empty(space, groups),
        ratios[0],
        int(nearest_categories(ratios)[0]),
        [space.vector(counts) for counts in (*each, text)],
        [
            (explain(space, one, text, "jeffreys").parts, explain(space, one, empty, "jeffreys").parts)
            for one in each
        ],
    )
