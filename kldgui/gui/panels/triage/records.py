"""Find records and decisions, and change them."""

from PySide6.QtWidgets import QMenu, QWidget

from kldgui.gui.parts.decision_menu import add_decision_actions
from kldgui.gui.parts.join_menu import add_join_action
from kldgui.gui.parts.record_menu import add_record_actions
from kldgui.gui.parts.search import NO_MATCH, LimitsBar, SearchBox
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.table import Table
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import Line, choice, column, menu_button, row
from kldgui.pipeline.searching import Limits
from kldgui.presenters.tables import EMPTY, Listing
from kldgui.presenters.triage.log import KINDS, decision_listing
from kldgui.wording import counted


class RecordsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.search = SearchBox(session, "Search records and notes")
        self.limits = LimitsBar(session)
        self.kind = choice("Which records", KINDS.items(), 9)
        self.table = Table("Decisions", session.workers, NO_MATCH)
        self.count = Line(role="faint")
        self.all = menu_button("Decide all listed", self._offer_all)
        self.setLayout(
            column(
                self.search,
                self.search.reading,
                row(self.kind, self.limits),
                self.table,
                row(self.count, self.all),
            )
        )
        self.query = Query(session, self, decision_listing, self._show)
        Veil(self.query, self.table)
        self.query.status_changed.connect(self._enable)
        self.search.textChanged.connect(self._ask)
        self.search.returnPressed.connect(self._read_first)
        self.limits.changed.connect(self._ask)
        self.kind.currentIndexChanged.connect(self._ask)
        self.table.item_chosen.connect(session.read)
        self.table.menu_opening.connect(self._offer_selected)
        session.current_changed.connect(self._follow_reader)
        self._ask()

    def successor(self, record: int) -> int:
        """If the user is working through a narrowed list, step from this record to the next. Else −1."""
        narrowed = self.search.text().strip() or self.kind.currentIndex() or self.limits.limits != Limits()
        place, items = self.table.currentIndex().row() + 1, self.table.listing.items
        if not (self.isVisible() and narrowed and self.table.current_item == record and place < len(items)):
            return -1
        self.table.show_item(int(items[place]))
        return int(items[place])

    def _ask(self) -> None:
        self.query.ask(self.kind.currentData(), self.search.text(), self.limits.limits)

    def _show(self, listing: Listing) -> None:
        self.table.show_listing(listing)
        self._follow_reader()
        self.count.setText(counted(len(listing.items), "record"))

    def _enable(self) -> None:
        if self.query.error or self.query.cancelled:
            # The list is that of an earlier query.
            self._show(Listing(self.table.listing.columns, EMPTY.items))
        self.all.setEnabled(not self.query.busy and bool(len(self.table.listing.items)))

    def _follow_reader(self) -> None:
        if self.table.current_item != self._session.current:
            self.table.show_item(-1)

    def _read_first(self) -> None:
        self.table.setFocus()
        self.table.selectRow(0)

    def _offer_all(self, menu: QMenu) -> None:
        add_decision_actions(menu, self._session, self.table.listing.items, self.search.text())

    def _offer_selected(self, menu: QMenu) -> None:
        add_decision_actions(menu, self._session, self.table.selected_items)
        add_join_action(menu, self, self._session, self.table.selected_items)
        add_record_actions(menu, self._session, self.table.selected_items, works=True)
