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
    return found - 1 + bisect_left(possible, True, key=lambda k: _at_most(found, unread, k, drawn) <= RISK)


def sample_size(unread: int, relevant: int) -> int:
    """The least sample that, if it holds nothing relevant, shows `relevant` records to be 95% of all."""
    allowed = math.floor(relevant / WANTED_RECALL - relevant + 1e-9)
    least = bisect_left(range(unread + 1), True, key=lambda drawn: most_relevant(unread, drawn, 0) <= allowed)
    return min(unread, max(1, least))


def _at_most(found: int, total: int, relevant: int, drawn: int) -> float:
    """The hypergeometric chance of `found` relevant records or fewer."""
    samples = _log_choices(total, drawn)
    return sum(
        math.exp(_log_choices(relevant, hits) + _log_choices(total - relevant, drawn - hits) - samples)
        for hits in range(max(0, drawn - total + relevant), found + 1)
    )


def _log_choices(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)
