"""Phrases: the runs of words that can serve as a keyword or a name, and where they occur.

A phrase is up to four words without punctuation between them, and ends in a noun. A hyphenated compound
is one word. English tells nouns and their modifiers by `tagging`, German by its capitals; in other
languages every term counts as a noun. Phrases with the same terms are one, whatever their inflection.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from kldgui.engine.arrays import Ints
from kldgui.engine.kernels import kernel
from kldgui.engine.numbering import Numbering
from kldgui.engine.scanning import HYPHEN, SPACE
from kldgui.engine.tagging import CLASSES, Tagger
from kldgui.engine.terms import Terms
from kldgui.progress import SILENT, Progress

MOST_WORDS = 4
MOST_TOKENS = 7

# An occurrence's edges: whether the run of nouns and modifiers begins with it, and ends with it.
OPENS, CLOSES = 1, 2
WHOLE = OPENS | CLOSES

# What a token may be in a phrase: nothing, only part of a compound, a link ("de"), not the end, anything.
_BARRED, _PART, _LINK, _MODIFIER, _NOUN = range(5)

_ROLES = {
    **dict.fromkeys(("noun", "plural", "gerund"), _NOUN),
    **dict.fromkeys(("adjective", "participle"), _MODIFIER),
}
_LINKS = {
    "catalan": "de d del dels",
    "french": "de d du des",
    "italian": "di d del dell della dello dei degli delle",
    "portuguese": "de do da dos das",
    "romanian": "de",
    "spanish": "de del",
}


@dataclass(frozen=True, eq=False)
class Phrases:
    """The P phrases of N texts, single words among them, and their occurrences in order of position."""

    terms: Terms
    offsets: Ints
    """(N + 1,) int64: the occurrences of text i are `offsets[i] : offsets[i + 1]`."""
    numbers: Ints
    """(occurrences,) int32: the phrase."""
    starts: Ints
    """(occurrences,) int32: its first token's place in the stream."""
    edges: Ints
    """(occurrences,) uint8: OPENS, CLOSES, both or neither."""
    lengths: Ints
    """(P,) uint8: in tokens."""
    examples: Ints
    """(P,) int32: the start of each phrase's first occurrence."""
    records: Ints
    """(P,) int32: the number of texts that hold it."""
    frequencies: Ints
    """(P,) int32: the number of its occurrences."""
    wholes: Ints
    """(P,) int32: how many of those are a whole run, and no part of a longer phrase."""

    def terms_of(self, phrase: int) -> list[int]:
        """The phrase's terms, in order."""
        start = int(self.examples[phrase])
        spellings = self.terms.tokens.stream[start : start + int(self.lengths[phrase])]
        return [term for term in self.terms.of_spelling[spellings].tolist() if term >= 0]

    def write(self, phrase: int, starts: Iterable[int]) -> str:
        """The commonest spelling among the occurrences at `starts`, with each word in its usual case."""
        tokens, length = self.terms.tokens, int(self.lengths[phrase])
        written = Counter(
            tokens.join([tokens.spellings[s] for s in self.terms.usual[tokens.stream[at : at + length]]], at)
            for at in starts
        )
        return max(written, key=written.__getitem__).removesuffix("'s")


def find_phrases(terms: Terms, progress: Progress = SILENT) -> Phrases:
    """Find and number every phrase of the collection."""
    tokens = terms.tokens
    roles_in = _roles(terms, progress.part(0, 0.1))
    # Stop words inside a phrase are all alike; numbers and single letters are not.
    keys = np.where(
        terms.stops | (terms.of_spelling >= 0), terms.of_spelling, -2 - np.arange(len(terms.stops))
    )
    numbering = Numbering()
    offsets = np.zeros(len(tokens) + 1, np.int64)
    columns: list[list[Ints]] = [[np.empty(0, t)] for t in (np.int32, np.int32, np.uint8, np.uint8, np.int32)]
    for first, last in tokens.batches(progress.part(0.1, 0.9)):
        part = slice(int(tokens.offsets[first]), int(tokens.offsets[last]))
        room = MOST_WORDS * (part.stop - part.start)
        found = [np.empty(room, dtype) for dtype in (np.int32, np.uint8, np.uint8, np.uint64)]
        count = _enumerate(tokens.stream[part], keys, roles_in(part), tokens.gaps[part], *found)
        starts, lengths, edges, hashes = (column[:count] for column in found)
        starts = starts + np.int32(part.start)
        numbers, new = numbering.add(hashes)
        for column, values in zip(
            columns, (numbers, starts, edges.copy(), lengths[new], starts[new]), strict=True
        ):
            column.append(values)
        ends = tokens.offsets[first + 1 : last + 1].astype(np.int32)
        offsets[first + 1 : last + 1] = offsets[first] + np.searchsorted(starts, ends)
    numbers, starts, edges, lengths, examples = (np.concatenate(columns.pop(0)) for _ in range(5))
    totals = np.zeros((numbering.count, 4), np.int32)
    for first, last in tokens.batches(progress.part(0.9, 1)):
        _total(offsets, first, last, numbers, edges, totals)
    records, frequencies, wholes = (totals[:, column].copy() for column in range(3))
    return Phrases(terms, offsets, numbers, starts, edges, lengths, examples, records, frequencies, wholes)


def _roles(terms: Terms, progress: Progress) -> Callable[[slice], Ints]:
    """A function from a part of the token stream to its tokens' roles, as uint8."""
    tokens = terms.tokens
    is_term = terms.of_spelling >= 0
    roles = np.where(is_term, _NOUN, np.where(terms.ignored, _BARRED, _PART)).astype(np.uint8)
    if terms.language == "english":
        tagger = Tagger.of(tokens, progress)
        of_class = np.array([_ROLES.get(name, _PART) for name in CLASSES], np.uint8)
        return lambda part: np.minimum(roles.take(tokens.stream[part]), of_class.take(tagger.tag(part)))
    links = _LINKS.get(terms.language, "").split()
    for spelling in np.flatnonzero(terms.stops):
        if tokens.words[spelling] in links:
            roles[spelling] = _LINK
    if terms.language == "german":
        lower = is_term & np.fromiter(map(str.islower, tokens.spellings), bool, len(roles))
        if tokens.frequencies[lower].sum() < 0.8 * tokens.frequencies[is_term].sum():
            roles[lower] = _MODIFIER
    return lambda part: roles.take(tokens.stream[part])


@kernel(
    "int64(int32[::1], int64[::1], uint8[::1], uint8[::1], int32[::1], uint8[::1], uint8[::1], uint64[::1])"
)
def _enumerate(
    stream: Ints, keys: Ints, roles: Ints, gaps: Ints, starts: Ints, lengths: Ints, edges: Ints, hashes: Ints
) -> int:
    """List the occurrences. `roles` is overwritten: every token of a compound takes the compound's role."""
    size = len(stream)
    at = 0
    while at < size:
        end = at + 1
        if end < size and gaps[end] == HYPHEN:
            barred, has_term = roles[at] == _BARRED, keys[stream[at]] >= 0
            while end < size and gaps[end] == HYPHEN:
                barred |= roles[end] == _BARRED
                has_term |= keys[stream[end]] >= 0
                end += 1
            role = _BARRED if barred or not has_term else max(_MODIFIER, roles[end - 1])
            for place in range(at, end):
                roles[place] = role
        at = end
    count = 0
    for start in range(size):
        if roles[start] < _MODIFIER or gaps[start] == HYPHEN:
            continue
        opens = start == 0 or gaps[start] > SPACE or roles[start - 1] < _MODIFIER
        key = np.uint64(0xCBF29CE484222325)
        words = 0
        for at in range(start, min(size, start + MOST_TOKENS)):
            key = (key ^ np.uint64(keys[stream[at]])) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
            if at + 1 < size and gaps[at + 1] == HYPHEN:
                continue
            words += roles[at] != _LINK
            after = at + 1
            while after < size and gaps[after] <= SPACE and roles[after] == _MODIFIER:
                after += 1
                if after > at + MOST_TOKENS:
                    break
            if roles[at] == _NOUN:
                closes = after == size or gaps[after] > SPACE or roles[after] != _NOUN
                starts[count], lengths[count], hashes[count] = start, at + 1 - start, key
                edges[count] = OPENS * opens + CLOSES * closes
                count += 1
            if words == MOST_WORDS or at + 1 == size or gaps[at + 1] > SPACE or roles[at + 1] < _LINK:
                break
    return count


@kernel("void(int64[::1], int64, int64, int32[::1], uint8[::1], int32[:, ::1])")
def _total(offsets: Ints, first: int, last: int, numbers: Ints, edges: Ints, totals: Ints) -> None:
    """Add to each phrase's records, occurrences and whole occurrences. Column 3 is its latest row plus one."""
    for row in range(first, last):
        for at in range(offsets[row], offsets[row + 1]):
            phrase = numbers[at]
            totals[phrase, 0] += totals[phrase, 3] != row + 1
            totals[phrase, 1] += 1
            totals[phrase, 2] += edges[at] == WHOLE
            totals[phrase, 3] = row + 1
