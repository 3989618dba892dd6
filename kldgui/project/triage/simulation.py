"""A finished review, replayed through Triage's ranking."""

from collections.abc import Sequence

import numpy as np

from kldgui.engine.screening import replay
from kldgui.errors import KldError
from kldgui.project.analysis import Analysis
from kldgui.project.collection import collection, record_ids
from kldgui.project.triage.screening import screening_evidence

_LABELS = {"1": True, "1.0": True, "0": False, "0.0": False}


def simulate(analysis: Analysis, start_ids: Sequence[str]) -> list[int]:
    """Every record's index in the order shown, beginning with `start_ids`. A duplicate follows the copy kept.

    The category field holds the review's labels, 1 or 0. A row is relevant if any of its copies is.
    """
    rows, ids = collection(analysis), record_ids(analysis)
    labels = [_LABELS.get(record.category.strip()) for record in rows.records]
    if None in labels:
        first = labels.index(None)
        given = rows.records[first].category
        raise KldError(
            f"Record {ids[first]} has {f'the label “{given}”' if given else 'no label'}. A finished review "
            "has 1 (relevant) or 0 (irrelevant) for every record, in a column named label."
        )
    places = {given: record for record, given in enumerate(ids)}
    if not start_ids:
        raise KldError("There is no record to start from. Give the id of a relevant and an irrelevant one.")
    for unknown in (given for given in start_ids if given not in places):
        raise KldError(f"No record has the id “{unknown}”. Start from ids in the file, such as {ids[0]}.")
    start = list(dict.fromkeys(int(rows.row_of[places[given]]) for given in start_ids))
    relevant = np.zeros(len(rows), bool)
    relevant[rows.row_of[np.array(labels, bool)]] = True

    evidence, progress = screening_evidence(analysis), analysis.progress.part(0, 1, "Replaying the review")
    turns = np.empty(len(rows), np.int64)
    for turn, row in enumerate(replay(evidence, start, lambda shown: bool(relevant[shown]))):
        progress(turn / len(rows))
        turns[row] = turn
    duplicate = rows.record_of[rows.row_of] != np.arange(len(ids))
    order: list[int] = np.lexsort((duplicate, turns[rows.row_of])).tolist()
    return order
