"""A finished review, replayed through Triage's ranking."""

from collections.abc import Sequence

import numpy as np

from kldgui.engine.classify.screening import replay
from kldgui.engine.numeric.arrays import Bools
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection, decisions, record_ids
from kldgui.pipeline.triage.screening import screening_evidence
from kldgui.project.marks import guess_verdict


def simulate(analysis: Analysis, start_ids: Sequence[str]) -> list[int]:
    """Every record's index in the order shown, beginning with `start_ids`. A duplicate follows the copy kept.

    The review is finished once each row has a verdict, or else a label such as 1 or 0.
    """
    rows, ids, relevant = collection(analysis), record_ids(analysis), _relevant(analysis)
    places = {given: record for record, given in enumerate(ids) if rows.row(record) >= 0}
    if not start_ids:
        raise KldError("There is no record to start from. Give the id of a relevant and an irrelevant one.")
    for unknown in (given for given in start_ids if given not in places):
        raise KldError(f"No record has the id “{unknown}”. Start from ids in the file, such as {ids[0]}.")
    start = list(dict.fromkeys(int(rows.row_of[places[given]]) for given in start_ids))

    evidence, progress = screening_evidence(analysis), analysis.progress.part(0, 1, "Replaying the review")
    turns = np.empty(len(rows), np.int64)
    for turn, row in enumerate(replay(evidence, start, lambda shown: bool(relevant[shown]))):
        progress(turn / len(rows))
        turns[row] = turn
    order: list[int] = np.lexsort((rows.is_duplicate, turns[rows.row_of])).tolist()
    return [record for record in order if rows.row(record) >= 0]


def _relevant(analysis: Analysis) -> Bools:
    """(rows,) by the verdict made in Triage, else by the labels. A row is relevant if any copy is."""
    rows = collection(analysis)
    relevant, known = np.zeros(len(rows), bool), np.zeros(len(rows), bool)
    decided = decisions(analysis)
    for place in rows.present.tolist():
        record, row = rows.records[place], rows.row(place)
        verdict = (row in decided and decided[row].verdict) or guess_verdict(record.category)
        relevant[row] |= verdict == "include"
        known[row] |= verdict in ("include", "exclude")
    if not known.all():
        row = int(known.argmin())
        given = (row in decided and decided[row].verdict) or rows.record(row).category
        raise KldError(
            f"Record {record_ids(analysis)[rows.record_of[row]]} has "
            f"{f'the label “{given}”' if given else 'no label'}. A finished review has 1 (relevant) or "
            "0 (irrelevant) for every record, in a column named label. For another column, use "
            "--column category=NAME."
        )
    return relevant
