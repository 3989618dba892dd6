"""Start the application."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QMessageLogContext, QObject, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from kldgui.gui.dialogs.fault import FaultDialog
from kldgui.gui.shell.requirements import explain_failure
from kldgui.gui.shell.window import Window
from kldgui.resources import resource


def run(paths: Sequence[Path]) -> int:
    """Show the window until it is closed, and return the exit code."""
    app = _application()
    window = Window()
    faults = FaultDialog(window)
    faults.ran_out.connect(window.workers.failed)
    sys.excepthook = faults.report
    signal.signal(signal.SIGINT, lambda *_: window.close())
    if sys.platform == "darwin":
        app.installEventFilter(_Finder(window))
    app.aboutToQuit.connect(window.close)
    # What has been imported so far lives to the end, so no collection needs to look at it again.
    gc.freeze()
    window.show()
    if paths:
        window.files.open(paths)
    QTimer.singleShot(100, window, window.workers.warm_up)
    return app.exec()


def _application() -> QApplication:
    said: list[str] = []

    def listen(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        said.append(message)
        if kind == QtMsgType.QtFatalMsg:
            print(f"Error: {explain_failure(' '.join(said))}", file=sys.stderr, flush=True)
            os._exit(1)

    qInstallMessageHandler(listen)
    app = QApplication.instance() or QApplication(["kldgui"])
    qInstallMessageHandler(None)
    assert isinstance(app, QApplication)
    app.setApplicationName("kldgui")
    app.setDesktopFileName("kldgui")
    app.setWindowIcon(QIcon(str(resource("icons/icon.svg"))))
    return app


class _Finder(QObject):
    """macOS hands over a double-clicked file as an event, and not as an argument."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.files.drop([Path(event.file())])
        return False
