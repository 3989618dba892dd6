"""Where a thesaurus's labels stand in the texts: word for word, or by their stems in any order."""

from typing import NamedTuple

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.engine.numeric.ragged import offsets_of, run_owners, run_places
from kldgui.engine.subjects.labels import Labels
from kldgui.engine.text.languages import are_stop_words
from kldgui.engine.text.terms import Terms
from kldgui.engine.text.tokenizer import LINE, PAUSE, SENTENCE
from kldgui.engine.text.tokens import Tokens
from kldgui.progress import SILENT, Progress

_MOST_WORDS = 8
_MOST_HOMONYMS = 8
"""Subjects that one run of words can stand for."""
_STOP, _ABSENT = -2, -1
_SIEVE_BITS = 22
_STEP = np.uint64(0x9E3779B97F4A7C15)


class Matches(NamedTuple):
    """Each place where a label stands, by row, then by subject, then in the order of the text."""

    rows: Ints
    subjects: Ints
    starts: Ints
    """In `Tokens.stream`."""
    ends: Ints
    preferred: Bools
    exact: Bools
    """Whether the text has the label word for word."""

    def pick(self, chosen: Ints | Bools | slice) -> "Matches":
        return Matches._make(column[chosen] for column in self)

    def of_rows(self, rows: Ints) -> "Matches":
        rows = rows.astype(self.rows.dtype)
        starts = self.rows.searchsorted(rows)
        return self.pick(run_places(starts, self.rows.searchsorted(rows, "right") - starts)[1])


class _Index:
    """Labels by a hash of their words' numbers: their sum, or if `ordered` a polynomial."""

    def __init__(self, labels: Labels, numbers: Ints, usable: Bools, ordered: bool) -> None:
        self._step = _STEP if ordered else np.uint64(1)
        words, owners = numbers[labels.tokens.stream], run_owners(labels.tokens.offsets)
        words, owners = words[words != _STOP], owners[words != _STOP]
        sizes = np.bincount(owners, minlength=len(usable))
        lacking = np.bincount(owners[words == _ABSENT], minlength=len(usable)) > 0
        # Without its stop words, "Down syndrome" would be any syndrome.
        telling = (sizes > 1) | (sizes == np.diff(labels.tokens.offsets))
        chosen = np.flatnonzero(usable & ~lacking & telling & (sizes > 0) & (sizes <= _MOST_WORDS))
        hashes, starts, keys = _mixed(words), offsets_of(sizes)[chosen], np.zeros(len(chosen), np.uint64)
        self._longest = int(sizes[chosen].max(initial=0))
        for place in range(self._longest):
            longer = sizes[chosen] > place
            keys[longer] = keys[longer] * self._step + hashes[starts[longer] + place]
        order = np.argsort(keys, kind="stable")
        keys, chosen = keys[order], chosen[order]
        first = np.ones(len(keys), bool)
        first[1:] = (keys[1:] != keys[:-1]) | (np.diff(labels.subjects[chosen]) != 0)
        self._keys, self._labels = keys[first], chosen[first]
        self._sieve = np.zeros(1 << _SIEVE_BITS, bool)
        self._sieve[_slots(self._keys)] = True

    def find(self, words: Ints, clauses: Ints) -> tuple[Ints, Ints, Ints]:
        """The label, the first place and the last of each match within one clause."""
        found = [(np.empty(0, np.int64),) * 3]
        hashes, keys = _mixed(words), np.zeros(len(words) + 1, np.uint64)
        for extra in range(min(self._longest, len(words))):
            keys = keys[:-1] * self._step + hashes[extra:]
            starts = np.flatnonzero(self._sieve[_slots(keys)])
            starts = starts[clauses[starts] == clauses[starts + extra]]
            low, high = self._keys.searchsorted(keys[starts]), self._keys.searchsorted(keys[starts], "right")
            owners, places = run_places(low, np.minimum(high - low, _MOST_HOMONYMS))
            found.append((self._labels[places], starts[owners], starts[owners] + extra))
        label, first, last = map(np.concatenate, zip(*found, strict=True))
        return label, first, last


def find_matches(terms: Terms, labels: Labels, progress: Progress = SILENT) -> Matches:
    """Every match, in time linear in the texts and the labels."""
    tokens, own = terms.tokens, labels.tokens
    words, own_words = _words(terms, tokens), _words(terms, own)
    stems = _stems(terms, tokens, words, terms.of_spelling, terms.stops)
    own_terms = np.empty(len(own.words), np.int64)
    for first in progress.part(0, 0.2).over(range(0, len(own_terms), 2000)):
        own_terms[first : first + 2000] = terms.find_all(own.words[first : first + 2000])
    own_stops = are_stop_words(own.words, terms.language)
    own_stems = _stems(terms, own, own_words, own_terms, own_stops)
    exactly = _Index(labels, own_words, np.ones(len(labels.subjects), bool), ordered=True)
    progress(0.2)
    loosely = _Index(labels, own_stems, ~labels.acronyms, ordered=False)
    capitals = np.fromiter(map(str.isupper, tokens.spellings), bool, len(words))
    parts = [Matches._make(np.empty(0, kind) for kind in [np.int32] * 4 + [np.bool_] * 2)]
    for first, last in tokens.batches(progress.part(0.3, 1), 100_000):
        begin, end = tokens.offsets[first], tokens.offsets[last]
        stream, gaps = tokens.stream[begin:end], tokens.gaps[begin:end]
        label, start, stop = exactly.find(words[stream], np.cumsum(gaps >= SENTENCE, dtype=np.int32))
        right = ~labels.acronyms[label] | capitals[stream[start]]
        places = np.flatnonzero(stems[stream] != _STOP)
        loose, loose_start, loose_stop = loosely.find(
            stems[stream[places]], np.cumsum(gaps >= PAUSE, dtype=np.int32)[places]
        )
        label = np.append(label[right], loose)
        start = begin + np.append(start[right], places[loose_start])
        stop = begin + np.append(stop[right], places[loose_stop]) + 1
        rows, subjects = tokens.offsets.searchsorted(start, "right") - 1, labels.subjects[label]
        exact, preferred = np.arange(len(label)) < right.sum(), labels.preferred[label]
        order = np.lexsort((~exact, -stop, start, rows * labels.size + subjects))
        found = Matches._make([*np.array([rows, subjects, start, stop], np.int32), preferred, exact])
        found = found.pick(order)
        # Several labels of a subject may start at one word. The longest stands for them.
        heads = np.flatnonzero(np.diff(found.starts, prepend=-1) | np.diff(found.subjects, prepend=-1))
        parts.append(found.pick(heads)._replace(preferred=np.logical_or.reduceat(found.preferred, heads)))
    return Matches._make(map(np.concatenate, zip(*parts, strict=True)))


def title_ends(tokens: Tokens) -> Ints:
    """(N,) where each text's first line ends in the stream."""
    lines = np.append(np.flatnonzero(tokens.gaps == LINE), len(tokens.gaps))
    following = np.minimum(lines.searchsorted(tokens.offsets[:-1], "right"), len(lines) - 1)
    return np.asarray(np.minimum(lines[following], tokens.offsets[1:]))


def _words(terms: Terms, tokens: Tokens) -> Ints:
    """The collection's number for the word of each spelling."""
    return np.array([terms.words.get(word, _ABSENT) for word in tokens.words], np.int64)


def _stems(terms: Terms, tokens: Tokens, words: Ints, of_spelling: Ints, stops: Bools) -> Ints:
    """A number for each spelling's term. Numbers and single letters count too: hepatitis A, type 2."""
    letters = np.array([len(spelling) == 1 and spelling.isupper() for spelling in tokens.spellings], bool)
    stops = stops | tokens.are({"a"})
    others = np.where(words == _ABSENT, _ABSENT, words + len(terms.labels))
    return np.where(of_spelling >= 0, of_spelling, np.where(stops & ~letters, _STOP, others))


def _mixed(numbers: Ints) -> Ints:
    """Hashes whose sums do not collide."""
    mixed = (numbers + 3).astype(np.uint64) * _STEP
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray(mixed ^ (mixed >> np.uint64(27)))


def _slots(keys: Ints) -> Ints:
    return (keys >> np.uint64(64 - _SIEVE_BITS)).view(np.int64)
