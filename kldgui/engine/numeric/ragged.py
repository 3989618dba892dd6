"""Arrays that are cut into runs, one run a text or a phrase."""

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.progress import SILENT, Progress

_COUNTED_AT_ONCE = 200_000


def run_places(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """The ranges [start, start + length) laid end to end: each item's range, and its place."""
    lengths = lengths.astype(np.int64)
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - (np.cumsum(lengths) - lengths))[owners]


def run_offsets(owners: Ints, count: int) -> Ints:
    """(count + 1,) where each owner's run begins, for sorted `owners`."""
    return np.searchsorted(owners, np.arange(count + 1, dtype=owners.dtype))


def run_sums(owners: Ints, values: Floats | Ints | Bools, count: int) -> Floats:
    """(count,) the total of each owner's values."""
    return np.bincount(owners, values, count).astype(float, copy=False)


def falling_keys(owners: Ints, scores: Floats) -> Ints:
    """Keys that sort by owner, then by falling score (at least 0, compared in single precision)."""
    # The bits of a positive float sort as the float does.
    keys: Ints = (owners.astype(np.int64) << 32) - np.abs(scores).astype(np.float32).view(np.int32)
    return keys


def argsort_runs(owners: Ints, scores: Floats) -> Ints:
    """The order that sorts by owner, then by falling score. Ties stay as they are."""
    return np.argsort(falling_keys(owners, scores), kind="stable")


def offsets_of(sizes: Ints | Bools) -> Ints:
    """(len(sizes) + 1,) int64: where runs of these sizes begin, and their total."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def run_owners(offsets: Ints) -> Ints:
    """Each item's run."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def bincount(numbers: Ints, count: int, progress: Progress = SILENT) -> Ints:
    """`numpy.bincount` in steps, which neither copies a long array to 64 bits nor holds the GIL for long."""
    totals = np.zeros(count, np.int64)
    step = max(_COUNTED_AT_ONCE, count)
    for start in progress.over(range(0, len(numbers), step)):
        totals += np.bincount(numbers[start : start + step], minlength=count)
    return totals
