"""The tree of the lesson's texts, on an axis that stands still while the merges are made."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from kldgui.engine.clusters.tree import Tree
from kldgui.gui.theme import Colours, translucent
from kldgui.gui.views.figure import CENTRE, RIGHT, Figure, draw_text
from kldgui.gui.views.formula import number
from kldgui.presenters.lesson.texts import LETTERS


class MergeTree(Figure):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.tree: Tree | None = None
        self.merges = 0
        self.ticks = [0.0, 1.0]

    def show_tree(self, tree: Tree, merges: int) -> None:
        """The first `merges` of the tree. The axis has room for all."""
        self.tree, self.merges = tree, merges
        top = float(tree.linkage[:, 2].max())
        step = next(step for step in (0.5, 1, 2, 5, 10) if top <= 7 * step)
        self.ticks = [step * place for place in range(max(math.ceil(top / step), 1) + 1)]
        self.update()

    def draw(self, painter: QPainter, used: Colours) -> None:
        if not (tree := self.tree):
            return
        unit = self.unit
        area = QRectF(self.rect()).adjusted(2.2 * unit, 2.2 * unit, -0.6 * unit, -1.6 * unit)
        pitch = area.width() / tree.leaves

        def level(height: float) -> float:
            return area.bottom() - area.height() * height / self.ticks[-1]

        draw_text(
            painter, QRectF(0.6 * unit, 0, area.width(), 1.7 * unit), "Distance of the merge", used.text
        )
        for tick in self.ticks:
            beside = QRectF(0, level(tick) - unit / 2, 1.8 * unit, unit)
            draw_text(painter, beside, number(tick), used.faint, RIGHT)
            painter.setPen(translucent(used.faint, 0.3))
            painter.drawLine(QLineF(area.left(), level(tick), area.right(), level(tick)))
        tops = [
            QPointF(area.left() + pitch * (first + 0.5), area.bottom()) for first in tree.first[: tree.leaves]
        ]
        for top, row in zip(tops, tree.rows, strict=True):
            draw_text(
                painter,
                QRectF(top.x() - unit, top.y(), 2 * unit, 1.5 * unit),
                LETTERS[row],
                used.text,
                CENTRE,
            )
        for made, (left, right, height, _) in enumerate(tree.linkage[: self.merges].tolist(), 1):
            first, second, y = tops[int(left)], tops[int(right)], level(height)
            painter.setPen(QPen(used.accent if made == self.merges else used.text, unit / 10))
            painter.drawPolyline([first, QPointF(first.x(), y), QPointF(second.x(), y), second])
            tops.append(QPointF((first.x() + second.x()) / 2, y))
            if made == self.merges:
                above = QRectF(tops[-1].x() - 2 * unit, y - 1.1 * unit, 4 * unit, unit)
                draw_text(painter, above, f"{height:z.2f}", used.accent, CENTRE)
