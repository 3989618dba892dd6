"""Widgets with a drawing, for pages that invite a start."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from kldgui.gui.icons import drawing
from kldgui.gui.theme import colours
from kldgui.gui.views.widgets import no_mnemonic, scaled, tip

_MARGIN, _DRAWING = 12, 22


class Drawing(QWidget):
    """One of the icons, by default in the theme's accent."""

    def __init__(self, name: str, size: int, colour: QColor | None = None) -> None:
        super().__init__()
        self._name, self._colour = name, colour
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = self._colour or colours().accent
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, drawing(self._name, colour, self.width(), self.devicePixelRatio()))


class Tile(QPushButton):
    """A wide button with an icon, and a line of detail under its text."""

    def __init__(self, icon: str, text: str, detail: str, on_click: Callable[[], object]) -> None:
        super().__init__(no_mnemonic(text), autoDefault=False)
        self._icon, self._lines = icon, (text, detail)
        self.setAccessibleDescription(detail)
        self.setToolTip(tip(f"{text}\n{detail}"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(2 * self.fontMetrics().height() + 2 * _MARGIN)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: on_click())

    def paintEvent(self, event: QPaintEvent) -> None:
        used, left, height = colours(), 2 * _MARGIN + _DRAWING, self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(used.accent if self.hasFocus() or self.underMouse() else used.line)
            painter.setBrush(used.window if self.isDown() else used.paper)
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            drawn = drawing(self._icon, used.accent, _DRAWING, self.devicePixelRatio())
            painter.drawPixmap(_MARGIN, (self.height() - _DRAWING) // 2, drawn)
            for place, (text, colour) in enumerate(zip(self._lines, (used.text, used.faint), strict=True)):
                painter.setFont(scaled(self.font(), 1, bold=place == 0))
                painter.setPen(colour)
                metrics, top = painter.fontMetrics(), _MARGIN - 1 + place * (height + 2)
                line = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.width() - left - _MARGIN)
                painter.drawText(left, top + metrics.ascent(), line)
