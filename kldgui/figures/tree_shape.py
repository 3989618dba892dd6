"""A tree's lines in pixels, for one size and zoom. Branches under two pixels are left out."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kldgui.engine.clusters.tree import Tree
from kldgui.engine.numeric.arrays import Floats, Ints

_SMALLEST_BRANCH = 2.0
_REACH = 12.0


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
    top_height: float

    @property
    def pitch(self) -> float:
        """Pixels a leaf."""
        return (self.bottom - self.top) / (self.end - self.start)

    def y(self, place: Any) -> Any:
        return self.top + (place - self.start) * self.pitch

    def x(self, height: Any) -> Any:
        return self.right - height / self.top_height * (self.right - self.left)

    def place(self, y: float) -> float:
        return self.start + (y - self.top) / self.pitch

    def height(self, x: float) -> float:
        return (self.right - x) / (self.right - self.left) * self.top_height


class Shape:
    """Each node that is drawn has a stem, which leads to its parent, and a riser along that parent."""

    def __init__(self, tree: Tree, frame: Frame) -> None:
        self.frame, self._first = frame, tree.first
        parents, heights = tree.parents, tree.heights
        above = np.where(parents < 0, np.arange(len(parents)), parents)
        wide = tree.sizes * frame.pitch >= _SMALLEST_BRANCH
        seen = (tree.first + tree.sizes > frame.start) & (tree.first < frame.end)
        nodes = np.flatnonzero(seen[above] & (wide[above] | (parents < 0)))
        top, bottom = frame.top, frame.bottom
        y, parent_y = frame.y(tree.middle[nodes]), frame.y(tree.middle[above[nodes]])
        left = frame.x(heights[above[nodes]])
        right = frame.x(np.where(wide[nodes], heights[nodes], 0))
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


def spread(wanted: np.ndarray, gap: float, top: float, bottom: float) -> np.ndarray:
    """Places near the wanted ones, in the same order, at least `gap` apart and within the bounds."""
    steps = gap * np.arange(len(wanted))
    slack = wanted - steps
    even = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    places: np.ndarray = np.clip(even, top, bottom - gap * (len(wanted) - 1)) + steps
    return places


def _distinct(lines: Floats, nodes: Ints, wanted: np.ndarray) -> tuple[Floats, Ints]:
    """Lines on whole pixels, each once: a chain of thousands of merges has only so many."""
    pixels = np.floor(lines[wanted]).astype(np.int64)
    first = np.unique(pixels @ (1 << 15 * np.arange(4)), return_index=True)[1]
    return pixels[first] + 0.5, nodes[wanted][first]
