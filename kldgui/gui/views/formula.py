"""Typeset formulas. They are built from values and never parsed, so any word in them stays a word."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPaintEngine, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QSizePolicy

from kldgui.gui.theme import Colours
from kldgui.gui.views.figure import Figure
from kldgui.gui.views.widgets import scaled

Math: TypeAlias = "str | Now | Over | Under | Raised | Cases | tuple[Math, ...]"
"""A tuple is set from left to right. In a string, a letter that stands alone is a variable, in italics."""

_SERIFS = ["STIX Two Text", "Cambria", "Noto Serif", "Times New Roman", "DejaVu Serif"]
_VARIABLE = re.compile(r"(?<![’'])((?<![A-Za-z])[A-Za-zβε](?![A-Za-z]))")
_ENLARGED = 1.3
_LONGEST_WORD = 50


@dataclass(frozen=True)
class Now:
    """A current number or a user's word: upright, and in colour."""

    value: str | float
    tone: int | str = "accent"


@dataclass(frozen=True)
class Over:
    top: Math
    bottom: Math


@dataclass(frozen=True)
class Under:
    """An operator with its range in small type below."""

    operator: str
    range: Math


@dataclass(frozen=True)
class Raised:
    exponent: Math


@dataclass(frozen=True)
class Cases:
    """Values with their conditions, behind a brace."""

    cases: tuple[tuple[Math, Math], ...]


def number(value: float, significant: int = 3) -> str:
    """So many significant digits, with a true minus sign and no exponent."""
    if math.isinf(value):
        return "∞"
    digits = significant - 1 - math.floor(math.log10(abs(value))) if abs(value) > 1e-9 else 0
    text = f"{value:z.{max(digits, 0)}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def spoken(part: Math) -> str:
    """A formula as one line of plain text."""
    match part:
        case str():
            return part
        case Now(str(word)):
            return word if len(word) <= _LONGEST_WORD else word[: _LONGEST_WORD - 1] + "…"
        case Now(value):
            return number(float(value))
        case Over(top, bottom):
            return f"({spoken(top)}) / ({spoken(bottom)})"
        case Under(operator, extent):
            return f"{operator}[{spoken(extent)}] "
        case Raised(exponent):
            return f"^{spoken(exponent)}"
        case Cases(cases):
            return "; ".join(f"{spoken(value)} {spoken(condition)}" for value, condition in cases)
    return "".join(map(spoken, part))


@dataclass(frozen=True)
class _Box:
    """Something that is drawn from a point on its base line."""

    width: float
    above: float
    below: float
    draw: Callable[[QPainter, Colours], None]


def _placed(*boxes: tuple[_Box, float, float]) -> _Box:
    """Boxes, each moved right and down."""

    def draw(painter: QPainter, used: Colours) -> None:
        for box, x, y in boxes:
            painter.translate(x, y)
            box.draw(painter, used)
            painter.translate(-x, -y)

    return _Box(
        max((x + box.width for box, x, _ in boxes), default=0),
        max((box.above - y for box, _, y in boxes), default=0),
        max((box.below + y for box, _, y in boxes), default=0),
        draw,
    )


def _beside(boxes: Sequence[_Box]) -> _Box:
    return _placed(*((box, sum(left.width for left in boxes[:place]), 0) for place, box in enumerate(boxes)))


def _stacked(boxes: Sequence[_Box], gap: float) -> _Box:
    """Boxes below one another, hanging from the base line."""
    placed, top = [], 0.0
    for box in boxes:
        placed.append((box, 0.0, top + box.above))
        top += box.above + box.below + gap
    return _placed(*placed)


def _text(text: str, font: QFont, tone: int | str = "text", *, italic: bool = False) -> _Box:
    font = QFont(font)
    font.setItalic(italic)
    metrics = QFontMetricsF(font)

    def draw(painter: QPainter, used: Colours) -> None:
        if painter.paintEngine().type() == QPaintEngine.Type.SVG:
            # An SVG only names its fonts, and another font's widths would pull the formula apart.
            painter.fillPath(_outline(text, font), used.of(tone))
        else:
            painter.setFont(font)
            painter.setPen(used.of(tone))
            painter.drawText(QPointF(), text)

    height = metrics.capHeight()
    return _Box(metrics.horizontalAdvance(text) + italic * height / 12, 1.15 * height, 0.35 * height, draw)


def _outline(text: str, font: QFont) -> QPainterPath:
    path = QPainterPath()
    path.addText(QPointF(), font, text)
    return path


def _stroke(path: QPainterPath, weight: float) -> _Box:
    def draw(painter: QPainter, used: Colours) -> None:
        painter.strokePath(path, QPen(used.text, weight, c=Qt.PenCapStyle.RoundCap))

    bounds = path.boundingRect()
    return _Box(bounds.right(), -bounds.top(), bounds.bottom(), draw)


def _brace(width: float, reach: float) -> QPainterPath:
    path = QPainterPath()
    for side in (-1, 1):
        path.moveTo(0, 0)
        path.quadTo(width / 2, 0, width / 2, side * width * 0.7)
        path.lineTo(width / 2, side * (reach - width * 0.7))
        path.quadTo(width / 2, side * reach, width, side * reach)
    return path


def _set(part: Math, font: QFont) -> _Box:
    size = QFontMetricsF(font).capHeight()
    # Fraction bars, operators and braces are centred on the height of a minus sign.
    axis, weight = -size / 2, max(size / 13, 1)
    match part:
        case str():
            runs = enumerate(_VARIABLE.split(part))
            return _beside([_text(run, font, italic=place % 2 == 1) for place, run in runs if run])
        case Now(_, tone):
            return _text(spoken(part), font, tone)
        case Over():
            top, bottom = _set(part.top, font), _set(part.bottom, font)
            width, bar = max(top.width, bottom.width) + size * 0.8, QPainterPath(QPointF(size / 5, 0))
            bar.lineTo(width - size / 5, 0)
            return _placed(
                (top, (width - top.width) / 2, axis - top.below - size / 5),
                (_stroke(bar, weight), 0, axis),
                (bottom, (width - bottom.width) / 2, axis + bottom.above + size / 5),
                (_text("", font), width, 0),
            )
        case Under():
            large = 1.5 if len(part.operator) == 1 else 1
            sign, extent = _text(part.operator, scaled(font, large)), _set(part.range, scaled(font, 0.7))
            # How far an operator reaches above and below its line differs much from font to font.
            ink = _outline(part.operator, scaled(font, large)).boundingRect()
            width = max(sign.width, extent.width)
            drop = axis - ink.center().y() if large > 1 else 0
            return _placed(
                (sign, (width - sign.width) / 2, drop),
                (extent, (width - extent.width) / 2, drop + ink.bottom() + extent.above + size / 6),
                (_text(" ", font), width, 0),
            )
        case Raised():
            return _placed((_set(part.exponent, scaled(font, 0.7)), 0, -size * 0.6))
        case Cases():
            rows = [(_set(value, font), _set(condition, font)) for value, condition in part.cases]
            tab = max(value.width for value, _ in rows) + 1.5 * size
            body = _stacked(
                [_placed((value, 0, 0), (condition, tab, 0)) for value, condition in rows], size / 4
            )
            brace = _stroke(_brace(size * 0.7, body.below / 2), weight * 1.2)
            return _placed((brace, 0, axis), (body, size * 1.1, axis - body.below / 2))
    return _beside([_set(inner, font) for inner in part])


class Formula(Figure):
    """Lines of mathematics. It is as tall as they need, and shrinks them where it is too narrow."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.show_lines()

    def show_lines(self, *lines: Math) -> None:
        self.lines = lines
        font = scaled(self.font(), _ENLARGED)
        font.setFamilies(_SERIFS)
        font.setStyleHint(QFont.StyleHint.Serif)
        # Unhinted glyphs keep their widths when the formula is shrunk or exported.
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        self._box = _stacked([_set(line, font) for line in lines], self.unit * 0.45)
        self.setFixedHeight(math.ceil(self._box.below + self.unit))
        self.setAccessibleDescription("\n".join(map(spoken, lines)))
        self.update()

    def draw(self, painter: QPainter, used: Colours) -> None:
        room = QRectF(self.rect()).adjusted(self.unit * 0.8, 0, -self.unit * 0.8, 0)
        scale = min(1, room.width() / max(self._box.width, 1))
        painter.translate(room.x(), (room.height() - scale * self._box.below) / 2)
        painter.scale(scale, scale)
        self._box.draw(painter, used)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self.show_lines(*self.lines)
