"""The records that match a query, lie within limits, or have a verdict."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.engine.text.queries import Node, Term, Years, parse, sought_terms
from kldgui.engine.text.search_index import SearchIndex, fold, pattern, spans
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import categories, collection, decisions, record_ids
from kldgui.pipeline.records import corrected_records, is_removed, source_of
from kldgui.project.judgements import CONFLICT, VERDICTS

UNDECIDED = "undecided"
DECISIONS = (*VERDICTS, CONFLICT, UNDECIDED)

_COLUMNS = {
    "": ("title", "abstract", "authors", "keywords"),
    "title": ("title",),
    "abstract": ("abstract",),
    "author": ("authors",),
    "journal": ("journal",),
    "keyword": ("keywords", "subjects"),
    "subject": ("subjects",),
}
"""The fields of a record that each field of a query looks at."""
_INDEXED = tuple(dict.fromkeys(name for names in _COLUMNS.values() for name in names))
_SMALL_NUMBER = re.compile(r"\d{1,4}")
"""Without id: before it, this is a dose or a year and no record's number."""


class Limits(NamedTuple):
    """What a list is narrowed to beside its query."""

    source: int | None = None
    """A place among the sources."""
    years: Years | None = None


def search(
    analysis: Analysis, query: str, limits: Limits | None = None, *, works: bool = False, notes: bool = False
) -> Bools:
    """(records,) whether each matches, removed or not. A malformed query raises `KldError`.

    With `works`, it is (rows,), and a work has a word if any copy has: so NOT leaves out all that it should.
    With `notes`, a word without a field is also looked for in the notes.
    """
    node, limits = parse(query), limits or Limits()

    def counted(found: Bools) -> Bools:
        if not works:
            return found
        rows = collection(analysis)
        of_rows = np.zeros(len(rows) + 1, bool)
        of_rows[rows.row_of[found]] = True
        return of_rows[:-1]

    def matches(node: Node) -> Bools:
        analysis.progress.check()
        if isinstance(node, Term):
            return counted(_holding(analysis, node, notes))
        if isinstance(node, Years):
            return counted((years(analysis) >= node.first) & (years(analysis) <= node.last))
        found = matches(node.operands[0])
        for operand in node.operands[1:]:
            found = found & matches(operand) if node.operator == "AND" else found | matches(operand)
        return ~found if node.operator == "NOT" else found

    everything = np.ones(len(analysis.state.records), bool)
    found = counted(everything if limits.source is None else source_of(analysis) == limits.source)
    for part in filter(None, (node, limits.years)):
        found = found & matches(part)
    return found


def _holding(analysis: Analysis, term: Term, notes: bool) -> Bools:
    found = np.zeros(len(analysis.state.records), bool)
    if columns := _COLUMNS.get(term.field):
        found[search_index(analysis).find(term.phrase, columns)] = True
        corrected, index = _corrections_index(analysis)
        found[corrected] = False
        found[corrected[index.find(term.phrase, columns)]] = True
    if term.field == "id" and term.text.endswith("*"):
        start = term.text[:-1].casefold()
        for names in _identifiers(analysis):
            found |= np.array([name.casefold().startswith(start) for name in names], bool)
    elif term.field == "id" or not (term.field or _SMALL_NUMBER.fullmatch(term.text)):
        for hashes in _hashed_identifiers(analysis):
            found |= hashes == hash(term.text.casefold())
    for field in ("note", "reason", "category"):
        if term.field == field or (notes and (term.field, field) == ("", "note")):
            wanted = pattern(term.phrase)
            rows = [
                row for text, rows in _entered(analysis, field).items() if wanted.search(text) for row in rows
            ]
            found[collection(analysis).copies(rows)] = True
    return found


@stage("Indexing for search")
def search_index(analysis: Analysis) -> SearchIndex:
    """Of the records as imported, so that a correction does not build it again."""
    return SearchIndex(
        _INDEXED, map(attrgetter(*_INDEXED), analysis.progress.over(analysis.state.records, 150))
    )


@stage()
def _corrections_index(analysis: Analysis) -> tuple[Ints, SearchIndex]:
    places, records = list(analysis.state.corrections), corrected_records(analysis)
    return np.array(places, np.int64), SearchIndex(
        _INDEXED, (attrgetter(*_INDEXED)(records[n]) for n in places)
    )


def _identifiers(analysis: Analysis) -> list[list[str]]:
    records = analysis.state.records
    return [record_ids(analysis), [one.doi for one in records], [one.pmid for one in records]]


@stage()
def _hashed_identifiers(analysis: Analysis) -> list[Ints]:
    return [
        np.array([hash(name.casefold()) for name in analysis.progress.over(names, 5000)], np.int64)
        for names in _identifiers(analysis)
    ]


@stage(keep=3)
def _entered(analysis: Analysis, field: str) -> Mapping[str, Sequence[int]]:
    """Each folded value of a field of `Decision`, with its rows. Imported categories count too."""
    values = {}
    if field == "category":
        known = categories(analysis)
        values = {row: known.names[place] for row, place in enumerate(known.classes.tolist()) if place >= 0}
    values |= {row: value for row, one in decisions(analysis).items() if (value := getattr(one, field))}
    rows = defaultdict(list)
    for row, value in values.items():
        rows[fold(value)].append(row)
    return rows


def prepare_search(analysis: Analysis) -> None:
    """Do what the first query would otherwise wait for."""
    search(analysis, "prepared year:2000")


@stage()
def years(analysis: Analysis) -> Floats:
    """(records,) NaN where a record has none."""
    records = analysis.progress.over(corrected_records(analysis), 5000)
    return np.fromiter((float(one.year) if one.year.isdecimal() else np.nan for one in records), float)


def found_spans(query: str, field: str, text: str) -> list[tuple[int, int]]:
    """What to highlight in the text of one of `Record`'s fields. A malformed query has nothing."""
    try:
        terms = list(sought_terms(parse(query)))
    except KldError:
        return []
    phrases = [term.phrase for term in terms if field in _COLUMNS.get(term.field, ())]
    return spans(text, phrases) if phrases else []


@stage()
def decided_as(analysis: Analysis) -> Ints:
    """(records,) each one's place in `DECISIONS`. A verdict that was only copied to it counts as none."""
    rows, made = collection(analysis), decisions(analysis)
    places = np.full(len(rows) + 1, DECISIONS.index(UNDECIDED))
    places[list(made)] = [
        DECISIONS.index(one.verdict * (one.by != "copied") or UNDECIDED) for one in made.values()
    ]
    return places[rows.row_of]


def choose_records(
    analysis: Analysis,
    query: str = "",
    verdicts: Collection[str] = DECISIONS,
    *,
    duplicates: bool = True,
    among: Sequence[int] | None = None,
) -> Ints:
    """The records that match and have one of `DECISIONS`, in their own order or in that of `among`.

    Without `duplicates` each work comes once: as the copy that is kept, if that is among them.
    """
    listed = np.arange(len(analysis.state.records)) if among is None else np.array(among, np.int64)
    listed = listed[~is_removed(analysis)[listed]]
    listed = listed[np.isin(decided_as(analysis)[listed], [DECISIONS.index(name) for name in verdicts])]
    if duplicates:
        return listed[search(analysis, query)[listed]]
    rows = collection(analysis)
    listed = listed[search(analysis, query, works=True)[rows.row_of[listed]]]
    kept_first = np.argsort(rows.is_duplicate[listed], kind="stable")
    _, first = np.unique(rows.row_of[listed[kept_first]], return_index=True)
    return listed[np.sort(kept_first[first])]
