"""A record as a row of the project file."""

import json
from operator import attrgetter, itemgetter
from typing import Any

from kldgui.formats.record import Record

_COLUMNS = ("id", "title", "authors", "year", "doi", "pmid", "category", "keywords", "format")
_OWN = (*_COLUMNS, "abstract", "names", "values", "raw")
_MORE = {name: default for name, default in Record._field_defaults.items() if name not in _OWN}
"""The fields without a column. They are stored by name, so `Record` can gain more in the same format."""

_columns = attrgetter(*_COLUMNS)
_in_order = itemgetter(*map([*_OWN, *_MORE].index, Record._fields))

ROW = ", ".join(
    ("source", *_COLUMNS, "abstract", "layout", "cells", "raw", "abstract_start", "abstract_end", "more")
)
"""The columns that `pack` gives and `unpack` takes."""


def pack(record: Record, source: int, layout: int | None) -> tuple[Any, ...]:
    """The row holds the abstract once: NULL or null stands for the other copy."""
    abstract, raw, cells = record.abstract, record.raw, ""
    if record.values:
        cells = json.dumps([None if value == abstract else value for value in record.values])
    given = {name: value for name, default in _MORE.items() if (value := getattr(record, name)) != default}
    more = json.dumps(given) if given else ""
    at = raw.find(abstract[:20]) if abstract else -1
    if at >= 0 and raw.startswith(abstract, at):
        return (source, *_columns(record), None, layout, cells, raw, at, at + len(abstract), more)
    return (source, *_columns(record), abstract, layout, cells, raw, None, None, more)


def unpack(row: tuple[Any, ...], layouts: dict[int, tuple[str, ...]]) -> Record:
    """A field that the row lacks takes its default, and one that `Record` lacks is passed over."""
    abstract, layout, cells, raw, start, end, more = row[10:]
    if abstract is None:
        abstract = raw[start:end]
    values = tuple([abstract if value is None else value for value in json.loads(cells)]) if cells else ()
    given = _MORE
    if more:
        given = _MORE | {
            name: tuple(value) if type(value) is list else value for name, value in json.loads(more).items()
        }
    return Record._make(_in_order((*row[1:10], abstract, layouts[layout], values, raw, *given.values())))
