"""The buttons that decide a record, each with its key. They keep their places whatever is on show."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from kldgui.gui.views.widgets import Line, button, column, no_mnemonic, shortened, tip
from kldgui.project.judgements import Decision

_COLUMNS = 5
_VERDICT_KEYS = {"include": "I", "maybe": "M", "exclude": "E"}


class Keypad(QWidget):
    decided = Signal(str, str)
    """A field of the decision, and its value."""
    skipped = Signal()
    undone = Signal()
    category_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.names: Sequence[str] = ()
        """The categories. The first nine have keys."""
        self._decision = Decision()
        self.verdicts = {
            verdict: self._key(verdict.capitalize(), key, partial(self.decided.emit, "verdict", verdict))
            for verdict, key in _VERDICT_KEYS.items()
        }
        self.skip = self._key("Skip", "S", self.skipped.emit, "Come back to this record later.")
        self.undo = self._key("Undo", "U", self.undone.emit, "Take back the last change.")
        self.other = self._key(
            "Category…", "C", self.category_wanted.emit, "Choose any category, or make one."
        )
        self.categories = [self._key("", str(place + 1), partial(self._file, place)) for place in range(9)]
        self.note = QLineEdit(placeholderText="Note (N, then Enter)")
        self.note.setAccessibleName("Note")
        self.notes = Line(role="faint")
        QShortcut(QKeySequence("N"), self, self.note.setFocus)
        QShortcut(QKeySequence("Backspace"), self, partial(self.decided.emit, "", ""), autoRepeat=False)
        grid = QGridLayout()
        grid.setSpacing(6)
        keys = [*self.verdicts.values(), self.skip, self.undo, self.other, *self.categories]
        for place, key in enumerate(keys):
            key.setFixedHeight(round(self.fontMetrics().height() * (2.2 if place < _COLUMNS else 1.6)))
            grid.addWidget(key, *divmod(place, _COLUMNS))
            grid.setColumnStretch(place % _COLUMNS, 1)
        self.setLayout(column(grid, self.note, self.notes))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.show_categories(())

    def show_categories(self, names: Sequence[str]) -> None:
        self.names = names
        for place, key in enumerate(self.categories):
            name = names[place] if place < len(names) else ""
            text = self.fontMetrics().elidedText(
                shortened(f"{place + 1}{': ' * bool(name)}{name}"),
                Qt.TextElideMode.ElideRight,
                key.width() - 22,
            )
            key.setText(no_mnemonic(text))
            key.setAccessibleName(name or f"Category {place + 1}")
            key.setToolTip(tip(name or "A new category gets the next free key."))
            key.setEnabled(bool(name))
        self.show_decision(self._decision)

    def show_decision(self, decision: Decision) -> None:
        self._decision = decision
        for verdict, key in self.verdicts.items():
            key.setCheckable(True)
            key.setChecked(verdict == decision.verdict)
        for name, key in zip(self.names, self.categories, strict=False):
            key.setCheckable(True)
            key.setChecked(name.casefold() == decision.category.casefold())

    def show_notes(self, text: str) -> None:
        """All the record's notes, where some are not this screener's to edit."""
        self.notes.setText(text and f"Notes: {text}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_categories(self.names)

    def _key(self, text: str, key: str, act: Callable[[], object], help: str = "") -> QPushButton:
        def press() -> None:
            act()
            self.show_decision(self._decision)

        made = button(f"{text} ({key})", press, help)
        made.setAccessibleName(text)
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        # A key that is held down would decide records as fast as they appear.
        QShortcut(QKeySequence(key), self, press, autoRepeat=False)
        return made

    def _file(self, place: int) -> None:
        if place < len(self.names):
            self.decided.emit("category", self.names[place])
