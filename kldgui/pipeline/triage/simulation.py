"""A finished review, replayed through Triage's ranking."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kldgui.engine.classify.forecast import EXCLUDED, INCLUDED, Trail, make_forecast
from kldgui.engine.classify.linear_svm import Evidence
from kldgui.engine.classify.screening import replay
from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection, decisions, record_ids
from kldgui.pipeline.triage.screening import screening_evidence
from kldgui.project.marks import guess_verdict


@dataclass(frozen=True)
class Simulation:
    order: list[int]
    """Every record's index in the order shown. A duplicate follows the copy kept."""
    stop: list[str]
    """(records,) the strongest advice to stop that had been given once the record was decided."""


def simulate(analysis: Analysis, start_ids: Sequence[str]) -> Simulation:
    """Begin with `start_ids`. A review is finished once each row has a verdict, or else a label such as 1."""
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
        progress(0.9 * turn / len(rows))
        turns[row] = turn
    order: list[int] = np.lexsort((rows.is_duplicate, turns[rows.row_of])).tolist()
    shown = np.argsort(turns)
    marks = np.where(relevant[shown], INCLUDED, EXCLUDED)
    advice: list[str] = []
    for given in _advice(evidence, shown, marks, analysis.settings.recall):
        progress(0.9 + 0.1 * len(advice) / len(rows))
        advice.append(given)
    order = [record for record in order if rows.row(record) >= 0]
    return Simulation(order, rows.spread([advice[turn] for turn in turns.tolist()]))


def _advice(evidence: Evidence, shown: Ints, marks: Ints, recall: float) -> Iterator[str]:
    """After each turn, from the turns up to it. Advice that was given once stands."""
    trail, unread, given = Trail.start(len(shown)), np.ones(len(shown), bool), ""
    for turn, row in enumerate(shown.tolist(), 1):
        unread[row] = False
        if given != "test":
            if turn % trail.stretch == 0:
                last = slice(len(trail.rows), turn)
                trail = trail.extended(evidence, shown[last], marks[last], shown[:0], marks[:0])
            since = slice(len(trail.rows), turn)
            given = make_forecast(trail, shown[since], marks[since], unread, recall).advice or given
        yield given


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
