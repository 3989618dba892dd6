"""The largest file, record and collection that kldgui takes."""

from collections.abc import Iterable
from itertools import accumulate

from kldgui.errors import KldError

MAX_FILE_BYTES = 2_000_000_000
"""For one file, after unpacking."""
MAX_RECORD_CHARACTERS = 10_000_000
MAX_RECORDS = 500_000
"""For one file, and for a whole collection."""
MAX_SHEET_CELLS = 100_000_000
"""For the used range of one sheet, which is read into memory whole."""
MAX_PACKING = 400
"""How many times its packed size a large file may have. Exports have 3 to 20 times."""
MAX_PACKING_OF_A_LINE = 50
"""The same for a line that is too long for one record, and can only be many records of XML or JSON."""
MAX_REPETITION = 20
"""How many times its own size the text may have that a file spells out by abbreviations or repeated cells."""
MAX_EMPTY_LINES = 1_100_000
"""For a text with less than a character a line. A spreadsheet may save all its 1,048,576 rows."""
SMALL_BYTES = 50_000_000
SMALL_SHEET_CELLS = 2_000_000
"""Up to these sizes, packing, repetition and empty cells cost too little to matter."""


class PastLimit(KldError):
    """A refusal that also stops the zip archive in which the file is."""


def check_file_size(name: str, size: int) -> None:
    """Refuse a file that has, or unpacks to, more than the limit of bytes."""
    if size > MAX_FILE_BYTES:
        raise PastLimit(
            f"{name} holds more than {MAX_FILE_BYTES / 1e9:g} GB, the limit for one file. "
            "Export the records in several smaller files."
        )


def check_record_size(name: str, line: int, characters: int) -> None:
    """Refuse a file whose record at `line` has more than the limit of characters."""
    if characters > MAX_RECORD_CHARACTERS:
        raise PastLimit(
            f"{name}, line {line}: this record is longer than {MAX_RECORD_CHARACTERS:,} characters, "
            "the limit for one record. Shorten it or take it out."
        )


def check_empty_lines(name: str, lines: int, characters: Iterable[int]) -> None:
    """Refuse a text of very many lines whose parts have fewer `characters` than that between them."""
    if lines > MAX_EMPTY_LINES and all(count < lines for count in accumulate(characters)):
        raise PastLimit(
            f"{name} has more than {MAX_EMPTY_LINES:,} lines, nearly all of them empty, which is the limit. "
            "Delete the empty lines, or export the records again."
        )


def check_packing(name: str, packed: int, unpacked: int) -> None:
    """Refuse a file that unpacks to far more than any export does."""
    if unpacked > max(SMALL_BYTES, MAX_PACKING * packed):
        raise PastLimit(
            f"{name} unpacks to more than {MAX_PACKING} times its size, the limit for a packed file. "
            "If it is a real export, unpack it first."
        )


def check_repetition(name: str, characters: int, size: int) -> None:
    """Refuse a file of `size` bytes whose abbreviations or repeated cells stand for far more text."""
    if characters > max(SMALL_BYTES, MAX_REPETITION * size):
        raise PastLimit(
            f"{name} repeats its text to more than {MAX_REPETITION} times its size, the limit for repeated "
            "cells and abbreviations. Take the repeats out, or save it as CSV or RIS."
        )


def check_sheet_size(name: str, cells: int, size: int, corner: str) -> None:
    """Refuse a workbook of `size` bytes, unpacked, in which the cell `corner` makes a sheet too large."""
    if cells > min(MAX_SHEET_CELLS, max(SMALL_SHEET_CELLS, size)):
        limit = (
            f"{MAX_SHEET_CELLS:,} cells"
            if cells > MAX_SHEET_CELLS
            else f"{SMALL_SHEET_CELLS:,} empty or repeated cells"
        )
        raise PastLimit(
            f"{name} has a filled cell at {corner}, which takes its sheet past {limit}, "
            "the limit for one sheet. Delete the rows and columns beyond the table, or save it as CSV."
        )


def check_record_count(name: str, count: int) -> None:
    """Refuse a file or a collection of more than the limit of records."""
    if count > MAX_RECORDS:
        raise PastLimit(
            f"{name} has more than {MAX_RECORDS:,} records, the limit for one collection. "
            "Narrow the search, or split the records among several projects."
        )
