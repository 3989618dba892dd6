"""Carrying records or a whole topic with the mouse, and dropping them on a topic."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from kldgui.engine.numeric.arrays import Ints
from kldgui.gui.views.widgets import box, column, label, shortened

NOWHERE, NEW_TOPIC = -1, -2

Grab = Callable[[QPointF], Ints]
"""The records that a press at this point picks up; none if it is to be left alone."""
Target = Callable[[QPointF], int]
"""The cluster at this point, or −1."""


class Carrier(QObject):
    """Holds back a press on something that can be carried. If the mouse stays, the click goes through."""

    hovered = Signal(int)
    dropped = Signal(object, int)
    """Records, and a cluster or `NEW_TOPIC`."""

    def __init__(self, panel: QWidget, stage: QWidget, describe: Callable[[Ints, int], str]) -> None:
        """`describe` says what a drop would do, or nothing. The place for a new topic lies on `stage`."""
        super().__init__(panel)
        self._panel, self._stage, self._describe = panel, stage, describe
        self._grabs: dict[QObject, Grab] = {}
        self._targets: dict[QWidget, Target] = {}
        self._held: tuple[QMouseEvent, Ints] | None = None
        self._passing = False
        self._target = NOWHERE
        """What the hint names. A drop goes there, even if the view has changed under a resting mouse."""
        self.hint = label()
        self._tag, self.new_topic = (
            box(column(text, margin=4), "card") for text in (self.hint, label("Drop here for a new topic"))
        )
        for floating in (self.new_topic, self._tag):
            floating.setParent(panel)
            floating.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            floating.hide()

    def add(self, widget: QWidget, grab: Grab, target: Target | None = None) -> None:
        self._grabs[widget] = grab
        if target:
            self._targets[widget] = target
        widget.installEventFilter(self)
        if (parent := widget.parentWidget()) and widget.focusProxy() is parent:
            # A table gets the keys of its viewport.
            parent.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self._held and event.key() == Qt.Key.Key_Escape:
            self._end()
            return True
        if isinstance(event, QWheelEvent) and self._tag.isVisible():
            QTimer.singleShot(0, self, partial(self._carry_on, event.globalPosition().toPoint()))
        if not isinstance(event, QMouseEvent) or self._passing or watched not in self._grabs:
            return False
        assert isinstance(watched, QWidget)
        if event.type() == QEvent.Type.MouseButtonPress:
            self._end()
            plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
            if plain and len(records := self._grabs[watched](event.position())):
                self._held = _press_like(event), records
            return self._held is not None
        if not self._held:
            return False
        (press, records), point = self._held, watched.mapTo(self._panel, event.position().toPoint())
        moved = (event.position() - press.position()).manhattanLength() >= QApplication.startDragDistance()
        if event.type() == QEvent.Type.MouseMove:
            if moved or self._tag.isVisible():
                self._carry(records, point)
            return True
        carried, target = self._tag.isVisible(), self._target
        self._end()
        if not carried:
            self._passing = True
            QApplication.sendEvent(watched, press)
            self._passing = False
        elif target != NOWHERE:
            self.dropped.emit(records, target)
        return carried

    def _carry_on(self, on_screen: QPoint) -> None:
        if self._held:
            self._carry(self._held[1], self._panel.mapFromGlobal(on_screen))

    def _carry(self, records: Ints, point: QPoint) -> None:
        self.new_topic.adjustSize()
        corner = QPoint(self._stage.width() - self.new_topic.width() - 3, 3)
        self.new_topic.move(self._stage.mapTo(self._panel, corner))
        self.new_topic.setVisible(bool(self._describe(records, NEW_TOPIC)))
        self._target = target = self._target_at(records, point)
        self.hint.setText(shortened(self._describe(records, target)))
        self._tag.adjustSize()
        self._tag.move(min(point.x() + 14, self._panel.width() - self._tag.width()), point.y() + 14)
        self._tag.show()
        self.new_topic.raise_()
        self._tag.raise_()
        self.hovered.emit(target)

    def _target_at(self, records: Ints, point: QPoint) -> int:
        if self.new_topic.isVisible() and self.new_topic.geometry().contains(point):
            return NEW_TOPIC
        for widget, target in self._targets.items():
            if widget.visibleRegion().contains(local := widget.mapFrom(self._panel, point)):
                cluster = target(QPointF(local))
                return cluster if cluster >= 0 and self._describe(records, cluster) else NOWHERE
        return NOWHERE

    def _end(self) -> None:
        self._held = None
        if self._tag.isVisible():
            self._tag.hide()
            self.new_topic.hide()
            self.hovered.emit(NOWHERE)


def _press_like(event: QMouseEvent) -> QMouseEvent:
    """A copy that outlives the event."""
    return QMouseEvent(
        event.type(),
        event.position(),
        event.globalPosition(),
        event.button(),
        event.buttons(),
        event.modifiers(),
    )
