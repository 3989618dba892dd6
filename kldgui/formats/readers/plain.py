"""A plain text file, which is one record."""

from kldgui.formats import limits
from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.unknown import check_is_one_text
from kldgui.formats.record import Entries, Record

_LONGEST_TITLE = 250


def read(source: InputFile) -> Entries:
    """A first line that stands alone above an empty one is the title."""
    check_is_one_text(source.name, source.head)
    pieces, size = [], 0
    for piece in source.pieces():
        pieces.append(piece)
        size += len(piece)
        limits.check_record_size(source.name, 1, size)
    text = "".join(pieces).strip()
    first, _, rest = text.partition("\n")
    titled = len(first) <= _LONGEST_TITLE and rest and rest.partition("\n")[0].strip() == ""
    title, abstract = (first.strip(), rest.strip()) if titled else ("", text)
    yield 1, Record(source.name, title, abstract, format="text")
