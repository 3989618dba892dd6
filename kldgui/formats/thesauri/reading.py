"""Reading a thesaurus, whose format is recognised by its content."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from kldgui.errors import KldError
from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.thesauri import mesh, skos, tables
from kldgui.formats.thesauri.concept import Concept
from kldgui.progress import SILENT, Progress

MAX_CONCEPTS = 1_000_000
_FORMATS = (
    "kldgui reads SKOS (Turtle, RDF/XML), MeSH XML, CSV or TSV with uri and label, and one heading a line."
)
_OTHER = re.compile(r"""<[?!]|<(?!urn:)[\w:]+[\s>]|\{|\[\s*[{"]|TY  - |PMID- |@\w+\{""")
"""How XML, JSON and files of records begin."""


def read_thesaurus(path: Path, progress: Progress = SILENT) -> list[Concept]:
    """Every concept. A file that is empty or broken anywhere raises `KldError`, which names the line."""
    source, concepts = InputFile(path, progress), list[Concept]()
    for uri, labels, broader in _concepts(source):
        if tidied := {language: own for language, given in labels.items() if (own := _tidied(given))}:
            concepts.append(Concept(uri, tidied, broader))
        if len(concepts) > MAX_CONCEPTS:
            raise KldError(
                f"{path.name} has more than {MAX_CONCEPTS:,} concepts, the limit. Load a part of it."
            )
    if not concepts:
        last = max(1, sum(1 for _ in source.lines()))
        raise KldError(f"{path.name} ends at line {last} without any subject that has a label. {_FORMATS}")
    return concepts


def listed_headings(headings: Sequence[str]) -> list[Concept]:
    if not (concepts := [Concept("", {"": [label]}) for label in _tidied(headings)]):
        raise KldError("The thesaurus is empty. Give at least one heading, or the name of a file.")
    return concepts


def _concepts(source: InputFile) -> Iterator[Concept]:
    if source.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise KldError(f"{source.name} is an archive or a workbook. Unpack it, or save it as CSV. {_FORMATS}")
    for format in (mesh, skos):
        if format.recognises(source):
            concepts: Iterator[Concept] = format.read(source)
            return concepts
    if _OTHER.match(source.head):
        raise KldError(f"{source.name}, line 1: this is not the start of a thesaurus. {_FORMATS}")
    return tables.read(source)


def _tidied(labels: Sequence[str]) -> list[str]:
    """Each once, on one line, and without the semicolon that parts subjects in a table."""
    text = unicodedata.normalize("NFC", "\0".join(labels).replace(";", ","))
    return list(dict.fromkeys(filter(None, map(str.strip, " ".join(text.split()).split("\0")))))
