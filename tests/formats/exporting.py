"""Exporting, and looking at what came out."""

import csv

from kldgui.formats.fields import original_fields
from kldgui.formats.reading import read_file
from kldgui.formats.writing import write_records


def export(path, records, ids=None, **marks):
    ids = ids or [str(number) for number in range(1, len(records) + 1)]
    write_records(path, records, ids, {name: [value] * len(records) for name, value in marks.items()})
    return read_file(path)


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def marks_of(record):
    return [(name, value) for name, value in original_fields(record) if name.startswith("kld_")]
