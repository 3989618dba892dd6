"""The reader on the right: the current record, its DOI and its nearest records."""

from collections.abc import Sequence
from urllib.parse import quote

import numpy as np
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QSizePolicy, QWidget

from kldgui.gui.parts.browser import open_in_browser
from kldgui.gui.parts.term_menu import add_term_actions
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.marked_text import MarkedText
from kldgui.gui.views.table import Table
from kldgui.gui.views.widgets import button, column, no_mnemonic
from kldgui.presenters.reading import Mark, headline, nearest_records, standing_marks
from kldgui.presenters.tables import EMPTY, Column, Listing


class Reader(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._standing: Sequence[Mark] = ()
        self._near: list[int] = []
        self.text = MarkedText("The record")
        self.text.setPlaceholderText("Select a record to read it here.")
        self.text.menu_opening.connect(lambda menu, word: add_term_actions(menu, session, word))
        self.doi = button("", self._open_doi, "Open this record's page in your browser", "link")
        self.doi.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.nearest = Table("Nearest records", session.workers)
        self.nearest.setFixedHeight(
            self.nearest.verticalHeader().defaultSectionSize() * 5 + self.fontMetrics().height() + 20
        )
        self.nearest.clicked.connect(self._read_neighbour)
        self.nearest.activated.connect(self._read_neighbour)
        self.setLayout(column(self.text, self.doi, self.nearest))
        self.setMinimumWidth(220)
        self._nearest_query = Query(session, self, nearest_records, self._show_nearest)
        self._standing_query = Query(session, self, standing_marks, self._keep_standing)
        session.current_changed.connect(self._show_record)
        session.marks_changed.connect(self._show_marks)
        self._show_record()

    def _show_record(self) -> None:
        current = self._session.current
        record = self._session.state.record(current) if current >= 0 else None
        self.text.show_record(record)
        self.doi.setText(no_mnemonic(f"doi.org/{record.doi}") if record else "")
        self.doi.setVisible(bool(record and record.doi))
        self._standing, self._near = (), []
        self.nearest.show_listing(Listing(self.nearest.listing.columns, EMPTY.items))
        self.nearest.setVisible(record is not None)
        for query in (self._nearest_query, self._standing_query):
            if record:
                query.ask(current)
            else:
                query.forget()

    def _keep_standing(self, marks: Sequence[Mark]) -> None:
        self._standing = marks
        self._show_marks()

    def _show_marks(self) -> None:
        self.text.show_marks([*self._session.marks, *self._standing])

    def _show_nearest(self, nearest: list[tuple[int, float]]) -> None:
        self._near = [record for record, _ in nearest]
        columns = [
            Column(
                "Nearest records",
                [headline(self._session.state.record(near)) for near in self._near],
                width=0,
            ),
            Column(
                "Alike", np.array([alike for _, alike in nearest]), ".0%", 4, help="100% is the same terms."
            ),
        ]
        self.nearest.show_listing(Listing(columns, np.arange(len(nearest))))

    def _read_neighbour(self) -> None:
        if 0 <= self.nearest.current_item < len(self._near):
            self._session.read(self._near[self.nearest.current_item])

    def _open_doi(self) -> None:
        if self.text.record:
            open_in_browser(QUrl(f"https://doi.org/{quote(self.text.record.doi)}"))
