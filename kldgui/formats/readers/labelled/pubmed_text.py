"""The paragraphs of PubMed's "Abstract (text)", most of which are known only by their place."""

import re

from kldgui.formats.parsing.values import one_line

_DATE = r"\. (?:1[89]|20)\d\d(?: [A-Z][a-z]{2}|[;:.(])"
CITATION = rf"[^\n.]{{2,100}}{_DATE}"
LAST_LINE = r"\nPMID: \d+ *(?:\[[^\n\]]*\] *)?(?:\n|$)"

_IDENTIFIERS = re.compile(r"^(?:DOI: 10\.|PMCID: PMC|PMID: \d)", re.MULTILINE)
_REMARK = re.compile(
    r"(Author information|Collaborators|Conflict of interest statement):"
    r"|((?:[A-Z][a-z]+)(?: [a-z]+){0,3} (?:in|on|of|for|from)) *\n +\S"
)
_NOTICE = re.compile(r"©|\([Cc]\) |(?:Crown )?Copyright\b|This article is protected|Published by ")
_ADDRESS = re.compile(r"Department|Universit|Institut|Hospital|School|Cent(?:er|re)|Laborator|\w@\w")
"""Until 2013 it had no label."""
_HEADING = re.compile(r"\n(?=[A-Z][A-Z ,/&]{2,50}: )")


def paragraphs(text: str) -> tuple[list[tuple[str, str]], str]:
    """The fields above the identifiers, and the labelled rest."""
    end = _IDENTIFIERS.search(text)
    body, rest = (text[: end.start()], text[end.start() :]) if end else (text, "")
    body = re.sub(r"^(?:\d+\. )?(?:(?:RETRACTED|WITHDRAWN)[A-Z ]*\n)?", "", body).strip()
    parts = re.split(r"\n *\n\s*", body)
    # A book starts with its title, and names its publisher after its authors.
    is_article = re.search(_DATE, one_line(parts[0]))
    wanted = ["Citation", "Title", "Authors"] if is_article else ["Title", "Authors", "Citation"]
    fields, abstract = [], list[str]()
    for part in parts:
        if remark := _REMARK.match(part):
            label = remark[1] or remark[2]
            fields.append((label, one_line(part[len(label) :].lstrip(":"))))
        elif part.startswith("[Article in "):
            fields.append(("Language", one_line(part)))
        elif wanted and not (wanted == ["Authors"] and _is_prose(part)):
            label = wanted.pop(0)
            fields.append((label, _names(part) if label == "Authors" else one_line(part)))
        elif not abstract and "[PubMed - " in rest and _ADDRESS.search(part) and not _is_prose(part):
            fields.append(("Author information", one_line(part)))
        elif _NOTICE.match(part) and (abstract or len(part) < 300):
            fields.append(("Copyright", one_line(part)))
        else:
            wanted = []
            abstract += map(one_line, _HEADING.split(part))
    return [*fields, ("Abstract", "\n".join(abstract))], re.sub(r"(?<=\d) *\[[^]\n]*\] *(?=\n|$)", "", rest)


def _is_prose(paragraph: str) -> bool:
    words = paragraph[:500].split()
    return len(words) > 8 and sum(map(str.islower, words)) > 0.6 * len(words)


def _names(paragraph: str) -> str:
    names = re.sub(r"\((?:\d+|#)\)", "", one_line(paragraph)).rstrip(".")
    return "" if names.startswith("[No authors") else names.replace(", ", "; ")
