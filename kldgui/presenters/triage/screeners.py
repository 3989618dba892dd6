"""What the screeners said: about one record, and in all."""

import numpy as np

from kldgui.pipeline.triage.agreement import Agreement
from kldgui.presenters.tables import Column, Listing
from kldgui.project.judgements import CONFLICT, VERDICTS, Judgement, Work, own_note, resolve, standing

_HOW = {"bulk": " in bulk", "accepted": " unread", "settled": ", settling the conflict"}
_LONGEST = 240


def voices(work: Work, screener: str) -> str:
    """A line for each who judged the work, with verdict, reason and note. Nothing if the keys show it all."""
    decision = resolve(work)
    if decision.verdict != CONFLICT and not decision.overruled and decision.note == own_note(work, screener):
        return ""

    def name(one: Judgement) -> str:
        return one.screener or one.source or "You"

    said: dict[str, list[str]] = {}
    for one in (*decision.overruled, *decision.verdicts):
        said.setdefault(name(one), []).append(one.value + _HOW.get(one.way, ""))
    for field, form in (("reason", "reason: {}"), ("note", "“{}”")):
        for one in (one for _, one in standing(work) if one.field == field):
            said.setdefault(name(one), []).append(form.format(one.value[:_LONGEST]))
    return "\n".join(f"{who}: {' · '.join(parts)}" for who, parts in said.items())


def cross_table(pair: Agreement) -> Listing:
    """The first screener's verdicts down, the second's across."""
    columns = [Column(pair.first, VERDICTS, width=0)]
    columns += [
        Column(f"{pair.second[:20]}: {theirs}", np.array([pair.table[ours, theirs] for ours in VERDICTS]))
        for theirs in VERDICTS
    ]
    return Listing(columns, np.arange(len(VERDICTS)))
