"""The step that scores the terms and keeps the best."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from kldgui.engine.measures.vectors import tf_idf
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.engine.vocabulary.selection import rank_terms
from kldgui.engine.vocabulary.term_scores import transition_scores
from kldgui.presenters.lesson.counted import count_lesson
from kldgui.presenters.lesson.measuring import Counting, counting
from kldgui.presenters.lesson.texts import Lesson


@dataclass(frozen=True, eq=False)
class Selecting:
    score: str
    counting: Counting
    """The counts, and the text and term that are worked out."""
    ranked: Ints
    """Best first. Under the transition point they are the one text's terms."""
    scores: Floats
    """(V,)"""
    kept: Ints
    similarity: float
    related: Mapping[tuple[int, int], float]
    """The pairs of texts whose tf-idf cosine reaches `similarity`, with that cosine."""

    @property
    def pairs(self) -> tuple[int, int]:
        """The related pairs, taken both ways round, with the term in both texts; and in the first."""
        holds = self.counting.table[:, self.counting.term] > 0
        holders = [int(holds[list(pair)].sum()) for pair in self.related]
        return 2 * holders.count(2), sum(holders)

    @property
    def once(self) -> int:
        """I₁: how many of the text's terms occur once."""
        return int(np.count_nonzero(self.counting.table[self.counting.text] == 1))

    @property
    def transition_point(self) -> float:
        return float((np.sqrt(8 * self.once + 1) - 1) / 2)


def selecting(lesson: Lesson, score: str, text: int, word: str, similarity: float, percent: int) -> Selecting:
    """Keep the best `percent` of the terms. Only the transition point needs `text` to have a term."""
    counted = count_lesson(lesson)
    counts, usable = counted.terms.counts, counted.usable(1)
    worked = counting(lesson, text if text in usable or score == "transition" else int(usable[0]), word)
    ranking = rank_terms(counts, score=score, min_records=1, similarity=similarity)
    ranked, scores = ranking.ranked, ranking.scores
    if score == "transition":
        own, scores = counted.text(text), np.zeros(len(scores))
        scores[own.indices] = transition_scores(own)
        holders = np.count_nonzero(worked.table, axis=0)
        ranked = own.indices[np.lexsort((-holders[own.indices], -scores[own.indices]))]
        if worked.term not in ranked:
            worked = replace(worked, term=int(ranked[0]))
    vectors = tf_idf(counts, counted.space.idf).toarray()
    cosines = {(a, b): float(vectors[a] @ vectors[b]) for a, b in combinations(range(len(vectors)), 2)}
    related = {pair: cosine for pair, cosine in cosines.items() if cosine >= similarity - 1e-9}
    return Selecting(
        score, worked, ranked, scores, ranking.keep(counts, f"{percent}%").kept, similarity, related
    )
