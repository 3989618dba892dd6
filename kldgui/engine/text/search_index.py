"""Finding phrases in many texts, and in one, whatever their case and accents."""

import re
import sqlite3
import threading
import unicodedata
import weakref
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np

from kldgui.engine.numeric.arrays import Ints

Phrase = tuple[str, ...]
"""Folded words in a row. One that ends in * stands for all that begin so."""

_LETTER = "0-9a-z\x80-\U0010ffff"
"""In folded text, and to SQLite's `ascii` tokenizer."""
_WORD, _BEYOND_ASCII = re.compile(f"[{_LETTER}]+"), re.compile("[^\0-\x7f]+")
_ACCENT = re.compile("[\xad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0655\u0670\ufe00-\ufe0f]")
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]"
)
_PLAIN = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "\u0131": "i"}
_ROWS_AT_ONCE = 150


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        # A sign such as ™ would decompose into letters that join the word before it.
        is_sign = unicodedata.category(chr(code))[0] == "S"
        bare = " " if is_sign else _ACCENT.sub("", unicodedata.normalize("NFKD", chr(code).casefold()))
        self[code] = "".join(map(_spaced, unicodedata.normalize("NFC", bare).casefold()))
        return self[code]


def _spaced(letter: str) -> str:
    """In a script without spaces every character is a word, so that any run of them is a phrase."""
    if unicodedata.category(letter)[0] not in "LMN":
        return " "
    return f" {letter} " if _UNSPACED.match(letter) else _PLAIN.get(letter, letter)


_FOLDING = _Folding()


def fold(text: str) -> str:
    """In lower case, without accents, and with no separators but those of ASCII."""
    if not text.isascii():
        composed = unicodedata.normalize("NFC", text)
        text = _BEYOND_ASCII.sub(lambda run: run[0].translate(_FOLDING), composed)
    return text.lower()


def search_words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


@lru_cache(maxsize=1024)
def pattern(phrase: Phrase) -> re.Pattern[str]:
    """It finds in folded text what the index finds."""
    other = r"[\0-/:-`{-\x7f]"
    letter = f"[^{other[1:]}"
    words = (re.escape(word[:-1]) + f"{letter}*" if word[-1] == "*" else re.escape(word) for word in phrase)
    return re.compile(f"(?<!{letter}){f'{other}+'.join(words)}(?!{letter})")


def spans(text: str, phrases: Iterable[Phrase]) -> list[tuple[int, int]]:
    """Where the phrases stand in a text that is not folded."""
    pieces = [] if text.isascii() else [_FOLDING[ord(letter)] for letter in text]
    folded, ends = "".join(pieces) or text.lower(), list(accumulate(map(len, pieces)))
    found = sorted({match.span() for phrase in phrases for match in pattern(phrase).finditer(folded)})
    if not ends:
        return found
    return [
        (bisect_right(ends, start), bisect_right(ends, ends[bisect_left(ends, end)])) for start, end in found
    ]


class SearchIndex:
    """SQLite's FTS5, in memory and without the texts. It works without the GIL, and threads share it."""

    def __init__(self, columns: Sequence[str], texts: Iterable[Sequence[str]]) -> None:
        """`texts` has one value a column for each document."""
        self._lock = threading.Lock()
        self._database = database = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, database.close)
        names, one = ", ".join(columns), f"({', '.join('?' * len(columns))})"
        database.execute(f"CREATE VIRTUAL TABLE texts USING fts5({names}, content='', tokenize=ascii)")
        values: list[str] = []

        def store() -> None:
            # Many rows a statement, since each statement has to win the GIL back.
            database.execute(
                f"INSERT INTO texts VALUES {', '.join([one] * (len(values) // len(columns)))}", values
            )
            values.clear()

        for document in texts:
            values += [text if text.isascii() else fold(text) for text in document]
            if len(values) >= _ROWS_AT_ONCE * len(columns):
                store()
        if values:
            store()
        database.commit()

    def find(self, phrase: Phrase, columns: Sequence[str]) -> Ints:
        """The documents, from 0 and rising, that hold the phrase in one of these columns."""
        words = " + ".join(f'"{word[:-1]}"*' if word[-1] == "*" else f'"{word}"' for word in phrase)
        with self._lock:
            (found,) = self._database.execute(
                "SELECT group_concat(rowid - 1) FROM texts WHERE texts MATCH ?",
                [f"{{{' '.join(columns)}}}: {words}"],
            ).fetchone()
        return np.fromstring(found or "", np.int64, sep=",")
