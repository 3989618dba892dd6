"""The lists that follow the threshold: one record's suggestions, and those that many records keep."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QPen

from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.gui.tasks.workers import Workers
from kldgui.gui.theme import colours, translucent
from kldgui.gui.views.figure import CENTRE, RIGHT, draw_text
from kldgui.gui.views.table import Table
from kldgui.pipeline.indexing.corrections import ACCEPTED, REJECTED
from kldgui.pipeline.indexing.indexer import Indexer
from kldgui.presenters.reading import headline
from kldgui.presenters.tables import Column, Listing
from kldgui.presenters.tuning import Overview, Tuning

_TICKS = 2
"""The column that marks what the records came with."""
_CHIPS = 24
"""No line has room for more."""


def _lines(table: Table, painter: QPainter) -> Iterator[tuple[int, int, QRectF]]:
    """The row, item and area of each line on show, with its selection painted."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    area, height, first = table.viewport().rect(), table.rowHeight(0), max(table.rowAt(0), 0)
    top, chosen = table.rowViewportPosition(first), table.currentIndex().row()
    for row, item in enumerate(
        table.listing.items[first : first + area.height() // height + 2].tolist(), first
    ):
        line = QRectF(0, top + (row - first) * height, area.width(), height)
        if row == chosen:
            painter.fillRect(line, translucent(colours().accent, 0.2 if table.hasFocus() else 0.12))
        yield row, item, line


class SuggestionList(Table):
    """Those that are kept, a line, and the others in grey. The items are ranks."""

    def __init__(self, indexer: Indexer, workers: Workers) -> None:
        super().__init__(f"{indexer.noun.capitalize()}s", workers, f"No {indexer.noun} is suggested here.")
        self._indexer = indexer
        self._columns: list[Column] = []
        self._above: Bools = np.empty(0, bool)
        self._verdicts: Ints = np.empty(0, np.int8)
        self._lengths = np.empty(0)
        self.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.horizontalHeader().setSortIndicatorShown(False)
        self.horizontalHeader().setSectionsClickable(False)

    def show_tuning(self, found: Tuning) -> None:
        self._columns, self._verdicts = found.columns(self._indexer), found.verdicts
        self._lengths = found.strengths / found.strengths.max(initial=1e-9)

    def show_ticks(self, shown: bool) -> None:
        if self.isColumnHidden(_TICKS) == shown:
            self.setColumnHidden(_TICKS, not shown)
            self._size_columns()

    def show_cut(self, above: Bools) -> None:
        self._above = above
        states = ["below the threshold", "kept", "rejected", "accepted"]
        codes = np.where(self._verdicts == 0, above, 2 + (self._verdicts == ACCEPTED))
        status = Column("Status", lambda rank: states[codes[rank]], width=7)
        self.show_listing(Listing([*self._columns, status], np.argsort(~above, kind="stable")))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not len(self.listing.items):
            super().paintEvent(event)
            return
        used, count, struck = colours(), int(self._above.sum()), QFont(self.font())
        struck.setStrikeOut(True)
        spans = [(self.columnViewportPosition(n) + 6, self.columnWidth(n) - 12) for n in range(4)]
        number = self.fontMetrics().horizontalAdvance("100.0%")
        with QPainter(self.viewport()) as painter:
            for row, rank, line in _lines(self, painter):
                label, strength, tick, status = (QRectF(x, line.y(), w, line.height()) for x, w in spans)
                verdict, texts = self._verdicts[rank], [column.text(rank) for column in self._columns]
                kept = row < count and verdict != REJECTED
                ink = used.text if kept else used.faint
                bar = strength.adjusted(0, line.height() * 0.33, -number - 4, -line.height() * 0.33)
                bar.setWidth(bar.width() * float(self._lengths[rank]))
                painter.fillRect(bar, used.accent if kept else used.grey)
                draw_text(painter, strength, texts[1], ink, RIGHT)
                draw_text(painter, tick, texts[2], used.of(2), CENTRE)
                if verdict:
                    word = "rejected" if verdict == REJECTED else "accepted" if texts[1] else "added"
                    draw_text(painter, status, word, used.bad if verdict == REJECTED else used.good)
                painter.setFont(struck if verdict == REJECTED else self.font())
                draw_text(painter, label, texts[0], ink)
                painter.setFont(self.font())
            y = max(self.rowViewportPosition(0) + count * self.rowHeight(0), 1 if not count else -9)
            painter.setPen(QPen(used.bad, 2))
            painter.drawLine(QLineF(0, y, self.viewport().width(), y))


class RecordsList(Table):
    """Each record's title above what it keeps. The items are records."""

    def __init__(self, indexer: Indexer, workers: Workers) -> None:
        super().__init__(f"{indexer.noun.capitalize()}s of every record", workers)
        self._indexer = indexer
        self._found: Overview | None = None
        self._cut = 0.0, 0
        self._read: dict[int, tuple[Tuning, Bools, Ints, dict[int, tuple[str, int]]]] = {}
        self.horizontalHeader().hide()
        self.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.verticalHeader().setDefaultSectionSize(round(self.fontMetrics().height() * 3.1))

    def show_cut(self, found: Overview, threshold: float, top: int) -> None:
        if found is not self._found:
            self._read.clear()
        self._found, self._cut = found, (threshold, top)
        self.show_listing(found.listing(self._indexer, threshold, top))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (self._found and len(self.listing.items)):
            return
        used, unit = colours(), self.fontMetrics().height()
        if len(self._read) > 500:
            self._read.clear()
        with QPainter(self.viewport()) as painter:
            for _, record, line in _lines(self, painter):
                if self._found.rows.row(record) < 0:
                    continue
                title = QRectF(8, line.y() + 0.2 * unit, line.width() - 16, 1.2 * unit)
                draw_text(painter, title, headline(self._found.rows.records[record]), used.faint)
                self._paint_chips(painter, self._found, record, title.translated(0, 1.3 * unit))
                painter.fillRect(QRectF(0, line.bottom() - 1, line.width(), 1), translucent(used.line, 0.6))

    def _paint_chips(self, painter: QPainter, found: Overview, record: int, room: QRectF) -> None:
        if record not in self._read:
            own = found.of_record(record)
            self._read[record] = own, own.matches, own.verdicts, {}
        own, matches, verdicts, chips = self._read[record]
        used, metrics, kept = colours(), self.fontMetrics(), own.kept(*self._cut)
        if new := [rank for rank in kept[:_CHIPS].tolist() if rank not in chips]:
            for rank, label in zip(new, own.labels(np.array(new)), strict=True):
                text = label[:80] + " ✓" * int(matches[rank])
                chips[rank] = text, metrics.horizontalAdvance(text) + 14
        left, spare, shown = room.x(), metrics.horizontalAdvance("100 more"), 0
        for rank in kept[:_CHIPS].tolist():
            text, width = chips[rank]
            if left + width > room.right() - spare * (shown + 1 < len(kept)):
                break
            chip, colour = (
                QRectF(left, room.y(), width, room.height()),
                used.of(2 if matches[rank] else "accent"),
            )
            painter.setPen(colour if verdicts[rank] else Qt.PenStyle.NoPen)
            painter.setBrush(translucent(colour, 0.16))
            painter.drawRoundedRect(chip, 5, 5)
            painter.setPen(used.text)
            painter.drawText(chip, CENTRE, text)
            left, shown = left + width + 5, shown + 1
        if shown < len(kept) or not shown:
            rest = QRectF(left, room.y(), room.right() - left, room.height())
            draw_text(painter, rest, f"{len(kept) - shown:,} more" if len(kept) else "none", used.faint)
