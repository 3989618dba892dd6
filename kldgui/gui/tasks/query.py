"""A question about the project that stays answered."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from kldgui.errors import Cancelled, MissingData
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.workers import Job
from kldgui.pipeline.analysis import Reads, holds

T = TypeVar("T")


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
        if not isValid(self):
            # Its dialog was closed meanwhile.
            return False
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
