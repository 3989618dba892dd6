"""A collection as one stream of numbered spellings, before any setting applies."""

import re
import unicodedata
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.engine.numeric.interning import Interner
from kldgui.engine.numeric.ragged import bincount, offsets_of
from kldgui.engine.text.tokenizer import APOSTROPHE, HYPHEN, NOTHING, OVERLAP, Scan, scan
from kldgui.progress import SILENT, Progress

_BATCH = 200_000
"""Characters scanned, or tokens handled, between two reports of progress."""

ACRONYMS = {"IT": "i.t", "US": "u.s", "WHO": "w.h.o"}
"""Their words are kept apart from the stop words with the same letters."""

_PLAIN = str.maketrans("’ʼ´‐‑–", "'''---", "\u00ad\u2060")
_JOINTS = {NOTHING: "", HYPHEN: "-", APOSTROPHE: "'"}
_LAST_CHARACTER = re.compile(r"(?<=.)\w\W*$")


@dataclass(frozen=True, eq=False)
class Tokens:
    """Every word of N texts, stop words and numbers too, in order."""

    stream: Ints
    """(tokens,) int32: the number of each token's spelling."""
    gaps: Ints
    """(tokens,) uint8: what stands before each token, in the codes of `tokenizer`."""
    offsets: Ints
    """(N + 1,) int64: text i is `stream[offsets[i] : offsets[i + 1]]`."""
    spellings: Sequence[str]
    """(S,) as written, in composed form (NFC)."""
    words: Sequence[str]
    """(S,) each spelling through `fold`."""
    frequencies: Ints
    """(S,) how often each spelling occurs."""
    turns: Ints
    """(N,) when each text was read. Ties between texts go to the earlier."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def are(self, listed: Set[str]) -> Bools:
        """(S,) which spellings are among these folded words."""
        return among(self.words, listed)

    def reordered(self, texts: Ints, progress: Progress = SILENT) -> "Tokens":
        """These texts in this order. The spellings keep their numbers."""
        offsets = offsets_of(np.diff(self.offsets)[texts])
        stream, gaps = np.empty(offsets[-1], self.stream.dtype), np.empty(offsets[-1], self.gaps.dtype)
        for first, last in _batches(offsets, _BATCH, progress):
            chosen, into = texts[first:last], slice(offsets[first], offsets[last])
            runs = list(map(slice, self.offsets[chosen].tolist(), self.offsets[chosen + 1].tolist()))
            np.concatenate([self.stream[run] for run in runs], out=stream[into])
            np.concatenate([self.gaps[run] for run in runs], out=gaps[into])
        return replace(self, stream=stream, gaps=gaps, offsets=offsets, turns=self.turns[texts])

    def batches(self, progress: Progress = SILENT, size: int = _BATCH) -> Iterator[tuple[int, int]]:
        """Ranges of texts with about `size` tokens each."""
        return _batches(self.offsets, size, progress)


def join_words(words: Sequence[str], gaps: Sequence[int]) -> str:
    """Write words one after another, given the gap before each."""
    text = words[0]
    for place in range(1, len(words)):
        if gaps[place] == OVERLAP and (last := _LAST_CHARACTER.search(words[place])):
            text += last.group()
        else:
            text += _JOINTS.get(gaps[place], " ") + words[place]
    return text


def fold(spelling: str) -> str:
    """The word that a spelling stands for: lower case, without ligatures or an ending such as 's."""
    if spelling in ACRONYMS:
        return ACRONYMS[spelling]
    if not spelling.isascii():
        plain = unicodedata.normalize("NFKC", spelling.translate(_PLAIN))
        # `str.lower` makes İ an i with a second dot, and the user's words come that way.
        spelling = plain.replace("İ", "i").replace("i\u0307", "i")
    word = spelling.lower()
    if "'" in word:
        return "not" if word.endswith("n't") else word.partition("'")[0]
    return word


def read_words(text: str) -> tuple[Scan, list[str]]:
    """Where one text's words are, and each of them folded."""
    found = scan(text)
    return found, [fold(text[a:b]) for a, b in zip(found.starts.tolist(), found.ends.tolist(), strict=True)]


def tokenize(texts: Sequence[str], progress: Progress = SILENT) -> Tokens:
    """Split the texts into words, as `tokenizer` describes."""
    places = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    interner = Interner()
    spellings: list[str] = []
    words: list[str] = []
    # These grow in place, where joining a list of arrays would need their memory twice.
    numbered, gaps = bytearray(), bytearray()
    offsets = np.zeros(len(texts) + 1, np.int64)
    for first, last in _batches(places, _BATCH, progress):
        text = "\n".join(texts[first:last])
        found = scan(text)
        numbers, new = interner.add(found.hashes)
        ranges = zip(found.starts[new].tolist(), found.ends[new].tolist(), strict=True)
        written = [text[start:end] for start, end in ranges]
        written = [s if s.isascii() else unicodedata.normalize("NFC", s.translate(_PLAIN)) for s in written]
        spellings += written
        words += [s.lower() if s.isascii() and len(s) > 3 and "'" not in s else fold(s) for s in written]
        numbered += numbers.data
        gaps += found.gaps.data
        ends = (places[first + 1 : last + 1] - places[first]).astype(np.int32)
        offsets[first + 1 : last + 1] = offsets[first] + np.searchsorted(found.starts, ends)
    stream = np.frombuffer(numbered, np.int32)
    frequencies = bincount(stream, len(words), progress.part(1, 1))
    return Tokens(
        stream, np.frombuffer(gaps, np.uint8), offsets, spellings, words, frequencies, np.arange(len(texts))
    )


def among(words: Sequence[str], listed: Set[str]) -> Bools:
    """Which of the words are listed."""
    return np.fromiter(map(listed.__contains__, words), bool, len(words))


def _batches(offsets: Ints, size: int, progress: Progress) -> Iterator[tuple[int, int]]:
    marks = np.searchsorted(offsets, np.arange(size, offsets[-1], size))
    for first, last in pairwise(sorted({0, *marks.tolist(), len(offsets) - 1})):
        progress(first / len(offsets))
        yield first, last
