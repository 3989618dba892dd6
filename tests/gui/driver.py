"""Drives the window as a user would."""

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from kldgui.gui.views.veil import Veil

LEFT = Qt.MouseButton.LeftButton


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot

    @property
    def session(self):
        return self.window.files.session

    @property
    def reader(self):
        return self.window.workspace.reader

    def settle(self):
        """Wait until no work is left."""
        QApplication.processEvents()
        self.qtbot.waitUntil(self._idle)

    def _idle(self):
        # An answer posts a new layout, that a repaint, and a figure asks a worker to draw it when painted.
        for _ in range(4):
            if self.window.workers.busy:
                return False
            QApplication.sendPostedEvents()
        return not self.window.workers.busy

    def open(self, *paths):
        self.window.files.open(paths)
        self.settle()

    def panel(self, title):
        self.window.run_command(title)
        self.settle()
        return self.window.workspace.panel

    def click(self, widget, point=None):
        QTest.mouseClick(widget, LEFT, pos=widget.rect().center() if point is None else _whole(point))
        self.settle()

    def drag(self, widget, *points, release=True):
        QTest.mousePress(widget, LEFT, pos=_whole(points[0]))
        for point in points[1:]:
            QTest.mouseMove(widget, _whole(point))
        if release:
            QTest.mouseRelease(widget, LEFT, pos=_whole(points[-1]))
        self.settle()

    def keys(self, widget, *keys):
        """Type texts and press keys."""
        for key in keys:
            (QTest.keyClicks if isinstance(key, str) else QTest.keyClick)(widget, key)
        self.settle()

    def choose(self, combo, value):
        """Pick a value from a drop-down list."""
        place = combo.findData(value)
        assert place >= 0
        combo.setCurrentIndex(place)
        self.settle()

    def row_point(self, table, row):
        return QPoint(30, table.rowViewportPosition(row) + 5)

    def click_row(self, table, row):
        self.click(table.viewport(), self.row_point(table, row))

    def menu_action(self, widget, point, *starts):
        """Right-click, and choose the entry (through submenus) whose text starts so."""
        point = _whole(point)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, widget.mapToGlobal(point))
        QApplication.sendEvent(widget, event)
        top = menu = QApplication.activePopupWidget()
        assert isinstance(top, QMenu)
        for start in starts:
            action = next(action for action in menu.actions() if action.text().startswith(start))
            menu = next((sub for sub in menu.findChildren(QMenu) if sub.menuAction() is action), None)
        top.close()
        action.trigger()
        self.settle()

    def answer(self, respond):
        """Have `respond(dialog)` deal with the next modal dialog."""

        def poll():
            if dialog := QApplication.activeModalWidget():
                respond(dialog)
            else:
                QTimer.singleShot(5, self.window, poll)

        QTimer.singleShot(0, self.window, poll)

    def answer_text(self, text):
        self.answer(lambda dialog: (dialog.setTextValue(text), dialog.accept()))

    def answer_path(self, path):
        self.answer(lambda dialog: (dialog.selectFile(str(path)), dialog.accept()))

    def answer_export(self, then, ending=".csv"):
        """Accept what is proposed for this format, and have `then()` expect the file dialog."""

        def respond(dialog):
            self.choose(dialog.format, ending)
            self.settle()
            dialog.confirm.click()
            then()

        self.answer(respond)

    def notices(self):
        """What stands in place of results on the panel."""
        veils = self.window.workspace.panel.findChildren(Veil)
        return [veil.message.text() for veil in veils if veil.message.isVisible()]

    def banner(self):
        return self.window.banner.message.text() if self.window.banner.isVisible() else ""


def _whole(point):
    return point.toPoint() if isinstance(point, QPointF) else point
