"""Watches over the open project's file: notices its loss, makes backups, and passes on the news."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from kldgui.errors import KldError
from kldgui.formats.replacing import sweep
from kldgui.gui.file_dialogs import confirm
from kldgui.gui.preferences import preferences
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.workers import Workers
from kldgui.project.file.home import home
from kldgui.project.file.opening import back_up
from kldgui.project.project import Project

CHECK_EVERY = 5_000
FIRST_BACKUP = 20_000
BACKUP_EVERY = 300_000
"""All in milliseconds."""


class Safekeeping(QObject):
    noticed = Signal(str, str, bool)
    """News of the file, the banner's role for it, and whether to offer Save As."""
    failed = Signal(Exception)

    def __init__(self, window: QWidget, workers: Workers) -> None:
        super().__init__(window)
        self._window, self._workers = window, workers
        self._project: Project | None = None
        self._checks, self._backups = QTimer(self), QTimer(self)
        self._checks.timeout.connect(self._check)
        self._backups.timeout.connect(self._back_up)
        # If a save or an export was killed, its temporary file is where the last dialog ended.
        last = Path(str(preferences().value("folder", home())))
        workers.start(lambda _: list(map(sweep, [last, *home().glob("*/*/")])), lambda _: None)

    def follow(self, session: Session | None) -> None:
        """Take leave of the last project, which is closed, and watch this one."""
        recovered = self._project.keeper.recovered if self._project else ""
        self._back_up()
        self._checks.stop()
        self._backups.stop()
        self._project = session.project if session else None
        if session:
            session.changed.connect(self.tell)
            self._checks.start(CHECK_EVERY)
            self.back_up_soon()
            self.tell()
        if recovered:
            self.noticed.emit(recovered, "problem", False)

    def back_up_soon(self) -> None:
        self._backups.start(FIRST_BACKUP)

    def tell(self) -> bool:
        """Pass on what is new about the file, and return whether anything was."""
        if not self._project or not self._project.keeper.notice:
            return False
        keeper = self._project.keeper
        notice, keeper.notice = keeper.notice, ""
        self.noticed.emit(notice, "problem" if keeper.recovered else "news", bool(keeper.recovered))
        return True

    def secure(self) -> bool:
        """Whether the work is in a file now. The user is told if it had to move, or could not."""
        if error := self._failure():
            self.failed.emit(error)
        self.tell()
        return not error

    def may_leave(self) -> bool:
        """Whether the work is in a file, or the user gives it up."""
        error = self._failure()
        return not error or confirm(
            self._window, "Close the project", f"{error}\n\nClose it, and lose the work?"
        )

    def _failure(self) -> KldError | None:
        try:
            if self._project:
                self._project.keeper.secure()
        except KldError as error:
            return error
        return None

    def _check(self) -> None:
        """After a failure it rests until the next backup, so that a full disk is not tried without end."""
        if project := self._project:
            self._checks.stop()
            self._workers.start(lambda _: project.keeper.secure(), self._checked, on_dropped=self._checked)

    def _checked(self, _: None) -> None:
        self._checks.start(CHECK_EVERY)
        self.tell()

    def _back_up(self) -> None:
        if self._project:
            self._backups.start(BACKUP_EVERY)
            self._checks.start(CHECK_EVERY)
            self._workers.start(partial(back_up, self._project), lambda _: None)
