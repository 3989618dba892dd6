"""A collection as one stream of numbered spellings, before any setting applies."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kldgui.engine.arrays import Ints
from kldgui.engine.numbering import Numbering
from kldgui.engine.scanning import APOSTROPHE, HYPHEN, NOTHING, OVERLAP, scan
from kldgui.progress import SILENT, Progress

_BATCH = 200_000
"""Characters scanned, or tokens handled, between two reports of progress."""

_PLAIN = str.maketrans("’ʼ´‐‑–", "'''---", "\u00ad\u2060")
_JOINTS = {NOTHING: "", HYPHEN: "-", APOSTROPHE: "'"}
_LAST_CHARACTER = re.compile(r"(?<=.)\w\W*$")


@dataclass(frozen=True, eq=False)
class Tokens:
    """Every word of N texts, stop words and numbers too, in order."""

    stream: Ints
    """(tokens,) int32: the number of each token's spelling."""
    gaps: Ints
    """(tokens,) uint8: what stands before each token, in the codes of `scanning`."""
    offsets: Ints
    """(N + 1,) int64: text i is `stream[offsets[i] : offsets[i + 1]]`."""
    spellings: Sequence[str]
    """(S,) as written, in composed form (NFC)."""
    words: Sequence[str]
    """(S,) each spelling through `fold`."""
    frequencies: Ints
    """(S,) how often each spelling occurs."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def batches(self, progress: Progress = SILENT) -> Iterator[tuple[int, int]]:
        """Ranges of texts that are each a few milliseconds of work."""
        return _batches(self.offsets, progress)

    def join(self, spellings: Sequence[str], start: int) -> str:
        """Write `spellings` with the joints that the tokens from `start` have between them."""
        text = spellings[0]
        for place, spelling in enumerate(spellings[1:], start + 1):
            gap = int(self.gaps[place])
            if gap == OVERLAP and (last := _LAST_CHARACTER.search(spelling)):
                text += last.group()
            else:
                text += _JOINTS.get(gap, " ") + spelling
        return text


def fold(spelling: str) -> str:
    """The word that a spelling stands for: lower case, without ligatures or an ending such as 's."""
    if not spelling.isascii():
        plain = unicodedata.normalize("NFKC", spelling.translate(_PLAIN))
        spelling = plain.replace("İ", "i")
    word = spelling.lower()
    if "'" in word:
        return "not" if word.endswith("n't") else word.partition("'")[0]
    return word


def tokenize(texts: Sequence[str], progress: Progress = SILENT) -> Tokens:
    """Split the texts into words, as `scanning` describes."""
    places = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1, out=places[1:])
    numbering = Numbering()
    spellings: list[str] = []
    words: list[str] = []
    streams: list[Ints] = [np.empty(0, np.int32)]
    gaps: list[Ints] = [np.empty(0, np.uint8)]
    offsets = np.zeros(len(texts) + 1, np.int64)
    for first, last in _batches(places, progress):
        text = "\n".join(texts[first:last])
        found = scan(text)
        numbers, new = numbering.add(found.hashes)
        ranges = zip(found.starts[new].tolist(), found.ends[new].tolist(), strict=True)
        written = [text[start:end] for start, end in ranges]
        written = [s if s.isascii() else unicodedata.normalize("NFC", s.translate(_PLAIN)) for s in written]
        spellings += written
        words += map(fold, written)
        streams.append(numbers)
        gaps.append(found.gaps.copy())
        ends = (places[first + 1 : last + 1] - places[first]).astype(np.int32)
        offsets[first + 1 : last + 1] = offsets[first] + np.searchsorted(found.starts, ends)
    stream = np.concatenate(streams)
    return Tokens(stream, np.concatenate(gaps), offsets, spellings, words, tally(stream, len(words)))


def tally(numbers: Ints, count: int) -> Ints:
    """`numpy.bincount` in steps, which neither copies a long array to 64 bits nor holds the GIL for long."""
    totals = np.zeros(count, np.int64)
    step = max(_BATCH, count)
    for start in range(0, len(numbers), step):
        totals += np.bincount(numbers[start : start + step], minlength=count)
    return totals


def _batches(offsets: Ints, progress: Progress) -> Iterator[tuple[int, int]]:
    marks = np.searchsorted(offsets, np.arange(_BATCH, offsets[-1], _BATCH))
    for first, last in pairwise(sorted({0, *marks.tolist(), len(offsets) - 1})):
        progress(first / len(offsets))
        yield first, last
