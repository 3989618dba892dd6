"""The buttons that decide a record, each with its key. They keep their places from record to record."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QPushButton, QSizePolicy, QWidget

from kldgui.gui.views.widgets import button, column, no_mnemonic, row, shortened, tip
from kldgui.project.judgements import Decision

_VERDICT_KEYS = {"include": "I", "maybe": "M", "exclude": "E"}
_NUMBERED, _ACROSS = 9, 4
_MARGINS = 24
"""Pixels of a button beside its text."""
_POLICY = QSizePolicy.Policy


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
        self._rows = [row() for _ in range(5)]
        self.setLayout(column(*self._rows))
        self.setSizePolicy(_POLICY.Preferred, _POLICY.Fixed)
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
        chosen = [*numbered, self.other] if self._sorting else numbered
        self._fours = [chosen[start : start + _ACROSS] for start in range(0, 3 * _ACROSS, _ACROSS)]
        lines = [*self._fours, [*verdicts, self.skip, self.undo], []]
        if not self._sorting:
            lines = [verdicts, *self._fours, [self.other, self.skip, self.undo]]
        for line in self._rows:
            while line.takeAt(0):
                pass
        self._rows[-1].addWidget(self.note, 1)
        for line, keys in zip(self._rows, lines, strict=True):
            for key in keys:
                large = key in (chosen if self._sorting else verdicts)
                key.setFixedHeight(round(self.fontMetrics().height() * (2.4 if large else 1.8)))
                beside_note = line is self._rows[-1]
                key.setSizePolicy(_POLICY.Minimum if beside_note else _POLICY.Ignored, _POLICY.Fixed)
                line.addWidget(key, int(not beside_note))
        for line, keys in zip(self._rows[not self._sorting :], self._fours, strict=False):
            for _ in range(-len(keys) % _ACROSS):
                line.addStretch()
        for place, key in enumerate(self.numbered):
            key.setVisible(place < len(numbered))
        self._name_keys()
        self.show_decision(self._decision)

    def _name_keys(self) -> None:
        """A long name takes the room that the others in its row can spare."""
        metrics, texts = self.fontMetrics(), {self.other: self.other.text()}
        for place, (name, key) in enumerate(zip(self._choices, self.numbered, strict=False), 1):
            texts[key] = shortened(f"{place}: {name}")
            key.setAccessibleName(name)
            key.setToolTip(tip(name if self._sorting else f"Exclude, with the reason “{name}”"))
        for line, keys in zip(self._rows[not self._sorting :], self._fours, strict=False):
            needs = [metrics.horizontalAdvance(texts[key]) + _MARGINS for key in keys]
            widths = _shares(
                [*needs, *[0] * (_ACROSS - len(keys))], self.width() - (_ACROSS - 1) * line.spacing()
            )
            for place, width in enumerate(widths[: line.count()]):
                # Qt puts no spacing before an empty place.
                line.setStretch(place, width + line.spacing() * (place >= len(keys)))
            for key, need, width in zip(keys, needs, widths, strict=False):
                cut = metrics.elidedText(texts[key], Qt.TextElideMode.ElideRight, width - _MARGINS)
                key.setText(no_mnemonic(texts[key] if need <= width or key is self.other else cut))

    def _key(self, text: str, key: str, act: Callable[[], object], help: str = "") -> QPushButton:
        def press() -> None:
            act()
            self.show_decision(self._decision)

        made = button(f"{text} ({key})", press, help)
        made.setParent(self)
        made.setAccessibleName(text)
        # A key that is held down would decide records as fast as they appear.
        QShortcut(QKeySequence(key), self, press, autoRepeat=False)
        return made

    def _give(self, verdict: str) -> None:
        self.decided.emit({"verdict": verdict} | ({} if verdict == "exclude" else {"reason": ""}))

    def _choose(self, place: int) -> None:
        for name in self._choices[place : place + 1]:
            self.decided.emit({"category": name} if self._sorting else {"verdict": "exclude", "reason": name})


def _shares(needs: Sequence[int], room: int) -> list[int]:
    """Widths that fill the room and are as equal as the needs allow. If it is short, the widest give way."""
    short, widths, left = sum(needs) > room, [0] * len(needs), max(room, 0)
    for done, place in enumerate(sorted(range(len(needs)), key=needs.__getitem__, reverse=not short)):
        widths[place] = (min if short else max)(needs[place], left // (len(needs) - done))
        left -= widths[place]
    return widths
