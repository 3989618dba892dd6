"""The table of all records, with its search and filters, and the line that sums a project up."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import (
    categories,
    collection,
    decisions,
    first_spellings,
    imported_categories,
    record_ids,
)
from kldgui.pipeline.records import corrected_records, is_removed, source_of
from kldgui.pipeline.searching import DECISIONS, Limits, decided_as, search, years
from kldgui.pipeline.stages import vocabulary
from kldgui.pipeline.topics.clusters import cluster_names, clusters
from kldgui.presenters.reading import headline
from kldgui.presenters.tables import Column, Listing
from kldgui.project.judgements import Decision

STATUSES = {
    "new": "New",
    "duplicate": "Duplicates",
    "aside": "In no cluster",
    "bare": "Without abstract",
    "selected": "Selected",
    "corrected": "Corrected",
    "removed": "Removed",
}
DECISION_NAMES = dict(
    zip(DECISIONS, ["Included", "Excluded", "Maybe", "In conflict", "Undecided"], strict=True)
)
LISTED = 1000
"""The most choices in a filter."""


class Filter(NamedTuple):
    """An empty or missing part lets every record through."""

    query: str = ""
    limits: Limits = Limits()
    decision: str | None = None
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
        np.append(known.classes, -1)[rows.row_of],
        known.names,
        np.append(labels, -1)[rows.row_of],
        names,
        decisions(analysis),
    )


def limit_choices(analysis: Analysis) -> tuple[list[tuple[int, str]], list[int]]:
    """The files that have records, each with its place, and the records' years, newest first."""
    present, sources = ~is_removed(analysis), list(analysis.state.sources.values())
    known = years(analysis)[present]
    files = np.unique(source_of(analysis)[present]).tolist() if sources else []
    return (
        [(place, sources[place].name) for place in files[:LISTED]],
        [int(year) for year in np.unique(known[known > 0])[::-1][:LISTED]],
    )


def record_listing(analysis: Analysis, wanted: Filter, found: Findings | None) -> Listing:
    """The items are records."""
    records, first_new, year = corrected_records(analysis), _first_new(analysis), years(analysis)
    is_early = found is None or len(found.rows) != len(records)
    if found is None or is_early:
        blank = np.full(len(records), -1)
        found = Findings(blank, blank >= 0, blank, (), blank, (), {})
    removed, renamed = is_removed(analysis), analysis.state.renamed
    shown = search(analysis, wanted.query, wanted.limits) & (removed == (wanted.status == "removed"))
    if wanted.decision:
        shown &= decided_as(analysis) == DECISIONS.index(wanted.decision)
    if wanted.category in found.category_names:
        shown &= found.category == found.category_names.index(wanted.category)
    if wanted.cluster is not None:
        shown &= found.cluster == wanted.cluster
    if wanted.status and wanted.status != "removed":
        shown &= _with_status(analysis, wanted, found)

    def decision(item: int) -> Decision:
        return found.decisions.get(int(found.rows[item]), Decision())

    def status(item: int) -> str:
        made = decision(item)
        verdict = f"{made.verdict} ({made.reason})" if made.reason else made.verdict
        marks = {"removed": removed[item], "new": item >= first_new, "duplicate": found.duplicate[item]}
        return ", ".join(filter(None, [verdict, *(name for name, holds in marks.items() if holds)]))

    def category(item: int) -> str:
        return (
            found.category_names[found.category[item]]
            if found.category[item] >= 0
            else renamed.get(records[item].category, records[item].category)
        )

    ids = record_ids(analysis)
    columns = [
        Column("Id", ids, width=min(max(map(len, [*ids[:100], *ids[-100:]]), default=1), 12)),
        Column("Title", lambda item: headline(records[item]), width=0, wraps=True),
        Column("Year", year, ".0f", 4),
        Column(
            "Cluster", _named(found.cluster, found.cluster_names), width=28, colours=found.cluster, wraps=True
        ),
        Column("Status", status, width=9, wraps=True),
    ]
    if found.category_names or (is_early and any(record.category for record in records)):
        longest = max(map(len, found.category_names), default=11)
        columns.insert(3, Column("Category", category, width=min(longest, 11), wraps=True))
    if np.isnan(year).all():
        del columns[2]
    if any(made.note for made in found.decisions.values()):
        columns.append(Column("Note", lambda item: decision(item).note, width=16, wraps=True))
    return Listing(columns, np.flatnonzero(shown))


def category_listing(analysis: Analysis) -> Listing:
    """Every category, in use or not, with its number of records. Duplicates count once."""
    known = categories(analysis)
    sizes = Counter(known.names[place] for place in known.classes.tolist() if place >= 0)
    sizes.update(one.category for one in decisions(analysis).values() if one.category_by == "accepted")
    spelt = first_spellings(
        [*known.names, *imported_categories(analysis).names, *analysis.state.categories, *sizes]
    )
    totals = dict.fromkeys(sorted(set(spelt.values()) - {""}, key=str.casefold), 0)
    for name in filter(None, sizes):
        totals[spelt[name]] += sizes[name]
    columns = [Column("Category", list(totals), width=0), Column("Records", np.array([*totals.values()]))]
    return Listing(columns, np.arange(len(totals)))


def _first_new(analysis: Analysis) -> int:
    """Nothing is new where all that came before it is removed."""
    first = analysis.state.first_new
    return len(analysis.state.records) if is_removed(analysis)[:first].all() else first


def _named(labels: Ints, names: Sequence[str]) -> Callable[[int], str]:
    return lambda item: names[labels[item]] if labels[item] >= 0 else ""


def _with_status(analysis: Analysis, wanted: Filter, found: Findings) -> Bools:
    numbers = np.arange(len(found.rows))
    if wanted.status == "new":
        return numbers >= _first_new(analysis)
    if wanted.status == "duplicate":
        return np.isin(found.rows, found.rows[found.duplicate])
    if wanted.status == "aside":
        return found.cluster < 0
    if wanted.status == "bare":
        records = analysis.progress.over(corrected_records(analysis), 5000)
        return np.fromiter((not record.abstract for record in records), bool)
    if wanted.status == "corrected":
        return np.isin(numbers, list(analysis.state.corrections))
    return np.isin(numbers, () if wanted.selection is None else wanted.selection)
