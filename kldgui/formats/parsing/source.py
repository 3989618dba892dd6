"""A file's bytes, unpacked, and its text in pieces small enough to keep the window alive."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar, cast

from kldgui.errors import KldError
from kldgui.formats import limits
from kldgui.progress import Progress

T = TypeVar("T")

PIECE = 1 << 16
"""The characters in the head of a file, and in each piece of its text."""
_BLOCK = 1 << 22
_UNPACKED_ON_TRUST = 1 << 28


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure to find, open or unpack this path into a `KldError`."""
    try:
        yield
    except FileNotFoundError:
        raise KldError(f"There is no file {path}. Check its name and its folder.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise KldError(f"{path.name} is a damaged or incomplete gzip file. Fetch it again.") from None
    except OSError as error:
        raise KldError(
            f"Could not read {path}: {error.strerror or error}. "
            "Check that you may read it and that no other program has locked it."
        ) from error


class Source:
    """One file to read. Going through its text reports the progress."""

    def __init__(self, path: Path, progress: Progress) -> None:
        self.path = path
        self.name = path.name
        self.ending = Path(path.name.lower().removesuffix(".gz")).suffix
        self.progress = progress
        progress(0)
        with explained(path):
            limits.check_file_size(self.name, path.stat().st_size)
            with path.open("rb") as file:
                if file.peek(2)[:2] == b"\x1f\x8b":
                    self.data = self._gunzip(file)
                else:
                    # The size of a pipe shows only on reading it.
                    self.data = file.read() if path.is_file() else self._take(file)

    def _blocks(self, file: io.BufferedIOBase) -> Iterator[bytes]:
        size = 0
        while block := file.read(_BLOCK):
            size += len(block)
            limits.check_file_size(self.name, size)
            self.progress(0)
            yield block

    def _take(self, file: io.BufferedIOBase) -> bytes:
        return b"".join(self._blocks(file))

    def _gunzip(self, file: io.BufferedReader) -> bytes:
        with gzip.GzipFile(fileobj=file) as unpacked:
            start = list(islice(self._blocks(unpacked), _UNPACKED_ON_TRUST // _BLOCK))
            if not unpacked.peek(1):
                return b"".join(start)
            # Measure a large file before keeping it, so that one past the limit never fills the memory.
            start.clear()
            for _ in self._blocks(unpacked):
                limits.check_file_size(self.name, unpacked.tell())
            unpacked.seek(0)
            return self._take(unpacked)

    @cached_property
    def encoding(self) -> str:
        import chardet

        eras = chardet.EncodingEra
        found = chardet.detect(
            self.data,
            # The first accent may stand anywhere.
            max_bytes=max(1, len(self.data)),
            prefer_superset=True,
            encoding_era=eras.MODERN_WEB | eras.LEGACY_ISO | eras.LEGACY_MAC | eras.DOS,
            # Formulas and markup in plain text can look like the escapes of these two.
            exclude_encodings=["utf-7", "hz"],
        )["encoding"]
        if found is None:
            raise KldError(
                f"{self.name} is not a text file or a spreadsheet. "
                "Export the records as RIS, CSV or xlsx, or save the text as a .txt file."
            )
        return found

    @cached_property
    def head(self) -> str:
        """The start of the text, from its first character that is not blank."""
        return next(filter(None, (piece.lstrip("\ufeff \n\t") for piece in self.pieces())), "")

    def opening(self, sign: str) -> str:
        """The head from the first line that starts with this pattern, if that is among the first few."""
        found = re.match(rf"(?:.{{0,200}}\n){{0,5}}?[ \t]*(?={sign})", self.head)
        return self.head[found.end() :] if found else ""

    def pieces(self) -> Iterator[str]:
        """The text in pieces of any length, with every line end as "\\n"."""
        text = io.TextIOWrapper(io.BytesIO(self.data), self.encoding)
        return self._reporting(text, iter(partial(text.read, PIECE), ""))

    def lines(self, *, keep_ends: bool = False) -> Iterator[str]:
        """The lines. Each ends in "\\n", or with `keep_ends` as it does in the file."""
        return chain.from_iterable(self._runs_of_lines(keep_ends))

    def _runs_of_lines(self, keep_ends: bool) -> Iterator[list[str]]:
        text = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline="" if keep_ends else None)
        lines = iter(partial(text.readline, limits.MAX_RECORD_CHARACTERS + 1), "")
        number = 1
        for run in self._reporting(text, iter(lambda: list(islice(lines, 200)), [])):
            longest = max(run, key=len)
            limits.check_record_size(self.name, number + run.index(longest), len(longest))
            number += len(run)
            yield run

    def _reporting(self, text: io.TextIOWrapper, parts: Iterator[T]) -> Iterator[T]:
        try:
            for part in parts:
                yield part
                self.progress(cast(io.BytesIO, text.buffer).tell() / len(self.data))
        except UnicodeError as error:
            raise KldError(
                f"{self.name} is damaged or mixes encodings: a part of it is not valid {self.encoding}. "
                "Export it again, or save it as UTF-8 in a text editor."
            ) from error
