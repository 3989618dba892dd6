"""A record whose original fields say what the user has corrected, so that every writer follows."""

from collections.abc import Mapping

from kldgui.formats.columns import fields_named
from kldgui.formats.fields import original_fields
from kldgui.formats.parsing.values import plain_year
from kldgui.formats.readers import ris
from kldgui.formats.record import Record
from kldgui.formats.writers import marc

_RIS_TAGS = {"title": ("TI", "T1"), "abstract": ("AB", "N2"), "year": ("PY", "Y1", "DA", "YR")}
_OTHER_NAMES = {"title": ("%T",), "abstract": ("%X", "OAB"), "year": ("%D", "DP"), "category": ()}
"""Beside those that a table's column may have."""


def rewritten(record: Record, fields: Mapping[str, str]) -> Record:
    """The record as if its file had held these values of title, abstract, year and category."""
    for field, value in fields.items():
        if record.format.startswith("marc"):
            record = record._replace(marc=marc.corrected(record, field, value))
        if record.format == ris.NAME:
            record = record._replace(raw=_rewritten_ris(record, field, value))
        else:
            record = _rewritten_fields(record, field, value)
        record = Record._make(value if name == field else own for name, own in record._asdict().items())
    return record


def _rewritten_fields(record: Record, field: str, value: str) -> Record:
    """A field of that name that says something else stays as it is."""
    old, pairs, written = getattr(record, field), [], False
    said = {old.strip(), *old.split("\n")} - {""}
    for name, text in original_fields(record):
        if field in fields_named(name) or name in _OTHER_NAMES[field]:
            if field == "year":
                text = _redated(text, old, value)
            elif text.strip() in said:
                text, written = "" if written else value, True
        pairs.append((name, text))
    names, values = (tuple(pair[side] for pair in pairs) for side in (0, 1))
    return record._replace(names=names, values=values, raw="")


def _redated(text: str, old: str, new: str) -> str:
    """A date keeps its month and day."""
    if not old or plain_year(text) != old:
        return text
    return text.replace(old, new, 1) if new and old in text else new


def _rewritten_ris(record: Record, field: str, value: str) -> str:
    """The value goes first under its usual tag, in place of the tag that it was read from."""
    value = " ".join(value.split())
    if field == "category":
        mark = f"{ris.LABEL_MARK}: "
        return record.raw.replace(mark + record.category, value and mark + value)
    tags, given = _RIS_TAGS[field], ris.DIALECT.group(record.raw)
    replaced = {tag for tag in tags if tag == tags[0] or given.get(tag) == given.all(*tags)}
    lines: list[str] = []
    tag, place = "", None
    for line in record.raw.split("\n"):
        tag = ris.DIALECT.tag_of(line) or tag
        if place is None and (tag in tags or tag == "ER"):
            place = len(lines)
        if field == "year" and tag in tags[1:]:
            date = _redated(line.partition("-")[2].strip(), record.year, value)
            lines += [f"{tag}  - {date}"] * bool(date)
        elif tag not in replaced:
            lines.append(line)
    if value:
        lines.insert(len(lines) if place is None else place, f"{tags[0]}  - {value}")
    return "\n".join(lines)
