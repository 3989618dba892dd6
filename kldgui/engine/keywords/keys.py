"""One number for all forms of a phrase, whether it is a candidate or was typed.

It is a hash of the phrase's terms, numbers and single letters in order. Stop words do not count.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from kldgui.engine.keywords.thresholds import pair_keys
from kldgui.engine.numeric.arrays import Ints
from kldgui.engine.numeric.ragged import run_offsets, run_owners, run_places
from kldgui.engine.text.languages import are_stop_words
from kldgui.engine.text.stemming import stem
from kldgui.engine.text.terms import Terms
from kldgui.engine.text.tokens import tokenize

_STOP = -1


def stream_keys(terms: Terms, starts: Ints, lengths: Ints) -> Ints:
    """The keys of some runs of the collection's tokens."""
    owners, places = run_places(starts, lengths)
    spellings = terms.tokens.stream[places]
    codes = terms.of_spelling[spellings].astype(np.int64)
    odd, which = np.unique(spellings[codes < 0], return_inverse=True)
    codes[codes < 0] = _other_codes(terms, [terms.tokens.words[spelling] for spelling in odd.tolist()])[which]
    return _keys(owners, codes, len(starts))


def term_keys(numbers: Ints) -> Ints:
    return _keys(np.arange(len(numbers)), numbers, len(numbers))


def text_keys(terms: Terms, texts: Sequence[str]) -> Ints:
    """The keys of any phrases. One of nothing but stop words or signs is known by its letters."""
    tokens = tokenize(texts)
    codes = terms.find_all(tokens.words).astype(np.int64)
    codes[codes < 0] = _other_codes(
        terms, [tokens.words[word] for word in np.flatnonzero(codes < 0).tolist()]
    )
    keys = _keys(run_owners(tokens.offsets), codes[tokens.stream], len(texts))
    keys[keys == 0] = [crc32(texts[text].casefold().encode()) for text in np.flatnonzero(keys == 0).tolist()]
    return keys


def _other_codes(terms: Terms, words: Sequence[str]) -> Ints:
    codes = [-2 - crc32(root.encode()) for root in stem(words, terms.stemmer, terms.language)]
    is_long = np.fromiter(map(len, words), np.int64, len(words)) > 1
    # "a" in "vitamin A" counts, and the "à" that links two French nouns does not.
    stops = are_stop_words(words, terms.language) & (is_long | (terms.language != "english"))
    return np.where(stops, _STOP, np.array(codes, np.int64))


def _keys(owners: Ints, codes: Ints, count: int) -> Ints:
    owners, codes = owners[codes != _STOP], codes[codes != _STOP]
    keys = np.zeros(count, np.int64)
    np.add.at(keys, owners, pair_keys(np.arange(len(owners)) - run_offsets(owners, count)[owners], codes))
    return keys
