"""PubMed's text format, MEDLINE, which other databases also write as .nbib."""

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.tagged import BLANK, DASH, Dialect
from kldgui.formats.parsing.values import (
    joined,
    page_range,
    plain_abstract,
    plain_doi,
    plain_pmid,
    plain_title,
    plain_year,
    subject_list,
)
from kldgui.formats.record import Entries, Record

NAME = "medline"
DIALECT = Dialect(rf"(?=[A-Za-z \xa0]{{4}}{DASH}(?:\s|$))([A-Za-z]{{2,4}}){BLANK}*{DASH}")


def recognises(source: InputFile) -> bool:
    tags = DIALECT.first_tags(source.head)
    return len(tags) > 1 and "TY" not in tags and not {"PMID", "OWN"}.isdisjoint(tags[:5])


def read(source: InputFile) -> Entries:
    tags = DIALECT.first_tags(source.head)
    return DIALECT.read(source, "PMID" if "PMID" in tags else "OWN", record)


def record(raw: str) -> Record:
    tags = DIALECT.group(raw)
    identifiers = [value for tag in ("LID", "AID") for value in tags.all(tag) if not value.endswith("[pii]")]
    return Record(
        id=tags.first("PMID", "OID"),
        title=tags.find(plain_title, "TI", "TT", "BTI") or tags.first("TI"),
        abstract=plain_abstract("\n".join(tags.all("AB", "OAB"))),
        authors="; ".join(tags.all("FAU", "AU") + tags.all("CN")),
        year=tags.find(plain_year, "DP", "DEP"),
        doi=plain_doi(" ".join(identifiers)),
        pmid=plain_pmid(tags.first("PMID")),
        keywords=joined(tags.all("OT")),
        format=NAME,
        raw=raw,
        journal=tags.first("JT", "TA") or (tags.first("BTI") if "TI" in tags else ""),
        volume=tags.first("VI"),
        issue=tags.first("IP"),
        pages=page_range(tags.first("PG")),
        kind=joined(tags.all("PT")),
        subjects=subject_list(heading.partition("/")[0] for heading in tags.all("MH")),
    )
