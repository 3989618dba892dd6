"""Where the words of a text begin and end, and what stands between them.

A word is a run of letters, digits and combining marks. Punctuation stays inside it only where the parts
mean nothing alone: COVID-19, 5-HT1B, X-ray, 3.5, U.S, R&D, C++, Crohn's. Other hyphens and apostrophes
part words (high-energy, l'analyse), which phrases join again. A script without spaces gives its
overlapping pairs of characters. Web addresses give nothing.
"""

import unicodedata
from typing import NamedTuple

import numpy as np

from kldgui.engine.numeric.arrays import Ints
from kldgui.engine.numeric.kernels import kernel, subroutine

# What stands before a word, from the tightest bond to the widest gap. A phrase crosses those up to SPACE.
OVERLAP, NOTHING, HYPHEN, APOSTROPHE, SPACE, PAUSE, SENTENCE, LINE = range(8)

# A character's kind is the gap that it makes, or one of these.
_UNKNOWN = 0
_UNSPACED, _KATAKANA, _HIRAGANA, _LETTER, _DIGIT, _MARK = range(8, 14)

_PUNCTUATION = {
    **dict.fromkeys("-‐‑–", HYPHEN),
    **dict.fromkeys("'’ʼ´", APOSTROPHE),
    **dict.fromkeys(".!?。！？؟।", SENTENCE),
    **dict.fromkeys("\n\u2029", LINE),
    **dict.fromkeys("\u00ad\u200c\u200d\u2060", _MARK),
    "\u200b": SPACE,
}
_SCRIPTS = {
    **dict.fromkeys(("CJK", "IDEOGRAPHIC", "THAI", "LAO", "KHMER", "MYANMAR"), _UNSPACED),
    **dict.fromkeys(("KATAKANA", "KATAKANA-HIRAGANA", "HALFWIDTH"), _KATAKANA),
    "HIRAGANA": _HIRAGANA,
}
_PADDING = "\n" * 4
"""Lets the kernel look ahead without checking for the end."""

_kinds = np.zeros(0x110000, np.uint8)
"""The kind of each code point, filled in as they are met: all of Unicode would take a second."""


class Scan(NamedTuple):
    """The words of one text: their character ranges, the gap before each, and a hash of its spelling."""

    starts: Ints
    ends: Ints
    gaps: Ints
    hashes: Ints


def scan(text: str) -> Scan:
    """Find the words of `text`. The first one's gap is LINE."""
    points = np.frombuffer((text + _PADDING).encode("utf-32-le", "surrogatepass"), np.uint32)
    beyond_ascii = points[points > 127]
    for point in set(beyond_ascii[_kinds[beyond_ascii] == _UNKNOWN].tolist()):
        _kinds[point] = _kind(chr(point))
    found: list[Ints] = [np.empty(len(text), dtype) for dtype in ("int32", "int32", "uint8", "uint64")]
    count = _scan(points, len(text), _kinds, *found)
    return Scan(*(column[:count] for column in found))


def is_unspaced(word: str) -> bool:
    """Whether the word is in a script that is written without spaces, where one character can be a word."""
    return _kind(word[0]) == _UNSPACED


def script_of(letter: str) -> str:
    """The first word of the letter's Unicode name, such as LATIN."""
    return unicodedata.name(letter, "").partition(" ")[0]


def _kind(character: str) -> int:
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    category = unicodedata.category(character)
    if category[0] == "L":
        return _SCRIPTS.get(script_of(character), _LETTER)
    if category[0] == "N":
        return _DIGIT
    if category[0] == "M":
        return _MARK
    return SPACE if character.isspace() else PAUSE


_kinds[:128] = [_kind(chr(point)) for point in range(128)]


@subroutine
def _binds(points: Ints, kinds: Ints, start: int, at: int) -> bool:
    """Whether the punctuation at `at`, followed by a letter or digit, belongs to the word from `start`."""
    sign = points[at]
    if sign == 46 or sign == 44:  # full stop, comma
        if kinds[points[at - 1]] == _DIGIT:
            return bool(kinds[points[at + 1]] == _DIGIT)
        initial = at - start == 1 or points[at - 2] == 46
        return bool(sign == 46 and initial and kinds[points[at + 2]] < _LETTER)
    before, after, digits_before, digits_after = 0, 0, 0, 0
    for place in range(max(start, at - 20), at):
        before += kinds[points[place]] != _MARK
        digits_before += kinds[points[place]] == _DIGIT
    place = at + 1
    while kinds[points[place]] >= _LETTER:
        after += kinds[points[place]] != _MARK
        digits_after += kinds[points[place]] == _DIGIT
        place += 1
    if kinds[sign] == APOSTROPHE:
        return before > 1 and after <= 2
    if sign == 38:  # ampersand
        return before <= 2 and after <= 2
    if kinds[sign] != HYPHEN:
        return False
    if digits_before == before:
        return digits_after > 0 or after <= 2
    return before == 1 or (kinds[points[at + 1]] == _DIGIT and before <= 8)


@kernel(
    "int64(Array(uint32, 1, 'C', readonly=True), int64, uint8[::1],"
    " int32[::1], int32[::1], uint8[::1], uint64[::1])"
)
def _scan(points: Ints, length: int, kinds: Ints, starts: Ints, ends: Ints, gaps: Ints, hashes: Ints) -> int:
    count, at, gap = 0, 0, LINE
    while at < length:
        kind = int(kinds[points[at]])
        if kind <= LINE or kind == _MARK:
            # A hyphen or an apostrophe joins two words only if it stands alone between them.
            loose = gap != NOTHING and min(gap, kind) < SPACE
            gap = max(gap, PAUSE if loose or kind == _MARK else kind)
            at += 1
            continue
        start = at
        at += 1
        following = NOTHING
        if kind >= _LETTER:
            while True:
                while kinds[points[at]] >= _LETTER:
                    at += 1
                if points[at] == 32 or kinds[points[at + 1]] < _LETTER:
                    break
                if kinds[points[at + 1]] == _MARK or not _binds(points, kinds, start, at):
                    break
                at += 1
            if points[at] == 58 and points[at + 1] == 47 and points[at + 2] == 47:  # "://"
                while kinds[points[at]] != SPACE and kinds[points[at]] != LINE:
                    at += 1
                gap = max(gap, PAUSE)
                continue
            if points[at] == 43 and points[at + 1] == 43:  # "++"
                at += 2
            elif points[at] == 35 and at - start == 1:  # "#"
                at += 1
            end = at
        elif kind == _UNSPACED:
            while kinds[points[at]] == _MARK:
                at += 1
            end = at
            if kinds[points[at]] == _UNSPACED:
                end += 1
                while kinds[points[end]] == _MARK:
                    end += 1
                if kinds[points[end]] == _UNSPACED:
                    following = OVERLAP
                else:
                    at = end
        else:
            while kinds[points[at]] == kind or kinds[points[at]] == _MARK:
                at += 1
            end = at
        key = np.uint64(0xCBF29CE484222325)
        for place in range(start, end):
            key = (key ^ np.uint64(points[place])) * np.uint64(0x9E3779B97F4A7C15)
        starts[count], ends[count], gaps[count], hashes[count] = start, end, gap, key
        count += 1
        gap = following
    return count
