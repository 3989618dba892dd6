"""The line drawings in resources/icons, in any colour and sharp at any scale."""

from functools import cache

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from kldgui.resources import resource

SIZE = 18


def drawing(name: str, colour: QColor, size: int, scale: float) -> QPixmap:
    """`scale` is the screen's device pixel ratio."""
    return _tinted(name, colour.rgba(), size, scale)


def icon(name: str, colour: QColor, selected: QColor | None = None) -> QIcon:
    found, faded = QIcon(), QColor(colour)
    faded.setAlphaF(0.3)
    modes = {QIcon.Mode.Normal: colour, QIcon.Mode.Disabled: faded, QIcon.Mode.Selected: selected or colour}
    for mode, tint in modes.items():
        for scale in (1, 2):
            found.addPixmap(drawing(name, tint, SIZE, scale), mode)
    return found


@cache
def _tinted(name: str, rgba: int, size: int, scale: float) -> QPixmap:
    pixmap = QIcon(str(resource(f"icons/{name}.svg"))).pixmap(QSize(size, size), scale)
    with QPainter(pixmap) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(pixmap.rect(), QColor.fromRgba(rgba))
    return pixmap
