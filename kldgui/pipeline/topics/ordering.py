"""An order of the rows that depends on their words alone.

Ties, samples and the rounding of sums all follow the order in which rows are met. Work that is done in this
order gives exactly the same result however the records were shuffled. Since it is the order of a checksum,
its first rows are a fair sample, and nearly the same sample after a few records have come or gone.
"""

from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np

from kldgui.engine.numeric.arrays import Ints
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import collection

_OPENING = 200
"""The characters of an abstract that its checksum covers."""


@dataclass(frozen=True, eq=False)
class Order:
    rows: Ints
    """(rows,) the row at each place. `values[rows]` puts values into this order."""

    @cached_property
    def places(self) -> Ints:
        """(rows,) each row's place. `values[places]` puts them back."""
        return np.argsort(self.rows)


def _same_words(old: list[Record], new: list[Record]) -> bool:
    return len(old) == len(new) and all(
        one is other or _fullness(one) == _fullness(other) for one, other in zip(old, new, strict=True)
    )


@stage(same=_same_words)
def wordings(analysis: Analysis) -> list[Record]:
    """The copy that is analysed for each row: the fullest, unless a person chose or reworded another.

    Only its words, id and DOI are kept up to date, so that correcting a year clusters nothing anew.
    """
    rows, state = collection(analysis), analysis.state
    chosen = [rows.records[record] for record in rows.record_of.tolist()]
    for record in analysis.progress.over(np.flatnonzero(rows.is_duplicate).tolist(), 2000):
        row = rows.row(record)
        kept = int(rows.record_of[row])
        if set(state.corrections.get(kept, ())) <= {"year"} and kept not in state.preferred:
            chosen[row] = max(chosen[row], rows.records[record], key=_fullness)
    return chosen


@stage()
def fixed_order(analysis: Analysis) -> Order:
    records = wordings(analysis)
    sums = np.array(
        [
            crc32((record.title + record.abstract[:_OPENING]).encode(errors="replace"))
            for record in analysis.progress.over(records, 2000)
        ],
        np.int64,
    )
    rows = np.argsort(sums, kind="stable")
    same = np.diff(sums[rows]) == 0
    tied = np.flatnonzero(np.append(same, False) | np.append(False, same)) if len(rows) else rows
    rows[tied] = sorted(rows[tied].tolist(), key=lambda row: (sums[row], _fullness(records[row])))
    return Order(rows)


def _fullness(record: Record) -> tuple[int, int, str, str, str, str]:
    return len(record.abstract), len(record.title), record.title, record.abstract, record.id, record.doi
