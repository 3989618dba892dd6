"""The search box, and the filters for file and years that go with it."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from kldgui.engine.text.queries import Years, how_it_is_read
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.widgets import Line, choice, row, set_choices, tip
from kldgui.pipeline.searching import Limits, prepare_search
from kldgui.presenters.browsing import limit_choices

NO_MATCH = "No record matches. Words match whole: random* finds randomised."
_HELP = """migraine child: both words
migraine OR headache: either
migraine NOT child: the first without the second
"cluster headache": a phrase
random*: any ending
(a OR b) AND c: brackets group
Fields: title: abstract: author: journal: keyword: subject: note: reason: category: id: year:2018-2021"""


class SearchBox(QLineEdit):
    """While it is on show, the reader highlights what it asks for."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(clearButtonEnabled=True, maxLength=1_000_000)
        self._session = session
        self.setAccessibleName(name)
        self.setPlaceholderText(f'{name}: word, "a phrase", random*, OR, NOT, title:')
        self.setToolTip(tip(_HELP))
        self.reading = Line(role="faint")
        """To go under it: how a query that mixes OR with AND or NOT is read."""
        self.reading.hide()
        self.textChanged.connect(session.seek)
        self.textChanged.connect(self._say_how_it_is_read)
        Query(session, self, prepare_search, lambda _: None).ask()

    def _say_how_it_is_read(self, query: str) -> None:
        self.reading.setText(told := how_it_is_read(query))
        self.reading.setVisible(bool(told))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._session.seek(self.text())

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self._session.sought == self.text():
            self._session.seek("")


class LimitsBar(QWidget):
    """A list that the records give no choice is greyed out."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.source = choice("File", [(None, "Any file")], 7)
        self.first = choice("From the year", [(None, "From year")])
        self.last = choice("To the year", [(None, "To year")])
        self._lists = self.source, self.first, self.last
        self.setLayout(row(*self._lists))
        for control in self._lists:
            control.currentIndexChanged.connect(lambda: self.changed.emit())
        Query(session, self, limit_choices, self._offer).ask()

    @property
    def limits(self) -> Limits:
        source, first, last = (control.currentData() for control in self._lists)
        return Limits(source, Years(first or 0, last or 9999) if first or last else None)

    def clear(self) -> None:
        for control in self._lists:
            control.setCurrentIndex(0)

    def _offer(self, choices: tuple[list[tuple[int, str]], list[int]]) -> None:
        before, (sources, years) = self.limits, choices
        listed = [(year, str(year)) for year in years]
        set_choices(self.source, [(None, "Any file"), *(sources if len(sources) > 1 else [])])
        set_choices(self.first, [(None, "From year"), *((year, f"From {text}") for year, text in listed)])
        set_choices(self.last, [(None, "To year"), *((year, f"To {text}") for year, text in listed)])
        for control in self._lists:
            control.setEnabled(control.count() > 1)
        if self.limits != before:
            self.changed.emit()
