"""Stages that say what is analysed: the records' ids, the rows without duplicates, and their categories."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate, groupby, pairwise
from operator import attrgetter
from typing import Any

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.errors import KldError
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.duplicates import copies_kept, copies_with_removed
from kldgui.pipeline.records import corrected_records, is_removed, of_removed_file
from kldgui.project.judgements import Decision, Judged, resolve, work_of

_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0")


@dataclass(frozen=True, eq=False)
class Collection:
    """The engine works on rows: one for each record and all its duplicates."""

    records: tuple[Record, ...]
    """As corrected, the removed ones among them."""
    record_of: Ints
    """(rows,) the copy that is kept."""
    row_of: Ints
    """(records,) duplicates share their row. A removed record has −1."""
    heirs: Mapping[int, int] = field(default_factory=dict)
    """For a removed record that leaves a duplicate behind, that one's row."""

    def __len__(self) -> int:
        return len(self.record_of)

    @property
    def kept(self) -> Ints:
        """(records,) the copy that is kept of each. A removed record has itself."""
        return np.where(self.row_of < 0, np.arange(len(self.records)), self.record_of[self.row_of])

    @property
    def present(self) -> Ints:
        """The records that are not removed."""
        return np.flatnonzero(self.row_of >= 0)

    @property
    def is_duplicate(self) -> Bools:
        """(records,) whether another copy is kept in its place."""
        return np.asarray(self.kept != np.arange(len(self.records)))

    @cached_property
    def counts_for(self) -> Ints:
        """(records,) the row for which whatever was said of each record holds, or −1."""
        row_of = self.row_of.copy()
        row_of[list(self.heirs)] = list(self.heirs.values())
        return row_of

    @cached_property
    def duplicates(self) -> Mapping[int, list[int]]:
        """For each record that has duplicates, all the copies, with itself and the removed ones."""
        row_of = self.counts_for
        shared = np.flatnonzero((np.bincount(row_of + 1)[row_of + 1] > 1) & (row_of >= 0))
        works: dict[int, list[int]] = {}
        for record, row in zip(shared.tolist(), row_of[shared].tolist(), strict=True):
            works.setdefault(row, []).append(record)
        return {record: copies for copies in works.values() for record in copies}

    def record(self, row: int) -> Record:
        return self.records[int(self.record_of[row])]

    def row(self, record: int) -> int:
        """−1 for no record, and for one that the collection lacks."""
        return int(self.row_of[record]) if 0 <= record < len(self.records) else -1

    def work(self, row: int) -> tuple[int, ...]:
        """The record that is kept, then its duplicates."""
        kept = int(self.record_of[row])
        return kept, *(copy for copy in self.duplicates.get(kept, ()) if copy != kept)

    def own_row(self, record: int) -> int:
        """The row of a record that something is asked about."""
        if (row := self.row(record)) < 0:
            raise KldError("This record is removed. Corpus lists it under Removed, where it can be restored.")
        return row

    def rows(self, records: Ints) -> Ints:
        """The distinct rows of these records, rising. Records that the collection lacks are left out."""
        wanted = np.zeros(len(self) + 1, bool)
        wanted[self.row_of[records[records < len(self.records)]]] = True
        return np.flatnonzero(wanted[:-1])

    def rows_meant(self, records: Any) -> Ints:
        """The same for records that were named earlier. A removed one stands for its duplicates."""
        rows = np.unique(self.counts_for[np.asarray(records, np.int64)])
        return rows[rows >= 0]

    def copies(self, rows: Any) -> Ints:
        """Every record behind these rows, duplicates included."""
        wanted = np.zeros(len(self), bool)
        wanted[rows] = True
        return np.flatnonzero(wanted[self.row_of] & (self.row_of >= 0))

    def spread(self, values: list[str]) -> list[str]:
        """One value a row becomes one value a record. A removed record's is empty."""
        return [values[row] if row >= 0 else "" for row in self.row_of.tolist()]


@dataclass(frozen=True, eq=False)
class Categories:
    names: tuple[str, ...]
    """In alphabetical order."""
    classes: Ints
    """(rows,) each row's place in `names`; −1 where it has no category."""


@stage()
def record_ids(analysis: Analysis) -> list[str]:
    """Each record's own id, else its running number. One that is taken gets -2, -3 and so on.

    Among the files that were added together, own ids come first. Files added later change no id.
    A removed file takes neither ids nor numbers from the others.
    """
    records, gone = analysis.state.records, of_removed_file(analysis)
    numbers, is_gone = np.cumsum(~gone).tolist(), gone.tolist()
    rounds = groupby(analysis.state.sources.values(), attrgetter("round"))
    ends = accumulate(sum(source.size for source in files) for _, files in rounds)
    repeats: dict[str, int] = {}
    ids = [""] * len(records)
    for start, stop in pairwise([0, *ends, len(records)]):
        lacking = []
        for place in range(start, stop):
            if is_gone[place]:
                ids[place] = records[place].id
            elif (own := records[place].id) and own not in repeats:
                ids[place], repeats[own] = own, 1
            else:
                lacking.append(place)
        for place in lacking:
            wanted = given = records[place].id or str(numbers[place])
            while given in repeats:
                repeats[wanted] += 1
                given = f"{wanted}-{repeats[wanted]}"
            ids[place], repeats[given] = given, 1
    return ids


def _same_rows(old: Collection, new: Collection) -> bool:
    """As after finding that two records are not the same work."""
    return (
        old.records is new.records
        and old.heirs == new.heirs
        and np.array_equal(old.record_of, new.record_of)
        and np.array_equal(old.row_of, new.row_of)
    )


@stage(same=_same_rows)
def collection(analysis: Analysis) -> Collection:
    removed = is_removed(analysis)
    before = copies_with_removed(analysis) if removed.any() else None
    row_of = np.full(len(removed), -1)
    record_of, row_of[~removed] = np.unique(copies_kept(analysis)[~removed], return_inverse=True)
    heirs = {}
    if before is not None:
        left = dict(zip(before[~removed][::-1].tolist(), row_of[~removed][::-1].tolist(), strict=True))
        works = zip(np.flatnonzero(removed).tolist(), before[removed].tolist(), strict=True)
        heirs = {record: left[work] for record, work in works if work in left}
    return Collection(corrected_records(analysis), record_of, row_of, heirs)


@stage()
def decisions(analysis: Analysis) -> Mapping[int, Decision]:
    """What the judgements come to, for each row that has any."""
    rows, judgements = collection(analysis), analysis.state.judgements
    row_of, copies = rows.counts_for.tolist(), rows.duplicates
    by_row: dict[int, Decision] = {}
    shared = []
    for record, judged in judgements.items():
        if (row := row_of[record]) in by_row:
            shared.append(record)
        by_row[row] = judged.decision
    by_row.pop(-1, None)
    for record in shared:
        if row_of[record] >= 0:
            by_row[row_of[record]] = _resolved(tuple(work_of(judgements, copies[record]).items()))
    return by_row


def parted_since_format_1(analysis: Analysis) -> list[int]:
    """The records that kldgui 0.1 took for duplicates, and whose decision is only that of another work."""
    kept, decided = collection(analysis).record_of, decisions(analysis).items()
    return sorted(int(kept[row]) for row, one in decided if "copied" in (one.by, one.category_by))


@lru_cache(maxsize=2**14)
def _resolved(work: tuple[tuple[int, Judged], ...]) -> Decision:
    """Each key in Triage asks for every decision again."""
    return resolve(dict(work))


@stage()
def imported_categories(analysis: Analysis) -> Categories:
    """The categories that the records came with. A row takes its kept copy's, else a duplicate's."""
    rows, renamed = collection(analysis), analysis.state.renamed
    names = [renamed.get(record.category, record.category) for record in rows.records]
    given = {row: name for row, name in zip(rows.row_of.tolist(), names, strict=True) if name and row >= 0}
    given |= {row: name for row in given if (name := names[rows.record_of[row]])}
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


def first_spellings(names: Iterable[str]) -> dict[str, str]:
    """For each name, its category as that was first spelt. Bees and bees are one, and so are 1 and 1.0."""
    first: dict[str, str] = {}
    return {name: first.setdefault(_category_key(name), name) for name in dict.fromkeys(names)}


def _category_key(name: str) -> str:
    whole = _WHOLE_NUMBER.fullmatch(name)
    return whole[1] if whole else unicodedata.normalize("NFC", name.casefold())


def _with_categories(earlier: Categories, given: Mapping[int, str]) -> Categories:
    spelt = first_spellings([*earlier.names, *given.values()])
    names = sorted(set(spelt.values()), key=str.casefold)
    places = {name: place for place, name in enumerate(names)}
    classes = np.array([*(places[spelt[name]] for name in earlier.names), -1])[earlier.classes]
    classes[list(given)] = [places[spelt[name]] for name in given.values()]
    used = np.unique(classes[classes >= 0])
    return Categories(
        tuple(names[place] for place in used), np.where(classes < 0, -1, used.searchsorted(classes))
    )
