"""Each file's database, search date and counts, and each record that could not be read."""

from datetime import date

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QDialog, QLineEdit, QWidget

from kldgui.errors import KldError
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.table import Table
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import STRETCH, box, button, column, label, row, split
from kldgui.pipeline.tidying import describe_sources, remove_file
from kldgui.presenters.imports import ImportReport, import_report
from kldgui.wording import counted

_FITTING = 80
"""A longer reason may be cut off in its row, and is repeated below the table."""
_DATABASES = (
    "ACM Digital Library, CINAHL, Cochrane CENTRAL, Embase, ERIC, Google Scholar, IEEE Xplore, MEDLINE, "
    "PsycInfo, PubMed, Scopus, Web of Science"
)


class SourceForm(QWidget):
    """The database and the search date of the selected files, stored as soon as they are typed."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._places: list[int] = []
        self._is_gone = False
        self.database = QLineEdit(placeholderText="Such as PubMed")
        self.searched = QLineEdit(placeholderText="31 March 2026")
        self.database.setAccessibleName("Database")
        self.searched.setAccessibleName("Search date")
        self.searched.setFixedWidth(self.fontMetrics().horizontalAdvance("30 September 2026") + 30)
        completer = QCompleter(_DATABASES.split(", "), self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.database.setCompleter(completer)
        self.today = button("Today", self._set_today, role="link")
        self.remove = button(
            "Remove this file", self._remove, "Its records leave every list, result and export"
        )
        self.problem = label(wrap=True)
        fields = row(label("Database"), self.database, label("Searched on"), self.searched, self.today)
        self.setLayout(column(row(fields, STRETCH, self.remove), self.problem))
        self._stored = {self.database: "", self.searched: ""}
        self.database.editingFinished.connect(self.store)
        self.searched.editingFinished.connect(self.store)
        self.show_files([], [])

    def show_files(self, places: list[int], gone: list[bool]) -> None:
        """A value that the files do not share is left blank. What is being typed for the same files stays."""
        sources = list(self._session.state.sources.values())
        for control, name in ((self.database, "database"), (self.searched, "searched")):
            values = {getattr(sources[place], name) for place in places}
            if places != self._places or control.text() == self._stored[control]:
                self._stored[control] = values.pop() if len(values) == 1 else ""
                control.setText(self._stored[control])
        if places != self._places or not places:
            self.problem.hide()
        self._places, self._is_gone = places, len(places) == 1 and gone[places[0]]
        self.setEnabled(bool(places))
        self.remove.setText("Restore this file" if self._is_gone else "Remove this file")
        self.remove.setEnabled(len(places) == 1 and (self._is_gone or gone.count(False) > 1))

    def store(self) -> bool:
        """Whether all that was typed could be stored."""
        for control, name in ((self.database, "database"), (self.searched, "searched")):
            if control.text() != self._stored[control] and not self._session.is_closed:
                try:
                    edit = describe_sources(self._session.state, self._places, **{name: control.text()})
                except KldError as error:
                    self.problem.setText(str(error))
                    self.problem.show()
                    return False
                self._stored[control] = control.text()
                if edit.changes:
                    self._session.apply(edit)
        self.problem.hide()
        return True

    def _set_today(self) -> None:
        self.searched.setText(date.today().isoformat())
        self.store()

    def _remove(self) -> None:
        make_and_store(self._session, remove_file, self._places[0], not self._is_gone)


class ImportReportDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Files and import report")
        self._session = session
        self._reasons: list[str] = []
        self._gone: list[bool] = []
        self.summary = label(role="heading", scale=1.2)
        self.files = Table("Imported files", session.workers)
        self.problems = Table("Import problems", session.workers, "Every record was read without a problem.")
        self.form = SourceForm(session)
        self.reason = label(wrap=True)
        self.review = button("Review duplicates…", self._review)
        close = button("Close", self.accept, role="primary")
        lower = box(column(label("Problems", "heading"), self.problems, self.reason))
        tables = box(column(split((box(column(self.files, self.form)), 3), (lower, 2), vertical=True)))
        self.setLayout(column(self.summary, tables, row(self.review, STRETCH, close), margin=12))
        self.resize(1040, 560)
        self.files.items_selected.connect(self._describe)
        self.problems.item_chosen.connect(self._explain)
        query = Query(session, tables, import_report, self._show)
        Veil(query, tables)
        self.finished.connect(query.forget)
        session.closed.connect(self.reject)
        query.ask()

    def accept(self) -> None:
        if self.form.store():
            super().accept()

    def _describe(self) -> None:
        self.form.show_files(self.files.selected_items.tolist(), self._gone)

    def _show(self, report: ImportReport) -> None:
        self._reasons, self._gone = report.reasons, report.gone
        text = f"{counted(report.records, 'record')} from {counted(report.gone.count(False), 'file')}"
        if report.duplicates:
            text += f", {report.records - report.duplicates:,} without duplicates"
        self.summary.setText(text)
        self.files.show_listing(report.files)
        if self.files.current_item < 0:
            self.files.show_item(len(report.gone) - 1)
        self._describe()
        self.problems.show_listing(report.problems)
        self.reason.setVisible(any(len(reason) > _FITTING for reason in report.reasons))
        if report.reasons:
            self.problems.show_item(0)
            self._explain(0)

    def _explain(self, problem: int) -> None:
        self.reason.setText(self._reasons[problem])

    def _review(self) -> None:
        self.accept()
        self._session.command_wanted.emit("duplicates")
