"""What the panels have in common."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from kldgui.engine.numeric.arrays import Ints
from kldgui.errors import KldError
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.veil import Veil
from kldgui.pipeline.analysis import Analysis
from kldgui.presenters.reading import Mark
from kldgui.presenters.tables import EMPTY

T = TypeVar("T")
Marker = Callable[..., Sequence[Mark]]


class Panel(QWidget):
    """Made when it is first shown, and deleted with its session."""

    title = ""
    help = ""
    """Its purpose, in the line beside the title."""
    main_action = ("", "")
    """The text of the header's button, and the window's command that it runs."""
    has_reader = True
    reads_at_first = True
    """Otherwise the reader stays folded until a record is chosen."""
    shortcuts: Mapping[str, str] = MappingProxyType({})
    """For Help: what each of the panel's own keys does."""
    main_action_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._marker: tuple[Any, ...] = ()
        self._marks = self.watch(_marked, self._show_marks)
        session.current_changed.connect(self._ask_for_marks)

    @property
    def selection(self) -> Ints:
        """The records that the user sees selected here."""
        return EMPTY.items

    def set_main_action(self, text: str, command: str) -> None:
        self.main_action = text, command
        self.main_action_changed.emit()

    def offer_export(self, kind: str) -> None:
        """Make it the main action to export the table or the figure on show."""
        self.set_main_action(f"Export the {kind}…", f"export_{kind}")

    def watch(
        self, function: Callable[..., T], on_answer: Callable[[T], None], over: QWidget | None = None
    ) -> Query[T]:
        """A query that runs while `over` (or else the panel) is on show, and dims it or says what failed."""
        query = Query(self.session, over or self, function, on_answer)
        if over:
            Veil(query, over)
        return query

    def highlight_with(self, marker: Marker, *arguments: Any) -> None:
        """Keep the reader highlighted by `marker(analysis, record, *arguments)` while this is on show."""
        self._marker = marker, *arguments
        self._ask_for_marks()

    def showEvent(self, event: QShowEvent) -> None:
        self._ask_for_marks()

    def _ask_for_marks(self) -> None:
        if self._marker and self.session.current >= 0:
            self._marks.ask(self.session.current, *self._marker)
        else:
            self._marks.forget()

    def _show_marks(self, marked: tuple[int, Sequence[Mark]]) -> None:
        if self.isVisible():
            self.session.mark(*marked)


def _marked(analysis: Analysis, record: int, marker: Marker, *arguments: Any) -> tuple[int, Sequence[Mark]]:
    try:
        return record, marker(analysis, record, *arguments)
    except KldError:
        return record, ()
