"""A matplotlib figure in the window. A worker draws it, and only what moves is blitted on top."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from shiboken6 import isValid

from kldgui.figures import palette
from kldgui.figures.sheet import DRAWING, Sheet, file_bytes
from kldgui.gui.tasks.workers import Job, Workers
from kldgui.gui.theme import DARK, Colours
from kldgui.gui.views.figure import Figure, write_figure

if TYPE_CHECKING:
    import matplotlib.figure

Drawing = Callable[[Sheet], "matplotlib.figure.Figure"]
Marks = Callable[["matplotlib.figure.Figure", Sheet], list[Any]]
"""Adds artists to a figure, and returns them."""


@dataclass(eq=False)
class Picture:
    drawing: Drawing
    sheet: Sheet
    figure: Any = None
    marks: Marks | None = None
    _artists: Sequence[Any] = ()

    def render(self, marks: Marks) -> "Picture":
        with DRAWING:
            self.figure = self.drawing(self.sheet)
            self.figure.canvas.draw()
            self._background = self.figure.canvas.copy_from_bbox(self.figure.bbox)
            self._artists = self.figure.findobj()
            self.blit(marks)
        return self

    def blit(self, marks: Marks) -> None:
        self.marks = marks
        self.figure.canvas.restore_region(self._background)
        for artist in marks(self.figure, self.sheet):
            self.figure.draw_artist(artist)
            artist.remove()

    def __del__(self) -> None:
        """A figure is a web of cycles, and the window seldom collects old objects."""
        for artist in self._artists:
            vars(artist).clear()


class Canvas(Figure):
    """Subclasses set `_drawing` and `_marks`, then `update`. Both must hold values, and no widget."""

    drawn = Signal()

    def __init__(self, name: str, drawing: Drawing) -> None:
        super().__init__(name)
        self._drawing = drawing
        self._marks: Marks = lambda figure, sheet: []
        self._picture: Picture | None = None
        """What is on show, which the mouse refers to."""
        self._job: Job | None = None

    @property
    def shows_axes(self) -> bool:
        return bool(self._picture and self._picture.figure.axes)

    def point(self, x: float, y: float) -> QPointF:
        """Where a pair of values is drawn."""
        return QPointF(*self._pixels((x, y)))

    def values_at(self, point: QPointF, *, within: bool = False) -> list[float]:
        assert self._picture
        axes, sheet = self._picture.figure.axes[0], self._picture.sheet
        pixel = np.array([point.x(), sheet.height - point.y()]) * sheet.ratio
        values = axes.transData.inverted().transform(pixel)
        return list(map(float, values.clip(*axes.viewLim.get_points()) if within else values))

    def draw(self, painter: QPainter, used: Colours) -> None:
        picture, marks = self._picture, self._marks
        wanted = replace(self._sheet(), colours=palette.DARK if used is DARK else palette.LIGHT, live=True)
        current = picture and picture.drawing is self._drawing
        if not (picture and current and picture.sheet == wanted) and not self._job:
            new = Picture(self._drawing, wanted)
            self._job = self._start(lambda: new.render(marks), self._show)
            self._workers().cancelled.connect(self._resume)
        if picture:
            if current and picture.marks is not marks:
                picture.blit(marks)
            pixels = picture.figure.canvas.buffer_rgba()
            image = QImage(pixels, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBX8888)
            image.setDevicePixelRatio(picture.sheet.ratio)
            painter.drawImage(0, 0, image)

    def save(self, path: Path) -> None:
        export = self._export()
        self._start(lambda: write_figure(path, export), lambda _: None)

    def copy(self) -> None:
        export, clipboard = self._export(), QGuiApplication.clipboard()
        self._start(lambda: QImage.fromData(export("png")), clipboard.setImage)

    def _pixels(self, values: Any) -> Any:
        assert self._picture
        axes = self._picture.figure.axes[0]
        corners = axes.viewLim.get_points()
        return self._picture.sheet.pixels(axes, np.clip(values, corners.min(0), corners.max(0)))

    def _export(self) -> Callable[[str], bytes]:
        drawing, marks, sheet, title = self._drawing, self._marks, self._sheet(), self.accessibleName()

        def export(kind: str) -> bytes:
            picture = Picture(drawing, sheet).render(marks)
            marks(picture.figure, sheet)
            return file_bytes(picture.figure, kind, title)

        return export

    def _sheet(self) -> Sheet:
        font, ratio = self.fontInfo(), self.devicePixelRatioF()
        return Sheet(self.width(), self.height(), palette.LIGHT, font.pixelSize(), font.family(), ratio)

    def _workers(self) -> Workers:
        """The main window's, also from a lesson in full screen."""
        workers = (self.window().parentWidget() or self).window().findChild(Workers)
        assert workers
        return workers

    def _start(self, work: Callable[[], Any], done: Callable[[Any], object]) -> Job:
        return self._workers().start(lambda _: work(), lambda value: isValid(self) and done(value))

    def _show(self, picture: Picture) -> None:
        self._picture = picture
        self._resume()
        self.drawn.emit()

    def _resume(self) -> None:
        """Cancel is meant for the analysis, so a figure that it stopped is drawn again."""
        self._workers().cancelled.disconnect(self._resume)
        self._job = None
        self.update()
