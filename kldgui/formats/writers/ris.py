"""Writing RIS, with kldgui's results where a reference manager can filter on them."""

import re
from collections.abc import Collection, Iterator, Mapping

from kldgui.formats.fields import original_fields
from kldgui.formats.parsing.tables import VERBATIM
from kldgui.formats.readers import ris
from kldgui.formats.record import Record
from kldgui.formats.writers.ris_tags import tags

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

_STANDARD = re.compile("[A-Z][A-Z0-9]  -(?: |$)")
_LINKS = ("kld_joined_to", "kld_distinct_from")
"""Columns that name other records by their ids, which Zotero drops from the ID tag."""


def entry(record: Record, id: str, marks: Mapping[str, str]) -> str:
    """The lines of one record. `marks` holds its kld_ columns, which replace those of an earlier export."""
    marks = {**marks, ris.ID_MARK: id} if any(name in marks for name in _LINKS) else dict(marks)
    if record.format == ris.NAME:
        if id != record.id and ris.DIALECT.group(record.raw).first("ID"):
            marks[ris.ID_MARK] = id
        lines = _as_others_read_them(list(_own_lines(record.raw, marks)), record)
        if id != record.id and ris.ID_MARK not in marks:
            lines.append(_line("ID", id))
    else:
        fields = [
            (name, value) for name, value in original_fields(record) if value.strip() and name != VERBATIM
        ]
        earlier = {name: value for name, value in fields if ris.MARK.match(f"{name}:")}
        marks = {ris.LABEL_MARK: record.category} | earlier | marks
        others = [(name, value) for name, value in fields if name not in earlier]
        lines = [_line(tag, value) for tag, value in tags(record, id, others) if value]
    return "\n".join([*lines, *_mark_lines(marks), "ER  - ", "", ""])


def _line(tag: str, value: str) -> str:
    """A line end within a value could start a tag of its own."""
    return f"{tag}  - {' '.join(value.strip().splitlines())}"


def _as_others_read_them(lines: list[str], record: Record) -> list[str]:
    """With tags in their standard form, TY first, and TI and AB, since ASReview reads one tag a field."""
    for place, line in enumerate(lines):
        if not _STANDARD.match(line) and len(tag := ris.DIALECT.tag_of(line)) == 2:
            lines[place] = _line(tag, re.split("[-–]", line, maxsplit=1)[-1])
    starts = [line[:6] for line in lines if line[6:].strip()]
    first = next((place for place, line in enumerate(lines) if line.startswith("TY  -")), None)
    lines.insert(0, _line("TY", "GEN") if first is None else lines.pop(first))
    lacking = {"TI": record.title, "AB": record.abstract}
    return lines + [
        _line(tag, value) for tag, value in lacking.items() if value and _line(tag, "") not in starts
    ]


def _own_lines(raw: str, replaced: Collection[str]) -> Iterator[str]:
    """A record's lines without its end tag and the marks that are replaced."""
    lines = raw.split("\n")
    if ris.DIALECT.tag_of(lines[-1]) == "ER":
        lines.pop()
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


def _mark_lines(marks: Mapping[str, str]) -> Iterator[str]:
    """Zotero and EndNote part keywords at semicolons and line ends, so each part gets a line of its own."""
    for name, value in marks.items():
        if name in _NOTES or name.startswith(("kld_original_", "kld_accepted_", "kld_rejected_")):
            yield from (_line("N1", f"{name}: {line}") for line in value.strip().splitlines())
        else:
            yield from (_line("KW", f"{name}: {part.strip()}") for part in value.split(";") if part.strip())
