"""Reading xlsx, xls and ods workbooks, and writing xlsx."""

import datetime
import io
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from kldgui.errors import KldError
from kldgui.formats import limits
from kldgui.formats.parsing.source import Source
from kldgui.formats.parsing.tables import SAMPLE_ROWS, Cell, Rows, named_header, read_table
from kldgui.formats.record import Entries
from kldgui.progress import Progress

_CELL_CHARACTERS = 32_767
_PART = _CELL_CHARACTERS // 2
"""The characters that surely fit a cell, since Excel counts some twice."""
_CONTINUED = " (continued)"
"""Ends the name of a column that holds the rest of the cells on its left."""
_COUNT = re.compile(r"0|-?[1-9][0-9]{0,8}")
_SHARE = re.compile(r"[01]\.[0-9]+")
_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 16_384
_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d{1,7})"')


def recognises(source: Source) -> bool:
    return source.data.startswith((_ZIP, _COMPOUND))


def read(source: Source, columns: Mapping[str, str] | None) -> Entries:
    """Every visible sheet that has a title or an abstract column, or else the largest."""
    import python_calamine as calamine

    format = _checked_zip_format(source) if source.data.startswith(_ZIP) else "xls"
    try:
        with calamine.load_workbook(io.BytesIO(source.data)) as workbook:
            sheets = [
                workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                for sheet in workbook.sheets_metadata
                if (sheet.typ, sheet.visible)
                == (calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible)
            ]
    except calamine.CalamineError as error:
        raise _unreadable(source) from error
    sheets = [sheet for sheet in sheets if sheet.height]
    wanted = {name for name in (columns or {}).values() if name}
    tables = [sheet for sheet in sheets if _is_table(sheet, wanted)]
    tables = tables or sorted(sheets, key=lambda sheet: sheet.height)[-1:]
    for sheet in tables:
        limits.check_record_count(source.name, sheet.height - SAMPLE_ROWS)
        for row, found in read_table(source.path, format, _rows(source, sheet), columns):
            yield (
                row,
                f"{found} (sheet {sheet.name})" if isinstance(found, str) and len(tables) > 1 else found,
            )


def _unreadable(source: Source) -> KldError:
    return KldError(
        f"{source.name} is not a spreadsheet that kldgui can open: it is damaged, locked by a password, or "
        "another kind of file. Unpack a zip archive first; save a document as text, a workbook as xlsx."
    )


def _checked_zip_format(source: Source) -> str:
    """Check the sizes before the workbook is loaded, which cannot be stopped half way."""
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            limits.check_file_size(source.name, sum(member.file_size for member in archive.infolist()))
            for member in archive.infolist():
                with archive.open(member) as file:
                    if last := _LAST_CELL.search(file.read(4096)):
                        width = sum((letter - 64) * 26**place for place, letter in enumerate(last[1][::-1]))
                        limits.check_sheet_size(source.name, width * int(last[2]))
                    # A member that is longer than it says fails its checksum.
                    while file.read(1 << 22):
                        source.progress(0)
            return "ods" if "content.xml" in archive.namelist() else "xlsx"
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise _unreadable(source) from error


def _is_table(sheet: Any, wanted: set[str]) -> bool:
    rows = [list(map(_text, row)) for row in sheet.to_python(nrows=SAMPLE_ROWS)]
    if wanted:
        return any(wanted <= set(map(str.strip, row)) for row in rows)
    fields, header = named_header(rows)
    # A sheet about the search may list "Title" beside a value, too.
    return fields > 1 or (fields == 1 and header < 3 < len(rows) - header)


def _rows(source: Source, sheet: Any) -> Rows:
    continued: list[int] = []
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number % 100 == 0:
            source.progress(min(1, number / sheet.height))
        cells = [cell if isinstance(cell, str) else _text(cell) for cell in row]
        if number == 1:
            continued = [at for at in range(len(cells) - 1, 0, -1) if cells[at].endswith(_CONTINUED)]
        for at in continued:
            rest = cells.pop(at)
            cells[at - 1] += rest if number > 1 else ""
        yield number, cells


def _text(cell: object) -> str:
    """A cell as the spreadsheet shows it. A year arrives as 2012.0."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) <= 2**53 else f"{cell:.15g}"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)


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
        f"{name} {part + 1}{_CONTINUED}" if part else name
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
    with TemporaryDirectory(prefix="kldgui-") as scratch, path.open("wb") as file:
        workbook = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = workbook.add_worksheet()
        try:
            sheet.freeze_panes(1, 0)
            bold = workbook.add_format({"bold": True})
            for column, name in enumerate(header):
                sheet.set_column(column, column, 60 if name in ("title", "abstract") else 16)
                sheet.write_string(0, column, name, bold)
            for number, row in enumerate(rows, 1):
                if number >= _MOST_ROWS or any(_write_cell(sheet, number, *cell) for cell in enumerate(row)):
                    raise too_large
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            sheet.row_data_fh.close()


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
