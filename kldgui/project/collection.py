"""Stages that say what is analysed: the records' ids, the rows without duplicates, and their categories."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from kldgui.engine.arrays import Ints
from kldgui.engine.duplicates import find_duplicates
from kldgui.formats.record import Record
from kldgui.project.analysis import Analysis, stage
from kldgui.project.state import Decision


@dataclass(frozen=True, eq=False)
class Collection:
    """The engine works on rows: one for each record and all its duplicates."""

    records: tuple[Record, ...]
    record_of: Ints
    """(rows,) the copy that is kept."""
    row_of: Ints
    """(records,) duplicates share their row."""

    def __len__(self) -> int:
        return len(self.record_of)

    def record(self, row: int) -> Record:
        return self.records[int(self.record_of[row])]

    def rows(self, records: Ints) -> Ints:
        """The distinct rows of these records, rising. Records that the collection lacks are left out."""
        wanted = np.zeros(len(self), bool)
        wanted[self.row_of[records[records < len(self.records)]]] = True
        return np.flatnonzero(wanted)

    def copies(self, rows: Any) -> Ints:
        """Every record behind these rows, duplicates included."""
        wanted = np.zeros(len(self), bool)
        wanted[rows] = True
        return np.flatnonzero(wanted[self.row_of])

    def spread(self, values: list[str]) -> list[str]:
        """One value a row becomes one value a record."""
        return [values[row] for row in self.row_of.tolist()]


@dataclass(frozen=True, eq=False)
class Categories:
    names: tuple[str, ...]
    """In alphabetical order."""
    classes: Ints
    """(rows,) each row's place in `names`; −1 where it has no category."""


@stage()
def record_ids(analysis: Analysis) -> list[str]:
    """Each record's own id, else its running number. One that an earlier record has gets -2, -3 and so on."""
    repeats: dict[str, int] = {}
    ids = []
    for number, record in enumerate(analysis.state.records, 1):
        wanted = given = record.id or str(number)
        while given in repeats:
            repeats[wanted] += 1
            given = f"{wanted}-{repeats[wanted]}"
        repeats[given] = 1
        ids.append(given)
    return ids


@stage("Finding duplicates")
def copies_kept(analysis: Analysis, separated: tuple[int, ...]) -> Ints:
    """(records,) the copy that is kept of each, if these records stand alone."""
    records = analysis.state.records
    return find_duplicates(
        [record.title for record in records],
        [record.abstract for record in records],
        [record.doi for record in records],
        [record.pmid for record in records],
        [record.year for record in records],
        separated,
        analysis.progress,
    )


@stage()
def collection(analysis: Analysis) -> Collection:
    kept = copies_kept(analysis, tuple(analysis.state.separated))
    return Collection(analysis.state.records, *np.unique(np.asarray(kept, np.int64), return_inverse=True))


@stage()
def decisions(analysis: Analysis) -> Mapping[int, Decision]:
    """The decision on each row that has one: the latest on any of its copies."""
    row_of = _rows(analysis)
    by_row: dict[int, Decision] = {}
    for record, decision in analysis.state.decisions.items():
        row = row_of[record]
        if row not in by_row or decision.time >= by_row[row].time:
            by_row[row] = decision
    return by_row


@stage()
def _rows(analysis: Analysis) -> list[int]:
    rows: list[int] = collection(analysis).row_of.tolist()
    return rows


@stage()
def imported_categories(analysis: Analysis) -> Categories:
    """The categories that the records came with. A row takes its kept copy's, else a duplicate's."""
    rows = collection(analysis)
    given = {
        row: record.category
        for row, record in zip(_rows(analysis), rows.records, strict=True)
        if record.category
    }
    given |= {row: name for row in given if (name := rows.record(row).category)}
    return _with_categories(Categories((), np.full(len(rows), -1)), given)


@stage()
def categories(analysis: Analysis) -> Categories:
    """Each row's category: the user's, else the imported one. An accepted suggestion is neither."""
    chosen = {
        row: decision.category
        for row, decision in decisions(analysis).items()
        if decision.category and decision.category_by != "accepted"
    }
    return (
        _with_categories(imported_categories(analysis), chosen) if chosen else imported_categories(analysis)
    )


def _with_categories(earlier: Categories, given: Mapping[int, str]) -> Categories:
    """Names that differ only in letter case are one category, spelt as it first was."""
    spellings: dict[str, str] = {}
    for name in dict.fromkeys([*earlier.names, *given.values()]):
        spellings.setdefault(name.casefold(), name)
    places = {key: place for place, key in enumerate(sorted(spellings))}
    classes = np.array([*(places[name.casefold()] for name in earlier.names), -1])[earlier.classes]
    classes[list(given)] = [places[name.casefold()] for name in given.values()]
    used = np.unique(classes[classes >= 0])
    names = [spellings[key] for key in places]
    return Categories(
        tuple(names[place] for place in used), np.where(classes < 0, -1, used.searchsorted(classes))
    )
