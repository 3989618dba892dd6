"""What a source of suggestions provides. Threshold, corrections, index and panel are the same for each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.pipeline.analysis import Analysis


class Scale(NamedTuple):
    """What a strength means."""

    name: str
    help: str
    suggested: float
    """The threshold until the user sets one."""
    log: bool = False
    """Whether sliders and plots show it logarithmically."""


class Reason(NamedTuple):
    """One line of why a suggestion has its strength."""

    label: str
    value: float = float("nan")
    """The length of its bar: above 0 for, below 0 against. NaN draws none."""
    text: str = ""
    heading: bool = False
    record: int = -1
    """The record that a click on the line opens."""


@dataclass(frozen=True, eq=False)
class Suggested:
    """C suggestions for the collection's rows, by row and strongest first. Each is known by its place."""

    offsets: Ints
    """(rows + 1,)"""
    strengths: Floats
    """(C,) float32, above 0 and at most 1."""
    keys: Ints
    """(C,) int64, equal for the same keyword or subject, and different within a row."""
    scale: Scale
    write: Callable[[Ints], list[str]]
    """From places to labels. The window's thread calls it for the rows on show."""
    find: Callable[[Sequence[str]], Ints]
    """The key of any labels, also of those that are suggested nowhere."""
    explain: Callable[[int], list[Reason]]
    """For one place."""
    locate: Callable[[Ints, str], list[tuple[int, int, int]]]
    """(start, end, which of the places) for where they stand in a text."""
    unit: str = "phrases"
    """What agreement counts."""
    gains: Floats | None = None
    """(C,) what each adds to the distance from the empty document, in nats."""


@dataclass(frozen=True)
class Indexer:
    """A source of suggestions, and where the project keeps what the user says of them."""

    noun: str
    givers: str
    """Those whose own terms the records came with."""
    suggest: Callable[[Analysis], Suggested]
    """A stage."""
    given: Callable[[Analysis], Sequence[Sequence[str]]]
    """Each row's own terms. A stage."""
    table: str
    """The state's table of what was accepted and rejected for each record."""
    everywhere: str
    """The state's table of what is banned or replaced."""
    threshold: str
    """The name of a setting, from 0 to 1 or None."""
    top: str
    """The name of a setting that, unless it is 0, keeps so many for each record."""
    suggest_group: Callable[[Analysis, Ints], Suggested] | None = None
    """For several rows as one text."""
    learns: bool = False
    """Whether one record's corrections change the suggestions for others."""
