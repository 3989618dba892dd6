"""Reading a file or a folder, whose format is recognised by its content."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kldgui.errors import KldError
from kldgui.formats import limits
from kldgui.formats.columns import AmbiguousColumns, match_names
from kldgui.formats.parsing.input_file import InputFile, explained, opened_zip
from kldgui.formats.readers import bibtex, csl, delimited, marc, medline, plain, refer, ris, spreadsheet, wos
from kldgui.formats.readers.labelled import blocks
from kldgui.formats.readers.xml import atom, dublin_core, endnote, mods, pubmed, rdf
from kldgui.formats.record import READ_BUT, Entries, Problem, Record
from kldgui.progress import SILENT, Progress

PROJECT_ENDING = ".kldgui"

_SYSTEM_FILES = ("desktop.ini", "thumbs.db")
"""Windows leaves these in folders, and hides them by other means than a leading dot."""
_CELL = 8
"""The bytes that a cell takes in memory, even an empty one."""
_ID = re.compile(r"\S*\d\S*")
_WORD = re.compile(r"\w\S*")
_TOTAL = re.compile(r"\W*(?:(?:grand |sub)?totals?|sum|summe|gesamt)\W*", re.IGNORECASE)
_TEXT_FORMATS = (
    *(rdf, pubmed, marc, endnote, mods, atom, dublin_core, csl),
    *(medline, ris, wos, refer, bibtex, blocks),
)
"""Modules with `recognises(source)` and `read(source)`, in the order in which they are asked."""
_NOT_PLAIN_TEXT = (
    ".ris",
    ".nbib",
    ".ciw",
    ".enw",
    ".bib",
    ".xml",
    ".json",
    ".mrc",
    ".rdf",
    ".mrk",
    ".zip",
    ".xlsx",
    ".xls",
    ".ods",
)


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
    """Read every good record of a file, or of a folder or zip archive whose subfolders are the categories.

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
    source = InputFile(path, progress)
    return _read_archive(source, columns) if spreadsheet.is_archive(source) else _read(source, columns)


def _read(source: InputFile, columns: Mapping[str, str] | None) -> Imported:
    records: list[Record] = []
    name, problems, size = source.name, [], 0
    # A workbook is packed, and is measured before it is loaded.
    is_measured = spreadsheet.recognises(source)
    for line, found in _entries(source, columns):
        if not is_measured and not isinstance(found, str):
            size += sum(map(len, found.values)) + _CELL * len(found.values)
            limits.check_repetition(name, size, len(source.data))
        if isinstance(found, str):
            problems.append(Problem(line, found))
        elif _is_total(found):
            problems.append(Problem(line, "It is a total, and no record."))
        elif found.title or found.abstract:
            records.append(found)
        elif _is_record(found):
            records.append(found)
            problems.append(Problem(line, f"{READ_BUT} it has no title and no abstract."))
        else:
            problems.append(Problem(line, "It has no title and no abstract."))
        limits.check_record_count(name, max(len(records), len(problems)))
    if not any(record.title or record.abstract for record in records):
        cause = f" Line {problems[0].line}: {problems[0].reason}" if problems else ""
        raise KldError(
            f"{name} holds no record with a title or an abstract.{cause} Export it again with both."
        )
    return Imported(
        name, records[0].format, records, (*source.problems, *problems), str(source.path.absolute())
    )


def _is_total(row: Record) -> bool:
    """The word stands in the first column, which may be the titles', and there is no other text."""
    if row.abstract or not row.values or not _TOTAL.fullmatch(row.values[0]):
        return False
    others = "".join(row.values[1:])
    return not row.title or (
        any(map(str.isdigit, others))
        and not any(map(str.isalpha, others))
        and row.title == row.values[0].strip()
    )


def _is_record(textless: Record) -> bool:
    """Tells a record without text from a remark in a table's first column."""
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
        return marc.read(source)
    if not source.head:
        raise KldError(f"{source.name} is empty. Export the records again, or choose another file.")
    if source.head.startswith("{\\rtf"):
        raise KldError(
            f"{source.name} is rich text (RTF). Export the records as RIS or CSV, or save it as plain text."
        )
    for format in _TEXT_FORMATS:
        if format.recognises(source):
            if delimited.is_surely_table(source):
                break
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


def _is_hidden(parts: Sequence[str]) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in parts) or parts[-1].lower() in _SYSTEM_FILES


def _read_folder(folder: Path, columns: Mapping[str, str] | None, progress: Progress) -> Imported:
    name = folder.resolve().name
    files = []
    for path in folder.rglob("*"):
        progress(0)
        parts = path.relative_to(folder).parts
        if not _is_hidden(parts) and path.is_file():
            files.append(parts)
            limits.check_record_count(name, len(files))
    found = _read_each(
        name, files, lambda parts, share: read_file(folder.joinpath(*parts), columns, share), progress
    )
    records, problems = _gathered(found)
    if not records:
        cause = f" {problems[0].reason}" if problems else ""
        raise KldError(
            f"The folder {name} has no text files to read. Put one .txt file in it for each text.{cause}"
        )
    return Imported(name, "folder", records, problems, str(folder.absolute()))


def _read_archive(source: InputFile, columns: Mapping[str, str] | None) -> Imported:
    """A zip archive is read as the folder that it holds, and the limits for one file hold for all of it."""
    name, size = source.name, 0

    def read(parts: tuple[str, ...], share: Progress) -> Imported:
        nonlocal size
        member = InputFile(source.path, share, (archive, members[parts]))
        size += len(member.data)
        limits.check_file_size(name, size)
        limits.check_packing(name, len(source.data), size)
        if spreadsheet.is_archive(member):
            raise KldError(f"{member.name} is an archive within the archive. Unpack {name} first.")
        return _read(member, columns)

    with opened_zip(source) as archive:
        limits.check_file_size(name, sum(member.file_size for member in archive.infolist()))
        members = {tuple(re.split(r"[/\\]", member.filename)): member for member in archive.infolist()}
        members = {parts: member for parts, member in members.items() if parts[-1] and not _is_hidden(parts)}
        while members and all(len(parts) > 1 and parts[0] == next(iter(members))[0] for parts in members):
            members = {parts[1:]: member for parts, member in members.items()}
        found = _read_each(name, list(members), read, source.progress, stop=limits.PastLimit)
    if any(map(_is_export, found.values())):
        aside = KldError("It is no export, unlike other files in the archive. To read it, add it by itself.")
        found = {
            parts: aside if isinstance(one, Imported) and not _is_export(one) else one
            for parts, one in found.items()
        }
    records, problems = _gathered(found)
    if not records:
        cause = f" {problems[0].reason}" if problems else ""
        questions = (one for one in found.values() if isinstance(one, AmbiguousColumns))
        raise next(questions, KldError(f"{name} holds no file with records.{cause}"))
    return Imported(name, "zip", records, problems, str(source.path.absolute()))


def _is_export(found: Imported | KldError) -> bool:
    """Tells records from the read-me file and the log that some databases pack with them."""
    if isinstance(found, KldError) or found.format == "text":
        return False
    return any(record.title for record in found.records) or "abstract" in match_names(found.records[0].names)


def _read_each(
    name: str,
    files: Sequence[tuple[str, ...]],
    read: Callable[[tuple[str, ...], Progress], Imported],
    progress: Progress,
    stop: type[KldError] | tuple[()] = (),
) -> dict[tuple[str, ...], Imported | KldError]:
    """What each file holds or why it cannot be read, by the parts of its path."""
    found: dict[tuple[str, ...], Imported | KldError] = {}
    count = 0
    for number, parts in enumerate(sorted(files)):
        try:
            found[parts] = imported = read(
                parts, progress.part(number / len(files), (number + 1) / len(files))
            )
            count += len(imported.records)
        except stop:
            raise
        except KldError as error:
            found[parts] = error.with_traceback(None)
        limits.check_record_count(name, count)
    return found


def _gathered(
    found: Mapping[tuple[str, ...], Imported | KldError],
) -> tuple[list[Record], tuple[Problem, ...]]:
    records: list[Record] = []
    problems = []
    for parts, imported in found.items():
        place, category = "/".join(parts), parts[0] if len(parts) > 1 else ""
        if isinstance(imported, KldError):
            problems.append(Problem(1, f"{imported} ({place})"))
            continue
        problems += [Problem(line, f"{reason} ({place})") for line, reason in imported.problems]
        records += [
            record._replace(
                id=place if record.format == "text" else record.id, category=record.category or category
            )
            for record in imported.records
        ]
    return records, tuple(problems)
