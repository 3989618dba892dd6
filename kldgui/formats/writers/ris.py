"""Writing RIS, with kldgui's results where a reference manager can filter on them."""

import re
from collections.abc import Collection, Iterator, Mapping

from kldgui.formats.columns import fields_named, name_key
from kldgui.formats.fields import original_fields
from kldgui.formats.readers import ris
from kldgui.formats.record import Record

_NOTES = (
    "kld_note",
    "kld_confidence",
    "kld_decided_by",
    "kld_categorised_by",
    "kld_verdicts",
    "kld_separated",
    "kld_joined_to",
    "kld_distinct_from",
    "kld_kept",
    ris.ID_MARK,
)
"""Columns that would make useless tags. The others become keywords."""

_USUAL_NAMES = {
    "T2": "journal, journaltitle, journal title, source title, publication title, "
    "container title, periodical full, "
    "journal book, booktitle, so, jt, titles secondary title, %j",
    "VL": "volume, vl, vi, journalissue volume, %v",
    "IS": "issue, number, ip, journalissue issue, %n",
    "SP": "pages, page, page start, start page, first page, bp, pg, pagination medlinepgn, %p",
    "EP": "page end, end page, last page, ep",
    "PB": "publisher, pu, %i",
    "SN": "issn, isbn, sn, issn isbn",
    "UR": "url, link, related urls url, %u",
    "LA": "language, la, language of original document, article language",
    "TY": "ty, entry type, type, item type, document type, reference type, "
    "publication type, ref type, dt, pt, %0",
}
_TAGS = {name_key(name): tag for tag, names in _USUAL_NAMES.items() for name in names.split(",")}
_TYPES = {
    "CHAP": "chap|book ?section|incollection|inbook",
    "CONF": "conf|proceedings",
    "THES": "thes|dissertation",
    "RPRT": "rprt|^(tech)?report",
    "BOOK": "^book(?! review)",
    "JOUR": "jour|article|review|^j$",
}


def entry(record: Record, id: str, marks: Mapping[str, str]) -> str:
    """The lines of one record. `marks` holds its kld_ columns, which replace those of an earlier export."""
    marks = dict(marks)
    if record.format == ris.NAME:
        if id != record.id and ris.DIALECT.group(record.raw).first("ID"):
            marks[ris.ID_MARK] = id
        lines = list(_own_lines(record.raw, marks))
        if id != record.id and ris.ID_MARK not in marks:
            lines.append(_line("ID", id))
    else:
        fields = [(name, value) for name, value in original_fields(record) if value.strip()]
        earlier = {name: value for name, value in fields if ris.MARK.match(f"{name}:")}
        marks = {ris.LABEL_MARK: record.category} | earlier | marks
        others = [(name, value) for name, value in fields if name not in earlier]
        lines = [_line(tag, value) for tag, value in _tags(record, id, others) if value]
    return "\n".join([*lines, *_mark_lines(marks), "ER  - ", "", ""])


def _line(tag: str, value: str) -> str:
    """A line end within a value could start a tag of its own."""
    return f"{tag}  - {' '.join(value.strip().splitlines())}"


def _own_lines(raw: str, replaced: Collection[str]) -> Iterator[str]:
    """A record's lines without its end tag and the marks that are replaced."""
    lines = raw.split("\n")
    if ris.DIALECT.tag_of(lines[-1]) == "ER":
        lines.pop()
    if ris.DIALECT.tag_of(lines[0]) != "TY" and not ris.DIALECT.group(raw).first("TY"):
        yield _line("TY", "GEN")
    if "kld_" not in raw:
        yield from lines
        return
    tag, tag_is_written = "", True
    for line in lines:
        own = ris.DIALECT.tag_of(line)
        tag = own or tag
        mark = tag in ris.MARK_TAGS and ris.MARK.fullmatch((line.partition("-")[2] if own else line).strip())
        if mark and mark[1] in replaced:
            tag_is_written = tag_is_written and not own
        else:
            # EndNote tags only the first of a record's keywords, which may be the one taken out.
            yield line if own or tag_is_written else _line(tag, line)
            tag_is_written = True


def _tags(record: Record, id: str, fields: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """A record of another format under RIS tags. A field that has none becomes a note under its own name."""
    tagged = [(_tag_for(record, name), name, value) for name, value in fields]
    kind = _type([value for tag, _, value in tagged if tag == "TY"], record)
    yield "TY", kind
    yield "TI", record.title
    authors = _people(record.authors)
    keywords = [keyword.strip() for keyword in record.keywords.split(";")]
    yield from (("AU", author) for author in authors)
    yield from (("PY", record.year), ("AB", record.abstract), ("DO", record.doi), ("ID", id))
    yield from (("KW", keyword) for keyword in keywords)
    yield "N1", record.pmid and f"PMID: {record.pmid}"
    written = {
        record.title,
        record.abstract,
        record.authors,
        record.keywords,
        record.doi,
        *authors,
        *keywords,
    }
    written |= {id, record.year, record.pmid, record.category}
    used = {"", "TY"}
    for tag, name, value in tagged:
        if tag not in used:
            used.add(tag)
            yield tag, value
        elif name == "N1":
            yield name, value
        elif (name, value) != ("TY", kind) and not (fields_named(name) and value.strip() in written):
            yield "N1", f"{name}: {value}"
    if record.id != id and all(record.id != value.strip() for _, value in fields):
        yield "N1", record.id and f"original_id: {record.id}"


def _tag_for(record: Record, name: str) -> str:
    if name == "IS":
        return "SN" if record.format == "medline" else "IS"
    return "" if name == "SO" and record.format == "medline" else _TAGS.get(name_key(name), "")


def _type(kinds: list[str], record: Record) -> str:
    if record.format.startswith("marc"):
        return "BOOK" if record.values[0][6:8] == "am" else "GEN"
    found = (code for code, pattern in _TYPES.items() for kind in kinds if re.search(pattern, kind.lower()))
    return next(found, "JOUR")


def _people(authors: str) -> list[str]:
    """The names in a list. Commas part them only in the form "Yang Z., Jiang B."."""
    names = authors.split(";")
    if len(names) == 1 and all(" " in name.strip() for name in authors.split(",")) and _is_list(authors):
        names = authors.split(",")
    return [name.strip() for name in names]


def _is_list(authors: str) -> bool:
    """Whether this is more than one person's "van den Berg, Anna Maria"."""
    return authors.count(",") > 1 or bool(re.search(r" [A-Z][A-Z.-]*,", authors))


def _mark_lines(marks: Mapping[str, str]) -> Iterator[str]:
    """Zotero and EndNote part keywords at semicolons and line ends, so each part gets a line of its own."""
    for name, value in marks.items():
        if name in _NOTES or name.startswith("kld_original_"):
            yield from (_line("N1", f"{name}: {line}") for line in value.strip().splitlines())
        else:
            yield from (_line("KW", f"{name}: {part.strip()}") for part in value.split(";") if part.strip())
