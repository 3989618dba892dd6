"""What a random sample of the unread records says about how many relevant ones are left."""

import math
from bisect import bisect_left

RISK = 0.05
"""The bound fails in at most this share of samples."""
WANTED_RECALL = 0.95


def most_relevant(unread: int, drawn: int, found: int) -> int:
    """The upper confidence bound on the relevant among `unread` records, the `found` in the sample included.

    It is the greatest K for which a sample without replacement finds this few with a chance above `RISK`.
    """
    possible = range(found, unread - (drawn - found) + 1)
    return found - 1 + bisect_left(possible, True, key=lambda k: _unlikely(found, unread, k, drawn))


def sample_size(unread: int, relevant: int) -> int:
    """The least sample that, if it holds nothing relevant, shows `relevant` records to be 95% of all."""
    allowed = math.floor(relevant / WANTED_RECALL - relevant + 1e-9)
    sizes = range(unread + 1 if allowed < unread else 0)
    least = bisect_left(sizes, True, key=lambda drawn: _unlikely(0, unread, allowed + 1, drawn))
    return min(unread, max(1, least))


def _unlikely(found: int, total: int, relevant: int, drawn: int) -> bool:
    """Whether the chance of `found` relevant records or fewer is at most `RISK`, rounding aside."""
    from scipy.stats import hypergeom

    return bool(hypergeom.cdf(found, total, relevant, drawn) <= RISK + 1e-12)
