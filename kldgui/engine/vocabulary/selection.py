"""The vocabulary: terms ranked by a score, and the best of them kept."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from kldgui.engine.measures.vectors import document_frequency, has_terms
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.vocabulary.term_scores import kl_contribution, transition_standing
from kldgui.engine.vocabulary.term_strength import term_strength
from kldgui.errors import KldError
from kldgui.progress import SILENT, Progress

SCORES = ("frequency", "strength", "transition", "kl")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The terms that vectors are made of, out of all T terms of N rows."""

    ranked: Ints
    """(T,) every term, best first. The kept ones come first, and those held by too few records last."""
    scores: Floats
    """(T,) by term number; higher is better."""
    kept: Ints
    """(V,) the kept terms' numbers, sorted: column i of `counts` is term `kept[i]`."""
    counts: Sparse
    """(N, V)"""
    needed: Ints
    """(N,) the least number of terms to keep for the row to have one; T + 1 where no number is enough."""
    eligible: int
    """How many of the ranked terms can be kept at all."""


@dataclass(frozen=True, eq=False)
class RankedTerms:
    """Terms in order of a score. It is the slow half of the selection, and serves any amount."""

    score: str
    ranked: Ints
    scores: Floats
    eligible: int

    def keep(self, counts: Sparse, amount: str) -> Vocabulary:
        """Keep "all" eligible terms, a number of them ("500"), or a share ("40%"), rounded up.

        Under the transition point a share is each record's: the vocabulary is the union of what they keep.
        """
        wanted = parse_amount(amount)
        if isinstance(wanted, int):
            size = min(wanted, self.eligible)
        elif self.score == "transition":
            size = int(np.count_nonzero(self.scores[self.ranked[: self.eligible]] > float(1 - wanted)))
        else:
            size = math.ceil(wanted * self.eligible)
        kept = np.sort(self.ranked[:size])
        chosen = counts if size == counts.shape[1] else counts[:, kept]
        return Vocabulary(self.ranked, self.scores, kept, chosen, self._needed(counts), self.eligible)

    def _needed(self, counts: Sparse) -> Ints:
        never = len(self.ranked) + 1
        ranks = np.full(len(self.ranked), never, np.int32)
        ranks[self.ranked[: self.eligible]] = np.arange(1, self.eligible + 1)
        needed = np.full(counts.shape[0], never)
        filled = has_terms(counts)
        needed[filled] = np.minimum.reduceat(ranks[counts.indices], counts.indptr[:-1][filled])
        return needed


def parse_amount(amount: str) -> int | Fraction:
    """A number of terms, or a share of them above 0 and up to 1."""
    text = amount.strip().lower()
    if text == "all":
        return Fraction(1)
    if re.fullmatch(r"\d{1,12}", text) and int(text):
        return int(text)
    if (percent := re.fullmatch(r"(\d{1,3}(?:\.\d{1,20})?) ?%", text)) and 0 < Fraction(percent[1]) <= 100:
        return Fraction(percent[1]) / 100
    raise KldError(
        f"“{amount}” is not an amount of terms. Give “all”, a number such as 500, or a share such as 40%."
    )


def rank_terms(
    counts: Sparse,
    *,
    score: str,
    min_records: int,
    similarity: float | None = None,
    progress: Progress = SILENT,
) -> RankedTerms:
    """Rank the terms of (N, T) counts. Ties go to the term in more records, then with more occurrences.

    `similarity` is term strength's threshold.
    """
    df = document_frequency(counts)
    eligible = df >= max(min_records, 1)
    progress(0)
    if score == "frequency":
        scores: Floats = df.astype(np.float64)
    elif score == "strength":
        scores = term_strength(counts, similarity, progress)
    elif score == "transition":
        scores = transition_standing(counts, eligible, progress)
    elif score == "kl":
        scores = kl_contribution(counts, progress)
    else:
        raise KldError(f"There is no term score called “{score}”. Choose one of {', '.join(SCORES)}.")
    occurrences = np.ones(counts.shape[0], counts.dtype) @ counts
    ranked = np.lexsort((-occurrences, -df, -scores, ~eligible))
    return RankedTerms(score, ranked, scores, int(eligible.sum()))


def fixed_terms(counts: Sparse, kept: Ints) -> Vocabulary:
    """A predetermined vocabulary. Its terms are ranked by document frequency, ahead of all others."""
    df = document_frequency(counts)
    chosen = np.zeros(counts.shape[1], bool)
    chosen[np.asarray(kept, np.int64)] = True
    ranked = np.lexsort((-df, ~chosen))
    return RankedTerms("frequency", ranked, df.astype(np.float64), int(chosen.sum())).keep(counts, "all")
