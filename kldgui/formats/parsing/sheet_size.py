"""How much memory a workbook would take, found before it is loaded, which cannot be stopped half way.

A sheet is loaded as a full rectangle up to its last filled cell, with a copy of each repeated text.
"""

import re
import zipfile
from collections.abc import Iterator

from kldgui.formats import limits
from kldgui.formats.parsing.input_file import InputFile

_BLOCK = 1 << 19
_XLSX_CELL = re.compile(
    rb"""<(?:\w+:)?c\s(?=[^>]*?\br=["']([A-Za-z]{1,7})(\d{1,12}))[^>]*(?<!/)>\s*<(?!/)(?!(?:\w+:)?v\s*/)"""
)
_XLSX_SHARED = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d{1,12})""")
_XLSX_STRING = re.compile(rb"<(?:\w+:)?si[\s>/]")
_ODS_TAG = re.compile(rb"<(?:\w+:)?(table|table-row|(?:covered-)?table-cell|s)(?=[\s>/])([^>]*)>")
_ODS_TIMES = re.compile(rb"""(?:-repeated|:c)\s*=\s*["']\+?(\d{1,18})""")


def check_workbook(source: InputFile, archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    size = sum(member.file_size for member in members)
    limits.check_file_size(source.name, size)
    limits.check_packing(source.name, len(source.data), size)
    shared: list[int] = []
    for member in sorted(members, key=lambda member: "sharedstrings" not in member.filename.lower()):
        pieces = _pieces(source, archive, member)
        if member.filename == "content.xml":
            _check_ods(source.name, pieces, size)
        elif "sharedstrings" in member.filename.lower():
            shared = _string_lengths(pieces)
        else:
            _check_xlsx(source.name, pieces, shared, size)


def _pieces(source: InputFile, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Cut after a row where there is one. A member that is longer than it says fails its checksum."""
    with archive.open(member) as file:
        rest = b""
        while block := file.read(_BLOCK):
            source.progress(0)
            block = rest + block
            end = block.rfind(b"row>", len(rest)) + 4 if b"row>" in block[len(rest) :] else block.rfind(b"<")
            end = end if end > 0 else len(block)
            yield block[:end]
            rest = block[end:]
        yield rest


def _string_lengths(pieces: Iterator[bytes]) -> list[int]:
    lengths = [0]
    for piece in pieces:
        first, *others = map(len, _XLSX_STRING.split(piece))
        lengths[-1] += first
        lengths += others
    return lengths[1:]


def _check_xlsx(name: str, pieces: Iterator[bytes], shared: list[int], size: int) -> None:
    width = height = characters = 0
    corner = ""
    for piece in pieces:
        if cells := _XLSX_CELL.findall(piece):
            letters = max({column.upper() for column, _ in cells}, key=lambda column: (len(column), column))
            across = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
            lowest = max(cells, key=lambda cell: int(cell[1]))
            down = int(lowest[1])
            # The cell to name is the one that stands furthest out of the rest.
            widest = next(cell for cell in cells if cell[0].upper() == letters)
            if across > width or down > height:
                corner = b"".join(widest if across * 50 > down else lowest).decode()
            width, height = max(width, across), max(height, down)
            limits.check_sheet_size(name, width * height, size, corner)
        characters += sum(shared[at] for at in map(int, _XLSX_SHARED.findall(piece)) if at < len(shared))
        limits.check_repetition(name, characters, size)


def _check_ods(name: str, pieces: Iterator[bytes], size: int) -> None:
    row = rows = column = width = characters = copies = 0
    for piece in pieces:
        start = 0
        for tag in _ODS_TAG.finditer(piece):
            characters += copies * (tag.start() - start)
            start, kind, attributes = tag.end(), tag[1], tag[2]
            times = int(found[1]) if (found := _ODS_TIMES.search(attributes)) else 1
            if kind == b"s":
                characters += copies * times
            elif kind == b"table":
                row = rows = width = copies = 0
            elif kind == b"table-row":
                row, rows, column, copies = row + times, times, 0, 0
            else:
                column += times
                copies = times * rows if b"value" in attributes else 0
                characters += copies * len(attributes) * (b"string-value" in attributes)
                if copies:
                    width = max(width, column)
                    limits.check_sheet_size(name, width * row, size, f"row {row:,}, column {column:,}")
        characters += copies * (len(piece) - start)
        limits.check_repetition(name, characters, size)
