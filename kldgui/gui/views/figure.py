"""What every figure shares: one drawing that serves the screen, PNG, SVG and PDF."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QIODevice, QMarginsF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QGuiApplication,
    QHelpEvent,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPaintEvent,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QMenu, QMessageBox, QSizePolicy, QToolTip, QWidget

from kldgui.errors import KldError
from kldgui.figures.sheet import one_line
from kldgui.formats.replacing import replacing
from kldgui.gui.file_dialogs import ask_where_to_save
from kldgui.gui.theme import LIGHT, Colours, colours
from kldgui.gui.views.widgets import popup_menu, tip

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
"""Each arrow key's step to the right and down."""

KINDS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF"}
_ELIDE = Qt.TextElideMode.ElideRight


def draw_text(
    painter: QPainter, rect: QRectF, text: str, colour: QColor, align: Qt.AlignmentFlag = LEFT
) -> None:
    """One line of plain text, ending in … where it does not fit."""
    painter.setPen(colour)
    line = one_line(text)
    painter.drawText(rect, align, painter.fontMetrics().elidedText(line, _ELIDE, int(rect.width()) + 1))


def write_figure(path: Path, export: Callable[[str], bytes]) -> None:
    if path.suffix.lower() not in KINDS:
        raise KldError(f"A figure cannot be saved as {path.name}. End the name in .png, .svg or .pdf.")
    with replacing(path) as temporary:
        temporary.write_bytes(export(path.suffix[1:].lower()))


class Figure(QWidget):
    """Subclasses `draw`, and size everything by `unit`, so that a larger font enlarges the whole figure."""

    menu_opening = Signal(QMenu, QPointF)
    """The context menu, for others to add to, and where it was asked for."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 90)
        self.setMouseTracking(True)

    @property
    def unit(self) -> int:
        """The height of a line of text."""
        return self.fontMetrics().height()

    def draw(self, painter: QPainter, used: Colours) -> None:
        raise NotImplementedError

    def describe(self, point: QPointF) -> str:
        """The tooltip for a point."""
        return ""

    def save(self, path: Path) -> None:
        """Write the figure in the light colours, in the format that the ending names."""
        write_figure(path, self._bytes)

    def copy(self) -> None:
        QGuiApplication.clipboard().setImage(self._image())

    def _bytes(self, kind: str) -> bytes:
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        if kind == "png":
            self._image().save(buffer, "PNG")  # type: ignore[call-overload]
        elif kind == "svg":
            drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            drawing.setOutputDevice(buffer)
            drawing.setResolution(self.logicalDpiY())
            drawing.setSize(self.size())
            drawing.setViewBox(self.rect())
            drawing.setTitle(self.accessibleName())
            self._paint(drawing, LIGHT)
        else:
            page = QPdfWriter(buffer)
            page.setResolution(self.logicalDpiY())
            page.setPageSize(
                QPageSize(
                    QSizeF(self.size()) / self.logicalDpiY(),
                    QPageSize.Unit.Inch,
                    "",
                    QPageSize.SizeMatchPolicy.ExactMatch,
                )
            )
            page.setPageMargins(QMarginsF())
            self._paint(page, LIGHT)
        return bytes(buffer.data().data())

    def ask_to_save(self) -> None:
        if path := ask_where_to_save(self, "Save the figure", self.accessibleName(), KINDS):
            try:
                self.save(path)
            except KldError as error:
                message = QMessageBox(QMessageBox.Icon.Warning, "Save the figure", str(error), parent=self)
                message.setTextFormat(Qt.TextFormat.PlainText)
                message.open()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._paint(self, colours())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = popup_menu(self)
        self.menu_opening.emit(menu, QPointF(event.pos()))
        menu.addSeparator()
        menu.addAction("Copy figure", self.copy)
        menu.addAction("Save figure…", self.ask_to_save)
        menu.popup(event.globalPos())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (text := self.describe(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tip(text), self)
            return True
        return super().event(event)

    def _image(self) -> QImage:
        image = QImage(self.size() * 2, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(2)
        self._paint(image, LIGHT)
        return image

    def _paint(self, device: QPaintDevice, used: Colours) -> None:
        with QPainter(device) as painter:
            painter.setFont(self.font())
            painter.fillRect(self.rect(), used.paper)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter, used)
            if device is self:
                painter.resetTransform()
                painter.setClipping(False)
                painter.setPen(used.accent if self.hasFocus() else used.line)
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))
