"""The buttons that decide a record, each with its key. They keep their places from record to record."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from kldgui.gui.views.widgets import button, column, no_mnemonic, row, shortened, tip
from kldgui.project.judgements import Decision

_VERDICT_KEYS = {"include": "I", "maybe": "M", "exclude": "E"}
_NUMBERED = 9


class Keypad(QWidget):
    """The number keys are the reasons for exclusion while screening, and the categories while sorting."""

    decided = Signal(object)
    """Fields of the decision, and their values."""
    skipped = Signal()
    undone = Signal()
    category_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.names: Sequence[str] = ()
        """The categories."""
        self._reasons: Sequence[str] = ()
        self._sorting, self._decision = False, Decision()
        self.verdicts = {
            verdict: self._key(verdict.capitalize(), key, partial(self._give, verdict))
            for verdict, key in _VERDICT_KEYS.items()
        }
        for verdict, key in self.verdicts.items():
            key.setProperty("role", verdict)
        self.skip = self._key("Skip", "S", self.skipped.emit, "Come back to this record later.")
        self.undo = self._key("Undo", "U", self.undone.emit, "Take back the last change.")
        self.other = self._key(
            "Category…", "C", self.category_wanted.emit, "Choose any category, or make one."
        )
        self.numbered = [
            self._key("", str(place + 1), partial(self._choose, place)) for place in range(_NUMBERED)
        ]
        for key in (*self.verdicts.values(), *self.numbered):
            key.setCheckable(True)
        self.note = QLineEdit(placeholderText="Note (N, then Enter)")
        self.note.setAccessibleName("Note")
        QShortcut(QKeySequence("N"), self, self.note.setFocus)
        cleared = {"verdict": "", "reason": "", "category": ""}
        QShortcut(QKeySequence("Backspace"), self, partial(self.decided.emit, cleared), autoRepeat=False)
        self._grids = [QGridLayout() for _ in range(3)]
        self._last_row = row(self.note, self._grids[2])
        self.setLayout(column(*self._grids[:2], self._last_row))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._lay_out()

    def show_job(self, job: str) -> None:
        self._sorting = job == "category"
        self._lay_out()

    def show_categories(self, names: Sequence[str]) -> None:
        self.names = names
        self._lay_out()

    def show_reasons(self, reasons: Sequence[str]) -> None:
        if reasons != self._reasons:
            self._reasons = reasons
            self._lay_out()

    def show_decision(self, decision: Decision) -> None:
        self._decision = decision
        for verdict, key in self.verdicts.items():
            key.setChecked(verdict == decision.verdict)
        chosen = [decision.category.casefold()] if self._sorting else decision.reason.casefold().split("; ")
        for name, key in zip(self._choices, self.numbered, strict=False):
            key.setChecked(name.casefold() in chosen)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._name_keys()

    @property
    def _choices(self) -> Sequence[str]:
        return (self.names if self._sorting else self._reasons)[:_NUMBERED]

    def _lay_out(self) -> None:
        """The keys that answer the job's question are the large ones, and come first."""
        verdicts, numbered = list(self.verdicts.values()), self.numbered[: len(self._choices)]
        if self._sorting:
            parts = [([*numbered, self.other], 4, 2.4), ([*verdicts, self.skip, self.undo], 5, 1.8)]
        else:
            parts = [(verdicts, 3, 2.4), (numbered, 4, 1.8), ([self.other, self.skip, self.undo], 3, 1.8)]
        for grid, (keys, across, height) in zip(self._grids, parts, strict=False):
            for place, key in enumerate(keys):
                key.setFixedHeight(round(self.fontMetrics().height() * height))
                grid.addWidget(key, *divmod(place, across))
            for place in range(5):
                grid.setColumnStretch(place, int(place < across))
        self._last_row.setStretch(0, 1)
        self._last_row.setStretch(1, int(not self._sorting))
        for place, key in enumerate(self.numbered):
            key.setVisible(place < len(numbered))
        self._name_keys()
        self.show_decision(self._decision)

    def _name_keys(self) -> None:
        for place, (name, key) in enumerate(zip(self._choices, self.numbered, strict=False), 1):
            text = shortened(f"{place}: {name}")
            room = self.width() // 4 - 22
            key.setText(no_mnemonic(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)))
            key.setAccessibleName(name)
            key.setToolTip(tip(name if self._sorting else f"Exclude, with the reason “{name}”"))

    def _key(self, text: str, key: str, act: Callable[[], object], help: str = "") -> QPushButton:
        def press() -> None:
            act()
            self.show_decision(self._decision)

        made = button(f"{text} ({key})", press, help)
        made.setParent(self)
        made.setAccessibleName(text)
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        # A key that is held down would decide records as fast as they appear.
        QShortcut(QKeySequence(key), self, press, autoRepeat=False)
        return made

    def _give(self, verdict: str) -> None:
        self.decided.emit({"verdict": verdict} | ({} if verdict == "exclude" else {"reason": ""}))

    def _choose(self, place: int) -> None:
        for name in self._choices[place : place + 1]:
            self.decided.emit({"category": name} if self._sorting else {"verdict": "exclude", "reason": name})
