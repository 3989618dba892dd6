"""How alike two titles or two abstracts are, in any script."""

import re
import string
import unicodedata
from collections import Counter
from dataclasses import dataclass

from kldgui.engine.text.cleaning import analysis_text, without_markup
from kldgui.engine.text.word_lists import word_list

_NOTICE = re.compile(
    r"\W*(?:(?:author|publisher)\W{0,2}s? )?"
    r"(?:errat(?:um|a)|corrigend(?:um|a)|(?:correction|retraction)(?: to| note|\s*:))",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"\s*\[(?:Review|\d+ refs|(?:Article )?in \w+|\w+(?:ese|ish|ian|man|ench|utch))\]\.?", re.IGNORECASE
)
_SIGN_OF_MARKUP = re.compile(r"[\\&<[]")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff"
# Not the tokenizer: this parts digits from letters, and is five times as fast on a title.
_WORD = re.compile(f"[{_UNSPACED}]|[0-9]+|[^ 0-9{_UNSPACED}]+")
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_DIGITS = re.compile("[0-9]+")
_SIGNS = "+#"
"""Signs that tell subjects apart, as in C, C++ and C#."""
_ASCII_GAPS = bytes(set(range(128)) - set((string.ascii_letters + string.digits + _SIGNS).encode()))
_ASCII_LOWER = bytes(range(256)).lower()
_SPELT = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "α": "alpha", "β": "beta"}
_SPELT |= {"γ": "gamma", "δ": "delta", "κ": "kappa", "μ": "mu", "ω": "omega"}
_HALF_STEP = 8
_SAME_LENGTH = 0.9
_REPLACED_WORDS = 0.015
_LONGEST_SNIPPET = 1000
_COMPARED_CHARACTERS = 20_000


class _Folding(dict[int, str]):
    """A table for `str.translate` that drops accents and turns punctuation into spaces."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        kind = unicodedata.category(character)
        if 0x300 <= code < 0x370 or kind == "Cf":
            self[code] = ""
        else:
            self[code] = _SPELT.get(character, character) if kind[0] in "LMN" or character in _SIGNS else " "
        return self[code]


_FOLDING = _Folding()


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKD", text[:_COMPARED_CHARACTERS]).casefold().translate(_FOLDING)


def _bare_title(title: str) -> str:
    if "[" in title:
        title = _REMARK.sub("", title)
    return without_markup(title.replace("$", "").replace("://", " ")).replace("&", " and ")


def _title_words(title: str) -> list[str]:
    return _WORD.findall(_folded(_bare_title(title)))


def title_key(title: str) -> str:
    """The title without case, accents, punctuation, spaces, markup or a database's remarks in brackets."""
    if title.isascii() and not _SIGN_OF_MARKUP.search(title):
        return title.encode().translate(_ASCII_LOWER, _ASCII_GAPS).decode()
    if "\\" in title:
        # A command may be all that tells two titles apart, as in $\\alpha$ and $\\beta$.
        title = re.sub(r"\\(?!text|emph|math|it\b|bf\b|rm\b)(?=[a-zA-Z]{2})", " ", title)
    return _folded(_bare_title(title)).replace(" ", "")


def halves(key: str) -> tuple[str, ...]:
    """Starts and ends of a title's key, one of which it shares with any key that is one edit away."""
    size = len(key) // (2 * _HALF_STEP) * _HALF_STEP
    if size < 2 * _HALF_STEP:
        return ()
    if len(key) == 2 * size:
        # A key that is one letter shorter has the next smaller halves.
        return key[:size], key[-size:], key[: size - _HALF_STEP], key[_HALF_STEP - size :]
    return key[:size], key[-size:]


def digits(key: str) -> str:
    """The digits in a title's key, after a sign that keeps the result from being empty."""
    return "#" + "".join(_DIGITS.findall(key))


def one_edit_apart(first: str, second: str) -> bool:
    """Whether one letter added, dropped, changed or swapped with the next makes the one text the other."""
    from rapidfuzz.distance import OSA

    return OSA.distance(first, second, score_cutoff=1) == 1


def is_misspelling(first: str, second: str) -> bool:
    """Whether two titles differ only inside one long word.

    Numbers, short words and first letters carry meaning: Part I and II, micro and macro, Gambia and Zambia.
    """
    differing = set(_title_words(first)) ^ set(_title_words(second))
    return (
        len(differing) == 2
        and len({word[:2] for word in differing}) == 1
        and all(len(word) >= 5 and word.isalpha() and word.strip("ivxl") for word in differing)
    )


def telling_words(title: str) -> float:
    """How many words of a title are about a subject. Three characters of a script without spaces make one."""
    words = _title_words(title)
    spaced = {word for word in words if len(word) > 2 and not word.isdigit()} - word_list(
        "generic_title_words.txt"
    )
    return len(spaced) + sum(1 for word in words if _UNSPACED_CHARACTER.match(word)) / 3


def is_notice(title: str) -> bool:
    """Whether the title is that of an erratum or a retraction."""
    return bool(_NOTICE.match(title))


def related(first: str, second: str) -> bool:
    """Whether most words of the shorter text are in the other."""
    one, other = (set(_WORD.findall(_folded(text))) for text in (first, second))
    return len(one & other) >= 0.7 * min(len(one), len(other))


@dataclass(frozen=True)
class Wording:
    """An abstract's words with their counts, and whether a database has cut it short."""

    words: Counter[str]
    cut_short: bool

    @classmethod
    def of(cls, abstract: str) -> "Wording":
        snippet = len(abstract) < _LONGEST_SNIPPET and abstract.endswith(("...", "…"))
        words = _WORD.findall(_folded(analysis_text("", abstract)))
        return cls(Counter(words), snippet or "ABSTRACT TRUNCATED" in abstract[-50:])

    def agrees(self, other: "Wording") -> bool:
        """Whether the two are one text.

        Databases add and drop headings, symbols and notes, but they seldom put one word for another, and
        never one number. That is all that tells apart two reports written to a pattern.
        """
        short, long = sorted((self, other), key=lambda wording: wording.words.total())
        size = short.words.total()
        if not short.cut_short and size < _SAME_LENGTH * long.words.total():
            return False
        dropped = short.words - long.words
        if dropped.total() > size * _REPLACED_WORDS + short.cut_short:
            return False
        return not (any(map(str.isdigit, dropped)) and any(map(str.isdigit, long.words - short.words)))
