"""Judgements that were made elsewhere join those made here. None overrules one that stands."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kldgui.errors import KldError
from kldgui.formats.correcting import rewritten
from kldgui.formats.reading import Imported
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection, record_ids
from kldgui.pipeline.duplicates import find_copies
from kldgui.pipeline.triage.agreement import KNOWN
from kldgui.progress import Progress
from kldgui.project.deciding import adding, as_named_now
from kldgui.project.edits import Edit
from kldgui.project.file.opening import Columns, open_in_memory
from kldgui.project.file.store import is_project
from kldgui.project.judgements import (
    CONFLICT,
    HERE,
    RANKS,
    Decision,
    Judged,
    Judgement,
    Work,
    resolve,
    standing,
    work_of,
)
from kldgui.project.project import Project
from kldgui.project.review import renamed
from kldgui.project.state import State

_OUTCOMES = {
    "same": "The same as here",
    CONFLICT: "In conflict with a verdict here, for you to settle in Triage",
    "changed": "Replacing an earlier or a bulk decision",
    "kept": "Decided otherwise here, which stays",
    "removed": "Of records that are removed here, which count once they are restored",
    "unknown": "Not among these records",
}


def from_earlier(analysis: Analysis, path: Path) -> tuple[Edit, str]:
    """The judgements of a project or an export, for the same records here."""
    other = open_in_memory([path], {}, analysis.progress).state
    if not other.judgements:
        raise KldError(
            f"{path.name} holds no decisions of kldgui, Rayyan or ASReview. If a column of it holds them, "
            "use Screeners > Bring back."
        )
    return bring_back(analysis, other, path.name)


def bring_back(analysis: Analysis, other: State, source: str, screener: str = "") -> tuple[Edit, str]:
    """Every judgement of another state, with its history. Those without a name get `screener`."""
    ours = [one for judged in analysis.state.judgements.values() for one in judged]
    own = {(one.screener, one.time) for one in ours if not one.source}
    unnamed = {one.time for judged in other.judgements.values() for one in judged if one.source != KNOWN}
    unnamed -= {one.time for one in ours}
    rows, matches = collection(Analysis(other, progress=analysis.progress)), _matches(analysis, other.records)
    given: dict[int, list[Judgement]] = {}
    unknown = set()

    def place(record: int) -> int:
        copies = rows.duplicates.get(record, [record])
        return matches[record] if matches[record] >= 0 else max(matches[copy] for copy in copies)

    for record in analysis.progress.over(list(other.judgements), 500):
        if (here := place(record)) < 0:
            unknown.add(min(rows.duplicates.get(record, [record])))
            continue
        for one in other.judgements[record]:
            one = as_named_now(analysis.snapshot, renamed(one, "", screener, unnamed))
            # What was entered here is taken back from elsewhere only by a settlement that saw it.
            replaces = tuple(
                (at if at == HERE else place(at), name, time)
                for at, name, time in one.replaces
                if one.way == "settled" or (name, time) not in own
            )
            came = KNOWN if one.source == KNOWN else source
            given.setdefault(here, []).append(one._replace(source=came, replaces=replaces))
    return take(analysis, given, source, len(unknown), dated=is_project(Path(source)))


def open_merged(paths: Sequence[Path], columns: Columns, progress: Progress) -> Project:
    """The files as one project in memory. A further project brings its judgements, and its other records."""
    later = [path for path in paths[1:] if is_project(path)]
    project = open_in_memory(
        [paths[0], *(path for path in paths[1:] if path not in later)], columns, progress
    )
    for path in later:
        other = Project.open(path, write=False, progress=progress).state
        matches = _matches(Analysis(project.state, progress=progress), other.records)
        new = (place for place, match in enumerate(matches) if match < 0 and place not in other.removed)
        if lacking := [rewritten(other.records[place], other.corrections.get(place, {})) for place in new]:
            project.apply(project.prepare([Imported(path.name, lacking[0].format, lacking, ())]))
        project.apply(bring_back(Analysis(project.state, progress=progress), other, path.name)[0])
    return project


def _matches(analysis: Analysis, theirs: Sequence[Record]) -> list[int]:
    """For each of theirs, the same record here, else one that it duplicates, else −1.

    A record is the same if it was imported alike, as the same one among its equals, or is ours as exported.
    """
    ours, progress = analysis.state.records, analysis.progress
    same = dict(zip(_identities(progress.over(ours, 2000)), range(len(ours)), strict=True))
    exported = {
        (own, _gist(record)): place
        for place, own in enumerate(progress.over(record_ids(analysis), 1000))
        for record in {ours[place], analysis.snapshot.record(place)}
    }
    matches = [
        same.get(identity, exported.get((record.id, _gist(record)), -1))
        for identity, record in zip(_identities(progress.over(theirs, 2000)), theirs, strict=True)
    ]
    texts = Counter(record[1:3] for record in ours)
    only = {
        record[1:3]: place for place, record in enumerate(ours) if texts[record[1:3]] == 1 and record.abstract
    }
    matches = [
        match if match >= 0 else only.get(record[1:3], -1)
        for match, record in zip(matches, theirs, strict=True)
    ]
    if lacking := [place for place, match in enumerate(matches) if match < 0]:
        together = [*ours, *(theirs[place] for place in lacking)]
        groups = find_copies(together, progress.part(0, 1, "Matching records")).tolist()
        first = sorted(range(len(ours)), key=analysis.state.removed.__contains__)
        alike = {groups[place]: place for place in reversed(first)}
        for place, group in zip(lacking, groups[len(ours) :], strict=True):
            matches[place] = alike.get(group, -1)
    return matches


def _gist(record: Record) -> str:
    """Enough to confirm an id, even if a spreadsheet has garbled the accents on the way."""
    text = (record.title or record.abstract)[:200]
    plain = "".join(filter(str.isalnum, text.encode("ascii", "ignore").decode().casefold()))
    return plain if len(plain) > len(text) / 2 else text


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
    dated: bool = False,
) -> tuple[Edit, str]:
    """The edit that adds judgements to records, and what became of them, work by work.

    Judgements from a project are `dated`: their time tells whether they are here already.
    """
    state, rows = analysis.snapshot, collection(analysis)
    copies, outcomes = rows.duplicates, Counter({"unknown": unknown})
    added: dict[int, list[Judgement]] = {}
    for first in analysis.progress.over(sorted({min(copies.get(record, [record])) for record in given}), 500):
        members = copies.get(first, [first])
        before = work_of(state.judgements, members)
        for record in members:
            added[record] = [
                one for one in given.get(record, ()) if not _is_known(one, before, record, dated)
            ]
        after = resolve({record: Judged([*before.get(record, ()), *added[record]]) for record in members})
        theirs = resolve({record: Judged(given.get(record, ())) for record in members})
        outcome = _outcome(resolve(before), theirs, after)
        outcomes["removed" if outcome and rows.counts_for[first] < 0 else outcome] += 1
    told = [f"New decisions from {source}: {outcomes['new']:,}."]
    told += [f"{words}: {outcomes[name]:,}." for name, words in _OUTCOMES.items() if outcomes[name]]
    return Edit(f"Take the decisions of {source}", adding(state, added)), " ".join(told)


def _is_known(new: Judgement, work: Work, record: int, dated: bool) -> bool:
    """Whether it is here already, even if replaced since. Without a date, so is one that says the same."""
    here = [one for judged in work.values() for one in judged if one.field == new.field]
    if dated:
        # A category that was renamed or deleted since has another value.
        return any(
            one.time == new.time and (one.screener == new.screener or not one.source)
            for one in here
            if one.value == new.value or one.field == "category"
        )
    return any(
        (*one[:3], one.screener, one.source) == (*new[:3], new.screener, new.source) for one in here
    ) or any(
        at == record and (*one[:3], one.screener) == (*new[:3], new.screener) for at, one in standing(work)
    )


def _outcome(before: Decision, theirs: Decision, after: Decision) -> str:
    """By the verdict, or where they gave none by the category, or else the note."""
    field = next((name for name in ("verdict", "category", "note") if getattr(theirs, name)), "verdict")
    was, said, now = (getattr(decision, field) for decision in (before, theirs, after))
    if field == "verdict" and now == CONFLICT:
        return CONFLICT
    if field == "verdict" and was and now and RANKS[after.by] > RANKS[before.by]:
        return "changed"
    if was == now:
        return "" if not said else "same" if said == was or field == "note" else "kept"
    return "changed" if was and field != "note" else "new"
