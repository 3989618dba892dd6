"""One kind of suggestion: its threshold above three views that follow it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from kldgui.gui.panels.keywords.correcting import Corrector
from kldgui.gui.panels.keywords.index_page import IndexPage
from kldgui.gui.panels.keywords.lists import RecordsList
from kldgui.gui.panels.keywords.modes import Mode
from kldgui.gui.panels.keywords.record_page import RecordPage
from kldgui.gui.panels.keywords.threshold_bar import ThresholdBar
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import column
from kldgui.pipeline.indexing.holding import held
from kldgui.pipeline.indexing.indexer import Indexer
from kldgui.presenters.tuning import overview


class Tuner(QWidget):
    def __init__(self, session: Session, mode: Mode) -> None:
        super().__init__()
        self._session, indexer, corrector = session, mode.indexer, Corrector(session, mode, self)
        self.bar = ThresholdBar(session, indexer)
        self.one = RecordPage(session, indexer, corrector, self)
        self.many = RecordsList(indexer, session.workers)
        self.index = IndexPage(session, indexer, corrector)
        self.tabs = QTabWidget()
        for page, title in ((self.one, "One record"), (self.many, "Many records"), (self.index, "Index")):
            self.tabs.addTab(page, title)
        self.setLayout(column(self.bar, self.tabs))
        self.setFocusProxy(self.bar.slider)
        self._overview = Query(session, self, overview, self.bar.show_overview)
        self._overview.status_changed.connect(lambda: self.bar.setEnabled(not self._overview.error))
        Veil(self._overview, self.many)
        self.bar.moved.connect(self._follow)
        self.tabs.currentChanged.connect(self._follow)
        self.one.plots.plot.dragged.connect(self.bar.drag)
        self.one.plots.plot.dropped.connect(self.bar.drop)
        self.many.item_chosen.connect(session.read)
        self.many.activated.connect(lambda: self.tabs.setCurrentWidget(self.one))
        session.current_changed.connect(self._show_current)
        for key, step in (("P", -1), ("N", 1)):
            shortcut = QShortcut(QKeySequence(key), self)
            shortcut.activated.connect(lambda step=step: self.one.step(step))
        for key, step in (("Up", -1), ("Down", 1)):
            # The slider has the keys at first, and would take these for the whole collection's threshold.
            shortcut = QShortcut(
                QKeySequence(key), self.bar.slider, context=Qt.ShortcutContext.WidgetShortcut
            )
            shortcut.activated.connect(lambda step=step: self._move_in_list(step))
        self._overview.ask(indexer)
        if indexer.learns:
            self._held = Query(session, self, held, self._hold)
            self._held.status_changed.connect(lambda: self._hold(indexer) if self._held.error else None)
            self._held.ask(indexer)

    def _move_in_list(self, rows: int) -> None:
        (self.one.choose_beside if self.one.isVisible() else self.one.step)(rows)

    def _hold(self, indexer: Indexer) -> None:
        """So a correction shows at once, and what is learnt from it follows."""
        self._overview.ask(indexer)
        self.one.show_indexer(indexer)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        if (found := self._overview.answer) and self.isVisible():
            self.one.show_cut(found, *self.bar.cut)
            if self.tabs.currentWidget() is self.many:
                self.many.show_cut(found, *self.bar.cut)
                self._show_current()

    def _show_current(self) -> None:
        self.many.show_item(self._session.current)
