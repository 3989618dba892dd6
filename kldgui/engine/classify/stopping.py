"""Hypergeometric tests of how many relevant records are left: on a random sample, and on ranked reading."""

import math
from bisect import bisect_left

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Floats, Ints

RISK = 0.05
"""The bound fails in at most this share of samples."""
_MOST_FINDS = 150
"""How far back the test on ranked reading looks. Leaving out longer runs can only raise its p-value."""


def may_miss(found: int, recall: float) -> int:
    """The most relevant records that can be unread if those `found` are this share of all."""
    return math.floor(found / recall - found + 1e-9)


def recall_p_value(finds: Bools, unread: int, missed: int) -> float:
    """Callaghan and Müller-Hansen's (2020) p-value against `missed` or more relevant among the `unread`.

    `finds` is the reading in order. Each run of it up to now is taken for a random sample of what was unread
    when the run began, and the least chance of so few finds counts. That is a run which follows a find.
    """
    if not 0 < missed <= unread:
        return float(missed <= 0)
    runs = np.append(np.flatnonzero(finds[::-1]), len(finds))[:_MOST_FINDS]
    found, seen = np.tril_indices(len(runs))
    chances = _hypergeometric(seen, unread + runs[found], missed + found, runs[found])
    return min(1.0, float(np.bincount(found, chances).min()))


def most_relevant(unread: int, drawn: int, found: int) -> int:
    """The upper confidence bound on the relevant among `unread` records, the `found` in the sample included.

    It is the greatest K for which a sample without replacement finds this few with a chance above `RISK`.
    """
    possible = range(found, unread - (drawn - found) + 1)
    return found - 1 + bisect_left(possible, True, key=lambda k: _unlikely(found, unread, k, drawn))


def sample_size(unread: int, relevant: int, recall: float) -> int:
    """The least sample that, if it holds nothing relevant, shows `relevant` records to be `recall` of all."""
    allowed = may_miss(relevant, recall)
    sizes = range(unread + 1 if allowed < unread else 0)
    least = bisect_left(sizes, True, key=lambda drawn: _unlikely(0, unread, allowed + 1, drawn))
    return min(unread, max(1, least))


def _unlikely(found: int, total: int, relevant: int, drawn: int) -> bool:
    """Whether the chance of `found` relevant records or fewer is at most `RISK`, rounding aside."""
    return bool(_hypergeometric(np.arange(found + 1), total, relevant, drawn).sum() <= RISK + 1e-9)


def _hypergeometric(found: Ints, total: Ints | int, relevant: Ints | int, drawn: Ints | int) -> Floats:
    """The chance of exactly `found` relevant records in a sample.

    scipy.stats.hypergeom takes a millisecond a run, too long after each key, and brings most of SciPy along.
    """
    from scipy.special import gammaln

    def ways(among: Ints | int, chosen: Ints | int) -> Floats:
        return np.asarray(gammaln(among + 1) - gammaln(chosen + 1) - gammaln(among - chosen + 1))

    return np.asarray(
        np.exp(ways(drawn, found) + ways(total - drawn, relevant - found) - ways(total, relevant))
    )
