"""What the Keywords panel shows of an indexer's suggestions. Moving the threshold computes none of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from kldgui.engine.keywords.thresholds import Agreement, Effect
from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import Collection, collection, record_ids
from kldgui.pipeline.indexing import stages
from kldgui.pipeline.indexing.corrections import REJECTED, Corrected
from kldgui.pipeline.indexing.indexer import Indexer, Reason, Scale
from kldgui.presenters.reading import Mark, headline, reading_text
from kldgui.presenters.scopes import Scope, scope_rows
from kldgui.presenters.tables import Column, Listing

_SEARCHED = 300
"""The records of a group in which one that holds a keyword is looked for."""


@dataclass(frozen=True, eq=False)
class Tuning:
    """One row's entries, strongest first. They are known by their rank."""

    found: Corrected
    row: int
    given: Ints
    """The keys of the record's own terms."""
    copies: tuple[int, ...] = ()
    """The record and its duplicates; none for a group."""

    @property
    def entries(self) -> Ints:
        return self.found.of_row(self.row)

    @property
    def strengths(self) -> Floats:
        return self.found.strengths[self.entries]

    @property
    def verdicts(self) -> Ints:
        return self.found.verdicts[self.entries]

    @property
    def keys(self) -> Ints:
        return self.found.keys[self.entries]

    @property
    def matches(self) -> Bools:
        return np.isin(self.keys, self.given)

    @property
    def gains(self) -> Floats | None:
        """What each adds to the distance from the empty document, where that is known."""
        gains, places = self.found.suggested.gains, self.found.places[self.entries]
        return None if gains is None else gains[places[places >= 0]].astype(float)

    def labels(self, ranks: Ints) -> list[str]:
        return self.found.write(self.found.offsets[self.row] + ranks)

    def label(self, rank: int) -> str:
        return self.labels(np.array([rank]))[0]

    def stored(self, rank: int) -> str:
        """The label that a correction of this entry names."""
        return self.found.stored.get(int(self.found.offsets[self.row]) + rank) or self.label(rank)

    def above(self, threshold: float, top: int) -> Bools:
        return self.found.reach(threshold, top, self.row)

    def kept(self, threshold: float, top: int) -> Ints:
        """The ranks of those that are exported."""
        return np.flatnonzero(self.above(threshold, top) & (self.verdicts != REJECTED))

    def columns(self, indexer: Indexer) -> list[Column]:
        scale, matches = self.found.suggested.scale, self.matches
        strengths = np.where(self.strengths > 0, self.strengths, np.nan)
        return [
            Column(indexer.noun.capitalize(), cache(self.label), width=0),
            Column(scale.name, strengths, ".1%", 11, help=scale.help),
            Column(
                indexer.givers.capitalize(),
                lambda rank: "✓" * int(matches[rank]),
                width=1,
                help=f"A tick marks those that the {indexer.givers} gave too.",
            ),
        ]


@dataclass(frozen=True, eq=False)
class Overview:
    """Every row's entries."""

    found: Corrected
    rows: Collection
    given: tuple[Ints, Ints]
    effect: Effect
    agreement: Agreement | None

    @property
    def scale(self) -> Scale:
        return self.found.suggested.scale

    def of_record(self, record: int) -> Tuning:
        return _of_row(self.found, self.rows, self.given, self.rows.row(record))

    def beside(self, record: int, step: int) -> int:
        """The record so many rows on, or the one at that end."""
        return int(self.rows.record_of[np.clip(self.rows.row(record) + step, 0, len(self.rows) - 1)])

    def without_any(self, threshold: float, top: int) -> Ints:
        kept = np.searchsorted(self.found.keep(threshold, top), self.found.offsets)
        records: Ints = self.rows.record_of[np.diff(kept) == 0]
        return records

    def listing(self, indexer: Indexer, threshold: float, top: int) -> Listing:
        def kept(record: int) -> str:
            own = self.of_record(record)
            return "; ".join(own.labels(own.kept(threshold, top)))

        columns = [
            Column("Title", lambda record: headline(self.rows.records[record]), width=0),
            Column(f"{indexer.noun.capitalize()}s", kept, width=0),
        ]
        return Listing(columns, self.rows.record_of)


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Where a scope's entries stand in one record."""

    own: Tuning
    spans: list[tuple[int, int, int]]
    """Start, end and rank."""

    def marks(self, kept: Ints) -> list[Mark]:
        """The highlights of these ranks, deeper for the stronger ones. None lies over another."""
        marks, reached, order = [], 0, {rank: place for place, rank in enumerate(kept.tolist())}
        for start, end, rank in sorted(self.spans, key=lambda span: (span[0], -span[1])):
            if rank in order and end > reached:
                marks.append(Mark(max(start, reached), end, "accent", 1 - 0.6 * order[rank] / len(order)))
                reached = end
        return marks


@dataclass(frozen=True, eq=False)
class Index:
    """Every label in use with its records, then those that are banned or replaced."""

    labels: list[str]
    records: Mapping[str, list[int]]
    listing: Listing
    titles: Column
    summary: str


def _of_row(found: Corrected, rows: Collection, given: tuple[Ints, Ints], row: int) -> Tuning:
    first, last = np.searchsorted(given[0], [row, row + 1])
    return Tuning(found, row, given[1][first:last], rows.work(row))


def overview(analysis: Analysis, indexer: Indexer) -> Overview:
    return Overview(
        stages.corrected(analysis, indexer),
        collection(analysis),
        stages.given_keys(analysis, indexer),
        stages.effect(analysis, indexer),
        stages.agreement(analysis, indexer),
    )


def tuning(analysis: Analysis, indexer: Indexer, scope: Scope) -> Tuning:
    """A record's come from those of all records, so that the panel shows what is exported."""
    rows = scope_rows(analysis, scope)
    found, row = stages.corrected_for(analysis, indexer, rows)
    if len(rows) > 1:
        return Tuning(found, row, np.empty(0, np.int64))
    return _of_row(found, collection(analysis), stages.given_keys(analysis, indexer), row)


def occurrences(analysis: Analysis, indexer: Indexer, scope: Scope, record: int) -> Occurrences:
    own = tuning(analysis, indexer, scope)
    places = own.found.places[own.entries]
    return Occurrences(own, own.found.suggested.locate(places[places >= 0], _text(analysis, record)))


def reasons(analysis: Analysis, indexer: Indexer, scope: Scope, key: int) -> list[Reason]:
    """Why the entry with this key has its strength."""
    own = tuning(analysis, indexer, scope)
    for rank in np.flatnonzero(own.keys == key).tolist():
        if (place := int(own.found.places[own.entries[rank]])) < 0:
            return [Reason(own.label(rank), text="added by you", heading=True)]
        title = Reason(own.label(rank), text=f"{own.strengths[rank]:.1%}", heading=True)
        return [title, *own.found.suggested.explain(place)]
    return []


def example(analysis: Analysis, indexer: Indexer, scope: Scope, key: int) -> int:
    """One of a group's records that has the entry with this key, or −1."""
    own, rows, found = (
        tuning(analysis, indexer, scope),
        scope_rows(analysis, scope),
        indexer.suggest(analysis),
    )
    listed = np.searchsorted(found.offsets, np.flatnonzero(found.keys == key), "right") - 1
    places = own.found.places[own.entries[own.keys == key]]
    for row in analysis.progress.over([*np.intersect1d(listed, rows)[:1], *rows[:_SEARCHED]], 10):
        record = int(collection(analysis).record_of[row])
        if own.found.suggested.locate(places[places >= 0], _text(analysis, record)):
            return record
    return -1


def index(analysis: Analysis, indexer: Indexer, search: str) -> Index:
    records, rules = stages.index(analysis, indexer), stages.rules(analysis, indexer)
    ids = record_ids(analysis)
    labels = [*records, *(label for label in rules if label not in records)]
    counts = np.array([len(records.get(label, ())) for label in labels], float)
    fates = {old: f"now “{new}”" if new else "banned" for old, new in rules.items() if old not in records}
    columns = [
        Column(indexer.noun.capitalize(), labels, width=0),
        Column("Records", counts, width=4),
        Column("Their ids", lambda item: "; ".join(ids[n] for n in records.get(labels[item], ())), width=7),
        Column("Correction", lambda item: fates.get(labels[item], ""), width=9, help="Your correction."),
    ]
    found = np.flatnonzero([search.strip().casefold() in label.casefold() for label in labels])
    corrected_first = found[np.argsort(counts[found] > 0, kind="stable")]
    summary = f"{len(records):,} in use; {np.count_nonzero(counts > 1):,} in more than one record"
    every = collection(analysis).records
    titles = Column("Records", lambda record: headline(every[record]), width=0, wraps=True)
    return Index(labels, records, Listing(columns, corrected_first), titles, summary)


def _text(analysis: Analysis, record: int) -> str:
    return reading_text(collection(analysis).records[record])
