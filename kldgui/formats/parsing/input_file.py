"""A file's bytes, unpacked, and its text in pieces small enough to keep the window alive."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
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
_GZIP = b"\x1f\x8b"
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_BLOCK = 1 << 22
_NO_CONTENT = b' \t\r\n,;|"'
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


@contextmanager
def opened_zip(source: "InputFile") -> Iterator[zipfile.ZipFile]:
    """The file as a zip archive, which a workbook also is. A failure to unpack it becomes a `KldError`."""
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            # The other methods cannot be unpacked a piece at a time.
            if any(member.compress_type not in _ZIP_METHODS for member in archive.infolist()):
                raise KldError(f"{source.name} is packed by a rare method. Unpack it first.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise KldError(
            f"{source.name} is damaged, or locked by a password. Fetch it again, or save it without one."
        ) from error


class InputFile:
    """One file, or one member of the zip archive at `path`. Going through its text reports progress."""

    def __init__(
        self, path: Path, progress: Progress, member: tuple[zipfile.ZipFile, zipfile.ZipInfo] | None = None
    ) -> None:
        self.path = path
        self.name = member[1].filename.rpartition("/")[2] if member else path.name
        self.ending = Path(self.name.lower().removesuffix(".gz")).suffix
        self.progress = progress
        self.problems: list[Problem] = []
        """Doubts about the encoding, once the text has been asked for."""
        progress(0)
        if member:
            archive, entry = member
            with archive.open(entry) as packed:
                assert isinstance(packed, zipfile.ZipExtFile)
                share = entry.compress_size / max(1, entry.file_size)
                self.data = self._take(packed, lambda: int(packed.tell() * share))
            if self.data.startswith(_GZIP):
                with explained(Path(self.name)):
                    self.data = self._gunzip(io.BytesIO(self.data))
            return
        with explained(path):
            limits.check_file_size(self.name, path.stat().st_size)
            with path.open("rb") as file:
                if file.peek(2).startswith(_GZIP):
                    self.data = self._gunzip(file if file.seekable() else io.BytesIO(self._take(file)))
                else:
                    # The size of a pipe shows only on reading it. After a peek, `file.read` would copy
                    # the whole file while it holds the interpreter's lock.
                    self.data = path.read_bytes() if path.is_file() else self._take(file)

    def _blocks(self, file: io.BufferedIOBase, packed: Callable[[], int] | None) -> Iterator[bytes]:
        """`packed` tells how many bytes have been unpacked to give the blocks so far."""
        size, line, line_start = 0, 1, 0
        while block := file.read(_BLOCK):
            size += len(block)
            limits.check_file_size(self.name, size)
            if packed:
                if (end := max(block.rfind(b"\n"), block.rfind(b"\r"))) >= 0:
                    line, line_start = line + block.count(b"\n"), size - len(block) + end
                if size > limits.MAX_PACKING_OF_A_LINE * packed():
                    # A character has at most four bytes.
                    limits.check_record_size(self.name, line, (size - line_start) // 4)
                limits.check_packing(self.name, packed(), size)
            self.progress(0)
            yield block

    def _take(self, file: io.BufferedIOBase, packed: Callable[[], int] | None = None) -> bytes:
        return b"".join(self._blocks(file, packed))

    def _gunzip(self, file: io.BufferedIOBase) -> bytes:
        with gzip.GzipFile(fileobj=file) as unpacked:
            blocks = self._blocks(unpacked, file.tell)
            start = list(islice(blocks, _UNPACKED_ON_TRUST // _BLOCK))
            if not unpacked.peek(1):
                return b"".join(start)
            # Measure a large file before keeping it, so that one past the limit never fills the memory.
            start.clear()
            for _ in blocks:
                pass
            unpacked.seek(0)
            return self._take(unpacked)

    @cached_property
    def _text(self) -> bytes:
        self.data, self.problems = to_utf8(self.name, self.data, self.progress)
        starts = range(0, len(self.data), _BLOCK)
        limits.check_empty_lines(
            self.name,
            max(sum(self.data.count(end, at, at + _BLOCK) for at in starts) for end in (b"\n", b"\r")),
            (len(self.data[at : at + _BLOCK].translate(None, _NO_CONTENT)) for at in starts),
        )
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
