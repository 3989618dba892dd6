"""The open project as the panels share it: its state, the selection and the record being read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from kldgui.engine.numeric.arrays import Ints
from kldgui.errors import KldError
from kldgui.gui.preferences import change_zoom
from kldgui.gui.tasks.workers import Job, Workers
from kldgui.pipeline.analysis import Analysis, Cache, Reads
from kldgui.presenters.reading import Mark
from kldgui.progress import Progress
from kldgui.project import edits
from kldgui.project.project import Project
from kldgui.project.settings import with_implied
from kldgui.project.state import State

T = TypeVar("T")


class Session(QObject):
    """Lives as long as its project is open. Records are named by their place in `state.records`."""

    changed = Signal()
    selection_changed = Signal()
    current_changed = Signal()
    marks_changed = Signal()
    sought_changed = Signal(str)
    zoom_changed = Signal()
    published = Signal(object)
    """An unfinished result, such as a growing tree."""
    told = Signal(str)
    announced = Signal(str)
    """News that stays until it is dismissed."""
    failed = Signal(Exception)
    panel_wanted = Signal(str)
    listing_wanted = Signal()
    export_wanted = Signal(object)
    """Some records."""
    nearness_wanted = Signal()
    download_wanted = Signal(str)
    """The name of a package of language data that is missing."""
    downloaded = Signal()
    command_wanted = Signal(str)
    """The name of one of the window's menu commands."""
    undoing = Signal()
    """What is still being typed is stored now, and so is what is undone."""
    closed = Signal()
    _published = Signal(object, Reads)

    def __init__(self, project: Project, workers: Workers, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = project
        self.workers = workers
        self.state: State = project.state
        self.selection: Ints = np.empty(0, np.int64)
        """The selected records, in rising order."""
        self.current = -1
        """The record in the reader."""
        self.marks: Sequence[Mark] = ()
        """What the panel on show highlights in it."""
        self.resumed = -1
        """The record at which the user left Triage last time, until Triage has returned to it."""
        self.triage_mode = "", ""
        """Triage's job and order, once there are any."""
        self.sought = ""
        """The query in the search box on show."""
        self.is_closed = False
        self._cache = Cache()
        self._previewed: dict[str, Any] = {}
        self._preview_timer = QTimer(self, singleShot=True, interval=120)
        self._preview_timer.timeout.connect(self._show_preview)
        self._published.connect(self._publish)

    def apply(self, edit: edits.Edit) -> bool:
        """Store an edit and follow it. If it cannot be stored, say why and return False."""
        return self._edit(lambda: self.project.apply(edit))

    def undo(self) -> None:
        self.undoing.emit()
        self._walk_history(self.project.undo, "Undone", self.project.undo_label)

    def redo(self) -> None:
        self._walk_history(self.project.redo, "Redone", self.project.redo_label)

    def set(self, **values: Any) -> None:
        """Change settings, as one step of undo."""
        stored = self.project.state.settings
        if any(getattr(stored, name) != value for name, value in with_implied(values).items()):
            self._edit(lambda: self.project.apply(edits.set_settings(self.project.state, **values)))
        else:
            self._follow()

    def preview(self, **values: Any) -> None:
        """Let everything follow settings that are still being dragged, once they rest. End with `set`."""
        self._previewed = with_implied(values)
        self._preview_timer.start()

    def select(self, records: Any) -> None:
        self.selection = np.unique(np.asarray(records, np.int64))
        self.selection_changed.emit()

    def list_records(self, records: Any) -> None:
        """Select records, and go to the table of just them."""
        self.select(records)
        if len(records):
            self.read(records[0])
        self.panel_wanted.emit("Corpus")
        self.listing_wanted.emit()

    def read(self, record: int) -> None:
        """Show a record in the reader."""
        record = int(record) if record < len(self.state.records) else -1
        if record != self.current:
            self.current, self.marks, self.resumed = record, (), -1
            self.current_changed.emit()

    def mark(self, record: int, marks: Sequence[Mark]) -> None:
        """Highlight parts of a record's `reading_text`, if the reader still shows it."""
        if record == self.current:
            self.marks = marks
            self.marks_changed.emit()

    def seek(self, query: str) -> None:
        self.sought = query
        # A search box is also hidden as it is deleted, after its session.
        if not self.is_closed:
            self.sought_changed.emit(query)

    def zoom(self, steps: int | None) -> None:
        """Make the reader's type larger or smaller, or with None as it was at first."""
        change_zoom(steps)
        self.zoom_changed.emit()

    def run(
        self,
        work: Callable[[Analysis], T],
        on_done: Callable[[T], object],
        on_failed: Callable[[Exception], None] | None = None,
        reads: Reads | None = None,
    ) -> Job:
        """Do something once, on a worker, with the state as it is now."""
        state, cache, seen = self.state, self._cache, Reads() if reads is None else reads

        def analyse(progress: Progress) -> T:
            return work(
                Analysis(state, cache, progress, lambda value: self._published.emit(value, seen), seen)
            )

        def while_open(callback: Callable[[Any], object]) -> Callable[[Any], object]:
            return lambda value: None if self.is_closed else callback(value)

        return self.workers.start(analyse, while_open(on_done), on_failed and while_open(on_failed))

    def close(self) -> None:
        self.is_closed = True
        self._preview_timer.stop()
        self.closed.emit()
        # The results go at once. The panels and the project are cycles, which need a collection.
        self._cache = Cache()
        self.destroyed.connect(self.workers.collect_soon)

    def _walk_history(self, step: Callable[[], None], done: str, label: str) -> None:
        if label and self._edit(step):
            self.told.emit(f"{done}: {label}")

    def _edit(self, edit: Callable[[], None]) -> bool:
        try:
            edit()
        except KldError as error:
            self.failed.emit(error)
            return False
        finally:
            self._follow()
        return True

    def _follow(self) -> None:
        self._preview_timer.stop()
        before, self.state = self.state, self.project.state
        count = len(self.state.records)
        if self.current >= count or (
            self.current in self.state.removed and self.current not in before.removed
        ):
            self.read(-1)
        if before.removed is not self.state.removed:
            self.select(np.setdiff1d(self.selection, list(self.state.removed)))
        if len(self.selection) and self.selection[-1] >= count:
            self.select(self.selection[self.selection < count])
        self.changed.emit()

    def _show_preview(self) -> None:
        self.state = replace(self.project.state, options={**self.project.state.options, **self._previewed})
        self.changed.emit()

    def _publish(self, value: Any, reads: Reads) -> None:
        if not self.is_closed and reads.hold_for(self.state):
            self.published.emit(value)
