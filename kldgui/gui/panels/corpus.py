"""The Corpus panel: every record, to search, sort, filter and select."""

from functools import partial
from types import MappingProxyType

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from kldgui.engine.numeric.arrays import Ints
from kldgui.gui.panels.panel import Panel
from kldgui.gui.parts.decision_menu import add_decision_actions
from kldgui.gui.parts.join_menu import add_join_action
from kldgui.gui.parts.record_list import RecordList
from kldgui.gui.parts.record_menu import add_record_actions
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.widgets import button, column
from kldgui.pipeline.tidying import remove


class CorpusPanel(Panel):
    title = "Corpus"
    help = "All records: search, sort and filter"
    main_action = ("Add files…", "add")
    shortcuts = MappingProxyType({"Delete": "Remove the selected records"})

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.records = RecordList(session)
        self.setLayout(column(self.records))
        self.setFocusProxy(self.records.search)
        for command, text in [
            ("duplicates", "Review duplicates…"),
            ("categories", "Categories…"),
            ("imports", "Files…"),
            ("paste", "Paste a text…"),
        ]:
            self.records.footer.addWidget(button(text, partial(session.command_wanted.emit, command)))
        table = self.records.table
        table.item_chosen.connect(session.read)
        table.items_selected.connect(session.select)
        table.menu_opening.connect(self._fill_menu)
        QShortcut(
            QKeySequence.StandardKey.Delete, table, context=Qt.ShortcutContext.WidgetShortcut
        ).activated.connect(self._remove)
        session.current_changed.connect(self._follow_reader)
        session.listing_wanted.connect(self.records.show_selection)

    @property
    def selection(self) -> Ints:
        return self.records.table.selected_items

    def _follow_reader(self) -> None:
        self.records.table.show_item(self.session.current)

    def _fill_menu(self, menu: QMenu) -> None:
        if self.records.status.currentData() != "removed":
            add_decision_actions(menu, self.session, self.selection)
            add_join_action(menu, self, self.session, self.selection)
        add_record_actions(menu, self.session, self.selection)

    def _remove(self) -> None:
        if not len(self.selection) or self.records.status.currentData() == "removed":
            return
        table = self.records.table
        below = table.listing.items[table.currentIndex().row() + 1 :]
        following = below[~np.isin(below, self.selection)][:1].tolist()

        def go_on(told: str) -> None:
            """Without a current row, the next arrow key would go to the top of the list."""
            self.session.told.emit(told)
            for record in following:
                self.session.read(record)

        make_and_store(self.session, remove, self.selection, then=go_on)
