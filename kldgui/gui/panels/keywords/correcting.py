"""The corrections that the panel offers, for one record and for all."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QMenu, QWidget

from kldgui.engine.numeric.arrays import Ints
from kldgui.errors import KldError
from kldgui.gui.panels.keywords.modes import Mode
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.widgets import no_mnemonic
from kldgui.pipeline.indexing.corrections import ACCEPTED, REJECTED
from kldgui.presenters.tuning import Tuning
from kldgui.project import indexing
from kldgui.project.edits import Edit
from kldgui.wording import counted


class Corrector:
    def __init__(self, session: Session, mode: Mode, parent: QWidget) -> None:
        self._session, self._mode, self._indexer, self._parent = session, mode, mode.indexer, parent

    def judge(self, own: Tuning, rank: int, accepted: bool) -> None:
        """Saying the same again takes it back."""
        again = own.verdicts[rank] == (ACCEPTED if accepted else REJECTED)
        taken_back = again or (not accepted and not own.strengths[rank])
        self._correct(own, {own.stored(rank): None if taken_back else accepted})

    def accept_all(self, own: Tuning, ranks: Ints) -> None:
        if new := [own.stored(rank) for rank in ranks[own.verdicts[ranks] != ACCEPTED].tolist()]:
            self._correct(own, dict.fromkeys(new, True), f"Accept {counted(len(new), self._indexer.noun)}")

    def edit(self, own: Tuning, rank: int) -> None:
        old = own.stored(rank)
        new = self._ask(f"Edit a {self._indexer.noun}", f"For this record, in place of “{old}”:", old)
        if new:
            self._correct(own, {old: False if own.strengths[rank] else None} | {new: True})

    def add(self, own: Tuning) -> None:
        if new := self._ask(f"Add a {self._indexer.noun}", "For this record:", ""):
            self._correct(own, {part: True for part in new.split(";") if part.strip()} or {new: True})

    def offer_everywhere(self, menu: QMenu, label: str) -> None:
        shown = no_mnemonic(label)
        if label in getattr(self._session.state, self._indexer.everywhere):
            menu.addAction(f"Restore “{shown}”", lambda: self.replace(label, None))
        menu.addAction(f"Ban “{shown}” everywhere", lambda: self.replace(label, ""))
        menu.addAction(f"Replace “{shown}” everywhere…", lambda: self.ask_to_replace(label))

    def ask_to_replace(self, label: str) -> None:
        if new := self._ask("Replace everywhere", f"In every record, in place of “{label}”:", label):
            self.replace(label, new)

    def replace(self, label: str, by: str | None) -> None:
        state, indexer = self._session.state, self._indexer
        self._apply(lambda: indexing.replace_everywhere(state, indexer.table, indexer.everywhere, label, by))

    def _ask(self, title: str, question: str, text: str) -> str | None:
        answer = self._mode.ask(self._session, self._parent, title, question, text)
        return None if answer == text else answer

    def _correct(self, own: Tuning, verdicts: Mapping[str, bool | None], label: str = "") -> None:
        def make() -> Edit:
            edit = indexing.correct(self._session.state, self._indexer.table, own.copies, verdicts)
            return edit._replace(label=label or edit.label)

        self._apply(make)

    def _apply(self, make: Callable[[], Edit]) -> None:
        try:
            edit = make()
        except KldError as error:
            self._session.failed.emit(error)
            return
        if self._session.apply(edit):
            self._session.told.emit(f"Done: {edit.label}. Edit > Undo takes it back.")
