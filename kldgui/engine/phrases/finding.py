"""Phrases: the runs of words that can serve as a keyword or a name, and where they occur.

A phrase is up to four words without punctuation between them, and ends in a noun. A hyphenated compound
is one word. Phrases with the same terms are one, whatever their inflection.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kldgui.engine.numeric.arrays import Ints
from kldgui.engine.numeric.interning import Interner
from kldgui.engine.numeric.kernels import kernel
from kldgui.engine.numeric.ragged import offsets_of, run_places
from kldgui.engine.phrases.capitals import Capitals
from kldgui.engine.phrases.word_classes import (
    BARRED,
    LEAD,
    LINK,
    MODIFIER,
    NOUN,
    RolesIn,
    find_roles,
    without_runs,
)
from kldgui.engine.phrases.word_statistics import WordStatistics
from kldgui.engine.text.terms import Terms
from kldgui.engine.text.tokenizer import HYPHEN, OVERLAP, SPACE
from kldgui.engine.text.tokens import Tokens, join_words
from kldgui.progress import SILENT, Progress

MOST_WORDS = 4
MOST_TOKENS = 7

# An occurrence's edges: whether the run of nouns and modifiers begins with it, and ends with it.
OPENS, CLOSES = 1, 2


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
    records: Ints
    """(P,) int32: the number of texts that hold it."""
    any_edges: Ints
    """(P,) uint8: the edges that some occurrence has."""
    statistics: WordStatistics
    capitals: Capitals

    def terms_of(self, numbers: Ints, starts: Ints) -> tuple[Ints, Ints]:
        """The terms of some occurrences, laid end to end: which occurrence each is from, and the term."""
        owners, places = run_places(starts, self.lengths[numbers])
        found = self.terms.of_spelling[self.terms.tokens.stream[places]]
        return owners[found >= 0], found[found >= 0]

    def write(self, numbers: Ints, starts: Ints) -> list[str]:
        """Some occurrences as text, without the capitals of a title or a sentence's start."""
        tokens = self.terms.tokens
        owners, places = run_places(starts, self.lengths[numbers])
        spellings = tokens.stream[places]
        written, usual = spellings.tolist(), self.terms.usual[spellings].tolist()
        gaps, table = tokens.gaps[places].tolist(), tokens.spellings
        bounds = pairwise(offsets_of(self.lengths[numbers]).tolist())
        usual_words = [table[spelling] for spelling in usual]
        # Most phrases are lower-case words between spaces, and need no more than joining.
        special = self.capitals.names[numbers] | self.capitals.marks_nouns
        special[owners[(tokens.gaps[places] < SPACE) & (places > starts[owners])]] = True
        texts = []
        for phrase, (first, last), is_special in zip(numbers.tolist(), bounds, special.tolist(), strict=True):
            if is_special or not (text := " ".join(usual_words[first:last])).islower():
                words = self.capitals.words(phrase, written[first:last], usual[first:last])
                text = join_words(words, gaps[first:last])
            texts.append(text.removesuffix("'s"))
        return texts


def find_phrases(terms: Terms, progress: Progress = SILENT, ignored: Collection[str] = ()) -> Phrases:
    """Find and number every phrase of the collection. None touches an `ignored` run of several words."""
    tokens = terms.tokens
    roles_in = without_runs(find_roles(terms, progress.part(0, 0.1)), terms, ignored)
    # Stop words inside a phrase are all alike; numbers and single letters are not.
    keys = np.where(
        terms.stops | (terms.of_spelling >= 0), terms.of_spelling, -2 - np.arange(len(terms.stops))
    )
    offsets, numbers, starts, edges, lengths = _list_occurrences(
        tokens, keys, roles_in, progress.part(0.1, 0.9)
    )
    records, latest = np.zeros((2, len(lengths)), np.int32)
    any_edges = np.zeros(len(lengths), np.uint8)
    for first, last in tokens.batches(progress.part(0.9, 0.95)):
        _count_records(offsets, first, last, numbers, edges, latest, records, any_edges)
    capitals = Capitals.of(terms, offsets, numbers, starts, lengths, progress.part(0.95, 1))
    return Phrases(
        terms,
        offsets,
        numbers,
        starts,
        edges,
        lengths,
        records.copy(),
        any_edges,
        WordStatistics.of(terms),
        capitals,
    )


def _list_occurrences(
    tokens: Tokens, keys: Ints, roles_in: RolesIn, progress: Progress
) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """The offsets, numbers, starts, edges and lengths of a `Phrases`."""
    interner = Interner(len(tokens.stream) // 5)
    offsets = np.zeros(len(tokens) + 1, np.int64)
    columns = all_numbers, all_starts, all_edges, all_lengths = [bytearray() for _ in range(4)]
    for first, last in tokens.batches(progress):
        part = slice(int(tokens.offsets[first]), int(tokens.offsets[last]))
        room = MOST_WORDS * (part.stop - part.start)
        found: list[Ints] = [np.empty(room, dtype) for dtype in ("int32", "uint8", "uint8", "uint64")]
        count = _enumerate(tokens.stream[part], keys, *roles_in(part), *found)
        starts, lengths, edges, hashes = (column[:count] for column in found)
        starts += part.start
        numbers, new = interner.add(hashes)
        for column, values in zip(columns, (numbers, starts, edges, lengths[new]), strict=True):
            column += values.data
        ends = tokens.offsets[first + 1 : last + 1].astype(np.int32)
        offsets[first + 1 : last + 1] = offsets[first] + np.searchsorted(starts, ends)
    return (
        offsets,
        np.frombuffer(all_numbers, np.int32),
        np.frombuffer(all_starts, np.int32),
        np.frombuffer(all_edges, np.uint8),
        np.frombuffer(all_lengths, np.uint8),
    )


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
            barred, has_term = roles[at] == BARRED, keys[stream[at]] >= 0
            while end < size and gaps[end] == HYPHEN:
                barred |= roles[end] == BARRED
                has_term |= keys[stream[end]] >= 0
                end += 1
            role = BARRED if barred or not has_term else max(MODIFIER, roles[end - 1])
            for place in range(at, end):
                roles[place] = role
        at = end
    count = 0
    for start in range(size):
        if roles[start] < LEAD or gaps[start] == HYPHEN:
            continue
        # A pair of characters that straddles two words is no edge of a run.
        before = start - 1
        while gaps[before + 1] == OVERLAP and gaps[before] == OVERLAP and roles[before] == LINK:
            before -= 1
        opens = roles[start] > LEAD and (start == 0 or gaps[start] > SPACE or roles[before] <= LEAD)
        key = np.uint64(0xCBF29CE484222325)
        words, has_term = 0, False
        for at in range(start, min(size, start + MOST_TOKENS)):
            key = (key ^ np.uint64(keys[stream[at]])) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
            has_term |= keys[stream[at]] >= 0
            if at + 1 < size and gaps[at + 1] == HYPHEN:
                continue
            words += roles[at] != LINK
            after = at + 1
            while (
                after < size
                and gaps[after] <= SPACE
                and (roles[after] == MODIFIER or (roles[after] == LINK and gaps[after] == OVERLAP))
            ):
                after += 1
                if after > at + MOST_TOKENS:
                    break
            if roles[at] == NOUN and has_term:
                closes = after == size or gaps[after] > SPACE or roles[after] != NOUN
                starts[count], lengths[count], hashes[count] = start, at + 1 - start, key
                edges[count] = OPENS * opens + CLOSES * closes
                count += 1
            if words == MOST_WORDS or at + 1 == size or gaps[at + 1] > SPACE or roles[at + 1] < LINK:
                break
    return count


@kernel("void(int64[::1], int64, int64, int32[::1], uint8[::1], int32[::1], int32[::1], uint8[::1])")
def _count_records(
    offsets: Ints,
    first: int,
    last: int,
    numbers: Ints,
    edges: Ints,
    latest: Ints,
    records: Ints,
    any_edges: Ints,
) -> None:
    """`latest` holds the last text in which each phrase was met, counted from 1."""
    for row in range(first + 1, last + 1):
        for at in range(offsets[row - 1], offsets[row]):
            records[numbers[at]] += latest[numbers[at]] != row
            latest[numbers[at]] = row
            any_edges[numbers[at]] |= edges[at]
