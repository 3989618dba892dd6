"""How alike two titles or two abstracts are, in any script."""

import re
import string
import unicodedata
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from kldgui.engine.text.cleaning import analysis_text, without_markup
from kldgui.engine.text.word_lists import word_list

_NOTICE = re.compile(
    r"^\W*(?:(?:author|publisher)\W{0,2}s? )?"
    r"(?:errat(?:um|a)|corrigend(?:um|a)|addendum|(?:correction|retraction)(?: to| note| for|\s*:))"
    r"|\(vol\.? \d+, pg|\(\d{4}\) \d+.{0,12}\(\w+-\w+\)\)|[-:.(] ?(?:erratum|corrigendum|correction)\W*$",
    re.IGNORECASE,
)
_ANSWER = re.compile(
    r"^\W*(?:re:|(?:authors?\W{0,2}s? |in )?(?:reply|rejoinder)\b"
    r"|(?:comment|commentary) on\b|response to\W+[\"'“‘])"
    r"|[-:.(\[] ?(?:the )?(?:authors?\W{0,2}s? |in |a )?"
    r"(?:reply|response|rejoinder|comment|commentary|discussion)\W*$",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"\[(?:Review|\d+ refs|(?:Article )?in \w+|\w+(?:ese|ish|ian|man|ench|utch))\]"
    r"|\[(?:see comments?|abstract(?: no\W+\d+)?|letter)\]|<ORIGINAL>.*|(?-i:\b(?:LA: \w+$|TO: .*))"
    r"|\[(?:Erratum|Published erratum|Retraction|Reprint|Update|Republished)\b.*"
    r"|\((?:(?:Structured|Provisional) abstract|Brief record|Review|R|TM|author's transl)\)|[®™]",
    re.IGNORECASE,
)
"""What databases add to a title."""
_BRACKETED = re.compile(r"<([A-Za-z][^<>]*)>")
_SUBTITLE = re.compile(r"[:?(\[–—]|\. | - |--")
_SIGN_OF_MARKUP = re.compile(r"[\\&<[(]")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff"
# Not the tokenizer: this parts digits from letters, and is five times as fast on a title.
_WORD = re.compile(f"[{_UNSPACED}]|[0-9]+|[<>]|[^ 0-9<>{_UNSPACED}]+")
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_NUMBER = re.compile("[0-9]+|[ivx]{1,4}|[<>]|one|two|three|four|five|first|second|third")
_SIGNS = "+#<>"
"""Signs that tell subjects apart, as in C, C++ and C#, or <5 and >5."""
_ASCII_GAPS = bytes(set(range(128)) - set((string.ascii_letters + string.digits + _SIGNS).encode()))
_ASCII_LOWER = bytes(range(256)).lower()
_SPELT = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "α": "alpha", "β": "beta"}
_SPELT |= {"γ": "gamma", "δ": "delta", "κ": "kappa", "μ": "mu", "ω": "omega", "≤": "<", "≥": ">"}
_SMALL = frozenset(("the", "an", "of", "and", "s"))
_ALIKE = 0.7
_STRICTLY, _LOOSELY = (0.9, 0.015), (0.5, 0.07)
"""The least share of the longer abstract's length, and the greatest share of words that are replaced."""
_LONG_TEXT = 80
_LONGEST_TITLE = 1000
_COMPARED_CHARACTERS = 20_000


class _Folding(dict[int, str]):
    """A table for `str.translate` that drops accents and turns punctuation into spaces."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        kind = unicodedata.category(character)
        if 0x300 <= code < 0x370 or kind == "Cf":
            self[code] = ""
        else:
            kept = kind[0] in "LMN" or character in _SIGNS
            self[code] = _SPELT.get(character, character if kept else " ")
        return self[code]


_FOLDING = _Folding()


def folded(text: str) -> str:
    """Without case and accents, and with spaces for punctuation."""
    return unicodedata.normalize("NFKD", text[:_COMPARED_CHARACTERS]).casefold().translate(_FOLDING)


def _bare_title(title: str) -> str:
    if "\\" in title:
        # A command may be all that tells two titles apart, as in $\\alpha$ and $\\beta$.
        title = re.sub(r"\\(?!text|emph|math|it\b|bf\b|rm\b)(?=[a-zA-Z]{2})", " ", title)
    title = _REMARK.sub(" ", title[:_LONGEST_TITLE])
    title = without_markup(title.replace("$", "").replace("://", " ")).replace("&", " and ")
    return _BRACKETED.sub(r" \1 ", title) if "<" in title else title


@lru_cache(maxsize=256)
def _title_words(title: str) -> list[str]:
    return _WORD.findall(folded(_bare_title(title)))


def title_key(title: str) -> str:
    """The title without case, accents, punctuation, spaces, markup or a database's remarks in brackets."""
    if title.isascii() and not _SIGN_OF_MARKUP.search(title):
        return title[:_LONGEST_TITLE].encode().translate(_ASCII_LOWER, _ASCII_GAPS).decode()
    return folded(_bare_title(title)).replace(" ", "")


def main_title_key(title: str, within: int) -> str:
    """The key of what stands before a subtitle, if one starts within so many characters."""
    found = _SUBTITLE.search(title, 1, within)
    return title_key(title[: found.start()]) if found else ""


class Likeness(IntEnum):
    """How two titles compare."""

    UNRELATED = 0
    NUMBERED = 1
    """Alike, but each has a number that the other lacks, as parts I and II do."""
    REWORDED = 2
    """Most words are shared, but one stands for another."""
    LONGER = 3
    """Words are only added: a subtitle, a note, the title in another language."""
    RESPELT = 4
    SAME = 5


def likeness(first: str, second: str) -> Likeness:
    """That of two titles whose keys differ."""
    from rapidfuzz.distance import Indel

    one, other = sorted((_title_words(first), _title_words(second)), key=lambda words: (len(words), words))
    if len(set(one).intersection(other)) < _ALIKE * len(set(one)) - 1:
        return Likeness.UNRELATED
    # Runs of words that differ. "Sub group" for "subgroup" is no difference.
    gaps: list[tuple[list[str], list[str]]] = [([], [])]
    for run in Indel.opcodes(one, other):
        if run.tag == "equal":
            gaps.append(([], []))
        else:
            gaps[-1][0].extend(one[run.src_start : run.src_end])
            gaps[-1][1].extend(other[run.dest_start : run.dest_end])
    gaps = [gap for gap in gaps if not _is_respelt(*gap)]
    lacking, added = ([word for gap in gaps for word in gap[side] if word not in _SMALL] for side in (0, 1))
    if len(lacking) > (1 - _ALIKE) * len(one) and len(added) > (1 - _ALIKE) * len(other):
        return Likeness.UNRELATED
    if all(any(map(_NUMBER.fullmatch, set(a) - set(b))) for a, b in ((lacking, added), (added, lacking))):
        return Likeness.NUMBERED
    if lacking and added:
        return Likeness.REWORDED if len(lacking) <= (1 - _ALIKE) * len(one) else Likeness.UNRELATED
    return Likeness.LONGER if lacking or added else Likeness.RESPELT


def _is_respelt(first: list[str], second: list[str]) -> bool:
    """Whether two runs of words differ only by spaces, or by one letter inside each long word.

    Numbers, short words and first letters carry meaning: Part I and II, micro and macro, Gambia and Zambia.
    """
    from rapidfuzz.distance import OSA

    def is_slip(one: str, other: str) -> bool:
        return (
            one.replace("ae", "e").replace("oe", "e")[:2] == other.replace("ae", "e").replace("oe", "e")[:2]
            and all(len(word) >= 5 and word.isalpha() and word.strip("ivxl") for word in (one, other))
            and OSA.distance(one, other, score_cutoff=1) <= 1
        )

    return "".join(first) == "".join(second) or (
        len(first) == len(second) and all(map(is_slip, first, second))
    )


def telling_words(title: str) -> float:
    """How many words of a title are about a subject. Three characters of a script without spaces make one."""
    words = _title_words(title)
    spaced = {word for word in words if len(word) > 2 and not word.isdigit()} - word_list(
        "generic_title_words.txt"
    )
    return len(spaced) + sum(1 for word in words if _UNSPACED_CHARACTER.match(word)) / 3


def role(title: str) -> str:
    """Whether the title is that of a "notice", such as an erratum, or of an "answer" to a work."""
    title = _REMARK.sub("", title[:_LONGEST_TITLE])
    return "notice" if _NOTICE.search(title) else "answer" if _ANSWER.search(title) else ""


def related(first: str, second: str) -> bool:
    """Whether most words of the shorter text are in the other."""
    one, other = (set(_WORD.findall(folded(text))) for text in (first, second))
    return len(one & other) >= _ALIKE * min(len(one), len(other))


@dataclass(frozen=True)
class Wording:
    """An abstract's words with their counts, and whether a database has cut it short."""

    words: Counter[str]
    cut_short: bool

    @classmethod
    def of(cls, abstract: str) -> "Wording":
        cut = not abstract.rstrip().endswith((".", "?", "!", ")", "]", "。")) or abstract.endswith("...")
        words = _WORD.findall(folded(analysis_text("", abstract)))
        return cls(Counter(words), cut or "ABSTRACT TRUNCATED" in abstract[-50:])

    def agrees(self, other: "Wording", *, loosely: bool = False) -> bool:
        """Whether the two are one text. `loosely` lets a long one be copy-edited, or lose a paragraph.

        Databases add and drop headings, symbols and notes, but they seldom put one word for another, and
        never one number. That is all that tells apart two reports written to a pattern.
        """
        short, long = sorted((self, other), key=lambda wording: wording.words.total())
        size = short.words.total()
        length, replaced = _LOOSELY if loosely and size >= _LONG_TEXT else _STRICTLY
        if not short.cut_short and size < length * long.words.total():
            return False
        dropped = short.words - long.words
        if dropped.total() > size * replaced + short.cut_short:
            return False
        return not (any(map(str.isdigit, dropped)) and any(map(str.isdigit, long.words - short.words)))
