"""Web of Science's plain text. Its tab-separated form is a table like any other."""

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.tagged import Dialect
from kldgui.formats.parsing.values import (
    page_range,
    plain_abstract,
    plain_doi,
    plain_pmid,
    plain_year,
    subject_list,
)
from kldgui.formats.record import Entries, Record

NAME = "wos-plain"
DIALECT = Dialect(
    r"([A-Za-z][A-Za-z0-9])(?=\s|$)",
    end="ER",
    lists=("AF", "AU", "BA", "BE", "BF", "C1", "CR"),
    outside=("FN", "VR", "EF"),
)


def recognises(source: InputFile) -> bool:
    tags = DIALECT.first_tags(source.head)
    return "PT" in tags[:6] and not {"TI", "AU", "ER"}.isdisjoint(tags)


def read(source: InputFile) -> Entries:
    return DIALECT.read(source, "PT", record)


def record(raw: str) -> Record:
    tags = DIALECT.group(raw)
    return Record(
        id=tags.first("UT"),
        title=tags.first("TI"),
        abstract=plain_abstract("\n".join(tags.all("AB"))),
        authors="; ".join(tags.all("AF", "AU", "CA")),
        year=tags.find(plain_year, "PY", "EA"),
        doi=plain_doi(tags.first("DI")),
        pmid=plain_pmid(tags.first("PM")),
        keywords=tags.first("DE"),
        format=NAME,
        raw=raw,
        journal=tags.first("SO", "JI"),
        volume=tags.first("VL"),
        issue=tags.first("IS"),
        pages=page_range(tags.first("BP"), tags.first("EP")) or tags.first("AR"),
        kind=tags.first("DT", "PT"),
        subjects=subject_list(tags.first("MH").split(";"), qualified=True),
    )
