"""An open project on screen: the sidebar, the panel on show under its header, and the reader."""

from collections.abc import Mapping

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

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
from kldgui.gui.shell.header import Header
from kldgui.gui.shell.resuming import Place, last_place, remember_place
from kldgui.gui.shell.sidebar import Sidebar
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.widgets import column, row, split
from kldgui.presenters.browsing import Summary, summary
from kldgui.wording import counted

_GROUPS: dict[str, list[type[Panel]]] = {
    "Texts": [CorpusPanel, VocabularyPanel, VectorsPanel],
    "Tasks": [ClustersPanel, KeywordsPanel, TriagePanel],
    "Method": [ComparePanel, LessonPanel],
}
PANELS = [kind for kinds in _GROUPS.values() for kind in kinds]


class Workspace(QWidget):
    summarised = Signal(str)

    def __init__(self, session: Session, commands: Mapping[str, QAction]) -> None:
        super().__init__()
        self.session = session
        session.setParent(self)
        self._panels: dict[str, Panel] = {}
        self._folding = commands["reader"]
        self._reader_kept: dict[str, bool] = {}
        """The panels in which the user has shown or folded the reader."""
        self.sidebar, self.header = Sidebar(_GROUPS), Header(commands)
        self._stack, self.reader = QStackedWidget(), Reader(session)
        self.splitter = split((self._stack, 5), (self.reader, 2))
        body = column(self.header, column(self.splitter, margin=8), spacing=0)
        self.setLayout(row(self.sidebar, body, spacing=0))
        self.sidebar.chosen.connect(self._show)
        session.current_changed.connect(self._unfold_reader)
        session.selection_changed.connect(self._unfold_reader)
        session.panel_wanted.connect(self.show_panel)
        # Soon after each move too, in case the program is never closed.
        self._remembering = QTimer(self, singleShot=True, interval=3000)
        self._remembering.timeout.connect(self.remember)
        self.sidebar.chosen.connect(lambda: self._remembering.start())
        session.current_changed.connect(self._remembering.start)
        session.closed.connect(self.remember)
        self._summary = Query(session, self, summary, self._summarise)
        self._summary.status_changed.connect(self._summarise_failure)
        self._summary.ask()

    @property
    def panel(self) -> Panel:
        """The panel on show."""
        return self._panels[self.sidebar.current]

    def show_panel(self, title: str) -> None:
        self.sidebar.choose(title)
        self.panel.setFocus()

    def start(self, title: str) -> None:
        """Open on this panel, or without one on the panel and record where the user was."""
        if not title:
            title, record, job, order = last_place(self.session.project)
            self.session.triage_mode = job, order
            self.session.read(record)
            self.session.resumed = record if title == TriagePanel.title else -1
        self.show_panel(title if title in (kind.title for kind in PANELS) else Place().panel)

    def keep_reader(self, *, shown: bool) -> None:
        """Show or fold the reader beside this panel, until the user says otherwise."""
        self._reader_kept[self.panel.title] = shown
        self._show_reader(shown=shown)

    def remember(self) -> None:
        self._remembering.stop()
        if self._panels:
            remember_place(
                self.session.project, Place(self.panel.title, self.session.current, *self.session.triage_mode)
            )

    def _show(self, title: str) -> None:
        if title not in self._panels:
            self.session.workers.hold()
            self._panels[title] = next(kind for kind in PANELS if kind.title == title)(self.session)
            self._panels[title].main_action_changed.connect(self._show_header)
            self._stack.addWidget(self._panels[title])
        self.session.mark(self.session.current, ())
        panel = self._panels[title]
        for one in self._panels.values():
            # Only the panel on show has a say in the window's least size.
            policy = QSizePolicy.Policy.Preferred if one is panel else QSizePolicy.Policy.Ignored
            one.setSizePolicy(policy, policy)
        self._show_header()
        self._folding.setEnabled(panel.has_reader)
        self._show_reader(shown=panel.has_reader and self._reader_kept.get(title, panel.reads_at_first))
        self._stack.setCurrentWidget(panel)

    def _show_header(self) -> None:
        self.header.show_panel(self.panel)

    def _unfold_reader(self) -> None:
        panel = self._stack.currentWidget()
        if isinstance(panel, Panel) and panel.has_reader and panel.title not in self._reader_kept:
            self._show_reader(shown=True)

    def _show_reader(self, *, shown: bool) -> None:
        self.reader.setVisible(shown)
        self._folding.setChecked(shown)

    def _summarise(self, found: Summary) -> None:
        parts = [
            (found.records, counted(found.records, "record")),
            (found.duplicates, counted(found.duplicates, "duplicate")),
            (True, counted(found.terms, "term")),
            (found.clusters, counted(found.clusters, "cluster")),
            (found.aside, f"{found.aside:,} in no cluster"),
        ]
        self.summarised.emit(" · ".join(text for present, text in parts if present))

    def _summarise_failure(self) -> None:
        if self._summary.answer is None or self._summary.cancelled:
            self.summarised.emit(
                counted(len(self.session.state.records) - len(self.session.state.removed), "record")
            )
