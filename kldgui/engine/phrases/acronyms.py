"""The acronyms that records define, as in "bipolar disorder (BD)"."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.engine.numeric.ragged import run_places
from kldgui.engine.phrases.finding import MOST_TOKENS, Phrases
from kldgui.engine.text.tokenizer import PAUSE

_AGREED = 0.75
"""The share of an acronym's definitions that must agree for one to hold in records without their own."""

_KNOWN = 5
"""An acronym that this many times more records use than define is the usual name: DNA, HIV."""


@dataclass(frozen=True, eq=False)
class Acronyms:
    is_one: Bools
    """(T,) the terms that are mostly written with several capitals."""
    numbered: Bools
    """(T,) those that end in a digit. They say more than the words before them: "interleukin (IL-6)"."""
    usual: Ints
    """(T,) the phrase that a term stands for in most of its definitions, or −1."""
    shown: Ints
    """(P,) the phrase that is written for each: itself, its expansion or its acronym."""
    defined: Ints
    """Rising: row · T + term, for each definition; then a sentinel."""
    expansions: Ints
    """The phrase of each of those."""

    @staticmethod
    def of(phrases: Phrases, starts: Ints) -> "Acronyms":
        """`starts` (P,) holds a place of each phrase."""
        terms, size = phrases.terms, len(phrases.terms.labels)
        is_one = np.fromiter(map(_looks_like_one, terms.labels), bool, size)
        numbered = np.zeros(size, bool)
        numbered[is_one] = [terms.labels[term][-1].isdigit() for term in np.flatnonzero(is_one).tolist()]
        places, expansions = _definitions(phrases, np.append(is_one, False)[terms.of_spelling])
        rows = np.searchsorted(terms.tokens.offsets, places, "right") - 1
        named = terms.of_spelling[terms.tokens.stream[places]]
        defined, first = np.unique(rows * size + named, return_index=True)
        named, expansions = named[first], expansions[first]
        totals, usual, alone = np.bincount(named, minlength=size), np.full(size, -1), np.full(size, -1)
        singles, shown = np.flatnonzero(phrases.lengths == 1), np.arange(len(starts), dtype=np.int32)
        alone[terms.of_spelling[terms.tokens.stream[starts[singles]]]] = singles
        short_forms: dict[int, list[int]] = {}
        for (term, phrase), count in Counter(zip(named.tolist(), expansions.tolist(), strict=True)).items():
            if count >= _AGREED * totals[term] and not numbered[term]:
                usual[term] = phrase
                # Two letters stand for too many things to be trusted outside the record that defines them.
                if alone[term] >= 0 and len(terms.labels[term].removesuffix("s")) > 2:
                    short_forms.setdefault(phrase, []).append(int(alone[term]))
        for phrase, short in short_forms.items():
            commonest = max(short, key=phrases.records.__getitem__)
            known = phrases.records[commonest] > _KNOWN * phrases.records[phrase]
            shown[[phrase, *short]] = commonest if known else phrase
        last = np.iinfo(np.int64).max
        return Acronyms(is_one, numbered, usual, shown, np.append(defined, last), np.append(expansions, -1))

    @cached_property
    def moved(self) -> Ints:
        """The phrases that are written as others."""
        return np.flatnonzero(self.shown != np.arange(len(self.shown)))

    def expand(self, rows: Ints, terms: Ints) -> Ints:
        """The phrase that each term stands for in its row: by the row's definition, else the usual, or −1."""
        wanted = rows.astype(np.int64) * len(self.usual) + terms
        places = np.searchsorted(self.defined, wanted)
        return np.where(self.defined[places] == wanted, self.expansions[places], self.usual[terms])


def _looks_like_one(word: str) -> bool:
    return 1 < len(word) < 11 and not word[1:].islower() and sum(map(str.isupper, word)) > 1


def _definitions(phrases: Phrases, short: Bools) -> tuple[Ints, Ints]:
    """The places of acronyms that follow their expansions after a bracket or the like, and those phrases."""
    tokens = phrases.terms.tokens
    places = np.flatnonzero(short[tokens.stream] & (tokens.gaps == PAUSE)).astype(np.int32)
    first = np.searchsorted(phrases.starts, places - MOST_TOKENS)
    owners, found = run_places(first, np.searchsorted(phrases.starts, places) - first)
    places, starts, numbers = places[owners], phrases.starts[found], phrases.numbers[found]
    initials = np.array(tokens.words, "U1")
    fits = (starts + phrases.lengths[numbers] == places) & ~short[tokens.stream[starts]]
    fits &= initials[tokens.stream[starts]] == initials[tokens.stream[places]]
    places, starts, numbers = places[fits], starts[fits], numbers[fits]
    _, first, which = np.unique(
        (numbers.astype(np.int64) << 32) + tokens.stream[places], return_index=True, return_inverse=True
    )
    spelt = []
    for start, place in zip(starts[first].tolist(), places[first].tolist(), strict=True):
        *words, last = tokens.stream[start : place + 1].tolist()
        spelt.append(_initials_used(tokens.spellings[last], [tokens.words[word] for word in words]))
    # Of the phrases that end there, the one that gives most initials; of equals, the shortest.
    used = np.array(spelt, np.int64)[which]
    order = np.lexsort((-starts, -used, places))
    order = order[used[order] > 0]
    return places[order], numbers[order]


def _initials_used(acronym: str, words: list[str]) -> int:
    """How many of the words begin with a letter of the acronym, if its letters stand in them in order."""
    letters = [letter for letter in acronym.removesuffix("s").lower() if letter.isalpha()]
    text = " ".join(words)
    rest = iter(text)
    if (
        len(text) < 2 * len(letters) + 2
        or len(words) > len(letters) + 1
        or not all(c in rest for c in letters)
    ):
        return 0
    return sum(word[:1] in letters for word in words) if len(words) < 2 or words[-1][:1] in letters else 0
