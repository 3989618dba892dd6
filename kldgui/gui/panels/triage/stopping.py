"""When to stop: the estimate and the test, the curve of relevant records found, and the random sample."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from kldgui.figures.plot import Axis, Series
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.charts import Plot
from kldgui.gui.views.widgets import STRETCH, Line, button, choice, column, label, row, set_choices, tip
from kldgui.pipeline.triage.forecast import estimate_line, passed_over_line, percent, recall_line
from kldgui.pipeline.triage.status import Outlook, draw_sample, outlook, set_aside, stop_lines
from kldgui.project.settings import OPTIONS
from kldgui.wording import counted

_GROUNDS = {
    "estimate": "By the estimate, you can stop.",
    "test": "By the test, you can stop.",
    "sample": "By the random sample, you can stop.",
}
_RECALLS = (0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 1.0)
_LULL = 60
"""Milliseconds after a key, in which the next record has the processor to itself."""


class StopLine(QWidget):
    """For beside the record. Its height never changes, so no button moves."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.estimate, self.test, self.advice = Line(), Line(role="faint"), label(role="heading")
        self.setLayout(column(self.estimate, row(self.test, self.advice)))
        self.advice.setToolTip(tip("“When to stop” has the details, and sets the rest aside."))
        self._lull = QTimer(self, singleShot=True, interval=_LULL)
        self.query = Query(session, self, stop_lines, self._show)
        session.changed.disconnect(self.query.refresh)
        session.changed.connect(self._lull.start)
        self._lull.timeout.connect(self.query.refresh)
        self.query.status_changed.connect(self._clear)
        self.query.ask()

    def _show(self, lines: tuple[str, str, str]) -> None:
        self.estimate.setText(lines[0])
        self.test.setText(lines[1])
        self.advice.setText(_GROUNDS.get(lines[2], ""))

    def _clear(self) -> None:
        if self.query.error:
            self._show(("", "", ""))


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
            label(wrap=True),
            label(role="faint", wrap=True),
        )
        self.ahead, self.advice = label(wrap=True), label(role="heading", wrap=True)
        self.recall = choice(OPTIONS["recall"].label)
        self.recall.setToolTip(tip(OPTIONS["recall"].help))
        self.recall.currentIndexChanged.connect(lambda: session.set(recall=self.recall.currentData()))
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
        wanted = row(label(OPTIONS["recall"].label, "faint"), self.recall, STRETCH)
        above = self.curve, self.trend, wanted, self.ahead, self.advice, row(self.aside, STRETCH)
        self.setLayout(column(*above, self.result, controls, self.promise))
        self.amount.valueChanged.connect(self._show_promise)
        self.query = Query(session, self, outlook, self._show)
        self.query.ask()

    def _show(self, found: Outlook) -> None:
        self.curve.show_series([Series(np.arange(len(found.curve), dtype=float), found.curve.astype(float))])
        self.trend.setText(found.trend)
        ahead = found.forecast
        set_choices(self.recall, [(share, percent(share)) for share in sorted({*_RECALLS, ahead.recall})])
        with QSignalBlocker(self.recall):
            self.recall.setCurrentIndex(self.recall.findData(ahead.recall))
        lines = estimate_line(ahead), passed_over_line(ahead), recall_line(ahead)
        self.ahead.setText("\n".join(filter(None, lines)))
        self.advice.setText(_GROUNDS.get(found.ground, ""))
        self.advice.setVisible(found.advised and found.unread > 0)
        self.result.setText(
            found.check.summary
            if found.check
            else "For proof that holds in any order of reading, read a random sample of the unread."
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
