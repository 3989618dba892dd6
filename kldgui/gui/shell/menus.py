"""The window's commands, with their menus and keys."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QKeySequence,
)
from PySide6.QtWidgets import QMainWindow, QMenu

from kldgui.gui.dialogs.categories import CategoriesDialog
from kldgui.gui.dialogs.correction import CorrectionDialog
from kldgui.gui.dialogs.duplicates import DuplicatesDialog
from kldgui.gui.dialogs.help import HelpDialog
from kldgui.gui.dialogs.import_report import ImportReportDialog
from kldgui.gui.preferences import preferences
from kldgui.gui.shell.brown import BrownExample
from kldgui.gui.shell.files import Files
from kldgui.gui.shell.workspace import PANELS, Workspace
from kldgui.gui.theme import THEMES, apply_theme
from kldgui.gui.views.figure import Figure
from kldgui.gui.views.table import Table
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import no_mnemonic, open_dialog
from kldgui.resources import resource

Keys = QKeySequence.StandardKey


class Menus(QObject):
    told = Signal(str)

    def __init__(self, window: QMainWindow, files: Files, brown: BrownExample) -> None:
        super().__init__(window)
        self._window, self._files, self._brown = window, files, brown
        self.workspace: Workspace | None = None
        self.commands: dict[str, QAction] = {}
        self._need_project: list[QAction] = []
        self._add_file_menu()
        self._add_other_menus()

    def follow_project(self) -> None:
        project = self._files.session.project if self._files.session else None
        for action in self._need_project:
            action.setEnabled(project is not None)
        if not project:
            self.commands["reader"].setEnabled(False)
        labels = (project.undo_label, project.redo_label) if project else ("", "")
        for name, text in zip(("undo", "redo"), labels, strict=True):
            self.commands[name].setEnabled(bool(text))
            self.commands[name].setText(f"&{name.capitalize()}{': ' * bool(text)}{no_mnemonic(text)}")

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
        (menu or self._window).addAction(action)
        if project:
            self._need_project.append(action)

    def _add_file_menu(self) -> None:
        menu, files, add = self._window.menuBar().addMenu("&File"), self._files, self._command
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
        for found in ("keywords", "subjects"):
            add(None, f"export_{found}", f"Export with {found}…", partial(files.ask_to_export, None, found))
        menu.aboutToShow.connect(self._count_selection)
        add(menu, "export_table", "Export the &table…", partial(self._export, Table))
        add(menu, "export_figure", "Export the fi&gure…", partial(self._export, Figure))
        add(menu, "report", "Write the &report…", files.ask_to_report, "Ctrl+R")
        add(None, "full_report", "Write the report with clusters…", partial(files.ask_to_report, True))
        add(menu, "flow", "Save the PRIS&MA diagram…", files.ask_to_draw_flow)
        menu.addSeparator()
        add(menu, "close", "&Close the project", files.close, Keys.Close)
        add(menu, "quit", "&Quit", self._window.close, "Ctrl+Q", project=False)
        # The lesson on the whole screen is a window of its own.
        self.commands["quit"].setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)

    def _add_other_menus(self) -> None:
        add, edit, view = (
            self._command,
            self._window.menuBar().addMenu("&Edit"),
            self._window.menuBar().addMenu("&View"),
        )
        add(edit, "undo", "&Undo", partial(self._walk_history, back=True), Keys.Undo)
        add(edit, "redo", "&Redo", partial(self._walk_history, back=False), Keys.Redo)
        edit.addSeparator()
        add(edit, "find", "&Find records", partial(self._show_panel, "Corpus"), Keys.Find)
        add(edit, "correct", "&Correct the record…", self._correct, "Ctrl+K")
        add(edit, "categories", "Ca&tegories…", self._show_categories)
        for number, kind in enumerate(PANELS, 1):
            add(view, kind.title, kind.title, partial(self._show_panel, kind.title), f"Ctrl+{number}")
        view.addSeparator()
        add(view, "reader", "Show the &reader", self._fold_reader, "F9", project=False)
        self.commands["reader"].setCheckable(True)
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
            self._window.menuBar().addMenu("&Help"),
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
        dialog = HelpDialog(self._window, sections)
        dialog.finished.connect(dialog.deleteLater)
        dialog.show()

    def _walk_history(self, *, back: bool) -> None:
        if session := self._files.session:
            (session.undo if back else session.redo)()

    def _fold_reader(self) -> None:
        if self.workspace:
            self.workspace.keep_reader(shown=self.commands["reader"].isChecked())

    def _zoom(self, steps: int | None) -> None:
        if session := self._files.session:
            session.zoom(steps)

    def _show_panel(self, title: str) -> None:
        if self.workspace:
            self.workspace.show_panel(title)

    def _set_theme(self, name: str) -> None:
        preferences().setValue("theme", name)
        apply_theme(name)

    def _export(self, kind: type[Table] | type[Figure]) -> None:
        """Export the view of this kind that has the focus, or else the largest on show."""
        assert self.workspace
        panel = self.workspace.panel
        views = [
            view
            for view in panel.findChildren(kind)
            if view.isVisible() and not any(veil.hides(view) for veil in panel.findChildren(Veil))
        ]
        if views:
            max(views, key=lambda view: (view.hasFocus(), view.width() * view.height())).ask_to_save()
        else:
            self.told.emit(f"This panel shows no {kind.__name__.lower()}.")

    def _correct(self) -> None:
        if (session := self._files.session) and session.current >= 0:
            open_dialog(CorrectionDialog(self._window, session, session.current))
        else:
            self.told.emit("Select the record that is to be corrected.")

    def _show_categories(self) -> None:
        if self._files.session:
            open_dialog(CategoriesDialog(self._window, self._files.session))

    def _show_imports(self) -> None:
        if self._files.session:
            open_dialog(ImportReportDialog(self._window, self._files.session))

    def _review_duplicates(self) -> None:
        if self._files.session:
            open_dialog(DuplicatesDialog(self._window, self._files.session))
