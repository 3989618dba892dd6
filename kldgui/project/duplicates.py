"""The edits that overrule the search for duplicates, and the kld_ columns that bring them back in."""

from collections.abc import Iterable, Mapping, Sequence

from kldgui.formats.record import Record
from kldgui.project.edits import Change, Edit
from kldgui.project.marks import Marks
from kldgui.project.state import State

Pairs = Iterable[tuple[int, int]]


def join(state: State, pairs: Pairs) -> Edit:
    """Make each two records one work, whatever the evidence. No earlier join is lost."""
    joined = dict(state.joined)
    for record, other in pairs:
        if (last := _last(joined, record)) != _last(joined, other):
            joined[last] = other
    return Edit("Join duplicates", _rejoined(state, joined))


def _last(joined: Mapping[int, int], record: int) -> int:
    """Where a record's joins lead. Those of an edited export may run in a circle."""
    seen = set()
    while record in joined and record not in seen:
        seen.add(record)
        record = joined[record]
    return record


def _rejoined(state: State, joined: Mapping[int, int]) -> list[Change]:
    records = sorted({*state.joined, *joined})
    return [Change("joined", [n], joined.get(n)) for n in records if joined.get(n) != state.joined.get(n)]


def part(state: State, records: Iterable[int]) -> Edit:
    """Take each record out of its work. The others that were joined by hand stay together."""
    leaving = set(records)
    works: dict[int, list[int]] = {}
    for record in sorted({*state.joined, *state.joined.values()}):
        works.setdefault(_last(state.joined, record), []).append(record)
    joined = dict(state.joined)
    for work in (work for work in works.values() if leaving.intersection(work)):
        left = [record for record in work if record not in leaving]
        for record in work:
            joined.pop(record, None)
        joined |= dict.fromkeys(left[1:], min(left, default=0))
    return Edit(
        "Separate duplicates", [Change("separated", sorted(leaving), True), *_rejoined(state, joined)]
    )


def tell_apart(state: State, pairs: Pairs, apart: bool = True) -> Edit:
    """Say that possible duplicates are different works, or take that back."""
    others: dict[int, set[int]] = {}
    for record, other in pairs:
        known = others.setdefault(record, set(state.distinct.get(record, ())))
        (known.add if apart else known.discard)(other)
    changes = [Change("distinct", [record], sorted(known) or None) for record, known in others.items()]
    return Edit("Mark as different works", changes)


def prefer(record: int, copies: Sequence[int]) -> Edit:
    """Keep this one of the copies."""
    return Edit(
        "Choose the copy kept", [Change("preferred", copies, None), Change("preferred", [record], True)]
    )


def before_adding(state: State) -> list[Change]:
    """What lets separated records find their copies among the records that are added next."""
    records = [record for record, span in state.separated.items() if span is True]
    return [Change("separated", records, [0, len(state.records)])] * bool(records)


def marked(records: Sequence[Record], marks: Mapping[int, Marks], first: int) -> list[Change]:
    """What one export says of its duplicates. `first` is the place of its first record."""
    places = {record.id: place for place, record in enumerate(records, first)} if marks else {}
    changes = [
        Change(table, found, value)
        for table, name, value in [
            ("separated", "kld_separated", [first, first + len(records)]),
            ("preferred", "kld_kept", True),
        ]
        if (found := [first + place for place, own in marks.items() if name in own])
    ]
    for place, own in marks.items():
        if (other := own.get("kld_joined_to")) in places:
            changes.append(Change("joined", [first + place], places[other]))
        named = own.get("kld_distinct_from", "").split("; ")
        if others := [places[other] for other in named if other and other in places]:
            changes.append(Change("distinct", [first + place], others))
    return changes
