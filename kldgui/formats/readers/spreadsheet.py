"""Reading xlsx, xls and ods workbooks."""

import datetime
import io
import re
from collections.abc import Mapping
from typing import Any

from kldgui.errors import KldError
from kldgui.formats import limits
from kldgui.formats.parsing.input_file import InputFile, opened_zip
from kldgui.formats.parsing.sheet_size import check_workbook
from kldgui.formats.parsing.superscripts import with_scripts_spelt
from kldgui.formats.parsing.tables import SAMPLE_ROWS, Rows, named_header, read_table
from kldgui.formats.record import Entries

CONTINUED = " (continued)"
"""After a column's name and a number, it names a column that holds the rest of that one's cells."""
_ZIP, _EMPTY_ZIP, _COMPOUND = b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0"


def recognises(source: InputFile) -> bool:
    return source.data.startswith((_ZIP, _COMPOUND))


def is_archive(source: InputFile) -> bool:
    """Whether the file is a zip archive of other files, and not a workbook or a document."""
    if not source.data.startswith((_ZIP, _EMPTY_ZIP)):
        return False
    with opened_zip(source) as archive:
        return {"[Content_Types].xml", "mimetype", "content.xml", "xl/workbook.xml"}.isdisjoint(
            archive.namelist()
        )


def read(source: InputFile, columns: Mapping[str, str] | None) -> Entries:
    """Every visible sheet that has a title or an abstract column, or else the largest."""
    import python_calamine as calamine

    format, file = "xls", io.BytesIO(source.data)
    if source.data.startswith(_ZIP):
        with opened_zip(source) as archive:
            check_workbook(source, archive)
            format, file = (
                "ods" if "content.xml" in archive.namelist() else "xlsx",
                with_scripts_spelt(archive) or file,
            )
    try:
        with calamine.load_workbook(file) as workbook:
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
        "another kind of file. Save a document as text, a workbook as xlsx."
    )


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
            continued = [at for at in range(len(cells) - 1, 0, -1) if _continues(cells[at], cells[at - 1])]
        for at in continued:
            rest = cells.pop(at)
            cells[at - 1] += rest if number > 1 else ""
        yield number, cells


def _continues(name: str, left: str) -> bool:
    part = re.compile(rf" \d+{re.escape(CONTINUED)}$")
    return bool(part.search(name)) and part.sub("", name) == part.sub("", left)


def _text(cell: object) -> str:
    """A cell as the spreadsheet shows it. A year arrives as 2012.0."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) <= 2**53 else f"{cell:.15g}"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)
