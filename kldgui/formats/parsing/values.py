"""The plain form of a field's value, whichever database wrote it."""

import re
from collections.abc import Iterable
from unicodedata import normalize
from urllib.parse import unquote

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:\.\d+)*/\S+")
_OPENING = {")": "(", "]": "[", ">": "<"}
_YEAR = re.compile(r"(?<!\d)(1[4-9]\d\d|2[01]\d\d)(?=\D|$|[01]\d[0-3]\d(?!\d))")
_YEARS = frozenset(map(str, range(1900, 2100)))
"""Most years need no search."""
_PMID = re.compile(
    r"(?:pmid|pubmed|medline|https?://[\w.]*ncbi\.nlm\.nih\.gov(?:/pubmed)?)?\W*0*([1-9]\d{0,8})(?:\.0|/)?",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"(?<=\d)[,.'\s](?=\d{3}(?!\d))")
_PLACEHOLDER = re.compile(
    r"""\W*(?:
        (?:there\ is\ |this\ (?:article|paper|item)\ (?:has|does)\ )?
        (?:no|not\ have\ an|without(?:\ an?)?|missing)\ (?:english\ )?(?:abstract|summary|description)
        (?:\ (?:is|was))?(?:\ (?:available|provided|found|given|supplied))?(?:\ for\ this\ \w+)?
      | (?:an\ )?(?:abstract|summary)\W+(?:is\ )?
        (?:not\ (?:available|provided|found|required)|unavailable|missing|none)
        (?:\ for\ this\ \w+)?
      | no(?:t|ne)\ available | unavailable | unknown | n[/.]?a | nan | null | none | abstract
      | kein\ abstract(?:\ \w+)? | keine\ zusammenfassung(?:\ \w+)? | pas\ de\ résumé(?:\ \w+)?
      | résumé\ non\ disponible | sin\ resumen | resumen\ no\ disponible | sem\ resumo
    )\W*?(?:(?:©|\(c\)|copyright\b).*)?|\W*""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_LONGEST_PLACEHOLDER = 120
_DASH, _PAGES = re.compile(r" ?[-‐‑–—]+ ?"), re.compile(r"^(?:pp?\.|pp|p(?= )) *")
_INDEXED = re.compile(r"medline|pubmed|nlm|embase|emcare|psyc|cinahl|\beric\b|\bcab|agricola|inspec|econlit")
_QUALIFIERS = re.compile(r" ?/ ?(?:$|\*?(?:[a-z]|[A-Z]{2} \[).*)")


def plain_abstract(text: str) -> str:
    """The abstract, or "" if it is only a placeholder such as "[No abstract available]"."""
    text = text.strip()
    return "" if len(text) <= _LONGEST_PLACEHOLDER and _PLACEHOLDER.fullmatch(text) else text


def plain_title(text: str) -> str:
    """The title, or "" for PubMed's "[Not Available]."."""
    return "" if text.strip("[]. ").lower() == "not available" else text


def plain_doi(text: str) -> str:
    """The first DOI in the text, bare and in lower case, or ""."""
    found = _DOI.search(unquote(text) if "%" in text else text)
    if not found:
        return ""
    doi = found[0].lower().replace("\\_", "_").rstrip(".,;\"'}")
    opening = _OPENING.get(doi[-1])
    return doi[:-1] if opening and doi.count(doi[-1]) > doi.count(opening) else doi


def linked_doi(address: str) -> str:
    """The DOI that an address at doi.org names. Another site's may go on after it."""
    return plain_doi(address.partition("doi.org/")[2])


def plain_year(text: str) -> str:
    """The first year in a date of any form, or ""."""
    if text in _YEARS:
        return text
    text = normalize("NFKC", text)
    found = _YEAR.search(text) or _YEAR.fullmatch(_THOUSANDS.sub("", text))
    return found[1] if found else ""


def plain_pmid(text: str) -> str:
    """The digits of a PubMed id, or "" if the text is something else."""
    found = _PMID.fullmatch(_THOUSANDS.sub("", normalize("NFKC", text).strip()))
    return found[1] if found else ""


def one_line(text: str) -> str:
    """The text with each run of blanks and line ends as one space."""
    return " ".join(text.split())


def joined(items: Iterable[str]) -> str:
    """The items that are not blank, each once, joined by "; "."""
    return "; ".join(dict.fromkeys(filter(None, map(str.strip, items))))


def is_pubmed(database: str) -> bool:
    """Whether the accession numbers of the database with this name are PubMed ids."""
    name = database.lower()
    return "embase" not in name and ("nlm" in name or "pubmed" in name or "medline" in name)


def page_range(first: str, last: str = "") -> str:
    """The pages as 12-19, from the first and the last, or from a range with any dash."""
    pages = f"{first}-{last}" if last and first and first != last and "-" not in first else first
    return pages if pages.replace("-", "", 1).isalnum() else _DASH.sub("-", _PAGES.sub("", pages)).strip("- ")


def subject_list(headings: Iterable[str], *, qualified: bool = False) -> str:
    """Subject headings without the star of a major one. MeSH's are `qualified`: Lung/*surgery."""
    if qualified:
        headings = (_QUALIFIERS.sub("", heading) if "/" in heading else heading for heading in headings)
    return joined(heading.strip("* ") for heading in headings)


def is_indexed(database: str) -> bool:
    """Whether the keywords in this database's exports are its indexers' subject headings."""
    return bool(database and _INDEXED.search(database.lower()))
