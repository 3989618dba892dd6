"""The ways to start from decisions that were made elsewhere."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from kldgui.gui.file_dialogs import ask_for_file
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.widgets import STRETCH, box, button, choice, column, label, open_dialog, row, scrolling
from kldgui.pipeline.merging import from_earlier
from kldgui.pipeline.triage.start import column_values, from_column, from_examples
from kldgui.project.edits import Edit
from kldgui.project.judgements import VERDICTS
from kldgui.project.marks import guess_verdict
from kldgui.wording import counted

Columns = Mapping[str, Sequence[tuple[str, int]]]
_LISTED_VALUES = 40


def _start(session: Session, make: Callable[..., tuple[Edit, str]], *arguments: object) -> None:
    make_and_store(session, make, *arguments, then=session.announced.emit)


class StartButton(QPushButton):
    def __init__(self, session: Session, search: Callable[[], None]) -> None:
        super().__init__("Start from")
        self._session = session
        menu = QMenu(self)
        menu.addAction("A search", search)
        menu.addAction("A few known records…", lambda: open_dialog(ExamplesDialog(session, self)))
        menu.addAction("A branch of the tree", self._branch)
        menu.addAction("A column…", lambda: session.run(column_values, self._column))
        menu.addAction("An earlier project or export…", self._earlier)
        self.setMenu(menu)

    def _branch(self) -> None:
        self._session.panel_wanted.emit("Clusters")
        self._session.told.emit("Right-click a branch to include it, exclude it or make it a category.")

    def _column(self, columns: Columns) -> None:
        dialog = ColumnDialog(columns, self)
        dialog.accepted.connect(lambda: _start(self._session, from_column, *dialog.chosen))
        open_dialog(dialog)

    def _earlier(self) -> None:
        if path := ask_for_file(self, "Take decisions from a project or an export"):
            _start(self._session, from_earlier, path)


class ExamplesDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Start from known records")
        self.lines = QPlainTextEdit(
            placeholderText="One DOI, PMID, id or whole title a line", tabChangesFocus=True
        )
        self.lines.setAccessibleName("Known records")
        self.confirm = button("Include them", self.accept, role="primary")
        buttons = row(STRETCH, button("Cancel", self.reject), self.confirm)
        self.setLayout(
            column(label("Which records do you know to be relevant?"), self.lines, buttons, margin=10)
        )
        self.accepted.connect(lambda: _start(session, from_examples, self.lines.toPlainText()))
        self.resize(520, 280)


class ColumnDialog(QDialog):
    def __init__(self, columns: Columns, parent: QWidget, screener: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle("Decisions from a column")
        self._columns = columns
        self.screener = QLineEdit(screener, placeholderText="Without a name, they do not count as read")
        self.screener.setAccessibleName("Screened by")
        self.meanings: dict[str, QComboBox] = {}
        self.column = choice("Column", zip(columns, columns, strict=True), 16)
        self.holds = choice("What it holds", [(True, "decisions"), (False, "categories")])
        self._values = scrolling(QWidget())
        self.confirm = button(
            "Take them", self.accept, "A verdict that opposes one given here becomes a conflict.", "primary"
        )
        buttons = row(STRETCH, button("Cancel", self.reject), self.confirm)
        top = row(label("The column"), self.column, label("holds"), self.holds, STRETCH)
        self.setLayout(
            column(top, self._values, row(label("Screened by"), self.screener), buttons, margin=10)
        )
        self.column.currentIndexChanged.connect(self._guess)
        self.holds.currentIndexChanged.connect(self._show_values)
        self._guess()
        self.resize(480, 300)

    def _guess(self) -> None:
        values = self._columns[self.column.currentData()]
        self.holds.setCurrentIndex(0 if any(guess_verdict(value) for value, _ in values) else 1)
        self._show_values()

    def _show_values(self) -> None:
        form, self.meanings = QFormLayout(), {}
        values = self._columns[self.column.currentData()]
        for value, count in values[:_LISTED_VALUES]:
            caption = label(f"“{value[:40]}” in {counted(count, 'record')}")
            if self.holds.currentData():
                self.meanings[value] = meaning = choice(
                    value, [("", "leave undecided"), *zip(VERDICTS, VERDICTS, strict=True)]
                )
                meaning.setCurrentIndex(meaning.findData(guess_verdict(value)))
                form.addRow(caption, meaning)
            else:
                form.addRow(caption)
        if len(values) > _LISTED_VALUES:
            form.addRow(label(f"and {counted(len(values) - _LISTED_VALUES, 'rarer value')}", "faint"))
        self._values.setWidget(box(form))

    @property
    def chosen(self) -> tuple[str, dict[str, str] | None, str]:
        """The column, what its values mean unless they are categories, and the screener."""
        verdicts = {value: meaning.currentData() for value, meaning in self.meanings.items()}
        return self.column.currentData(), verdicts or None, self.screener.text().strip()
