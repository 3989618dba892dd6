"""Which record Triage shows next.

A job is the field of `Decision` that is being filled in: verdict (screening) or category.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kldgui.engine.classify.calibration import leads
from kldgui.engine.classify.screening import best_first
from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.errors import KldError, MissingData
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import (
    Collection,
    categories,
    collection,
    decisions,
    first_spellings,
    imported_categories,
)
from kldgui.pipeline.suggestions import category_scores
from kldgui.pipeline.topics.clusters import clusters
from kldgui.pipeline.triage.screening import relevance, screening_evidence
from kldgui.pipeline.triage.status import SCREENED, check, reading, tally
from kldgui.project.judgements import CONFLICT, Decision
from kldgui.project.marks import guess_verdict

JOBS = {"verdict": "Include or exclude", "category": "Sort into categories"}
SORTING_ORDERS = {"likely": "Most likely first", "uncertain": "Least certain first", "cluster": "By cluster"}
ORDERS = SORTING_ORDERS | {
    "sample": "The random sample",
    "second": "Give a second verdict",
    "conflicts": "Conflicts only",
}
_AHEAD = 100


@dataclass(frozen=True, eq=False)
class Queue:
    records: list[int]
    """The first of the records that wait, in order. Skipped ones come last."""
    waiting: int
    remark: str
    """How far the sample is read, or why the order is not the one asked for."""
    collection: Collection
    ended: str = ""
    """Why nothing is left, in an order that takes only some of the records."""
    sampled: bool = False
    """Whether they are the random sample's, which may have been decided unread."""


def is_open(decision: Decision, job: str) -> bool:
    """Whether the job's field still waits for somebody. An accepted suggestion fills it."""
    if job == "category":
        return not decision.category
    return decision.verdict in ("", CONFLICT) or decision.by == "copied"


def lacks_second(decision: Decision, screener: str) -> bool:
    """Whether one named screener has judged it, and that is somebody else."""
    names = {one.screener if one.way in SCREENED else "" for one in decision.verdicts}
    return len(names) == 1 and not names & {"", screener} and decision.verdict != CONFLICT


@stage(keep=2)
def undecided(analysis: Analysis, job: str) -> Bools:
    """(rows,) whether it `is_open`."""
    waiting = (
        categories(analysis).classes < 0 if job == "category" else np.ones(len(collection(analysis)), bool)
    )
    waiting[[row for row, decision in decisions(analysis).items() if not is_open(decision, job)]] = False
    return waiting


def queue(analysis: Analysis, job: str, order: str, skipped: Sequence[int] = ()) -> Queue:
    """The same state gives the same queue. Before there is anything to learn from, it is in file order.

    Conflicts come first.
    """
    rows, remark, ended = collection(analysis), "", ""
    waiting: Ints = np.flatnonzero(undecided(analysis, job))
    count = len(waiting)
    if (job, order) == ("verdict", "sample"):
        sample = check(analysis)
        waiting = sample.waiting if sample else waiting[:0]
        remark = ended = (
            sample.summary if sample else "No sample is being read. Draw one under “When to stop”."
        )
    elif (job, order) == ("verdict", "conflicts"):
        waiting = np.flatnonzero(reading(analysis).conflict)
        ended = "No conflict is left."
    elif (job, order) == ("verdict", "second"):
        # In file order, since the ranking has learnt the first verdicts and would give them away.
        made, screener = decisions(analysis), analysis.state.screener
        waiting = np.array(sorted(row for row, one in made.items() if lacks_second(one, screener)), np.int64)
        count, ended = len(waiting), "No record waits for your second verdict."
    else:
        try:
            waiting = best_first(_urgency(analysis, job, order), waiting)
        except KldError as error:
            remark = _unranked(error)
        if order == "cluster":
            try:
                labels = clusters(analysis).labels[waiting]
                waiting = waiting[np.lexsort((labels, labels < 0))]
            except KldError as error:
                remark = _unranked(error)
        if job == "verdict":
            waiting = waiting[np.argsort(~reading(analysis).conflict[waiting], kind="stable")]
    records = rows.record_of[waiting[: _AHEAD + len(skipped)]].tolist()
    turns = {record: turn for turn, record in enumerate(skipped, 1)}
    records.sort(key=lambda record: turns.get(record, 0))
    return Queue(records[:_AHEAD], count, remark, rows, "" if records else ended, order == "sample")


def _urgency(analysis: Analysis, job: str, order: str) -> Floats:
    if job == "category":
        lead = leads(category_scores(analysis), analysis.progress)
        return -lead if order == "uncertain" else lead
    # Prepared before the first decision needs it.
    screening_evidence(analysis)
    return -np.abs(relevance(analysis)) if order == "uncertain" else relevance(analysis)


def category_names(analysis: Analysis) -> list[str]:
    """The imported categories, then the user's in the order made, so that a new one moves no other's key."""
    spelt = first_spellings([*imported_categories(analysis).names, *analysis.state.categories])
    return list(dict.fromkeys(spelt.values()))


def progress_line(analysis: Analysis, job: str) -> str:
    if job == "verdict":
        return tally(analysis).summary
    waiting = undecided(analysis, job)
    return f"{np.count_nonzero(~waiting):,} with a category · {np.count_nonzero(waiting):,} without"


def usual_job(analysis: Analysis) -> str:
    """Sorting, if only that has been started and is unfinished; else screening."""
    known = categories(analysis)
    begun = len(known.names) > 1 and not all(map(guess_verdict, known.names)) and (known.classes < 0).any()
    return "category" if begun and undecided(analysis, "verdict").all() else "verdict"


def _unranked(error: KldError) -> str:
    """The offer to download what is missing stands elsewhere on the panel."""
    return "Not ranked yet: language data is missing." if isinstance(error, MissingData) else str(error)
