"""The colours of the window, of exported figures and of the report."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Colour = TypeVar("Colour")


@dataclass(frozen=True)
class Palette(Generic[Colour]):
    window: Colour
    paper: Colour
    text: Colour
    faint: Colour
    """Secondary text."""
    line: Colour
    accent: Colour
    good: Colour
    bad: Colour
    warn: Colour
    series: tuple[Colour, ...]
    """Chosen to stay apart for colour-blind readers, each from its neighbours most of all."""

    def of(self, tone: int | str) -> Colour:
        """A place in `series` (−1 for none), or the name of one of the other colours."""
        if isinstance(tone, str):
            colour: Colour = getattr(self, tone)
            return colour
        return self.series[tone % len(self.series)] if tone >= 0 else self.line


def _palette(named: str, series: str) -> Palette[str]:
    window, paper, text, faint, line, accent, good, bad, warn = named.split()
    return Palette(window, paper, text, faint, line, accent, good, bad, warn, tuple(series.split()))


LIGHT = _palette(
    "#f3f4f6 #ffffff #1c2330 #5d6675 #d5d9e0 #1f66c1 #0072b2 #d55e00 #d99a00",
    "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #6f55b5 #999933 #882255 #44aa99",
)
DARK = _palette(
    "#1b1e24 #24282f #e6e9ee #a0a8b5 #3d434e #5c9ff0 #56b4e9 #f08a4b #e8bd45",
    "#4a9fe0 #f0b232 #2fbf94 #e08fbd #9ad4f5 #f07b3a #a58fe8 #c2c24f #d4608f #7ad1c2",
)
