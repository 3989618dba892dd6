"""The main window: menus, messages and progress around the start page or a project."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeySequence,
)
from PySide6.QtWidgets import QMainWindow, QMenu, QProgressBar, QStackedWidget

from kldgui.errors import MissingData
from kldgui.gui.dialogs.categories import CategoriesDialog
from kldgui.gui.dialogs.correction import CorrectionDialog
from kldgui.gui.dialogs.duplicates import DuplicatesDialog
from kldgui.gui.dialogs.help import HelpDialog
from kldgui.gui.dialogs.import_report import ImportReportDialog
from kldgui.gui.preferences import preferences
from kldgui.gui.shell.banner import Banner
from kldgui.gui.shell.brown import BrownExample
from kldgui.gui.shell.downloads import Downloads
from kldgui.gui.shell.files import Files
from kldgui.gui.shell.start_page import StartPage
from kldgui.gui.shell.workspace import PANELS, Workspace
from kldgui.gui.tasks.workers import Workers
from kldgui.gui.theme import THEMES, apply_theme
from kldgui.gui.views.figure import RIGHT, Figure
from kldgui.gui.views.table import Table
from kldgui.gui.views.widgets import Line, box, button, column, counted, no_mnemonic, open_dialog, row
from kldgui.pipeline.collection import parted_since_format_1
from kldgui.pipeline.triage.status import Tally
from kldgui.presenters import duplicates
from kldgui.project.file.store import Damaged
from kldgui.project.home import is_untitled, offer_nltk_folder
from kldgui.resources import resource

Keys = QKeySequence.StandardKey


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self._follow_system_theme()
        offer_nltk_folder()
        self.workers = Workers(self)
        self.files = Files(self, self.workers)
        self.workspace: Workspace | None = None
        self.commands: dict[str, QAction] = {}
        self._need_project: list[QAction] = []
        self.banner, self.start_page, self._pages = Banner(), StartPage(), QStackedWidget()
        self.file_banner = Banner()
        """News of the project's file, which no other message displaces."""
        self._downloads = Downloads(self.banner, self.workers)
        self._brown = BrownExample(self, self.files, self._downloads)
        self._pages.addWidget(self.start_page)
        self.setCentralWidget(box(column(self.file_banner, self.banner, self._pages)))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        self._add_status_bar()
        self._add_file_menu()
        self._add_other_menus()
        self.start_page.command_wanted.connect(self.run_command)
        self.start_page.open_wanted.connect(lambda path: self.files.open([path]))
        self.files.opened.connect(self._show_session)
        self.files.saved.connect(self._follow_save)
        self.files.safekeeping.noticed.connect(self._show_notice)
        self.files.safekeeping.failed.connect(self.show_failure)
        self.files.imported.connect(self._announce_import)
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
        self.statusBar().setFixedHeight(self.cancel.sizeHint().height() + 8)
        self.statusBar().addWidget(self.summary, 1)
        self.statusBar().addPermanentWidget(self._progress)
        self._progress.hide()

    def _command(
        self,
        menu: QMenu | None,
        name: str,
        text: str,
        act: Callable[[], object],
        keys: Keys | str = "",
        *,
        project: bool = True,
    ) -> None:
        action = self.commands[name] = QAction(text, self)
        action.setShortcuts(
            QKeySequence.keyBindings(keys) if isinstance(keys, Keys) else [QKeySequence(keys)]
        )
        action.triggered.connect(lambda: act())
        (menu or self).addAction(action)
        if project:
            self._need_project.append(action)

    def _add_file_menu(self) -> None:
        menu, files, add = self.menuBar().addMenu("&File"), self.files, self._command
        example = [resource("example.csv")]
        add(menu, "open", "&Open…", files.ask_to_open, Keys.Open, project=False)
        add(menu, "open_folder", "Open a &folder…", files.ask_to_open_folder, project=False)
        add(menu, "example", "Open the e&xample", partial(files.open, example), project=False)
        add(menu, "brown", "Open the &Brown example", self._brown.open, project=False)
        add(None, "lesson", "Lesson", partial(files.open, example, "Lesson"), project=False)
        menu.addSeparator()
        add(menu, "add", "&Add files…", files.ask_to_add, "Ctrl+Shift+O")
        add(menu, "paste", "&Paste a text…", files.paste, "Ctrl+Shift+V", project=False)
        add(menu, "imports", "F&iles and import report…", self._show_imports)
        add(menu, "duplicates", "Review &duplicates…", self._review_duplicates)
        menu.addSeparator()
        add(menu, "save", "&Save", files.save, Keys.Save)
        add(menu, "save_as", "Sa&ve as…", files.ask_to_save, "Ctrl+Shift+S")
        add(menu, "export", "&Export records…", files.ask_to_export, "Ctrl+E")
        add(
            menu,
            "export_selection",
            "Export the se&lection…",
            lambda: files.ask_to_export(self._selection()),
            "Ctrl+Shift+E",
        )
        menu.aboutToShow.connect(self._count_selection)
        add(menu, "export_table", "Export the &table…", partial(self._export, Table))
        add(menu, "export_figure", "Export the fi&gure…", partial(self._export, Figure))
        add(menu, "report", "Write the &report…", files.ask_to_report, "Ctrl+R")
        add(None, "full_report", "Write the report with clusters…", partial(files.ask_to_report, True))
        add(menu, "flow", "Save the PRIS&MA diagram…", files.ask_to_draw_flow)
        menu.addSeparator()
        add(menu, "close", "&Close the project", files.close, Keys.Close)
        add(menu, "quit", "&Quit", self.close, "Ctrl+Q", project=False)
        # The lesson on the whole screen is a window of its own.
        self.commands["quit"].setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)

    def _add_other_menus(self) -> None:
        add, edit, view = self._command, self.menuBar().addMenu("&Edit"), self.menuBar().addMenu("&View")
        add(edit, "undo", "&Undo", partial(self._walk_history, back=True), Keys.Undo)
        add(edit, "redo", "&Redo", partial(self._walk_history, back=False), Keys.Redo)
        edit.addSeparator()
        add(edit, "find", "&Find records", partial(self._show_panel, "Corpus"), Keys.Find)
        add(edit, "correct", "&Correct the record…", self._correct, "Ctrl+K")
        add(edit, "categories", "Ca&tegories…", self._show_categories)
        for number, kind in enumerate(PANELS, 1):
            add(view, kind.title, kind.title, partial(self._show_panel, kind.title), f"Ctrl+{number}")
        view.addSeparator()
        add(view, "larger", "&Larger type in the reader", partial(self._zoom, 1), Keys.ZoomIn)
        add(view, "smaller", "&Smaller type in the reader", partial(self._zoom, -1), Keys.ZoomOut)
        add(view, "usual_type", "&Usual type in the reader", partial(self._zoom, None), "Ctrl+0")
        view.addSeparator()
        themes = QActionGroup(self)
        for name, text in THEMES.items():
            add(view, name, text, partial(self._set_theme, name), project=False)
            themes.addAction(self.commands[name]).setCheckable(True)
            self.commands[name].setChecked(preferences().value("theme", "system") == name)
        add(
            self.menuBar().addMenu("&Help"),
            "help",
            "&Help and shortcuts",
            self._show_help,
            "F1",
            project=False,
        )

    def _selection(self) -> list[int]:
        return self.workspace.panel.selection.tolist() if self.workspace else []

    def _count_selection(self) -> None:
        count = len(self._selection())
        what = f"{count:,} se&lected record{'s' * (count > 1)}" if count else "the se&lection"
        self.commands["export_selection"].setText(f"Export {what}…")

    def _show_help(self) -> None:
        keys = {
            action.shortcut().toString(QKeySequence.SequenceFormat.NativeText): action.iconText().partition(
                ":"
            )[0]
            for action in self.commands.values()
            if not action.shortcut().isEmpty()
        }
        sections = {
            "Panels": {kind.title: kind.help for kind in PANELS},
            "Everywhere": keys,
            **{f"In {kind.title}": kind.shortcuts for kind in PANELS if kind.shortcuts},
        }
        dialog = HelpDialog(self, sections)
        dialog.finished.connect(dialog.deleteLater)
        dialog.show()

    def _show_session(self, panel: str) -> None:
        self.banner.hide()
        self.file_banner.hide()
        self.summary.setText("")
        self.statusBar().clearMessage()
        old, session = self.workspace, self.files.session
        self.workspace = Workspace(session) if session else None
        if old:
            preferences().setValue("splitter", old.splitter.saveState())
        if session and self.workspace:
            session.changed.connect(self._follow_project)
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
            if session.state.judgements:
                session.run(parted_since_format_1, self._announce_parted)
        self._pages.setCurrentWidget(self.workspace or self.start_page)
        if self.workspace:
            self.workspace.panel.setFocus()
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
        for action in self._need_project:
            action.setEnabled(project is not None)
        labels = (project.undo_label, project.redo_label) if project else ("", "")
        for name, text in zip(("undo", "redo"), labels, strict=True):
            self.commands[name].setEnabled(bool(text))
            self.commands[name].setText(f"&{name.capitalize()}{': ' * bool(text)}{no_mnemonic(text)}")
        untitled = " (untitled)" if project and project.path and is_untitled(project.path) else ""
        self.setWindowTitle(f"{self.files.name}{untitled} — kldgui" if project else "kldgui")

    def _walk_history(self, *, back: bool) -> None:
        if session := self.files.session:
            (session.undo if back else session.redo)()

    def _zoom(self, steps: int | None) -> None:
        if session := self.files.session:
            session.zoom(steps)

    def _show_panel(self, title: str) -> None:
        if self.workspace:
            self.workspace.show_panel(title)

    def _follow_system_theme(self) -> None:
        apply_theme(str(preferences().value("theme", "system")))

    def _set_theme(self, name: str) -> None:
        preferences().setValue("theme", name)
        apply_theme(name)

    def _export(self, kind: type[Table] | type[Figure]) -> None:
        """Export the view of this kind that has the focus, or else the largest on show."""
        assert self.workspace
        views = [view for view in self.workspace.panel.findChildren(kind) if view.isVisible()]
        if views:
            max(views, key=lambda view: (view.hasFocus(), view.width() * view.height())).ask_to_save()
        else:
            self.tell(f"This panel shows no {kind.__name__.lower()}.")

    def _announce_import(self) -> None:
        session = self.files.session
        assert session
        sources = list(session.state.sources.values())
        latest = [source for source in sources if source.round == sources[-1].round]
        problems = sum(len(source.problems) for source in latest)
        records = counted(sum(source.size for source in latest), "record")
        text = f"Read {records} from {counted(len(latest), 'file')}."
        self.banner.hide()
        if problems:
            text += f" {counted(problems, 'entry', 'entries')} had a problem."
            self.banner.show_message(text, "news", ("Show the report", self._show_imports))
        if len(sources) > 1 or session.state.judgements:
            self.tell(text)
        session.run(duplicates.counts, lambda found: self._announce_counts(text, *found, len(sources) > 1))

    def _announce_counts(self, text: str, counts: Tally, possible: int, merged: bool) -> None:
        if counts.conflicts:
            self.banner.show_message(
                f"{text} Verdicts on copies of one record differ: {counted(counts.conflicts, 'conflict')}.",
                "news",
                ("Settle in Triage", partial(self._show_panel, "Triage")),
            )
        elif (possible or (merged and counts.duplicates)) and self.banner.isHidden():
            text += f" The project has {counted(counts.duplicates, 'duplicate')}"
            text += (
                f" and {counted(possible, 'possible duplicate')} to check."
                if possible
                else ". Copies count once."
            )
            self.banner.show_message(text, "news", ("Review duplicates", self._review_duplicates))

    def _announce_parted(self, records: list[int]) -> None:
        if records and (session := self.files.session):
            self.banner.show_message(
                f"{counted(len(records), 'record needs', 'records need')} another look. kldgui 0.1 "
                "copied a decision from what it took for a duplicate, "
                "which now counts as another work. Triage asks again.",
                "news",
                ("List them", partial(session.list_records, records)),
            )

    def _correct(self) -> None:
        if (session := self.files.session) and session.current >= 0:
            open_dialog(CorrectionDialog(self, session, session.current))
        else:
            self.tell("Select the record that is to be corrected.")

    def _show_categories(self) -> None:
        if self.files.session:
            open_dialog(CategoriesDialog(self, self.files.session))

    def _show_imports(self) -> None:
        if self.files.session:
            open_dialog(ImportReportDialog(self, self.files.session))

    def _review_duplicates(self) -> None:
        if self.files.session:
            open_dialog(DuplicatesDialog(self, self.files.session))

    def _show_progress(self, activity: str, done: float) -> None:
        self._progress.setVisible(bool(activity))
        self.activity.setText(activity)
        self._bar.setValue(round(1000 * done))
