"""Writing records and tables, in the format that the file's ending names."""

import io
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from kldgui.errors import KldError
from kldgui.formats.record import Cell, Record
from kldgui.formats.replacing import replacing
from kldgui.formats.writers import delimited, marc, ris, spreadsheet
from kldgui.formats.writers.layout import Layout
from kldgui.progress import SILENT, Progress

TABLE_ENDINGS = (".csv", ".tsv", ".xlsx")
RECORD_ENDINGS = (*TABLE_ENDINGS, ".ris", *marc.ENDINGS)


def check_ending(path: Path | None, endings: Sequence[str] = RECORD_ENDINGS) -> str:
    """The ending that names the format. Call it before long work, to refuse a wrong name at once."""
    if path is None:
        return ".csv"
    # A path that cannot be looked at is explained when it is written.
    with suppress(OSError):
        if path.is_char_device() or path.is_fifo():
            return ".csv"
    if path.suffix.lower() not in endings:
        raise KldError(
            f"Cannot tell which format to write {path.name} in. End its name in {', '.join(endings)}."
        )
    return path.suffix.lower()


def write_records(
    path: Path | None,
    records: Sequence[Record],
    ids: Sequence[str],
    extra: Mapping[str, Sequence[str]],
    progress: Progress = SILENT,
    terms: Sequence[Mapping[str, Sequence[marc.Term]]] = (),
) -> None:
    """Write the records with every original field, and the kld_ columns of `extra`, one value a record.

    Without a path, CSV goes to standard output. `terms` tells MARC more of the subjects and keywords.
    """
    ending = check_ending(path)
    if path and ending in marc.ENDINGS:
        entries = (
            (records[row], ids[row], {name: extra[name][row] for name in extra}, terms[row] if terms else {})
            for row in progress.over(range(len(records)), 20)
        )
        with replacing(path) as temporary, temporary.open("wb") as binary:
            marc.write(binary, entries, ending)
        return
    if ending == ".ris":
        with _text_file(path, newline="\r\n") as file:
            for row in progress.over(range(len(records)), 50):
                marks = {name: column[row] for name, column in extra.items()}
                file.write(ris.entry(records[row], ids[row], marks))
        return
    layout = Layout(records, ids, extra, progress.part(0, 0.3))
    header = layout.header
    rows: Iterable[Sequence[Cell]] = layout.rows()
    if ending == ".xlsx":
        header, rows = spreadsheet.fit(header, layout.rows, progress)
    write_table(path, header, _reporting(rows, len(records), progress.part(0.3, 1)))


def write_table(
    path: Path | None, header: Sequence[str], rows: Iterable[Sequence[Cell]], progress: Progress = SILENT
) -> None:
    """Write the rows as they come. Without a path, CSV goes to standard output."""
    ending = check_ending(path, TABLE_ENDINGS)
    rows = _reporting(rows, len(rows) if isinstance(rows, Sequence) else 0, progress)
    if path and ending == ".xlsx":
        with replacing(path) as temporary:
            spreadsheet.write(temporary, header, rows)
    else:
        with _text_file(path, newline="") as file:
            delimited.write(file, header, rows, "\t" if ending == ".tsv" else ",")


def _reporting(rows: Iterable[Sequence[Cell]], count: int, progress: Progress) -> Iterator[Sequence[Cell]]:
    for done, row in enumerate(rows):
        if count and done % 16 == 0:
            progress(done / count)
        progress.check()
        yield row


@contextmanager
def _text_file(path: Path | None, newline: str) -> Iterator[TextIO]:
    if path is None:
        if sys.stdout is None:
            raise KldError("There is no console to write to. Name a file for the output.")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline=newline)
        try:
            yield sys.stdout
            sys.stdout.flush()
        except BrokenPipeError:
            # The reader has seen enough, which needs no message.
            raise
        except OSError as error:
            raise KldError(
                f"Could not write the output: {error.strerror or error}. Check that its disk has room."
            ) from error
    else:
        with (
            replacing(path) as temporary,
            temporary.open("w", encoding="utf-8", errors="replace", newline=newline) as file,
        ):
            yield file
