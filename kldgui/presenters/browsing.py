"""The table of all records, with its search and filters, and the line that sums a project up."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.errors import KldError
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.clusters import cluster_names, clusters
from kldgui.pipeline.collection import categories, collection, decisions, record_ids
from kldgui.pipeline.records import corrected_records, is_removed
from kldgui.pipeline.stages import vocabulary
from kldgui.presenters.reading import Mark, headline, mark_letters
from kldgui.presenters.tables import Column, Listing
from kldgui.project.judgements import Decision

STATUSES = {
    "new": "New",
    "duplicate": "Duplicates",
    "aside": "Set aside",
    "bare": "Without abstract",
    "selected": "Selected",
}


class Filter(NamedTuple):
    """An empty or missing part lets every record through."""

    words: str = ""
    year: int | None = None
    category: str | None = None
    cluster: int | None = None
    status: str | None = None
    selection: Ints | None = None


@dataclass(frozen=True, eq=False)
class Findings:
    """What the analysis adds to the table, record by record. The table appears before it is ready."""

    rows: Ints
    duplicate: Bools
    category: Ints
    category_names: Sequence[str]
    cluster: Ints
    cluster_names: Sequence[str]
    decisions: Mapping[int, Decision]
    """By row."""


class Summary(NamedTuple):
    records: int
    duplicates: int
    terms: int
    clusters: int
    aside: int


def summary(analysis: Analysis) -> Summary:
    rows, count, aside = collection(analysis), 0, 0
    with suppress(KldError):
        found = clusters(analysis)
        count, aside = len(found.sizes), int(np.count_nonzero(found.labels < 0))
    return Summary(
        len(rows.present), len(rows.present) - len(rows), len(vocabulary(analysis).kept), count, aside
    )


def findings(analysis: Analysis) -> Findings:
    rows, known = collection(analysis), categories(analysis)
    labels, names = np.full(len(rows), -1), []
    with suppress(KldError):
        labels, names = clusters(analysis).labels, cluster_names(analysis).shown
    return Findings(
        rows.row_of,
        rows.is_duplicate,
        known.classes[rows.row_of],
        known.names,
        labels[rows.row_of],
        names,
        decisions(analysis),
    )


@stage()
def years(analysis: Analysis) -> Floats:
    """(records,) NaN where a record has none."""
    return _each(analysis, lambda record: float(record.year) if record.year.isdecimal() else np.nan, float)


def distinct_years(analysis: Analysis) -> list[int]:
    """Newest first."""
    known = years(analysis)
    return [int(year) for year in np.unique(known[~np.isnan(known)])[::-1]]


def search(analysis: Analysis, words: str) -> Bools:
    """(records,) whether a record's text, authors, keywords, id or DOI hold every one of the words."""
    texts = _searched(analysis)
    hits = np.arange(len(texts))
    for word in _folded(words).split():
        hits = (
            hits[[word in texts[hit] for hit in analysis.progress.over(hits.tolist(), 2000)]]
            if len(hits)
            else hits
        )
    found = np.zeros(len(texts), bool)
    found[hits] = True
    return found


def record_listing(analysis: Analysis, wanted: Filter, found: Findings | None) -> Listing:
    """The items are records."""
    records, first_new, year = corrected_records(analysis), analysis.state.first_new, years(analysis)
    if found is None or len(found.rows) != len(records):
        blank = np.full(len(records), -1)
        found = Findings(blank, blank >= 0, blank, (), blank, (), {})
    shown = search(analysis, wanted.words) if wanted.words.strip() else np.ones(len(records), bool)
    shown &= ~is_removed(analysis)
    if wanted.year is not None:
        shown &= year == wanted.year
    if wanted.category in found.category_names:
        shown &= found.category == found.category_names.index(wanted.category)
    if wanted.cluster is not None:
        shown &= found.cluster == wanted.cluster
    if wanted.status:
        shown &= _with_status(analysis, wanted, found)

    def status(item: int) -> str:
        decision = found.decisions.get(int(found.rows[item]), Decision())
        return ", ".join(
            filter(
                None,
                [decision.verdict, "new" * (item >= first_new), "duplicate" * bool(found.duplicate[item])],
            )
        )

    def category(item: int) -> str:
        return (
            found.category_names[found.category[item]]
            if found.category[item] >= 0
            else records[item].category
        )

    columns = [
        Column("Id", record_ids(analysis), width=10),
        Column("Title", lambda item: headline(records[item]), width=0),
        Column("Year", year, ".0f", 4),
        Column("Cluster", _named(found.cluster, found.cluster_names), width=22, colours=found.cluster),
        Column("Status", status, width=8),
    ]
    if found.category_names or any(record.category for record in records):
        columns.insert(3, Column("Category", category, width=11))
    return Listing(columns, np.flatnonzero(shown))


def _named(labels: Ints, names: Sequence[str]) -> Callable[[int], str]:
    return lambda item: names[labels[item]] if labels[item] >= 0 else ""


def _with_status(analysis: Analysis, wanted: Filter, found: Findings) -> Bools:
    numbers = np.arange(len(found.rows))
    if wanted.status == "new":
        return numbers >= analysis.state.first_new
    if wanted.status == "duplicate":
        return np.isin(found.rows, found.rows[found.duplicate])
    if wanted.status == "aside":
        return found.cluster < 0
    if wanted.status == "bare":
        return _each(analysis, lambda record: not record.abstract, bool)
    return np.isin(numbers, () if wanted.selection is None else wanted.selection)


def _each(analysis: Analysis, value: Callable[[Record], object], kind: type) -> np.ndarray:
    return np.fromiter(
        (value(record) for record in analysis.progress.over(corrected_records(analysis), 5000)), kind
    )


@stage("Searching")
def _searched(analysis: Analysis) -> list[str]:
    records = analysis.progress.over(corrected_records(analysis), 500)
    return [
        _folded(
            " ".join((record.title, record.abstract, record.authors, record.keywords, record.doi, number))
        )
        for record, number in zip(records, record_ids(analysis), strict=True)
    ]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def search_marks(analysis: Analysis, record: int, words: str) -> list[Mark]:
    return mark_letters(corrected_records(analysis)[record], words.split())
