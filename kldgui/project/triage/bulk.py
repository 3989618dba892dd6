"""Deciding many records at once."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from kldgui.engine.arrays import Ints
from kldgui.project import edits
from kldgui.project.analysis import Analysis
from kldgui.project.collection import collection, decisions
from kldgui.project.state import AUTHORS, State


@dataclass(frozen=True, eq=False)
class Bulk:
    records: Ints
    values: Mapping[str, str]
    by: str
    changed: int
    spared: int
    """Both count a record and its duplicates once."""

    def edit(self, state: State) -> edits.Edit:
        return edits.decide(
            state, self.records[self.records < len(state.records)].tolist(), self.by, **self.values
        )


def decide_together(analysis: Analysis, records: Ints, values: Mapping[str, str]) -> Bulk:
    """Set the verdict or category of records and their duplicates.

    One record is a person's decision. Several are logged as bulk, and leave alone what a person decided
    record by record.
    """
    rows = collection(analysis)
    wanted = rows.rows(records)
    if len(wanted) == 1:
        return Bulk(rows.copies(wanted), values, "person", 1, 0)
    personal = [
        row
        for row, decision in decisions(analysis).items()
        if any(getattr(decision, name) and getattr(decision, AUTHORS[name]) == "person" for name in values)
    ]
    free = np.setdiff1d(wanted, personal, assume_unique=True)
    return Bulk(rows.copies(free), values, "bulk", len(free), len(wanted) - len(free))
