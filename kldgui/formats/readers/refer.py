"""EndNote's tagged format (.enw), which descends from refer."""

import re
from collections.abc import Iterator
from functools import partial

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.scanner import blocks
from kldgui.formats.parsing.tagged import Dialect
from kldgui.formats.parsing.values import (
    is_indexed,
    is_pubmed,
    joined,
    linked_doi,
    page_range,
    plain_abstract,
    plain_doi,
    plain_pmid,
    plain_year,
    subject_list,
)
from kldgui.formats.record import Entries, Record

NAME = "endnote-tagged"
DIALECT = Dialect(r"(%\S)(?=\s|$)", lists=("%A", "%K"))
_ONCE = re.compile(r"\n(%[0Tt])(?=\s)")
_AFTER_A_GAP = re.compile(r"\n\n.*\n(?!\n)")
_TAGGED_LINE = re.compile(r"(?<!\s)(\s++)(?<=\n)(%\S)(?=\s)")


def recognises(source: InputFile) -> bool:
    tags = DIALECT.first_tags(source.opening(r"%[^\s%]\s"))
    return "%T" in tags and not {"%0", "%A", "%D", "%X"}.isdisjoint(tags)


def read(source: InputFile) -> Entries:
    first = DIALECT.first_tags(source.head)[0]
    for line, raw in blocks(source, partial(_starts, first)):
        if DIALECT.tag_of(raw):
            yield line, record(raw)


def _starts(first: str, text: str) -> Iterator[int]:
    """The tags come in any order, so a record is known to have ended when a type or a title comes again.

    It ended at the widest gap since then, or else before the tag with which the file starts.
    """
    if opening := _TAGGED_LINE.search(text):
        yield opening.start(2)
    seen: dict[str, int] = {}
    for once in _ONCE.finditer(text):
        tag, start = once[1].upper(), once.start(1)
        if tag in seen:
            if tag != first or not _AFTER_A_GAP.match(text, start - 2):
                lines = list(_TAGGED_LINE.finditer(text, seen[tag], once.end() + 1))
                start = max(lines, key=partial(_rank, first)).start(2)
            yield start
            seen = {other: place for other, place in seen.items() if place >= start}
        seen[tag] = once.start(1)


def _rank(first: str, line: re.Match[str]) -> tuple[int, bool, int]:
    is_first = line[2].upper() == first
    # Of several authors at the start of a record, the first starts it.
    return line[1].count("\n"), is_first, -line.start() if is_first else line.start()


def record(raw: str) -> Record:
    tags = DIALECT.group(raw)
    return Record(
        id=tags.first("%M"),
        title=tags.first("%T"),
        abstract=plain_abstract("\n".join(tags.all("%X"))),
        authors="; ".join(tags.all("%A")),
        year=tags.find(plain_year, "%D", "%8"),
        doi=tags.find(plain_doi, "%R") or tags.find(linked_doi, "%U"),
        pmid=plain_pmid(tags.first("%M")) if is_pubmed(tags.first("%~", "%W")) else "",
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
