"""Writing xlsx."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from kldgui.errors import KldError
from kldgui.formats.readers.spreadsheet import CONTINUED
from kldgui.formats.record import Cell
from kldgui.progress import Progress

_CELL_CHARACTERS = 32_767
_PART = _CELL_CHARACTERS // 2
"""The characters that surely fit a cell, since Excel counts some twice."""
_COUNT = re.compile(r"0|-?[1-9][0-9]{0,8}")
_SHARE = re.compile(r"[01]\.[0-9]+")
_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 16_384


def fit(
    header: Sequence[str], rows: Callable[[], Iterator[list[str]]], progress: Progress
) -> tuple[list[str], Iterator[list[Cell]]]:
    """Records as a sheet can hold them: numbers as numbers, and a long text spread over several columns."""
    parts = [1] * len(header)
    for row in rows():
        progress.check()
        if max(map(len, row)) > _PART:
            for column, cell in enumerate(row):
                if len(cell.encode("utf-16-le", "replace")) > 2 * _CELL_CHARACTERS:
                    parts[column] = max(parts[column], math.ceil(len(cell) / _PART))

    def cells(row: list[str]) -> Iterator[Cell]:
        for name, count, cell in zip(header, parts, row, strict=True):
            if count > 1:
                yield from (cell[part * _PART : (part + 1) * _PART] for part in range(count - 1))
                yield cell[(count - 1) * _PART :]
            elif name not in ("title", "abstract") and _COUNT.fullmatch(cell):
                yield int(cell)
            else:
                yield float(cell) if name == "kld_confidence" and _SHARE.fullmatch(cell) else cell

    names = [
        f"{name} {part + 1}{CONTINUED}" if part else name
        for name, count in zip(header, parts, strict=True)
        for part in range(count)
    ]
    return names, (list(cells(row)) for row in rows())


def write(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write one sheet, a row at a time. Text is always text, and never a formula or a link."""
    from tempfile import TemporaryDirectory

    import xlsxwriter

    too_large = KldError(
        "This table is too large for a spreadsheet's rows, columns or cells. Export it as CSV."
    )
    if len(header) > _MOST_COLUMNS:
        raise too_large
    try:
        # The workbook is closed after a failure too, since nothing else lets go of its scratch file.
        with (
            TemporaryDirectory(prefix="kldgui-", ignore_cleanup_errors=True) as scratch,
            path.open("wb") as file,
            xlsxwriter.Workbook(
                file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
            ) as book,
        ):
            sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
            sheet.freeze_panes(1, 0)
            for column, name in enumerate(header):
                sheet.set_column(column, column, 60 if name in ("title", "abstract") else 16)
                sheet.write_string(0, column, name, bold)
            for number, row in enumerate(rows, 1):
                if number >= _MOST_ROWS or any(_write_cell(sheet, number, *cell) for cell in enumerate(row)):
                    raise too_large
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None


def _write_cell(sheet: Any, row: int, column: int, cell: Cell) -> bool:
    """True if the cell does not fit."""
    if not isinstance(cell, str):
        if math.isfinite(cell):
            return bool(sheet.write_number(row, column, cell))
        cell = "" if math.isnan(cell) else str(cell)
    if cell.startswith("<r>") and cell.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup, but escapes the pieces of a rich string.
        return bool(sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:]))
    return bool(cell and sheet.write_string(row, column, cell))
