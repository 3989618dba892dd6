"""Ask which columns of a table hold the texts, with a preview of the records that would come of it."""

import numpy as np
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from kldgui.formats.columns import AmbiguousColumns
from kldgui.formats.parsing.tables import preview_record
from kldgui.gui.tasks.workers import Workers
from kldgui.gui.views.marked_text import MarkedText
from kldgui.gui.views.table import Table
from kldgui.gui.views.widgets import STRETCH, box, button, choice, column, label, row, split
from kldgui.presenters.tables import Column, Listing

_FIELDS = {
    "title": "&Title",
    "abstract": "&Abstract",
    "category": "&Category",
    "keywords": "Author &keywords",
    "authors": "A&uthors",
    "year": "&Year",
    "id": "&Id",
    "doi": "&DOI",
    "pmid": "&PubMed id",
    "journal": "&Journal",
    "volume": "&Volume",
    "issue": "Issu&e",
    "pages": "Pa&ges",
    "kind": "Ki&nd",
    "subjects": "&Subjects",
}
_IN_A_ROW = 3


class ColumnsDialog(QDialog):
    def __init__(self, parent: QWidget, question: AmbiguousColumns, workers: Workers) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose the columns")
        self._question = question
        self.table, self.preview = Table("First rows", workers), MarkedText("The record as it will be read")
        self.hint = label(role="faint")
        self.read = button("Read the file", self.accept, role="primary")
        self.read.setDefault(True)
        names = [("", "(none)"), *((name, name) for name in question.header)]
        self.choices = {field: choice(text.replace("&", ""), names, 14) for field, text in _FIELDS.items()}
        grid = QGridLayout()
        for place, (field, combo) in enumerate(self.choices.items()):
            combo.setCurrentIndex(combo.findData(question.guess.get(field, "")))
            combo.currentIndexChanged.connect(self._follow)
            caption = label(_FIELDS[field])
            caption.setBuddy(combo)
            line, across = divmod(place, _IN_A_ROW)
            grid.addWidget(caption, line, 2 * across)
            grid.addWidget(combo, line, 2 * across + 1)
            grid.setColumnStretch(2 * across + 1, 1)
        panes = split(
            (box(column(label("First rows of the file", "heading"), self.table)), 3),
            (box(column(label("The record as it will be read", "heading"), self.preview)), 2),
        )
        self.setLayout(
            column(
                label(
                    f"Which columns of {question.path.name} hold the text?", "heading", wrap=True, scale=1.2
                ),
                label("The title and the abstract are analysed. Every column is kept for export.", "faint"),
                grid,
                panes,
                row(self.hint, STRETCH, button("Cancel", self.reject), self.read),
                margin=12,
            )
        )
        self.resize(940, 620)
        cells = zip(question.header, zip(*question.rows, strict=True), strict=True)
        columns = [Column(name, values, width=_width(values)) for name, values in cells]
        self.table.show_listing(Listing(columns, np.arange(len(question.rows))))
        self.table.show_item(0)
        self.table.item_chosen.connect(self._follow)
        self.choices["title"].setFocus()
        self._follow()

    @property
    def columns(self) -> dict[str, str]:
        """Each field's column, or "" for none. Pages that nobody chose may still stand in two columns."""
        chosen = {field: combo.currentData() for field, combo in self.choices.items()}
        return {
            field: name
            for field, name in chosen.items()
            if field not in ("pages", "subjects") or name != self._question.guess.get(field, "")
        }

    def _follow(self) -> None:
        chosen, question = self.columns, self._question
        has_text = bool(chosen["title"] or chosen["abstract"])
        self.read.setEnabled(has_text)
        self.hint.setText("" if has_text else "Choose a column for the title or the abstract.")
        cells = question.rows[max(self.table.current_item, 0)]
        self.preview.show_record(preview_record(question.header, cells, question.guess | chosen))


def _width(cells: tuple[str, ...]) -> int:
    """Short columns get what they need, and texts share the rest."""
    longest = max(map(len, cells))
    return max(longest, 4) if longest <= 16 else 0
