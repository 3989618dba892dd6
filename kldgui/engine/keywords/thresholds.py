"""What a keyword threshold does to a whole collection. Every answer is a search in sorted arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kldgui.engine.keywords.extraction import LEADING, Ranking
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.engine.numeric.ragged import offsets_of, run_offsets, run_owners, run_places
from kldgui.engine.text.terms import can_be_terms
from kldgui.engine.text.tokens import tokenize
from kldgui.progress import SILENT, Progress

SWAP_THRESHOLD = 0.5
"""A keyword of Swap's survives half of the draws, unless the user says otherwise."""

_ROUND = np.array([0, *(digits / 10**places for places in range(7, 1, -1) for digits in range(10, 100)), 1])
"""The thresholds that are proposed: those with two significant digits."""

_RECORDS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class Effect:
    """The candidates of all records. The arrays rise."""

    strengths: Floats
    strongest: Floats
    """Of each record that has a candidate."""
    sizes: Ints
    """(N,) the records' numbers of candidates."""
    suggested: float
    """It keeps, on average, 1.3·√n of a record's n candidates: 3 of 5, and 8 of 40 or more."""

    @staticmethod
    def of(ranking: Ranking) -> "Effect":
        sizes, strengths = np.diff(ranking.offsets), np.sort(ranking.strengths)
        suggested = SWAP_THRESHOLD
        if len(strengths) and not ranking.extractor.sample:
            wanted = round(np.minimum(sizes, 1.3 * np.sqrt(np.minimum(sizes, LEADING))).sum())
            suggested = float(_ROUND[_ROUND.astype(np.float32) <= strengths[-wanted]][-1])
        strongest = np.sort(ranking.strengths[ranking.offsets[:-1][sizes > 0]])
        return Effect(strengths, strongest, np.sort(sizes), suggested)

    def per_record(self, thresholds: Floats) -> Floats:
        """The mean number of a record's keywords at each threshold."""
        return reaching(self.strengths, thresholds) / max(len(self.sizes), 1)

    def at(self, threshold: float, top: int = 0) -> tuple[float, int]:
        """The mean number of a record's keywords, and the records with none, as `Ranking.keep` has it."""
        kept = np.minimum(self.sizes, top).sum() if top else reaching(self.strengths, threshold)
        served = reaching(self.strongest, 0 if top else threshold)
        return float(kept) / max(len(self.sizes), 1), len(self.sizes) - int(served)


@dataclass(frozen=True, eq=False)
class Agreement:
    """How the keywords match the authors' own, pooled over the records that have some. The arrays rise."""

    strengths: Floats
    matches: Floats
    """The strengths of the candidates that the authors gave too."""
    given: int
    """The authors' keywords, those that are not in the text included."""
    records: int
    best: float
    """The highest of the round thresholds with the best F1."""

    @staticmethod
    def of(ranking: Ranking, keywords: Sequence[str], progress: Progress = SILENT) -> "Agreement | None":
        """`keywords` holds each record's, joined by ";". None if there are none.

        A phrase matches when it has the same terms in the same order. Single terms are matched against
        the terms of the authors' phrases.
        """
        rows = np.flatnonzero(np.fromiter(map(bool, keywords), bool, len(keywords)))
        given, parts = 0, []
        for first in progress.over(range(0, len(rows), _RECORDS_AT_ONCE)):
            some = rows[first : first + _RECORDS_AT_ONCE]
            wanted = _given(ranking, [keywords[row] for row in some])
            owners, places = run_places(ranking.offsets[some], np.diff(ranking.offsets)[some])
            keys = _keys(*ranking.terms_of(places), owners)
            # Two phrases that differ only in a number or a letter have one key, and match once.
            distinct, strongest = np.unique(keys, return_index=True)
            parts.append((places, places[strongest[np.isin(distinct, wanted)]]))
            given += len(wanted)
        if not given:
            return None
        strengths, matches = (np.sort(ranking.strengths[np.concatenate(c)]) for c in zip(*parts, strict=True))
        falling = _ROUND[::-1]
        best = float(falling[_f1(strengths, matches, given, falling).argmax()]) if len(matches) else 0.0
        return Agreement(strengths, matches, given, len(rows), best)

    def f1(self, thresholds: Floats | float) -> Floats:
        """The harmonic mean of precision and recall at each threshold."""
        return _f1(self.strengths, self.matches, self.given, thresholds)


def _f1(strengths: Floats, matches: Floats, given: int, thresholds: Floats | float) -> Floats:
    return 2 * reaching(matches, thresholds) / (reaching(strengths, thresholds) + given)


def reaching(rising: Floats, thresholds: Floats | float) -> Ints:
    """How many of the values reach each threshold."""
    # In any other precision numpy would convert the whole array for each search.
    return len(rising) - np.searchsorted(rising, np.asarray(thresholds, rising.dtype))


def _given(ranking: Ranking, keywords: Sequence[str]) -> Ints:
    """The distinct keys of the authors' keywords of some records."""
    lists = [[phrase for phrase in text.split(";") if phrase.strip()] for text in keywords]
    records = run_owners(offsets_of(np.array([len(phrases) for phrases in lists])))
    tokens = tokenize([phrase for phrases in lists for phrase in phrases])
    found = ranking.extractor.terms.find_all(tokens.words)
    unknown = (found < 0) & can_be_terms(tokens.words, ranking.extractor.terms.language)
    # A word that the collection lacks gets a number of its own, so that its phrase matches nothing.
    found[unknown] = len(ranking.extractor.terms.labels) + np.flatnonzero(unknown)
    terms = found[tokens.stream]
    owners, terms = run_owners(tokens.offsets)[terms >= 0], terms[terms >= 0]
    if not ranking.extractor.phrases:
        owners, records = np.arange(len(terms)), records[owners]
    return np.unique(_keys(owners, terms, records))


def _keys(owners: Ints, terms: Ints, records: Ints) -> Ints:
    """A hash of each owner's record and its sequence of terms."""
    steps = np.arange(len(owners)) - run_offsets(owners, len(records))[owners]
    mixed = ((steps << 32) + terms + 1).astype(np.uint64)
    for _ in range(2):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(31)
    keys = records.astype(np.uint64)
    np.add.at(keys, owners, mixed)
    return keys
