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
    """The parts of a state that some work looked at, by their dotted names.

    A compared stage's result is under its name, as `collection:`, and its reads as `collection:distinct`.
    """

    def __init__(self, caller: "Reads | None" = None, prefix: str = "") -> None:
        super().__init__()
        self._caller, self._prefix = caller, prefix

    def add(self, seen: Mapping[str, Any]) -> None:
        """Note these parts. The caller learns of them at once, so that running work can be found stale."""
        self.update(seen)
        if self._caller is not None:
            self._caller.add(_prefixed(self._prefix, seen))

    def hold_for(self, state: State) -> bool:
        """Whether the work would see the same in this state."""
        return holds(self, state)


def holds(parts: Mapping[str, Any], state: State) -> bool:
    """Whether the state has these values under these dotted names."""
    for name, value in list(parts.items()):
        if part := name.rpartition(":")[2]:
            now = attrgetter(part)(state)
            if now is not value and now != value:
                return False
    return True


def _prefixed(prefix: str, seen: Mapping[str, Any]) -> Mapping[str, Any]:
    return {prefix + name: value for name, value in seen.items()} if prefix else seen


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

    def find(self, analysis: "Analysis", arguments: Hashable, prefix: str) -> tuple[Reads, Any] | None:
        """A result that holds, with its reads."""
        for place, (given, seen, value) in enumerate(self.results):
            if given == arguments and seen.hold_for(analysis.snapshot):
                return seen, value
            if given == arguments and (renewed := _renewed(seen, analysis, prefix)) is not None:
                self.results[place] = given, renewed, value
                return renewed, value
        return None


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


_COMPARED: dict[str, Callable[..., Any]] = {}


def _renewed(seen: Reads, analysis: Analysis, prefix: str) -> Reads | None:
    """What a result rests on now, if all that changed lies behind compared stages that came out the same."""
    own = {name: value for name, value in seen.items() if ":" not in name}
    reads = Reads(analysis.reads, prefix)
    if holds(own, analysis.snapshot) and all(
        _COMPARED[name](replace(analysis, reads=reads)) is seen[name] for name in seen if name in _COMPARED
    ):
        reads.add(own)
        return _detached(reads)
    return None


def _detached(reads: Reads) -> Reads:
    seen = Reads()
    seen.add(reads)
    return seen


def stage(
    label: str = "", keep: int = 1, same: Callable[[Any, Any], bool] | None = None
) -> Callable[[Callable[Concatenate[Analysis, P], T]], Callable[Concatenate[Analysis, P], T]]:
    """Cache a function of an analysis and plain arguments. `keep` results stay; `label` names the work.

    With `same`, a result is compared with the one before. If they are alike, what rests on it still holds.
    Such a stage has no arguments.
    """

    def decorate(function: Callable[Concatenate[Analysis, P], T]) -> Callable[Concatenate[Analysis, P], T]:
        prefix = f"{function.__name__}:" if same else ""

        @functools.wraps(function)
        def cached(analysis: Analysis, /, *args: P.args, **kwargs: P.kwargs) -> T:
            slot, arguments = analysis.cache[function], (args, tuple(kwargs.items()))
            slot.acquire(analysis, arguments)
            try:
                if found := slot.find(analysis, arguments, prefix):
                    return hand_over(analysis, *found)
                reads = Reads(analysis.reads, prefix)
                stop = _Unwanted(analysis.progress, slot, arguments, reads)
                progress = replace(analysis.progress.part(0, 1, label), stop=stop)
                value = function(replace(analysis, progress=progress, reads=reads), *args, **kwargs)
                value = next((old for _, _, old in slot.results if same and same(old, value)), value)
                slot.results = [*slot.results, (arguments, _detached(reads), value)][-keep:]
                return hand_over(analysis, {}, value)
            finally:
                slot.lock.release()

        def hand_over(analysis: Analysis, seen: Mapping[str, Any], value: T) -> T:
            analysis.reads.add(_prefixed(prefix, {**seen, "": value} if same else seen))
            return value

        if same:
            _COMPARED[prefix] = cached
        return cached

    return decorate
