"""The text of an XML thesaurus, refused where it is not well-formed."""

from collections.abc import Iterator
from xml.parsers import expat

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.thesauri.concept import broken


def checked_pieces(source: InputFile) -> Iterator[str]:
    """expat fetches nothing, and refuses entities that swell the text."""
    parser, skipped = expat.ParserCreate(), 0
    try:
        for number, piece in enumerate(source.pieces()):
            # Nothing may stand before the declaration.
            text = piece if number else piece.lstrip()
            skipped += piece.count("\n", 0, len(piece) - len(text))
            parser.Parse(text)
            yield piece
        parser.Parse("", True)
    except expat.ExpatError as error:
        cause = f"its XML is broken or cut short ({expat.ErrorString(error.code)})"
        raise broken(source.name, skipped + error.lineno, cause) from error
