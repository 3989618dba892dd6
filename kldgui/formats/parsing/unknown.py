"""Telling an export in an unknown layout from one text."""

import html
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from kldgui.errors import KldError
from kldgui.formats.columns import fields_named

_LABEL = re.compile(
    r"^[ \t]*[^\w\s]{0,2}(?:([^\W\d_][\w /-]{0,30}?) *(?:[:：=~\t>}\]]|-+ )"
    r"|([A-Z][A-Z0-9]) |([A-Za-z ]{2,20})$)",
    re.MULTILINE,
)
_NUMBERED = re.compile(
    r"^\W*(?:record|document|dokument|result|item)\W{1,3}\d+(?: \w{2,3} \d+)?\W*$",
    re.IGNORECASE | re.MULTILINE,
)
_CITED = re.compile(
    r"PMID:? \d|\b10\.\d{4,9}/|\b(?:19|20)\d\d[^.;\n]{0,10}; ?\d+[(:]|\d\(\d+\)[,:] ?\d|\bpp\. ?\d"
)
_RECURRING = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^\W{0,9}(?i:abstract)(?:\W*$|:)",
        # Authors and their year, as a bibliography has them.
        r"^(?:\S{1,40} ){1,3}[A-Z]{1,3}\b(?:.{0,200}?\b(?:[A-Z]{1,3}|[A-Z]\. \S{2,40}|al))?"
        r"\.? \((?:19|20)\d\d[a-z]?\)(?:\.|$)",
        # A MARC title, in one of the many forms that catalogues print.
        r"^(?:\d{9} )?245.{0,8}[$|‡_]a",
    )
]
"""Three of any one of these, from early on, are three records."""
_ITEM = re.compile(r"(?:\A|\n\n)(\d+)[.:)](?:\n| (?=(?:\S+ ){3}))(?=.+\n.)")
_ELEMENTS = re.compile(
    r"\A<(?!(?i:html|body|div|p|[ou]l|article|section|main)\b)\w[^<>]*+>\s*<([\w:-]++)[^<>]*+>\s*<.*?<\1[\s>]"
    r"|\A<.*?<t[hd][^<>]*>\s*(?i:title|abstract)\s*</t[hd]>",
    re.DOTALL,
)
"""XML of repeated elements, or a web page with a table of records."""
_UNSEEN = re.compile(r"<(head|script|style|nav)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_TAG = re.compile(r"<(/?\w*+)[^<>]*+>")
_BREAKS = dict.fromkeys(["br", "/div", "/td", "/th", "/dt", "/dd", *(f"/h{n}" for n in range(1, 7))], "\n")
_BREAKS |= dict.fromkeys(["p", "/p", "li", "hr", "/article"], "\n\n")
_EARLY = 1500
"""An export's first record starts within this many characters. A paper's references do not."""


def check_is_one_text(name: str, head: str) -> None:
    """Refuse a text that starts with several records."""
    if _ELEMENTS.match(head) or _has_records(head) or (head.startswith("<") and _has_records(_shown(head))):
        raise unknown_layout(name)


def _shown(page: str) -> str:
    """A web page's text, in the lines and paragraphs that a browser shows."""
    text = " ".join(_UNSEEN.sub("", page).split())
    text = _TAG.sub(lambda tag: _BREAKS.get(tag[1].lower(), ""), text)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" *\n *", "\n", html.unescape(text))).strip()


def _has_records(head: str) -> bool:
    labels = list(_LABEL.finditer(head))
    early = {label[label.lastindex or 0] for label in labels if label.start() < _EARLY}
    named = [text for label in labels if (text := label[label.lastindex or 0]) in early]
    # Whatever their language, the labels of records come equally often, and a play's speakers do not.
    counts = Counter(Counter(label[1] for label in labels if label[1] in early).values())
    numbered = [found.start() for found in _NUMBERED.finditer(head)]
    return bool(
        has_repeated_fields(named)
        or any(times >= 3 and alike >= 4 for times, alike in counts.items())
        or (len(numbered) > 1 and numbered[0] < _EARLY and len(early) > 2)
        or _is_list_of_citations(head)
        or any(_recurs(pattern, head) for pattern in _RECURRING)
        or (_ITEM.match(head) and _ITEM.findall(head)[:3] == ["1", "2", "3"])
    )


def has_repeated_fields(labels: Iterable[str]) -> bool:
    """Whether these name a title or an abstract several times, and another field about as often."""
    counts = Counter(field for label in labels if len(label) < 40 for field in fields_named(label))
    texts = max(counts["title"], counts["abstract"])
    return texts > 1 and sum(count > 1 and 2 * count >= texts for count in counts.values()) > 1


def _recurs(pattern: re.Pattern[str], head: str) -> bool:
    """The references at the end of a short text are close together, and far from its start."""
    starts = [found.start() for found in islice(pattern.finditer(head), 3)]
    return (
        len(starts) == 3
        and starts[0] < min(_EARLY, 2 * (starts[1] - starts[0]))
        and (starts[1] - starts[0] < 10 * (starts[2] - starts[1]))
    )


def _is_list_of_citations(head: str) -> bool:
    entries = re.split(r"\n\s*\n" if head.count("\n\n") > 1 else r"\n", head.strip())
    cited = [bool(_CITED.search(entry)) for entry in entries]
    return (
        sum(cited) >= max(2 if all(cited) else 3, 0.7 * len(cited))
        and any(cited[:2])
        and len(entries[0]) < _EARLY
    )


def unknown_layout(name: str) -> KldError:
    return KldError(
        f"{name} seems to hold many records, in a layout that kldgui does not read. Export them again "
        "as RIS, or as CSV with a row for each record; in PubMed, choose the format “PubMed”. "
        "If it is one text, paste it into the window or put it in a cell of a table."
    )
