"""A table with a row for each concept, Annif's TSV without a header, or one heading a line."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from kldgui.errors import KldError
from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.tables import MISSING
from kldgui.formats.thesauri.concept import Concept, broken

Rows = Iterator[tuple[int, list[str]]]

_SEPARATORS = "\t,;|"
_HEADER_AMONG = 10
_LONGEST_HEADING = 300
_URI = re.compile(r"<([^\s<>]+)>|((?:https?://|urn:)\S+)")
_ADDRESS = re.compile(r"^<?(?:https?://|urn:)", re.MULTILINE)
_UNCLOSED = "a quotation mark is not closed, or not doubled"
_COLUMNS = {
    "uri": re.compile("ur[il]|iri|id|identifier"),
    "label": re.compile("(?:pref(?:erred)?)?(?:label|heading|term|descriptor|subject)s?([a-z]{2})?"),
    "others": re.compile("(?:alt(?:ernative)?labels?|synonyms?|entryterms?|usedfor)([a-z]{2})?"),
    "broader": re.compile("broader(?:terms?|uris?)?"),
    "text": re.compile("abstract|title"),
}


def read(source: InputFile) -> Iterator[Concept]:
    start = [(number, line) for number, line in enumerate(islice(source.lines(), 200), 1) if line.strip()]
    for number, line in start[:_HEADER_AMONG]:
        for separator in _SEPARATORS:
            header = _cells(line, separator)
            roles = [_role(name) for name in header]
            named = {role for role, _ in roles if role}
            if "text" in named and len(named) > 1:
                raise KldError(f"{source.name}, line {number}: this is a table of records, not a thesaurus.")
            if "label" in named and sum(map(bool, header)) > 1 and (len(named) > 1 or separator == "\t"):
                return _table(source.name, _rows(source, separator, number), header, roles)
    for number, line in start[:_HEADER_AMONG]:
        for separator in _SEPARATORS:
            if len(cells := _cells(line, separator)) > 1 and any(map(_URI.fullmatch, cells[:2])):
                roles = [("uri", ""), ("label", "")][:: 1 if _URI.fullmatch(cells[0]) else -1]
                return _table(source.name, _rows(source, separator, number - 1), [], roles)
    return _headings(source)


def _role(name: str) -> tuple[str, str]:
    """What a column holds, and in which language."""
    key = re.sub(r"[\W_]", "", name.lower())
    for role, pattern in _COLUMNS.items():
        if found := pattern.fullmatch(key):
            return role, "".join(found.groups(""))
    return "", ""


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, strict=True, skipinitialspace=True), [])
    except csv.Error:
        cells = line.split(separator)
    return [cell.strip() for cell in cells]


def _rows(source: InputFile, separator: str, skipped: int) -> Rows:
    lines: Iterator[str] = islice(source.lines(), skipped, None)
    if separator == "\t":
        lines = (_quoted(line) if '"' in line else line for line in lines)
    reader, number = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True), skipped + 1
    try:
        for cells in reader:
            yield number, [cell.strip() for cell in cells]
            number = skipped + reader.line_num + 1
    except csv.Error as error:
        raise broken(source.name, number, _UNCLOSED) from error


def _quoted(line: str) -> str:
    """TSV is written with and without quoting. A cell such as `"Big" data` shows that this line has none."""
    if not re.search(r'(?:^|\t)"[^"\t]+"(?=[^"\t\r\n])', line):
        return line
    return "\t".join('"{}"'.format(cell.replace('"', '""')) for cell in line.rstrip("\r\n").split("\t"))


def _table(name: str, rows: Rows, header: list[str], roles: Sequence[tuple[str, str]]) -> Iterator[Concept]:
    ordered = sorted(enumerate(roles), key=lambda column: column[1][0] != "label")
    for line, cells in rows:
        if not any(cells) or cells == header or cells[0].startswith("#"):
            continue
        if header and any(cells[len(header) :]):
            raise broken(name, line, f"it has {len(cells)} cells under {len(header)} columns")
        uri, broader, labels = "", [], dict[str, list[str]]()
        for column, (role, language) in ordered:
            if column >= len(cells) or not (cell := cells[column]):
                continue
            # R writes NA for an empty cell. Only a table's one label cannot be missing.
            if cell in MISSING and (role, language) != ("label", ""):
                continue
            if role == "label":
                labels.setdefault(language, []).append(_heading(name, line, cell))
            elif role == "others" and labels:
                labels.get(language, next(iter(labels.values()))).extend(cell.split("|"))
            elif role == "uri":
                uri = uri if ":" in uri else cell.strip("<>")
            elif role == "broader":
                broader = [one.strip(" <>") for one in cell.split("|")]
        if not labels:
            raise broken(name, line, "it has no label")
        if not header and ":" not in uri:
            raise broken(name, line, "it has no URI where the lines before it do")
        yield Concept(uri, labels, broader)


def _headings(source: InputFile) -> Iterator[Concept]:
    """A comma is part of a heading: "Hospitals, Rural"."""
    first = True
    for number, line in enumerate(source.lines(), 1):
        line = line.strip().strip(",;")
        cells = _cells(line, "\t") if '"' in line or "\t" in line else [line.strip()]
        if not any(cells) or cells[0].startswith("#"):
            continue
        if len(cells) > 1 or _URI.fullmatch(cells[0]) or _ADDRESS.match(cells[0]):
            cause = "this is not one heading. A table needs a header that names its columns uri and label"
            raise broken(source.name, number, cause)
        if not (first and _role(cells[0]) == ("label", "")):
            yield Concept("", {"": [_heading(source.name, number, cells[0])]})
        first = False


def _heading(name: str, line: int, text: str) -> str:
    if "\n" in text and _ADDRESS.search(text):
        raise broken(name, line, _UNCLOSED)
    if len(text) > _LONGEST_HEADING:
        raise broken(
            name, line, f"this is too long for a heading, which has at most {_LONGEST_HEADING} characters"
        )
    return text
