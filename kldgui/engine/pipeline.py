"""Work in two steps, of which only the second needs the items in order."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from kldgui.progress import Progress

T = TypeVar("T")
R = TypeVar("R")

_AHEAD = 3


def pipeline(
    items: Sequence[T], prepare: Callable[[T], R], finish: Callable[[T, R], None], progress: Progress
) -> None:
    """Call `finish(item, prepare(item))` in order, with a second thread preparing a few items ahead.

    Unlike `in_slices`, it never holds more than those few results.
    """
    if len(items) == 1:
        progress(0)
        finish(items[0], prepare(items[0]))
        return
    waiting: deque[Future[R]] = deque()
    with ThreadPoolExecutor(1, "kldgui-pipeline") as pool:
        for place, item in enumerate(progress.over(items)):
            waiting += [pool.submit(prepare, later) for later in items[place + len(waiting) : place + _AHEAD]]
            finish(item, waiting.popleft().result())
