"""A sortable table that stays quick at any length, and copies and exports what it shows."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import shiboken6
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QTableView

from kldgui.engine.numeric.arrays import Ints
from kldgui.formats.writing import write_table
from kldgui.gui.file_dialogs import ask_where_to_save
from kldgui.gui.tasks.workers import Job, Workers
from kldgui.gui.theme import colours, translucent
from kldgui.gui.views.figure import CENTRE, LEFT, RIGHT, draw_text
from kldgui.gui.views.widgets import popup_menu, tip
from kldgui.presenters.tables import EMPTY, Listing

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_VISIBLE = QAbstractItemView.ScrollHint.EnsureVisible
_PADDING, _DOT = 6, 14
_MOST_LINES = 20
"""Of one cell, so that its row fits on the screen."""
_DISPLAY, _TOOLTIP, _ALIGNMENT = (
    Qt.ItemDataRole.DisplayRole.value,
    Qt.ItemDataRole.ToolTipRole.value,
    Qt.ItemDataRole.TextAlignmentRole.value,
)


class _Model(QAbstractTableModel):
    listing = EMPTY

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.listing.items)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.listing.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TOOLTIP) or not index.isValid():
            return None
        text = self.listing.columns[index.column()].text(int(self.listing.items[index.row()]))
        return text if role == _DISPLAY else tip(text) if len(text) > 16 else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TOOLTIP, _ALIGNMENT) or orientation != Qt.Orientation.Horizontal:
            return None
        column = self.listing.columns[section]
        if role == _ALIGNMENT:
            return RIGHT if column.numeric else LEFT
        return column.title if role == _DISPLAY else tip(column.help)


class Table(QTableView):
    """Signals speak of the listing's items, whatever row they are in. Only the user's own moves emit them."""

    item_chosen = Signal(int)
    items_selected = Signal(object)
    menu_opening = Signal(QMenu, int)
    """The context menu, for others to add to, and the item under it or −1."""

    def __init__(self, name: str, workers: Workers, empty_text: str = "") -> None:
        super().__init__()
        self.empty_text = empty_text
        self._workers = workers
        self._unsorted = EMPTY
        self._sorting: Job | None = None
        self._quiet = False
        self._model = _Model(self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(round(self.fontMetrics().height() * 1.45))
        header = self.horizontalHeader()
        # With the table's own, each repaint of the header would ask about every selected row.
        header.setSelectionModel(QItemSelectionModel(self._model, self))
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(lambda: self._sort())
        header.sectionResized.connect(lambda: self._fit_rows())
        self.verticalScrollBar().valueChanged.connect(lambda: self._fit_rows())

    @property
    def listing(self) -> Listing:
        """What is on show, in the order shown."""
        return self._model.listing

    @property
    def current_item(self) -> int:
        row = self.currentIndex().row()
        return int(self.listing.items[row]) if row >= 0 else -1

    @property
    def selected_items(self) -> Ints:
        ranges = self.selectionModel().selection()
        rows = [np.arange(ranges.at(n).top(), ranges.at(n).bottom() + 1) for n in range(ranges.size())]
        return self.listing.items[np.unique(np.concatenate(rows)) if rows else []]

    def show_listing(self, listing: Listing, *, renumbered: bool = False, stay: bool = False) -> None:
        """The user's choice of order carries over, and so does the current item.

        If the items are `renumbered`, and stand for other things now, the view stays where it is instead.
        With `stay` it does so too, as for a list that has only lost or gained a row.
        """
        if renumbered:
            self.show_item(-1)
        if listing.header != self._unsorted.header:
            header = self.horizontalHeader()
            blocked = header.blockSignals(True)
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            header.blockSignals(blocked)
        self._unsorted = listing
        self._sort(stay=renumbered or stay)

    def show_item(self, item: int) -> None:
        """Move to an item's row, or to none if it is not listed."""
        if item != self.current_item:
            self._quiet = True
            if len(rows := np.flatnonzero(self.listing.items == item)):
                self.selectionModel().setCurrentIndex(self._model.index(int(rows[0]), 0), _ONLY_ROW)
            else:
                self.selectionModel().clear()
            self._quiet = False

    def copy(self) -> None:
        """Put the selected rows (or else all) on the clipboard, as a spreadsheet pastes them."""
        selected = self.selected_items
        listing = Listing(self.listing.columns, selected if len(selected) else self.listing.items)
        self._workers.start(lambda _: listing.as_text(), QGuiApplication.clipboard().setText)

    def ask_to_save(self) -> None:
        listing = self.listing
        if path := ask_where_to_save(
            self, "Export the table", self.accessibleName(), {".csv": "CSV", ".xlsx": "Excel"}
        ):
            self._workers.start(
                lambda progress: write_table(
                    path, listing.header, listing.rows(), progress.part(0, 1, "Exporting")
                ),
                lambda _: None,
            )

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if not self._quiet and current.isValid() and current.row() != previous.row():
            self.item_chosen.emit(self.current_item)

    def selectionChanged(self, selected: Any, deselected: Any) -> None:
        self.viewport().update()
        if not self._quiet:
            self.items_selected.emit(self.selected_items)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def scrollTo(self, index: Index, hint: QAbstractItemView.ScrollHint = _VISIBLE) -> None:
        """Rows that grew only once they were in view would push this one out again."""
        self._fit_page(index.row(), -1)
        self.updateGeometries()
        super().scrollTo(index, hint)

    def keyboardSearch(self, search: str) -> None:
        """Qt's search by typing would visit every row."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu, row = popup_menu(self), self.rowAt(event.pos().y())
        self.menu_opening.emit(menu, int(self.listing.items[row]) if row >= 0 else self.current_item)
        menu.addSeparator()
        menu.addAction("Copy", self.copy)
        menu.addAction("Export table…", self.ask_to_save)
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._size_columns()
        self._fit_rows()

    def paintEvent(self, event: QPaintEvent) -> None:
        """All cells in one call. Qt's own painting calls into Python seven times a cell."""
        used, listing, area = colours(), self.listing, self.viewport().rect()
        with QPainter(self.viewport()) as painter:
            if not len(listing.items):
                draw_text(painter, QRectF(area), self.empty_text, used.faint, CENTRE)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            height, first = self.verticalHeader().defaultSectionSize(), max(self.rowAt(0), 0)
            top, current = (
                self.rowViewportPosition(first),
                self.currentIndex().row() if self.hasFocus() else -1,
            )
            selection, spacing = self.selectionModel().selection(), self.fontMetrics().height()
            ranges = [(selection.at(n).top(), selection.at(n).bottom()) for n in range(selection.size())]
            spans = [
                (self.columnViewportPosition(n), self.columnWidth(n)) for n in range(len(listing.columns))
            ]
            for row, item in enumerate(
                listing.items[first : first + area.height() // height + 2].tolist(), first
            ):
                line = QRectF(0, top, area.width(), self.rowHeight(row))
                top += self.rowHeight(row)
                if any(start <= row <= end for start, end in ranges):
                    painter.fillRect(line, translucent(used.accent, 0.3 if row == current else 0.2))
                elif row % 2:
                    painter.fillRect(line, translucent(used.line, 0.18))
                for column, (left, width) in zip(listing.columns, spans, strict=True):
                    cell = QRectF(left + _PADDING, line.y(), width - 2 * _PADDING, height)
                    if column.indented is not None and column.indented[item]:
                        cell.setLeft(cell.x() + height)
                    if column.colours is not None and (tone := int(column.colours[item])) >= 0:
                        painter.setPen(Qt.PenStyle.NoPen)
                        painter.setBrush(used.of(tone))
                        painter.drawEllipse(QPointF(cell.x() + 4, cell.center().y()), 4, 4)
                        cell.setLeft(cell.x() + _DOT)
                    room = 1 + round(line.height() - height) // spacing
                    for text in self._lines(column.text(item), cell.width(), room):
                        draw_text(painter, cell, text, used.text, RIGHT if column.numeric else LEFT)
                        cell.translate(0, spacing)
                if top > area.height():
                    break

    def _lines(self, text: str, width: float, most: int) -> list[str]:
        """The text broken to this width. The last of the `most` lines takes what is left."""
        if most == 1 or not text:
            return [text] * bool(text)
        text = " ".join(text[:5000].split())
        layout, option, starts = QTextLayout(text, self.font()), QTextOption(), [0]
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        while len(starts) <= most and (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            starts.append(line.textStart() + line.textLength())
        layout.endLayout()
        units = text.encode("utf-16-le", "replace")
        cuts = [*(2 * start for start in starts[:-1]), len(units)]
        return [units[start:end].decode("utf-16-le", "replace") for start, end in pairwise(cuts)]

    def _fit_rows(self) -> None:
        self._fit_page(self.verticalScrollBar().value(), 1)

    def _fit_page(self, row: int, step: int) -> None:
        """Give a page of rows, down or up from this one, the height that their wrapping columns need."""
        listing, least = self.listing, self.verticalHeader().defaultSectionSize()
        wrapping = [
            (column, self.columnWidth(n) - 2 * _PADDING - _DOT * (column.colours is not None))
            for n, column in enumerate(listing.columns)
            if column.wraps
        ]
        room = self.viewport().height()
        while wrapping and room > 0 and 0 <= row < len(listing.items):
            item = int(listing.items[row])
            lines = max(len(self._lines(column.text(item), width, _MOST_LINES)) for column, width in wrapping)
            height = least + max(lines - 1, 0) * self.fontMetrics().height()
            if height != self.rowHeight(row):
                self.setRowHeight(row, height)
            row, room = row + step, room - height

    def _sort(self, *, stay: bool = False) -> None:
        if self._sorting:
            self._sorting.cancel()
        header, listing = self.horizontalHeader(), self._unsorted
        place, descending = (
            header.sortIndicatorSection(),
            header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )
        if 0 <= place < len(listing.columns):
            self._sorting = self._workers.start(
                lambda progress: listing.sorted(place, descending, progress.part(0, 1, "Sorting")),
                partial(self._show, stay=stay),
            )
        else:
            self._show(listing, stay=stay)

    def _show(self, listing: Listing, *, stay: bool) -> None:
        if not shiboken6.isValid(self):
            return
        old, item, top = self.listing, self.current_item, self.verticalScrollBar().value()
        if listing.header == old.header and np.array_equal(listing.items, old.items):
            self._model.listing = listing
            self._fit_rows()
            self.viewport().update()
            return
        self._quiet = True
        self._model.beginResetModel()
        self._model.listing = listing
        self._model.endResetModel()
        self._quiet = False
        self.doItemsLayout()
        self.verticalScrollBar().setValue(top if stay else 0)
        if listing.header != old.header:
            self._size_columns()
        self._fit_rows()
        # The scroll bar ends where the last page begins.
        self._fit_page(len(listing.items) - 1, -1)
        self.show_item(item)

    def _size_columns(self) -> None:
        columns, metrics = self.listing.columns, self.fontMetrics()
        letter = metrics.horizontalAdvance("0")
        widths = [
            column.width and max(column.width * letter, metrics.horizontalAdvance(column.title) + 14) + 14
            for column in columns
        ]
        for place, column in enumerate(columns):
            if column.wraps and widths[place] and 0 in widths:
                # It can go on below, and so leaves most of a narrow table to the main column.
                widths[place] = min(widths[place], max(self.viewport().width() * 2 // 7, 14 * letter))
        taken = sum(width for place, width in enumerate(widths) if not self.isColumnHidden(place))
        spare = (self.viewport().width() - taken) // max(widths.count(0), 1)
        for place, width in enumerate(widths):
            self.setColumnWidth(place, width or max(spare, 12 * letter))


_ONLY_ROW = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
