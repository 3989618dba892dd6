"""The list in which every decision can be found again."""

from collections.abc import Callable

import numpy as np

from kldgui.project.analysis import Analysis
from kldgui.project.browsing import search
from kldgui.project.collection import collection, decisions
from kldgui.project.reading import headline
from kldgui.project.state import AUTHORS, Decision
from kldgui.project.tables import Column, Listing

_KINDS: dict[str, tuple[str, Callable[[Decision], object]]] = {
    "all": ("All records", lambda decision: True),
    "decided": ("Decided", lambda decision: decision.verdict or decision.category),
    "include": ("Included", lambda decision: decision.verdict == "include"),
    "maybe": ("Maybe", lambda decision: decision.verdict == "maybe"),
    "exclude": ("Excluded", lambda decision: decision.verdict == "exclude"),
    "note": ("With a note", lambda decision: decision.note),
    "bulk": ("Decided in bulk", lambda decision: "bulk" in _ways(decision)),
    "accepted": ("Accepted suggestions", lambda decision: "accepted" in _ways(decision)),
    "undecided": ("Undecided", lambda decision: not decision.verdict and not decision.category),
}
KINDS = {kind: text for kind, (text, _) in _KINDS.items()}

_HOW = {"bulk": " (in bulk)", "imported": " (imported)", "accepted": " (accepted suggestion)"}


def _ways(decision: Decision) -> list[str]:
    return [getattr(decision, author) for field, author in AUTHORS.items() if getattr(decision, field)]


def describe(decision: Decision) -> str:
    """The verdict and the category, each with how it came about unless a person chose it."""
    values = filter(None, (decision.verdict, decision.category))
    return ", ".join(value + _HOW.get(way, "") for value, way in zip(values, _ways(decision), strict=True))


def decision_listing(analysis: Analysis, kind: str, words: str) -> Listing:
    """The items are the records kept, the latest decision first. The search takes in notes and categories."""
    rows, decided, wanted = collection(analysis), decisions(analysis), _KINDS[kind][1]
    shown, times = np.full(len(rows), bool(wanted(Decision()))), np.zeros(len(rows))
    found, sought = np.full(len(rows), not words.strip()), words.casefold().split()
    if sought:
        found[rows.row_of[search(analysis, words)]] = True
    for row in analysis.progress.over(list(decided), 2000):
        decision = decided[row]
        shown[row], times[row] = bool(wanted(decision)), decision.time
        if sought and all(word in f"{decision.note} {decision.category}".casefold() for word in sought):
            found[row] = True
    listed = np.flatnonzero(shown & found)

    def of(record: int) -> Decision:
        return decided.get(int(rows.row_of[record]), Decision())

    columns = [
        Column("Title", lambda record: headline(rows.records[record]), width=0),
        Column("Decision", lambda record: describe(of(record)), width=14),
        Column("Note", lambda record: of(record).note, width=9),
    ]
    return Listing(columns, rows.record_of[listed[np.argsort(-times[listed], kind="stable")]])
