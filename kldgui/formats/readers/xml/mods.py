"""MODS, the Library of Congress's Metadata Object Description Schema."""

from xml.etree.ElementTree import Element

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.markup import has_element, leaves, read_elements, text_of, texts_of
from kldgui.formats.parsing.values import (
    joined,
    page_range,
    plain_abstract,
    plain_doi,
    plain_pmid,
    plain_year,
)
from kldgui.formats.record import Entries, Record, names_and_values

_AUTHORS = frozenset(("author", "aut", "creator", "cre", "dissertant", "dis"))


def recognises(source: InputFile) -> bool:
    return has_element(source, "mods|modsCollection")


def read(source: InputFile) -> Entries:
    return read_elements(source, "mods", _record)


def _record(mods: Element) -> Record:
    host = next(mods.iterfind("relatedItem[@type='host']"), Element("none"))

    def first(*paths: str) -> str:
        """Programs differ in whether the date and the pages are the item's or its host's."""
        return next((text for path in paths for part in (mods, host) for text in texts_of(part, path)), "")

    ids = {element.get("type", "").lower(): text_of(element) for element in mods.iterfind("identifier")}
    subjects = [
        (subject.get("authority"), text_of(subject.find("*"))) for subject in mods.iterfind("subject")
    ]
    names, values = names_and_values(leaves(mods))
    return Record(
        id=mods.get("ID") or text_of(mods.find("recordInfo/recordIdentifier")) or ids.get("citekey", ""),
        title=_title(mods),
        abstract="\n".join(filter(None, map(plain_abstract, texts_of(mods, "abstract")))),
        authors=joined(map(_author, mods.iterfind("name"))),
        year=plain_year(first("*/dateIssued", "part/date", "*/copyrightDate", "*/dateCreated")),
        doi=plain_doi(ids.get("doi") or " ".join(text for text in ids.values() if "doi.org/" in text)),
        pmid=plain_pmid(ids.get("pmid") or ids.get("pubmed", "")),
        keywords=joined(texts_of(mods, "subject/topic")),
        format="mods",
        names=names,
        values=values,
        journal=_title(host),
        volume=first("part/detail[@type='volume']/number"),
        issue=first("part/detail[@type='issue']/number", "part/detail[@type='number']/number"),
        pages=page_range(
            first("part/extent/start", "part/extent/list", "part/detail[@type='page']/number"),
            first("part/extent/end"),
        ),
        kind=joined(texts_of(mods, "genre") or texts_of(host, "genre")),
        subjects=joined(heading for authority, heading in subjects if authority),
    )


def _title(item: Element) -> str:
    """The main title, which has no type, with its article, subtitle and part."""
    title = min(item.iterfind("titleInfo"), key=lambda title: "type" in title.attrib, default=item)
    article, main = text_of(title.find("nonSort")), text_of(title.find("title"))
    whole = article + " " * article[-1:].isalnum() + main
    parts = [text for name in ("subTitle", "partNumber", "partName") for text in texts_of(title, name)]
    return ": ".join([whole.rstrip(" :"), *parts])


def _author(name: Element) -> str:
    roles = {role.lower().rstrip(".") for role in texts_of(name, "role/roleTerm")}
    if roles and roles.isdisjoint(_AUTHORS):
        return ""
    family, given, whole = (
        " ".join(text_of(part) for part in name.iterfind("namePart") if part.get("type") == kind)
        for kind in ("family", "given", None)
    )
    return ", ".join(filter(None, (family, given))) or whole.rstrip(",") or text_of(name.find("displayForm"))
