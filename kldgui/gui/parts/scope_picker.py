"""Choose what a panel is about: a record, a cluster, a category or the selection."""

from itertools import count

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from kldgui.gui.file_dialogs import run_dialog
from kldgui.gui.parts.record_choice import RecordChoice
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.widgets import Line, button, choice, row, set_choices
from kldgui.presenters.reading import headline
from kldgui.presenters.scopes import Scope, ScopeChoices, groups
from kldgui.wording import counted

_KINDS = {"record": "Record", "cluster": "Cluster", "category": "Category", "selection": "Selected records"}


class ScopePicker(QWidget):
    """The leading picker of a panel follows the reader's record. Another keeps the one that it was given."""

    changed = Signal()

    def __init__(self, session: Session, name: str, *, leading: bool = True) -> None:
        super().__init__()
        self._session, self._leading = session, leading
        self._record = session.current
        self.kind = choice(name, (_KINDS if leading else _KINDS | {"empty": "Empty document"}).items())
        self.group = choice(f"{name}: which one", characters=12)
        self.group.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._caption = Line()
        self._browse = button("Choose…", self._choose_record, "Search for a record")
        self.setLayout(row(self.kind, self.group, self._caption, self._browse))
        self._groups = Query(session, self, groups, self._show_groups)
        self._wanted: object = None
        self.kind.currentIndexChanged.connect(self._switch)
        self.group.currentIndexChanged.connect(self.changed)
        session.selection_changed.connect(self._follow_selection)
        session.changed.connect(self._show_caption)
        if leading:
            session.current_changed.connect(self._follow_reader)
        self._switch()

    @property
    def scope(self) -> Scope:
        kind = self.kind.currentData()
        keys = {"record": self._record, "selection": self._session.selection, "empty": None}
        return Scope(kind, keys.get(kind, self.group.currentData()))

    def show_scope(self, scope: Scope) -> None:
        if scope.kind == "record":
            self._record = scope.key
            if self._leading:
                self._session.read(scope.key)
        with QSignalBlocker(self.kind):
            self.kind.setCurrentIndex(self.kind.findData(scope.kind))
        self._switch()
        self._wanted = scope.key

    def showEvent(self, event: QShowEvent) -> None:
        if self._leading and self._session.current < 0:
            removed = self._session.state.removed
            self._session.read(next(record for record in count() if record not in removed))

    def _switch(self) -> None:
        kind = self.kind.currentData()
        grouped = kind in ("cluster", "category")
        self.group.setVisible(grouped)
        self._caption.setVisible(not grouped)
        self._browse.setVisible(kind == "record")
        set_choices(self.group, ())
        self._wanted = None
        if grouped:
            self._groups.ask(kind, self._session.current)
            return
        self._groups.forget()
        self._show_caption()
        self.changed.emit()

    def _show_caption(self) -> None:
        kind, state = self.kind.currentData(), self._session.state
        if kind == "record":
            known = 0 <= self._record < len(state.records)
            self._caption.setText(headline(state.record(self._record)) if known else "")
        else:
            self._caption.setText(
                counted(len(self._session.selection), "record") if kind == "selection" else "ε on every term"
            )

    def _show_groups(self, found: ScopeChoices) -> None:
        first, before = not self.group.count(), self.group.currentData()
        set_choices(self.group, found.choices)
        if first:
            with QSignalBlocker(self.group):
                self.group.setCurrentIndex(
                    max(self.group.findData(found.of_record if self._wanted is None else self._wanted), 0)
                )
        if first or self.group.currentData() != before:
            self.changed.emit()

    def _follow_reader(self) -> None:
        self._record = self._session.current
        if self.kind.currentData() == "record":
            self._switch()

    def _follow_selection(self) -> None:
        if self.kind.currentData() == "selection":
            self._switch()

    def _choose_record(self) -> None:
        dialog = RecordChoice(self._session, self)
        if run_dialog(dialog) and (record := dialog.records.table.current_item) >= 0:
            self.show_scope(Scope("record", record))
