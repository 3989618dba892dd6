"""When to stop: the curve of relevant records found, and the check on a random sample."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from kldgui.figures.plot import Axis, Series
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.charts import Plot
from kldgui.gui.views.widgets import STRETCH, button, column, counted, label, row
from kldgui.pipeline.triage.status import Outlook, draw_sample, outlook, set_aside


class StopTab(QWidget):
    sample_wanted = Signal()
    """The user wants to read the sample."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._drawing = False
        self.curve = Plot(
            "Relevant records found",
            Axis("Records read", least=0, whole=True),
            Axis("Included", least=0, whole=True),
        )
        self.trend, self.result, self.promise = (
            label(wrap=True),
            label(role="heading", wrap=True),
            label(role="faint", wrap=True),
        )
        self.amount = QSpinBox(minimum=1, suffix=" records")
        self.amount.setAccessibleName("Size of the sample")
        self.draw = button(
            "Draw a random sample", self._draw, "A hypergeometric bound on the relevant records missed."
        )
        self.resume = button("Read the sample", self.sample_wanted.emit, role="primary")
        self.aside = button(
            "",
            partial(make_and_store, session, set_aside),
            "They are excluded without being read, and the report counts them apart.",
            "primary",
        )
        controls = row(self.amount, self.draw, self.resume, STRETCH)
        self.setLayout(
            column(self.curve, self.trend, self.result, row(self.aside, STRETCH), controls, self.promise)
        )
        self.amount.valueChanged.connect(self._show_promise)
        self.query = Query(session, self, outlook, self._show)
        self.query.ask()

    def _show(self, found: Outlook) -> None:
        self.curve.show_series([Series(np.arange(len(found.curve), dtype=float), found.curve.astype(float))])
        self.trend.setText(found.trend)
        self.result.setText(
            found.check.summary
            if found.check
            else "How many were missed? A random sample of the unread tells."
        )
        reading = bool(found.check and len(found.check.waiting))
        self.resume.setVisible(reading)
        self.aside.setVisible(found.advised and found.undecided > 0)
        self.aside.setText(f"Set aside the {counted(found.undecided, 'undecided record')}")
        for control in (self.amount, self.draw, self.promise):
            control.setVisible(not reading and found.unread > 0)
        self.amount.setMaximum(max(found.unread, 1))
        self.amount.setValue(found.needed)
        self._show_promise()
        if reading and self._drawing:
            self._drawing = False
            self.sample_wanted.emit()

    def _show_promise(self) -> None:
        if self.query.answer:
            self.promise.setText(self.query.answer.promise(self.amount.value()))

    def _draw(self) -> None:
        make_and_store(self._session, draw_sample, self.amount.value())
        self._drawing = True
