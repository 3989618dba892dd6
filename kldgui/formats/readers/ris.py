"""Reading RIS, and the marks that kldgui leaves in it."""

import html
import re
from itertools import filterfalse, product
from string import ascii_uppercase, digits

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.tagged import BLANK, DASH, Dialect, Tags
from kldgui.formats.parsing.values import (
    is_indexed,
    is_pubmed,
    joined,
    linked_doi,
    page_range,
    plain_abstract,
    plain_doi,
    plain_pmid,
    plain_year,
    subject_list,
)
from kldgui.formats.record import Entries, Record

NAME = "ris"

# The standard form has two spaces before the hyphen. Looser forms are taken where wrapped prose is
# unlikely to look like them.
DIALECT = Dialect(
    rf"[ \t]*([A-Z][A-Z0-9]{{1,3}}(?={BLANK}{{2,}}{DASH})|[A-Za-z][a-z0-9](?={BLANK}{{2}}{DASH})"
    rf"|(?<![ \t])(?:[A-Z][A-Z0-9](?={BLANK}-(?:\s|$))|ER(?=-? *(?:\n|$)))){BLANK}*{DASH}?",
    end="ER",
    usual=map("".join, product(ascii_uppercase, ascii_uppercase + digits)),
    lists=("A1", "A2", "AU", "DB", "KW", "N1", "SN", "UR"),
)

MARK = re.compile(r"(?:(?:<div[^<>]*>)?<p>(?=.*</p>))?(kld_[a-z_]+): ?(.*?)(?:</p>(?:</div>)?)?")
"""A keyword or a note that holds a kld_ column. Zotero makes HTML of a note."""
MARK_TAGS = ("KW", "N1")
LABEL_MARK, ID_MARK = "kld_label", "kld_id"
"""These hold the category and the id, for which RIS has no tag or no second one."""

_PUBMED_ID = re.compile(
    r"(?:PMID:? ?|PUBMED |https?://(?:pubmed|www)\.ncbi\.nlm\.nih\.gov/(?:pubmed/)?)(\d+)"
)
_PMID_TAGS = frozenset(("AN", "C2", "C3", "C5", "N1", "PM", "PMID", "UR"))
_DIGIT = re.compile(r"\d")


def recognises(source: InputFile) -> bool:
    tags = DIALECT.first_tags(source.head)
    return ("TY" in tags[:20] and len(tags) > 1) or ("ER" in tags and not {"TI", "T1"}.isdisjoint(tags))


def read(source: InputFile) -> Entries:
    return DIALECT.read(source, "TY", record)


def fields(raw: str) -> list[tuple[str, str]]:
    """The tags and their values, then each of kldgui's marks under the name of its column."""
    tagged = DIALECT.fields(raw)
    if "kld_" not in raw:
        return tagged
    others = [(tag, value) for tag, value in tagged if tag not in MARK_TAGS or not MARK.fullmatch(value)]
    marks = _marks(DIALECT.group(raw))
    return others + [
        ("label" if name == LABEL_MARK else name, marks[name]) for name in marks if name != ID_MARK
    ]


def _marks(tags: Tags) -> dict[str, str]:
    marks: dict[str, str] = {}
    for tag, between in zip(MARK_TAGS, ("; ", "\n"), strict=True):
        for mark in filter(None, map(MARK.fullmatch, tags.all(tag))):
            name, value = mark.groups()
            if mark.start(1):
                value = html.unescape(re.sub("</p><p>|<br ?/?>", "\n", value)).replace("\xa0", " ")
            marks[name] = marks[name] + between + value if name in marks else value
    return marks


def record(raw: str) -> Record:
    tags = DIALECT.group(raw)
    marks = _marks(tags) if "_" in raw and "kld_" in raw else {}
    keywords = list(filterfalse(MARK.fullmatch, tags.all("KW"))) if marks else tags.all("KW")
    return Record(
        marks.get(ID_MARK) or tags.first("ID", "AN"),
        tags.first("TI", "T1", "CT", "TT", "BT", "ST"),
        _abstract(tags),
        "; ".join(tags.all("AU", "A1")),
        tags.find(plain_year, "PY", "Y1", "DA", "YR"),
        tags.find(plain_doi, "DO", "DOI", "DI", "L3", "M3") or tags.find(linked_doi, "UR", "L2"),
        "" if _PMID_TAGS.isdisjoint(tags) else _pmid(tags),
        marks.get(LABEL_MARK, ""),
        "; ".join(dict.fromkeys(keywords)),
        NAME,
        (),
        (),
        raw,
        tags.first("JF", "T2", "JO", "JA", "J2", "J1", "BT"),
        tags.first("VL"),
        tags.first("IS", "CP") if "IS" in tags or tags.first("CP").isdigit() else "",
        page_range(tags.first("SP"), tags.first("EP")) if "SP" in tags else _article_number(tags),
        _kind(tags) if "M3" in tags or "PT" in tags else tags.first("TY"),
        _subjects(tags, keywords),
    )


def _article_number(tags: Tags) -> str:
    return "" if " " in (number := tags.first("C7")) else number


def _kind(tags: Tags) -> str:
    """M3 is the type of work, but some databases put a DOI or a class number there."""
    given = tags.all("TY") + tags.all("PT") + tags.all("M3")
    return joined(kind for kind in given if not _DIGIT.search(kind))


def _subjects(tags: Tags, keywords: list[str]) -> str:
    """RIS has one tag for keywords and subjects. The database's name, or a star, shows which they are."""
    if "MH" in tags:
        return subject_list(tags["MH"], qualified=True)
    if keywords and (is_indexed(" ".join(tags.all("DB") + tags.all("DP"))) or "*" in "".join(keywords)):
        return subject_list(keywords, qualified=True)
    return ""


def _abstract(tags: Tags) -> str:
    for tag in ("AB", "N2"):
        parts = tags.get(tag, [])
        if len(parts) > 1:
            parts = ["\n".join(dict.fromkeys(filter(None, map(plain_abstract, parts))))]
        if parts and (abstract := plain_abstract(parts[0])):
            return abstract
    return ""


def _pmid(tags: Tags) -> str:
    """Each database picks a tag of its own for the PubMed id."""
    database = " ".join(tags.all("DB") + tags.all("DP")).lower()
    if "embase" in database or "embase.com" in tags.first("UR"):
        own = "C5"
    else:
        own = "C2" if "scopus" in database else "AN" if database and is_pubmed(database) else ""
    return tags.find(plain_pmid, "PM", "PMID", own) or tags.find(_named_pmid, "C3", "UR", "AN", "N1")


def _named_pmid(text: str) -> str:
    named = _PUBMED_ID.match(text)
    return plain_pmid(named[1]) if named else ""
