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
from kldgui.formats.record import READ_BUT, Entries

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"
"""For a single column, whose commas are punctuation."""
_OTHER_FORMAT = re.compile(r"\s*(?:[<{\[@]|[%=]\w|\w{2,4} *- |(?:FN|PT|RT) )")
_OWN_HEADER = ["id", "title", "abstract"]
_ENDINGS = (".csv", ".tsv", ".tab")
# A spreadsheet runs a cell that starts like this, unless an apostrophe stands before it. Cells that
# already start with apostrophes get one more, so that reading can always take one off.
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


def recognises(source: InputFile) -> bool:
    """Whether the file is a table, by its header, by tabs in every line or else by its ending."""
    if source.ending in _ENDINGS or is_surely_table(source):
        return True
    separator, rows = _sample(source)
    fields, header = named_header(rows)
    if fields and len(rows[header]) > 1 and (fields > 1 or _regularity(rows[header:]) > 0.9):
        return True
    return separator == "\t" and len(rows) > 2 and _regularity(rows) > 0.9 and all(row[0] for row in rows)


def is_surely_table(source: InputFile) -> bool:
    """Whether the file is a table even if its cells hold what looks like another format."""
    _, rows = _sample(source)
    fields, header = named_header(rows)
    if not rows or any(_OTHER_FORMAT.match(row[0]) for row in rows[: header + 1]):
        return False
    if fields > 1:
        return header == 0 or _regularity(rows[header:]) > 0.7
    if source.ending not in _ENDINGS:
        return False
    return (fields, header) == (1, 0) or (_regularity(rows) > 0.9 and not _OTHER_FORMAT.match(rows[-1][0]))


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


def _fit(rows: Sequence[Sequence[str]]) -> tuple[bool, bool, int, float, int]:
    """The greater, the likelier the separator. One that is followed by spaces is probably punctuation."""
    fields, header = named_header(rows)
    spaces = sum(cell[:1] == " " for row in rows for cell in row)
    # Other separators may well find a header among the lines of one quoted cell.
    holds_lines = _regularity(rows) == 1 and any("\n" in cell for row in rows for cell in row)
    return fields > 1 and header == 0, holds_lines, fields, _regularity(rows), -spaces


def _regularity(rows: Sequence[Sequence[str]]) -> float:
    """The share of the rows that have the commonest width above one."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0) / max(1, len(rows))


def _rows(name: str, lines: Iterable[str], separator: str) -> Rows:
    """The rows. A stray quotation mark harms one line: those that it swallowed are read again."""
    csv.field_size_limit(2 * limits.MAX_RECORD_CHARACTERS)
    unread, again, taken = iter(lines), list[str](), list[str]()
    number, width, is_own = 1, 0, False

    def feed() -> Iterator[str]:
        while line := again.pop() if again else next(unread, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator[0], skipinitialspace=len(separator) > 1, strict=True
            ):
                if not cells:
                    number += len(taken)
                    taken.clear()
                    continue
                if number == 1:
                    is_own = cells[:3] == _OWN_HEADER and taken[0].endswith("\r\n")
                if len(taken) > 1:
                    limits.check_record_size(name, number, sum(map(len, taken)))
                if (len(taken) > 1 or len(cells) < width) and _are_rows(taken, cells, separator, width):
                    if is_own:
                        yield number, f"{READ_BUT} its quotation marks enclose what may be further rows."
                    else:
                        for place, line in enumerate(taken):
                            yield number + place, line.rstrip("\r\n").split(separator)
                        cells = []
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


def _are_rows(lines: Sequence[str], cells: Sequence[str], separator: str, width: int) -> bool:
    """Whether two stray quotation marks made one row of these lines, each of which is a whole row."""
    if width < 2 or any(line.count(separator) not in (width - 1, width) for line in lines if line.strip()):
        return False
    if separator == "\t":
        return any("\t" in cell for cell in cells)
    # The commas of prose are followed by a space.
    swallowed = "".join(cell for cell in cells if "\n" in cell or "\r" in cell)
    return (
        width > 2
        and len(re.findall(rf"{re.escape(separator)}(?!\s)", swallowed)) >= width - 1
        and f"{separator} " not in swallowed
    )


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
