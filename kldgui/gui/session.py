"""The open project as the panels share it: its state, one selection, and questions that stay answered."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar

import numpy as np
from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from kldgui.engine.arrays import Ints
from kldgui.errors import Cancelled, KldError, MissingData
from kldgui.gui.workers import Job, Workers
from kldgui.progress import Progress
from kldgui.project import edits
from kldgui.project.analysis import Analysis, Cache, Reads, holds
from kldgui.project.project import Project
from kldgui.project.reading import Mark
from kldgui.project.settings import with_implied
from kldgui.project.state import State

T = TypeVar("T")


class Session(QObject):
    """Lives as long as its project is open. Records are named by their place in `state.records`."""

    changed = Signal()
    selection_changed = Signal()
    current_changed = Signal()
    marks_changed = Signal()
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
        self._walk_history(self.project.undo, "Undone", self.project.undo_label)

    def redo(self) -> None:
        self._walk_history(self.project.redo, "Redone", self.project.redo_label)

    def set(self, **values: Any) -> None:
        """Change settings, as one step of undo."""
        stored = self.project.state.settings
        if any(getattr(stored, name) != value for name, value in with_implied(values).items()):
            self.apply(edits.set_settings(**values))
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
            self.current, self.marks = record, ()
            self.current_changed.emit()

    def mark(self, record: int, marks: Sequence[Mark]) -> None:
        """Highlight parts of a record's `reading_text`, if the reader still shows it."""
        if record == self.current:
            self.marks = marks
            self.marks_changed.emit()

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
        self.state = self.project.state
        count = len(self.state.records)
        if self.current >= count:
            self.read(-1)
        if len(self.selection) and self.selection[-1] >= count:
            self.select(self.selection[self.selection < count])
        self.changed.emit()

    def _show_preview(self) -> None:
        self.state = replace(self.project.state, options={**self.project.state.options, **self._previewed})
        self.changed.emit()

    def _publish(self, value: Any, reads: Reads) -> None:
        if not self.is_closed and reads.hold_for(self.state):
            self.published.emit(value)


class _CurrentReads(Reads):
    """Ends the work as soon as it reads what has changed since it began, before it computes with that."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def add(self, seen: Mapping[str, Any]) -> None:
        super().add(seen)
        if not holds(seen, self._session.state):
            raise Cancelled


class Query(QObject, Generic[T]):
    """A function of the analysis whose answer is kept up to date while its widget is on show.

    The newest request wins. A change of state asks again only if the function read what changed, so an
    answer that reaches `on_answer` always holds for the present state.
    """

    status_changed = Signal()

    def __init__(
        self, session: Session, widget: QWidget, function: Callable[..., T], on_answer: Callable[[T], None]
    ) -> None:
        super().__init__(widget)
        self.answer: T | None = None
        self.error: Exception | None = None
        self.cancelled = False
        self._session, self._widget, self._function, self._on_answer = session, widget, function, on_answer
        self._arguments: tuple[Any, ...] | None = None
        self._reads: Reads | None = None
        self._job: Job | None = None
        session.changed.connect(self.refresh)
        session.downloaded.connect(self._ask_again)
        session.closed.connect(self.forget)
        session.workers.cancelled.connect(self._note_cancelled)
        widget.installEventFilter(self)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def download_missing(self) -> None:
        """Have the language data fetched for lack of which it failed."""
        if isinstance(self.error, MissingData):
            self._session.download_wanted.emit(self.error.package)

    def ask(self, *arguments: Any) -> None:
        """From now on, answer `function(analysis, *arguments)`."""
        self._arguments, self._reads = arguments, None
        self.refresh()

    def forget(self) -> None:
        """Stop answering until the next `ask`."""
        self._arguments = self.answer = None
        self._drop()
        self.status_changed.emit()

    def refresh(self) -> None:
        """Ask again, unless the answer (or the work towards it) still holds."""
        if self._arguments is None or self._session.is_closed:
            return
        if self._reads is not None and self._reads.hold_for(self._session.state):
            return
        self._drop()
        if self._widget.isVisible():
            function, arguments, self._reads = self._function, self._arguments, _CurrentReads(self._session)
            self._job = self._session.run(
                lambda analysis: function(analysis, *arguments), self._answered, self._failed, self._reads
            )
        self.status_changed.emit()

    def resume(self) -> None:
        """Take up again this query, and every other that was cancelled with it."""
        self._session.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == _SHOW:
            self.refresh()
        return False

    def _ask_again(self) -> None:
        """Even an answer may be the poorer for data that was missing."""
        self._reads = None
        self.refresh()

    def _drop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = self._reads = self.error = None
        self.cancelled = False

    def _answered(self, answer: T) -> None:
        if self._settle():
            self.answer = answer
            self._on_answer(answer)
            self.status_changed.emit()

    def _failed(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self._reads = None
        if self._settle():
            self.answer, self.error = None, error
            self.status_changed.emit()

    def _settle(self) -> bool:
        """Whether the work that just ended is still wanted. It may have read something after that changed."""
        self._job = None
        if self._reads is not None and self._reads.hold_for(self._session.state):
            return True
        self.refresh()
        return False

    def _note_cancelled(self) -> None:
        if self._job:
            self._drop()
            self.cancelled = True
            self.status_changed.emit()


_SHOW = QEvent.Type.Show
