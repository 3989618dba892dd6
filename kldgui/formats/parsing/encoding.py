"""Bytes to text. What is UTF-8 stays so, and chardet names the encoding of the rest.

chardet on the whole file, then `ftfy.fix_encoding` on each line, would be shorter. But the guess for a mixed
file is often one that ftfy cannot undo, and narrowing the guesses misreads clean DOS and ISO files.
"""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import filterfalse, islice

from kldgui.errors import KldError
from kldgui.formats import limits
from kldgui.formats.record import READ_BUT, Problem
from kldgui.progress import Progress

_BLOCK = 1 << 16
_SAMPLED_BLOCKS = 32
"""chardet holds the interpreter's lock for as long as it looks, so it sees no more than these."""
_WORD = re.compile(rb"[\x80-\xff][\x40-\xff]*")
_ONLY_SEEMS_UTF8 = re.compile(rb"^%PDF|\x1b\$")
"""A PDF, or ISO 2022."""
_NO_CHANCE = 10
"""So many continuation bytes in a valid line prove it UTF-8."""
_NAMED_LINES = 10


def to_utf8(name: str, data: bytes, progress: Progress) -> tuple[bytes, list[Problem]]:
    """The text without byte-order marks, which joined files have at each seam, and what is in doubt."""
    encoding, blocks = _encoding(name, data, progress), _blocks(data, progress)
    if re.match("utf-16|utf-32|iso-?2022", encoding.lower()):
        blocks = (piece.encode() for piece in codecs.iterdecode(blocks, encoding))
    elif all(is_utf8(block) and codecs.BOM_UTF8 not in block for block in _blocks(data, progress)):
        return data, []
    text, has_utf8, has_other = io.BytesIO(), False, False
    try:
        for block in blocks:
            if is_utf8(block):
                has_utf8 = has_utf8 or not block.isascii()
            elif _is_mostly_utf8(block) or _has_mojibake(block, encoding):
                has_utf8 = has_other = True
                block = _WORD.sub(lambda word: _recoded(word[0], encoding), block)
            else:
                block, has_other = block.decode(encoding).encode(), True
            text.write(block.replace(codecs.BOM_UTF8, b""))
    except UnicodeError as error:
        raise KldError(
            f"{name} is damaged: a part of it is not valid {encoding}. "
            "Export it again, or save it as UTF-8 in a text editor."
        ) from error
    return text.getvalue(), [_mixture(data, encoding, progress)] if has_utf8 and has_other else []


def _encoding(name: str, data: bytes, progress: Progress) -> str:
    sample = data[:_BLOCK]
    # UTF-16 has a NUL in every line end and every space. Fewer are strays.
    if sample[:2] not in (b"\xff\xfe", b"\xfe\xff") and sample.count(0) <= max(1, sample.count(b"\n")):
        others = list(islice(filterfalse(is_utf8, _blocks(data, progress)), _SAMPLED_BLOCKS))
        # chardet would spend 45 ms on the language, and take a few control characters for a binary file.
        if not (others or _ONLY_SEEMS_UTF8.search(sample)):
            return "utf-8"
        sample = (b"".join(map(_without_utf8, others)) or sample).replace(b"\0", b"")
    import chardet

    eras = chardet.EncodingEra
    found = chardet.detect(
        sample,
        max_bytes=max(1, len(sample)),
        prefer_superset=True,
        encoding_era=eras.MODERN_WEB | eras.LEGACY_ISO | eras.LEGACY_MAC | eras.DOS,
        # Formulas and markup in plain text can look like the escapes of these two.
        exclude_encodings=["utf-7", "hz"],
    )["encoding"]
    if found is None:
        raise KldError(
            f"{name} is not a text file or a spreadsheet. "
            "Export the records as RIS, CSV or xlsx, or save the text as a .txt file."
        )
    return found


def _blocks(data: bytes, progress: Progress) -> Iterator[bytes]:
    """Each ends with a line, or within a long line with a word."""
    start = 0
    while start < len(data):
        progress.check()
        least, most = start + _BLOCK, start + 4 * limits.MAX_RECORD_CHARACTERS
        end = data.find(b"\n", least, least + _BLOCK) + 1 or data.find(b" ", least, most) + 1 or most
        yield data[start:end]
        start = end


def is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeError:
        return False
    return True


def _is_mostly_utf8(block: bytes) -> bool:
    sound = block.decode(errors="ignore")
    return len(sound) - len(block.decode("ascii", "ignore")) > len(block) - len(sound.encode())


def _has_mojibake(block: bytes, encoding: str) -> bool:
    """Whether any line is UTF-8. A few letters of another encoding can be so by chance: ftfy judges those."""
    for line in filter(is_utf8, filterfalse(bytes.isascii, block.splitlines())):
        import ftfy

        text, misread = line.decode(), line.decode(encoding, "replace")
        if len(line) - len(text) >= _NO_CHANCE or "\ufffd" in misread or ftfy.fix_encoding(misread) == text:
            return True
    return block.startswith(codecs.BOM_UTF8)


def _without_utf8(block: bytes) -> bytes:
    """Left in, the UTF-8 decides chardet's guess."""
    if _is_mostly_utf8(block):
        return _WORD.sub(lambda word: b"" if is_utf8(word[0]) else word[0], block)
    return b"".join(line for line in block.splitlines(True) if line.isascii() or not is_utf8(line))


def _recoded(word: bytes, encoding: str) -> bytes:
    return word if is_utf8(word) else word.decode(encoding, "replace").encode()


def _mixture(data: bytes, encoding: str, progress: Progress) -> Problem:
    numbers, first = list[int](), 1
    for block in _blocks(data, progress):
        lines = block.splitlines()
        numbers += [number for number, line in enumerate(lines, first) if not is_utf8(line)]
        first += len(lines) - (block[-1] not in b"\r\n")
    numbers = list(dict.fromkeys(numbers))
    more = f" and {len(numbers) - _NAMED_LINES:,} more" if len(numbers) > _NAMED_LINES else ""
    return Problem(
        numbers[0],
        f"{READ_BUT} the file mixes encodings. What is not UTF-8 was taken for {encoding}: check the accents "
        f"on line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_NAMED_LINES]))}{more}.",
    )
