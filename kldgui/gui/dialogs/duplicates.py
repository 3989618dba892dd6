"""Review the duplicates side by side, and separate those that are different works."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QWidget

from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.marked_text import MarkedText
from kldgui.gui.views.table import Table
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import STRETCH, Line, box, button, column, counted, label, row, split
from kldgui.presenters.duplicates import Review, Side, review, sides


class _Pane(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.heading, self.facts, self.text = label(name, "heading"), Line(role="faint"), MarkedText(name)
        self.setLayout(column(self.heading, self.facts, self.text))

    def show_side(self, side: Side) -> None:
        self.facts.setText(side.facts)
        self.text.show_record(side.record)
        self.text.show_marks(side.differences)


class DuplicatesDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Review duplicates")
        self._session = session
        self.summary = label(role="heading", scale=1.2)
        self.table = Table("Duplicates", session.workers, "No record is a copy of another.")
        self.kept, self.copy = _Pane("Kept for the analysis"), _Pane("Its copy")
        self.separate = button("Separate", self._separate, "These are different works: analyse both (S)")
        self.join = button("Join again", self._join, "These are one work after all (J)")
        QShortcut(QKeySequence("S"), self, self.separate.click)
        QShortcut(QKeySequence("J"), self, self.join.click)
        self._panes = box(row(self.kept, self.copy))
        body = box(column(split((self.table, 2), (self._panes, 3), vertical=True)))
        close = button("Close", self.accept, role="primary")
        close.setDefault(True)
        self._legend = label("Highlighted words are in only one of the two.", "faint")
        self.setLayout(
            column(
                self.summary,
                label(
                    "A duplicate counts once, and is never deleted. The least sure come first.",
                    "faint",
                ),
                body,
                row(self.separate, self.join, self._legend, STRETCH, close),
                margin=12,
            )
        )
        self.resize(1080, 660)
        self._review = Query(session, body, review, self._show)
        self._sides = Query(session, body, sides, self._show_sides)
        Veil(self._review, body)
        self._review.status_changed.connect(self._enable)
        self.table.item_chosen.connect(self._compare)
        self.table.items_selected.connect(self._enable)
        self.finished.connect(self._review.forget)
        self.finished.connect(self._sides.forget)
        session.closed.connect(self.reject)
        self._review.ask()
        self.table.setFocus()

    def _show(self, found: Review) -> None:
        copies, separated = found.listing.items, int(found.apart.sum())
        text = counted(len(copies) - separated, "duplicate")
        self.summary.setText(f"{text}, {separated:,} separated" if separated else text)
        self.table.show_listing(found.listing)
        for widget in (self._panes, self._legend):
            widget.setVisible(len(copies) > 0)
        if len(copies):
            if self.table.current_item < 0:
                self.table.show_item(int(copies[0]))
            self._compare(self.table.current_item)

    def _compare(self, copy: int) -> None:
        if found := self._review.answer:
            self.copy.heading.setText("Separated: analysed on its own" if found.apart[copy] else "Its copy")
            self._sides.ask(int(found.original[copy]), copy)

    def _show_sides(self, both: tuple[Side, Side]) -> None:
        self.kept.show_side(both[0])
        self.copy.show_side(both[1])

    def _enable(self) -> None:
        found = self._review.answer
        apart = found.apart[self.table.selected_items].tolist() if found else []
        self.separate.setEnabled(not all(apart))
        self.join.setEnabled(any(apart))

    def _separate(self) -> None:
        if found := self._review.answer:
            self._session.apply(found.separate(self.table.selected_items))
        self.table.setFocus()

    def _join(self) -> None:
        if found := self._review.answer:
            self._session.apply(found.join(self.table.selected_items, self._session.state))
        self.table.setFocus()
