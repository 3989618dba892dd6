"""An open project on screen: the list of panels, the panel on show, and the reader."""

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QWidget

from kldgui.gui.panels.clusters.panel import ClustersPanel
from kldgui.gui.panels.compare.panel import ComparePanel
from kldgui.gui.panels.corpus import CorpusPanel
from kldgui.gui.panels.keywords.panel import KeywordsPanel
from kldgui.gui.panels.lesson.panel import LessonPanel
from kldgui.gui.panels.panel import Panel
from kldgui.gui.panels.triage.panel import TriagePanel
from kldgui.gui.panels.vectors import VectorsPanel
from kldgui.gui.panels.vocabulary import VocabularyPanel
from kldgui.gui.parts.reader import Reader
from kldgui.gui.shell.resuming import Place, last_place, remember_place
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.widgets import counted, row, split
from kldgui.presenters.browsing import Summary, summary

PANELS: list[type[Panel]] = [
    CorpusPanel,
    VocabularyPanel,
    VectorsPanel,
    ClustersPanel,
    KeywordsPanel,
    TriagePanel,
    ComparePanel,
    LessonPanel,
]


class Workspace(QWidget):
    summarised = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.setParent(self)
        self._panels: dict[str, Panel] = {}
        self.navigation = QListWidget()
        self.navigation.setObjectName("navigation")
        self.navigation.setAccessibleName("Panels")
        self.navigation.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.navigation.setFixedWidth(self.fontMetrics().horizontalAdvance("Vocabulary") + 44)
        for number, kind in enumerate(PANELS, 1):
            item = QListWidgetItem(kind.title, self.navigation)
            keys = QKeySequence(f"Ctrl+{number}").toString(QKeySequence.SequenceFormat.NativeText)
            item.setToolTip(f"{kind.help} ({keys})")
            item.setSizeHint(QSize(0, self.fontMetrics().height() + 18))
        self._stack, self.reader = QStackedWidget(), Reader(session)
        self.splitter = split((self._stack, 5), (self.reader, 2))
        layout = row(self.navigation, self.splitter)
        layout.setContentsMargins(0, 8, 8, 8)
        self.setLayout(layout)
        self.navigation.currentTextChanged.connect(self._show)
        session.panel_wanted.connect(self.show_panel)
        # Soon after each move too, in case the program is never closed.
        self._remembering = QTimer(self, singleShot=True, interval=3000)
        self._remembering.timeout.connect(self.remember)
        self.navigation.currentTextChanged.connect(lambda: self._remembering.start())
        session.current_changed.connect(self._remembering.start)
        session.closed.connect(self.remember)
        self._summary = Query(session, self, summary, self._summarise)
        self._summary.status_changed.connect(self._summarise_failure)
        self._summary.ask()

    @property
    def panel(self) -> Panel:
        """The panel on show."""
        return self._panels[self.navigation.currentItem().text()]

    def show_panel(self, title: str) -> None:
        self.navigation.setCurrentRow([kind.title for kind in PANELS].index(title))
        self.panel.setFocus()

    def start(self, title: str) -> None:
        """Open on this panel, or without one on the panel and record where the user was."""
        if not title:
            title, record = last_place(self.session.project)
            self.session.read(record)
            self.session.resumed = record if title == TriagePanel.title else -1
        self.show_panel(title if title in (kind.title for kind in PANELS) else Place().panel)

    def remember(self) -> None:
        self._remembering.stop()
        if self._panels:
            remember_place(self.session.project, Place(self.panel.title, self.session.current))

    def _show(self, title: str) -> None:
        if title not in self._panels:
            self.session.workers.hold()
            self._panels[title] = PANELS[self.navigation.currentRow()](self.session)
            self._stack.addWidget(self._panels[title])
        self.session.mark(self.session.current, ())
        self.reader.setVisible(self._panels[title].has_reader)
        self._stack.setCurrentWidget(self._panels[title])

    def _summarise(self, found: Summary) -> None:
        parts = [
            (found.records, counted(found.records, "record")),
            (found.duplicates, counted(found.duplicates, "duplicate")),
            (True, counted(found.terms, "term")),
            (found.clusters, counted(found.clusters, "cluster")),
            (found.aside, f"{found.aside:,} set aside"),
        ]
        self.summarised.emit(" · ".join(text for present, text in parts if present))

    def _summarise_failure(self) -> None:
        if self._summary.answer is None or self._summary.cancelled:
            self.summarised.emit(
                counted(len(self.session.state.records) - len(self.session.state.removed), "record")
            )
