"""Judgements, the single facts that people enter, and the one function that makes a decision of them."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

VERDICTS = ("include", "exclude", "maybe")
CONFLICT = "conflict"
"""Stands in for the verdict where verdicts differ."""
FIELDS = ("verdict", "reason", "category", "note")

RANKS = {"person": 3, "settled": 3, "imported": 3, "bulk": 2, "accepted": 1, "copied": 0}
"""The ways of judging. One outranks those with a lower number.

A person read the record, or settled its conflict; the value was imported from a column or a list; it was
given to many records in bulk; it is an accepted suggestion; or format 1 copied it from a duplicate.
"""
READ = ("person", "settled")
HERE = -1
TICK = 1e-6
"""Seconds that tell two judgements apart, which are known by their time."""

Stamp = tuple[int, str, float]
"""Names a judgement of a known field: its record (or `HERE`, for the same record), screener and time."""


class Judgement(NamedTuple):
    """It stays on the record that was judged, and is never copied to its duplicates."""

    field: str
    value: str
    """An empty one only takes back the judgements that it replaces."""
    way: str = "person"
    time: float = 0.0
    """Seconds since 1970."""
    screener: str = ""
    """Empty where nobody is named."""
    source: str = ""
    """The file or column that it was taken from; empty if it was made in this project."""
    replaces: tuple[Stamp, ...] = ()
    """What its screener saw and changed. Being later replaces nothing, so no merge overrules in silence."""


class Decision(NamedTuple):
    """What the judgements of a record and its duplicates come to."""

    verdict: str = ""
    """One of `VERDICTS`, `CONFLICT`, or empty."""
    category: str = ""
    """It stands in for the category that the record came with."""
    note: str = ""
    """Every standing note. Somebody else's is headed by their name."""
    reason: str = ""
    by: str = ""
    """The way of the verdict. A settled one is a person's."""
    category_by: str = ""
    time: float = 0.0
    """When the verdict was given, or else the latest of the other fields."""
    read_here: bool = False
    """Whether somebody gave the verdict on reading the record in this project."""
    verdicts: tuple[Judgement, ...] = ()
    """Those that stand and are not outranked."""
    overruled: tuple[Judgement, ...] = ()
    """What the screeners had said, where their conflict has been settled."""


class Judged(tuple[Judgement, ...]):
    """Every judgement that one record has had, the replaced ones included."""

    @cached_property
    def decision(self) -> Decision:
        """That of the record without its duplicates."""
        return resolve({0: self})


Work = Mapping[int, Judged]
"""The judged copies of one work."""


def work_of(judgements: Mapping[int, Judged], copies: Iterable[int]) -> Work:
    return {record: judgements[record] for record in copies if record in judgements}


def standing(work: Work) -> list[tuple[int, Judgement]]:
    """The judgements that nothing replaces, each with its record, earliest first."""
    made = [(record, one) for record, judged in work.items() for one in judged]
    gone = {
        (record if other == HERE else other, one.field, screener, time)
        for record, one in made
        for other, screener, time in one.replaces
    }
    left = [
        (at, one) for at, one in made if one.value and (at, one.field, one.screener, one.time) not in gone
    ]
    return sorted(left, key=lambda pair: pair[1].time)


def resolve(work: Work) -> Decision:
    """Field by field. Verdicts of the same rank that differ are a conflict, and no note hides another."""
    left = [one for _, one in standing(work)]
    verdicts, reasons, filed = (_foremost(left, field) for field in ("verdict", "reason", "category"))
    values = {one.value for one in verdicts}
    verdict = CONFLICT if len(values) > 1 else "".join(values)
    ways = {one.way for one in verdicts}
    here = [one for one in verdicts if one.way in READ and not one.source]
    settlers = {one.screener for one in verdicts if one.way == "settled"}
    reasons.sort(key=lambda one: one.screener not in settlers)
    category = max(filed, key=lambda one: (not one.source, one.time), default=Judgement("", "", ""))
    notes: dict[str, str] = {}
    for note in (one for one in left if one.field == "note"):
        notes[note.value] = min(notes.get(note.value, author := note_author(note, work)), author, key=len)
    return Decision(
        verdict,
        category.value,
        " | ".join(f"{author}: {text}" if author else text for text, author in notes.items()),
        "; ".join(dict.fromkeys(part for one in reasons for part in one.value.split("; ")))
        * ("exclude" in values),
        "person" if ways.intersection(READ) else "".join(ways),
        category.way,
        max((one.time for one in here or verdicts or left), default=0.0),
        bool(here),
        tuple(verdicts),
        _overruled(work, verdicts) if "settled" in ways else (),
    )


def _overruled(work: Work, verdicts: list[Judgement]) -> tuple[Judgement, ...]:
    before = {at: Judged(one for one in judged if one.way != "settled") for at, judged in work.items()}
    return tuple(
        one for one in _foremost([one for _, one in standing(before)], "verdict") if one not in verdicts
    )


def _foremost(left: list[Judgement], field: str) -> list[Judgement]:
    given = [one for one in left if one.field == field]
    top = max((RANKS[one.way] for one in given), default=0)
    return [one for one in given if RANKS[one.way] == top]


def note_author(note: Judgement, work: Work) -> str:
    """The name to put before a note that could be taken for somebody else's; otherwise nothing."""
    others = [
        (one, one.time <= note.time or note in judged[place:])
        for judged in work.values()
        for place, one in enumerate(judged)
        if one.field in ("verdict", "note")
    ]
    if note.screener:
        return note.screener * any(one.screener != note.screener for one, _ in others)
    return note.source * any(one.source != note.source and came_first for one, came_first in others)


def is_own(one: Judgement, work: Work, screener: str) -> bool:
    """Whether it is this screener's to change. So is anything unnamed, but for another file's note."""
    if one.screener:
        return one.screener == screener
    return one.field != "note" or not note_author(one, work)


def own_note(work: Work, screener: str) -> str:
    """The text that a new note by this screener would replace."""
    notes = (one.value for _, one in standing(work) if one.field == "note" and is_own(one, work, screener))
    return " | ".join(dict.fromkeys(notes))


def stamps(replaced: Iterable[tuple[int, Judgement]], record: int) -> tuple[Stamp, ...]:
    """What a judgement of this record lists in order to replace these."""
    return tuple((HERE if at == record else at, one.screener, one.time) for at, one in replaced)
