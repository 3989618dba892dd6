"""The edits that add judgements, and the rules for what each may replace."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType

from kldgui.project.edits import Change, Edit
from kldgui.project.judgements import (
    CONFLICT,
    RANKS,
    TICK,
    Decision,
    Judged,
    Judgement,
    Work,
    is_own,
    resolve,
    stamps,
    standing,
    work_of,
)
from kldgui.project.state import State

Copies = Mapping[int, Sequence[int]]
"""For a record that has duplicates, all the copies of its work."""


def decide(
    state: State,
    records: Iterable[int],
    way: str = "person",
    copies: Copies = MappingProxyType({}),
    **values: str,
) -> Edit:
    """Give each record these values of some fields. An empty value takes back what is there.

    A judgement made in bulk, or accepted, leaves out the records that `is_spared`.
    """
    now, added = time.time(), {}
    alike: dict[Judged | None, list[Judgement]] = {}
    for record in map(int, records):
        if record in copies:
            work = work_of(state.judgements, copies[record])
            added[record] = _judge(work, record, way, values, state.screener, now)
            continue
        # Records that were judged together share their judgements, so most of a branch is looked up.
        if (judged := state.judgements.get(record)) not in alike:
            alike[judged] = _judge(
                {record: judged} if judged else {}, record, way, values, state.screener, now
            )
        added[record] = alike[judged]
    count = sum(map(bool, added.values()))
    label = "Edit a note" if values.keys() == {"note"} else "Decide a record"
    return Edit(label if count < 2 else f"Decide {count:,} records", adding(state, added))


def is_spared(work: Work, field: str) -> bool:
    """Whether the field was read, imported or carried over, so that no bulk decision changes it."""
    return any(
        one.field == field and RANKS[one.way] + bool(one.source) > RANKS["bulk"] for _, one in standing(work)
    )


def _judge(
    work: Work, record: int, way: str, values: Mapping[str, str], screener: str, now: float
) -> list[Judgement]:
    # A judgement is known by its time, so it has to be later than all before it, whatever the clock says.
    now = max([now, *(one.time + TICK for judged in work.values() for one in judged)])
    # Copy by copy, so that what is replaced stays so even if the copy that replaced it is separated.
    seen = [pair for at, judged in work.items() for pair in standing({at: judged})]
    made = []
    for field, value in values.items():
        # A reason goes with its verdict.
        if RANKS[way] <= RANKS["bulk"] and is_spared(work, "verdict" if field == "reason" else field):
            continue
        settles = bool(way == "person" and field == "verdict" and value and _is_disputed(resolve(work)))
        replaced = [
            (at, one)
            for at, one in seen
            if one.field == field
            and (one.source if way == "imported" else settles or is_own(one, work, screener))
        ]
        if value or replaced:
            made.append(
                Judgement(
                    field, value, "settled" if settles else way, now, screener, "", stamps(replaced, record)
                )
            )
    return made


def _is_disputed(decision: Decision) -> bool:
    """Deciding a settled work again is another settlement, which keeps each screener's own verdict."""
    return decision.verdict == CONFLICT or bool(decision.overruled)


def as_named_now(state: State, one: Judgement) -> Judgement:
    """A judgement from elsewhere, which may name a category that has been renamed here since."""
    if one.field != "category" or one.value in state.categories:
        return one
    return one._replace(value=state.renamed.get(one.value) or one.value)


def adding(state: State, added: Mapping[int, Sequence[Judgement]]) -> list[Change]:
    """The changes that put further judgements on records, and list the categories that they name."""
    alike = defaultdict(list)
    for record, made in added.items():
        if made:
            alike[(*state.judgements.get(record, ()), *made)].append(record)
    changes = [Change("judgements", records, Judged(made)) for made, records in alike.items()]
    names = (one.value for made in alike for one in made if one.field == "category" and one.value)
    if new := [name for name in dict.fromkeys(names) if name not in state.categories]:
        changes.append(Change("categories", new, True))
    return changes
