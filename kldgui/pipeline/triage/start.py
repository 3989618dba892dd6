"""Decisions to start from: those in a column, or a list of known records.

Each way in returns an edit and what to tell the user. None overrules what was decided here.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kldgui.errors import KldError
from kldgui.formats.fields import original_fields
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import record_ids
from kldgui.pipeline.merging import bring_back, take
from kldgui.pipeline.records import compared_records
from kldgui.pipeline.triage.agreement import KNOWN
from kldgui.progress import Progress
from kldgui.project.edits import Edit
from kldgui.project.judgements import Judged, Judgement
from kldgui.project.marks import guess_verdict
from kldgui.project.review import plain_name
from kldgui.project.state import State

MOST_VALUES = 500
"""A column with more different values than this holds no decisions or categories."""

_LONGEST_VALUE = 100
_NAMED = 6


def column_values(analysis: Analysis) -> dict[str, list[tuple[str, int]]]:
    """Each column that could hold decisions, with its values and their counts. The likeliest comes first."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    unfit = set()
    for fields in _fields(compared_records(analysis), analysis.progress):
        for name, value in fields.items():
            if name not in unfit:
                found[name][value] += 1
                if len(value) > _LONGEST_VALUE or len(found[name]) > MOST_VALUES:
                    unfit.add(name)
    # The kld_ columns come in when their file is opened, which keeps suggestions apart from decisions.
    names = [name for name in found if name not in unfit and not name.startswith("kld_")]
    if not names:
        raise KldError("These records have no column with a few short values, such as yes and no.")
    names.sort(key=lambda name: _unlikeliness(found[name]))
    return {name: found[name].most_common() for name in names}


def _unlikeliness(values: Counter[str]) -> tuple[bool, bool, int]:
    """A column that would include nearly all, such as "viewed", is as unlikely as one with one value."""
    included = sum(count for value, count in values.items() if guess_verdict(value) == "include")
    return (
        len(values) == 1 or included > 0.9 * values.total(),
        not any(map(guess_verdict, values)),
        len(values),
    )


def from_column(
    analysis: Analysis,
    column: str,
    verdicts: Mapping[str, str] | None,
    screener: str = "",
    file: tuple[str, State] | None = None,
) -> tuple[Edit, str]:
    """`verdicts` says what the column's values mean. Without it, they are categories.

    They count as read only if the `screener` who read them is named. The column may be in another `file`.
    """
    given, source, now = {}, f"the column “{column}”", time.time()
    records = file[1].records if file else compared_records(analysis)
    way = "person" if screener else "imported"
    for record, fields in enumerate(_fields(records, analysis.progress)):
        value = fields.get(column, "")
        field, value = ("category", value) if verdicts is None else ("verdict", verdicts.get(value, ""))
        if value:
            given[record] = Judged([Judgement(field, value, way, now, plain_name(screener), source)])
    if file:
        return bring_back(analysis, replace(file[1], judgements=given), file[0])
    return take(analysis, given, source)


def from_examples(analysis: Analysis, text: str) -> tuple[Edit, str]:
    """Include the records that the lines name, each by its id, DOI, PMID or whole title."""

    def key(name: str) -> str:
        return " ".join(name.casefold().rpartition("doi.org/")[2].split()).rstrip(".")

    places: dict[str, int] = {}
    records = analysis.progress.over(compared_records(analysis), 1000)
    for place, (record, own) in enumerate(zip(records, record_ids(analysis), strict=True)):
        for name in filter(
            None, (own * (place not in analysis.state.removed), record.doi, record.pmid, record.title)
        ):
            places.setdefault(key(name), place)
    found = {line.strip(): places.get(key(line), -1) for line in text.splitlines() if line.strip()}
    known = Judgement("verdict", "include", "imported", time.time(), source=KNOWN)
    edit, told = take(analysis, {record: [known] for record in found.values() if record >= 0}, KNOWN)
    if missed := [f"“{line[:80]}”" for line, record in found.items() if record < 0]:
        more = f" and {len(missed) - _NAMED:,} more" if len(missed) > _NAMED else ""
        names = ", ".join(missed[:_NAMED])
        told += f" Not among these records, so the search may have missed them: {names}{more}."
    return edit, told


def _fields(records: Sequence[Record], progress: Progress) -> Iterator[dict[str, str]]:
    for record in progress.part(0, 1, "Reading decisions").over(records, 200):
        yield {name: value.strip() for name, value in original_fields(record) if value.strip()}
