"""What the reading so far says about the relevant rows that are left: an estimate, and a test.

Both hold only for reading in ranked order. Nobody is taken at their word for that: after each stretch of
reading the ranking is fitted again, and the next stretch is held against it.
"""

from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from kldgui.engine.classify.linear_svm import Evidence
from kldgui.engine.classify.screening import fit_screener
from kldgui.engine.classify.stopping import RISK, may_miss, recall_p_value
from kldgui.engine.numeric.arrays import Bools, Floats, Ints

EXCLUDED, MAYBE, INCLUDED = 1, 2, 3
"""The marks of rows that were read. A maybe counts as relevant, and teaches nothing."""
STRETCHES = 50
REACH = 3
"""A row was read in order if it was among the best, this many stretches deep, when its stretch began."""

LEAST_READ, FEW = 0.1, 6
"""An estimate needs this share to be read in order, and with f finds a share of FEW / f."""
THINNED = 0.5
"""The latest finds must come at under this share of the earlier ones' rate."""
LATEST = 0.2
"""The share of the finds to which the rate is fitted."""
DECAY, DECAY_SPREAD = 2.5, 0.25
"""The normal prior on b, where the t-th row read is relevant at the rate a · t^−b."""
MISFIT = 0.7
"""The standard deviation of the logarithm of the factor by which that law is off."""
SURE = 0.8
"""Stopping is advised once the estimate gives the wanted recall this chance."""

_DECAYS = np.linspace(0.1, 4.1, 21)[:, None]
_FACTORS = np.exp(MISFIT * np.array([-1.28, -0.52, 0, 0.52, 1.28]))
"""The middles of a normal distribution's fifths."""


@dataclass(frozen=True, eq=False)
class Trail:
    """The whole stretches read so far, of N rows."""

    rows: Ints
    marks: Ints
    ranked: Bools
    """Beside `rows`: whether it was read in order."""
    best: Bools
    """(N,) the rows that the next stretch may read in order."""
    scores: Floats
    """(N,) learnt from `rows` alone."""
    owed: Floats
    """(N,) for a row that has outranked what was read ever since some stretch, the `rate` then. Else NaN."""
    rate: float = 0
    """The share that was relevant in the last stretch read in order."""

    @classmethod
    def start(cls, total: int) -> "Trail":
        none, unknown = np.empty(0, np.int64), np.full(total, np.nan, np.float32)
        return cls(none, none, np.empty(0, bool), np.ones(total, bool), unknown, unknown)

    @property
    def stretch(self) -> int:
        return max(10, -(-len(self.best) // STRETCHES))

    def extended(self, evidence: Evidence, rows: Ints, marks: Ints, closed: Ints, verdicts: Ints) -> "Trail":
        """With one more stretch. The `closed` rows have left the queue, and teach their `verdicts`."""
        due = self.scores > np.median(self.scores[rows])
        rate = float(np.mean(marks > EXCLUDED)) if self.best[rows].mean() >= 0.5 else self.rate
        owed = np.where(np.isnan(self.owed), np.float32(rate), self.owed)
        ranked = np.append(self.ranked, self.best[rows])
        rows, marks = np.append(self.rows, rows), np.append(self.marks, marks)
        scores = shown = _scores(evidence, rows, marks)
        if len(closed):
            shown = _scores(evidence, np.append(rows, closed), np.append(marks, verdicts))
        waiting, best = np.setdiff1d(np.arange(len(scores)), np.append(rows, closed)), np.zeros_like(due)
        best[waiting[np.argsort(-shown[waiting], kind="stable")[: REACH * self.stretch]]] = True
        return Trail(rows, marks, ranked, best, scores, np.where(due, owed, np.float32(np.nan)), rate)


def _scores(evidence: Evidence, rows: Ints, marks: Ints) -> Floats:
    learnt = marks != MAYBE
    return fit_screener(evidence, rows[learnt], marks[learnt] == INCLUDED).scores()


@dataclass(frozen=True, eq=False)
class Estimate:
    """The number of relevant rows among the unread, as a mixture of negative binomial distributions."""

    shape: float
    scales: Floats
    weights: Floats
    unread: int

    def chance(self, most: int) -> float:
        """That there are no more than this."""
        from scipy.special import betainc

        if most >= self.unread:
            return 1
        return float((self.weights * betainc(self.shape, most + 1, 1 / (1 + self.scales))).sum())

    def quantile(self, share: float) -> int:
        return bisect_left(range(self.unread), True, key=lambda most: self.chance(most) >= share)


@dataclass(frozen=True, eq=False)
class Forecast:
    recall: float
    """The share of the relevant rows that is wanted."""
    found: int
    unread: int
    obstacle: str = ""
    """Why there is no estimate: few (finds), order, early, or steady (finds)."""
    estimate: Estimate | None = None
    passed_over: float = 0
    """The part of the estimate that lies in rows which rank above those that were read."""
    p_value: float | None = None
    """Against the hypothesis that the recall is not reached."""

    @property
    def advice(self) -> str:
        """The stronger ground for stopping: test, estimate or none."""
        if self.p_value is not None and self.p_value < RISK:
            return "test"
        enough = self.estimate and self.estimate.chance(may_miss(self.found, self.recall)) >= SURE
        return "estimate" if enough else ""


def make_forecast(trail: Trail, rows: Ints, marks: Ints, unread: Bools, recall: float) -> Forecast:
    """`rows` were read since the trail's end. Out of order, finds count, but exclusions prove nothing."""
    ranked, finds = np.append(trail.ranked, trail.best[rows]), np.append(trail.marks, marks) > EXCLUDED
    known = Forecast(recall, int(finds.sum()), int(np.count_nonzero(unread)))
    if not known.found:
        return replace(known, obstacle="few")
    if may_miss(known.found, recall) < known.unread and ranked[-trail.stretch :].mean() < 0.5:
        return replace(known, obstacle="order")
    finds, passed_over = finds[ranked | finds], float(np.nansum(trail.owed[unread]))
    missed = may_miss(known.found, recall) + 1
    missed -= round(passed_over) * (missed <= known.unread)
    known = replace(known, passed_over=passed_over, p_value=recall_p_value(finds, known.unread, missed))
    if known.found <= FEW:
        return replace(known, obstacle="few")
    if len(finds) < max(LEAST_READ, FEW / known.found) * len(unread):
        return replace(known, obstacle="early")
    estimate = _estimate(finds, known.unread, passed_over)
    return replace(known, estimate=estimate, obstacle="" if estimate else "steady")


def _estimate(finds: Bools, unread: int, passed_over: float) -> Estimate | None:
    """Carry the falling rate of the latest finds on through the unread. None while it has not fallen."""
    turns, now = np.flatnonzero(finds) + 1.0, len(finds)
    earlier = int((1 - LATEST) * (len(turns) - 1)) + 1
    since, latest = turns[earlier - 1] - 0.5, turns[earlier:]
    if len(latest) / (now - since) > THINNED * earlier / since:
        return None

    def area(start: float, stop: float) -> Floats:
        return np.asarray((stop ** (1 - _DECAYS) - start ** (1 - _DECAYS)) / (1 - _DECAYS))

    seen, shape = area(since, now), len(latest) + 0.5
    fit = -_DECAYS * np.log(latest).sum() - len(latest) * np.log(seen)
    fit -= ((_DECAYS - DECAY) / DECAY_SPREAD) ** 2 / 2
    weights = np.exp(fit - fit.max())
    scales = (area(now, now + unread) / seen + passed_over / shape) * _FACTORS
    return Estimate(shape, scales, weights / weights.sum() / len(_FACTORS), unread)
