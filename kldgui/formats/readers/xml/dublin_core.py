"""Dublin Core, simple or qualified: in an OAI-PMH or SRU response, in RDF, or as DSpace writes it."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.markup import has_element, read_elements, text_of
from kldgui.formats.parsing.values import (
    joined,
    page_range,
    plain_abstract,
    plain_doi,
    plain_year,
    subject_list,
)
from kldgui.formats.record import Entries, Record, names_and_values, stored

_WRAPPERS = ("record", "dc|qualifieddc|dublin_core|dim", "Description", "item", "metadata")
"""The elements that may hold one record, the likeliest first."""


def recognises(source: InputFile) -> bool:
    signs = re.search(r"purl\.org/dc/|<dc:title|<dcvalue|/oai_dc|xmlns/dspace/dim", source.head)
    return bool(signs) and any(has_element(source, names) for names in _WRAPPERS)


def read(source: InputFile) -> Entries:
    return read_elements(source, next(names for names in _WRAPPERS if has_element(source, names)), _record)


def _name(element: Element) -> str:
    return ".".join(
        filter(None, (element.get("element", element.tag), element.get("qualifier")))
    ).removesuffix(".none")


def _record(record: Element) -> Record | None:
    header = record.find("header")
    if header is not None and header.get("status") == "deleted":
        return None
    fields = [
        (_name(element), text_of(element))
        for element in record.iter()
        if not len(element) or _is_mixed(element)
    ]
    return from_fields(fields)


def from_fields(fields: Sequence[tuple[str, str]]) -> Record:
    """The record that these elements describe, each with its name and any qualifier after a full stop."""

    def every(*names: str) -> list[str]:
        return [value for wanted in names for name, value in fields if name == wanted and value]

    abstracts = every("abstract", "description.abstract") or every("description")
    # A repository adds the days on which it took the item in, which are later than its publication.
    years = sorted(filter(None, map(plain_year, every("issued", "date.issued") or every("date", "created"))))
    names, values = names_and_values(fields)
    found = Record(
        id=next(iter(every("identifier", "identifier.uri")), ""),
        title=next(iter(every("title")), ""),
        abstract="\n".join(filter(None, map(plain_abstract, abstracts))),
        authors=joined(every("creator", "contributor.author") or every("contributor")),
        year=next(iter(years), ""),
        doi=plain_doi(" ".join(every("identifier.doi", "doi", "identifier"))),
        keywords=joined(every("subject")),
        format="oai-dc",
        names=names,
        values=values,
    )
    return with_details(found)


def with_details(record: Record) -> Record:
    first = stored(record)
    part_of = first("publicationName", "relation.ispartof", "relation.journal", "isPartOf", "source")
    schemes = [name for name in record.names if name.startswith("subject.") and name != "subject.other"]
    return record._replace(
        journal="" if "://" in part_of else part_of.partition("; ")[0],
        volume=first("volume", "citation.volume"),
        issue=first("issue", "number", "citation.issue"),
        pages=page_range(first("pageRange", "pages", "startingPage"), first("endingPage")),
        kind=joined(kind.rpartition("/")[2] for kind in first("type").split("; ")),
        subjects=subject_list("; ".join(map(first, schemes)).split("; "), qualified=True),
    )


def _is_mixed(element: Element) -> bool:
    return bool((element.text or "").strip())
