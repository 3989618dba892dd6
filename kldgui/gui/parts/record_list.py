"""A table of records under a search box and filters."""

from PySide6.QtWidgets import QComboBox, QWidget

from kldgui.engine.numeric.arrays import Ints
from kldgui.gui.parts.search import NO_MATCH, LimitsBar, SearchBox
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.table import Table
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import Line, choice, column, row, set_choices
from kldgui.presenters.browsing import (
    DECISION_NAMES,
    LISTED,
    STATUSES,
    Filter,
    Findings,
    findings,
    record_listing,
)
from kldgui.presenters.tables import EMPTY, Listing
from kldgui.wording import counted


class RecordList(QWidget):
    """Its table's items are records."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed_selection: Ints | None = None
        self._asked = self._listed = Filter()
        self.search = SearchBox(session, "Search")
        self.limits = LimitsBar(session)
        self.decision = choice("Decision", [(None, "Any decision"), *DECISION_NAMES.items()], 9)
        self.category = choice("Category", [(None, "Any category")], 9)
        self.cluster = choice("Cluster", [(None, "Any cluster")], 9)
        self.status = choice("Status", [(None, "All records"), *STATUSES.items()], 9)
        self.table = Table("Records", session.workers, NO_MATCH)
        self.count = Line(role="faint")
        self.footer = row(self.count)
        top = row(self.search, self.limits)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.search.reading, row(*self._filters), self.table, self.footer))
        self._listing = Query(session, self, record_listing, self._show_listing)
        self._findings = Query(session, self, findings, self._show_findings)
        Veil(self._listing, self.table)
        self._listing.status_changed.connect(self._forget_stale)
        self.search.textChanged.connect(self._ask)
        self.limits.changed.connect(self._ask)
        for control in self._filters:
            control.currentIndexChanged.connect(self._ask)
        self._ask()
        self._findings.ask()

    def show_selection(self) -> None:
        """List the selected records, and only those."""
        self.show_status("selected")

    def show_status(self, status: str) -> None:
        self.search.clear()
        self.limits.clear()
        for control in self._filters:
            control.setCurrentIndex(0)
        self.status.setCurrentIndex(self.status.findData(status))

    @property
    def _filters(self) -> list[QComboBox]:
        return [self.status, self.decision, self.category, self.cluster]

    def _ask(self) -> None:
        status, decision, category, cluster = (control.currentData() for control in self._filters)
        # Clicking a row selects it, so the list keeps to what was selected when it was asked for.
        if status != "selected":
            self._listed_selection = None
        elif self._listed_selection is None:
            self._listed_selection = self._session.selection
        wanted = Filter(
            self.search.text(),
            self.limits.limits,
            decision,
            category,
            cluster,
            status,
            self._listed_selection,
        )
        self._asked = wanted._replace(selection=None)
        self._listing.ask(wanted, self._findings.answer)

    def _forget_stale(self) -> None:
        if self._listing.error:
            self._show_listing(Listing(self.table.listing.columns, EMPTY.items))

    def _show_findings(self, found: Findings) -> None:
        names = found.category_names[:LISTED]
        set_choices(self.category, [(None, "Any category"), *zip(names, names, strict=True)])
        set_choices(self.cluster, [(None, "Any cluster"), *enumerate(found.cluster_names[:LISTED])])
        self._ask()

    def _show_listing(self, listing: Listing) -> None:
        self.table.show_listing(listing, stay=self._asked == self._listed)
        self._listed = self._asked
        self.table.show_item(self._session.current)
        removed = len(self._session.state.removed)
        total, noun = len(self._session.state.records) - removed, "record"
        if self.status.currentData() == "removed":
            total, noun, removed = removed, "removed record", 0
        self.count.setText(
            ("" if len(listing.items) == total else f"{len(listing.items):,} of ")
            + counted(total, noun)
            + f" · {removed:,} removed" * bool(removed)
        )
