"""Lines and points on two axes, with a line that can be dragged."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from kldgui.engine.numeric.arrays import Floats
from kldgui.gui.theme import Colours, translucent
from kldgui.gui.views.figure import ARROWS, CENTRE, RIGHT, Figure, draw_text


@dataclass(frozen=True, eq=False)
class Series:
    x: Floats
    y: Floats
    """Points that are not finite, or not positive on a logarithmic axis, are left out."""
    name: str = ""
    """For the legend."""
    tone: int | str = "accent"
    line: bool = True
    points: bool = False
    dashed: bool = False


@dataclass(frozen=True)
class Axis:
    title: str = ""
    log: bool = False
    format: str = ",.6g"
    least: float | None = None
    most: float | None = None
    """The ends follow the data unless they are given."""
    whole: bool = False
    """Whether only whole numbers get a tick."""


@dataclass(frozen=True)
class Rule:
    """A line across the plot, at a value of the axis "x" or "y"."""

    axis: str
    value: float
    text: str = ""
    tone: int | str = "faint"


@dataclass(frozen=True)
class _Scale:
    """From an axis's values to pixels and back."""

    axis: Axis
    low: float
    high: float
    start: float
    end: float

    @classmethod
    def fit(cls, axis: Axis, values: Floats, start: float, end: float) -> "_Scale":
        low = axis.least if axis.least is not None else values.min() if len(values) else float(axis.log)
        high = axis.most if axis.most is not None else values.max() if len(values) else 1
        low, high = (math.log10(max(value, 1e-300)) if axis.log else float(value) for value in (low, high))
        high = high if high > low else low + 1
        return cls(axis, low, high + (0.04 * (high - low) if axis.most is None else 0), start, end)

    def pixel(self, value: Any) -> Any:
        along = np.log10(np.maximum(value, 1e-300)) if self.axis.log else value
        return self.start + np.clip((along - self.low) / (self.high - self.low), 0, 1) * (
            self.end - self.start
        )

    def value(self, pixel: float) -> float:
        along = self.low + min(max((pixel - self.start) / (self.end - self.start), 0), 1) * (
            self.high - self.low
        )
        return float(10**along if self.axis.log else along)

    def ticks(self, room: float) -> list[float]:
        wanted = max(2, abs(self.end - self.start) / room)
        if self.axis.log:
            powers = range(math.floor(self.low), math.floor(self.high) + 1)
            steps = (1, 2, 5) if 3 * (self.high - self.low) <= wanted + 1 else (1,)
            ticks = [
                step * 10.0**power
                for power in powers[:: math.ceil(len(powers) / (wanted + 1))]
                for step in steps
            ]
            return [tick for tick in ticks if self.low - 1e-9 <= math.log10(tick) <= self.high]
        rough = max((self.high - self.low) / wanted, self.axis.whole)
        step = next(
            s for factor in (1, 2, 5, 10) if (s := factor * 10.0 ** math.floor(math.log10(rough))) >= rough
        )
        return [
            step * n
            for n in range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        ]


class Plot(Figure):
    """The handle is a rule that the mouse and the arrow keys move."""

    dragged = Signal(float)
    dropped = Signal(float)
    point_clicked = Signal(int, int)
    """A series, and a place in it."""

    def __init__(self, name: str, x: Axis, y: Axis) -> None:
        super().__init__(name)
        self.handle: Rule | None = None
        self.series: Sequence[Series] = ()
        self._axes = x, y
        self._rules: Sequence[Rule] = ()
        self._dragging = False
        self._laid_out: object = None

    def show_series(
        self, series: Sequence[Series], rules: Sequence[Rule] = (), axes: tuple[Axis, Axis] | None = None
    ) -> None:
        self.series, self._rules, self._axes, self._laid_out = series, rules, axes or self._axes, None
        self.update()

    def show_handle(self, handle: Rule | None) -> None:
        self.handle = handle
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if handle else Qt.FocusPolicy.NoFocus)
        across = handle is not None and handle.axis == "x"
        cursor = Qt.CursorShape.SplitHCursor if across else Qt.CursorShape.SplitVCursor
        self.setCursor(cursor if handle else Qt.CursorShape.ArrowCursor)
        self.update()

    def point(self, x: float, y: float) -> QPointF:
        """Where a pair of values is drawn."""
        self._lay_out()
        return QPointF(self._scales["x"].pixel(x), self._scales["y"].pixel(y))

    def draw(self, painter: QPainter, used: Colours) -> None:
        self._lay_out()
        self._draw_axes(painter, used)
        for series, points in zip(self.series, self._points, strict=True):
            colour = used.of(series.tone)
            if series.line:
                painter.setPen(
                    QPen(
                        colour,
                        self.unit / 9,
                        Qt.PenStyle.DashLine if series.dashed else Qt.PenStyle.SolidLine,
                        Qt.PenCapStyle.RoundCap,
                    )
                )
                if series.dashed:
                    painter.drawPolyline(points)
                else:
                    # One wide polyline takes many times as long as its segments.
                    painter.drawLines([QLineF(*pair) for pair in itertools.pairwise(points)])
            if series.points or len(points) == 1:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour)
                for point in points:
                    painter.drawEllipse(point, self.unit / 5, self.unit / 5)
        for place, rule in enumerate(self._rules):
            self._draw_rule(painter, used, rule, place + 1)
        if self.handle:
            self._draw_rule(painter, used, self.handle, 0)
        for series, rect in self._legend:
            painter.fillRect(
                QRectF(rect.x(), rect.center().y() - 2, self.unit * 0.8, 4), used.of(series.tone)
            )
            draw_text(painter, rect.adjusted(self.unit * 1.1, 0, 0, 0), series.name, used.text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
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
        if self.handle and (step := ARROWS.get(event.key())):
            moved = self.point(self.handle.value, self.handle.value) + QPointF(*step) * self.unit / 2
            self.dragged.emit(self._value_at(moved))
            self.dropped.emit(self._value_at(moved))
        else:
            super().keyPressEvent(event)

    def describe(self, point: QPointF) -> str:
        if not (found := self._nearest(point)):
            return ""
        series, (x, y) = self.series[found[0]], self._axes
        across, up = format(series.x[found[1]], x.format), format(series.y[found[1]], y.format)
        return f"{series.name}\n{x.title}: {across}\n{y.title}: {up}".strip()

    def _value_at(self, point: QPointF) -> float:
        self._lay_out()
        axis = self.handle.axis if self.handle else "x"
        return self._scales[axis].value(point.x() if axis == "x" else point.y())

    def _nearest(self, point: QPointF) -> tuple[int, int] | None:
        self._lay_out()
        best, found = float(self.unit), None
        for number, series in enumerate(self.series):
            gaps = np.hypot(
                self._scales["x"].pixel(series.x) - point.x(), self._scales["y"].pixel(series.y) - point.y()
            )
            if (gaps < best).any():
                best, found = np.nanmin(gaps), (number, int(np.nanargmin(gaps)))
        return found

    def _lay_out(self) -> None:
        """Once for each data, size and font, so that dragging only draws."""
        unit, metrics = self.unit, self.fontMetrics()
        if self._laid_out == (self.size(), unit):
            return
        self._laid_out = self.size(), unit
        across, up = self._axes
        shown = []
        for series in self.series:
            x, y = np.asarray(series.x, float), np.asarray(series.y, float)
            usable = np.isfinite(x + y) & ((x > 0) | (not across.log)) & ((y > 0) | (not up.log))
            shown.append((x[usable], y[usable]))
        xs, ys = (
            np.concatenate(
                [[rule.value for rule in self._rules if rule.axis == name], *(pair[side] for pair in shown)]
            )
            for side, name in enumerate("xy")
        )
        self._legend = []
        left, top = metrics.horizontalAdvance(up.title) + 2.0 * unit, unit * 0.4
        for series in (series for series in self.series if series.name):
            width = min(metrics.horizontalAdvance(series.name) + 2 * unit, self.width() - unit)
            if left + width > self.width():
                left, top = unit * 0.6, top + unit * 1.1
            self._legend.append((series, QRectF(left, top, width, unit)))
            left += width
        y_scale = _Scale.fit(up, ys, max(self.height() - 2.7 * unit, top + 2 * unit), top + 1.7 * unit)
        texts = [format(tick, up.format) for tick in y_scale.ticks(2 * unit)]
        margin = max(map(metrics.horizontalAdvance, texts), default=0) + unit
        x_scale = _Scale.fit(across, xs, margin, max(self.width() - 1.3 * unit, margin + 1))
        self._scales = {"x": x_scale, "y": y_scale}
        self._points = []
        for x, y in shown:
            x, y = x_scale.pixel(x), y_scale.pixel(y)
            # Draw only what the pixels can show.
            moved = (np.diff(x // 2, prepend=-1) != 0) | (np.diff(y // 2, prepend=-1) != 0)
            self._points.append(list(map(QPointF, x[moved].tolist(), y[moved].tolist())))

    def _draw_axes(self, painter: QPainter, used: Colours) -> None:
        unit, x, y = self.unit, self._scales["x"], self._scales["y"]
        for tick in y.ticks(2 * unit):
            at = round(y.pixel(tick))
            painter.fillRect(QRectF(x.start, at, x.end - x.start, 1), translucent(used.line, 0.6))
            rect = QRectF(0, at - unit / 2, x.start - unit * 0.4, unit)
            draw_text(painter, rect, format(tick, y.axis.format), used.faint, RIGHT)
        for tick in x.ticks(4.5 * unit):
            at = round(x.pixel(tick))
            painter.fillRect(QRectF(at, y.start, 1, unit / 4), used.line)
            rect = QRectF(at - 2.5 * unit, y.start + unit * 0.3, 5 * unit, unit)
            draw_text(painter, rect, format(tick, x.axis.format), used.faint, CENTRE)
        painter.fillRect(QRectF(x.start, round(y.start), x.end - x.start, 1), used.line)
        draw_text(
            painter, QRectF(0, y.start + 1.4 * unit, self.width(), unit), x.axis.title, used.faint, CENTRE
        )
        draw_text(painter, QRectF(unit * 0.6, unit * 0.4, self.width() - unit, unit), y.axis.title, used.text)

    def _draw_rule(self, painter: QPainter, used: Colours, rule: Rule, place: int) -> None:
        """Place 0 is the handle. The texts of upright rules stand one below the other."""
        unit, x, y = self.unit, self._scales["x"], self._scales["y"]
        at, colour = self._scales[rule.axis].pixel(rule.value), used.of(rule.tone)
        width = min(painter.fontMetrics().horizontalAdvance(rule.text) + unit * 0.6, self.width())
        if rule.axis == "x":
            line = QLineF(at, y.start, at, y.end)
            left = at + unit / 2 if at + unit / 2 + width < self.width() else max(at - unit / 2 - width, 0)
            rect = QRectF(left, y.end + place * unit * 1.15, width, unit)
        else:
            line = QLineF(x.start, at, x.end, at)
            # At the left end, a text would hide where a falling curve crosses the rule.
            left = (x.start + x.end - width) / 2 if place else x.end - width - unit / 2
            rect = QRectF(left, at - unit * 1.2, width, unit)
        painter.setPen(QPen(colour, 1, Qt.PenStyle.DashLine) if place else QPen(colour, 2))
        painter.drawLine(line)
        if not place:
            painter.setBrush(used.paper)
            painter.drawEllipse(line.p2(), unit / 3, unit / 3)
        if rule.text:
            painter.fillRect(rect, translucent(used.paper, 0.85))
            draw_text(painter, rect, rule.text, colour if place else used.text, CENTRE)
