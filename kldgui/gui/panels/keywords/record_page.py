"""The suggestions for one record or group: their list, a plot, and the reasons for the chosen one."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from kldgui.gui.panels.keywords.correcting import Corrector
from kldgui.gui.panels.keywords.lists import SuggestionList
from kldgui.gui.panels.keywords.plots import ThresholdPlots
from kldgui.gui.parts.scope_picker import ScopePicker
from kldgui.gui.parts.term_menu import add_term_actions
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.bars import Bar, Bars
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import STRETCH, box, button, column, label, menu_button, row, scrolling, split
from kldgui.pipeline.indexing.indexer import Indexer, Reason
from kldgui.presenters import tuning
from kldgui.presenters.tuning import Overview, Tuning


class RecordPage(QWidget):
    def __init__(self, session: Session, indexer: Indexer, corrector: Corrector, keys: QWidget) -> None:
        """Its shortcuts work while `keys` is on show, wherever the focus is."""
        super().__init__()
        self._session, self._indexer, self._corrector = session, indexer, corrector
        self._every: Overview | None = None
        self._cut = 0.0, 0
        self._shown: Tuning | None = None
        self.picker = ScopePicker(session, f"{indexer.noun.capitalize()}s of")
        self.picker.kind.setVisible(indexer.suggest_group is not None)
        self.table = SuggestionList(indexer, session.workers)
        self.plots = ThresholdPlots(indexer)
        self.reasons = Bars("Reasons", 0.66)
        self.previous = button("‹", lambda: self.step(-1), "The previous record (P)")
        self.next = button("›", lambda: self.step(1), "The next record (N)")
        self.previous.setAccessibleName("Previous record")
        self.next.setAccessibleName("Next record")
        self.accept = button("Accept", lambda: self._judge(True), "Keep it whatever the threshold (A)")
        self.accept_all = button(
            "Accept all", self._accept_all, "Accept all above the line that you have not rejected (Shift+A)"
        )
        self.place = label(role="faint")
        self.reject = button("Reject", lambda: self._judge(False), "Never give it to this record (R)")
        self.edit = button(
            "Edit…", lambda: self._with_chosen(corrector.edit), "Reword it for this record (E)"
        )
        self.add = button("Add…", self._add, f"Give this record a {indexer.noun} of your own (+)")
        self.everywhere = menu_button("Everywhere", lambda menu: self._offer(menu, self.table.current_item))
        keyed = {
            "A": self.accept,
            "Shift+A": self.accept_all,
            "R": self.reject,
            "E": self.edit,
            "+": self.add,
        }
        for name, one in keyed.items():
            shortcut = QShortcut(QKeySequence(name), keys)
            shortcut.activated.connect(lambda one=one: one.isVisible() and one.click())
        actions = row(*keyed.values(), STRETCH, self.everywhere)
        beside = split((self.plots, 6), (scrolling(self.reasons), 5), vertical=True)
        content = box(column(split((box(column(self.table, actions)), 10), (beside, 7))))
        self.setLayout(column(row(self.previous, self.next, self.place, self.picker), content))
        self._tuning = Query(session, content, tuning.tuning, self._show)
        Veil(self._tuning, content)
        self._reasons = Query(session, self, tuning.reasons, self._show_reasons)
        self._occurrences = Query(session, keys, tuning.occurrences, lambda _: None)
        self._occurrences.status_changed.connect(self.highlight)
        self._highlighted = keys
        self.table.item_chosen.connect(self._choose)
        self.table.menu_opening.connect(self._offer_in_list)
        self.reasons.clicked.connect(self._open_reason)
        self.plots.redrawn.connect(self._follow)
        self.picker.changed.connect(self._ask)
        session.current_changed.connect(self._ask_for_occurrences)
        self._ask()

    @property
    def kept(self) -> list[str]:
        """The labels that stand above the line, without the rejected ones."""
        return own.labels(own.kept(*self._cut)) if (own := self._tuning.answer) else []

    def show_cut(self, every: Overview, threshold: float, top: int) -> None:
        self._every, self._cut = every, (threshold, top)
        self._follow()

    def show_indexer(self, indexer: Indexer) -> None:
        self._indexer = indexer
        self._tuning.ask(indexer, self.picker.scope)
        if self._session.current >= 0:
            self._occurrences.ask(indexer, self.picker.scope, self._session.current)

    def step(self, rows: int) -> None:
        if self._every and len(self._every.rows):
            self._session.read(self._every.beside(self._session.current, rows))

    def choose_beside(self, rows: int) -> None:
        if count := len(self.table.listing.items):
            self.table.selectRow(min(max(self.table.currentIndex().row() + rows, 0), count - 1))

    def highlight(self) -> None:
        if self._highlighted.isVisible():
            found, current = self._occurrences.answer, self._session.current
            self._session.mark(current, found.marks(found.own.kept(*self._cut)) if found else ())

    def _ask(self) -> None:
        self._reasons.forget()
        self._tuning.ask(self._indexer, self.picker.scope)
        self._ask_for_occurrences()

    def _ask_for_occurrences(self) -> None:
        self._occurrences.forget()
        if self._session.current >= 0:
            self._occurrences.ask(self._indexer, self.picker.scope, self._session.current)

    def _show(self, own: Tuning) -> None:
        before, rank = self._shown, self.table.current_item
        same = before and before.copies == own.copies and 0 <= rank < len(before.entries)
        chosen, self._shown = before.label(rank) if before and same else None, own
        self.table.show_tuning(own)
        self._follow()
        if not before or (before.found.suggested, before.row) != (own.found.suggested, own.row) or rank < 0:
            # New suggestions for the same record leave the choice on its label.
            items = self.table.listing.items[:100]
            labels = own.labels(items) if chosen else []
            self.table.show_item(
                int(items[labels.index(chosen) if chosen in labels else 0]) if len(items) else -1
            )
        self._explain(self.table.current_item)

    def _follow(self) -> None:
        """It runs for every frame of a drag."""
        if own := self._tuning.answer:
            self.table.show_cut(own.above(*self._cut))
            if self._every:
                self.place.setText(f"{own.row + 1:,} of {len(self._every.rows):,}" * bool(own.copies))
                self.table.show_ticks(self._every.agreement is not None)
                self.plots.show_cut(own, self._every, *self._cut)
        self.highlight()

    def _choose(self, rank: int) -> None:
        self._explain(rank)
        if (own := self._tuning.answer) and not own.copies and rank < len(own.entries):
            asked = self._indexer, self.picker.scope, int(own.keys[rank])
            self._session.run(lambda analysis: tuning.example(analysis, *asked), self._read)

    def _explain(self, rank: int) -> None:
        own = self._tuning.answer
        single, chosen = bool(own and own.copies), bool(own and 0 <= rank < len(own.entries))
        for one in (self.accept, self.reject, self.edit):
            one.setEnabled(single and chosen)
        self.add.setEnabled(single)
        self.accept_all.setEnabled(single)
        self.everywhere.setEnabled(chosen)
        if own and chosen:
            self._reasons.ask(self._indexer, self.picker.scope, int(own.keys[rank]))
        else:
            self._reasons.forget()
            self.reasons.show_bars(())

    def _show_reasons(self, reasons: list[Reason]) -> None:
        self.reasons.show_bars(
            [
                Bar(why.label, why.value, why.text, "bad" if why.value < 0 else "accent", why.heading)
                for why in reasons
            ]
        )

    def _open_reason(self, place: int) -> None:
        if (reasons := self._reasons.answer) and place < len(reasons):
            self._read(reasons[place].record)

    def _read(self, record: int) -> None:
        if record >= 0:
            self._session.read(record)

    def _ready(self) -> Tuning | None:
        """The list on show, unless it is about to give way to another record's."""
        own = self._tuning.answer
        kind, key = self.picker.scope
        return own if own and own.copies and (key in own.copies if kind == "record" else True) else None

    def _with_chosen(self, act: Callable[[Tuning, int], None]) -> None:
        if (own := self._ready()) and 0 <= self.table.current_item < len(own.entries):
            act(own, self.table.current_item)

    def _judge(self, accepted: bool) -> None:
        self._with_chosen(lambda own, rank: self._corrector.judge(own, rank, accepted))

    def _accept_all(self) -> None:
        if own := self._ready():
            self._corrector.accept_all(own, own.kept(*self._cut))

    def _add(self) -> None:
        if own := self._ready():
            self._corrector.add(own)

    def _offer(self, menu: QMenu, rank: int) -> None:
        if (own := self._tuning.answer) and 0 <= rank < len(own.entries):
            self._corrector.offer_everywhere(menu, own.label(rank))
            if own.gains is not None:
                menu.addSeparator()
                add_term_actions(menu, self._session, own.label(rank))

    def _offer_in_list(self, menu: QMenu, rank: int) -> None:
        self.table.show_item(rank)
        self._explain(rank)
        for one in (one for one in (self.accept, self.reject, self.edit) if one.isEnabled()):
            menu.addAction(one.text(), one.click)
        menu.addSeparator()
        self._offer(menu, rank)
