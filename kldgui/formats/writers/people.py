"""A list of authors as reference managers want it: one "Last, First" each."""

import re
from collections.abc import Collection

_BODY = re.compile(
    r"\b(?:group|team|committee|consortium|collaborat\w+|investigators|society|association|organi[sz]ation|"
    r"institut\w*|universit\w+|college|council|department|ministry|agency|cent(?:er|re)s?|network|office|"
    r"foundation|commission|academy|board|bureau|library|museum|project|study|inc|ltd|gmbh|of|for|the)\b",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"[;|\n；、]|//|(?<=[\u4e00-\u9fff]{2})[,，] ?(?=[\u4e00-\u9fff]{2})")
_NOBODY = re.compile(r"(?:others|et al\.?|\.{3}|…)?", re.IGNORECASE)
_INITIALS = r"(?:(?:[^\W\d_a-zß-ÿ]\.[ -]?)+|[A-Z]{1,3}\.?)"
_LAST_THEN_INITIALS = re.compile(rf"([^,]*?[^\W\d_]{{2}}) ({_INITIALS}(?: Jr\.?)?)")
_SUFFIX = re.compile(r"Jr\.?|Sr\.?|II|III")
_MOST_WORDS = 8
_LONGEST_NAME = 100


def people(authors: str, bodies: Collection[str] = ()) -> list[str]:
    """A body's name stays as it is: one that its words give away, and those that the file marks as such."""
    parts = _SEPARATOR.split(authors)
    names = [
        name.strip() for part in parts for name in _parted(part, alone=len(parts) == 1 and part not in bodies)
    ]
    return [name if name in bodies else _last_first(name) for name in names if not _NOBODY.fullmatch(name)]


def _parted(text: str, *, alone: bool) -> list[str]:
    """A list without semicolons has "and", or commas as in "Yang Z., Jiang B."."""
    if not alone or (_BODY.search(text) and text.count(",") < 2):
        return [text]
    names, parts = [], re.split(r",? (?:and|&) ", text)
    for part in parts:
        pieces = [piece.strip() for piece in part.split(",")]
        if (
            len(pieces) > 2
            and not len(pieces) % 2
            and all(re.fullmatch(_INITIALS, one) for one in pieces[1::2])
        ):
            names += [f"{last}, {first}" for last, first in zip(pieces[::2], pieces[1::2], strict=True)]
        # Two pieces may be one person's "van den Berg, Anna Maria".
        elif all(" " in piece or _NOBODY.fullmatch(piece) for piece in pieces) and (
            len(pieces) > 2
            or "," not in parts[-1]
            or re.search(rf"^{_INITIALS} | {_INITIALS}$", pieces[0][:_LONGEST_NAME])
        ):
            names += pieces
        else:
            names.append(part)
    return names


def _last_first(name: str) -> str:
    words = name.split()
    if "," in name:
        return ", ".join(filter(None, map(str.strip, name.split(","))))
    if not 1 < len(words) <= _MOST_WORDS or len(name) > _LONGEST_NAME or _BODY.search(name):
        return name
    if found := _LAST_THEN_INITIALS.fullmatch(name):
        return f"{found[1]}, {found[2]}"
    suffix = [words.pop()] if len(words) > 2 and _SUFFIX.fullmatch(words[-1]) else []
    # As in BibTeX, the family name starts at a word in lower case: Bo van Darrow.
    start = next((place for place, word in enumerate(words) if place and word.islower()), len(words) - 1)
    return ", ".join([" ".join(words[start:]), " ".join(words[:start]), *suffix])
