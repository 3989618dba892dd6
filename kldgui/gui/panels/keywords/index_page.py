"""Every keyword or subject in use, with its records."""

import numpy as np
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from kldgui.gui.panels.keywords.correcting import Corrector
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.table import Table
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import STRETCH, Line, box, button, column, row, split
from kldgui.pipeline.indexing.indexer import Indexer
from kldgui.presenters.tables import Listing
from kldgui.presenters.tuning import Index, index


class IndexPage(QWidget):
    def __init__(self, session: Session, indexer: Indexer, corrector: Corrector) -> None:
        super().__init__()
        self._session, self._indexer, self._corrector = session, indexer, corrector
        self._label = ""
        self.search = QLineEdit(placeholderText=f"Find a {indexer.noun}", clearButtonEnabled=True)
        self.search.setAccessibleName(self.search.placeholderText())
        self.summary = Line(role="faint")
        self.table = Table("Index", session.workers, f"No {indexer.noun} is listed.")
        self.records = Table("Records", session.workers, f"Choose a {indexer.noun} to see its records.")
        self.ban = button("Ban", lambda: corrector.replace(self._label, ""), "Take it from every record")
        self.replace = button("Replace…", lambda: corrector.ask_to_replace(self._label), "In every record")
        self.restore = button(
            "Restore", lambda: corrector.replace(self._label, None), "End a ban or replacement"
        )
        self.list = button("List in Corpus", lambda: session.list_records(self.records.listing.items))
        actions = row(
            self.ban, self.replace, self.restore, STRETCH, button("Export…", self.table.ask_to_save)
        )
        content = box(
            column(
                split(
                    (box(column(self.table, actions)), 3),
                    (box(column(self.records, row(STRETCH, self.list))), 2),
                )
            )
        )
        self.setLayout(column(row(self.search, self.summary), content))
        self._index = Query(session, content, index, self._show)
        Veil(self._index, content)
        self.search.textChanged.connect(lambda text: self._index.ask(indexer, text))
        self.table.item_chosen.connect(self._choose)
        self.table.menu_opening.connect(self._offer)
        self.records.item_chosen.connect(session.read)
        self._index.ask(indexer, "")
        self._choose(-1)

    def _show(self, found: Index) -> None:
        self.summary.setText(found.summary)
        self.table.show_listing(found.listing, renumbered=True)
        item = found.labels.index(self._label) if self._label in found.records else -1
        self.table.show_item(item)
        self._choose(item)

    def _choose(self, item: int) -> None:
        found, state = self._index.answer, self._session.state
        self._label = found.labels[item] if found and 0 <= item < len(found.labels) else ""
        records = found.records.get(self._label, []) if found else []
        self.records.show_listing(Listing([found.titles] if found else [], np.array(records, np.int64)))
        for one in (self.ban, self.replace, self.list):
            one.setEnabled(bool(records))
        self.restore.setEnabled(self._label in getattr(state, self._indexer.everywhere))

    def _offer(self, menu: QMenu, item: int) -> None:
        if (found := self._index.answer) and 0 <= item < len(found.labels):
            self._corrector.offer_everywhere(menu, found.labels[item])
