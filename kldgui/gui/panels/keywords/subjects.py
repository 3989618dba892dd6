"""What the panel needs for subjects: the thesaurus's controls, and the choice of one of its headings."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from kldgui.gui.file_dialogs import ask_for_file, run_dialog
from kldgui.gui.parts.controls import more_settings
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.table import Table
from kldgui.gui.views.widgets import Line, button, column, label, row, tip
from kldgui.pipeline.subjects.headings import load_thesaurus
from kldgui.presenters.subjects import Basis, Completions, basis, completions
from kldgui.project.edits import Edit
from kldgui.project.thesaurus import drop_thesaurus
from kldgui.wording import counted

_KINDS = "Thesauri (*.ttl *.rdf *.xml *.nt *.tsv *.csv *.txt *.gz);;All files (*)"


class ThesaurusControls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.summary = Line(role="faint")
        self.load = button(
            "Load a thesaurus…",
            self._ask,
            "SKOS, MeSH XML, CSV or TSV, or one heading a line. The project keeps its own copy.",
        )
        self.drop = button("Drop", lambda: self._apply(drop_thesaurus()), "Stop using the thesaurus")
        self.setLayout(row(self.summary, self.load, self.drop, more_settings(session, ["subject_top"])))
        self._basis = Query(session, self, basis, self._show)
        self._basis.ask()
        session.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.drop.setVisible(bool(self._session.state.thesaurus))

    def _show(self, found: Basis) -> None:
        self.summary.setText(found.summary)
        self.summary.setToolTip(tip(f"{found.summary}\n{found.details}".strip()))

    def _ask(self) -> None:
        if path := ask_for_file(self, "Load a thesaurus", _KINDS):
            self._session.run(lambda analysis: load_thesaurus(path, analysis.progress), self._apply)

    def _apply(self, edit: Edit) -> None:
        if self._session.apply(edit):
            self._session.told.emit(f"Done: {edit.label}. Edit > Undo takes it back.")


class HeadingDialog(QDialog):
    """With a thesaurus, only its headings can be chosen. Without one, so can what is typed."""

    def __init__(self, session: Session, parent: QWidget, title: str, question: str, text: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._is_free, self._entered = not session.state.thesaurus, False
        self.search = QLineEdit(text, placeholderText="Type a part of a heading, or of another name for it")
        self.search.setAccessibleName("Subject")
        self.search.selectAll()
        self.table = Table("Subjects", session.workers, "No subject has these words.")
        self._count = Line(role="faint")
        self.confirm = button("Choose", self._enter, role="primary")
        self.confirm.setDefault(True)
        self.new = button("Add as a new subject", lambda: self._take(self.search.text()))
        self.new.setVisible(self._is_free)
        buttons = row(self._count, self.new, button("Cancel", self.reject), self.confirm)
        self.setLayout(column(label(question, wrap=True), self.search, self.table, buttons, margin=12))
        self.resize(620, 420)
        self.chosen: str | None = None
        self._found = Query(session, self, completions, self._show)
        self.search.textChanged.connect(self._type)
        self.table.activated.connect(self._enter)
        self.finished.connect(self._found.forget)
        session.closed.connect(self.reject)
        self._type(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and len(items := self.table.listing.items):
            at = self.table.currentIndex().row() + (1 if event.key() == Qt.Key.Key_Down else -1)
            self.table.show_item(int(items[min(max(at, 0), len(items) - 1)]))
        else:
            super().keyPressEvent(event)

    def _type(self, text: str) -> None:
        self._entered = False
        self.new.setEnabled(bool(text.strip()))
        self._found.ask(text)

    def _show(self, found: Completions) -> None:
        self.table.show_listing(found.listing, renumbered=True)
        self.table.show_item(0 if found.labels else -1)
        more = f"The best {len(found.labels)} of " * (found.total > len(found.labels))
        self._count.setText(more + counted(found.total, "subject") if found.typed.strip() else "")
        if self._entered:
            self._enter()

    def _enter(self) -> None:
        """An Enter that comes before the list waits for it."""
        found = self._found.answer
        self._entered = not found or found.typed != self.search.text()
        if found and not self._entered:
            if 0 <= self.table.current_item < len(found.labels):
                self._take(found.labels[self.table.current_item])
            elif self._is_free:
                self._take(found.typed)

    def _take(self, text: str) -> None:
        if text.strip():
            self.chosen = " ".join(text.split())
            self.accept()


def ask_for_heading(session: Session, parent: QWidget, title: str, question: str, text: str) -> str | None:
    dialog = HeadingDialog(session, parent, title, question, text)
    run_dialog(dialog)
    return dialog.chosen
