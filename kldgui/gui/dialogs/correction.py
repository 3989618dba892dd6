"""Correct a record's title, year or abstract."""

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from kldgui.errors import KldError
from kldgui.formats.record import Record
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.widgets import STRETCH, button, column, label, row
from kldgui.pipeline.tidying import check_correction, correct


class CorrectionDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, record: int) -> None:
        super().__init__(parent)
        self.setWindowTitle("Correct the record")
        self._session, self._record = session, record
        self.heading, self.year, self.abstract = QPlainTextEdit(), QLineEdit(), QPlainTextEdit()
        self.heading.setFixedHeight(self.fontMetrics().height() * 3 + 12)
        self.year.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 9)
        self.heading.setTabChangesFocus(True)
        self.abstract.setTabChangesFocus(True)
        form = QFormLayout()
        for name, control in (("Title", self.heading), ("Year", self.year), ("Abstract", self.abstract)):
            control.setAccessibleName(name)
            form.addRow(name, control)
        self.message = label(
            "The project keeps what was imported, and exports have both.", "faint", wrap=True
        )
        self.original = button("As imported", lambda: self._fill(session.state.records[record]))
        self.original.setEnabled(record in session.state.corrections)
        self.confirm = button("Correct", self._correct, role="primary")
        self.confirm.setDefault(True)
        buttons = row(self.original, STRETCH, button("Cancel", self.reject), self.confirm)
        self.setLayout(column(form, self.message, buttons, margin=12))
        self.resize(720, 480)
        session.closed.connect(self.reject)
        self._fill(session.state.record(record))

    def _fill(self, record: Record) -> None:
        self.heading.setPlainText(record.title)
        self.year.setText(record.year)
        self.abstract.setPlainText(record.abstract)
        self._filled, self._as_shown = record, self._typed()

    def _typed(self) -> dict[str, str]:
        title = " ".join(self.heading.toPlainText().split())
        return {"title": title, "year": self.year.text(), "abstract": self.abstract.toPlainText()}

    def _correct(self) -> None:
        # Qt changes line ends and no-break spaces, which is no correction.
        fields = {
            name: getattr(self._filled, name) if text == self._as_shown[name] else text
            for name, text in self._typed().items()
        }
        try:
            check_correction(self._session.state.record(self._record), fields)
        except KldError as error:
            self.message.setText(str(error))
            return
        make_and_store(self._session, correct, self._record, fields)
        self.accept()
