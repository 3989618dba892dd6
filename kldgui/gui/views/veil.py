"""What covers a result while a newer one is on its way, or in its place when there is none."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from kldgui.errors import KldError, MissingData
from kldgui.gui.tasks.query import Query
from kldgui.gui.theme import colours, translucent
from kldgui.gui.views.tiles import Drawing
from kldgui.gui.views.widgets import STRETCH, box, button, column, label, row
from kldgui.project.downloads import PACKAGES

_PATIENCE = 250
"""Milliseconds before dimming, so that quick answers do not flicker."""
_ROOM_FOR_SIGN = 240
_LONGEST_LINE = 80


class Veil(QWidget):
    """Lies over any widget but a splitter, which would take it for one more pane: put that in a `box`."""

    def __init__(self, query: Query[Any], over: QWidget) -> None:
        assert not isinstance(over, QSplitter)
        super().__init__(over)
        self._query, self._over = query, over
        self.message = label(wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._resume = button("Continue", query.resume, role="primary")
        self.download = button("", query.download_missing, role="primary")
        buttons = row(STRETCH, self._resume, self.download, STRETCH)
        self._sign = Drawing("notice", 32)
        self._notice = box(column(row(self._sign), self.message, buttons))
        self.setLayout(column(STRETCH, self._notice, STRETCH, margin=24))
        self._delay = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._delay.timeout.connect(self._cover)
        query.status_changed.connect(self._follow)
        over.installEventFilter(self)
        self.hide()

    def lift(self) -> None:
        """Uncover the widget although the answer is not there yet, because it shows the work in progress."""
        self._delay.stop()
        self.hide()

    def hides(self, view: QWidget) -> bool:
        """Whether a notice stands in this view's place."""
        return bool(self._query.error) and self._over.isAncestorOf(view)

    def showEvent(self, event: QShowEvent) -> None:
        self._say_once()

    def hideEvent(self, event: QHideEvent) -> None:
        self._say_once()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == _RESIZE:
            self._fit()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(
                self.rect(),
                translucent(
                    colours().window, 1 if self._query.error else 0.85 if self._query.cancelled else 0.6
                ),
            )

    def _follow(self) -> None:
        query = self._query
        if query.error or query.cancelled or (query.busy and not self.isHidden()):
            self._cover()
        elif not query.busy:
            self.lift()
        elif not self._delay.isActive():
            self._delay.start()

    def _cover(self) -> None:
        query = self._query
        if isinstance(query.error, MissingData):
            text = PACKAGES[query.error.package].need
            self.download.setText(PACKAGES[query.error.package].offer)
        elif query.error:
            text = str(query.error) if isinstance(query.error, KldError) else "This could not be computed."
        else:
            text = "Cancelled." if query.cancelled else "Working…" if query.answer is None else ""
        self.message.setText(text)
        self._resume.setVisible(query.cancelled)
        self.download.setVisible(isinstance(query.error, MissingData))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, query.busy)
        self._fit()
        self.show()
        self.raise_()
        self.update()
        self._say_once()

    def _say_once(self) -> None:
        """One cause often stops several results on a screen. The largest of them tells it."""
        veils = [veil for veil in self.window().findChildren(Veil) if veil.isVisible()]
        said = set()
        for veil in sorted(veils, key=lambda veil: -veil.width() * veil.height()):
            veil._notice.setVisible(veil.message.text() not in said)
            said.add(veil.message.text())

    def _fit(self) -> None:
        self.setGeometry(self._over.rect())
        self._sign.setVisible(bool(self._query.error) and self.height() >= _ROOM_FOR_SIGN)
        side = max(self.width() - _LONGEST_LINE * self.fontMetrics().averageCharWidth(), 0) // 2
        self.setContentsMargins(side, 0, side, 0)


_RESIZE = QEvent.Type.Resize
