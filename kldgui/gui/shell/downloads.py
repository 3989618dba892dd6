"""Offer language data that is missing, and fetch it on the user's click."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from kldgui.gui.shell.banner import Banner
from kldgui.gui.tasks.workers import Job, Workers
from kldgui.project.downloads import PACKAGES, download


class Downloads(QObject):
    """One at a time. It speaks through the banner, and its progress is in the status bar like any work's."""

    arrived = Signal(str)
    """The package's name."""

    def __init__(self, banner: Banner, workers: Workers) -> None:
        super().__init__(banner)
        self._banner, self._workers = banner, workers
        self._job: Job | None = None
        self._name = ""
        workers.cancelled.connect(self._cancel)

    def offer(self, name: str) -> None:
        self._offer(name, PACKAGES[name].need)

    def start(self, name: str) -> None:
        if self._job and name != self._name:
            self._cancel()
        if not self._job:
            self._name = name
            self._job = self._workers.start(partial(download, PACKAGES[name]), self._finish, self._fail)
        self._banner.show_message(f"Downloading {PACKAGES[name].title}…", "news", ("Cancel", self._cancel))

    def _offer(self, name: str, text: str, role: str = "news") -> None:
        self._banner.show_message(text, role, (PACKAGES[name].offer, partial(self.start, name)))

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()
            self._job = None
            self._offer(self._name, "The download was cancelled.")

    def _finish(self, _: None) -> None:
        self._job = None
        self._banner.hide()
        self.arrived.emit(self._name)

    def _fail(self, error: Exception) -> None:
        self._job = None
        self._offer(self._name, str(error), "problem")
