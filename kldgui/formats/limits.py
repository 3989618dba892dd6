"""The largest file, record and collection that kldgui takes."""

from kldgui.errors import KldError

MAX_FILE_BYTES = 2_000_000_000
"""For one file, after unpacking."""
MAX_RECORD_CHARACTERS = 10_000_000
MAX_RECORDS = 1_000_000
"""For one file, and for a whole collection."""
MAX_SHEET_CELLS = 100_000_000
"""For the used range of one sheet, which is read into memory whole."""


def check_file_size(name: str, size: int) -> None:
    """Refuse a file that has, or unpacks to, more than the limit of bytes."""
    if size > MAX_FILE_BYTES:
        raise KldError(
            f"{name} holds more than {MAX_FILE_BYTES / 1e9:g} GB, the limit for one file. "
            "Export the records in several smaller files."
        )


def check_record_size(name: str, line: int, characters: int) -> None:
    """Refuse a file whose record at `line` has more than the limit of characters."""
    if characters > MAX_RECORD_CHARACTERS:
        raise KldError(
            f"{name}, line {line}: this record is longer than {MAX_RECORD_CHARACTERS:,} characters, "
            "the limit for one record. Shorten it or take it out."
        )


def check_sheet_size(name: str, cells: int) -> None:
    """Refuse a workbook with a sheet whose used range has more than the limit of cells."""
    if cells > MAX_SHEET_CELLS:
        raise KldError(
            f"{name} has a sheet of more than {MAX_SHEET_CELLS:,} cells, the limit for one sheet. "
            "Delete the rows and columns beyond the table, or save it as CSV."
        )


def check_record_count(name: str, count: int) -> None:
    """Refuse a file or a collection of more than the limit of records."""
    if count > MAX_RECORDS:
        raise KldError(
            f"{name} has more than {MAX_RECORDS:,} records, the limit for one collection. "
            "Narrow the search, or split the records among several projects."
        )
