"""Judgements that were made elsewhere join those made here. None overrules one that stands."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kldgui.errors import KldError
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection, record_ids
from kldgui.pipeline.duplicates import find_copies
from kldgui.project.deciding import adding
from kldgui.project.edits import Edit
from kldgui.project.judgements import (
    CONFLICT,
    Decision,
    Judged,
    Judgement,
    Work,
    resolve,
    stamps,
    standing,
    work_of,
)
from kldgui.project.opening import open_in_memory

_OUTCOMES = {
    "same": "The same as here",
    CONFLICT: "In conflict with a verdict here, for you to settle in Triage",
    "changed": "Replacing an earlier or a bulk decision",
    "kept": "Decided otherwise here, which stays",
    "unknown": "Not among these records",
}


def from_earlier(analysis: Analysis, path: Path) -> tuple[Edit, str]:
    """The judgements of a project or an export, for the same records here."""
    other = Analysis(open_in_memory([path], {}, analysis.progress).state, progress=analysis.progress)
    judgements, now = other.state.judgements, time.time()
    if not judgements:
        raise KldError(
            f"There are no decisions of kldgui in {path.name}. Choose a project or an export that has some, "
            "or start from a column."
        )
    rows = collection(other)
    matches, copies = _matches(analysis, other.state.records), rows.duplicates
    given: dict[int, list[Judgement]] = {}
    withdrawn: dict[int, set[tuple[str, str, float]]] = {}
    unknown = 0
    for row in analysis.progress.over(rows.judged_rows(judgements), 500):
        members = copies.get(kept := int(rows.record_of[row]), [kept])
        work, found = work_of(judgements, members), [matches[record] for record in members]
        left = standing(work)
        if max(found) < 0:
            unknown += bool(left)
            continue
        for record, judged in work.items():
            here = matches[record] if matches[record] >= 0 else max(found)
            for one in judged:
                if (record, one) not in left:
                    withdrawn.setdefault(here, set()).add((one.field, one.screener, one.time))
                else:
                    # A note without a name is told from those here by having come later.
                    when = now if one.field == "note" and not one.screener else one.time
                    given.setdefault(here, []).append(one._replace(source=path.name, replaces=(), time=when))
    return take(analysis, given, path.name, unknown, withdrawn)


def _matches(analysis: Analysis, theirs: Sequence[Record]) -> list[int]:
    """For each of theirs, the same record here, else one that it duplicates, else −1.

    A record is the same if it was imported alike, as the same one among its equals, or is ours as exported.
    """
    ours, progress = analysis.state.records, analysis.progress
    same = dict(zip(_identities(progress.over(ours, 2000)), range(len(ours)), strict=True))
    exported = {(own, *ours[place][1:3]): place for place, own in enumerate(record_ids(analysis))}
    matches = [
        same.get(identity, exported.get(record[:3], -1))
        for identity, record in zip(_identities(progress.over(theirs, 2000)), theirs, strict=True)
    ]
    if lacking := [place for place, match in enumerate(matches) if match < 0]:
        together = [*ours, *(theirs[place] for place in lacking)]
        groups = find_copies(together, (), progress.part(0, 1, "Matching records")).tolist()
        alike = {group: place for place, group in reversed(list(enumerate(groups[: len(ours)])))}
        for place, group in zip(lacking, groups[len(ours) :], strict=True):
            matches[place] = alike.get(group, -1)
    return matches


def _identities(records: Iterable[Record]) -> Iterable[tuple[Record, int]]:
    seen: Counter[Record] = Counter()
    for record in records:
        seen[record] += 1
        yield record, seen[record]


def take(
    analysis: Analysis,
    given: Mapping[int, Sequence[Judgement]],
    source: str,
    unknown: int = 0,
    withdrawn: Mapping[int, set[tuple[str, str, float]]] | None = None,
) -> tuple[Edit, str]:
    """The edit that adds judgements to records, and what became of them, work by work.

    `withdrawn` has the field, screener and time of those that were replaced where they came from.
    """
    state, rows, withdrawn = analysis.snapshot, collection(analysis), withdrawn or {}
    copies, outcomes = rows.duplicates, Counter({"unknown": unknown})
    added: dict[int, list[Judgement]] = {}
    for row in analysis.progress.over(rows.judged_rows([*given, *withdrawn]), 500):
        members = copies.get(kept := int(rows.record_of[row]), [kept])
        before = work_of(state.judgements, members)
        old = set().union(*(withdrawn.get(record, ()) for record in members))
        for record in members:
            added[record] = [one for one in given.get(record, ()) if not _is_known(one, before, record)]
        for record, one in standing(before):
            # What was entered here is never taken back from elsewhere. The negative time is one of its own.
            if one.source and (one.field, one.screener, one.time) in old:
                gone = stamps([(record, one)], record)
                added[record].append(one._replace(value="", source=source, replaces=gone, time=-one.time))
        after = resolve({record: Judged([*before.get(record, ()), *added[record]]) for record in members})
        theirs = resolve({record: Judged(given.get(record, ())) for record in members})
        outcomes[_outcome(resolve(before), theirs, after)] += 1
    told = [f"New decisions from {source}: {outcomes['new']:,}."]
    told += [f"{words}: {outcomes[name]:,}." for name, words in _OUTCOMES.items() if outcomes[name]]
    return Edit(f"Start from {source}", adding(state, added)), " ".join(told)


def _is_known(new: Judgement, work: Work, record: int) -> bool:
    """Whether it was taken or made before, even if replaced since, or the record already says the same."""
    said = new.field, new.value, new.screener
    return any(
        (one.field, one.value, one.screener) == said and (one.source == new.source or one.time == new.time)
        for judged in work.values()
        for one in judged
    ) or any(
        at == record and (one.field, one.value, one.screener, one.way) == (*said, new.way)
        for at, one in standing(work)
    )


def _outcome(before: Decision, theirs: Decision, after: Decision) -> str:
    """By the verdict, or where they gave none by the category, or else the note."""
    field = next((name for name in ("verdict", "category", "note") if getattr(theirs, name)), "verdict")
    was, said, now = (getattr(decision, field) for decision in (before, theirs, after))
    if field == "verdict" and now == CONFLICT:
        return CONFLICT
    if was == now:
        return "" if not said else "same" if said == was or field == "note" else "kept"
    return "changed" if was and field != "note" else "new"
