"""A table of records under a search box and filters."""

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from kldgui.engine.numeric.arrays import Ints
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.table import Table
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import Line, choice, column, counted, row, set_choices
from kldgui.presenters.browsing import STATUSES, Filter, Findings, distinct_years, findings, record_listing
from kldgui.presenters.tables import Listing

_LISTED = 1000


class RecordList(QWidget):
    """Its table's items are records."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed_selection: Ints | None = None
        self.search = QLineEdit(
            placeholderText="Search titles, abstracts and authors", clearButtonEnabled=True
        )
        self.search.setAccessibleName("Search")
        self.year = choice("Year", [(None, "Any year")], 7)
        self.category = choice("Category", [(None, "Any category")], 10)
        self.cluster = choice("Cluster", [(None, "Any cluster")], 12)
        self.status = choice("Status", [(None, "All records"), *STATUSES.items()], 9)
        self.table = Table("Records", session.workers, "No record matches. Clear the search or a filter.")
        self.count = Line(role="faint")
        self.footer = row(self.count)
        self.setLayout(column(row(self.search, *self._filters), self.table, self.footer))
        self._listing = Query(session, self, record_listing, self._show_listing)
        self._findings = Query(session, self, findings, self._show_findings)
        Veil(self._listing, self.table)
        self.search.textChanged.connect(self._ask)
        for control in self._filters:
            control.currentIndexChanged.connect(self._ask)
        self._ask()
        self._findings.ask()
        Query(session, self, distinct_years, self._show_years).ask()

    def show_selection(self) -> None:
        """List the selected records, and only those."""
        self.search.clear()
        for control in self._filters:
            control.setCurrentIndex(0)
        self.status.setCurrentIndex(self.status.findData("selected"))

    @property
    def _filters(self) -> list[QComboBox]:
        return [self.year, self.category, self.cluster, self.status]

    def _ask(self) -> None:
        year, category, cluster, status = (control.currentData() for control in self._filters)
        # Clicking a row selects it, so the list keeps to what was selected when it was asked for.
        if status != "selected":
            self._listed_selection = None
        elif self._listed_selection is None:
            self._listed_selection = self._session.selection
        wanted = Filter(self.search.text(), year, category, cluster, status, self._listed_selection)
        self._listing.ask(wanted, self._findings.answer)

    def _show_years(self, years: list[int]) -> None:
        set_choices(self.year, [(None, "Any year"), *((year, str(year)) for year in years[:_LISTED])])
        self._ask()

    def _show_findings(self, found: Findings) -> None:
        names = found.category_names[:_LISTED]
        set_choices(self.category, [(None, "Any category"), *zip(names, names, strict=True)])
        set_choices(self.cluster, [(None, "Any cluster"), *enumerate(found.cluster_names[:_LISTED])])
        self._ask()

    def _show_listing(self, listing: Listing) -> None:
        self.table.show_listing(listing)
        self.table.show_item(self._session.current)
        total = len(self._session.state.records)
        self.count.setText(
            ("" if len(listing.items) == total else f"{len(listing.items):,} of ") + counted(total, "record")
        )
