"""What the collection shows about its words: which name subjects, and which only fill sentences."""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.measures.vectors import document_frequency
from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.engine.numeric.ragged import bincount, run_places
from kldgui.engine.text.terms import Terms
from kldgui.engine.text.word_lists import words_for

_OPENING = 12
"""The tokens at the start of a record that count as its title, which some files run into the abstract."""

_ACRONYM = 12
"""An acronym counts as this many characters, for the words that it stands for."""


@dataclass(frozen=True, eq=False)
class WordStatistics:
    burstiness: Floats
    """(T,) ln(occurrences per record that holds it), smoothed."""
    title_rate: Floats
    """(T,) ln(its rate in titles / any term's), smoothed."""
    fillers: Bools
    """(T,) the terms with which an abstract speaks of itself: "paper", "results"."""
    sizes: Ints
    """(S,) each spelling's length in characters."""

    @staticmethod
    def of(terms: Terms) -> "WordStatistics":
        tokens, size = terms.tokens, len(terms.labels)
        is_term = terms.of_spelling >= 0
        occurrences = np.bincount(terms.of_spelling[is_term], tokens.frequencies[is_term], size)
        df = document_frequency(terms.counts)
        _, places = run_places(tokens.offsets[:-1], np.minimum(np.diff(tokens.offsets), _OPENING))
        early = bincount(terms.of_spelling[tokens.stream[places]] + 1, size + 1)[1:]
        rate = (early.sum() + 1) / (occurrences.sum() + 1)
        burstiness = np.log((occurrences + 2.6) / (df + 2))
        title_rate = np.log((early / rate + 3) / (occurrences + 3))
        fillers = np.zeros(size, bool)
        listed = terms.find_all(sorted(words_for("filler_nouns.tsv", terms.language, *terms.other_languages)))
        fillers[listed[listed >= 0]] = True
        sizes = np.fromiter(map(len, tokens.spellings), np.int64, len(is_term))
        short = np.flatnonzero((sizes > 1) & (sizes < 7) & is_term & (terms.usual == np.arange(len(sizes))))
        sizes[[s for s in short.tolist() if tokens.spellings[s][1].isupper()]] = _ACRONYM
        return WordStatistics(burstiness, title_rate, fillers, sizes)
