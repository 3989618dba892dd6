"""Bands along a tree's leaves that show the mix of some classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from kldgui.engine.clusters.tree import Tree
from kldgui.engine.numeric.arrays import Ints
from kldgui.figures.tree_shape import Frame
from kldgui.gui.theme import Colours
from kldgui.gui.views.figure import draw_text

_MOST_KEYS = 30


@dataclass(frozen=True, eq=False)
class Strip:
    title: str
    classes: Ints
    """(rows,) a place in `names`, or −1."""
    names: Sequence[str]
    tones: Sequence[int | str]
    width: float
    """In lines of text."""

    @cached_property
    def commonest(self) -> list[int]:
        """The places in `names`, of the largest classes first."""
        sizes = np.bincount(self.classes + 1, minlength=len(self.names) + 1)[1:]
        return list(np.argsort(-sizes, kind="stable")[:_MOST_KEYS].tolist())


def draw_legend(painter: QPainter, used: Colours, strips: Sequence[Strip], rect: QRectF) -> None:
    """Each strip's title and as many of its largest classes as fit. The tooltip names them in any case."""
    unit, advance = painter.fontMetrics().height(), painter.fontMetrics().horizontalAdvance
    left = rect.left()

    def write(text: str) -> float:
        draw_text(painter, QRectF(left, rect.top(), advance(text) + 2, rect.height()), text, used.faint)
        return left + advance(text) + unit / 2

    for place, strip in enumerate(strips):
        right = rect.right() - sum(advance(later.title) + 4 * unit for later in strips[place + 1 :])
        left = write(strip.title)
        ends = left + np.cumsum([advance(strip.names[n][:200]) + unit * 1.2 for n in strip.commonest])
        whole = len(ends) == len(strip.names) and (ends <= right).all()
        fitting = int((ends <= right - (0 if whole else 3.5 * unit)).sum())
        for key in sorted(strip.commonest[:fitting]):
            name, tone = strip.names[key], strip.tones[key]
            painter.fillRect(
                QRectF(left, rect.center().y() - unit * 0.3, unit * 0.6, unit * 0.6), used.of(tone)
            )
            left += unit * 0.7
            left = write(name)
        if fitting and not whole:
            left = write(f"{len(strip.names) - fitting:,} more")


def mixture(strip: Strip, tree: Tree, frame: Frame, rect: QRectF, used: Colours) -> QImage:
    """One row of pixels for each run of leaves, shared out among the classes as they occur in it."""
    runs = max(int(rect.height()) // (1 if frame.pitch >= 1 else 3), 1)
    bounds = np.minimum(np.linspace(frame.start, frame.end, runs + 1).astype(int), tree.leaves)
    starts = np.minimum(bounds[:-1], tree.leaves - 1)
    # Classes that share a colour are counted together, so hundreds cost no more than ten.
    colours, slots = np.unique([used.of(tone).rgb() for tone in strip.tones], return_inverse=True)
    shown = np.append(slots, len(colours))[
        strip.classes[tree.order[starts[0] : max(bounds[-1], starts[-1] + 1)]]
    ]
    firsts, run_of = np.unique(starts - starts[0], return_inverse=True)
    cells = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(shown))) * (len(colours) + 1) + shown
    counts = (
        np.bincount(cells, minlength=len(firsts) * (len(colours) + 1)).reshape(len(firsts), -1).cumsum(axis=1)
    )
    across = (np.arange(int(rect.width())) + 0.5) / int(rect.width())
    slot = (counts[:, None, :] < across[:, None] * counts[:, None, -1:]).sum(axis=2)
    pixels = np.ascontiguousarray(np.append(colours, used.window.rgb()).astype(np.uint32)[slot[run_of]])
    return QImage(pixels.data, pixels.shape[1], runs, QImage.Format.Format_RGB32).copy()
