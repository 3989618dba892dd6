"""Each file's counts, and each record that could not be read."""

from PySide6.QtWidgets import QDialog, QWidget

from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.table import Table
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import STRETCH, box, button, column, counted, label, row, split
from kldgui.presenters.imports import ImportReport, import_report

_FITTING = 80
"""A longer reason may be cut off in its row, and is repeated below the table."""


class ImportReportDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import report")
        self._session = session
        self._reasons: list[str] = []
        self.summary = label(role="heading", scale=1.2)
        self.files = Table("Imported files", session.workers)
        self.problems = Table("Import problems", session.workers, "Every record was read without a problem.")
        self.reason = label(wrap=True)
        self.review = button("Review duplicates…", self._review)
        close = button("Close", self.accept, role="primary")
        close.setDefault(True)
        lower = box(column(label("Problems", "heading"), self.problems, self.reason))
        tables = box(column(split((self.files, 1), (lower, 1), vertical=True)))
        self.setLayout(column(self.summary, tables, row(self.review, STRETCH, close), margin=12))
        self.resize(900, 540)
        self.problems.item_chosen.connect(self._explain)
        query = Query(session, tables, import_report, self._show)
        Veil(query, tables)
        self.finished.connect(query.forget)
        session.closed.connect(self.reject)
        query.ask()

    def _show(self, report: ImportReport) -> None:
        self._reasons = report.reasons
        text = f"{counted(report.records, 'record')} from {counted(len(report.files.items), 'file')}"
        if report.duplicates:
            text += f", {report.records - report.duplicates:,} without duplicates"
        self.summary.setText(text)
        self.files.show_listing(report.files)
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
