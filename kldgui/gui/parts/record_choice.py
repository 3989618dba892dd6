"""Choose one record from the searchable table."""

from PySide6.QtWidgets import QDialog, QWidget

from kldgui.gui.parts.record_list import RecordList
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.widgets import button, column


class RecordChoice(QDialog):
    """Accepted with the record in `records.table.current_item`."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose a record")
        self.records = RecordList(session)
        self.records.table.activated.connect(self.accept)
        self.records.footer.addWidget(button("Cancel", self.reject))
        self.records.footer.addWidget(button("Choose", self.accept, role="primary"))
        self.setLayout(column(self.records, margin=10))
        self.resize(900, 520)
