"""EndNote XML, which Zotero and Mendeley write too."""

import re
from xml.etree.ElementTree import Element

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.markup import bare, has_element, leaves, read_elements, text_of, texts_of
from kldgui.formats.parsing.values import (
    is_indexed,
    is_pubmed,
    joined,
    page_range,
    plain_abstract,
    plain_doi,
    plain_pmid,
    plain_year,
    subject_list,
)
from kldgui.formats.record import Entries, Record, names_and_values, stored


def recognises(source: InputFile) -> bool:
    return has_element(source, "record") and has_element(source, "ref-type|rec-number|titles")


def read(source: InputFile) -> Entries:
    return read_elements(source, "record", _record)


def _record(record: Element) -> Record:
    database = " ".join(
        texts_of(record, "remote-database-provider") + texts_of(record, "remote-database-name")
    )
    names, values = names_and_values(leaves(record))
    found = Record(
        id=text_of(record.find("rec-number")),
        title=text_of(record.find("titles/title")),
        abstract=plain_abstract(text_of(record.find("abstract"))),
        authors="; ".join(texts_of(record, "contributors/authors/author")),
        year=plain_year(" ".join(texts_of(record, "dates/year") + texts_of(record, "dates/pub-dates/date"))),
        doi=plain_doi(text_of(record.find("electronic-resource-num"))),
        pmid=plain_pmid(text_of(record.find("accession-num"))) if is_pubmed(database) else "",
        keywords=joined(texts_of(record, "keywords/keyword")),
        format="endnote-xml",
        names=names,
        values=values,
    )
    return with_details(found)


def with_details(record: Record) -> Record:
    first = stored(record)
    kind = re.search(r"name=([^],]+)", first("ref-type"))
    database = first("remote-database-provider") + first("remote-database-name")
    indexed = is_indexed(database) or "*" in record.keywords
    return record._replace(
        journal=first("titles/secondary-title", "periodical/full-title", "titles/alt-title"),
        volume=first("volume"),
        issue=first("number", "issue"),
        pages=page_range(bare(first("pages"))),
        kind=joined([kind[1] if kind else "", first("work-type")]),
        subjects=subject_list(record.keywords.split("; "), qualified=True) if indexed else "",
    )
