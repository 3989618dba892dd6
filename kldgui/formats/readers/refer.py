"""EndNote's tagged format (.enw), which descends from refer."""

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.tagged import Dialect
from kldgui.formats.parsing.values import (
    is_indexed,
    joined,
    page_range,
    plain_abstract,
    plain_doi,
    plain_year,
    subject_list,
)
from kldgui.formats.record import Entries, Record

NAME = "endnote-tagged"
DIALECT = Dialect(r"(%\S)(?=\s|$)", lists=("%A", "%K"))


def recognises(source: InputFile) -> bool:
    tags = DIALECT.first_tags(source.head)
    return tags[:1] == ["%0"] and "%T" in tags


def read(source: InputFile) -> Entries:
    return DIALECT.read(source, "%0", record)


def record(raw: str) -> Record:
    tags = DIALECT.group(raw)
    return Record(
        id=tags.first("%M"),
        title=tags.first("%T"),
        abstract=plain_abstract("\n".join(tags.all("%X"))),
        authors="; ".join(tags.all("%A")),
        year=tags.find(plain_year, "%D", "%8"),
        doi=tags.find(plain_doi, "%R"),
        keywords=joined(tags.all("%K")),
        format=NAME,
        raw=raw,
        journal=tags.first("%J", "%B"),
        volume=tags.first("%V"),
        issue=tags.first("%N"),
        pages=page_range(tags.first("%P")),
        kind=joined(tags.all("%0") + tags.all("%9")),
        subjects=subject_list(tags.all("%K"), qualified=True) if is_indexed(tags.first("%~", "%W")) else "",
    )
