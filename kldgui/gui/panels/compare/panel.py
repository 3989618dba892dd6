"""The Compare panel's two pages."""

from types import MappingProxyType

from PySide6.QtWidgets import QTabWidget

from kldgui.gui.panels.compare.categorisers import CategorisersPage
from kldgui.gui.panels.compare.recipes import RecipesPage
from kldgui.gui.panels.panel import Panel
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.widgets import column


class ComparePanel(Panel):
    title = "Compare"
    help = "Which method recovers the categories best"
    main_action = ("Export the table…", "export_table")
    reads_at_first = False
    shortcuts = MappingProxyType(
        {"Enter": "Cluster as the current row says", "Arrow keys": "Move through the confusion matrix"}
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.recipes, self.categorisers = RecipesPage(session), CategorisersPage(session)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.recipes, "Ways to cluster")
        self.tabs.addTab(self.categorisers, "Ways to categorise")
        self.setLayout(column(self.tabs))
        self.setFocusProxy(self.tabs)
        self.tabs.currentChanged.connect(self._follow_tab)

    def _follow_tab(self) -> None:
        self.offer_export("figure" if self.tabs.currentWidget() is self.categorisers else "table")
