"""RDF as Zotero writes it, and Dublin Core in RDF."""

import re
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from kldgui.formats import limits
from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.markup import children, parsed, text_of
from kldgui.formats.parsing.values import plain_pmid
from kldgui.formats.readers.xml import dublin_core
from kldgui.formats.record import Entries, Record

_ROOT = re.compile(r"(?:\s*<[?!](?:--(?s:.*?)--|[^[>]*(?:\[[^]]*\]\s*)?)>)*+\s*<(?:[\w.-]+:)?RDF[\s>]")
_NO_WORKS = frozenset(("Collection", "channel", "image", "Journal", "Series", "Issue", "Attachment", "Memo"))
_PEOPLE = ("authors", "authorList", "creator", "editors", "contributors", "contributor", "translators")


def recognises(source: InputFile) -> bool:
    return bool(_ROOT.match(source.opening("<")))


def read(source: InputFile) -> Entries:
    """A work may name its journal or its authors by a reference to a later node, so all are parsed first."""
    nodes: list[tuple[int, Element | str]] = []
    for line, text in children(source, "RDF"):
        nodes.append((line, parsed(line, text, lambda node: node)))
        # A work comes with its journal, its notes and its attachments.
        limits.check_record_count(source.name, len(nodes) // 10)
    elements = [node for _, node in nodes if isinstance(node, Element)]
    named = {_reference(node, "about"): node for node in elements} | {"": Element("none")}
    wholes = {_reference(part, "resource") for node in elements for part in node.iter("isPartOf")} - {""}
    for line, node in nodes:
        source.progress.check()
        if isinstance(node, str):
            yield line, node
        elif kind := text_of(node.find("itemType")):
            if kind not in ("attachment", "note"):
                yield line, _record(node, named, from_zotero=True)
        elif node.tag not in _NO_WORKS and _reference(node, "about") not in wholes:
            record = _record(node, named, from_zotero=False)
            if record.title or record.abstract:
                yield line, record


def _reference(element: Element, attribute: str) -> str:
    wanted = (attribute, "nodeID")
    return next((value for key, value in element.items() if key.rpartition(":")[2] in wanted), "")


def _object(statement: Element, named: Mapping[str, Element]) -> Element:
    """The node inside a statement, or the one that it refers to, or else the statement itself."""
    if len(statement) == 1 and statement[0].tag[:1].isupper():
        return statement[0]
    reference = _reference(statement, "resource")
    return named.get(reference, statement) if reference else statement


def _record(node: Element, named: Mapping[str, Element], *, from_zotero: bool) -> Record:
    fields = list(_fields(node, named))
    if not from_zotero:
        return dublin_core.from_fields(fields)
    # Zotero's description is its field Extra.
    renamed = {"description": "extra", "itemType": "type", "type": "genre"}
    record = dublin_core.from_fields([(renamed.get(name, name), value) for name, value in fields])
    pmid = re.search(r"PMID: (\d+)", text_of(node.find("description")))
    own = _reference(node, "about")
    return record._replace(
        id="" if own.startswith("#") else own, pmid=plain_pmid(pmid[1]) if pmid else "", format="zotero-rdf"
    )


def _fields(node: Element, named: Mapping[str, Element]) -> Iterator[tuple[str, str]]:
    for statement in node:
        name, value = statement.tag, _object(statement, named)
        if name == "isPartOf" and len(value):
            yield from _whole(value, named)
        elif name in _PEOPLE:
            people = [_object(item, named) for item in value.iter("li")] or [value]
            yield from (("creator" if "author" in name else name, _name(person)) for person in people)
        elif name == "subject" and (scheme := _scheme(value)):
            yield "call number" if scheme in ("lcc", "ddc", "udc") else f"subject.{scheme}", _text(value)
        elif value.tag in ("Bag", "Seq", "Alt"):
            yield from ((name, text_of(item)) for item in value)
        else:
            yield "note" if value.tag == "Memo" else name, _text(value)


def _whole(whole: Element, named: Mapping[str, Element], depth: int = 0) -> Iterator[tuple[str, str]]:
    """Zotero keeps the volume, the issue and the DOI with the journal or the book."""
    for statement in whole:
        value = _object(statement, named)
        if statement.tag == "title":
            yield "series" if whole.tag == "Series" else "isPartOf", text_of(statement)
        elif statement.tag == "isPartOf" and depth < 2:
            yield from _whole(value, named, depth + 1)
        elif statement.tag in ("volume", "number", "issue", "identifier", "date") and whole.tag != "Series":
            yield statement.tag, _text(value)


def _scheme(subject: Element) -> str:
    if subject.tag in ("LCSH", "MESH", "LCC", "DDC", "UDC"):
        return subject.tag.lower()
    member = subject.find("memberOf")
    return "" if member is None else _reference(member, "resource").rpartition("/")[2].lower()


def _name(person: Element) -> str:
    parts = (text_of(person.find(name)) for name in ("surname", "familyName", "givenName", "givenname"))
    return ", ".join(filter(None, parts)) or _text(person)


def _text(value: Element) -> str:
    inner = (text_of(value.find(name)) for name in ("value", "name", "title"))
    return next(filter(None, inner), "") or text_of(value)
