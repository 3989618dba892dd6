"""Open an address in the user's web browser."""

import sys

from PySide6.QtCore import QProcess, QProcessEnvironment, QUrl
from PySide6.QtGui import QDesktopServices


def open_in_browser(url: QUrl) -> None:
    if not (sys.platform == "linux" and getattr(sys, "frozen", False)):
        QDesktopServices.openUrl(url)
        return
    # A browser that inherited the stand-alone app's search paths would load the app's libraries as its own.
    environment = QProcessEnvironment.systemEnvironment()
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        environment.remove(name)
        if original := environment.value(f"{name}_ORIG"):
            environment.insert(name, original)
    opener = QProcess()
    opener.setProgram("xdg-open")
    opener.setArguments([url.toEncoded().toStdString()])
    opener.setProcessEnvironment(environment)
    opener.startDetached()
