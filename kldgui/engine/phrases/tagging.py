"""English word classes in context, from counts: which classes a word can have, and which follow which.

The likeliest sequence of classes is found by Viterbi's method. The tables are counted from Brown by
scripts/count_brown.py; a word that they lack is guessed by its ending.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.engine.numeric.kernels import kernel
from kldgui.engine.text.tokenizer import PAUSE
from kldgui.engine.text.tokens import Tokens
from kldgui.engine.text.word_lists import word_table
from kldgui.progress import SILENT, Progress

CLASSES = (
    *("pause", "noun", "plural", "adjective", "verb", "verb-s", "past", "participle", "gerund", "adverb"),
    *("determiner", "preposition", "to", "pronoun", "auxiliary", "and", "that", "number"),
)
CANDIDATES = 3
"""The most classes that one word may have."""

ENDING = 4
"""The most letters of an unknown word's end that are looked up."""

SHORT = 5
"""Unknown words in capitals are acronyms up to this length."""

_AT_ONCE = 10_000
_NAME, _PLURAL_NAME, _NUMBER = range(3)


@dataclass(frozen=True, eq=False)
class _Tables:
    lines: dict[str, int]
    """The line of each word and -ending."""
    classes: Ints
    """(lines, CANDIDATES) uint8."""
    emissions: Floats
    """(lines, CANDIDATES) the logarithm of each class's share, or -inf."""
    affinity: Floats
    """(classes, classes) ln Pr(second | first) - ln Pr(second)."""


@dataclass(frozen=True, eq=False)
class Tagger:
    """Tags the tokens of one collection."""

    tokens: Tokens
    lines: Ints
    """(S,) int32: each spelling's line of the tables."""

    @staticmethod
    def of(tokens: Tokens, progress: Progress = SILENT) -> "Tagger":
        known = _tables().lines
        by_ending = cache(lambda ending: _by_ending(ending, known))
        lines: list[int] = []
        for first in progress.over(range(0, len(tokens.words), _AT_ONCE)):
            some = slice(first, first + _AT_ONCE)
            lines += [
                known.get(word) or (by_ending(word[-ENDING:]) if _is_plain(spelling) else _by_shape(spelling))
                for spelling, word in zip(tokens.spellings[some], tokens.words[some], strict=True)
            ]
        return Tagger(tokens, np.array(lines, np.int32))

    def tag(self, part: slice) -> Ints:
        """uint8 places in `CLASSES` for a part of the token stream."""
        tables = _tables()
        lines = self.lines.take(self.tokens.stream[part])
        tags = np.empty(len(lines), np.uint8)
        steps = np.empty((len(lines), CANDIDATES), np.uint8)
        paused = self.tokens.gaps[part] >= PAUSE
        _viterbi(lines, paused, tables.classes, tables.emissions, tables.affinity, steps, tags)
        return tags


def _is_plain(spelling: str) -> bool:
    """Whether it is an ordinary word, whose ending tells its class, and no acronym, symbol or number."""
    if len(spelling) > SHORT:
        return spelling.isalpha() and (spelling.islower() or spelling.istitle() or spelling.isupper())
    return len(spelling) >= ENDING and spelling.isalpha() and spelling[1:].islower()


def _by_ending(ending: str, known: dict[str, int]) -> int:
    for start in range(len(ending)):
        if line := known.get("-" + ending[start:]):
            return line
    return _NAME


def _by_shape(spelling: str) -> int:
    if spelling.upper() == spelling.lower():
        return _NAME if spelling.isalpha() else _NUMBER
    return _PLURAL_NAME if spelling[-1] == "s" else _NAME


@cache
def _tables() -> _Tables:
    rows = [("noun 1", []), ("plural 1", []), ("number 1", []), *word_table("english_classes.tsv")]
    lines: dict[str, int] = {}
    classes = np.zeros((len(rows), CANDIDATES), np.uint8)
    emissions = np.zeros((len(rows), CANDIDATES), np.float32)
    for line, (key, words) in enumerate(rows):
        lines.update(dict.fromkeys(words, line))
        fields = key.split()
        classes[line, : len(fields) // 2] = [CLASSES.index(name) for name in fields[::2]]
        emissions[line, : len(fields) // 2] = [float(share) for share in fields[1::2]]
    pairs = np.array([counts for _, counts in word_table("english_class_pairs.tsv")], float) + 1
    affinity = np.log(pairs * pairs.sum() / np.outer(pairs.sum(axis=1), pairs.sum(axis=0)))
    with np.errstate(divide="ignore"):
        return _Tables(lines, classes, np.log(emissions), affinity.astype(np.float32))


@kernel(
    "void(int32[::1], bool_[::1], uint8[:, ::1], float32[:, ::1], float32[:, ::1], uint8[:, ::1], uint8[::1])"
)
def _viterbi(
    lines: Ints, paused: Bools, classes: Ints, emissions: Floats, affinity: Floats, steps: Ints, tags: Ints
) -> None:
    """Each stretch between two pauses is solved alone. Class 0 is the pause."""
    scores = np.empty((2, CANDIDATES), np.float32)
    start = 0
    for at in range(len(lines)):
        line, now, before = lines[at], at & 1, 1 - (at & 1)
        for this in range(CANDIDATES):
            best = affinity[0, classes[line, this]]
            if at > start:
                best, step = np.float32(-np.inf), 0
                for last in range(CANDIDATES):
                    score = scores[before, last] + affinity[classes[lines[at - 1], last], classes[line, this]]
                    if score > best:
                        best, step = score, last
                steps[at, this] = step
            scores[now, this] = best + emissions[line, this]
        if at + 1 == len(lines) or paused[at + 1]:
            best, step = np.float32(-np.inf), 0
            for last in range(CANDIDATES):
                score = scores[now, last] + affinity[classes[line, last], 0]
                if score > best:
                    best, step = score, last
            for place in range(at, start - 1, -1):
                tags[place] = classes[lines[place], step]
                step = steps[place, step]
            start = at + 1
