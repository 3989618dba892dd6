"""A file's bytes, unpacked, and its text in pieces small enough to keep the window alive."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from kldgui.errors import KldError
from kldgui.formats import limits
from kldgui.formats.parsing.encoding import to_utf8
from kldgui.formats.record import Problem
from kldgui.progress import Progress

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


class InputFile:
    """One file to read. Going through its text reports the progress."""

    def __init__(self, path: Path, progress: Progress) -> None:
        self.path = path
        self.name = path.name
        self.ending = Path(path.name.lower().removesuffix(".gz")).suffix
        self.progress = progress
        self.problems: list[Problem] = []
        """Doubts about the encoding, once the text has been asked for."""
        progress(0)
        with explained(path):
            limits.check_file_size(self.name, path.stat().st_size)
            with path.open("rb") as file:
                if file.peek(2)[:2] == b"\x1f\x8b":
                    self.data = self._gunzip(file)
                else:
                    # The size of a pipe shows only on reading it. After a peek, `file.read` would copy
                    # the whole file while it holds the interpreter's lock.
                    self.data = path.read_bytes() if path.is_file() else self._take(file)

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
    def _text(self) -> bytes:
        self.data, self.problems = to_utf8(self.name, self.data, self.progress)
        return self.data

    @cached_property
    def head(self) -> str:
        """The start of the text, from its first character that is not blank."""
        return next(filter(None, (piece.lstrip(" \n\t") for piece in self.pieces())), "")

    def opening(self, sign: str) -> str:
        """The head from the first line that starts with this pattern, if that is among the first few."""
        found = re.match(rf"(?:.{{0,200}}\n){{0,5}}?[ \t]*(?={sign})", self.head)
        return self.head[found.end() :] if found else ""

    def pieces(self) -> Iterator[str]:
        """The text in pieces of any length, with every line end as "\\n"."""
        text = io.TextIOWrapper(io.BytesIO(self._text), "utf-8")
        while piece := text.read(PIECE):
            yield piece
            self.progress(text.buffer.tell() / len(self._text))

    def lines(self) -> Iterator[str]:
        """The lines, each with the end that it has in the file."""
        text = io.TextIOWrapper(io.BytesIO(self._text), "utf-8", newline="")
        for number, line in enumerate(iter(partial(text.readline, limits.MAX_RECORD_CHARACTERS + 1), ""), 1):
            limits.check_record_size(self.name, number, len(line))
            yield line
            if number % 200 == 0:
                self.progress(text.buffer.tell() / len(self._text))
