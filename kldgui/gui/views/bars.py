"""Labelled horizontal bars."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from kldgui.gui.theme import Colours, translucent
from kldgui.gui.views.figure import LEFT, RIGHT, Figure, draw_text
from kldgui.gui.views.widgets import scaled

_PITCH = 1.3
"""Lines of text from one bar to the next."""


@dataclass(frozen=True)
class Bar:
    label: str
    value: float = math.nan
    """Negative bars go left of the base line, and infinite ones to the edge. NaN draws none."""
    text: str = ""
    """The value as it is written beside the bar."""
    tone: int | str = "accent"
    heading: bool = False
    """A line in bold that opens a group, and has no bar."""
    word: str = ""
    """The term that it stands for, if it is one."""


class Bars(Figure):
    """As tall as its bars need; put it in `scrolling` where they may be many."""

    clicked = Signal(int)

    def __init__(self, name: str, label_share: float = 0.35, *, spread: bool = False) -> None:
        """With `spread`, a few bars grow thicker to use the height."""
        super().__init__(name)
        self.bars: Sequence[Bar] = ()
        self.chosen = -1
        self.reach = 0.0
        """The scale goes at least this far, so that bars elsewhere can share it."""
        self._label_share = label_share
        self._widest_pitch = 2 * _PITCH if spread else _PITCH

    def show_bars(self, bars: Sequence[Bar], chosen: int = -1) -> None:
        self.bars, self.chosen = bars, chosen
        self.setMinimumHeight(math.ceil(self.unit * (1 + _PITCH * len(bars))))
        self.update()

    def bar_rect(self, place: int) -> QRectF:
        unit = self.unit
        room = (self.height() / unit - 1) / max(len(self.bars), 1)
        pitch = min(max(room, _PITCH), self._widest_pitch)
        return QRectF(unit * 0.6, unit * (0.5 + pitch * place), self.width() - 1.2 * unit, pitch * unit)

    def bar_at(self, point: QPointF) -> int:
        first = self.bar_rect(0)
        place = math.floor((point.y() - first.top()) / first.height())
        return place if 0 <= place < len(self.bars) else -1

    def word_at(self, point: QPointF) -> str:
        place = self.bar_at(point)
        return self.bars[place].word if place >= 0 else ""

    def describe(self, point: QPointF) -> str:
        place = self.bar_at(point)
        return f"{self.bars[place].label}\n{self.bars[place].text}" if place >= 0 else ""

    def draw(self, painter: QPainter, used: Colours) -> None:
        unit, advance = self.unit, self.fontMetrics().horizontalAdvance
        plain = [bar for bar in self.bars if not bar.heading]
        values = [0.0, self.reach, *(bar.value for bar in plain if math.isfinite(bar.value))]
        low, high = min(values), max(values)
        high = high if high > low else 1.0
        if any(bar.value == math.inf for bar in plain):
            high += 2 * (high - low)
        labels = min(
            max((advance(bar.label[:200]) for bar in plain), default=0), self.width() * self._label_share
        )
        texts = max((advance(bar.text) for bar in plain), default=0)
        start = unit * 1.2 + labels
        scale = max(self.width() - start - texts - unit * 1.2, 1) / (high - low)
        base = start - low * scale
        for place, bar in enumerate(self.bars):
            rect = self.bar_rect(place)
            if place == self.chosen and painter.device() is self:
                painter.fillRect(rect.adjusted(-unit / 3, 0, unit / 3, 0), translucent(used.accent, 0.16))
            if bar.heading:
                painter.setFont(scaled(self.font(), 1, bold=True))
                room = painter.fontMetrics().horizontalAdvance(bar.text) + unit
                draw_text(painter, rect.adjusted(0, 0, -room, 0), bar.label, used.text)
                draw_text(painter, rect, bar.text, used.text, RIGHT)
                painter.setFont(self.font())
                continue
            draw_text(
                painter, QRectF(rect.x(), rect.y(), labels + 1, rect.height()), bar.label, used.text, RIGHT
            )
            length = 0.0 if math.isnan(bar.value) else min(max(bar.value, low), high) * scale
            if not math.isnan(bar.value):
                gap = rect.height() * 0.17
                shape = QRectF(
                    base + min(length, 0), rect.y() + gap, max(abs(length), 1), rect.height() - 2 * gap
                )
                painter.fillRect(shape, used.of(bar.tone))
            beside = QRectF(base + max(length, 0) + unit * 0.4, rect.y(), texts + 2, rect.height())
            draw_text(painter, beside, bar.text, used.faint, LEFT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := self.bar_at(event.position())) >= 0:
            self.clicked.emit(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if step and 0 <= self.chosen + step < len(self.bars):
            self.clicked.emit(self.chosen + step)
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self.show_bars(self.bars, self.chosen)
