"""A tree's lines in pixels, for one size and zoom. Branches under two pixels are left out."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from kldgui.engine.clusters.tree import Tree
from kldgui.engine.numeric.arrays import Floats, Ints

WASH = 0.14
"""The opacity of the colour that carries a cluster on to its name where its leaves hang."""

_SMALLEST_BRANCH = 2.0
_REACH = 12.0
_HANG = 0.04
"""Where long stems would make a slab, a leaf hangs from its merge by this share of the width."""


@dataclass(frozen=True)
class Frame:
    """Leaves run from top to bottom, and heights from right to left."""

    left: float
    top: float
    right: float
    bottom: float
    start: float
    end: float
    """The leaf places at the top and bottom edges."""
    low: float
    high: float
    """The heights at the right and left edges."""

    @property
    def pitch(self) -> float:
        """Pixels a leaf."""
        return (self.bottom - self.top) / (self.end - self.start)

    def y(self, place: Any) -> Any:
        return self.top + (place - self.start) * self.pitch

    def x(self, height: Any) -> Any:
        return self.right - np.maximum(height - self.low, 0) / (self.high - self.low) * (
            self.right - self.left
        )

    def place(self, y: float) -> float:
        return self.start + (y - self.top) / self.pitch

    def height(self, x: float) -> float:
        return self.low + (self.right - x) / (self.right - self.left) * (self.high - self.low)

    def ticks(self, room: float) -> list[tuple[float, str]]:
        """The x and the text of round heights, at least `room` pixels apart."""
        least = (self.high - self.low) * room / max(self.right - self.left, room)
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        heights = step * np.arange(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(float(self.x(height)), f"{height:.6g}") for height in heights]


def height_range(heights: Floats) -> tuple[float, float]:
    """The ends of the axis for these merges. It starts above 0 where nearly all of them are high."""
    high = float(heights.max(initial=0)) or 1
    low = float(np.quantile(heights, 0.02)) if len(heights) > 20 else 0
    low = max(low - (high - low) * 0.1, 0) if high / 3 < low < high else 0
    return low, high + (high - low) * 0.04


class Shape:
    """Each node that is drawn has a stem, which leads to its parent, and a riser along that parent."""

    def __init__(self, tree: Tree, frame: Frame, merges: int | None = None) -> None:
        """With a number of `merges`, it is the forest that those make."""
        self.frame, self._first = frame, tree.first
        made = len(tree.sizes) if merges is None else tree.leaves + merges
        parents, heights, sizes = tree.parents[:made], tree.heights, tree.sizes[:made]
        is_root = (parents < 0) | (parents >= made)
        above = np.where(is_root, np.arange(made), parents)
        wide = sizes * frame.pitch >= _SMALLEST_BRANCH
        seen = (tree.first[:made] + sizes > frame.start) & (tree.first[:made] < frame.end)
        nodes = np.flatnonzero(seen[above] & (wide[above] | is_root))
        top, bottom = frame.top, frame.bottom
        y, parent_y = frame.y(tree.middle[nodes]), frame.y(tree.middle[above[nodes]])
        left = frame.x(heights[above[nodes]])
        right = frame.x(np.where(wide[nodes], heights[nodes], 0))
        width, tips = frame.right - frame.left, ~wide[nodes] | (sizes[nodes] == 1)
        lengths = (right - left)[tips & (left < right)]
        self.hangs = bool(
            frame.pitch < 4 and len(lengths) and np.median(lengths) > width / (3 if merges is None else 6)
        )
        if self.hangs:
            right[tips] = np.minimum(left[tips] + _HANG * width, frame.right)
        stems, of_stems = _distinct(np.stack([left, y, right, y], 1), nodes, (y >= top) & (y <= bottom))
        y, parent_y = y.clip(top, bottom), parent_y.clip(top, bottom)
        risers, of_risers = _distinct(
            np.stack([left, parent_y, left, y], 1), nodes, np.abs(y - parent_y) >= 0.5
        )
        self.made_by: Ints = above[np.concatenate([of_stems, of_risers])]
        """For each line, the node whose merge draws it."""
        self._stands_for = np.concatenate([of_stems, above[of_risers]])
        self.ends = np.concatenate([stems, risers])
        """(lines, 4) x and y of both ends."""

    def tones(self, branches: Ints, colours: int) -> Ints:
        """Each line's colour, which is its cluster's; −1 above the cut."""
        cluster = self._first[branches].searchsorted(self._first[self.made_by], "right") - 1
        return np.where(self.made_by <= branches.max(), cluster % colours, -1)

    def node_at(self, x: float, y: float) -> int:
        """The node of the nearest line: a stem's own, or the one that a riser joins. −1 if none is near."""
        x1, y1, x2, y2 = self.ends.T
        across = x - np.clip(x, x1, np.maximum(x1, x2))
        down = y - np.clip(y, np.minimum(y1, y2), np.maximum(y1, y2))
        gaps = np.hypot(across, down)
        if not len(gaps) or gaps.min() > _REACH:
            return -1
        return int(self._stands_for[gaps.argmin()])


def spread(wanted: Floats, heights: Floats | float, top: float, bottom: float) -> Floats:
    """The middles of labels of these heights: near the wanted places, in order and within the bounds."""
    heights = np.broadcast_to(heights, len(wanted))
    steps = np.cumsum(heights) - heights / 2
    slack = wanted - steps
    even = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return np.asarray(np.clip(even, top, bottom - heights.sum()) + steps)


def _distinct(lines: Floats, nodes: Ints, wanted: np.ndarray) -> tuple[Floats, Ints]:
    """Lines on whole pixels, each once: a chain of thousands of merges has only so many."""
    pixels = np.floor(lines[wanted]).astype(np.int64)
    first = np.unique(pixels @ (1 << 15 * np.arange(4)), return_index=True)[1]
    return pixels[first] + 0.5, nodes[wanted][first]
