"""The reading in the order made, what it says about the relevant records that are left, and that in words."""

from dataclasses import replace

import numpy as np

from kldgui.engine.classify.forecast import (
    EXCLUDED,
    FEW,
    INCLUDED,
    MAYBE,
    STRETCHES,
    SURE,
    Forecast,
    Trail,
    make_forecast,
)
from kldgui.engine.classify.stopping import RISK
from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import collection, decisions
from kldgui.pipeline.triage.screening import screening_evidence
from kldgui.project.judgements import CONFLICT, READ, Decision

MARKS = {"exclude": EXCLUDED, "maybe": MAYBE, CONFLICT: MAYBE, "include": INCLUDED}

_OBSTACLES = {
    "few": f"No estimate until {FEW + 1} relevant records are found.",
    "order": "No estimate: the latest records were not read most likely first.",
    "early": "No estimate yet: too few records have been read most likely first.",
    "steady": "No estimate yet: relevant records are still turning up steadily.",
}


def was_read(decision: Decision) -> bool:
    """A record that was imported as included is known to be relevant. No other verdict stands for reading."""
    return decision.by == "person" or (decision.by == "imported" and decision.verdict == "include")


@stage()
def forecast(analysis: Analysis) -> Forecast:
    """A record that was kept in bulk is neither found nor missed. The random sample is no ranked reading."""
    made, total = decisions(analysis), len(collection(analysis))
    given = {row: one for row, one in made.items() if one.by in ("person", "imported", "bulk")}
    rows = np.fromiter(given, np.int64)
    marks = np.array([MARKS[one.verdict] for one in given.values()], np.int64)
    read = np.array([was_read(one) for one in given.values()], bool)
    first = first_read(analysis)
    times = np.array([first.get(row, one.time) for row, one in given.items()])
    unread = np.ones(total, bool)
    unread[rows[read | (marks > EXCLUDED)]] = False
    drawn = analysis.state.triage.get("sample", {}).get("drawn", [])
    read &= (marks > EXCLUDED) | ~np.isin(rows, collection(analysis).rows_meant(drawn))

    order = np.lexsort((rows, times))
    pairs, read = np.column_stack([rows, marks])[order], read[order]
    found = _of_reading(analysis, pairs, read, unread)
    if found.obstacle != "order":
        return found
    # What a colleague excluded since, as in a random share, undoes no reading here. It only proves nothing.
    theirs = [_read_elsewhere(given[row], time) for row, time in zip(rows[order], times[order], strict=True)]
    own = np.flatnonzero(read & ~np.array(theirs))
    since = read & (pairs[:, 1] == EXCLUDED) & (np.arange(len(read)) > own[-1] if len(own) else False)
    if not since.any():
        return found
    unread[pairs[since, 0]] = True
    without = _of_reading(analysis, pairs, read & ~since, unread)
    estimate = without.estimate and replace(without.estimate, unread=found.unread)
    return replace(without, unread=found.unread, estimate=estimate)


def _read_elsewhere(decision: Decision, first: float) -> bool:
    return any(one.source and one.time <= first for one in (*decision.verdicts, *decision.overruled))


def _of_reading(analysis: Analysis, pairs: Ints, read: Bools, unread: Bools) -> Forecast:
    """`pairs` are rows with their marks, in the order given. Those that were not `read` only teach."""
    turns, trail = np.flatnonzero(read), _start(analysis)
    for end in analysis.progress.over(range(trail.stretch, len(turns) + 1, trail.stretch)):
        closed = pairs[np.flatnonzero(~read[: turns[end - 1]])]
        trail = _extended(analysis, trail, pairs[turns[len(trail.rows) : end]].tobytes(), closed.tobytes())
    latest = pairs[turns[len(trail.rows) :]]
    return make_forecast(trail, latest[:, 0], latest[:, 1], unread, analysis.settings.recall)


@stage()
def first_read(analysis: Analysis) -> dict[int, float]:
    """When each row with several judgements was first read: a second look does not move it."""
    rows, first = collection(analysis), dict[int, float]()
    for record, judged in analysis.state.judgements.items():
        if len(judged) > 1 or record in rows.duplicates:
            row = rows.heirs.get(record, rows.row(record))
            for time in (one.time for one in judged if one.field == "verdict" and one.way in READ):
                first[row] = min(time, first.get(row, time))
    return first


@stage()
def _start(analysis: Analysis) -> Trail:
    return Trail.start(len(collection(analysis)))


@stage(keep=STRETCHES + 5)
def _extended(analysis: Analysis, trail: Trail, read: bytes, closed: bytes) -> Trail:
    """Rows and marks come as bytes, which the cache can compare, so that a key fits no stretch again."""

    def columns(pairs: bytes) -> Ints:
        return np.frombuffer(pairs, np.int64).reshape(-1, 2).T

    return trail.extended(screening_evidence(analysis), *columns(read), *columns(closed))


def percent(share: float) -> str:
    return f"{100 * share:g}%"


def estimate_line(found: Forecast) -> str:
    if not found.unread:
        return "No record is left to read."
    if not found.estimate:
        return _OBSTACLES[found.obstacle]
    likely, most = found.estimate.quantile(0.5), found.estimate.quantile(SURE)
    if not likely:
        return f"Estimate: probably no relevant record remains{f', but perhaps {most:,}' * (most > 0)}."
    remain = "record remains" if likely == 1 else "records remain"
    return f"Estimate: about {likely:,} relevant {remain}{f', perhaps {most:,}' * (most > likely)}."


def passed_over_line(found: Forecast) -> str:
    if not found.estimate or found.passed_over < 1:
        return ""
    return (
        "That includes records which rank above those being read, but were skipped, added later, or excluded "
        "without being read."
    )


def recall_line(found: Forecast) -> str:
    name = f"Test for {percent(found.recall)} recall"
    if found.p_value is None:
        return f"{name}: not possible yet."
    return f"{name}: {'met' if found.advice == 'test' else 'not met'} ({_p(found.p_value)})."


def _p(value: float) -> str:
    """Rounded down, so that a test that is met never shows the level itself."""
    return "p < 0.001" if value < 0.001 else f"p = {int(1000 * value + 1e-9) / 1000:g}"


def statement(found: Forecast) -> str:
    """For a methods section. Empty where the reading allows neither estimate nor test."""
    if not found.unread or found.p_value is None:
        return ""
    text = ""
    if found.estimate:
        likely, most = found.estimate.quantile(0.5), found.estimate.quantile(SURE)
        text = (
            f"From the falling rate of finds, the number of relevant records among the {found.unread:,} "
            f"unread was estimated at {likely:,} ({SURE:.0%} upper limit {most:,}). "
        )
    return text + (
        f"Callaghan and Müller-Hansen's (2020) test on the ranked reading "
        f"{'showed' if found.advice == 'test' else 'did not show'} a recall of at least "
        f"{percent(found.recall)} with {1 - RISK:.0%} confidence ({_p(found.p_value)})."
    )
