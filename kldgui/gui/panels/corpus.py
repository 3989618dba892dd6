"""The Corpus panel: every record, to search, sort, filter and select."""

from functools import partial

from PySide6.QtWidgets import QMenu

from kldgui.engine.numeric.arrays import Ints
from kldgui.gui.panels.panel import Panel
from kldgui.gui.parts.decision_menu import add_decision_actions
from kldgui.gui.parts.record_list import RecordList
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.widgets import button, column
from kldgui.presenters.browsing import search_marks


class CorpusPanel(Panel):
    title = "Corpus"
    help = "All records: search, sort and filter"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.records = RecordList(session)
        self.setLayout(column(self.records))
        self.setFocusProxy(self.records.search)
        for command, text in [
            ("duplicates", "Review duplicates…"),
            ("imports", "Import report…"),
            ("paste", "Paste a text…"),
            ("add", "Add files…"),
        ]:
            self.records.footer.addWidget(button(text, partial(session.command_wanted.emit, command)))
        table = self.records.table
        table.item_chosen.connect(session.read)
        table.items_selected.connect(session.select)
        table.menu_opening.connect(self._fill_menu)
        self.records.search.textChanged.connect(lambda words: self.highlight_with(search_marks, words))
        session.current_changed.connect(self._follow_reader)
        session.listing_wanted.connect(self.records.show_selection)

    @property
    def selection(self) -> Ints:
        return self.records.table.selected_items

    def _follow_reader(self) -> None:
        self.records.table.show_item(self.session.current)

    def _fill_menu(self, menu: QMenu) -> None:
        add_decision_actions(menu, self.session, self.records.table.selected_items)
