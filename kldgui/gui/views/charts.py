"""Plots and heat maps under the mouse and keys."""

from collections.abc import Collection, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from kldgui.figures.heat_map import Grid, add_outlines, heat_map_figure
from kldgui.figures.plot import Axis, Rule, Series, add_rule, add_series, plot_figure
from kldgui.gui.views.canvas import Canvas
from kldgui.gui.views.figure import ARROWS
from kldgui.wording import written


class Plot(Canvas):
    """The handle is a rule that the mouse and the arrow keys move."""

    dragged = Signal(float)
    dropped = Signal(float)
    point_clicked = Signal(int, int)
    """A series, and a place in it."""

    def __init__(self, name: str, x: Axis, y: Axis) -> None:
        super().__init__(name, partial(plot_figure, (), x, y, ()))
        self.handle: Rule | None = None
        self.series: Sequence[Series] = ()
        self._axes = x, y
        self._dragging = False

    def show_series(
        self, series: Sequence[Series], rules: Sequence[Rule] = (), axes: tuple[Axis, Axis] | None = None
    ) -> None:
        self.series, self._axes = series, axes or self._axes
        self._drawing = partial(plot_figure, series, *self._axes, rules)
        self.update()

    def show_part(self, part: Series) -> None:
        """A series within the others' range that follows a drag elsewhere. It takes the handle's place."""
        self._marks = lambda figure, sheet: add_series(figure, part, sheet)
        self.update()

    def show_handle(self, handle: Rule | None) -> None:
        self.handle = handle
        self._marks = lambda figure, sheet: add_rule(figure, handle, sheet) if handle else []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if handle else Qt.FocusPolicy.NoFocus)
        across = handle is not None and handle.axis == "x"
        cursor = Qt.CursorShape.SplitHCursor if across else Qt.CursorShape.SplitVCursor
        self.setCursor(cursor if handle else Qt.CursorShape.ArrowCursor)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self.shows_axes:
            return
        if self.handle:
            self._dragging = True
            self.mouseMoveEvent(event)
        elif found := self._nearest(event.position()):
            self.point_clicked.emit(*found)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self.dragged.emit(self._value_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging = False
            self.dropped.emit(self._value_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.handle and self.shows_axes and (step := ARROWS.get(event.key())):
            moved = self.point(self.handle.value, self.handle.value) + QPointF(*step) * self.unit / 2
            self.dragged.emit(self._value_at(moved))
            self.dropped.emit(self._value_at(moved))
        else:
            super().keyPressEvent(event)

    def describe(self, point: QPointF) -> str:
        if not (found := self._nearest(point)):
            return ""
        series, (x, y) = self.series[found[0]], self._axes
        across, up = written(series.x[found[1]], x.format), written(series.y[found[1]], y.format)
        return f"{series.name}\n{x.title}: {across}\n{y.title}: {up}".strip()

    def _value_at(self, point: QPointF) -> float:
        return self.values_at(point, within=True)[bool(self.handle and self.handle.axis == "y")]

    def _nearest(self, point: QPointF) -> tuple[int, int] | None:
        best, found = float(self.unit), None
        for number, series in enumerate(self.series if self.shows_axes else ()):
            gaps = np.hypot(*(self._pixels(np.column_stack([series.x, series.y])) - point.toTuple()).T)
            if (gaps < best).any():
                best, found = np.nanmin(gaps), (number, int(np.nanargmin(gaps)))
        return found


class HeatMap(Canvas):
    """The tooltip has the names and numbers, also where the cells are too small for them."""

    clicked = Signal(int, int)

    def __init__(self, name: str) -> None:
        self.grid = Grid((), (), np.empty((0, 0)), np.empty((0, 0)))
        self.chosen: Collection[tuple[int, int]] = ()
        super().__init__(name, partial(heat_map_figure, self.grid))

    def show_grid(self, grid: Grid, chosen: Collection[tuple[int, int]] = ()) -> None:
        if not all(map(np.array_equal, vars(grid).values(), vars(self.grid).values())):
            self._drawing = partial(heat_map_figure, grid)
        self.grid, self.chosen = grid, chosen
        self._marks = lambda figure, sheet: add_outlines(figure, chosen, sheet)
        self.update()

    def cell_at(self, point: QPointF) -> tuple[int, int] | None:
        if not self.shows_axes:
            return None
        column, row = self.values_at(point)
        return self._within(round(row), round(column))

    def describe(self, point: QPointF) -> str:
        if not (cell := self.cell_at(point)):
            return ""
        grid = self.grid
        lines = f"{grid.row_title} {grid.rows[cell[0]]}", f"{grid.column_title} {grid.columns[cell[1]]}"
        return "\n".join([*map(str.strip, lines), written(grid.values[cell], grid.format)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self.cell_at(event.position()):
            self.clicked.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, column = next(iter(self.chosen), (0, 0))
        if (step := ARROWS.get(event.key())) and (cell := self._within(row + step[1], column + step[0])):
            self.clicked.emit(*cell)
        else:
            super().keyPressEvent(event)

    def _within(self, row: int, column: int) -> tuple[int, int] | None:
        return (
            (row, column) if 0 <= row < len(self.grid.rows) and 0 <= column < len(self.grid.columns) else None
        )
