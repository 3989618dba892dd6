"""The drawing of a tree: its branches coloured by cluster, the cut, strips along the leaves, and names."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from kldgui.engine.clusters.branching import NAMED_ROOTS, roots
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.keywords.naming import is_unnamed
from kldgui.engine.numeric.arrays import Ints
from kldgui.figures.tree_shape import WASH, Frame, Shape, height_range
from kldgui.gui.theme import Colours, translucent
from kldgui.gui.views.figure import CENTRE, RIGHT, Figure, draw_text
from kldgui.gui.views.tree.labels import Label, Placed, draw_column, draw_tag, draw_tags, room_for
from kldgui.gui.views.tree.strips import Strip, draw_legend, mixture
from kldgui.gui.views.widgets import scaled
from kldgui.wording import counted

_SMALLEST_TITLE = 0.72
"""In a replay, titles shrink to this share of the usual type, so that a small tree shows them all."""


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
        self.latest = 1
        """How many of those are marked as just made."""
        self.names: Mapping[int, str] = {}
        """The clusters', by node."""
        self.given: Mapping[int, str] = {}
        """The user's, which show on their branches above the cut."""
        self.subtopics: Mapping[int, str] = {}
        """Shown under their clusters where there is room."""
        self.forest_names: Mapping[int, str] = {}
        """Shown while their branches stand alone, in a replay or as the tree grows."""
        self.title_of: Callable[[int], str] = str
        """A row's title."""
        self.strips: Sequence[Strip] = ()
        self.axis = self.caption = ""
        """Without a title there is no axis."""
        self.selected = self.target = -1
        """Nodes. Something is being dragged onto the target."""
        self.current_row = -1
        self.span = 0.0, 1.0
        """The leaf places in view."""
        self.unlabelled = 0
        """The clusters in view whose names had no room."""
        self._shaped: tuple[object, Shape] | None = None
        self._labels = Placed()

    def show_tree(self, tree: Tree) -> None:
        if tree is not self.tree:
            self.tree, self.span, self.merges, self.selected = tree, (0, tree.leaves), None, -1
            self.names = self.given = self.subtopics = self.forest_names = {}
        self.update()

    @property
    def area(self) -> QRectF:
        """Where the branches are."""
        unit = self.unit
        height = self.height() - unit * (3.2 if self.axis else 2.3)
        return QRectF(unit * 0.8, unit * 1.8, self.width() * self._tree_share, max(height, 1))

    @property
    def shape(self) -> Shape:
        assert self.tree
        tree, area = self.tree, self.area
        key = tree, self.span, area, self.merges
        if not self._shaped or self._shaped[0] != key:
            # The axis widens as a replay goes on, since the first merges would be too low to see.
            heights = height_range(tree.linkage[: self.merges if self.axis else None, 2])
            if (
                self.merges is not None
                and self.axis
                and self.span[1] - self.span[0] < area.height() / self.unit / _SMALLEST_TITLE
            ):
                # The names then lie on the tree, and need room beside it.
                heights = heights[0], heights[0] + (heights[1] - heights[0]) * 3.3
            frame = Frame(area.left(), area.top(), area.right(), area.bottom(), *self.span, *heights)
            self._shaped = key, Shape(tree, frame, self.merges)
            self._lines = np.fromiter(map(QLineF, *self._shaped[1].ends.T.tolist()), object)
        return self._shaped[1]

    @property
    def shows_titles(self) -> bool:
        return self.shape.frame.pitch >= self.unit * (0.95 if self.merges is None else _SMALLEST_TITLE)

    @property
    def cut_x(self) -> float:
        assert self.tree
        count = self.count if self.merges is None else self.tree.leaves - self.merges
        return max(float(self.shape.frame.x(self.tree.cut_height(count))), self.area.left())

    def strip_rects(self) -> list[QRectF]:
        area, rects = self.area, []
        left = area.right() + self.unit * 0.25
        for strip in self.strips:
            rects.append(QRectF(left, area.top(), round(strip.width * self.unit), area.height()))
            left = rects[-1].right() + self.unit * 0.25
        return rects

    def label_at(self, point: QPointF) -> int:
        """The node whose name is drawn here, or −1."""
        return next((node for node, rect in self._labels if rect.contains(point)), -1)

    def name_of(self, node: int) -> str:
        """A branch whose records share no phrase is shown by one of their titles."""
        assert self.tree
        tables = self.given, self.names, self.subtopics, self.forest_names
        name = next((names[node] for names in tables if node in names), "")
        if is_unnamed(name) and (title := self.title_of(int(self.tree.members(node)[0]))):
            return f"{'' if node < self.tree.leaves else 'such as '}“{title}”"
        return name

    def draw(self, painter: QPainter, used: Colours) -> None:
        self._labels, self.unlabelled = [], 0
        if not (tree := self.tree):
            return
        area, unit, branches = self.area, self.unit, tree.branches(self.count) if self.count else None
        left = max([area.right(), *(rect.right() for rect in self.strip_rects())]) + unit * 0.25
        for node in {self.selected, self.target} - {-1} if self.merges is None else ():
            top, bottom = self._edges(np.array([node]))[0]
            band = QRectF(1, top, self.width() - 2 if self.shows_titles else left, bottom - top)
            painter.fillRect(band, translucent(used.accent, 0.11))
        nodes, tones = self._standing(tree, branches)
        if self.shape.hangs:
            self._draw_washes(painter, used, tree, nodes, tones)
        self._draw_branches(painter, used, tree, branches)
        for strip, rect in zip(self.strips, self.strip_rects(), strict=True):
            painter.drawImage(rect, mixture(strip, tree, self.shape.frame, rect, used))
        if self.shows_titles:
            self._draw_titles(painter, used, tree, left + unit * 0.7)
        self._draw_margins(painter, used)
        if self.count or self.merges is not None:
            self._draw_cut(painter, used, tree)
        if branches is not None and self.merges is None:
            self._draw_names(painter, used, nodes, tones, left)
            self._draw_given(painter, used, int(branches.max()))
        elif self.forest_names:
            named = np.flatnonzero([node in self.forest_names for node in nodes[:NAMED_ROOTS].tolist()])
            named = named[np.argsort(tree.first[nodes[named]])]
            self._draw_names(painter, used, nodes[named], tones[named], left)

    def _standing(self, tree: Tree, branches: Ints | None) -> tuple[Ints, Ints]:
        """The clusters, or else the branches formed so far, largest first; and the tone of each."""
        if branches is not None and self.merges is None:
            return branches, np.arange(len(branches))
        nodes = roots(tree, len(tree.linkage) if self.merges is None else self.merges)
        return nodes, nodes * 0 if branches is None else tree.first[branches].searchsorted(
            tree.middle[nodes]
        ) - 1

    def _draw_washes(self, painter: QPainter, used: Colours, tree: Tree, nodes: Ints, tones: Ints) -> None:
        frame, edges = self.shape.frame, self._edges(nodes)
        for at in np.flatnonzero(edges[:, 1] - edges[:, 0] >= 2).tolist():
            corners = (
                QPointF(frame.x(tree.heights[nodes[at]]), edges[at, 0] + 0.5),
                QPointF(frame.right, edges[at, 1] - 0.5),
            )
            painter.fillRect(QRectF(*corners), translucent(used.of(tones[at]), WASH))

    def _edges(self, nodes: Ints) -> np.ndarray:
        """(nodes, 2) where each one's leaves in view begin and end."""
        assert self.tree
        first, area = self.tree.first[nodes], self.area
        places = np.column_stack([first, first + self.tree.sizes[nodes]])
        return np.asarray(self.shape.frame.y(places).clip(area.top(), area.bottom()))

    def _draw_branches(self, painter: QPainter, used: Colours, tree: Tree, branches: Ints | None) -> None:
        shape = self.shape
        tones = (
            np.full(len(shape.made_by), -1) if branches is None else shape.tones(branches, len(used.series))
        )
        # Thousands of lines are quick only if they are thin and not smoothed. They lie on whole pixels.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        width = self.unit / 10 if shape.frame.pitch > 8 else 1
        for tone in np.unique(tones).tolist():
            painter.setPen(QPen(used.of(tone) if tone >= 0 else used.faint, width))
            painter.drawLines(self._lines[tones == tone].tolist())
        if self.merges:
            painter.setPen(QPen(used.text, self.unit / 6 if self.latest < 10 else 1))
            painter.drawLines(self._lines[shape.made_by >= tree.leaves + self.merges - self.latest].tolist())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _draw_margins(self, painter: QPainter, used: Colours) -> None:
        """The legend above, and the axis and the caption below."""
        area, unit, font = self.area, self.unit, painter.font()
        painter.setFont(scaled(font, 0.9))
        left = area.right() + unit * 0.25
        draw_legend(painter, used, self.strips, QRectF(left, 0, self.width() - left, area.top()))
        if self.axis:
            y = round(area.bottom() + unit * 0.15) + 0.5
            painter.setPen(used.line)
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
            for x, text in self.shape.frame.ticks(2.4 * unit):
                draw_text(painter, QRectF(x - 2 * unit, y + 2, 4 * unit, unit), text, used.faint, CENTRE)
                painter.drawLine(QLineF(x, y, x, y + 3))
            beside = QRectF(area.right() + unit, y + 2, self.width() - area.right() - 1.5 * unit, unit)
            draw_text(painter, beside, self.axis, used.faint)
            beside.setLeft(beside.left() + painter.fontMetrics().horizontalAdvance(self.axis) + unit)
            draw_text(painter, beside, self.caption, used.faint, RIGHT)
        painter.setFont(font)

    def _draw_titles(self, painter: QPainter, used: Colours, tree: Tree, left: float) -> None:
        frame, unit, font = self.shape.frame, self.unit, painter.font()
        painter.setFont(scaled(font, min(frame.pitch / unit / 0.95, 1)))
        for place in range(math.ceil(frame.start - 0.5), min(math.ceil(frame.end - 0.5), tree.leaves)):
            row = int(tree.order[place])
            rect = QRectF(left, frame.y(place + 0.5) - unit / 2, self.width() - left - unit, unit)
            draw_text(
                painter, rect, self.title_of(row), used.accent if row == self.current_row else used.text
            )
        painter.setFont(font)

    def _draw_names(self, painter: QPainter, used: Colours, nodes: Ints, tones: Ints, left: float) -> None:
        """Each branch's bar and name. Where they cannot all be named, the largest are."""
        assert self.tree
        area, unit, sizes, edges = self.area, self.unit, self.tree.sizes, self._edges(nodes)
        extents = edges[:, 1] - edges[:, 0]
        for at in np.flatnonzero(extents >= 1).tolist():
            painter.fillRect(
                QRectF(left, edges[at, 0], unit * 0.3, max(extents[at] - 1, 1)), used.of(tones[at])
            )
        seen, room = np.flatnonzero(extents > 0), room_for(area.height(), unit)
        if len(seen) > room and not self.shows_titles:
            self.unlabelled = len(seen) - max(room - 1, 0)
            seen = np.sort(seen[np.argsort(-extents[seen], kind="stable")[: max(room - 1, 0)]])
        labels, spare = [], int(area.height() / (unit * 1.1)) - len(seen)
        for at in seen.tolist():
            node, inner = (
                int(nodes[at]),
                self._inner(edges[at, 0], edges[at, 1], tones[at]) if self.merges is None else [],
            )
            inner = inner if len(inner) <= spare and extents[at] > unit * len(inner) else []
            if (name := self.name_of(node)) or not self.shows_titles:
                labels += [
                    Label(
                        node, name or "…", sizes[node], tones[at], edges[at, 0], edges[at, 1], -bool(inner)
                    ),
                    *inner,
                ]
            spare -= len(inner)
        if self.shows_titles:
            self._labels += draw_tags(painter, used, [one for one in labels if one.size > 1], area)
        else:
            more = f"No room for {self.unlabelled:,} more: zoom in, or see Outline" * bool(self.unlabelled)
            if self.merges is not None and (smaller := self.tree.leaves - self.merges - len(labels)):
                more = f"and {smaller:,} smaller"
            column = QRectF(left, area.top(), self.width() - left - unit * 0.9, area.height())
            self._labels += draw_column(painter, used, labels, column, (self.selected, self.target), more)

    def _inner(self, top: float, bottom: float, tone: int) -> list[Label]:
        """The subtopics between two edges."""
        assert self.tree
        if not self.subtopics:
            return []
        nodes = np.array(sorted(self.subtopics, key=self.tree.first.__getitem__), int)
        return [
            Label(node, self.name_of(node), self.tree.sizes[node], tone, start, end, 1)
            for node, (start, end) in zip(nodes.tolist(), self._edges(nodes).tolist(), strict=True)
            if top <= start < end <= bottom and end - start < bottom - top
        ]

    def _draw_given(self, painter: QPainter, used: Colours, highest: int) -> None:
        assert self.tree
        frame, unit = self.shape.frame, self.unit
        for node, name in self.given.items():
            y, width = frame.y(self.tree.middle[node]), self.fontMetrics().horizontalAdvance(name[:200]) + 10
            if node > highest and frame.top <= y <= frame.bottom:
                left = max(frame.x(self.tree.heights[node]) - width - 2, 3)
                room = QRectF(left, max(y - unit - 1, frame.top), frame.right - left, unit)
                self._labels.append((node, draw_tag(painter, used, name, -1, room)))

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
