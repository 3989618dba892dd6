"""Writing CSV and TSV."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

from kldgui.formats.readers.delimited import FORMULA
from kldgui.formats.record import Cell

_FRACTION = "%.9g"
_NUMBER = re.compile(r"[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?")


def write(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[Cell]], separator: str) -> None:
    """Write a table in which no text is a live formula. Fractions keep nine digits; NaN is left empty.

    The lines are joined here because `csv.writer` takes four times as long over abstracts, and twice as
    long over the rows of a matrix.
    """

    def written(cell: Cell) -> str:
        if not isinstance(cell, str):
            return (_FRACTION % cell).replace("nan", "") if isinstance(cell, float) else str(cell)
        if FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
            cell = "'" + cell
        # Any separator is quoted, since a spreadsheet may be set to split at another than ours.
        if "," in cell or '"' in cell or "\n" in cell or "\r" in cell or ";" in cell or "\t" in cell:
            return '"' + cell.replace('"', '""') + '"'
        return cell

    for row in chain([header], rows):
        if len(row) > 1 and isinstance(row[1], float) and set(map(type, row[1:])) == {float}:
            numbers = ((separator + _FRACTION) * (len(row) - 1)) % tuple(row[1:])
            line = written(row[0]) + numbers.replace("nan", "")
        else:
            line = separator.join([cell if cell == "" else written(cell) for cell in row]) or '""'
        file.write(line + "\r\n")
