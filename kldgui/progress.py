"""The one progress-and-cancel argument that every long call takes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from kldgui.errors import Cancelled

T = TypeVar("T")


class Stop(Protocol):
    """Says when to stop, as a `threading.Event` does."""

    def is_set(self) -> bool: ...


@dataclass(frozen=True)
class Progress:
    """Call it with the share done (0 to 1), at least every 50 ms. It raises `Cancelled` when told to stop."""

    report: Callable[[str, float], None] | None = None
    stop: Stop | None = None
    label: str = ""
    start: float = 0.0
    end: float = 1.0

    def __call__(self, done: float) -> None:
        self.check()
        if self.report:
            self.report(self.label, self._scale(done))

    @property
    def stopped(self) -> bool:
        return self.stop is not None and self.stop.is_set()

    def check(self) -> None:
        """Raise `Cancelled` if the work is no longer wanted."""
        if self.stopped:
            raise Cancelled

    def part(self, start: float, end: float, label: str = "") -> "Progress":
        """The progress of a step that covers this range of the whole."""
        return Progress(self.report, self.stop, label or self.label, self._scale(start), self._scale(end))

    def steps(self, count: int) -> list["Progress"]:
        """The progress of each of `count` equal steps."""
        return [self.part(step / count, (step + 1) / count) for step in range(count)]

    def over(self, items: Sequence[T], every: int = 1) -> Iterator[T]:
        """Yield the items, reporting before each run of `every`."""
        for first in range(0, len(items), every):
            self(first / len(items))
            yield from items[first : first + every]

    def _scale(self, done: float) -> float:
        return self.start + (self.end - self.start) * done


SILENT = Progress()
