"""Review pairs of records side by side, and say whether they are one work."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QTabBar, QWidget

from kldgui.engine.duplicates.matching import Match
from kldgui.gui.parts.join_menu import ask_for_two
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.marked_text import MarkedText
from kldgui.gui.views.table import Table
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import STRETCH, Line, box, button, column, label, row, split
from kldgui.presenters import duplicates
from kldgui.presenters.duplicates import APART, COPIES, POSSIBLE, Pairs, Side
from kldgui.project.edits import Edit

_LISTS = {
    POSSIBLE: (
        "Possible duplicates",
        "Each pair counts as two works until you say otherwise. The likeliest come first.",
        "No pair is in doubt.",
    ),
    COPIES: (
        "Duplicates",
        "A duplicate counts once, and is never deleted. The least sure come first.",
        "No record is a copy of another.",
    ),
    APART: ("Kept apart", "You found these to be different works.", "You have kept no pair apart."),
}
"""Each list's name, what it holds, and what it says when it is empty."""


class _Pane(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.heading, self.facts, self.text = label(name, "heading"), Line(role="faint"), MarkedText(name)
        self.setLayout(column(self.heading, self.facts, self.text))

    def show_side(self, side: Side) -> None:
        self.heading.setText(side.heading)
        self.facts.setText(side.facts)
        self.text.show_record(side.record)
        self.text.show_marks(side.differences)


class DuplicatesDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Review duplicates")
        self._session = session
        self._lists: list[Pairs] = []
        self.tabs = QTabBar(expanding=False, drawBase=False)
        self.tabs.setAccessibleName("Which pairs")
        for name, _, _ in _LISTS.values():
            self.tabs.addTab(name)
        self._about, self.reason = label(role="faint"), label(wrap=True)
        self.table = Table("Duplicates", session.workers)
        self.first, self.second = _Pane("One record"), _Pane("The other record")
        self.join = button("Same work (J)", partial(self._say, duplicates.join_pairs), "Count them once")
        self.separate = button("Different works (S)", partial(self._say, duplicates.separate), "Count both")
        self.keep = button(
            "Keep the right-hand copy (K)", self._keep, "Show and analyse it in place of the others"
        )
        self.join_any = button("Join two other records…", partial(ask_for_two, self, session))
        for key, pressed in {"J": self.join, "S": self.separate, "K": self.keep}.items():
            QShortcut(QKeySequence(key), self, pressed.click)
        QShortcut(QKeySequence.StandardKey.Undo, self, session.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self, session.redo)
        legend = label("Highlighted words are in only one of the two.", "faint")
        self._panes = box(column(self.reason, row(self.first, self.second), legend))
        body = box(column(split((self.table, 2), (self._panes, 3), vertical=True)))
        close = button("Close", self.accept, role="primary")
        close.setDefault(True)
        buttons = row(self.join, self.separate, self.keep, STRETCH, self.join_any, close)
        self.setLayout(column(self.tabs, self._about, body, buttons, margin=12))
        self.resize(1180, 660)
        self._review = Query(session, body, duplicates.review, self._show)
        self._sides = Query(session, body, duplicates.sides, self._show_sides)
        Veil(self._review, body)
        self._review.status_changed.connect(self._enable)
        self.tabs.currentChanged.connect(lambda: self._show_list(0))
        self.table.item_chosen.connect(self._compare)
        self.table.items_selected.connect(self._enable)
        self.finished.connect(self._review.forget)
        self.finished.connect(self._sides.forget)
        session.closed.connect(self.reject)
        self._review.ask()
        self.table.setFocus()

    @property
    def _pairs(self) -> Pairs:
        return self._lists[self.tabs.currentIndex()]

    def _show(self, lists: list[Pairs]) -> None:
        opening, self._lists = not self._lists, lists
        for kind, (name, _, _) in _LISTS.items():
            self.tabs.setTabText(kind, f"{name} ({len(lists[kind].matches):,})")
        if opening and not lists[POSSIBLE].matches:
            self.tabs.setCurrentIndex(COPIES)
        # The pair that was ruled on has left the list, and the next one has its row.
        self._show_list(max(self.table.currentIndex().row(), 0))

    def _show_list(self, place: int) -> None:
        _, about, self.table.empty_text = _LISTS[self.tabs.currentIndex()]
        self._about.setText(about)
        if self._lists:
            count = len(self._pairs.matches)
            self.table.show_listing(self._pairs.listing, renumbered=True)
            self._panes.setVisible(count > 0)
            self.table.selectRow(min(place, count - 1))
        self._enable()

    def _compare(self, item: int) -> None:
        if item < len(self._pairs.matches):
            pair = self._pairs.matches[item]
            self.reason.setText(f"{pair.reason}.")
            self._sides.ask(pair.first, pair.second)

    def _show_sides(self, both: tuple[Side, Side] | None) -> None:
        if both:
            self.first.show_side(both[0])
            self.second.show_side(both[1])

    def _selected(self) -> list[Match]:
        """Nothing while the list on show is out of date."""
        if (
            not self._lists
            or self._review.busy
            or self.table.listing.columns is not self._pairs.listing.columns
        ):
            return []
        return [self._pairs.matches[item] for item in self.table.selected_items.tolist()]

    def _enable(self) -> None:
        kind, count = self.tabs.currentIndex(), len(self._selected())
        self.join.setEnabled(count > 0 and kind != COPIES)
        self.separate.setEnabled(count > 0 and kind != APART)
        self.keep.setEnabled(count == 1 and kind == COPIES)

    def _say(self, make: Callable[..., tuple[Edit, str]]) -> None:
        self._store(make, self.tabs.currentIndex(), self._selected())

    def _keep(self) -> None:
        self._store(duplicates.keep, self._selected()[0].second)

    def _store(self, make: Callable[..., tuple[Edit, str]], *arguments: Any) -> None:
        self.table.setFocus()
        make_and_store(self._session, make, *arguments)
