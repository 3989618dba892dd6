"""Long array work, cut into slices that run on every core and can be cancelled between them."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from kldgui.progress import SILENT, Progress

T = TypeVar("T")

CELLS_A_SLICE = 500_000
"""Rows times columns worked on between two looks at the progress."""
THREADS = min(8, os.cpu_count() or 1)


def in_slices(count: int, size: int, work: Callable[[int, int], T], progress: Progress = SILENT) -> list[T]:
    """Return `work(start, stop)` for each run of `size` items out of `count`, in order.

    `work` should release the GIL and take under 50 ms. The slices do not depend on the number of
    cores, so neither does the result.
    """

    def run(start: int) -> T:
        progress.check()
        return work(start, min(count, start + step))

    step = max(1, size)
    starts = range(0, count, step)
    if len(starts) <= 1:
        return [run(start) for start in starts]
    results = []
    with ThreadPoolExecutor(THREADS, "kldgui-slice") as pool:
        for result in pool.map(run, starts):
            results.append(result)
            progress(len(results) / len(starts))
    return results
