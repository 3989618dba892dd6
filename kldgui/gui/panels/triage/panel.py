"""The Triage panel: one record at a time, decided by keyboard, in the order that the decisions teach."""

from functools import partial
from types import MappingProxyType

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QTabWidget, QWidget

from kldgui.engine.numeric.arrays import Ints
from kldgui.gui.panels.panel import Panel
from kldgui.gui.panels.triage.accepting import AcceptTab
from kldgui.gui.panels.triage.category_dialog import CategoryDialog
from kldgui.gui.panels.triage.invitation import invitation
from kldgui.gui.panels.triage.keypad import Keypad
from kldgui.gui.panels.triage.reasons import ReasonsTab
from kldgui.gui.panels.triage.records import RecordsTab
from kldgui.gui.panels.triage.review import Criteria
from kldgui.gui.panels.triage.screeners import ScreenersButton
from kldgui.gui.panels.triage.starting import StartButton
from kldgui.gui.panels.triage.stopping import StopLine, StopTab
from kldgui.gui.parts.reader import Reader
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.widgets import (
    STRETCH,
    Line,
    box,
    choice,
    column,
    label,
    menu_button,
    open_dialog,
    row,
    scaled,
    set_choices,
    split,
)
from kldgui.presenters.reading import headline
from kldgui.presenters.tables import EMPTY
from kldgui.presenters.triage.desk import Desk
from kldgui.presenters.triage.queue import (
    JOBS,
    ORDERS,
    SORTING_ORDERS,
    Queue,
    category_names,
    progress_line,
    queue,
    usual_job,
)
from kldgui.presenters.triage.screeners import voices
from kldgui.project.judgements import own_note, resolve
from kldgui.project.review import Review

_PATIENCE = 80
"""Milliseconds to wait for the new ranking, before the one before it chooses the next record."""


class TriagePanel(Panel):
    title = "Triage"
    help = "Include, exclude and sort records, with suggestions"
    main_action = ("Write the report…", "report")
    has_reader = False
    shortcuts = MappingProxyType(
        {
            "I, M, E": "Include, maybe, exclude",
            "1 to 9": "Exclude for that reason; while sorting, that category",
            "C": "Any category, or a new one",
            "N": "Write a note",
            "S": "Skip the record for now",
            "U": "Undo",
            "Backspace": "Clear the record's decision",
        }
    )
    shown = Signal()
    """A record is on screen and can be decided."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._desk, self._noted = Desk(session.state), -1
        self._ranked_by = "likely"
        """The order to return to, from one that takes only some of the records."""
        self._decided_in: dict[int, str] = {}
        # The desk has to know of a change before any query answers to it.
        session.changed.connect(self._follow_state)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._lay_out()
        self.ranking = self.watch(queue, self._take_queue, self.keypad)
        self._usual = self.watch(usual_job, self._start, self.keypad)
        self.watch(category_names, self.keypad.show_categories).ask()
        self._tally = self.watch(progress_line, self.counts.setText)
        self.keypad.show_reasons(Review.of(session.state).reasons)
        self._connect()
        job, order = session.triage_mode
        if job in JOBS:
            self._start(job)
            self.order.setCurrentIndex(max(self.order.findData(order), 0))
        else:
            self._usual.ask()

    @property
    def ready(self) -> bool:
        """Whether a key would decide the record in the reader."""
        return self._desk.is_ready(self.session.current)

    @property
    def selection(self) -> Ints:
        return self.records.table.selected_items if self.records.isVisible() else EMPTY.items

    def _lay_out(self) -> None:
        session = self.session
        self.job, self.order = choice("Job", JOBS.items()), choice("Order", ORDERS.items())
        self.start = StartButton(session, self._search)
        self.screeners, self.report = (
            ScreenersButton(session, self._settle),
            menu_button("Report", self._offer_reports),
        )
        self.criteria, self.voices = Criteria(session), label(role="news", wrap=True)
        self.voices.setMargin(6)
        self.reader, self.keypad, self.standing, self.counts = (
            Reader(session),
            Keypad(),
            Line(role="heading"),
            Line(role="faint"),
        )
        self.reasons = ReasonsTab(session, self, invitation(session, self, self._search))
        self.records = RecordsTab(session)
        self.accepting, self.stopping = AcceptTab(session), StopTab(session)
        self.stop_line = StopLine(session)
        # The frame comes before its contents, since Qt restyles a widget whenever an ancestor gets a parent.
        self.tabs, desk = QTabWidget(), QWidget()
        top = row(
            self.job,
            label("Order", "faint"),
            self.order,
            self.counts,
            self.start,
            self.screeners,
            self.report,
        )
        self.setLayout(column(top, body := split((box(column(self.criteria, self.tabs)), 2), (desk, 3))))
        body.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.tabs.setAccessibleName("Triage")
        self.tabs.addTab(self.reasons, "Why")
        # The abstract needs the height that the nearest records have under it elsewhere.
        self.tabs.addTab(box(column(self.reader.nearest, STRETCH)), "Similar")
        self.reader.text.setFont(scaled(self.font(), 1.1))
        self.tabs.addTab(self.records, "Find and change")
        self.tabs.addTab(self.accepting, "Accept in bulk")
        self.tabs.addTab(self.stopping, "When to stop")
        desk.setLayout(column(self.standing, self.reader, self.voices, self.keypad, self.stop_line))
        self.setFocusProxy(self.reader.text)

    def _connect(self) -> None:
        self.job.currentIndexChanged.connect(self._change_job)
        self.order.currentIndexChanged.connect(self._rank)
        self.keypad.decided.connect(self._decide)
        self.keypad.skipped.connect(self._skip)
        self.keypad.undone.connect(self.session.undo)
        self.keypad.category_wanted.connect(self._choose_category)
        self.keypad.note.editingFinished.connect(self._store_note)
        self.keypad.note.returnPressed.connect(self.reader.text.setFocus)
        self.stopping.sample_wanted.connect(self._read_sample)
        self.ranking.status_changed.connect(self._show_standing)
        self.session.current_changed.connect(self._show_record)
        self.session.closed.connect(self._store_note)
        self.session.undoing.connect(self._store_note)
        self._patience.timeout.connect(self._move_on)
        self.reader.text.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and self._desk.drawn != self.session.current:
            self._desk.drawn = self.session.current
            self.shown.emit()
        return False

    def showEvent(self, event: QShowEvent) -> None:
        self._show_record()

    def hideEvent(self, event: QHideEvent) -> None:
        self._store_note()
        self._patience.stop()

    def _start(self, job: str) -> None:
        self._usual.forget()
        self.job.setCurrentIndex(self.job.findData(job))
        self._change_job()

    def _change_job(self) -> None:
        self._usual.forget()
        self._desk.job = self.job.currentData()
        sorting = self._desk.job == "category"
        set_choices(self.order, (SORTING_ORDERS if sorting else ORDERS).items())
        self.keypad.show_job(self._desk.job)
        self.tabs.setTabVisible(self.tabs.indexOf(self.accepting), sorting)
        self.tabs.setTabVisible(self.tabs.indexOf(self.stopping), not sorting)
        self.stop_line.setVisible(not sorting)
        self._tally.ask(self.job.currentData())
        self._rank()

    def _rank(self) -> None:
        self.session.triage_mode = self.job.currentData(), self.order.currentData()
        if self.order.currentData() in SORTING_ORDERS:
            self._ranked_by = self.order.currentData()
        self._desk.second = (self.job.currentData(), self.order.currentData()) == ("verdict", "second")
        self._wait()
        self.ranking.ask(self.job.currentData(), self.order.currentData(), tuple(self._desk.skipped))

    def _wait(self) -> None:
        """The next record is the new ranking's first. Until it comes, the workers do nothing else for us."""
        self._desk.moving_on = True
        self.reasons.follow("", -1)

    def _take_queue(self, found: Queue) -> None:
        self._desk.queue = found
        if found.ended:
            self._return_to_ranking(found.ended)
        elif self._desk.moving_on:
            self._move_on()
        else:
            self._show_decision()

    def _return_to_ranking(self, why: str) -> None:
        self._patience.stop()
        if self._desk.second:
            # The ranking begins with the conflicts, and a key that was meant as a verdict would settle one.
            self.screeners.show_agreement(why)
        else:
            # A sample's result is worth keeping in view. The rest would soon be untrue.
            say = self.session.announced if self.order.currentData() == "sample" else self.session.told
            say.emit(f"{why} The order is “{ORDERS[self._ranked_by]}” again.")
        self.order.setCurrentIndex(self.order.findData(self._ranked_by))

    def _move_on(self) -> None:
        self._patience.stop()
        if (resumed := self.session.resumed) >= 0:
            self.session.resumed = -1
            self._go_to(resumed)
        elif (record := self._desk.upcoming(stale=self.ranking.busy or self.ranking.cancelled)) is not None:
            self._go_to(record)

    def _go_to(self, record: int) -> None:
        if record == self.session.current:
            self._show_record()
        self._desk.moving_on = False
        self.session.read(record)
        self._show_standing()

    def _show_record(self) -> None:
        self._store_note()
        self._desk.drawn = -1
        self.reader.text.viewport().update()
        if self._desk.is_blind(self.session.current):
            self.reasons.withhold()
        else:
            self.reasons.follow(self.job.currentData(), self.session.current)
        self._show_decision()

    def _show_decision(self) -> None:
        work, note = self._desk.work(self.session.current), self.keypad.note
        decision, own = resolve(work), own_note(work, self.session.state.screener)
        self.keypad.show_decision(decision)
        self.voices.setText(voices(work, self.session.state.screener))
        self.voices.setVisible(bool(self.voices.text()))
        if not note.isModified():
            note.setText(own)
            self._noted = self.session.current
        note.setEnabled(self._desk.knows(self.session.current))
        self._show_standing()

    def _show_standing(self) -> None:
        if not (self._desk.queue and self._desk.moving_on and self.ranking.busy):
            self.standing.setText(self._desk.caption(self.session.current))

    def _decide(self, values: dict[str, str]) -> None:
        if not self.ready:
            if self._desk.moving_on:
                self.session.told.emit("That key did nothing, since the next record was not on screen yet.")
            return
        record, finished = self.session.current, bool(values.get(self._desk.job))
        self._store_note()
        self._decided_in[record] = self.order.currentData()
        following = self.records.successor(record) if finished else record
        if following < 0:
            self._wait()
        if not self._store(record, values):
            self._go_to(record)
            return
        said = ", ".join(filter(None, values.values())) or "cleared"
        self.session.told.emit(f"Last decision: {said} · {headline(self.session.state.record(record))}")
        if following < 0:
            self._patience.start()
        else:
            self._go_to(following)

    def _store(self, record: int, values: dict[str, str]) -> bool:
        edit = self._desk.decide(record, **values)
        return not edit.changes or self.session.apply(edit)

    def _store_note(self) -> None:
        note = self.keypad.note
        if note.isModified():
            note.setModified(False)
            if self._desk.knows(self._noted):
                self._store(self._noted, {"note": note.text().strip()})

    def _follow_state(self) -> None:
        self.keypad.show_reasons(Review.of(self.session.state).reasons)
        record = self._desk.follow(self.session.state)
        if record == -1:
            self._wait()
        elif record is not None and self.isVisible():
            self._patience.stop()
            # A second verdict that is taken back is blind again.
            if self._desk.job == "verdict" and self._decided_in.get(record, "likely") not in SORTING_ORDERS:
                self.order.setCurrentIndex(self.order.findData(self._decided_in[record]))
            self._go_to(record)

    def _skip(self) -> None:
        if self.ready:
            self._desk.skip(self.session.current)
            self._rank()
            self._patience.start()

    def _choose_category(self) -> None:
        if not self.ready:
            return
        record, suggested = self.session.current, self.reasons.advice.answer
        best = suggested.names if suggested and self.job.currentData() == "category" else []
        dialog = CategoryDialog([*best, *self.keypad.names], self)

        def file() -> None:
            if dialog.name and record == self.session.current:
                self._decide({"category": dialog.name})

        dialog.accepted.connect(file)
        open_dialog(dialog)

    def _search(self) -> None:
        self.tabs.setCurrentWidget(self.records)
        self.records.kind.setCurrentIndex(0)
        self.records.search.setFocus()
        self.session.told.emit("Search, then decide the records one by one, or all that are listed.")

    def _read_sample(self) -> None:
        self._screen_in("sample")

    def _settle(self) -> None:
        self._screen_in("conflicts")

    def _screen_in(self, order: str) -> None:
        self.job.setCurrentIndex(self.job.findData("verdict"))
        self.order.setCurrentIndex(self.order.findData(order))
        self._rank()
        self.reader.text.setFocus()

    def _offer_reports(self, menu: QMenu) -> None:
        for command, text in [
            ("report", "The report…"),
            ("full_report", "The report, with the clusters…"),
            ("flow", "The PRISMA flow diagram, as SVG or PNG…"),
        ]:
            menu.addAction(text, partial(self.session.command_wanted.emit, command))
