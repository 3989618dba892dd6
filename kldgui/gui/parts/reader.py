"""The reader on the right: the current record, its DOI and its nearest records."""

from collections.abc import Sequence
from urllib.parse import quote

import numpy as np
from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from kldgui.gui.parts.browser import open_in_browser
from kldgui.gui.parts.record_menu import add_record_actions
from kldgui.gui.parts.term_menu import add_term_actions
from kldgui.gui.preferences import zoom
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.marked_text import MarkedText
from kldgui.gui.views.table import Table
from kldgui.gui.views.widgets import STRETCH, button, column, no_mnemonic, row
from kldgui.presenters.card import provenance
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
        self.text.menu_opening.connect(self._fill_menu)
        self.doi = button("", self._open_doi, "Open this record's page in your browser", "link")
        self.doi.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.nearest = Table("Nearest records", session.workers)
        self.nearest.setFixedHeight(
            self.nearest.verticalHeader().defaultSectionSize() * 5 + self.fontMetrics().height() + 20
        )
        self.nearest.clicked.connect(self._read_neighbour)
        self.nearest.activated.connect(self._read_neighbour)
        self.smaller = button("A−", lambda: session.zoom(-1), "Smaller type", "link")
        self.larger = button("A+", lambda: session.zoom(1), "Larger type", "link")
        for control, name in ((self.smaller, "Smaller type"), (self.larger, "Larger type")):
            control.setAccessibleName(name)
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        under = row(self.doi, STRETCH, self.smaller, self.larger)
        under.setStretch(0, 1)
        self.setLayout(column(self.text, under, self.nearest))
        self.setMinimumWidth(220)
        self._nearest_query = Query(session, self, nearest_records, self._show_nearest)
        self._standing_query = Query(session, self, standing_marks, self._keep_standing)
        session.current_changed.connect(self._show_record)
        session.marks_changed.connect(self._show_marks)
        session.sought_changed.connect(self.text.show_matches)
        session.zoom_changed.connect(self._follow_zoom)
        session.changed.connect(self._follow_state)
        self.text.zoom_wanted.connect(session.zoom)
        self._follow_zoom()
        self._show_record()

    def _fill_menu(self, menu: QMenu, word: str) -> None:
        add_term_actions(menu, self._session, word)
        if self._session.current >= 0:
            add_record_actions(menu, self._session, np.array([self._session.current]), works=True)

    def _follow_zoom(self) -> None:
        self.text.set_zoom(zoom())

    def _follow_state(self) -> None:
        """The record on show may have been corrected or restored, or its file described."""
        state, current = self._session.state, self._session.current
        if current >= 0 and (state.record(current), provenance(state, current)) != self._shown:
            self._show_record()
            self._show_marks()

    def _show_record(self) -> None:
        current = self._session.current
        record = self._session.state.record(current) if current >= 0 else None
        self._shown = record, provenance(self._session.state, current) if record else []
        self.text.show_record(*self._shown)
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
