"""A moving window on a file's text, for formats whose records are not made of lines."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from kldgui.formats import limits
from kldgui.formats.parsing.input_file import InputFile

_LONGEST_MATCH = 1000


class Scanner:
    """`text[start:]` is the part read so far that is still needed, and it begins on `line`.

    The file is seen between two line ends, so that its first and last lines are like any other.
    """

    def __init__(self, source: InputFile) -> None:
        self._name = source.name
        self._pieces = chain(source.pieces(), "\n")
        self.text = "\n"
        self.start = 0
        self.line = 0

    def advance(self, position: int) -> None:
        """Let go of the text before this position."""
        limits.check_record_size(self._name, self.line, position - self.start)
        self.line += self.text.count("\n", self.start, position)
        self.start = position

    def grow(self) -> bool:
        """Read on, which moves all positions. False at the end of the file."""
        kept = self.text[self.start :]
        limits.check_record_size(self._name, self.line, len(kept))
        # Doubling keeps the copying linear for a long record.
        pieces, wanted = [], len(kept)
        for piece in self._pieces:
            pieces.append(piece)
            wanted -= len(piece)
            if wanted < 0:
                break
        self.text, self.start = "".join([kept, *pieces]), 0
        return bool(pieces)

    def search(self, pattern: re.Pattern[str], offset: int = 0, *, keep: bool = True) -> re.Match[str] | None:
        """The next match of a short pattern from `offset` characters past the start, reading on as needed.

        Unless `keep`, the start moves to the match.
        """
        while not (found := pattern.search(self.text, self.start + offset)):
            offset = max(offset, len(self.text) - self.start - _LONGEST_MATCH)
            if not keep:
                self.advance(self.start + offset)
                offset = 0
            if not self.grow():
                return None
        if not keep:
            self.advance(found.start())
        return found


def blocks(source: InputFile, starts: Callable[[str], Iterable[int]]) -> Iterator[tuple[int, str]]:
    """The file cut wherever a record starts: each part's first line and its text. None is blank.

    `starts` gives the places in a text that begins with a line end, and then with the file or a record.
    """
    scanner, more = Scanner(source), True
    while more:
        more = scanner.grow()
        for end in chain(starts(scanner.text), () if more else [len(scanner.text) + 1]):
            text = scanner.text[scanner.start : end - 1]
            if body := text.strip():
                yield scanner.line + text.count("\n", 0, text.index(body[0])), body
            scanner.advance(max(scanner.start, end - 1))
