"""Accept the suggested categories above a confidence."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.table import Table
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import STRETCH, button, column, label, row
from kldgui.presenters.triage.advice import accept, offer
from kldgui.wording import counted

_STEPS = 1000
_USUAL = 900


class AcceptTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.caption = label(role="heading")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(_STEPS // 2, _STEPS - 1)
        self.slider.setPageStep(25)
        self.slider.setAccessibleName("Least confidence")
        self.outcome = label(wrap=True)
        self.outcome.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.outcome.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        self.table = Table("Suggestions to accept", session.workers)
        self.accept = button(
            "", self._accept, "They are logged as accepted suggestions, and not learnt from.", "primary"
        )
        self.setLayout(column(self.caption, self.slider, self.outcome, self.table, row(STRETCH, self.accept)))
        self.query = Query(session, self, offer, lambda _: None)
        Veil(self.query, self)
        self.query.status_changed.connect(self._show)
        self.slider.valueChanged.connect(self._show)
        self.table.item_chosen.connect(self._read)
        self.slider.setValue(_USUAL)
        self.query.ask()

    def _show(self) -> None:
        threshold, offered = self.slider.value() / _STEPS, self.query.answer
        self.caption.setText(f"Accept the suggestions that are at least {threshold:.1%} sure")
        count = len(offered.taken(threshold)) if offered else 0
        self.accept.setText(f"Accept {counted(count, 'suggestion')}")
        self.accept.setEnabled(count > 0 and not self.query.busy)
        if offered:
            self.outcome.setText(offered.describe(threshold))
            self.table.show_listing(offered.listing(threshold))

    def _read(self, row: int) -> None:
        if offered := self.query.answer:
            self._session.read(offered.record_of[row])

    def _accept(self) -> None:
        make_and_store(self._session, accept, self.slider.value() / _STEPS)
