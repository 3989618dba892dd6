"""A record's title and abstract, with highlights."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QContextMenuEvent, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QMenu, QTextBrowser, QTextEdit

from kldgui.formats.record import Record
from kldgui.gui.theme import colours, translucent
from kldgui.gui.views.widgets import popup_menu, scaled
from kldgui.presenters.reading import SHOWN_LETTERS, Mark, reading_text

_MOST_MARKS = 600
_ONE_PLACE_EACH = str.maketrans("\r\ufdd0\ufdd1\ufffc", "    ")


class MarkedText(QTextBrowser):
    menu_opening = Signal(QMenu, str)
    """The context menu, for others to add to, and the word under it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.document().setDocumentMargin(12)
        self.record: Record | None = None
        self.marks: Sequence[Mark] = ()
        self._text = ""
        self._title_end = self._byline = 0

    def show_record(self, record: Record | None) -> None:
        self.record, self.marks = record, ()
        self.setExtraSelections([])
        self.clear()
        if record is None:
            return
        self._text = reading_text(record).translate(_ONE_PLACE_EACH)
        self._title_end = len(record.title[:SHOWN_LETTERS])
        title, faint, spaced = QTextCharFormat(), QTextCharFormat(), QTextBlockFormat()
        title.setFont(scaled(self.font(), 1.2, bold=True))
        faint.setForeground(colours().faint)
        spaced.setBottomMargin(6)
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.setBlockFormat(spaced)
        cursor.insertText(self._text[: self._title_end], title)
        before = cursor.position()
        authors = record.authors if len(record.authors) < 160 else record.authors[:160] + "…"
        byline = " · ".join(filter(None, [authors, record.year]))
        cursor.insertText("\n" * bool(record.title and byline) + byline, faint)
        if cursor.position():
            cursor.insertBlock()
        self._byline = cursor.position() - before - 1
        spaced.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        cursor.setBlockFormat(spaced)
        cursor.insertText(self._text[self._title_end + 1 :], QTextCharFormat())
        if not record.abstract:
            cursor.insertText("No abstract.", faint)
        elif len(record.abstract) > SHOWN_LETTERS:
            cursor.insertText("…\nThe rest is not shown here. It is analysed and exported whole.", faint)
        if record.keywords:
            cursor.insertText(f"\nAuthor keywords: {record.keywords[:1000]}", faint)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def show_marks(self, marks: Sequence[Mark]) -> None:
        if marks == self.marks or self.record is None:
            return
        self.marks, used, selections = marks, colours(), []
        for start, end, tone, strength in marks[:_MOST_MARKS]:
            cursor, look = QTextCursor(self.document()), QTextCharFormat()
            cursor.setPosition(self._position(start))
            cursor.setPosition(self._position(end), QTextCursor.MoveMode.KeepAnchor)
            look.setBackground(translucent(used.of(tone), 0.1 + 0.3 * min(strength, 1)))
            selection = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = cursor, look
            selections.append(selection)
        self.setExtraSelections(selections)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        cursor, menu = self.cursorForPosition(event.pos()), popup_menu(self)
        cursor.select(QTextCursor.SelectionType.WordUnderCursor)
        word = cursor.selectedText()
        self.menu_opening.emit(menu, word if any(map(str.isalpha, word)) else "")
        menu.addSeparator()
        menu.addAction("Copy", self.copy).setEnabled(self.textCursor().hasSelection())
        menu.addAction("Select all", self.selectAll)
        menu.popup(event.globalPos())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and (record := getattr(self, "record", None)):
            marks = self.marks
            self.show_record(record)
            self.show_marks(marks)

    def _position(self, letter: int) -> int:
        """Qt counts UTF-16 units, and the byline stands between title and abstract."""
        units = (
            letter
            if self._text.isascii()
            else len(self._text[:letter].encode("utf-16-le", "surrogatepass")) // 2
        )
        return min(
            units + (self._byline if letter > self._title_end else 0), self.document().characterCount() - 1
        )
