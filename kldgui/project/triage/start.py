"""Decisions that were made elsewhere: in a column, an earlier project or export, or a list of known records.

Each way in returns an edit and what to tell the user. None overwrites what is already decided.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from kldgui.errors import KldError
from kldgui.formats.fields import original_fields
from kldgui.formats.record import Record
from kldgui.progress import Progress
from kldgui.project.analysis import Analysis
from kldgui.project.collection import collection, decisions, find_copies, record_ids
from kldgui.project.edits import Change, Edit
from kldgui.project.opening import open_in_memory
from kldgui.project.state import VERDICTS, Decision

MOST_VALUES = 500
"""A column with more different values than this holds no decisions or categories."""

_SPELLINGS = {
    "include": "1 1.0 y yes true in include included relevant accept accepted",
    "exclude": "0 0.0 n no false out exclude excluded irrelevant reject rejected",
    "maybe": "? maybe unsure uncertain unclear",
}
_VERDICT_OF = {word: verdict for verdict, words in _SPELLINGS.items() for word in words.split()}
_LONGEST_VALUE = 100


def guess_verdict(value: str) -> str:
    """The verdict that a column's value usually stands for, or nothing."""
    return _VERDICT_OF.get(value.casefold(), "")


def column_values(analysis: Analysis) -> dict[str, list[tuple[str, int]]]:
    """Each column that could hold decisions, with its values and their counts. The likeliest comes first."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    unfit = set()
    for fields in _fields(analysis.state.records, analysis.progress):
        for name, value in fields.items():
            if name not in unfit:
                found[name][value] += 1
                if len(value) > _LONGEST_VALUE or len(found[name]) > MOST_VALUES:
                    unfit.add(name)
    # The kld_ columns come in by `from_earlier`, which keeps suggestions apart from decisions.
    names = [name for name in found if name not in unfit and not name.startswith("kld_")]
    if not names:
        raise KldError("These records have no column with a few short values, such as yes and no.")
    names.sort(
        key=lambda name: (not any(map(guess_verdict, found[name])), len(found[name]) == 1, len(found[name]))
    )
    return {name: found[name].most_common() for name in names}


def from_column(analysis: Analysis, column: str, verdicts: Mapping[str, str] | None) -> tuple[Edit, str]:
    """`verdicts` says what the column's values mean. Without it, they are categories."""
    given = {}
    for record, fields in enumerate(_fields(analysis.state.records, analysis.progress)):
        if value := fields.get(column):
            given[record] = (
                Decision(category=value) if verdicts is None else Decision(verdicts.get(value, ""))
            )
    return _take(analysis, given, f"the column “{column}”")


def from_earlier(analysis: Analysis, path: Path | None) -> tuple[Edit, str]:
    """The decisions of a project or an export, for the same records here. `None` means the open files."""
    state = open_in_memory([path], {}, analysis.progress).state if path else analysis.snapshot
    records, source = (
        state.records if path else analysis.state.records,
        path.name if path else "the open files",
    )
    exported = {
        record: _exported(fields) for record, fields in enumerate(_fields(records, analysis.progress))
    }
    given = {record: one for record, one in exported.items() if one.verdict or one.category or one.note}
    if path:
        given |= state.decisions
    if not given:
        raise KldError(
            f"There are no decisions of kldgui in {source}. Choose a project or an export that has some, "
            "or start from a column."
        )
    if not path:
        return _take(analysis, given, source)
    earlier = sorted(given, key=lambda record: -given[record].time)
    matches = _matches(analysis.state.records, [records[record] for record in earlier], analysis.progress)
    matched: dict[int, Decision] = {}
    for record, match in zip(earlier, matches, strict=True):
        if match >= 0:
            matched.setdefault(match, given[record])
    return _take(analysis, matched, source, matches.count(-1))


def from_examples(analysis: Analysis, text: str) -> tuple[Edit, str]:
    """Include the records that the lines name, each by its id, DOI, PMID or whole title."""

    def key(name: str) -> str:
        return " ".join(name.casefold().rpartition("doi.org/")[2].split()).rstrip(".")

    places: dict[str, int] = {}
    records = analysis.progress.over(analysis.state.records, 1000)
    for place, (record, own) in enumerate(zip(records, record_ids(analysis), strict=True)):
        for name in filter(None, (own, record.doi, record.pmid, record.title)):
            places.setdefault(key(name), place)
    found = [places.get(key(line), -1) for line in text.splitlines() if line.strip()]
    given = {record: Decision("include") for record in found if record >= 0}
    return _take(analysis, given, "the list", found.count(-1))


def _fields(records: Sequence[Record], progress: Progress) -> Iterator[dict[str, str]]:
    for record in progress.part(0, 1, "Reading decisions").over(records, 200):
        yield {name: value.strip() for name, value in original_fields(record) if value.strip()}


def _exported(fields: Mapping[str, str]) -> Decision:
    verdict, by = fields.get("kld_decision", "").casefold(), fields.get("kld_decided_by", "")
    return Decision(
        verdict if verdict in VERDICTS else "",
        fields.get("kld_category", ""),
        fields.get("kld_note", ""),
        by=by,
        category_by=fields.get("kld_categorised_by", by),
    )


def _matches(ours: Sequence[Record], theirs: Sequence[Record], progress: Progress) -> list[int]:
    """For each of theirs, our record with the same id and text, else one that it duplicates, else −1."""
    groups = find_copies([*ours, *theirs], (), progress.part(0, 1, "Matching records")).tolist()
    alike = {group: place for place, group in enumerate(groups[: len(ours)])}
    same = {record[:3]: place for place, record in enumerate(progress.over(ours, 2000))}
    pairs = zip(progress.over(theirs, 2000), groups[len(ours) :], strict=True)
    return [same.get(record[:3], alike.get(group, -1)) for record, group in pairs]


def _take(
    analysis: Analysis, given: Mapping[int, Decision], source: str, unknown: int = 0
) -> tuple[Edit, str]:
    """Fill in the empty fields of each row. Of copies that disagree, an included one wins."""
    rows, standing, now = collection(analysis), decisions(analysis), time.time()
    row_of = rows.row_of.tolist()
    taken: dict[int, Decision] = {}
    for record in analysis.progress.over(
        sorted(given, key=lambda one: given[one].verdict != "include"), 2000
    ):
        new, row = given[record], row_of[record]
        before = after = taken.get(row) or standing.get(row, Decision())
        if new.verdict and not before.verdict:
            after = after._replace(verdict=new.verdict, by=_way(new.by), time=new.time or now)
        if new.category and not before.category:
            after = after._replace(category=new.category, category_by=_way(new.category_by))
        after = after._replace(note=before.note or new.note)
        if after != before:
            taken[row] = after._replace(time=max(after.time, before.time) or now)
    alike = defaultdict(list)
    for record, row in enumerate(row_of):
        if row in taken:
            alike[taken[row]].append(record)
    changes = [Change("decisions", records, decision) for decision, records in alike.items()]
    if names := list(dict.fromkeys(decision.category for decision in alike if decision.category)):
        changes.append(Change("categories", names, True))
    told = f"Decisions taken from {source}: {len(taken):,}."
    if kept := sum(row in standing and row not in taken for row in {row_of[record] for record in given}):
        told += f" Already decided here, and left as they are: {kept:,}."
    if unknown:
        told += f" Not among these records: {unknown:,}."
    return Edit(f"Start from {source}", changes), told


def _way(by: str) -> str:
    """A suggestion stays one, however often it is exported and read again."""
    return by if by == "accepted" else "imported"
