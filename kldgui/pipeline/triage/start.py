"""Decisions to start from: those in a column, or a list of known records.

Each way in returns an edit and what to tell the user. None overrules what was decided here.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from kldgui.errors import KldError
from kldgui.formats.fields import original_fields
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import record_ids
from kldgui.pipeline.merging import take
from kldgui.pipeline.records import compared_records
from kldgui.progress import Progress
from kldgui.project.edits import Edit
from kldgui.project.judgements import Judgement
from kldgui.project.marks import guess_verdict

MOST_VALUES = 500
"""A column with more different values than this holds no decisions or categories."""

_LONGEST_VALUE = 100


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
    names.sort(
        key=lambda name: (not any(map(guess_verdict, found[name])), len(found[name]) == 1, len(found[name]))
    )
    return {name: found[name].most_common() for name in names}


def from_column(analysis: Analysis, column: str, verdicts: Mapping[str, str] | None) -> tuple[Edit, str]:
    """`verdicts` says what the column's values mean. Without it, they are categories."""
    given, source, now = {}, f"the column “{column}”", time.time()
    for record, fields in enumerate(_fields(compared_records(analysis), analysis.progress)):
        value = fields.get(column, "")
        field, value = ("category", value) if verdicts is None else ("verdict", verdicts.get(value, ""))
        if value:
            given[record] = [Judgement(field, value, "imported", now, source=source)]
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
    found = [places.get(key(line), -1) for line in text.splitlines() if line.strip()]
    known = Judgement("verdict", "include", "imported", time.time(), source="the list of known records")
    return take(analysis, {record: [known] for record in found if record >= 0}, known.source, found.count(-1))


def _fields(records: Sequence[Record], progress: Progress) -> Iterator[dict[str, str]]:
    for record in progress.part(0, 1, "Reading decisions").over(records, 200):
        yield {name: value.strip() for name, value in original_fields(record) if value.strip()}
