"""A record as a card to read, with highlights."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QTextBrowser, QTextEdit

from kldgui.formats.record import Record
from kldgui.gui.theme import colours, translucent
from kldgui.gui.views.widgets import popup_menu, scaled
from kldgui.pipeline.searching import found_spans
from kldgui.presenters.card import kind_in_words, place_in_journal
from kldgui.presenters.reading import SHOWN_LETTERS, Mark, reading_text

_MOST_MARKS = 600
_MOST_LETTERS = {"authors": 160, "keywords": 1000, "subjects": 1000, "remark": 400}
_READING_WIDTH = 72
"""In ens, which comes to some 80 characters."""
_NOTCH = 120
_ONE_PLACE_EACH = str.maketrans("\r\ufdd0\ufdd1\ufffc", "    ")


class MarkedText(QTextBrowser):
    menu_opening = Signal(QMenu, str)
    """The context menu, for others to add to, and the word under it."""
    zoom_wanted = Signal(int)
    """Steps towards larger type."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.document().setDocumentMargin(12)
        self.record: Record | None = None
        self.marks: Sequence[Mark] = ()
        self.sought = ""
        """A query, whose matches are highlighted in every field."""
        self._text = ""
        self._remarks: Sequence[str] = ()
        self._fields: dict[str, tuple[int, str]] = {}
        """Where each field on show begins in the document, and its text."""
        self._zoom, self._turned = 1.0, 0

    def show_record(self, record: Record | None, remarks: Sequence[str] = ()) -> None:
        """`remarks` are lines to end with."""
        self.record, self.marks, self._remarks, self._fields = record, (), remarks, {}
        self.setExtraSelections([])
        self.clear()
        if record is None:
            return
        self._text = reading_text(record).translate(_ONE_PLACE_EACH)
        title_end = self._text.index("\n")
        title, body, faint, spaced = (
            QTextCharFormat(),
            QTextCharFormat(),
            QTextCharFormat(),
            QTextBlockFormat(),
        )
        title.setFont(scaled(self.font(), 1.2 * self._zoom, bold=True))
        body.setFont(scaled(self.font(), self._zoom))
        faint.setFont(scaled(self.font(), 0.92 * self._zoom))
        faint.setForeground(colours().faint)
        spaced.setBottomMargin(6)
        cursor = QTextCursor(self.document())

        def write(text: str, look: QTextCharFormat, field: str = "") -> None:
            self._fields[field] = cursor.position(), text
            cursor.insertText(text, look)

        def line(*parts: tuple[str, str], before: str = "") -> None:
            """A paragraph of those (field, text) that are filled."""
            for place, (field, text) in enumerate(part for part in parts if part[1]):
                write(" · " if place else "\n" * bool(cursor.position()) + before, faint)
                most = _MOST_LETTERS.get(field, 200)
                write(" ".join(text[:most].split()) + "…" * (len(text) > most), faint, field)

        cursor.beginEditBlock()
        cursor.setBlockFormat(spaced)
        write(self._text[:title_end], title, "title")
        line(("authors", record.authors))
        line(
            ("journal", record.journal),
            ("", record.year),
            ("", place_in_journal(record)),
            ("", kind_in_words(record)),
        )
        if cursor.position():
            cursor.insertBlock()
        spaced.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        cursor.setBlockFormat(spaced)
        write(self._text[title_end + 1 :], body, "abstract")
        if not record.abstract:
            write("No abstract.", faint)
        elif len(record.abstract) > SHOWN_LETTERS:
            write("…\nThe rest is not shown here. It is analysed and exported whole.", faint)
        line(("keywords", record.keywords), before="Author keywords: ")
        line(("subjects", record.subjects), before="Subjects: ")
        for remark in remarks:
            line(("remark", remark))
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self._highlight()

    def show_marks(self, marks: Sequence[Mark]) -> None:
        if marks != self.marks and self.record is not None:
            self.marks = marks
            self._highlight()

    def show_matches(self, query: str) -> None:
        self.sought = query
        self._highlight()

    def set_zoom(self, zoom: float) -> None:
        """The size of the type, as a factor."""
        self._zoom = zoom
        self._show_again()

    def _highlight(self) -> None:
        if self.record is None:
            return
        used, selections = colours(), []
        runs = [
            (self._position(start), self._position(end), tone, strength, False)
            for start, end, tone, strength in self.marks[:_MOST_MARKS]
        ]
        for field, (first, text) in self._fields.items() if self.sought else ():
            runs += [
                (first + _units(text, start), first + _units(text, end), "warn", 1.0, True)
                for start, end in found_spans(self.sought, field, text)[:_MOST_MARKS]
            ]
        for start, end, tone, strength, is_match in runs:
            cursor, look = QTextCursor(self.document()), QTextCharFormat()
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            look.setBackground(translucent(used.of(tone), 0.1 + 0.3 * min(strength, 1)))
            look.setFontUnderline(is_match)
            selection = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = cursor, look
            selections.append(selection)
        self.setExtraSelections(selections)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._limit_width()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._turned += event.angleDelta().y()
            if steps := int(self._turned / _NOTCH):
                self._turned -= steps * _NOTCH
                self.zoom_wanted.emit(steps)
        else:
            super().wheelEvent(event)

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
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and hasattr(self, "_zoom"):
            self._show_again()

    def _show_again(self) -> None:
        self._limit_width()
        if self.record:
            marks = self.marks
            self.show_record(self.record, self._remarks)
            self.show_marks(marks)

    def _limit_width(self) -> None:
        """The eye loses its way back along a longer line."""
        widest = round(self.fontMetrics().horizontalAdvance("n") * self._zoom * _READING_WIDTH)
        modes = QTextEdit.LineWrapMode
        mode = modes.FixedPixelWidth if self.viewport().width() > widest else modes.WidgetWidth
        if (mode, widest) != (self.lineWrapMode(), self.lineWrapColumnOrWidth()):
            self.setLineWrapColumnOrWidth(widest)
            self.setLineWrapMode(mode)

    def _position(self, letter: int) -> int:
        """In the document, of a place in `reading_text`."""
        after_title = letter - len(self._fields["title"][1]) - 1
        first, text = self._fields["title" if after_title < 0 else "abstract"]
        return first + _units(text, letter if after_title < 0 else after_title)


def _units(text: str, letters: int) -> int:
    """Qt counts in UTF-16."""
    if text.isascii():
        return min(letters, len(text))
    return len(text[:letters].encode("utf-16-le", "surrogatepass")) // 2
