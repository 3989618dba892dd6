"""Opening, adding, saving and exporting, on workers. A failure leaves what is open as it was."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from kldgui.errors import KldError
from kldgui.formats.columns import AmbiguousColumns
from kldgui.formats.reading import Imported
from kldgui.gui.dialogs.columns import ColumnsDialog
from kldgui.gui.dialogs.export import FORMATS, ExportDialog
from kldgui.gui.dialogs.paste import PasteDialog
from kldgui.gui.file_dialogs import OutputCheck, ask_for_files, ask_for_folder, ask_where_to_save, confirm
from kldgui.gui.preferences import remember_project
from kldgui.gui.shell.safekeeping import Safekeeping
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.tasks.workers import Job, Workers
from kldgui.gui.views.widgets import open_dialog
from kldgui.pipeline.analysis import Analysis
from kldgui.presenters.exporting import Wanted, write_export
from kldgui.presenters.report.flow import ENDINGS, write_flow
from kldgui.presenters.report.page import write_report
from kldgui.progress import Progress
from kldgui.project.edits import Edit
from kldgui.project.file.home import is_untitled
from kldgui.project.file.inputs import is_input, same_file
from kldgui.project.file.opening import (
    Columns,
    back_up,
    open_project,
    pasted,
    put_away,
    read_files,
    start_untitled,
    with_decisions,
)
from kldgui.project.file.store import SUFFIX, is_project
from kldgui.project.project import Project
from kldgui.wording import counted

Reading = Callable[[Progress], Sequence[Imported]]
OnFailed = Callable[[Exception], None]


class Files(QObject):
    """Holds the open session."""

    opened = Signal(str)
    """`session` is another one, or None. The text names the panel to show; without one, the user resumes."""
    saved = Signal()
    imported = Signal()
    told = Signal(str)
    failed = Signal(Exception)

    def __init__(self, window: QWidget, workers: Workers) -> None:
        super().__init__(window)
        self.session: Session | None = None
        self._window, self._workers = window, workers
        self._opening: Job | None = None
        self._stop_saving = threading.Event()
        self._quitting = False
        self.safekeeping = Safekeeping(window, workers)
        OutputCheck(window, self._may_write)
        workers.cancelled.connect(self._cancel_saving)

    def open(self, paths: Sequence[Path], panel: str = "Clusters", columns: Columns | None = None) -> None:
        """A project file, or other files as a new project. Files after a project are added to it."""
        first, rest = paths[0], paths[1:]
        if not is_project(first):
            self.start(
                lambda progress: read_files(paths, columns or {}, progress),
                panel,
                partial(self._ask_for_columns, columns or {}, partial(self.open, paths, panel)),
            )
        elif self._is_open(first):
            self.add(rest)
        else:
            self._open(lambda progress: open_project(first, progress), "", lambda: self.add(rest))

    def start(self, read: Reading, panel: str, on_failed: OnFailed | None = None) -> None:
        """Make what `read` gives a new project."""
        self._open(
            lambda progress: start_untitled(read(progress), progress), panel, self.imported.emit, on_failed
        )

    def add(self, paths: Sequence[Path], columns: Columns | None = None) -> None:
        if paths and self.session:
            self._add(
                self.session,
                lambda progress: read_files(paths, columns or {}, progress),
                partial(self._ask_for_columns, columns or {}, partial(self.add, paths)),
            )
        elif paths:
            self.open(paths, columns=columns)

    def drop(self, paths: Sequence[Path]) -> None:
        """Dropped files join the open project, unless they are a project themselves."""
        if is_project(paths[0]):
            self.open(paths)
        else:
            self.add(paths)

    def paste(self) -> None:
        dialog = PasteDialog(self._window)
        if dialog.exec():
            self.add_text(dialog.heading.text(), dialog.text.toPlainText())
        dialog.deleteLater()

    def add_text(self, title: str, text: str) -> None:
        if self.session:
            self._add(self.session, lambda _: [pasted(title, text)])
        else:
            self.start(lambda _: [pasted(title, text)], "Corpus")

    def close(self) -> None:
        self._cancel_opening()
        if not self.safekeeping.puts_off(self.close) and self.safekeeping.may_leave():
            self._replace(None, "")

    def may_quit(self) -> bool:
        """Not if there is news of the file to read first. From a yes on, a Save As runs to its end."""
        keeping = self.safekeeping
        self._quitting = not keeping.puts_off() and keeping.may_leave() and not keeping.tell()
        return self._quitting

    def quit(self) -> None:
        """Close the project once the workers have stopped."""
        session = self.session
        self._replace(None, "")
        if session:
            with suppress(KldError):
                back_up(session.project)

    def ask_to_open(self) -> None:
        if paths := ask_for_files(self._window, "Open records or a project"):
            self.open(paths)

    def ask_to_open_folder(self) -> None:
        if path := ask_for_folder(self._window, "Open a folder of text files"):
            self.open([path])

    def ask_to_add(self) -> None:
        self.add(ask_for_files(self._window, "Add records to this project"))

    def save(self) -> None:
        path = self.session.project.path if self.session else None
        if path and not is_untitled(path) and not self.safekeeping.is_lost:
            self.told.emit(f"Every change is in {path.name} already: it is saved as you work.")
        else:
            self.ask_to_save()

    def ask_to_save(self) -> None:
        if self.safekeeping.puts_off(self.ask_to_save):
            return
        if path := ask_where_to_save(self._window, "Save the project", self.name, {SUFFIX: "kldgui project"}):
            named = _as_project(path)
            # The dialog has asked only about the name that was typed.
            if named == path or not named.exists() or confirm(self._window, "Save", f"Replace {named.name}?"):
                self.save_as(named)

    def save_as(self, path: Path) -> None:
        assert self.session
        project, path, stop = self.session.project, _as_project(path), self._stop_saving

        def save(progress: Progress) -> bool:
            project.save_as(path, replace(progress, stop=stop))
            return same_file(path, project.path)

        def finish(saved: bool) -> None:
            if saved:
                remember_project(path)
                self.saved.emit()
                self.safekeeping.back_up_soon()
                still_open = self.session and self.session.project is project
                later = " From now on each change goes there at once." if still_open else ""
                self.told.emit(f"Saved as {path.name}.{later}")
            self.safekeeping.tell()

        self._workers.start(save, finish, on_dropped=finish)

    def ask_to_export(self, chosen: Sequence[int] | None = None, having: str = "") -> None:
        """These records, or else all. `having` is keywords or subjects, to tick them in any format."""
        assert self.session
        if chosen == []:
            self.failed.emit(
                KldError(
                    "No records are selected on this panel. Select some in a list, or a branch in Clusters."
                )
            )
            return
        dialog = ExportDialog(self._window, self.session, chosen, having)
        accepted, wanted, kinds = dialog.exec(), dialog.wanted, {dialog.ending: FORMATS[dialog.ending]}
        dialog.deleteLater()
        if accepted and (path := ask_where_to_save(self._window, "Export", f"{self.name} export", kinds)):
            self.export(path, wanted)

    def export(self, path: Path, wanted: Wanted | None = None) -> None:
        def write(analysis: Analysis) -> str:
            count = write_export(analysis, path, wanted or Wanted())
            return f"Exported {counted(count, 'record')} to {path.name}."

        assert self.session
        self.session.run(write, self.told.emit)

    def ask_to_report(self, with_clusters: bool = False) -> None:
        kinds = {".html": "Web page"}
        if path := ask_where_to_save(self._window, "Write the report", f"{self.name} report", kinds):
            self.report(path, partial(write_report, with_clusters=with_clusters))

    def ask_to_draw_flow(self) -> None:
        if path := ask_where_to_save(self._window, "Save the flow diagram", f"{self.name} PRISMA", ENDINGS):
            self.report(path, write_flow)

    def report(self, path: Path, write: Callable[[Analysis, Path], None] = write_report) -> None:
        assert self.session
        self.session.run(
            lambda analysis: write(analysis, path), lambda _: self.told.emit(f"Wrote {path.name}.")
        )

    @property
    def name(self) -> str:
        return self.session.project.path.stem if self.session and self.session.project.path else ""

    def _is_open(self, path: Path) -> bool:
        """Whether it is the open project. If that was replaced, the other version can be opened."""
        is_same = self.session is not None and same_file(path, self.session.project.path)
        return is_same and not self.safekeeping.is_lost

    def _may_write(self, path: Path, kinds: dict[str, str]) -> bool:
        """An export never replaces a project, and an input only if the user insists."""
        if SUFFIX in kinds or not self.session or not path.exists():
            return True
        if is_project(path) or same_file(path, self.session.project.path):
            self.failed.emit(KldError(f"{path.name} is a project. Export under another name."))
            return False
        return not is_input(self.session.state, path) or confirm(
            self._window,
            "Replace an input file",
            f"{path.name} is one of the files that this project's records came from. Replace it for good?",
        )

    def _cancel_saving(self) -> None:
        if not self._quitting:
            self._stop_saving.set()
            self._stop_saving = threading.Event()

    def _ask_for_columns(self, known: Columns, retry: Callable[[Columns], None], error: Exception) -> None:
        """Reading failed. If a table's columns are the cause, let the user map them and read again."""
        if isinstance(error, AmbiguousColumns):
            dialog, path = ColumnsDialog(self._window, error, self._workers), error.path
            dialog.accepted.connect(lambda: retry({**known, path: dialog.columns}))
            open_dialog(dialog)
        elif isinstance(error, KldError):
            self.failed.emit(error)

    def _cancel_opening(self) -> None:
        if self._opening:
            self._opening.cancel()

    def _open(
        self,
        work: Callable[[Progress], Project],
        panel: str,
        then: Callable[[], Any],
        on_failed: OnFailed | None = None,
    ) -> None:
        def show(project: Project) -> None:
            if not self.safekeeping.may_leave():
                put_away(project)
                return
            if project.path and not is_untitled(project.path):
                remember_project(project.path)
            self._replace(Session(project, self._workers), panel)
            then()

        self._cancel_opening()
        if not self.safekeeping.puts_off(partial(self._open, work, panel, then, on_failed)):
            self._opening = self._workers.start(work, show, on_failed, on_dropped=put_away)

    def _replace(self, session: Session | None, panel: str) -> None:
        old, self.session = self.session, session
        if old:
            old.close()
            # The user has agreed to leave work that cannot be stored.
            with suppress(KldError):
                put_away(old.project)
        self.opened.emit(panel)
        self.safekeeping.follow(session)

    def _add(self, session: Session, read: Reading, on_failed: OnFailed | None = None) -> None:
        def prepare(analysis: Analysis) -> tuple[Edit, Sequence[Imported]]:
            files = read(analysis.progress)
            return session.project.prepare(files, analysis.progress), files

        def complete(analysis: Analysis, edit: Edit, files: Sequence[Imported]) -> tuple[Edit, str]:
            return with_decisions(analysis.snapshot, edit, files, analysis.progress), ""

        def show(count: int) -> None:
            session.read(len(session.state.records) - count)
            self.imported.emit()

        def add(made: tuple[Edit, Sequence[Imported]]) -> None:
            count = sum(len(file.records) for file in made[1])
            make_and_store(session, complete, *made, then=lambda _: show(count))

        session.run(prepare, add, on_failed)


def _as_project(path: Path) -> Path:
    return path if is_project(path) else path.with_name(path.name + SUFFIX)
