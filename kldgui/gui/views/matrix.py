"""A grid of numbers, shaded by size."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPen

from kldgui.engine.numeric.arrays import Floats
from kldgui.gui.theme import Colours, blend
from kldgui.gui.views.figure import ARROWS, CENTRE, RIGHT, Figure, draw_text
from kldgui.gui.views.widgets import scaled

_DARKEST = 0.55
"""The share of colour behind which a number is still easy to read, in both themes."""


@dataclass(frozen=True, eq=False)
class Grid:
    rows: Sequence[str]
    columns: Sequence[str]
    values: Floats
    shades: Floats
    """From 0 (blank) to 1 (darkest), beside the values."""
    format: str = ",.0f"
    row_title: str = ""
    column_title: str = ""


class Matrix(Figure):
    """Numbers and names appear where the cells are large enough; the tooltip always has them."""

    clicked = Signal(int, int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.grid = Grid((), (), np.empty((0, 0)), np.empty((0, 0)))
        self.chosen: Collection[tuple[int, int]] = ()

    def show_grid(self, grid: Grid, chosen: Collection[tuple[int, int]] = ()) -> None:
        self.grid, self.chosen = grid, chosen
        self.update()

    def cell_rect(self, row: int, column: int) -> QRectF:
        first = self._first_cell()
        return first.translated(column * first.width(), row * first.height())

    def cell_at(self, point: QPointF) -> tuple[int, int] | None:
        first = self._first_cell()
        return self._within(
            int((point.y() - first.y()) // first.height()), int((point.x() - first.x()) // first.width())
        )

    def describe(self, point: QPointF) -> str:
        if not (cell := self.cell_at(point)):
            return ""
        grid = self.grid
        lines = f"{grid.row_title} {grid.rows[cell[0]]}", f"{grid.column_title} {grid.columns[cell[1]]}"
        return "\n".join([*map(str.strip, lines), format(grid.values[cell], grid.format)])

    def draw(self, painter: QPainter, used: Colours) -> None:
        grid, unit, first = self.grid, self.unit, self._first_cell()
        if not grid.values.size:
            return
        rows, columns = grid.values.shape
        width, height = first.width(), first.height()
        whole = QRectF(first.x(), first.y(), width * columns, height * rows)
        shades = np.clip(np.nan_to_num(grid.shades), 0, 1)
        if min(width, height) < unit:
            alpha = np.ascontiguousarray(shades * 255, np.uint32) << 24 | (used.accent.rgb() & 0xFFFFFF)
            painter.drawImage(whole, QImage(alpha.data, columns, rows, QImage.Format.Format_ARGB32))
        else:
            for (row, column), shade in np.ndenumerate(shades):
                rect = first.translated(column * width, row * height).adjusted(0.5, 0.5, -0.5, -0.5)
                painter.fillRect(rect, blend(used.window, used.accent, _DARKEST * float(shade)))
                if not np.isnan(value := grid.values[row, column]):
                    ink = used.text if value or shade else used.faint
                    self._draw_number(painter, rect, format(value, grid.format), ink)
        for row, name in enumerate(grid.rows if height >= unit * 0.8 else ()):
            rect = QRectF(unit / 2, first.y() + (row + 0.5) * height - unit / 2, first.x() - unit, unit)
            draw_text(painter, rect, name, used.text, RIGHT)
        top, upright = unit * (1.6 if grid.column_title else 0.4), self._upright(width)
        for column, name in enumerate(grid.columns if width >= unit * 0.8 else ()):
            painter.save()
            painter.translate(first.x() + (column + 0.5) * width, first.y() - unit / 4)
            if upright:
                painter.rotate(-90)
                draw_text(painter, QRectF(0, -unit / 2, first.y() - top, unit), name, used.text)
            else:
                draw_text(painter, QRectF(-width / 2, -unit, width, unit), name, used.text, CENTRE)
            painter.restore()
        draw_text(
            painter, QRectF(whole.x(), unit * 0.4, whole.width(), unit), grid.column_title, used.faint, CENTRE
        )
        corner = QRectF(0, first.y() - unit * 1.25, first.x() - unit / 2, unit)
        draw_text(painter, corner, grid.row_title, used.faint, RIGHT)
        painter.setPen(QPen(used.bad, 2.5))
        for cell in self.chosen:
            painter.drawRect(self.cell_rect(*cell))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self.cell_at(event.position()):
            self.clicked.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, column = next(iter(self.chosen), (0, 0))
        if (step := ARROWS.get(event.key())) and (cell := self._within(row + step[1], column + step[0])):
            self.clicked.emit(*cell)
        else:
            super().keyPressEvent(event)

    def _draw_number(self, painter: QPainter, rect: QRectF, text: str, ink: QColor) -> None:
        """One that is too wide gets smaller type, since a part of a number would mislead."""
        excess = self.fontMetrics().horizontalAdvance(text) / rect.width()
        if excess > 1:
            painter.setFont(scaled(self.font(), 0.95 / excess))
        painter.setPen(ink)
        painter.drawText(rect, CENTRE, text)
        painter.setFont(self.font())

    def _within(self, row: int, column: int) -> tuple[int, int] | None:
        return (
            (row, column) if 0 <= row < len(self.grid.rows) and 0 <= column < len(self.grid.columns) else None
        )

    def _widest(self, names: Sequence[str]) -> int:
        longest = sorted(names, key=len)[-8:]
        return max((self.fontMetrics().horizontalAdvance(name[:80]) for name in longest), default=0)

    def _upright(self, cell_width: float) -> bool:
        return self._widest(self.grid.columns) > cell_width and cell_width < 4.5 * self.unit

    def _first_cell(self) -> QRectF:
        grid, unit = self.grid, self.unit
        left = min(self._widest([*grid.rows, grid.row_title]), self.width() * 0.3) + unit + 2
        width = min(max(self.width() - left - unit / 2, 1) / max(len(grid.columns), 1), 8 * unit)
        names = min(self._widest(grid.columns), self.height() * 0.22) if self._upright(width) else unit
        top = names + unit * (2 if grid.column_title else 0.8)
        return QRectF(
            left, top, width, min(max(self.height() - top - unit / 2, 1) / max(len(grid.rows), 1), 2.6 * unit)
        )
