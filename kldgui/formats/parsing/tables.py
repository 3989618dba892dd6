"""Rows of cells to records, for text tables and spreadsheets alike."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeAlias

from kldgui.formats.columns import (
    COLUMNS,
    FIELDS,
    choose_columns,
    count_words,
    is_web_of_science,
    match_names,
    name_key,
    typical_words,
)
from kldgui.formats.parsing.unknown import has_repeated_fields, unknown_layout
from kldgui.formats.parsing.values import (
    joined,
    page_range,
    plain_abstract,
    plain_doi,
    plain_pmid,
    plain_year,
    subject_list,
)
from kldgui.formats.record import READ_BUT, Entries, Record

Builder: TypeAlias = Callable[[tuple[str, ...], tuple[str, ...]], Record]
"""From a row's names and values to its record."""
Rows: TypeAlias = Iterator[tuple[int, list[str] | str]]
"""Each row's first line, with its cells or the reason why it is unreadable."""

SAMPLE_ROWS = 100
"""The header is among this many first rows."""
VERBATIM = "kld_verbatim"
"""A column of kldgui's exports. It lists the row's fields that mean just what they say, such as NA."""
_PICKED = [name for name in COLUMNS if name not in ("pages", "subjects")]
_WORDS_OF_A_NAME = 3
_MOST_STRAY_CELLS = 16_384
"""As many as a sheet has columns. Each would be a column of every record in an export."""
MISSING = frozenset(("NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N"))
"""What R, pandas, spreadsheets and databases write in an empty cell. "None" may be a category."""


def named_header(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """How many fields the best header names, and its row. 0, 0 if no row names a title or an abstract."""
    best = (0, 0)
    filled = _usual_filled(rows)
    for index, row in enumerate(rows):
        fields = match_names(row)
        if fields.keys() & {"title", "abstract"} and (len(fields) > 1 or _looks_like_header(row, filled)):
            if len(fields) > best[0]:
                best = (len(fields), index)
        elif best[0] > 1:
            break
    return best


def _filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _usual_filled(rows: Sequence[Sequence[str]]) -> int:
    counts = Counter(filter(None, map(_filled, rows)))
    return max(counts, key=lambda count: (counts[count], count), default=0)


def _looks_like_header(row: Sequence[str], filled: int) -> bool:
    names = [cell for cell in row if cell.strip()]
    return (
        len(names) >= min(filled, 2 + filled // 2)
        and all(count_words(name) <= _WORDS_OF_A_NAME + len(names) // 3 for name in names)
        and any(map(count_words, names))
    )


def _find_header(rows: Sequence[Sequence[str]]) -> tuple[Sequence[str], int]:
    """The header's cells, none if the table has no header, and the row at which the records start."""
    fields, index = named_header(rows)
    if not fields:
        filled = _usual_filled(rows)
        index = next(index for index, row in enumerate(rows) if _filled(row) >= min(filled, 2 + filled // 2))
        if not _looks_like_header(rows[index], filled) or rows[index][0].strip().isdigit():
            return [], index
    return rows[index], index + 1


def read_table(
    path: Path, format: str, rows: Rows, chosen: Mapping[str, str] | None, separator: str = ""
) -> Entries:
    """The records under the table's header. `chosen` is the user's mapping of fields to columns."""
    rows = (row for row in rows if any(map(str.strip, row[1])))
    first = list(islice(rows, SAMPLE_ROWS))
    readable = [(line, cells) for line, cells in first if isinstance(cells, list)]
    if not readable:
        yield from ((line, str(reason)) for line, reason in first)
        return
    if named_header([cells for _, cells in readable])[0] < 2 and has_repeated_fields(
        cells[0] for _, cells in readable
    ):
        raise unknown_layout(path.name)
    header, start = _find_header([cells for _, cells in readable])
    above = readable[start - 1][0] if start else 0
    sample = [cells for _, cells in readable[start:]]
    if _starts_with_row_names(header, sample):
        header = ["", *header]
    widths = sorted(_used_width(row) for row in sample if not _runs_on(row, len(header), separator)) or [0]
    # Some databases write more cells in every row than they name.
    width = max(_used_width(header), widths[len(widths) // 2])
    names = _names(header, width)
    columns = choose_columns(path, names, [(row + [""] * width)[:width] for row in sample], chosen)
    if format == "tsv" and is_web_of_science(names):
        format = "wos-tab"
    build = record_builder(format, columns)
    if any(name.startswith("kld_") for name in names):
        build = _export_builder(build, columns, names)
    text_is_last = width - 1 in columns.get("abstract", columns.get("title", []))
    for line, cells in chain(first, rows):
        if line <= above:
            continue
        if isinstance(cells, str):
            yield line, cells
        elif cells == header or cells == ["```"]:
            continue
        elif len(cells) == width:
            yield line, build(names, tuple(cells))
        elif (used := _used_width(cells)) <= width:
            yield line, build(names, (*cells[:width], *[""] * (width - len(cells))))
        elif text_is_last and _runs_on(cells, width, separator):
            yield line, build(names, (*cells[: width - 1], separator.join(cells[width - 1 : used])))
        elif used > width + _MOST_STRAY_CELLS:
            yield line, f"It has {used:,} cells under {width} columns."
        else:
            yield line, build(_names(header, used), tuple(cells[:used]))
            yield line, f"{READ_BUT} it has {used} cells under {width} columns. Check that none has slipped."


def _starts_with_row_names(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether each row has a number before the cells that the header names, as R writes a table."""
    named = match_names(header)
    texts = named.get("title", []) + named.get("abstract", [])
    if not texts or not all(len(row) == len(header) + 1 and row[0].isdigit() for row in rows):
        return False
    named_text, beside = (typical_words([row[min(texts) + shift] for row in rows]) for shift in (0, 1))
    return named_text <= 1 < beside


def _runs_on(cells: Sequence[str], width: int, separator: str) -> bool:
    """Whether the cells past this width come from the commas of a text that lacks its quotation marks."""
    return bool(separator) and 0 < width < len(cells) and cells[width].startswith(" ")


def _given(cell: str) -> str:
    cell = cell.strip()
    return "" if cell in MISSING else cell


def _used_width(cells: Sequence[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)


def _names(header: Sequence[str], width: int) -> tuple[str, ...]:
    """A name of its own for each of `width` columns."""
    names: dict[str, None] = {}
    for number, cell in enumerate([*header, *[""] * width][:width], 1):
        name = cell.strip() or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return tuple(names)


def preview_record(header: tuple[str, ...], cells: tuple[str, ...], chosen: Mapping[str, str]) -> Record:
    """The record that a row gives if each field is in the column chosen for it, or else is empty."""
    columns = {field: [header.index(name)] for field, name in chosen.items() if name}
    return record_builder("", columns)(header, cells)


def _export_builder(build: Builder, columns: Mapping[str, Sequence[int]], header: Sequence[str]) -> Builder:
    """For kldgui's own tables. R and pandas, on saving one again, mark its empty kld_ cells as missing."""
    own = [at for at, name in enumerate(header) if name.startswith("kld_")]
    listing = header.index(VERBATIM) if VERBATIM in header else None

    def build_own(names: tuple[str, ...], values: tuple[str, ...]) -> Record:
        verbatim = [] if listing is None else values[listing].split("; ")
        if empty := {at for at in own if values[at] in MISSING and names[at] not in verbatim}:
            values = tuple("" if at in empty else value for at, value in enumerate(values))
        record = build(names, values)
        meant: dict[str, Any] = {
            field: values[columns[field][0]].strip()
            for field in verbatim
            if field in FIELDS and field in columns
        }
        return record._replace(**meant) if meant else record

    return build_own


def record_builder(format: str, columns: Mapping[str, Sequence[int]]) -> Builder:
    """Of several columns for the title or the abstract, as a merged table has, the first filled counts."""
    if "pages" in columns:
        columns = {**columns, "first page": columns["pages"], "last page": [-1], "article number": [-1]}
    pick = itemgetter(*(columns[field][0] if field in columns else -1 for field in _PICKED))
    more_titles, more_abstracts = (columns.get(field, [])[1:] for field in ("title", "abstract"))
    subject_columns = columns.get("subjects", [])

    def build(names: tuple[str, ...], values: tuple[str, ...]) -> Record:
        cells = [*map(str.strip, pick((*values, "")))]
        if not MISSING.isdisjoint(cells):
            cells = [*map(_given, cells)]
        id, title, abstract, authors, year, doi, pmid, category, keywords = cells[:9]
        journal, volume, issue, kind, first, last, number = cells[9:]
        abstract = plain_abstract(abstract)
        for column in more_titles:
            title = title or _given(values[column])
        for column in more_abstracts:
            abstract = abstract or plain_abstract(values[column])
        if "|" in authors and _has_bars(names[columns["authors"][0]]):
            authors = authors.replace("|", "; ")
        if "|" in keywords and _has_bars(names[columns["keywords"][0]]):
            keywords = keywords.replace("|", "; ")
        year, doi, pmid = year and plain_year(year), doi and plain_doi(doi), pmid and plain_pmid(pmid)
        pages = page_range(first, last) if first else number
        subjects = _subjects([(names[at], values[at]) for at in subject_columns]) if subject_columns else ""
        return Record(
            id, title, abstract, authors, year, doi, pmid, category, keywords, format, names, values, "",
            journal, volume, issue, pages, kind, subjects,
        )  # fmt: skip

    return build


def _has_bars(name: str) -> bool:
    """OpenAlex parts the items of a list by bars."""
    return name_key(name).endswith(("displayname", "rawauthorname"))


def _subjects(cells: Sequence[tuple[str, str]]) -> str:
    """The headings in these named cells."""
    headings = []
    for name, cell in cells:
        name = name.casefold()
        if "emtree" in name:
            items = re.split(", |;", re.sub(r" \([a-z ,]+\)", "", _given(cell)))
        else:
            items = re.split("[;\n]" if ";" in cell else "[|\n]", _given(cell))
        headings += subject_list(items, qualified="mesh" in name or name == "mh").split("; ")
    return joined(headings)


def with_details(record: Record) -> Record:
    """The record of a table, with the journal and the later fields that its cells give."""
    return record.with_details_of(named_builder("", record.names)(record.names, record.values))


@lru_cache(maxsize=1024)
def named_builder(format: str, names: tuple[str, ...]) -> Builder:
    """For fields that are known by their names alone."""
    return record_builder(format, match_names(names))
