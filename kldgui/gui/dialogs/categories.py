"""Rename, merge and delete categories."""

import shiboken6
from PySide6.QtWidgets import QDialog, QWidget

from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.table import Table
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import STRETCH, Line, ask_for_text, button, column, row
from kldgui.pipeline.tidying import rename_categories
from kldgui.presenters.browsing import category_listing
from kldgui.presenters.tables import Listing


class CategoriesDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Categories")
        self._session, self._made = session, 0
        self.table = Table("Categories", session.workers, "There are no categories. Triage makes them.")
        self.message = Line("Select several to merge them.", "faint")
        self.rename = button("Rename…", self._rename)
        self.merge = button("Merge…", self._rename, "Make the selected categories one")
        self.delete = button("Delete", self._delete, "The records stay, without a category")
        self.undo = button("Undo", self._undo)
        close = button("Close", self.accept, role="primary")
        buttons = row(self.rename, self.merge, self.delete, self.undo, STRETCH, close)
        self.setLayout(column(self.table, self.message, buttons, margin=12))
        self.resize(520, 420)
        self.table.items_selected.connect(self._enable)
        self.table.activated.connect(self._rename)
        query = Query(session, self, category_listing, self._show)
        Veil(query, self.table)
        self.finished.connect(query.forget)
        session.closed.connect(self.reject)
        self._enable()
        query.ask()

    @property
    def _chosen(self) -> list[str]:
        return [self.table.listing.columns[0].text(item) for item in self.table.selected_items.tolist()]

    def _show(self, listing: Listing) -> None:
        self.table.clearSelection()
        self.table.show_listing(listing, renumbered=True)
        self._enable()

    def _enable(self) -> None:
        count = len(self.table.selected_items)
        self.rename.setEnabled(count == 1)
        self.merge.setEnabled(count > 1)
        self.delete.setEnabled(count > 0)
        self.undo.setEnabled(self._made > 0)

    def _rename(self) -> None:
        if not (names := self._chosen):
            return
        question = "New name:" if len(names) == 1 else f"Name for the {len(names):,} categories together:"
        if (name := ask_for_text(self, "Category", question, names[0])) and [name] != names:
            self._change(names, name)

    def _delete(self) -> None:
        self._change(self._chosen, "")

    def _change(self, names: list[str], into: str) -> None:
        self.table.clearSelection()
        make_and_store(self._session, rename_categories, names, into, then=self._tell)

    def _tell(self, text: str) -> None:
        self._session.told.emit(text)
        if shiboken6.isValid(self):
            self._made += 1
            self.message.setText(text)
            self._enable()

    def _undo(self) -> None:
        self._made -= 1
        self.message.setText(f"Undone: {self._session.project.undo_label}")
        self._session.undo()
        self._enable()
