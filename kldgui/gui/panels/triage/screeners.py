"""Screening by two: hand out a copy, bring decisions back, and see how far they agree."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QMenu, QPushButton, QSpinBox, QWidget

from kldgui.errors import KldError
from kldgui.gui.file_dialogs import ask_for_file, ask_where_to_save
from kldgui.gui.panels.triage.review import ReviewDialog
from kldgui.gui.panels.triage.starting import ColumnDialog, Columns
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.table import Table
from kldgui.gui.views.widgets import (
    STRETCH,
    ask_for_text,
    button,
    choice,
    column,
    label,
    open_dialog,
    row,
    set_choices,
)
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.merging import bring_back
from kldgui.pipeline.triage.agreement import Agreement, agreements
from kldgui.pipeline.triage.handout import hand_out, share_size
from kldgui.pipeline.triage.start import column_values, from_column
from kldgui.pipeline.triage.status import tally
from kldgui.presenters.triage.screeners import cross_table
from kldgui.project.edits import Edit
from kldgui.project.file.inputs import same_file
from kldgui.project.file.opening import open_in_memory
from kldgui.project.file.store import SUFFIX, is_project
from kldgui.project.review import Review, plain_name, set_review
from kldgui.project.state import State
from kldgui.wording import counted


class ScreenersButton(QPushButton):
    def __init__(self, session: Session, settle: Callable[[], None]) -> None:
        super().__init__("Screeners")
        self._session, self._settle = session, settle
        menu = QMenu(self)
        menu.addAction("The review and your name…", lambda: open_dialog(ReviewDialog(session, self)))
        menu.addAction("Hand out a copy…", self._hand_out)
        menu.addAction("Bring back a copy or an export…", self._choose_file)
        menu.addAction("Agreement and conflicts…", partial(self.show_agreement, ""))
        self.setMenu(menu)

    def _hand_out(self) -> None:
        self._session.run(collection, lambda rows: open_dialog(HandOutDialog(self._session, len(rows), self)))

    def _choose_file(self) -> None:
        if path := ask_for_file(self, "Bring back a project, or an export with decisions"):
            self._session.run(partial(_read, path), lambda found: self._ask_whose(path, *found))

    def _ask_whose(self, path: Path, other: State, columns: Columns) -> None:
        store, stem = (
            partial(make_and_store, self._session, then=self.show_agreement),
            path.name.split(".")[0],
        )
        if columns:
            dialog = ColumnDialog(columns, self, stem)
            dialog.accepted.connect(lambda: store(from_column, *dialog.chosen, (path.name, other)))
            open_dialog(dialog)
        elif all(one.screener for judged in other.judgements.values() for one in judged.decision.verdicts):
            store(bring_back, other, path.name)
        elif (name := ask_for_text(self, "Bring back", f"Who screened {path.name}?", stem)) is not None:
            store(bring_back, other, path.name, plain_name(name))

    def show_agreement(self, told: str) -> None:
        open_dialog(AgreementDialog(self._session, told, self._settle, self))


def _read(path: Path, analysis: Analysis) -> tuple[State, Columns]:
    """The file, and where it has no decisions that kldgui knows, the columns that may hold them."""
    other = open_in_memory([path], {}, analysis.progress).state
    if not other.judgements and is_project(path):
        raise KldError(f"Nothing has been decided in {path.name} yet.")
    return other, {} if other.judgements else column_values(Analysis(other, progress=analysis.progress))


class HandOutDialog(QDialog):
    def __init__(self, session: Session, works: int, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Hand out a copy")
        self._session, self._works, self._parent = session, works, parent
        self.own, self.other = QLineEdit(session.state.screener), QLineEdit()
        self.own.setEnabled(not session.state.screener)
        self.share = QSpinBox(minimum=1, maximum=100, value=100, suffix=" %")
        self.share.setAccessibleName("Share of the records")
        self.count = label(role="faint")
        form = QFormLayout()
        form.addRow("Your name", self.own)
        form.addRow("The second screener", self.other)
        form.addRow("Share of the records", row(self.share, self.count, STRETCH))
        self.confirm = button("Save the copy…", self.accept, role="primary")
        self.confirm.setDefault(True)
        about = "The copy has the review's criteria and reasons, and none of your decisions or notes."
        buttons = row(STRETCH, button("Cancel", self.reject), self.confirm)
        self.setLayout(column(label(about, wrap=True), form, buttons, margin=12))
        for changed in (self.own.textChanged, self.other.textChanged, self.share.valueChanged):
            changed.connect(self._follow)
        self.accepted.connect(self._save)
        self._follow()
        self.resize(500, 0)

    def _follow(self) -> None:
        names = {plain_name(box.text()).casefold() for box in (self.own, self.other)}
        self.confirm.setEnabled(len(names - {""}) == 2)
        size = counted(share_size(self._works, self.share.value() / 100), "record")
        self.count.setText(
            f"{size}, drawn at random" if self.share.value() < 100 else f"all {size}, without duplicates"
        )

    def _save(self) -> None:
        session, own, other = self._session, self.own.text(), plain_name(self.other.text())
        share, ours = self.share.value() / 100, session.project.path

        def name_oneself(analysis: Analysis) -> tuple[Edit, str]:
            return set_review(
                analysis.snapshot, Review.of(analysis.snapshot)._replace(screener=own), True
            ), ""

        def write(path: Path, _: str) -> None:
            session.run(
                lambda analysis: hand_out(analysis, path, other, share),
                lambda count: session.announced.emit(
                    f"{path.name} has {counted(count, 'record')} for {other}."
                ),
            )

        name = f"{ours.stem[:36] if ours else 'Review'} for {other}"
        if path := ask_where_to_save(self._parent, "Save the copy", name, {SUFFIX: "kldgui project"}):
            if not is_project(path) or same_file(path, ours):
                session.failed.emit(KldError(f"Give the copy a name of its own that ends in {SUFFIX}."))
            else:
                make_and_store(session, name_oneself, then=partial(write, path))


class AgreementDialog(QDialog):
    def __init__(self, session: Session, told: str, settle: Callable[[], None], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Agreement and conflicts")
        self._pairs: list[Agreement] = []
        self.told, self.summary = (
            label(told.replace(". ", ".\n"), wrap=True),
            label(role="heading", wrap=True),
        )
        self.told.setVisible(bool(told))
        self.pair, self.table = choice("Screeners", characters=30), Table("Agreement", session.workers)
        self.table.setFixedHeight(
            self.table.verticalHeader().defaultSectionSize() * 3 + self.fontMetrics().height() + 22
        )
        self.settle = button("", self.accept, role="primary")
        self.accepted.connect(settle)
        about = label(
            "Kappa is 1 for full agreement and 0 for chance. It goes by the verdicts before settling.",
            "faint",
            wrap=True,
        )
        buttons = row(STRETCH, button("Close", self.reject), self.settle)
        self.setLayout(
            column(self.told, self.pair, self.summary, self.table, about, STRETCH, buttons, margin=12)
        )
        self.pair.currentIndexChanged.connect(self._show_pair)
        query = Query(
            session, self, lambda analysis: (agreements(analysis), tally(analysis).conflicts), self._show
        )
        self.finished.connect(query.forget)
        session.closed.connect(self.reject)
        query.ask()
        self.resize(720, 280)

    def _show(self, found: tuple[list[Agreement], int]) -> None:
        self._pairs, conflicts = found
        set_choices(self.pair, enumerate(f"{pair.first} and {pair.second}" for pair in self._pairs))
        self.pair.setVisible(len(self._pairs) > 1)
        self.table.setVisible(bool(self._pairs))
        self.settle.setText(f"Settle {counted(conflicts, 'conflict')}")
        self.settle.setVisible(conflicts > 0)
        self._show_pair()

    def _show_pair(self) -> None:
        if self._pairs:
            pair = self._pairs[self.pair.currentIndex()]
            self.table.show_listing(cross_table(pair))
        self.summary.setText(
            pair.summary if self._pairs else "No record has been screened by two people yet."
        )
