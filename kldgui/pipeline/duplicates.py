"""Stages that say which records are one work: what the evidence says, and what people said."""

from collections.abc import Sequence

import numpy as np

from kldgui.engine.duplicates.matching import find_duplicates
from kldgui.engine.numeric.arrays import Ints
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.records import compared_records
from kldgui.progress import Progress


@stage("Finding duplicates")
def copies_found(analysis: Analysis, separated: tuple[int, ...]) -> Ints:
    """(records,) the copy that is kept of each, if these records stand alone."""
    return find_copies(compared_records(analysis), separated, analysis.progress)


def find_copies(records: Sequence[Record], separated: tuple[int, ...], progress: Progress) -> Ints:
    """The same for any records."""
    return find_duplicates(
        [record.title for record in records],
        [record.abstract for record in records],
        [record.doi for record in records],
        [record.pmid for record in records],
        [record.year for record in records],
        separated,
        progress,
    )


@stage()
def copies_kept(analysis: Analysis) -> Ints:
    """(records,) the copy that is kept of each."""
    kept = np.array(copies_found(analysis, tuple(analysis.state.separated)), np.int64)
    records, removed = compared_records(analysis), analysis.state.removed
    for pair in (pair for pair in analysis.state.joined.items() if removed.keys().isdisjoint(pair)):
        first, second = sorted(kept[list(pair)], key=lambda record: (not records[record].abstract, record))
        kept[kept == second] = first
    return kept
