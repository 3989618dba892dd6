"""Writing records and tables, in the format that the file's ending names."""

import io
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from kldgui.errors import KldError
from kldgui.formats import delimited
from kldgui.formats.delimited import Cell
from kldgui.formats.layout import Layout
from kldgui.formats.record import Record
from kldgui.formats.replacing import replacing
from kldgui.progress import SILENT, Progress

TABLE_ENDINGS = (".csv", ".tsv", ".xlsx")
RECORD_ENDINGS = (*TABLE_ENDINGS, ".ris")


def check_ending(path: Path | None, endings: Sequence[str] = RECORD_ENDINGS) -> str:
    """The ending that names the format. Call it before long work, to refuse a wrong name at once."""
    if path is None or path.is_char_device() or path.is_fifo():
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
) -> None:
    """Write the records with every original field, and the kld_ columns of `extra`, one value a record.

    Without a path, CSV goes to standard output.
    """
    check_ending(path)
    layout = Layout(records, ids, extra, progress.part(0, 0.3))
    write_table(path, layout.header, _reporting(layout.rows(), len(records), progress.part(0.3, 1)))


def write_table(
    path: Path | None, header: Sequence[str], rows: Iterable[Sequence[Cell]], progress: Progress = SILENT
) -> None:
    """Write the rows as they come. Without a path, CSV goes to standard output."""
    ending = check_ending(path, TABLE_ENDINGS)
    rows = _reporting(rows, len(rows) if isinstance(rows, Sequence) else 0, progress)
    with _text_file(path) as file:
        delimited.write(file, header, rows, "\t" if ending == ".tsv" else ",")


def _reporting(rows: Iterable[Sequence[Cell]], count: int, progress: Progress) -> Iterator[Sequence[Cell]]:
    for done, row in enumerate(rows):
        if count and done % 16 == 0:
            progress(done / count)
        progress.check()
        yield row


@contextmanager
def _text_file(path: Path | None) -> Iterator[TextIO]:
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
        yield sys.stdout
        sys.stdout.flush()
    else:
        with (
            replacing(path) as temporary,
            temporary.open("w", encoding="utf-8", errors="replace", newline="") as file,
        ):
            yield file
