"""The lesson's texts, open to editing."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPlainTextEdit, QSizePolicy, QWidget

from kldgui.gui.views.widgets import label
from kldgui.presenters.lesson.texts import LETTERS, LONGEST_CATEGORY, LONGEST_TEXT, Lesson, Text

_NAMES = [*LETTERS, "New"]


class _Words(QPlainTextEdit):
    """A few lines of plain text. What would make it too long is not taken."""

    def __init__(self, name: str) -> None:
        super().__init__(tabChangesFocus=True, placeholderText="Type a few words")
        self.setAccessibleName(name)
        self.setToolTip(f"Up to {LONGEST_TEXT} characters")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(24)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(2)
        self.textChanged.connect(self._hold_to_limit)

    def _hold_to_limit(self) -> None:
        text = self.toPlainText()
        if (excess := len(text) - LONGEST_TEXT) > 0:
            cursor = self.textCursor()
            # Qt counts UTF-16 units. What was just typed or pasted ends at the cursor.
            before = text.encode("utf-16-le", "surrogatepass")[: 2 * cursor.position()]
            typed = before.decode("utf-16-le", "surrogatepass")
            if len(typed) < excess:
                cursor.movePosition(QTextCursor.MoveOperation.End)
                typed = text
            cursor.setPosition(
                len(typed[:-excess].encode("utf-16-le", "surrogatepass")) // 2,
                QTextCursor.MoveMode.KeepAnchor,
            )
            cursor.joinPreviousEditBlock()
            cursor.removeSelectedText()
            cursor.endEditBlock()


class TextEditor(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.words = [_Words(f"Text {letter}") for letter in LETTERS] + [_Words("The new text")]
        self.categories = [QLineEdit(maxLength=LONGEST_CATEGORY, placeholderText="None") for _ in LETTERS]
        self.epsilon = Lesson.epsilon
        self._names = [label(name, "heading") for name in _NAMES]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        for place, (name, words) in enumerate(zip(self._names, self.words, strict=True)):
            name.setAlignment(Qt.AlignmentFlag.AlignCenter)
            name.setMargin(3)
            grid.addWidget(name, place, 0)
            grid.addWidget(words, place, 1, 1, 1 if place < len(LETTERS) else 2)
            grid.setRowStretch(place, 1)
            words.textChanged.connect(self.edited)
        for place, category in enumerate(self.categories):
            category.setAccessibleName(f"Category of text {LETTERS[place]}")
            category.setToolTip("The text's category")
            category.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            category.setAlignment(Qt.AlignmentFlag.AlignCenter)
            category.textEdited.connect(self.edited)
            grid.addWidget(category, place, 2)
            self.setTabOrder(self.words[place], category)
            self.setTabOrder(category, self.words[place + 1])
        grid.setColumnStretch(1, 4)
        grid.setColumnStretch(2, 1)

    @property
    def lesson(self) -> Lesson:
        *texts, new_text = (words.toPlainText() for words in self.words)
        return Lesson(
            tuple(map(Text, (category.text() for category in self.categories), texts)), new_text, self.epsilon
        )

    def show_lesson(self, lesson: Lesson) -> None:
        """Replace every text, as one edit."""
        self.epsilon = lesson.epsilon
        with QSignalBlocker(self):
            for text, category, words in zip(lesson.texts, self.categories, self.words, strict=False):
                category.setText(text.category)
                category.setCursorPosition(0)
                words.setPlainText(text.words)
            self.words[-1].setPlainText(lesson.new_text)
        self.edited.emit()

    def set_epsilon(self, epsilon: float) -> None:
        self.epsilon = epsilon
        self.edited.emit()

    def show_roles(self, roles: Mapping[int, str]) -> None:
        """Single out some texts, each with its name in the formula."""
        for place, widget in enumerate(self._names):
            # The new text's name is long, so its role stands above it.
            equals = " = " if place < len(LETTERS) else " =\n"
            widget.setText(equals.join(filter(None, [roles.get(place), _NAMES[place]])))
            chosen = "background: palette(highlight); color: palette(highlighted-text); border-radius: 4px;"
            widget.setStyleSheet(chosen if place in roles else "")
