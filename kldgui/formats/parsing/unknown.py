"""Telling an export in an unknown layout from one text."""

import re
from collections import Counter
from collections.abc import Iterable

from kldgui.errors import KldError
from kldgui.formats.columns import fields_named

_LABEL = re.compile(
    r"^[ \t]*[^\w\s]{0,2}(?:([^\W\d_][\w /-]{0,30}?) *(?:[:：~\t>}\]]|-+ )"
    r"|([A-Z][A-Z0-9]) |([A-Za-z ]{2,20})$)",
    re.MULTILINE,
)
_NUMBERED = re.compile(
    r"^\W*(?:record|document|dokument|result|item)\W{1,3}\d+(?: \w{2,3} \d+)?\W*$",
    re.IGNORECASE | re.MULTILINE,
)
_CITED = re.compile(
    r"PMID:? \d|\b10\.\d{4,9}/|\b(?:19|20)\d\d[^.;\n]{0,10}; ?\d+[(:]|\d\(\d+\), \d|\bpp\. ?\d"
)
_EARLY = 1500
"""An export's first record starts within this many characters. A paper's references do not."""


def check_is_one_text(name: str, head: str) -> None:
    """Refuse a text that starts with several records."""
    labels = list(_LABEL.finditer(head))
    early = {label[label.lastindex or 0] for label in labels if label.start() < _EARLY}
    named = [text for label in labels if (text := label[label.lastindex or 0]) in early]
    # Whatever their language, the labels of records come equally often, and a play's speakers do not.
    counts = Counter(Counter(label[1] for label in labels if label[1] in early).values())
    numbered = [found.start() for found in _NUMBERED.finditer(head)]
    if (
        has_repeated_fields(named)
        or any(times >= 3 and alike >= 4 for times, alike in counts.items())
        or (len(numbered) > 1 and numbered[0] < _EARLY and len(early) > 2)
        or _is_list_of_citations(head)
    ):
        raise unknown_layout(name)


def has_repeated_fields(labels: Iterable[str]) -> bool:
    """Whether these name a title or an abstract several times, and another field about as often."""
    counts = Counter(field for label in labels if len(label) < 40 for field in fields_named(label))
    texts = max(counts["title"], counts["abstract"])
    return texts > 1 and sum(count > 1 and 2 * count >= texts for count in counts.values()) > 1


def _is_list_of_citations(head: str) -> bool:
    entries = re.split(r"\n\s*\n" if head.count("\n\n") > 1 else r"\n", head.strip())
    cited = [bool(_CITED.search(entry)) for entry in entries]
    return sum(cited) >= max(3, 0.7 * len(cited)) and any(cited[:2]) and len(entries[0]) < _EARLY


def unknown_layout(name: str) -> KldError:
    return KldError(
        f"{name} seems to hold many records, in a layout that kldgui does not read. Export them again "
        "as RIS, or as CSV with a row for each record; in PubMed, choose the format “PubMed”. "
        "If it is one text, paste it into the window or put it in a cell of a table."
    )
