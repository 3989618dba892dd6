"""The drawing of a tree: its branches coloured by cluster, the cut, strips along the leaves, and names."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from kldgui.engine.clusters.tree import Tree
from kldgui.engine.numeric.arrays import Ints
from kldgui.figures.tree_shape import Frame, Shape, spread
from kldgui.gui.theme import Colours, blend, translucent
from kldgui.gui.views.figure import CENTRE, RIGHT, Figure, draw_text
from kldgui.gui.views.widgets import counted


@dataclass(frozen=True, eq=False)
class Strip:
    """A band along the leaves that shows the mix of some classes."""

    title: str
    classes: Ints
    """(rows,) a place in `names`, or −1."""
    names: Sequence[str]
    tones: Sequence[int | str]
    width: float
    """In lines of text."""


class TreeFigure(Figure):
    """Set its attributes, then `update`."""

    def __init__(self, name: str, tree_share: float = 0.4) -> None:
        """The branches take `tree_share` of the width, and names and titles the rest."""
        super().__init__(name)
        self._tree_share = tree_share
        self.tree: Tree | None = None
        self.count = 0
        """The number of clusters; 0 draws no cut."""
        self.merges: int | None = None
        """In a replay, how many merges have been made."""
        self.names: Mapping[int, str] = {}
        """By node."""
        self.title_of: Callable[[int], str] = str
        """A row's title."""
        self.strips: Sequence[Strip] = ()
        self.selected = -1
        """A node."""
        self.current_row = -1
        self.span = 0.0, 1.0
        """The leaf places in view."""
        self._shaped: tuple[object, Shape] | None = None
        self._labels: list[tuple[int, QRectF]] = []

    def show_tree(self, tree: Tree) -> None:
        if tree is not self.tree:
            self.tree, self.span, self.names, self.merges, self.selected = (
                tree,
                (0, tree.leaves),
                {},
                None,
                -1,
            )
        self.update()

    @property
    def area(self) -> QRectF:
        """Where the branches are."""
        unit = self.unit
        return QRectF(
            unit * 0.8, unit * 1.8, self.width() * self._tree_share, max(self.height() - unit * 2.3, 1)
        )

    @property
    def shape(self) -> Shape:
        assert self.tree
        key = self.tree, self.span, self.width(), self.height(), self.unit
        if not self._shaped or self._shaped[0] != key:
            area, highest = self.area, (float(self.tree.heights.max()) or 1) * 1.04
            frame = Frame(area.left(), area.top(), area.right(), area.bottom(), *self.span, highest)
            self._shaped = key, Shape(self.tree, frame)
            self._lines = np.fromiter(map(QLineF, *self._shaped[1].ends.T.tolist()), object)
        return self._shaped[1]

    @property
    def shows_titles(self) -> bool:
        return self.shape.frame.pitch >= self.unit * 0.95

    @property
    def cut_x(self) -> float:
        assert self.tree
        count = self.count if self.merges is None else self.tree.leaves - self.merges
        return float(self.shape.frame.x(self.tree.cut_height(count)))

    def strip_rects(self) -> list[QRectF]:
        area, rects = self.area, []
        left = area.right() + self.unit * 0.25
        for strip in self.strips:
            rects.append(QRectF(left, area.top(), round(strip.width * self.unit), area.height()))
            left = rects[-1].right() + self.unit * 0.25
        return rects

    def label_at(self, point: QPointF) -> int:
        """The node of the cluster whose name is drawn here, or −1."""
        return next((node for node, rect in self._labels if rect.contains(point)), -1)

    def draw(self, painter: QPainter, used: Colours) -> None:
        self._labels = []
        if not (tree := self.tree):
            return
        branches = tree.branches(self.count) if self.count else None
        left = max([self.area.right(), *(rect.right() for rect in self.strip_rects())]) + self.unit * 0.25
        if self.selected >= 0:
            band = self._band(self.selected, 1, self.width() - 2 if self.shows_titles else left)
            painter.fillRect(band, translucent(used.accent, 0.11))
        self._draw_branches(painter, used, tree, branches)
        for strip, rect in zip(self.strips, self.strip_rects(), strict=True):
            painter.drawImage(rect, _mixture(strip, tree, self.shape.frame, rect, used))
        self._draw_legend(painter, used)
        if self.shows_titles:
            self._draw_titles(painter, used, tree, left + self.unit * 0.7)
        if branches is not None:
            self._draw_clusters(painter, used, tree, branches, left)
        if self.count or self.merges is not None:
            self._draw_cut(painter, used, tree)

    def _band(self, node: int, left: float, width: float) -> QRectF:
        assert self.tree
        frame, first = self.shape.frame, self.tree.first[node]
        top, bottom = np.clip(
            frame.y(np.array([first, first + self.tree.sizes[node]])), self.area.top(), self.area.bottom()
        )
        return QRectF(left, top, width, bottom - top)

    def _draw_branches(self, painter: QPainter, used: Colours, tree: Tree, branches: Ints | None) -> None:
        shape = self.shape
        tones = (
            np.full(len(shape.made_by), -1) if branches is None else shape.tones(branches, len(used.series))
        )
        made = shape.made_by < (len(tree.sizes) if self.merges is None else tree.leaves + self.merges)
        # Thousands of lines are quick only if they are thin and not smoothed. They lie on whole pixels.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        width = self.unit / 10 if shape.frame.pitch > 8 else 1
        for tone in np.unique(tones).tolist():
            painter.setPen(QPen(used.of(tone) if tone >= 0 else used.faint, width))
            painter.drawLines(self._lines[made & (tones == tone)].tolist())
        if self.merges:
            painter.setPen(QPen(used.bad, self.unit / 6))
            painter.drawLines(self._lines[shape.made_by == tree.leaves + self.merges - 1].tolist())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _draw_legend(self, painter: QPainter, used: Colours) -> None:
        """Each strip's title, and its classes where they all fit. The tooltip names them in any case."""
        area, unit, advance = self.area, self.unit, self.fontMetrics().horizontalAdvance
        left = area.right() + unit * 0.25
        room = self.width() - left - sum(advance(strip.title) + unit / 2 for strip in self.strips)
        for strip in self.strips:
            entries: list[tuple[str, int | str | None]] = [(strip.title, None)]
            if len(strip.names) <= len(used.series):
                wanted = sum(advance(name[:200]) + unit * 1.1 for name in strip.names)
                if wanted <= room:
                    entries += zip(strip.names, strip.tones, strict=True)
                    room -= wanted
            for text, tone in entries:
                if tone is not None:
                    painter.fillRect(
                        QRectF(left, area.top() / 2 - unit / 4, unit / 2, unit / 2), used.of(tone)
                    )
                    left += unit * 0.6
                draw_text(painter, QRectF(left, 0, advance(text) + 2, area.top()), text, used.faint)
                left += advance(text) + unit / 2

    def _draw_titles(self, painter: QPainter, used: Colours, tree: Tree, left: float) -> None:
        frame, unit = self.shape.frame, self.unit
        for place in range(math.ceil(frame.start - 0.5), min(math.ceil(frame.end - 0.5), tree.leaves)):
            row = int(tree.order[place])
            rect = QRectF(left, frame.y(place + 0.5) - unit / 2, self.width() - left - unit, unit)
            draw_text(
                painter, rect, self.title_of(row), used.accent if row == self.current_row else used.text
            )

    def _draw_clusters(
        self, painter: QPainter, used: Colours, tree: Tree, branches: Ints, left: float
    ) -> None:
        """Each cluster's bar and name. Where they cannot all be named, the largest are."""
        frame, unit = self.shape.frame, self.unit
        area, line = self.area, unit * 1.1
        edges = np.clip(frame.y(np.append(tree.first[branches], tree.leaves)), area.top(), area.bottom())
        extents = np.diff(edges)
        for cluster in np.flatnonzero(extents >= 1).tolist():
            bar = QRectF(left, edges[cluster], unit * 0.3, max(extents[cluster] - 1, 1))
            painter.fillRect(bar, used.of(cluster))
        named = np.argsort(-extents, kind="stable")[: int(area.height() / line)]
        named = np.sort(named[extents[named] > 0])
        middles = edges[named] + extents[named] / 2
        wanted = edges[named] + line / 2 if self.shows_titles else middles
        ys = spread(wanted, line, area.top() + line / 2, area.bottom() - line / 2)
        numbers = self.fontMetrics().horizontalAdvance(f"{tree.sizes[branches].max():,}") + 2
        for cluster, middle, y in zip(named.tolist(), middles.tolist(), ys.tolist(), strict=True):
            node = int(branches[cluster])
            name, size = self.names.get(node, "…"), f"{tree.sizes[node]:,}"
            if not self.shows_titles:
                rect = QRectF(left + unit * 1.3, y - line / 2, self.width() - left - unit * 2.2, line)
                if node == self.selected:
                    painter.fillRect(rect.adjusted(-2, 0, 0, 0), translucent(used.accent, 0.16))
                painter.setPen(QPen(used.of(cluster), 1))
                painter.drawLine(QLineF(left + unit * 0.3, middle, rect.left() - unit * 0.15, y))
                draw_text(painter, QRectF(rect.x(), rect.y(), numbers, line), size, used.faint, RIGHT)
                draw_text(painter, rect.adjusted(numbers + unit / 2, 0, 0, 0), name, used.text)
            elif node in self.names:
                width = min(
                    self.fontMetrics().horizontalAdvance(f"{size}  {name[:200]}") + unit, area.width() * 0.7
                )
                rect = QRectF(area.left(), y - line / 2, width, line)
                painter.fillRect(rect, blend(used.paper, used.of(cluster), 0.25))
                draw_text(painter, rect.adjusted(4, 0, -4, 0), f"{name} ({size})", used.text)
            else:
                continue
            self._labels.append((node, rect))

    def _draw_cut(self, painter: QPainter, used: Colours, tree: Tree) -> None:
        area, unit, x = self.area, self.unit, self.cut_x
        text = counted(self.count if self.merges is None else tree.leaves - self.merges, "cluster")
        width = self.fontMetrics().horizontalAdvance(text) + unit
        pill = QRectF(max(min(x - width / 2, area.right() - width), 3), unit * 0.3, width, unit * 1.2)
        painter.setPen(QPen(used.text, 1.2, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(x, pill.bottom(), x, area.bottom()))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(used.text)
        painter.drawRoundedRect(pill, unit * 0.6, unit * 0.6)
        draw_text(painter, pill, text, used.paper, CENTRE)


def _mixture(strip: Strip, tree: Tree, frame: Frame, rect: QRectF, used: Colours) -> QImage:
    """One row of pixels for each run of leaves, shared out among the classes as they occur in it."""
    runs = max(int(rect.height()) // (1 if frame.pitch >= 1 else 3), 1)
    bounds = np.minimum(np.linspace(frame.start, frame.end, runs + 1).astype(int), tree.leaves)
    starts = np.minimum(bounds[:-1], tree.leaves - 1)
    tones = list(
        dict.fromkeys(tone % len(used.series) if isinstance(tone, int) else tone for tone in strip.tones)
    )
    # Classes that share a colour are counted together, so hundreds cost no more than ten.
    slots = np.array(
        [*(tones.index(t % len(used.series) if isinstance(t, int) else t) for t in strip.tones), len(tones)]
    )
    shown = slots[strip.classes[tree.order[starts[0] : max(bounds[-1], starts[-1] + 1)]]]
    firsts, run_of = np.unique(starts - starts[0], return_inverse=True)
    cells = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(shown))) * (len(tones) + 1) + shown
    counts = (
        np.bincount(cells, minlength=len(firsts) * (len(tones) + 1)).reshape(len(firsts), -1).cumsum(axis=1)
    )
    across = (np.arange(int(rect.width())) + 0.5) / int(rect.width())
    slot = (counts[:, None, :] < across[:, None] * counts[:, None, -1:]).sum(axis=2)
    palette = np.array([*(used.of(tone).rgb() for tone in tones), used.window.rgb()], np.uint32)
    pixels = np.ascontiguousarray(palette[slot[run_of]])
    return QImage(pixels.data, pixels.shape[1], runs, QImage.Format.Format_RGB32).copy()
