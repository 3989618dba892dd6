"""The sources' own example: four categories of the Brown corpus, as records."""

import re
import zipfile
from typing import Any

from kldgui.errors import MissingData
from kldgui.formats.reading import Imported
from kldgui.formats.record import Record
from kldgui.progress import SILENT, Progress

BROWN = "brown"
"""The name of nltk's package, and the format of its records."""
CATEGORIES = ("news", "editorial", "reviews", "hobbies")

_TAG = re.compile(r"/[^/\s]*(?!\S)")
_DOUBLED = re.compile(r"([;:?!]) \1")
_NEEDLESS_SPACE = re.compile(r" (?=[.,;:?!)”])|(?<=[(“]) ")


def read_brown(progress: Progress = SILENT) -> Imported:
    """Each text is one record, without its word-class tags. Raises `MissingData` if nltk has no corpus."""
    progress = progress.part(0, 1, "Reading the Brown corpus")
    progress(0)
    try:
        root = _root()
        listed = [line.split() for line in _read(root, "cats.txt").splitlines() if line.strip()]
        wanted = [(name, category) for name, category in listed if category in CATEGORIES]
        records = [
            Record(name, abstract=untagged(_read(root, name)), category=category, format=BROWN)
            for name, category in progress.over(wanted)
        ]
    except (LookupError, OSError, ValueError, zipfile.BadZipFile) as error:
        # Downloading is the remedy for a damaged copy too.
        raise MissingData(BROWN) from error
    return Imported("Brown", BROWN, records, ())


def untagged(text: str) -> str:
    """Running text from word/tag pairs, one paragraph a line."""
    paragraphs = (" ".join(_TAG.sub("", part).split()) for part in text.split("\n\n\n"))
    quoted = "\n".join(filter(None, paragraphs)).replace("``", "“").replace("''", "”")
    return _NEEDLESS_SPACE.sub("", _DOUBLED.sub(r"\1", quoted))


def _root() -> Any:
    from nltk.data import find

    try:
        return find("corpora/brown")
    except LookupError:
        return find("corpora/brown.zip/brown/")


def _read(root: Any, name: str) -> str:
    with root.join(name).open() as file:
        text: str = file.read().decode("ascii")
    return text
