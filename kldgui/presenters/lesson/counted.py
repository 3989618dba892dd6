"""The lesson's texts as counts, on which every step rests."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kldgui.engine.measures.vectors import Space, epsilon_limit, has_terms, sum_groups
from kldgui.engine.numeric.arrays import Ints, Sparse
from kldgui.engine.text.languages import detect_language
from kldgui.engine.text.terms import Terms, find_terms
from kldgui.engine.text.tokens import tokenize
from kldgui.errors import KldError
from kldgui.pipeline.collection import first_spellings
from kldgui.presenters.lesson.texts import EPSILONS, LETTERS, Lesson


@dataclass(frozen=True, eq=False)
class Counted:
    """Every term of the eight texts is in the vocabulary."""

    terms: Terms
    space: Space
    """Its ε is the lesson's, or the greatest below it that these texts allow."""
    categories: tuple[str, ...]
    """The categories that have a term, in order of first appearance."""
    classes: Ints
    """(8,) each text's place in `categories`, or −1."""

    @property
    def words(self) -> Sequence[str]:
        return self.terms.labels

    @property
    def category_counts(self) -> Sparse:
        return sum_groups(self.terms.counts, self.classes, len(self.categories))

    def text(self, place: int) -> Sparse:
        """The (1, V) counts of a text, which must have a term."""
        counts = self.terms.counts[[place]]
        if not counts.nnz:
            raise KldError(
                f"Text {LETTERS[place]} has no word that counts. Type some into it, or choose another."
            )
        return counts

    def usable(self, least: int) -> Ints:
        """The texts that have a term. A step that needs more of them than there are says so."""
        places = np.flatnonzero(has_terms(self.terms.counts))
        if len(places) < least:
            raise KldError(f"This step needs {least} texts with words that count. Type some, or press Reset.")
        return places


def count_lesson(lesson: Lesson) -> Counted:
    """Count the texts, and tell their categories apart, as a collection's."""
    tokens = tokenize([text.words for text in lesson.texts])
    terms = find_terms(tokens, language=detect_language(tokens), stemmer="snowball")
    if not terms.counts.nnz:
        raise KldError("The texts have no word that counts. Type some words into them, or press Reset.")
    worded = has_terms(terms.counts)
    given = [text.category.strip() if worded[place] else "" for place, text in enumerate(lesson.texts)]
    spelt = first_spellings(filter(None, given))
    names = tuple(dict.fromkeys(spelt.values()))
    classes = np.array([names.index(spelt[name]) if name else -1 for name in given])
    measured = terms.counts, sum_groups(terms.counts, classes, len(names)), terms.count([lesson.new_text])
    limit = min(map(epsilon_limit, measured))
    epsilon = max((stop for stop in EPSILONS if stop <= lesson.epsilon and stop < limit), default=EPSILONS[0])
    return Counted(terms, replace(Space.of(terms.counts), epsilon=epsilon), names, classes)
