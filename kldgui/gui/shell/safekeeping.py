"""Watches over the open project's file: notices its loss, makes backups, and passes on the news."""

from collections.abc import Callable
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
from kldgui.project.file.home import home, is_untitled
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
        self._stranded = False
        """Whether the last attempt to recover the work failed."""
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
        self._project, self._stranded = session.project if session else None, False
        if session:
            session.changed.connect(self._follow_edit)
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
        untitled = keeper.store is not None and is_untitled(keeper.store.path)
        self.noticed.emit(notice, "problem" if keeper.recovered else "news", untitled)
        return True

    @property
    def is_lost(self) -> bool:
        return self._project is not None and self._project.keeper.is_lost()

    def puts_off(self, step: Callable[[], object] = lambda: None) -> bool:
        """Whether the work must be recovered first. If so, `step` follows, even after a failure."""
        if self._stranded or not self.is_lost:
            return False
        self._check(step)
        return True

    def may_leave(self) -> bool:
        """Whether the work is in a file, or the user gives it up."""
        try:
            if self._project:
                self._project.keeper.secure()
        except KldError as error:
            return confirm(self._window, "Close the project", f"{error}\n\nClose it, and lose the work?")
        return True

    def _follow_edit(self) -> None:
        if self._project and self._project.keeper.lost:
            self._check()

    def _check(self, then: Callable[[], object] = lambda: None) -> None:
        """After a failure it rests until the next edit or backup, not to try a full disk without end."""
        project = self._project

        def checked(error: Exception | None) -> None:
            if project is not self._project:
                return
            self._stranded = error is not None
            if error:
                self.failed.emit(error)
            else:
                self._checks.start(CHECK_EVERY)
            self.tell()
            then()

        if project:
            self._checks.stop()
            self._workers.start(project.keeper.secure, checked, checked, on_dropped=checked)

    def _back_up(self) -> None:
        if self._project:
            self._backups.start(BACKUP_EVERY)
            self._checks.start(CHECK_EVERY)
            self._workers.start(partial(back_up, self._project), lambda _: None)
