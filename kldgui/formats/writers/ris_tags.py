"""A record of another format under the RIS tags that Zotero, EndNote and ASReview read."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from kldgui.formats.columns import fields_named, name_key
from kldgui.formats.readers import bibtex, marc
from kldgui.formats.record import Record
from kldgui.formats.writers.people import people

Fields = Sequence[tuple[str, str]]

_USUAL_NAMES = {
    "J2": "journal abbreviation, abbreviated source title, abbrev source title, periodical abbrev, "
    "periodical abbr 1, short container title, shortjournal, journal iso, journal isoabbreviation, ji, ta",
    "T3": "series, series title, collection title, titles tertiary title",
    "A2": "editor, editors, secondary authors author, %e",
    "PB": "publisher, book publisher, dc publisher, pu, %i",
    "CY": "place, place of publication, publisher place, pub location, pi, %c",
    "ET": "edition, %7",
    "SN": "isbn, issn, issns, issn isbn, journal issn, bn, sn, %@",
    "CN": "call number, call num, %l",
    "UR": "url, link, related urls url, article url, external url, ur, %u",
    "LA": "language, la, language of original document, article language, dc language, %g",
}
_TAGS = {name_key(name): tag for tag, names in _USUAL_NAMES.items() for name in names.split(",")}
_OF_ONE_FORMAT = {
    "bibtex": {"address": "CY", "location": "CY", "institution": "PB", "school": "PB"},
    "medline": {"IS": "SN", "PB": "PB", "EN": "ET", "FED": "A2"},
}
_MARC = [("SN", "020 022", "a"), ("ET", "250", "a"), ("CY", "260 264", "a"), ("PB", "260 264", "b")]
_MARC += [("T3", "490 440", "a"), ("UR", "856", "u")]
_TYPES = {
    "book.?(?:section|chapter|part)|incollection|inbook|^chapter": "CHAP",
    r"\b(?:phd|masters?)?thesis|dissertation": "THES",
    "inproceedings|^conference$|paper.conference|conferencepaper|proceedings.article": "CONF",
    "newspaper": "NEWS",
    "magazine": "MGZN",
    "journal|^article": "JOUR",
    "^(?:conference|proceedings) (?:paper|proceeding)": "CONF",
    "^(?:tech(?:nical )?)?report": "RPRT",
    "^(?:edited |e-?)?books?$|^proceedings$|monograph|^booklet": "BOOK",
    "^web|^online$|^electronic$": "ELEC",
    "^patent": "PAT",
    "^data ?set": "DATA",
    "software|computer ?program": "COMP",
    "preprint|posted.content|unpublished|manuscript": "UNPD",
    "^film|motion.picture": "MPCT",
    "^sound|^audio": "SOUND",
    "^artwork|^graphic": "ART",
    "^map": "MAP",
}
"""The first that fits any of a record's kinds wins: a journal's article may also be a conference paper."""
_CODES = {
    *_TYPES.values(),
    "CPAPER",
    "ABST",
    "BLOG",
    "EBOOK",
    "ECHAP",
    "EDBOOK",
    "EJOUR",
    "GEN",
    "INPR",
    "SER",
    "STAND",
    "VIDEO",
}
_READ_ELSEWHERE = frozenset(
    "fau jt vi ip pg mh ot dp af number %t %a %d %j %v %n %p %x %k %r %0 entrytype".split()  # noqa: SIM905
)
"""The names of fields that a `Record` has, beside those of a table's columns."""
_BODIES = ("CN", "CA", "Author/CollectiveName")
_NOT_COMPARED = re.compile(r" and |[\s.,;:–-]")
_LONG = 400
_TAG = re.compile("[A-Z][A-Z0-9]")


def tags(record: Record, id: str, fields: Fields) -> Iterator[tuple[str, str]]:
    """The fields that have no tag share one note. Some of the values are empty."""
    authors = people(record.authors, _bodies(record, fields))
    if record.format == "bibtex":
        # Where an entry has no author, its editors stand in for them.
        authors = authors if "author" in record.names else []
        fields = [(name, bibtex.plain_value(name, value)) for name, value in fields]
    kind, (first, _, last) = _type(record), record.pages.partition("-")
    first, last = (first, last) if last.isalnum() else (record.pages, "")
    terms = dict.fromkeys(term.strip() for term in f"{record.keywords};{record.subjects}".split(";"))
    lines = [("TY", kind), ("TI", record.title), *(("AU", name) for name in authors)]
    lines += [("PY", record.year), ("T2", record.journal * (record.journal != record.title))]
    lines += [("VL", record.volume), ("IS", record.issue), ("SP", first), ("EP", last)]
    lines += [("AB", record.abstract), ("DO", record.doi), ("ID", id), *(("KW", term) for term in terms)]
    if record.format.startswith("marc"):
        lines += [(tag, "".join(marc.subfields(record, *where)[:1])) for tag, *where in _MARC]
    whole = record.authors, record.keywords, record.pages, record.pmid, record.category
    written = {_key(value) for value in (*whole, *record.authors.split(";"), *(value for _, value in lines))}
    used, was_ris = {tag for tag, value in lines if value}, "TY" in record.names
    left: dict[str, list[str]] = {}
    for name, value in fields:
        tag = _tag(name, record.format, was_ris=was_ris)
        if tag == "A2":
            lines += [
                ("A3" if kind == "BOOK" else tag, editor)
                for editor in people(value)
                if ("AU", editor) not in lines
            ]
        elif is_read(name, len(value)) and (
            _key(value) in written or written >= set(map(_key, value.split(";")))
        ):
            continue
        elif tag and tag not in used:
            used.update({tag} - {"N1"})
            lines.append((tag, value.partition(" (")[0] if (name, tag) == ("IS", "SN") else value))
        else:
            left.setdefault(name, []).append(value)
    if record.id not in ("", id) and all(record.id != value.strip() for _, value in fields):
        left["original_id"] = [record.id]
    yield from lines
    # Zotero takes a note that starts with a name such as Edition for ProCite's, and then moves other tags.
    start = f"PMID: {record.pmid}" if record.pmid else "Other fields:" * bool(left)
    rest = " | ".join(f"{name}: {'; '.join(values)}" for name, values in left.items())
    yield "N1", f"{start}{' |' * bool(record.pmid and left)} {rest}".strip()


def _bodies(record: Record, fields: Fields) -> set[str]:
    """The authors that the file marks as no persons."""
    if record.format == "bibtex":
        braced = re.findall(r"(?:^| and )\{([^{}]+)\}(?=$| and )", dict(fields).get("author", ""))
        return {bibtex.plain_value("author", name) for name in braced}
    if record.format.startswith("marc"):
        return {name + end for name in marc.subfields(record, "110 111 710", "a") for end in ("", ".")}
    return {name for tag, names in fields if tag in _BODIES for name in names.split("; ")}


def _key(value: str) -> str:
    return _NOT_COMPARED.sub("", value).casefold() if len(value) < _LONG else value.strip()


def is_read(name: str, length: int) -> bool:
    """Whether a field that says what a tag says is that tag's source, and no like value by chance."""
    return bool(fields_named(name)) or name_key(name) in _READ_ELSEWHERE or "/" in name or length > 12


@lru_cache(maxsize=4096)
def _tag(name: str, format: str, *, was_ris: bool) -> str:
    """A table that `was_ris` has its tags as the names of its columns."""
    if was_ris and _TAG.fullmatch(name):
        return "" if name in ("ER", "AU", "KW") else name
    own = _OF_ONE_FORMAT.get(format, {}).get(name)
    return own or (name if name == "N1" else _TAGS.get(name_key(name), ""))


def _type(record: Record) -> str:
    kinds = [kind.strip() for kind in record.kind.split(";")]
    if kinds[0] in _CODES:
        return kinds[0]
    found = (code for pattern, code in _TYPES.items() for kind in kinds if re.search(pattern, kind.lower()))
    return next(found, "JOUR" if record.journal or record.pmid else "GEN")
