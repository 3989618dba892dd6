"""The names beside a tree's branches. Where they are many they grow smaller, and any left out are counted."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter, QPen

from kldgui.figures.tree_shape import spread
from kldgui.gui.theme import Colours, blend, translucent
from kldgui.gui.views.figure import RIGHT, draw_text
from kldgui.gui.views.widgets import scaled

_SMALLEST = 0.8
"""Of the usual type."""
_TIGHTEST = 0.92
"""The least lines of text from one name to the next."""

Placed = list[tuple[int, QRectF]]
"""Nodes, and where their names are drawn."""


class Label(NamedTuple):
    node: int
    name: str
    size: int
    tone: int
    top: float
    bottom: float
    """Where the branch's leaves in view begin and end."""
    level: int = 0
    """1 for a subtopic, and −1 for a topic whose subtopics follow."""


def room_for(height: float, unit: float) -> int:
    """How many names a column holds at most."""
    return int(height / (unit * _SMALLEST * _TIGHTEST))


def draw_column(
    painter: QPainter,
    used: Colours,
    labels: Sequence[Label],
    column: QRectF,
    marked: Collection[int],
    more: str,
) -> Placed:
    """Each name with its size and a line to its branch, and under them what says that there are `more`."""
    font, unit, placed = painter.font(), painter.fontMetrics().height(), Placed()
    line = min(unit * 1.1, column.height() / max(len(labels) + bool(more), 1))
    small = scaled(font, min(line / (unit * _TIGHTEST), 1))
    painter.setFont(small)
    wanted = [one.top + line / 2 if one.level < 0 else (one.top + one.bottom) / 2 for one in labels]
    ys = spread(np.array(wanted), line, column.top(), column.bottom() - line * bool(more))
    numbers = painter.fontMetrics().horizontalAdvance(f"{max((one.size for one in labels), default=0):,}") + 2
    for one, middle, y in zip(labels, wanted, ys.tolist(), strict=True):
        inner, colour = one.level > 0, used.of(one.tone)
        bar = column.left() + unit * (0.75 if inner else 0.3)
        rect = QRectF(column.left() + unit * (1.5 + inner), y - line / 2, 0, line)
        rect.setRight(column.right())
        if one.node in marked:
            painter.fillRect(rect.adjusted(-2, 0, 0, 0), translucent(used.accent, 0.16))
        if inner:
            extent = max(one.bottom - one.top - 2, 1)
            painter.fillRect(
                QRectF(bar - unit * 0.25, one.top + 1, unit * 0.25, extent), translucent(colour, 0.5)
            )
        painter.setPen(QPen(colour, 1))
        painter.drawLine(QLineF(bar, middle, rect.left() - unit * 0.15, y))
        draw_text(painter, QRectF(rect.x(), rect.y(), numbers, line), f"{one.size:,}", used.faint, RIGHT)
        painter.setFont(scaled(small, 1, bold=True) if one.level < 0 else small)
        draw_text(painter, rect.adjusted(numbers + unit / 2, 0, 0, 0), one.name, used.text)
        painter.setFont(small)
        placed.append((one.node, rect))
    draw_text(painter, column.adjusted(unit * 1.5, column.height() - line, 0, 0), more, used.accent)
    painter.setFont(font)
    return placed


def draw_tags(painter: QPainter, used: Colours, labels: Sequence[Label], area: QRectF) -> Placed:
    """Names on the tree itself, at the top of their branches, while titles fill the column."""
    unit, placed = painter.fontMetrics().height(), Placed()
    line = min(unit * 1.1, area.height() / max(len(labels), 1))
    ys = spread(np.array([one.top + line / 2 for one in labels]), line, area.top(), area.bottom())
    for one, y in zip(labels, ys.tolist(), strict=True):
        room = QRectF(area.left() + unit * (one.level > 0), y - line / 2, area.width() * 0.7, line)
        placed.append((one.node, draw_tag(painter, used, f"({one.size:,}) {one.name[:200]}", one.tone, room)))
    return placed


def draw_tag(painter: QPainter, used: Colours, text: str, tone: int, room: QRectF) -> QRectF:
    rect = QRectF(room)
    rect.setWidth(min(painter.fontMetrics().horizontalAdvance(text[:300]) + 10, room.width()))
    painter.fillRect(rect, blend(used.paper, used.of(tone), 0.25 if tone >= 0 else 0.7))
    draw_text(painter, rect.adjusted(4, 0, -4, 0), text, used.text)
    return rect
