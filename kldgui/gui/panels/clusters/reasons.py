"""A sentence that explains a merge or a record's place, above columns of words."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from kldgui.gui.parts.term_menu import offer_terms_of_bars
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.bars import Bar, Bars
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import box, column, label, row, scrolling
from kldgui.presenters.topics.reasons import Reasons


class ReasonsView(QWidget):
    def __init__(self, session: Session, name: str, function: Callable[..., Reasons], columns: int) -> None:
        super().__init__()
        self.sentence = label(wrap=True)
        self.columns = [Bars(name, 0.4) for _ in range(columns)]
        # A splitter takes no account of the lines that a sentence wraps into.
        self.setLayout(column(scrolling(box(column(self.sentence, row(*self.columns))))))
        self.query = Query(session, self, function, self._show)
        Veil(self.query, self)
        for bars in self.columns:
            offer_terms_of_bars(bars, session)

    def _show(self, found: Reasons) -> None:
        self.sentence.setText(found.sentence)
        greatest = [max(one.shares, default=0) for one in found.columns]
        for bars, (title, tone, words, shares) in zip(self.columns, found.columns, strict=True):
            # The two sides share a scale. What joins them has its own.
            bars.reach = max(greatest[-2:]) if bars in self.columns[-2:] else 0
            shown = [
                Bar(word, share, f"{share:.1%}", tone, word=word)
                for word, share in zip(words, shares, strict=True)
            ]
            bars.show_bars([Bar(title, heading=True), *(shown or [Bar("No word")])])
