"""The cached chain of results. A stage is computed again only when something that it read has changed."""

import functools
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from kldgui.progress import SILENT, Progress
from kldgui.project.settings import Settings
from kldgui.project.state import State

P = ParamSpec("P")
T = TypeVar("T")


class Reads(dict[str, Any]):
    """The parts of a state that some work looked at, by their dotted names."""

    def __init__(self, caller: "Reads | None" = None) -> None:
        super().__init__()
        self._caller = caller

    def add(self, seen: Mapping[str, Any]) -> None:
        """Note these parts. The caller learns of them at once, so that running work can be found stale."""
        self.update(seen)
        if self._caller is not None:
            self._caller.add(seen)

    def hold_for(self, state: State) -> bool:
        """Whether the work would see the same in this state."""
        return holds(self, state)


def holds(parts: Mapping[str, Any], state: State) -> bool:
    """Whether the state has these values under these dotted names."""
    for name, value in list(parts.items()):
        now = attrgetter(name)(state)
        if now is not value and now != value:
            return False
    return True


@dataclass
class _Slot:
    """One stage's latest results, newest last, as (arguments, reads, value)."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    results: list[tuple[Hashable, Reads, Any]] = field(default_factory=list)
    waiting: dict["Analysis", Hashable] = field(default_factory=dict)
    """Those who wait for the lock, with their arguments."""

    def acquire(self, analysis: "Analysis", arguments: Hashable) -> None:
        """Whoever comes second waits for the first one's result."""
        self.waiting[analysis] = arguments
        try:
            while not self.lock.acquire(timeout=0.02):
                analysis.progress.check()
        finally:
            self.waiting.pop(analysis, None)


@dataclass(frozen=True)
class _Unwanted:
    """Stops a stage only when neither its caller nor anyone who waits for it wants the result any more."""

    caller: Progress
    slot: _Slot
    arguments: Hashable
    reads: Reads

    def is_set(self) -> bool:
        return self.caller.stopped and not any(
            given == self.arguments and not waiter.progress.stopped and self.reads.hold_for(waiter.snapshot)
            for waiter, given in list(self.slot.waiting.items())
        )


class Cache(defaultdict[Callable[..., Any], _Slot]):
    """The stages' results for one project. Threads share it."""

    def __init__(self) -> None:
        super().__init__(_Slot)

    def fork(self) -> "Cache":
        """A cache that starts with these results, for trying other settings without evicting them."""
        fork = Cache()
        fork.update({function: _Slot(results=list(slot.results)) for function, slot in list(self.items())})
        return fork


class _Watched:
    def __init__(self, target: object, reads: Reads, prefix: str) -> None:
        self._target, self._reads, self._prefix = target, reads, prefix

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._target, name)
        self._reads.add({self._prefix + name: value})
        return value


@dataclass(frozen=True, eq=False)
class Analysis:
    """What a stage works from. Reading `state.x` or `settings.x` makes the stage depend on x."""

    snapshot: State
    """The state, unwatched."""
    cache: Cache = field(default_factory=Cache)
    progress: Progress = SILENT
    publish: Callable[[Any], None] | None = None
    """Takes unfinished results, such as a growing tree, where someone is watching."""
    reads: Reads = field(default_factory=Reads)

    @property
    def state(self) -> State:
        return cast(State, _Watched(self.snapshot, self.reads, ""))

    @property
    def settings(self) -> Settings:
        return cast(Settings, _Watched(self.snapshot.settings, self.reads, "settings."))


def stage(
    label: str = "", keep: int = 1
) -> Callable[[Callable[Concatenate[Analysis, P], T]], Callable[Concatenate[Analysis, P], T]]:
    """Cache a function of an analysis and plain arguments. `keep` results stay; `label` names the work."""

    def decorate(function: Callable[Concatenate[Analysis, P], T]) -> Callable[Concatenate[Analysis, P], T]:
        @functools.wraps(function)
        def cached(analysis: Analysis, /, *args: P.args, **kwargs: P.kwargs) -> T:
            slot, arguments = analysis.cache[function], (args, tuple(kwargs.items()))
            slot.acquire(analysis, arguments)
            try:
                for given, seen, value in slot.results:
                    if given == arguments and seen.hold_for(analysis.snapshot):
                        analysis.reads.add(seen)
                        return cast(T, value)
                reads = Reads(analysis.reads)
                stop = _Unwanted(analysis.progress, slot, arguments, reads)
                progress = replace(analysis.progress.part(0, 1, label), stop=stop)
                value = function(replace(analysis, progress=progress, reads=reads), *args, **kwargs)
                seen = Reads()
                seen.add(reads)
                slot.results = [*slot.results, (arguments, seen, value)][-keep:]
                return value
            finally:
                slot.lock.release()

        return cached

    return decorate
