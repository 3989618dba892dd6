"""Reading a file or a folder, whose format is recognised by its content."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kldgui.errors import KldError
from kldgui.formats import limits
from kldgui.formats.parsing.input_file import InputFile, explained
from kldgui.formats.readers import (
    bibtex,
    csl,
    delimited,
    dublin_core,
    endnote,
    marc,
    medline,
    plain,
    pubmed,
    refer,
    ris,
    spreadsheet,
    wos,
)
from kldgui.formats.record import READ_BUT, Entries, Problem, Record
from kldgui.progress import SILENT, Progress

PROJECT_ENDING = ".kldgui"

_SYSTEM_FILES = ("desktop.ini", "thumbs.db")
"""Windows leaves these in folders, and hides them by other means than a leading dot."""
_ID = re.compile(r"\S*\d\S*")
_WORD = re.compile(r"\w\S*")
_TOTAL = re.compile(r"\W*(?:(?:grand |sub)?totals?|sum|summe|gesamt)\W*", re.IGNORECASE)
_TEXT_FORMATS = (pubmed, marc, endnote, dublin_core, csl, medline, ris, wos, refer, bibtex)
"""Modules with `recognises(source)` and `read(source)`, in the order in which they are asked."""
_NOT_PLAIN_TEXT = (".ris", ".nbib", ".ciw", ".enw", ".bib", ".xml", ".json", ".mrc", ".xlsx", ".xls", ".ods")


@dataclass(frozen=True)
class Imported:
    """What one file or folder held."""

    name: str
    format: str
    records: Sequence[Record]
    problems: tuple[Problem, ...]
    path: str = ""
    """Absolute. Empty where the records came from no file."""


def read_file(path: Path, columns: Mapping[str, str] | None = None, progress: Progress = SILENT) -> Imported:
    """Read every good record of a file, or of a folder whose subfolders are the categories.

    `columns` maps a field of `Record` to the name of a table's column, or to "" for none.
    Raises `KldError` if there is no record to read, and `AmbiguousColumns` if a table needs `columns`.
    """
    with explained(path):
        if path.is_dir():
            return _read_folder(path, columns, progress)
    if path.suffix.lower() == PROJECT_ENDING:
        raise KldError(
            f"{path.name} is a project. Open it first and add other files to it, or take its "
            f"decisions with Screeners > Bring back in Triage."
        )
    records: list[Record] = []
    name, problems, source = path.name, [], InputFile(path, progress)
    for line, found in _entries(source, columns):
        if isinstance(found, str):
            problems.append(Problem(line, found))
        elif found.title or found.abstract:
            records.append(found)
        elif _is_record(found):
            records.append(found)
            problems.append(Problem(line, f"{READ_BUT} it has no title and no abstract."))
        else:
            problems.append(Problem(line, "It has no title and no abstract."))
        limits.check_record_count(name, len(records) or len(problems))
    if not any(record.title or record.abstract for record in records):
        cause = f" Line {problems[0].line}: {problems[0].reason}" if problems else ""
        raise KldError(
            f"{path.name} holds no record with a title or an abstract.{cause} Export it again with both."
        )
    return Imported(
        path.name, records[0].format, records, (*source.problems, *problems), str(path.absolute())
    )


def _is_record(textless: Record) -> bool:
    """Tells a record without text from a total, and from a remark in a table's first column."""
    if textless.values and _TOTAL.fullmatch(textless.values[0]):
        return False
    return bool(
        textless.doi
        or textless.pmid
        or (textless.authors and textless.year)
        or _ID.fullmatch(textless.id)
        or _WORD.fullmatch(textless.category)
        or any(map(_WORD.search, textless.values[1:]))
    )


def _entries(source: InputFile, columns: Mapping[str, str] | None) -> Entries:
    if spreadsheet.recognises(source):
        return spreadsheet.read(source, columns)
    if marc.is_binary(source):
        return marc.read_binary(source)
    if not source.head:
        raise KldError(f"{source.name} is empty. Export the records again, or choose another file.")
    for format in _TEXT_FORMATS:
        if format.recognises(source):
            entries: Entries = format.read(source)
            return entries
    if delimited.recognises(source):
        return delimited.read(source, columns)
    if source.ending in _NOT_PLAIN_TEXT or source.head.startswith("<?xml"):
        raise KldError(
            f"{source.name} holds no records in a format that kldgui reads. "
            "Export the records again, as RIS or CSV."
        )
    return plain.read(source)


def _read_folder(folder: Path, columns: Mapping[str, str] | None, progress: Progress) -> Imported:
    name = folder.resolve().name
    files = []
    for path in folder.rglob("*"):
        progress(0)
        inside = path.relative_to(folder)
        hidden = any(part.startswith(".") for part in inside.parts) or path.name.lower() in _SYSTEM_FILES
        if not hidden and path.is_file():
            files.append(inside.parts)
            limits.check_record_count(name, len(files))
    records: list[Record] = []
    problems = []
    for number, parts in enumerate(sorted(files)):
        place, category = "/".join(parts), parts[0] if len(parts) > 1 else ""
        share = progress.part(number / len(files), (number + 1) / len(files))
        try:
            imported = read_file(folder.joinpath(*parts), columns, share)
        except KldError as error:
            problems.append(Problem(1, f"{error} ({place})"))
            continue
        problems += [Problem(line, f"{reason} ({place})") for line, reason in imported.problems]
        records += [
            record._replace(
                id=place if record.format == "text" else record.id, category=record.category or category
            )
            for record in imported.records
        ]
        limits.check_record_count(name, len(records))
    if not records:
        cause = f" {problems[0].reason}" if problems else ""
        raise KldError(
            f"The folder {name} has no text files to read. Put one .txt file in it for each text.{cause}"
        )
    return Imported(name, "folder", records, tuple(problems), str(path.absolute()))
