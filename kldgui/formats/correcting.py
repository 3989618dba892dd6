"""A record whose original fields say what the user has corrected, so that every writer follows."""

from collections.abc import Mapping

from kldgui.formats.columns import fields_named
from kldgui.formats.fields import original_fields
from kldgui.formats.readers import ris
from kldgui.formats.record import Record

_RIS_TAGS = {"title": ("TI", "T1"), "abstract": ("AB", "N2"), "year": ("PY", "Y1", "DA", "YR")}
_OTHER_NAMES = {"title": ("%T",), "abstract": ("%X", "OAB"), "year": ("%D", "DP"), "category": ()}
"""Beside those that a table's column may have."""


def rewritten(record: Record, fields: Mapping[str, str]) -> Record:
    """The record as if its file had held these values of title, abstract, year and category."""
    for field, value in fields.items():
        if record.format == ris.NAME:
            record = record._replace(raw=_rewritten_ris(record, field, value))
        else:
            record = _rewritten_fields(record, field, value)
        record = Record._make(value if name == field else own for name, own in record._asdict().items())
    return record


def _rewritten_fields(record: Record, field: str, value: str) -> Record:
    """A field of that name goes, unless it says something else. A date only changes its year."""
    old, kept, written = getattr(record, field), [], False
    for name, text in original_fields(record):
        is_named = field in fields_named(name) or name in _OTHER_NAMES[field]
        if old and field == "year" and is_named and old in text:
            text = value and text.replace(old, value, 1)
        elif old and field != "year" and is_named and text.strip() and text.strip() in old:
            text, written = "" if written else value, True
        kept.append((name, text))
    names, values = (tuple(pair[side] for pair in kept) for side in (0, 1))
    return record._replace(names=names, values=values, raw="")


def _rewritten_ris(record: Record, field: str, value: str) -> str:
    value = " ".join(value.split())
    if field == "category":
        return record.raw.replace(
            f"{ris.LABEL_MARK}: {record.category}", value and f"{ris.LABEL_MARK}: {value}"
        )
    lines: list[str] = []
    tags, tag, place = _RIS_TAGS[field], "", None
    for line in record.raw.split("\n"):
        tag = ris.DIALECT.tag_of(line) or tag
        if place is None and (tag in tags or tag == "ER"):
            place = len(lines)
        if tag not in tags:
            lines.append(line)
        elif tag == "DA" and value and record.year and record.year in line:
            lines.append(line.replace(record.year, value, 1))
    if value:
        lines.insert(len(lines) if place is None else place, f"{tags[0]}  - {value}")
    return "\n".join(lines)
