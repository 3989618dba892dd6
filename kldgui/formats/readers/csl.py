"""CSL-JSON, databases' answers, and any JSON whose objects name their fields as a table's header does."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from kldgui.formats.columns import match_names
from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.scanner import Scanner
from kldgui.formats.parsing.tables import named_builder
from kldgui.formats.readers.databases import flattened
from kldgui.formats.record import Entries, Record, names_and_values

_START = r'(?:\[\s*)?\{\s*"[^"]+"\s*:|\[\s*\]\s*$'
_LIST_OF_ITEMS = re.compile(
    r'\{(?:(?!"(?i:title|abstract|text|doi)").)*?"(items|references|records|results?|data)"\s*:\s*\[(?=\s*\{)',
    re.DOTALL,
)
_OBJECT_OR_END = re.compile(r"[{\]]")
_OBJECT = re.compile(r"\{")
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_LONGEST_TOKEN = 20
_FEW = 8
"""An object with more members, and a title, is a work."""
# Numbers stay as they are written, since an id such as 2602.14770 is no quantity.
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)


def recognises(source: InputFile) -> bool:
    return bool(source.opening(_START))


def read(source: InputFile) -> Entries:
    """The objects of an array, of an array under a name such as "items", or of JSON Lines.

    Each goes to `json` alone, because a streaming parser such as ijson stops for good at the first error.
    """
    scanner = Scanner(source)
    wrapper = _LIST_OF_ITEMS.match(source.opening(_START))
    if not wrapper:
        yield from _objects(scanner, _OBJECT)
        return
    # The pages of one answer are often joined in one file.
    opening = re.compile(rf'"{wrapper[1]}"\s*:\s*\[')
    while scanner.search(opening, keep=False):
        yield from _objects(scanner, _OBJECT_OR_END)


def _objects(scanner: Scanner, sign: re.Pattern[str]) -> Entries:
    while (found := scanner.search(sign, keep=False)) and found[0] == "{":
        line = scanner.line
        try:
            item, end = _decode(scanner)
            records = list(map(_record, _works(item) or [item]))
        except (json.JSONDecodeError, RecursionError) as error:
            cause = error.msg.removesuffix(" at") if isinstance(error, ValueError) else "nested too deeply"
            yield line, f"Its JSON is broken: {cause.lower()}."
            if not _skip_object(scanner):
                return
        else:
            scanner.advance(end)
            yield from ((line, record) for record in records)


def _works(value: Any) -> list[dict[str, Any]]:
    """The objects that describe a work, however they are wrapped."""
    if isinstance(value, list):
        return [work for member in value for work in _works(member)]
    if not isinstance(value, dict):
        return []
    if (named := _fields_named(tuple(value))) and (rows := _transposed(value)):
        return rows
    if named - {"title"}:
        return [value]
    # A list of works may have a title, and the query beside it may name one.
    listed = _works([member for member in value.values() if isinstance(member, list)])
    if named:
        return (
            listed
            if any("title" in _fields_named(tuple(work)) for work in listed) and len(value) < _FEW
            else [value]
        )
    return listed or _works(list(value.values()))


@lru_cache(maxsize=1024)
def _fields_named(names: tuple[str, ...]) -> set[str]:
    return match_names(names).keys() & {"title", "abstract", "doi", "pmid", "authors"}


def _transposed(table: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of an object whose members are columns, as pandas writes them."""
    columns: list[list[Any]] = []
    for column in table.values():
        if isinstance(column, dict) and all(map(str.isdigit, column)):
            column = list(column.values())
        if not isinstance(column, list) or len(column) < 2 or (columns and len(column) != len(columns[0])):
            return []
        columns.append(column)
    return [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]


def _decode(scanner: Scanner) -> tuple[dict[str, Any], int]:
    """The object at the start, and its end."""
    while True:
        try:
            return _DECODER.raw_decode(scanner.text, scanner.start)
        except json.JSONDecodeError as error:
            cut_off = error.msg.startswith("Unterminated") or error.pos > len(scanner.text) - _LONGEST_TOKEN
            if not (cut_off and scanner.grow()):
                raise


def _skip_object(scanner: Scanner) -> bool:
    """Move to the next object that starts with the same name as this one. False if there is none."""
    name = re.compile(r'\{\s*("[^"\n]{0,40}")').match(scanner.text, scanner.start)
    return bool(name and scanner.search(re.compile(rf"\{{\s*{re.escape(name[1])}"), 1, keep=False))


def _record(item: dict[str, Any]) -> Record:
    format, flat = flattened(item)
    names, values = names_and_values((_whole(name), _whole(_text(value))) for name, value in flat.items())
    return named_builder(format, names)(names, values)


def _whole(text: str) -> str:
    """An escape can name half of a character, which no file can hold."""
    return text if text.isascii() else _HALF_A_CHARACTER.sub("\ufffd", text)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(filter(None, map(_text, value)))
    if isinstance(value, dict):
        return ", ".join(filter(None, _parts(value)))
    return "" if value is None else str(value)


def _parts(value: dict[str, Any]) -> Iterator[str]:
    """A name or a date as people write it, then any other members."""
    rest = dict(value)
    yield " ".join(filter(None, (_text(rest.pop(key, None)) for key in ("non-dropping-particle", "family"))))
    yield " ".join(filter(None, (_text(rest.pop(key, None)) for key in ("given", "dropping-particle"))))
    yield _text(rest.pop("date-parts", None)).replace("; ", "-")
    for key in ("suffix", "literal", "raw", "name"):
        yield _text(rest.pop(key, None))
    yield from (f"{key}: {text}" for key, member in rest.items() if (text := _text(member)))
