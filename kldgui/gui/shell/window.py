"""The main window: messages and progress around the start page or a project."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
)
from PySide6.QtWidgets import QMainWindow, QProgressBar, QStackedWidget

from kldgui.errors import MissingData
from kldgui.gui.preferences import preferences
from kldgui.gui.shell.announcements import Announcements
from kldgui.gui.shell.banner import Banner
from kldgui.gui.shell.brown import BrownExample
from kldgui.gui.shell.downloads import Downloads
from kldgui.gui.shell.files import Files
from kldgui.gui.shell.menus import Menus
from kldgui.gui.shell.start_page import StartPage
from kldgui.gui.shell.workspace import Workspace
from kldgui.gui.tasks.workers import Workers
from kldgui.gui.theme import apply_theme
from kldgui.gui.views.figure import RIGHT
from kldgui.gui.views.widgets import Line, box, button, column, row
from kldgui.project.file.home import is_untitled, offer_nltk_folder
from kldgui.project.file.store import Damaged


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self._follow_system_theme()
        offer_nltk_folder()
        self.workers = Workers(self)
        self.files = Files(self, self.workers)
        self.workspace: Workspace | None = None
        self.banner, self.start_page, self._pages = Banner(), StartPage(), QStackedWidget()
        self.file_banner = Banner()
        """News of the project's file, which no other message displaces."""
        self._downloads = Downloads(self.banner, self.workers)
        self._menus = Menus(self, self.files, BrownExample(self, self.files, self._downloads))
        self.commands = self._menus.commands
        self._announcements = Announcements(self.banner, self.files, self.commands)
        self._pages.addWidget(self.start_page)
        self.setCentralWidget(box(column(self.file_banner, self.banner, self._pages, spacing=0)))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        self._add_status_bar()
        self._menus.told.connect(self.tell)
        self.start_page.command_wanted.connect(self.run_command)
        self.start_page.open_wanted.connect(lambda path: self.files.open([path]))
        self.files.opened.connect(self._show_session)
        self.files.saved.connect(self._follow_save)
        self.files.safekeeping.noticed.connect(self._show_notice)
        self.files.safekeeping.failed.connect(self.show_failure)
        self.files.imported.connect(self._announcements.announce_import)
        self.files.told.connect(self.tell)
        self.files.failed.connect(self.show_failure)
        self.workers.failed.connect(self.show_failure)
        self.workers.progressed.connect(self._show_progress)
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1366, 860)) - QSize(0, 30))
        if isinstance(geometry := preferences().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._follow_project()

    def run_command(self, name: str) -> None:
        self.commands[name].trigger()

    def tell(self, text: str) -> None:
        self.statusBar().showMessage(" ".join(text[:400].split()), 7000)

    def show_failure(self, error: Exception) -> None:
        if isinstance(error, MissingData):
            self._downloads.offer(error.package)
        elif isinstance(error, Damaged) and error.backup:
            offer = "Open the backup", partial(self.files.open, [error.backup])
            self.banner.show_message(str(error), "problem", offer)
        else:
            self.banner.show_message(str(error), "problem")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]:
            self.files.drop(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_quit():
            event.ignore()
            return
        preferences().setValue("geometry", self.saveGeometry())
        # The threads take a moment to stop, which nobody needs to watch.
        self.hide()
        self.workers.close()
        self.files.quit()

    def _add_status_bar(self) -> None:
        self.summary, self.activity = Line(), Line(role="faint")
        self.activity.setAlignment(RIGHT)
        self.activity.setFixedWidth(self.fontMetrics().averageCharWidth() * 60)
        self._bar = QProgressBar(textVisible=False, maximum=1000)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(140)
        self.cancel = button("Cancel", self.workers.cancel_all, "Stop what is being computed", "link")
        self.cancel.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._progress = box(row(self.activity, self._bar, self.cancel))
        self.summary.setContentsMargins(8, 0, 0, 0)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setFixedHeight(self.cancel.sizeHint().height() + 6)
        self.statusBar().addWidget(self.summary, 1)
        self.statusBar().addPermanentWidget(self._progress)
        self._progress.hide()

    def _show_session(self, panel: str) -> None:
        self.banner.hide()
        self.file_banner.hide()
        self.summary.setText("")
        self.statusBar().clearMessage()
        old, session = self.workspace, self.files.session
        self.workspace = self._menus.workspace = Workspace(session, self.commands) if session else None
        if old:
            preferences().setValue("splitter", old.splitter.saveState())
        if session and self.workspace:
            session.changed.connect(self._follow_project)
            session.changed.connect(self._announcements.follow_change)
            session.failed.connect(self.show_failure)
            session.told.connect(self.tell)
            session.announced.connect(lambda text: self.banner.show_message(text, "news"))
            session.export_wanted.connect(lambda records: self.files.ask_to_export(records.tolist()))
            session.download_wanted.connect(self._downloads.start)
            self._downloads.arrived.connect(session.downloaded)
            session.command_wanted.connect(self.run_command)
            self.workspace.summarised.connect(self.summary.setText)
            if isinstance(sizes := preferences().value("splitter"), QByteArray):
                self.workspace.splitter.restoreState(sizes)
            self._pages.addWidget(self.workspace)
            self.workspace.start(panel)
            self._announcements.announce_migration()
        self._pages.setCurrentWidget(self.workspace or self.start_page)
        (self.workspace.panel if self.workspace else self.start_page).setFocus()
        if old:
            self._pages.removeWidget(old)
            old.deleteLater()
        self._follow_project()

    def _show_notice(self, text: str, role: str, save: bool) -> None:
        self.file_banner.show_message(text, role, ("Save as…", self.files.ask_to_save) if save else None)
        self._follow_project()

    def _follow_save(self) -> None:
        self.file_banner.hide()
        if not self.workspace:
            self.start_page.refresh()
        self._follow_project()

    def _follow_project(self) -> None:
        project = self.files.session.project if self.files.session else None
        self._menus.follow_project()
        untitled = " (untitled)" if project and project.path and is_untitled(project.path) else ""
        self.setWindowTitle(f"{self.files.name}{untitled} — kldgui" if project else "kldgui")

    def _follow_system_theme(self) -> None:
        apply_theme(str(preferences().value("theme", "system")))

    def _show_progress(self, activity: str, done: float) -> None:
        self._progress.setVisible(bool(activity))
        self.activity.setText(activity)
        self._bar.setValue(round(1000 * done))
