"""Atom feeds, such as arXiv's."""

from xml.etree.ElementTree import Element

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.markup import has_element, leaves, read_elements, text_of, texts_of
from kldgui.formats.parsing.values import joined, plain_abstract, plain_doi, plain_year
from kldgui.formats.record import Entries, Record, names_and_values


def recognises(source: InputFile) -> bool:
    return has_element(source, "feed|entry") and "w3.org/2005/Atom" in source.head[:5000]


def read(source: InputFile) -> Entries:
    return read_elements(source, "entry", _record)


def _record(entry: Element) -> Record | None:
    def first(*paths: str) -> str:
        return next(filter(None, (text_of(entry.find(path)) for path in paths)), "")

    # arXiv answers a wrong query with an entry.
    if "/api/errors" in first("id"):
        return None
    links = [link.get("href", "") for link in entry.iterfind("link")]
    terms = [term.get("label") or term.get("term", "") for term in entry.iterfind("category")]
    further = [*(("link", link) for link in links), *(("subjects", term) for term in terms)]
    names, values = names_and_values([*leaves(entry), *further])
    return Record(
        id=first("id"),
        title=first("title"),
        abstract=plain_abstract(first("summary", "content", "description")),
        authors="; ".join(texts_of(entry, "author/name") or texts_of(entry, "creator")),
        year=plain_year(first("published", "coverDate", "date", "updated")),
        doi=plain_doi(" ".join([first("doi"), *(link for link in links if "doi.org/" in link)])),
        format="atom",
        names=names,
        values=values,
        journal=first("journal_ref", "publicationName"),
        subjects=joined(terms),
    )
