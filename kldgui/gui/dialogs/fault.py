"""An error that nobody foresaw: it is logged and shown, and the app goes on."""

import platform
import sys
import time
import traceback
from contextlib import suppress
from types import TracebackType

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from kldgui import __version__
from kldgui.errors import OutOfMemory
from kldgui.gui.views.widgets import STRETCH, button, column, label, row
from kldgui.project.file.home import home

_LONGEST_LOG = 1 << 20


class FaultDialog(QDialog):
    """Its `report` serves as `sys.excepthook`. Further faults join the first, in the same dialog."""

    _happened = Signal(str)
    ran_out = Signal(object)
    """A lack of memory is no fault of kldgui's own, and gets a plain message."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Something went wrong")
        self.log = home() / "kldgui.log"
        self.details = QPlainTextEdit(readOnly=True, maximumBlockCount=400)
        self.details.setAccessibleName("Details")
        text = (
            "kldgui met an error of its own. Your work is safe: each change was stored when you made it. "
            f"If you report the error, include these details. They are also in {self.log}."
        )
        buttons = row(
            STRETCH, button("Copy details", self._copy), button("Close", self.accept, role="primary")
        )
        self.setLayout(column(label(text, wrap=True), self.details, buttons, margin=12))
        self.resize(680, 400)
        self._happened.connect(self._show, Qt.ConnectionType.QueuedConnection)
        self._last = ""

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, MemoryError):
            self.ran_out.emit(OutOfMemory())
            return
        told = "".join(traceback.format_exception(kind, error, trace))
        # A fault in painting comes again with every repaint.
        if told == self._last and self.isVisible():
            return
        self._last = told
        system = f"Python {platform.python_version()}, {platform.platform()}"
        text = f"{time.strftime('%Y-%m-%d %H:%M:%S')} kldgui {__version__}, {system}\n{told}"
        with suppress(OSError):
            self.log.parent.mkdir(parents=True, exist_ok=True)
            full = self.log.exists() and self.log.stat().st_size > _LONGEST_LOG
            with self.log.open("w" if full else "a", encoding="utf-8", errors="replace") as file:
                print(text, file=file)
        if sys.stderr:
            print(text, file=sys.stderr)
        self._happened.emit(text)

    def _show(self, text: str) -> None:
        self.details.appendPlainText(text)
        self.show()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())
