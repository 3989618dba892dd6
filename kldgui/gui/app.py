"""Start the application."""

import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QApplication

from kldgui.gui.window import Window


def run(paths: Sequence[Path]) -> int:
    app = QApplication.instance() or QApplication(sys.argv[:1])
    app.setApplicationName("kldgui")
    window = Window()
    window.show()
    if paths:
        window.files.open(paths)
    return app.exec()
