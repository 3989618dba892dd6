"""Reading xlsx, xls and ods workbooks."""

import datetime
import io
import re
from collections.abc import Mapping
from typing import Any

from kldgui.errors import KldError
from kldgui.formats import limits
from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.tables import SAMPLE_ROWS, Rows, named_header, read_table
from kldgui.formats.record import Entries

CONTINUED = " (continued)"
"""Ends the name of a column that holds the rest of the cells on its left."""
_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d{1,7})"')


def recognises(source: InputFile) -> bool:
    return source.data.startswith((_ZIP, _COMPOUND))


def read(source: InputFile, columns: Mapping[str, str] | None) -> Entries:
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


def _unreadable(source: InputFile) -> KldError:
    return KldError(
        f"{source.name} is not a spreadsheet that kldgui can open: it is damaged, locked by a password, or "
        "another kind of file. Unpack a zip archive first; save a document as text, a workbook as xlsx."
    )


def _checked_zip_format(source: InputFile) -> str:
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


def _rows(source: InputFile, sheet: Any) -> Rows:
    continued: list[int] = []
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number % 100 == 0:
            source.progress(min(1, number / sheet.height))
        cells = [cell if isinstance(cell, str) else _text(cell) for cell in row]
        if number == 1:
            continued = [at for at in range(len(cells) - 1, 0, -1) if cells[at].endswith(CONTINUED)]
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
