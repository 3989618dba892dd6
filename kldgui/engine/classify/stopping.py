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
    from scipy.special import gammaln

    if not 0 < missed <= unread:
        return float(missed <= 0)

    def ways(total: Ints, chosen: Ints) -> Floats:
        return np.asarray(gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1))

    # Not hypergeom.cdf, which takes a millisecond a run: this is asked after every record.
    runs = np.append(np.flatnonzero(finds[::-1]), len(finds))[:_MOST_FINDS]
    found, seen = np.tril_indices(len(runs))
    relevant, drawn = missed + found, runs[found]
    logs = ways(drawn, seen) + ways(np.array(unread), relevant - seen) - ways(unread + drawn, relevant)
    return min(1.0, float(np.bincount(found, np.exp(logs)).min()))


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
    from scipy.stats import hypergeom

    return bool(hypergeom.cdf(found, total, relevant, drawn) <= RISK + 1e-12)
