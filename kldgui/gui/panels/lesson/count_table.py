"""Counts of terms, which scroll sideways when the teacher's words outgrow the room."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QFrame, QScrollArea

from kldgui.engine.numeric.arrays import Floats
from kldgui.figures.heat_map import Grid
from kldgui.gui.views.charts import HeatMap


class CountTable(QScrollArea):
    def __init__(self, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.matrix = HeatMap(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidget(self.matrix)
        self.matrix.drawn.connect(self._reveal)

    def show_counts(
        self, rows: Sequence[str], words: Sequence[str], counts: Floats, chosen: Sequence[tuple[int, int]]
    ) -> None:
        self.matrix.show_grid(Grid(rows, words, counts, counts / counts.max()), chosen)
        self._widen()
        self._reveal()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._widen()
        return super().event(event)

    def _reveal(self) -> None:
        if self.matrix.chosen and self.matrix.shows_axes:
            middle = self.matrix.point(*next(iter(self.matrix.chosen))[::-1]).toPoint()
            self.ensureVisible(middle.x(), middle.y(), self.matrix.unit, 0)

    def _widen(self) -> None:
        """A cell shows its number only if it is as wide as a line is high."""
        grid, advance = self.matrix.grid, self.matrix.fontMetrics().horizontalAdvance
        names = max(map(advance, grid.rows), default=0)
        self.matrix.setMinimumWidth(names + self.matrix.unit * (len(grid.columns) + 2))
