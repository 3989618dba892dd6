"""Whether two records name the same authors, journal and pages, however databases write them.

Each comparison gives `AGREE`, `DIFFER`, or 0 where it cannot tell.
"""

import re
from functools import lru_cache

from kldgui.engine.duplicates.string_similarity import folded

AGREE, DIFFER = 1, -1

_LONGEST = 400
"""The characters of a field that are compared. Some papers have thousands of authors."""
_BETWEEN_NAMES = re.compile(r";| and | & |(?<=[A-Z]\.)(?=[A-Z][a-z])")
_INITIALS = re.compile(r"\b[A-Z]{1,3}\b")
_NO_NAMES = frozenset(
    "and et al jr van von der den de del la le da anonymous anon unknown no author authors name listed "  # noqa: SIM905
    "available not na".split()
)
_BODY = re.compile(
    r"group|committee|consortium|collaborat|investigators|society|association|organi[sz]ation|institut|college",
    re.IGNORECASE,
)
_AFTER_JOURNAL = re.compile(r"\s[:=/-]\s|[:;=(\[]|\.\s?Conference\b")
_NOT_IN_ABBREVIATIONS = frozenset(
    "proceedings proc the of and for in on a an de la le les du des der die das fur und et y e di da do "  # noqa: SIM905
    "d l s".split()
)
_NUMBER = re.compile("[0-9]{1,12}")
_ORDINAL = re.compile(r"\b([0-9]{1,3})(?:st|nd|rd|th)\b", re.IGNORECASE)
"""That of an edition or a conference."""
_PAGES = re.compile(r"([0-9]{1,12})[a-zA-Z]?(?:\s*[-‐–—]+\s*[a-zA-Z]{0,2}([0-9]{1,12}))?")
_ARTICLE_NUMBER = re.compile("[a-z][0-9]{3,}|[0-9]{6,}")
_SPOILT_PAGES = re.compile(r"[a-zA-Z]+-[0-9]+|[0-9]+-[a-zA-Z]{3}|[0-9]+ ?(?:pp?|pages)\.?")
"""Suppl-29 has lost its first page, a spreadsheet made 1-Sep of 1-9, and 12 pp is a length."""


def compare_values(first: str, second: str) -> int:
    return 0 if not (first and second) else AGREE if first == second else DIFFER


def number(text: str) -> str:
    """The first number in a volume or an issue."""
    found = _NUMBER.search(text)
    return found[0].lstrip("0") if found else ""


def compare_years(first: str, second: str) -> int:
    """A paper is often dated a year later in print than online."""
    first, second = number(first), number(second)
    gap = abs(int(first) - int(second)) if first and second else 1
    return AGREE if gap == 0 else DIFFER if gap > 1 else 0


@lru_cache(maxsize=4096)
def page_range(pages: str) -> tuple[int, ...]:
    """The first and the last page; nothing if they are not known. 1256-61 ends at 1261."""
    found = None if _SPOILT_PAGES.fullmatch(pages) else _PAGES.search(pages)
    if not found:
        return ()
    first, last = found[1], found[2] or found[1]
    return int(first), max(int(first), int(first[: max(0, len(first) - len(last))] + last))


def is_paper(pages: str) -> bool:
    """Whether the pages are too many for a letter, an erratum or a meeting abstract."""
    found = page_range(pages)
    return bool(found) and found[0] < found[1] - 1


def compare_pages(first: str, second: str) -> int:
    one, other = page_range(first), page_range(second)
    if not (one and other):
        return 0
    if one[0] == other[0] or max(one[0], other[0]) < one[1] == other[1]:
        return AGREE
    if bool(_ARTICLE_NUMBER.fullmatch(first)) != bool(_ARTICLE_NUMBER.fullmatch(second)):
        return 0
    # Online, a paper has a number or pages from 1.
    if any(
        a[0] == 1 and (b[0] == b[1] or abs(a[1] - 1 - b[1] + b[0]) <= 1)
        for a, b in ((one, other), (other, one))
    ):
        return 0
    return 0 if max(one[0], other[0]) < min(one[1], other[1]) or one[1] == other[1] else DIFFER


@lru_cache(maxsize=4096)
def _names(authors: str) -> tuple[list[str], set[str]]:
    """The last word of each author's family name, and all the words."""
    families: list[str] = []
    everything: set[str] = set()
    for name in _BETWEEN_NAMES.split(authors[:_LONGEST]):
        parts = (name if name.isupper() else _INITIALS.sub(" ", name)).partition(",")[::2]
        family, given = (
            [word for word in folded(part).split() if len(word) > 1 and word not in _NO_NAMES]
            for part in parts
        )
        if name.isupper() and not given and len(family) > 1 and len(family[-1]) <= 2:
            family.pop()
        families += (family or given)[-1:]
        everything.update(family, given)
    return families, everything


def first_authors(authors: str) -> str:
    """The family names of the first two."""
    return " ".join(_names(authors)[0][:2])


@lru_cache(maxsize=4096)
def compare_authors(first: str, second: str) -> int:
    """They agree if most family names of one list are in the other, and differ if none is."""
    from rapidfuzz.fuzz import partial_ratio

    (ours, our_words), (theirs, their_words) = _names(first), _names(second)
    if not (ours and theirs):
        return 0
    both = (ours, their_words), (theirs, our_words)
    share = max(sum(name in words for name in names) / len(names) for names, words in both)
    if not share:
        # Müller, Mueller and Mller are one name.
        share = max(
            sum(len(name) > 4 and partial_ratio(name, " ".join(sorted(words))) >= 80 for name in names)
            / len(names)
            for names, words in both
        )
    # A body may stand for its members, and one script for another.
    comparable = (
        len({(min(_names(text)[1]) < "\u0370", bool(_BODY.search(text))) for text in (first, second)}) == 1
    )
    return AGREE if share > 0.5 else DIFFER if comparable and not share else 0


@lru_cache(maxsize=4096)
def compare_journals(first: str, second: str) -> int:
    """A name agrees with its abbreviation and its initials, with or without a subtitle."""
    ours, theirs = _journal_names(first), _journal_names(second)
    if not (ours and theirs):
        return 0
    if compare_values(*("".join(_ORDINAL.findall(name)[:1]) for name in (first, second))) == DIFFER:
        return DIFFER
    if any(_abbreviates(a, b) or _abbreviates(b, a) for a in ours for b in theirs):
        return AGREE
    # Google Scholar cuts names short, and proceedings go by many.
    if any("…" in name or "..." in name for name in (first, second)):
        return 0
    one, other = set(ours[0]), set(theirs[0])
    return 0 if min(len(one), len(other)) > 2 and (one <= other or other <= one) else DIFFER


def _journal_names(journal: str) -> list[list[str]]:
    """The words of the whole name, and of what stands before its subtitle."""
    journal = journal[:_LONGEST].removesuffix(" U S A")
    names = (
        [word for word in folded(name).split() if word not in _NOT_IN_ABBREVIATIONS and not word[0].isdigit()]
        for name in (journal, _AFTER_JOURNAL.split(journal)[0])
    )
    return list(filter(None, names))


def _abbreviates(short: list[str], long: list[str]) -> bool:
    if "".join(short) in ("".join(long), "".join(word[0] for word in long)):
        return True
    # A long name may be cut off, or go on with a place.
    return (
        (len(short) == len(long) or len(short) >= 4)
        and all(
            _shortens(one, other) or _shortens(other, one) for one, other in zip(short, long, strict=False)
        )
        and len(short) <= len(long)
    )


def _shortens(short: str, long: str) -> bool:
    letters = iter(long)
    return short[0] == long[0] and all(letter in letters for letter in short)
