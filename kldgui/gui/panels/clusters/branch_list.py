"""The selected branch: its name, its records with the most typical first, its reasons, and its actions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QMenu, QTabBar, QWidget

from kldgui.engine.numeric.arrays import Ints
from kldgui.gui.panels.clusters.actions import add_shaping_actions, shape
from kldgui.gui.panels.clusters.reasons import ReasonsView
from kldgui.gui.parts.decision_menu import add_decision_actions
from kldgui.gui.parts.join_menu import add_join_action
from kldgui.gui.parts.term_menu import add_term_actions
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.table import Table
from kldgui.gui.views.widgets import Line, ask_for_text, button, column, label, menu_button, row
from kldgui.pipeline.topics.shaping import renaming
from kldgui.presenters.branches import Branch, Overview, branch
from kldgui.presenters.tables import EMPTY, Listing
from kldgui.presenters.topics.reasons import why_here, why_merged
from kldgui.wording import counted

RECORDS, WHY_HERE, WHY_MERGED = range(3)


class BranchList(QWidget):
    def __init__(self, session: Session, overview: Callable[[], Overview | None]) -> None:
        super().__init__()
        self._session, self._overview = session, overview
        self._read_first = False
        self.name, self.size_text = Line(role="heading"), label(role="faint")
        self.rename_button = button(
            "Rename…", self.rename, "The name stays on this branch, and the topics are kept"
        )
        self.actions_button = menu_button("Actions", lambda menu: self.fill_menu(menu, self.name.text()))
        self.table = Table("Records of the branch", session.workers, "Select a branch to list its records.")
        self.why_here = ReasonsView(session, "Why the record is here", why_here, 2)
        self.why_merged = ReasonsView(session, "Why the branches merge", why_merged, 3)
        self.tabs = QTabBar(drawBase=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("View of the branch")
        for text, help in [
            ("Records", "The branch's records, the most typical first"),
            ("Why here", "Why the record being read is in its cluster, and not in the runner-up"),
            ("Why merged", "What joins the two halves of the branch, and what parts them"),
        ]:
            self.tabs.setTabToolTip(self.tabs.addTab(text), help)
        pages = row()
        for page, share in [(self.table, 1), (self.why_here, 2), (self.why_merged, 1)]:
            pages.addWidget(page, share)
        heading = row(self.name, self.size_text, self.tabs, self.rename_button, self.actions_button)
        self.setLayout(column(heading, pages))
        self._branch = Query(session, self, branch, self._show)
        self.table.item_chosen.connect(self._read)
        self.table.menu_opening.connect(self._fill_record_menu)
        session.selection_changed.connect(self._ask)
        session.current_changed.connect(self._follow_reader)
        self.tabs.currentChanged.connect(self._turn)
        self._turn()
        self._ask()

    @property
    def selection(self) -> Ints:
        """The rows marked in the list if they are several (one is merely being read), or else the branch."""
        return self._marked if len(self._marked) > 1 else self._records

    @property
    def _records(self) -> Ints:
        """The branch, without duplicates, as it is listed and counted."""
        found = self._branch.answer
        return (
            found.collection.record_of[found.collection.rows(self._session.selection)]
            if found
            else EMPTY.items
        )

    @property
    def _marked(self) -> Ints:
        found, rows = self._branch.answer, self.table.selected_items
        return found.collection.record_of[rows[rows < len(found.collection)]] if found else EMPTY.items

    def records_at(self, point: QPointF) -> Ints:
        """The record at a point of the list, or all that are marked if it is among them."""
        found, place = self._branch.answer, self.table.rowAt(int(point.y()))
        if not found or place < 0 or (row := self.table.listing.items[place]) >= len(found.collection):
            return EMPTY.items
        return self._marked if row in self.table.selected_items else found.collection.record_of[[row]]

    def choose(self, records: Ints) -> None:
        """Select the records, and read the most typical."""
        self._session.select(records)
        self._read_first = True

    def rename(self) -> None:
        session, records = self._session, self._session.selection
        shown = self.name.text() if not self._branch.busy else ""
        name = ask_for_text(self, "Rename the cluster", "Name (leave it empty for the automatic one):", shown)
        if name is not None and len(records):
            shape(session, renaming, records, name)

    def fill_menu(self, menu: QMenu, name: str) -> None:
        """Offer what can be done with the selected records, which go by this name."""
        menu.addAction("Rename…", self.rename)
        records = self._records
        add_shaping_actions(menu, self._session, self._overview(), records)
        menu.addAction(
            f"Export {counted(len(records), 'record')}…", partial(self._session.export_wanted.emit, records)
        )
        menu.addSeparator()
        add_decision_actions(menu, self._session, records, name)
        menu.addSeparator()
        add_term_actions(menu, self._session, name)

    def _ask(self) -> None:
        self._read_first = False
        self._branch.ask(self._session.selection)
        self.why_merged.query.ask(self._session.selection)

    def _turn(self) -> None:
        page = self.tabs.currentIndex()
        self.table.setVisible(page != WHY_MERGED)
        self.why_here.setVisible(page == WHY_HERE)
        self.why_merged.setVisible(page == WHY_MERGED)
        if self._branch.answer:
            self._list(self._branch.answer.listing)
        self._follow_reader()

    def _list(self, listing: Listing) -> None:
        """Beside the reasons, the titles stand alone."""
        narrow = self.tabs.currentIndex() == WHY_HERE
        self.table.show_listing(Listing(listing.columns[1:2], listing.items) if narrow else listing)

    def _show(self, found: Branch) -> None:
        size = len(found.listing.items)
        self.name.setText(found.name)
        self.size_text.setText(counted(size, "record") if size else "")
        self.size_text.setToolTip(
            f"{counted(found.outliers, 'outlier')} among them" if found.outliers else ""
        )
        self.rename_button.setEnabled(size > 0)
        self.actions_button.setEnabled(size > 0)
        self._list(found.listing)
        if size and self._read_first:
            self._read_first = False
            self._read(int(found.listing.items[0]))
        self._follow_reader()

    def _follow_reader(self) -> None:
        """The record is followed and not its row, since rows are numbered anew when duplicates change."""
        self.why_here.query.ask(self._session.current)
        if found := self._branch.answer:
            self.table.show_item(found.collection.row(self._session.current))

    def _read(self, row: int) -> None:
        if (found := self._branch.answer) and row < len(found.collection):
            self._session.read(found.collection.record_of[row])

    def _fill_record_menu(self, menu: QMenu) -> None:
        add_shaping_actions(menu, self._session, self._overview(), self._marked)
        add_decision_actions(menu, self._session, self._marked)
        add_join_action(menu, self, self._session, self._marked)
