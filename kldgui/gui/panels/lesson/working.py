"""A table of working: the numbers that a result is made of, as a class would write them down."""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QRectF
from PySide6.QtGui import QPainter

from kldgui.engine.numeric.arrays import Bools, Floats
from kldgui.gui.theme import Colours, translucent
from kldgui.gui.views.figure import LEFT, RIGHT, Figure, draw_text
from kldgui.gui.views.formula import number
from kldgui.gui.views.widgets import scaled

_PITCHES = 1.1, 1.7
"""The least and the greatest height of a row, in lines of text."""


class Working(Figure):
    """The first row holds the headings, and the first column the words. Type shrinks to fit the width."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.show_rows([])

    def show_rows(
        self, rows: Sequence[Sequence[str]], marked: Collection[tuple[int, int]] = (), *, summed: bool = False
    ) -> None:
        """`marked` cells are shaded. With `summed`, the last row is ruled off."""
        self.rows, self.marked, self._summed = rows, marked, summed
        self.setMinimumHeight(math.ceil(self.unit * (0.6 + _PITCHES[0] * len(rows))))
        self.setAccessibleDescription("\n".join(map("\t".join, rows)))
        self.update()

    def show_terms(self, words: Sequence[str], listed: Bools, columns: Mapping[str, Floats]) -> None:
        """A row for each `listed` term, one for all others, which have equal values, and the sums."""
        values = np.column_stack(list(columns.values()))
        rows = [[words[term], *map(number, values[term])] for term in np.flatnonzero(listed).tolist()]
        if others := np.count_nonzero(~listed):
            rows.append(
                [f"{others:,} more, each" if others > 1 else "1 more", *map(number, values[~listed][0])]
            )
        self.show_rows([["Term", *columns], *rows, ["Sum", *map(number, values.sum(axis=0))]], summed=True)

    def draw(self, painter: QPainter, used: Colours) -> None:
        if not self.rows:
            return
        unit, plain, bold = self.unit, self.font(), scaled(self.font(), 1, bold=True)
        painter.setFont(bold)
        advance = painter.fontMetrics().horizontalAdvance
        widths = np.array([min(max(map(advance, cells)), 8 * unit) for cells in zip(*self.rows, strict=True)])
        widths, room = widths + 0.4 * unit, self.width() - unit
        scale = min(1, room / widths.sum())
        edges = np.cumsum([0, *widths]) * room / scale / widths.sum()
        pitch = min((self.height() - 0.6 * unit) / len(self.rows), _PITCHES[1] * unit) / scale
        painter.translate(unit / 2, 0.3 * unit)
        painter.scale(scale, scale)
        for row, cells in enumerate(self.rows):
            is_sum = self._summed and row == len(self.rows) - 1
            painter.setFont(bold if is_sum or not row else plain)
            if is_sum or row == 1:
                painter.setPen(used.faint)
                painter.drawLine(QLineF(0, row * pitch, edges[-1], row * pitch))
            for column, text in enumerate(cells):
                rect = QRectF(edges[column], row * pitch, edges[column + 1] - edges[column], pitch)
                if (row, column) in self.marked:
                    painter.fillRect(rect.adjusted(0, 1, 0, -1), translucent(used.accent, 0.25))
                ink = used.faint if text == "0" else used.bad if text == "∞" else used.text
                draw_text(
                    painter, rect.adjusted(unit / 6, 0, -unit / 6, 0), text, ink, RIGHT if column else LEFT
                )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self.show_rows(self.rows, self.marked, summed=self._summed)
