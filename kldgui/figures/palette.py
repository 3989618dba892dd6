"""The colours of the window, of exported figures and of the report."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Colour = TypeVar("Colour")

CATEGORY = 1 << 24
"""The tone of the first of `categories`."""


@dataclass(frozen=True)
class Palette(Generic[Colour]):
    window: Colour
    paper: Colour
    text: Colour
    faint: Colour
    """Secondary text."""
    line: Colour
    """Borders and grid lines."""
    grey: Colour
    """Curves, bars and branches that belong to no series."""
    accent: Colour
    good: Colour
    bad: Colour
    warn: Colour
    series: tuple[Colour, ...]
    """Chosen to stay apart for colour-blind readers, each from its neighbours most of all."""
    categories: tuple[Colour, ...]
    """For categories alone. They are paler than `series` on light paper and deeper on dark."""

    def of(self, tone: int | str) -> Colour:
        """A place in `series` (−1 for none), `CATEGORY` plus one in `categories`, or the name of another."""
        if isinstance(tone, str):
            colour: Colour = getattr(self, tone)
            return colour
        if tone >= CATEGORY:
            return self.categories[(tone - CATEGORY) % len(self.categories)]
        return self.series[tone % len(self.series)] if tone >= 0 else self.grey


def _palette(named: str, series: str, categories: str) -> Palette[str]:
    window, paper, text, faint, line, grey, accent, good, bad, warn = named.split()
    lists = tuple(series.split()), tuple(categories.split())
    return Palette(window, paper, text, faint, line, grey, accent, good, bad, warn, *lists)


LIGHT = _palette(
    "#f3f4f6 #ffffff #1c2330 #5d6675 #d5d9e0 #aab1bd #1f66c1 #0072b2 #d55e00 #d99a00",
    "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #6f55b5 #999933 #882255 #44aa99",
    "#b9a5dc #c3dc7a #f7a89b #8fa3b8 #f5dd76 #9edfd6 #c9a27e #f6c3e3 #8fb58a #c4d7fa #b98a9a #d9d3bd",
)
DARK = _palette(
    "#1b1e24 #24282f #e6e9ee #a0a8b5 #3d434e #737c8b #5c9ff0 #56b4e9 #f08a4b #e8bd45",
    "#4a9fe0 #f0b232 #2fbf94 #e08fbd #9ad4f5 #f07b3a #a58fe8 #c2c24f #d4608f #7ad1c2",
    "#75609f #6f8a2e #b0584a #4d6278 #a8902a #2b8079 #7d5836 #a2628b #3c6139 #5f78b8 #743c4e #8a8570",
)
