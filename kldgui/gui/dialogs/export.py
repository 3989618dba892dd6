"""What to export: the format, the decisions, duplicates, and what kldgui found."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from kldgui.gui.preferences import preferences
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.widgets import STRETCH, button, choice, column, label, row
from kldgui.presenters.browsing import DECISION_NAMES
from kldgui.presenters.exporting import Counts, Wanted, export_counts
from kldgui.wording import counted

FORMATS = {
    ".ris": "RIS, for Zotero and EndNote",
    ".csv": "CSV",
    ".xlsx": "Excel",
    ".mrc": "MARC 21",
    ".xml": "MARCXML",
}


class ExportDialog(QDialog):
    """In a reference manager each keyword and cluster becomes a tag, so only a table has them unasked."""

    def __init__(
        self, parent: QWidget, session: Session, among: Sequence[int] | None, having: str = ""
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export records" if among is None else "Export the selection")
        self._among, self._having = among, having
        self.format = choice("Format", FORMATS.items())
        self.format.setCurrentIndex(max(self.format.findData(preferences().value("export_format")), 0))
        self.decisions = {name: QCheckBox(text) for name, text in DECISION_NAMES.items()}
        self.duplicates = QCheckBox("Duplicates too")
        self.keywords = QCheckBox("The keywords that kldgui found")
        self.subjects = QCheckBox("The subjects that kldgui suggests, as you corrected them")
        self.subjects.hide()
        self.clusters = QCheckBox("Each record's cluster")
        self.tags = label("Zotero and EndNote make a tag of each of these.", "faint")
        self.confirm = button("Export…", self.accept, role="primary")
        self.confirm.setDefault(True)
        self.setLayout(
            column(
                row(label("Format"), self.format, STRETCH),
                label("Records", "heading"),
                *self.decisions.values(),
                self.duplicates,
                label("Beside their fields, decisions and notes", "heading"),
                self.keywords,
                self.subjects,
                self.clusters,
                self.tags,
                STRETCH,
                row(STRETCH, button("Cancel", self.reject), self.confirm),
                margin=12,
            )
        )
        self.setMinimumWidth(420)
        self._counts = Query(session, self, export_counts, self._show)
        self._untouched = [self.clusters] if having else [self.keywords, self.clusters]
        self.keywords.setChecked(having == "keywords")
        for control in self.decisions.values():
            control.setChecked(True)
        for control in (*self.decisions.values(), self.duplicates):
            control.toggled.connect(self._count)
        self.keywords.clicked.connect(self._keep_ticks)
        self.clusters.clicked.connect(self._keep_ticks)
        self.format.currentIndexChanged.connect(self._follow_format)
        self.accepted.connect(self._remember)
        self.finished.connect(self._counts.forget)
        session.closed.connect(self.reject)
        self._follow_format()
        self._count()

    @property
    def ending(self) -> str:
        return str(self.format.currentData())

    @property
    def wanted(self) -> Wanted:
        decisions = [name for name, control in self.decisions.items() if control.isChecked()]
        ticks = (
            control.isChecked() for control in (self.duplicates, self.keywords, self.clusters, self.subjects)
        )
        return Wanted(self._among, decisions, *ticks)

    def _keep_ticks(self) -> None:
        self._untouched = []

    def _follow_format(self) -> None:
        self.tags.setVisible(self.ending == ".ris")
        for control in self._untouched:
            control.setChecked(self.ending in (".csv", ".xlsx"))

    def _remember(self) -> None:
        preferences().setValue("export_format", self.ending)

    def _count(self) -> None:
        self.confirm.setEnabled(False)
        self._counts.ask(self.wanted)

    def _show(self, counts: Counts) -> None:
        for name, control in self.decisions.items():
            control.setText(f"{DECISION_NAMES[name]} ({counts.by_decision[name]:,})")
            control.setEnabled(counts.by_decision[name] > 0)
        if counts.has_subjects and self.subjects.isHidden():
            self.subjects.setChecked(counts.uses_subjects or self._having == "subjects")
            self.subjects.show()
        self.duplicates.setText(f"Duplicates too ({counts.duplicates:,} more)")
        self.confirm.setText(f"Export {counted(counts.records, 'record')}…")
        self.confirm.setEnabled(counts.records > 0)
