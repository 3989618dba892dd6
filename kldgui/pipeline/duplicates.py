"""Stages that say which records are one work: what the evidence says, and what people said."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, product
from operator import attrgetter

from kldgui.engine.duplicates.evidence import Reference
from kldgui.engine.duplicates.grouping import Rulings, Works, find_works
from kldgui.engine.duplicates.matching import Matches, find_matches
from kldgui.engine.numeric.arrays import Ints
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis, Reads, stage
from kldgui.pipeline.records import compared_records
from kldgui.progress import Progress


@stage("Finding duplicates")
def matches(analysis: Analysis) -> Matches:
    return _matches(compared_records(analysis), analysis.progress)


def _matches(records: Sequence[Record], progress: Progress) -> Matches:
    fields = attrgetter(*Reference._fields)
    references = [Reference._make(fields(record)) for record in progress.part(0, 0.1).over(records, 2000)]
    return find_matches(references, progress.part(0.1, 1))


def likest(record: Record, others: Sequence[Record], progress: Progress) -> int:
    """The place of the first of the others with the most evidence of being this record's duplicate."""
    found = _matches([*others, record], progress)
    return max(range(len(others)), key=lambda other: found.pair(other, len(others)).weight)


def find_copies(records: Sequence[Record], progress: Progress) -> Ints:
    """(records,) the copy that is kept of each of any records, by the evidence alone."""
    return find_works(_matches(records, progress), Rulings(), progress.part(1, 1)).kept


@stage()
def rulings(analysis: Analysis) -> Rulings:
    """What was said of a removed record holds for its duplicates that remain."""
    state = analysis.state
    everyone, removed = range(len(state.records)), state.removed
    said = Rulings(
        {record: everyone if span is True else range(*span) for record, span in state.separated.items()},
        list(state.joined.items()),
        state.distinct,
        state.preferred,
    )
    return (
        _handed_on(analysis, said) if removed and (said.separated or said.joined or said.distinct) else said
    )


def _handed_on(analysis: Analysis, said: Rulings) -> Rulings:
    """The same rulings, among the records that remain."""
    removed, work = analysis.state.removed, copies_with_removed(analysis).tolist()
    left = defaultdict(list)
    for record, own in enumerate(work):
        if record not in removed:
            left[own].append(record)
    joined = [pair for pair in said.joined if removed.keys().isdisjoint(pair)]
    for cut in sorted({work[pair[0]] for pair in said.joined if not removed.keys().isdisjoint(pair)}):
        joined += [(record, left[cut][0]) for record in left[cut][1:]]

    def standing_for(record: int) -> list[int]:
        return left[work[record]][:1] if record in removed else [record]

    distinct = defaultdict(set)
    for record, others in said.distinct.items():
        for one, other in product(standing_for(record), chain(*map(standing_for, others))):
            distinct[one].add(other)
    if parted := {work[record] for record in said.separated}:
        # A copy that came later was held apart only by the removed record's being in its work.
        looks = find_works(matches(analysis), Rulings(), analysis.progress.part(1, 1)).kept.tolist()
        alike = defaultdict(list)
        for record, look in enumerate(looks):
            alike[look].append(record)
        for own in {work[record] for record in removed}:
            for record in left[own]:
                distinct[record] |= {
                    n for n in alike[looks[record]] if work[n] != own and parted & {own, work[n]}
                }
    return replace(said, joined=joined, distinct={n: sorted(apart) for n, apart in distinct.items() if apart})


@stage()
def copies_with_removed(analysis: Analysis) -> Ints:
    """`copies_kept` if nothing were removed. Removing more does not change it."""
    whole, reads = replace(analysis.snapshot, removed={}), Reads()
    kept = copies_kept(replace(analysis, snapshot=whole, cache=analysis.cache.fork(), reads=reads))
    analysis.reads.add({name: value for name, value in reads.items() if name != "removed"})
    return kept


@stage("Finding duplicates")
def works(analysis: Analysis) -> Works:
    return find_works(matches(analysis), rulings(analysis), analysis.progress.part(1, 1))


def copies_kept(analysis: Analysis) -> Ints:
    """(records,) the copy that is kept of each."""
    return works(analysis).kept


def possible_column(analysis: Analysis, ids: Sequence[str]) -> list[str]:
    """For each record, the ids of the earlier works that it may be a copy of."""
    found, kept = works(analysis), copies_kept(analysis).tolist()
    earlier: dict[int, list[str]] = {}
    for first, second in sorted(sorted((kept[match.first], kept[match.second])) for match in found.possible):
        earlier.setdefault(second, []).append(ids[first])
    return ["; ".join(earlier.get(record, ())) for record in kept]


def ruling_columns(analysis: Analysis, ids: Sequence[str]) -> dict[str, list[str]]:
    """The kld_ columns that give the same works when the export is opened."""
    said, kept = rulings(analysis), copies_kept(analysis).tolist()
    # A file does not tell which copies came after a record was separated, so such a work is spelt out.
    spelt_out = {kept[record] for record in said.separated}
    apart = {record for record, copy in enumerate(kept) if copy in spelt_out}
    joined = {record: other for record, other in said.joined if record not in apart}
    joined |= {record: kept[record] for record in apart if kept[record] != record}
    columns = {
        "kld_separated": dict.fromkeys(apart, "yes"),
        "kld_joined_to": {record: ids[other] for record, other in joined.items()},
        "kld_distinct_from": {
            n: "; ".join(ids[other] for other in others) for n, others in said.distinct.items()
        },
        "kld_kept": dict.fromkeys(said.preferred, "yes"),
    }
    return {name: [values.get(record, "") for record in range(len(ids))] for name, values in columns.items()}
