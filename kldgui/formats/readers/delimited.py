"""CSV and TSV, with any separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from kldgui.formats import limits
from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.tables import SAMPLE_ROWS, Rows, named_header, read_table
from kldgui.formats.record import Entries

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"
"""For a single column, whose commas are punctuation."""
_ENDINGS = (".csv", ".tsv", ".tab")
# A spreadsheet runs a cell that starts like this, unless an apostrophe stands before it. Cells that
# already start with apostrophes get one more, so that reading can always take one off.
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


def recognises(source: InputFile) -> bool:
    """Whether the file is a table, by its header, by tabs in every line or else by its ending."""
    if source.ending in _ENDINGS:
        return True
    separator, rows = _sample(source)
    fields, header = named_header(rows)
    if fields and len(rows[header]) > 1 and (fields > 1 or _regularity(rows[header:]) > 0.9):
        return True
    return separator == "\t" and len(rows) > 2 and _regularity(rows) > 0.9 and all(row[0] for row in rows)


def read(source: InputFile, columns: Mapping[str, str] | None) -> Entries:
    separator, _ = _sample(source)
    rows = _rows(source.name, source.lines(), separator)
    return read_table(source.path, "tsv" if separator[0] == "\t" else "csv", rows, columns, separator)


def _sample(source: InputFile) -> tuple[str, list[list[str]]]:
    """The separator that gives the best header, or else the most regular rows, and the first rows.

    Where a space follows each separator, it is part of it.
    """
    samples: dict[str, list[list[str]]] = {}
    for separator in (_NO_SEPARATOR, *filter(source.head.__contains__, _SEPARATORS)):
        rows = islice(_rows(source.name, io.StringIO(source.head), separator), SAMPLE_ROWS)
        samples[separator] = [cells for _, cells in rows if isinstance(cells, list) and cells]
    best = max(samples, key=lambda separator: _fit(samples[separator]))
    fields, index = named_header(samples[best])
    if not fields:
        return best if _regularity(samples[best]) >= 0.6 else _NO_SEPARATOR, samples[best]
    others = samples[best][index][1:]
    if not others:
        return _NO_SEPARATOR, samples[best]
    spaced = all(name.startswith(" ") for name in others)
    return best + " " * spaced, samples[best]


def _fit(rows: Sequence[Sequence[str]]) -> tuple[int, float, int]:
    """The greater, the likelier the separator. One that is followed by spaces is probably punctuation."""
    return named_header(rows)[0], _regularity(rows), -sum(cell[:1] == " " for row in rows for cell in row)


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
            for cells in csv.reader(
                feed(), delimiter=separator[0], skipinitialspace=len(separator) > 1, strict=True
            ):
                if len(taken) > 1:
                    limits.check_record_size(name, number, sum(map(len, taken)))
                if "'" in taken[0] or len(taken) > 1:
                    cells = [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in cells]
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
    """The cells of a line whose quotation marks are part of its text.

    A lenient `csv.reader` would change that text: it reads "The "wise" owl" as The wise" owl".
    """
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
