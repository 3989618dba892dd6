"""A record as it was imported, and what a reader gives."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias


class Record(NamedTuple):
    """The fields that kldgui uses, as plain text ("" where missing), and the original they came from.

    Every field is a string or a tuple of strings, so that a project file can hold it as it is.
    """

    id: str = ""
    """The file's own id."""
    title: str = ""
    abstract: str = ""
    """Whole, with its headings and copyright tail. Empty where the file has only a placeholder."""
    authors: str = ""
    """Joined by "; "."""
    year: str = ""
    doi: str = ""
    """Bare and in lower case, such as 10.1000/xyz."""
    pmid: str = ""
    category: str = ""
    keywords: str = ""
    """The authors' keywords, joined by "; "."""
    format: str = ""
    """The name of the format that it was read from."""
    names: tuple[str, ...] = ()
    """The original fields' names. The records of one table share one tuple."""
    values: tuple[str, ...] = ()
    """The original fields' values, beside their names."""
    raw: str = ""
    """The original lines of a tagged-line record, which then stand in for `names` and `values`."""
    journal: str = ""
    """Or the book or proceedings that it is part of."""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    """Such as 12-19, or an article number."""
    kind: str = ""
    """The kinds of publication in the file's own words, joined by "; ": Journal Article; Review."""
    subjects: str = ""
    """The indexers' subject headings, without qualifiers or marks, joined by "; "."""
    marc: str = ""
    """A MARC record's fields in their order, as JSON: [tag, indicators, [[code, text], ...]] each."""

    def with_details_of(self, other: "Record") -> "Record":
        """This record with the other's journal and all later fields."""
        return Record._make(self[:_FIRST_DETAIL] + other[_FIRST_DETAIL:])


_FIRST_DETAIL = Record._fields.index("journal")

READ_BUT = "Read, but"
"""Starts the reason of a problem whose record was loaded."""


class Problem(NamedTuple):
    """A record that could not be read, or only in part."""

    line: int
    """From 1: the line of a text file, the row of a sheet, or the record's number in a binary MARC file."""
    reason: str

    @property
    def was_read(self) -> bool:
        """Whether the record was loaded all the same."""
        return self.reason.startswith(READ_BUT)


Cell: TypeAlias = str | int | float
"""What a table that is written may hold."""
Entries: TypeAlias = Iterator[tuple[int, Record | str]]
"""What a reader yields: each record's first line, with the record or the reason why it is unreadable."""


def names_and_values(fields: Iterable[tuple[str, str]]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A record's `names` and `values`, with the values of a repeated name joined by "; "."""
    gathered: dict[str, list[str]] = {}
    for name, value in fields:
        if value:
            gathered.setdefault(name, []).append(value)
    return _shared(tuple(gathered)), tuple(map("; ".join, gathered.values()))


@lru_cache(maxsize=4096)
def _shared(names: tuple[str, ...]) -> tuple[str, ...]:
    """The one tuple that stands for all equal ones, which saves memory."""
    return names


def stored(record: Record) -> Callable[..., str]:
    """A function that gives the value of the first of some original fields that the record has."""
    named = dict(zip(record.names, record.values, strict=True))
    return lambda *names: next(filter(None, map(named.get, names)), "")
