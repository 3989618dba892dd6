"""The duplicates as the user reviews them: pairs of records with their reasons, and the edits on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kldgui.engine.duplicates.grouping import Works, find_works
from kldgui.engine.duplicates.matching import Match
from kldgui.engine.text.tokens import read_words
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import collection, decisions, record_ids
from kldgui.pipeline.duplicates import matches, rulings, works
from kldgui.pipeline.records import corrected_records, source_of
from kldgui.pipeline.tidying import part
from kldgui.pipeline.triage.status import Tally, tally
from kldgui.presenters.reading import Mark, headline, reading_text
from kldgui.presenters.tables import Column, Listing
from kldgui.project import duplicates, edits
from kldgui.project.edits import Edit
from kldgui.project.judgements import CONFLICT

POSSIBLE, COPIES, APART = range(3)
"""The three lists."""


class Pairs(NamedTuple):
    listing: Listing
    """Its items are places in `matches`."""
    matches: Sequence[Match]


@dataclass(frozen=True, eq=False)
class Side:
    """One of the two records on show."""

    record: Record
    heading: str
    facts: str
    """Its file and its identifiers."""
    differences: list[Mark]
    """The words that the other record lacks."""


def review(analysis: Analysis) -> list[Pairs]:
    """The possible duplicates, the likeliest first; the copies, the least sure first; those kept apart."""
    records, files, found = corrected_records(analysis), source_of(analysis), works(analysis)
    names = [source.name for source in analysis.state.sources.values()]

    def listed(pairs: Sequence[Match]) -> Pairs:
        columns = [
            Column("Title", lambda n: headline(records[pairs[n].second]), width=0),
            Column("File", lambda n: names[files[pairs[n].second]], width=18),
            Column("Why", lambda n: pairs[n].reason, width=0),
        ]
        return Pairs(Listing(columns, np.arange(len(pairs))), pairs)

    possible = [_ordered(match) for match in found.possible]
    return [listed(possible), listed(_outwards(found)), listed(_parted(analysis))]


def _ordered(match: Match) -> Match:
    return match._replace(first=min(match[:2]), second=max(match[:2]))


def _outwards(found: Works) -> list[Match]:
    """For each copy, the match that leads from it towards the copy that is kept."""
    links: dict[int, list[Match]] = {}
    for link in found.links:
        links.setdefault(link.first, []).append(link)
        links.setdefault(link.second, []).append(link._replace(first=link.second, second=link.first))
    ordered = [link for record in links if found.kept[record] == record for link in links[record]]
    for link in ordered:
        ordered += [onward for onward in links[link.second] if onward.second != link.first]
    return sorted(ordered, key=lambda link: (link.weight, link.second))


@stage("Finding duplicates")
def _parted(analysis: Analysis) -> list[Match]:
    said, found, kept = rulings(analysis), matches(analysis), works(analysis).kept
    pairs = {(other, record) for record, others in said.distinct.items() for other in others}
    if said.separated:
        unparted = find_works(found, replace(said, separated={}), analysis.progress)
        pairs.update(link[:2] for link in _outwards(unparted))
    present = (pair for pair in sorted(pairs) if analysis.state.removed.keys().isdisjoint(pair))
    parted = {
        frozenset(kept[list(pair)].tolist()): pair for pair in present if kept[pair[0]] != kept[pair[1]]
    }
    return [
        Match(*pair, False, 0, found.pair(*pair).reason)
        for pair in analysis.progress.over(list(parted.values()), 20)
    ]


def separate(analysis: Analysis, kind: int, pairs: Sequence[Match]) -> tuple[Edit, str]:
    """The second of each pair is another work than the first."""
    if kind == POSSIBLE:
        edit = duplicates.tell_apart(analysis.snapshot, [(pair.second, pair.first) for pair in pairs])
    else:
        edit = part(analysis, [pair.second for pair in pairs])
    return edit, "They count as different works."


def join_pairs(analysis: Analysis, kind: int, pairs: Sequence[Match]) -> tuple[Edit, str]:
    """Where it is enough to take back a separation, the evidence counts again."""
    state, said, both = analysis.snapshot, rulings(analysis), [(pair.second, pair.first) for pair in pairs]
    back = {record if record in said.separated else other for record, other in both if kind == APART}
    left = {record: span for record, span in said.separated.items() if record not in back}
    kept = find_works(matches(analysis), replace(said, separated=left), analysis.progress).kept
    changes = [
        *edits.separate(back.intersection(said.separated), False).changes,
        *duplicates.tell_apart(state, both, False).changes,
        *duplicates.join(state, [pair for pair in both if kept[pair[0]] != kept[pair[1]]]).changes,
    ]
    return Edit("Join duplicates", changes), _joined(analysis, both)


def join_records(analysis: Analysis, records: Sequence[int]) -> tuple[Edit, str]:
    rows = collection(analysis)
    first, *others = {rows.own_row(record): record for record in reversed(records)}.values()
    pairs = [(first, other) for other in others]
    told = _joined(analysis, pairs) if pairs else "These already count as one work."
    return duplicates.join(analysis.snapshot, pairs), told


def _joined(analysis: Analysis, pairs: Sequence[tuple[int, int]]) -> str:
    rows, decided = collection(analysis), decisions(analysis)
    verdicts = (
        {decided[row].verdict for row in map(rows.row, pair) if row in decided} - {""} for pair in pairs
    )
    differ = any(len(given) > 1 or CONFLICT in given for given in verdicts)
    return "They count as one work." + " Their verdicts differ: check the result in Triage." * differ


def keep(analysis: Analysis, record: int) -> tuple[Edit, str]:
    copies = collection(analysis).duplicates.get(record, [])
    return duplicates.prefer(record, copies), "This copy is now the one that is shown and analysed."


def sides(analysis: Analysis, first: int, second: int) -> tuple[Side, Side] | None:
    """Nothing if an undo has taken one of them away."""
    rows, ids, files = collection(analysis), record_ids(analysis), source_of(analysis)
    records, decided = rows.records, decisions(analysis)
    names = [source.name for source in analysis.state.sources.values()]
    if min(rows.row(first), rows.row(second)) < 0:
        return None

    def side(own: int, other: int) -> Side:
        record, row = records[own], rows.row(own)
        known = set(read_words(reading_text(records[other]))[1])
        # Beside a record that has no abstract, the whole of an abstract would be a difference.
        text = reading_text(record if records[other].abstract else record._replace(abstract=""))
        found, words = read_words(text)
        spans = zip(found.starts.tolist(), found.ends.tolist(), words, strict=True)
        marks = [Mark(start, end, "warn") for start, end, word in spans if word not in known]
        facts = [
            names[files[own]],
            f"id {ids[own]}",
            record.doi and f"DOI {record.doi}",
            record.pmid and f"PMID {record.pmid}",
        ]
        heading = "Kept for the analysis" if rows.record_of[row] == own else "A copy"
        heading = heading if row == rows.row(other) else "Counts as a work of its own"
        verdict = decided[row].verdict if row in decided else ""
        return Side(
            record, " · ".join(filter(None, [heading, verdict])), " · ".join(filter(None, facts)), marks
        )

    return side(first, second), side(second, first)


def counts(analysis: Analysis) -> tuple[Tally, int]:
    """With the number of pairs that are possible duplicates."""
    return tally(analysis), len(works(analysis).possible)
