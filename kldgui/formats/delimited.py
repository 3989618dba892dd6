"""CSV and TSV, with any separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TextIO

from kldgui.formats import limits
from kldgui.formats.record import Entries
from kldgui.formats.source import Source
from kldgui.formats.tables import SAMPLE_ROWS, Cell, Rows, named_header, read_table

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"
"""For a single column, whose commas are punctuation."""
_ENDINGS = (".csv", ".tsv", ".tab")
# A spreadsheet runs a cell that starts like this, unless an apostrophe stands before it. Cells that
# already start with apostrophes get one more, so that reading can always take one off.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_NUMBER = re.compile(r"[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?")


def recognises(source: Source) -> bool:
    """Whether the file is a table, by its header, by tabs in every line or else by its ending."""
    if source.ending in _ENDINGS:
        return True
    separator, rows = _sample(source)
    fields, header = named_header(rows)
    if fields and len(rows[header]) > 1 and (fields > 1 or _regularity(rows[header:]) > 0.9):
        return True
    return separator == "\t" and len(rows) > 2 and _regularity(rows) > 0.9 and all(row[0] for row in rows)


def read(source: Source, columns: Mapping[str, str] | None) -> Entries:
    separator, _ = _sample(source)
    rows = _rows(source.name, source.lines(keep_ends=True), separator)
    return read_table(source.name, "tsv" if separator == "\t" else "csv", rows, columns, separator)


def _sample(source: Source) -> tuple[str, list[list[str]]]:
    """The separator that gives the best header, or else the most regular rows, and the first rows."""
    samples: dict[str, list[list[str]]] = {}
    for separator in _SEPARATORS:
        if separator in source.head or not samples:
            rows = islice(_rows(source.name, io.StringIO(source.head), separator), SAMPLE_ROWS)
            samples[separator] = [cells for _, cells in rows if isinstance(cells, list) and cells]
    fits = {separator: (named_header(rows)[0], _regularity(rows)) for separator, rows in samples.items()}
    best = max(fits, key=fits.__getitem__)
    fields, header = named_header(samples[best])
    one_column = len(samples[best][header]) == 1 if fields else fits[best][1] < 0.6
    return _NO_SEPARATOR if one_column else best, samples[best]


def _regularity(rows: Sequence[Sequence[str]]) -> float:
    """The share of the rows that have the commonest width above one."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0) / max(1, len(rows))


def _rows(name: str, lines: Iterable[str], separator: str) -> Rows:
    """The rows. A stray quotation mark harms one line: those that it swallowed are read again."""
    csv.field_size_limit(2 * limits.MAX_RECORD_CHARACTERS)
    unread, again, taken = iter(lines), list[str](), list[str]()
    number, width = 1, 0

    def feed() -> Iterator[str]:
        while line := again.pop() if again else next(unread, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True):
                if len(taken) > 1:
                    limits.check_record_size(name, number, sum(map(len, taken)))
                if "'" in taken[0] or len(taken) > 1:
                    cells = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]
                width = len(cells) or width
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            if "field limit" in str(error):
                limits.check_record_size(name, number, sum(map(len, taken)))
            yield number, _loose_row(taken[0].rstrip("\r\n"), separator, width)
            number += 1
            again.extend(reversed(taken[1:]))
            taken.clear()


def _loose_row(line: str, separator: str, width: int) -> list[str] | str:
    """The cells of a line whose quotation marks are part of its text."""
    cells = line.split(separator)
    if separator == _NO_SEPARATOR or (separator == "\t" and len(cells) > 1):
        return cells
    if line.count('"') % 2 == 0:
        between = re.escape(separator)
        quoted_or_bare = f'(?:^|{between})(?:"(.*?)" *(?={between}|$)|([^{between}]*))'
        cells = [quoted.replace('""', '"') or bare for quoted, bare in re.findall(quoted_or_bare, line)]
        if len(cells) == width or not width:
            return cells
    return "A quotation mark is not closed, or stands inside a quoted cell without being doubled."


def write(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[Cell]], separator: str) -> None:
    """Write a table in which no text is a live formula."""
    writer = csv.writer(file, delimiter=separator)
    writer.writerow(map(_inert, header))
    for row in rows:
        writer.writerow([_inert(cell) if isinstance(cell, str) else cell for cell in row])


def _inert(text: str) -> str:
    return "'" + text if text and _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
