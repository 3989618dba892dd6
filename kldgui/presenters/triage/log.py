"""The list in which every decision can be found again."""

from collections.abc import Callable

import numpy as np

from kldgui.engine.numeric.arrays import Ints
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import collection, decisions
from kldgui.pipeline.searching import Limits, search
from kldgui.presenters.reading import headline
from kldgui.presenters.tables import Column, Listing
from kldgui.project.judgements import CONFLICT, Decision, Judgement

_KINDS: dict[str, tuple[str, Callable[[Decision], object]]] = {
    "all": ("All records", lambda decision: True),
    "decided": ("Decided", lambda decision: decision.verdict or decision.category),
    "include": ("Included", lambda decision: decision.verdict == "include"),
    "maybe": ("Maybe", lambda decision: decision.verdict == "maybe"),
    "exclude": ("Excluded", lambda decision: decision.verdict == "exclude"),
    CONFLICT: ("In conflict", lambda decision: decision.verdict == CONFLICT),
    "note": ("With a note", lambda decision: decision.note),
    "bulk": ("Decided in bulk", lambda decision: "bulk" in _ways(decision)),
    "accepted": ("Set aside or accepted", lambda decision: "accepted" in _ways(decision)),
    "imported": ("From other files", lambda decision: any(one.source for one in decision.verdicts)),
    "undecided": ("Undecided", lambda decision: not decision.verdict and not decision.category),
}
KINDS = {kind: text for kind, (text, _) in _KINDS.items()}

_HOW = {
    "bulk": "in bulk",
    "imported": "imported",
    "accepted": "accepted suggestion",
    "copied": "copied from a duplicate",
    "settled": "settled",
}


def _ways(decision: Decision) -> tuple[str, str]:
    return decision.by, decision.category_by


def describe(decision: Decision) -> str:
    """The verdicts and the category, each with how it came about unless the user chose it on reading."""
    values = dict.fromkeys(one.value for one in decision.verdicts)
    said = " against ".join(
        _described(*(one for one in decision.verdicts if one.value == value)) for value in values
    )
    said += f": {decision.reason}" * bool(decision.reason and decision.verdict == "exclude")
    filed = _described(Judgement("category", decision.category, decision.category_by))
    return ", ".join(filter(None, [f"conflict: {said}" if decision.verdict == CONFLICT else said, filed]))


def _described(*alike: Judgement) -> str:
    told = "; ".join(sorted(set(map(_origin, alike)) - {""}))
    return f"{alike[0].value} ({told})" if told else alike[0].value


def _origin(one: Judgement) -> str:
    aside = (one.field, one.value, one.way) == ("verdict", "exclude", "accepted")
    source = f"from {one.source}" if one.source and not one.screener else ""
    how = "set aside unread" if aside else "" if source and one.way == "imported" else _HOW.get(one.way, "")
    return ", ".join(filter(None, [one.screener, how, source]))


def decision_listing(analysis: Analysis, kind: str, query: str, limits: Limits | None = None) -> Listing:
    """The items are the records kept, the latest decision first. The search takes in the notes."""
    rows, decided, listed = collection(analysis), decisions(analysis), _of_kind(analysis, kind)
    listed = listed[search(analysis, query, limits, works=True, notes=True)[listed]]

    def of(record: int) -> Decision:
        return decided.get(int(rows.row_of[record]), Decision())

    columns = [
        Column("Title", lambda record: headline(rows.records[record]), width=0, wraps=True),
        Column("Decision", lambda record: describe(of(record)), width=18, wraps=True),
    ]
    if any(decision.note for decision in decided.values()):
        columns.append(Column("Note", lambda record: of(record).note, width=16, wraps=True))
    return Listing(columns, rows.record_of[listed])


@stage()
def _of_kind(analysis: Analysis, kind: str) -> Ints:
    """The rows, the latest decision first. Each key typed into the search asks for them again."""
    count, decided, wanted = len(collection(analysis)), decisions(analysis), _KINDS[kind][1]
    shown, times = np.full(count, bool(wanted(Decision()))), np.zeros(count)
    for row in analysis.progress.over(list(decided), 2000):
        shown[row], times[row] = bool(wanted(decided[row])), decided[row].time
    listed = np.flatnonzero(shown)
    return listed[np.argsort(-times[listed], kind="stable")]
