"""The categorisers' cross-validated accuracies, and the confusion matrix of one of them."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QPushButton, QWidget

from kldgui.engine.classify.calibration import FOLDS
from kldgui.figures.heat_map import Grid
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.charts import HeatMap
from kldgui.gui.views.table import Table
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import Line, box, column, label, row, split, tip
from kldgui.presenters.comparison.confusion import Cell, Confusion, accuracy, confusion
from kldgui.project.settings import OPTIONS
from kldgui.wording import counted

_NAMES = OPTIONS["categoriser"].choices


class _Accuracy(QPushButton):
    """One categoriser's name above its accuracy."""

    def __init__(self, session: Session, method: str) -> None:
        super().__init__(autoDefault=False)
        self.setCheckable(True)
        self._method = method
        self.setToolTip(tip(f"Show its mistakes.\n{OPTIONS['categoriser'].help}"))
        self.query = Query(session, self, accuracy, lambda _: None)
        self.query.status_changed.connect(self._show)
        self.query.ask(method)

    def _show(self) -> None:
        query = self.query
        result = "…" if query.busy else "–"
        if query.answer is not None and not (query.busy or query.cancelled):
            result = f"{query.answer:.1%} right"
        self.setText(f"{_NAMES[self._method]}\n{result}")


class CategorisersPage(QWidget):
    """Choosing a categoriser here only shows its matrix. The project's own stays as it is."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._place: tuple[int, int] | None = None
        self.methods = {method: _Accuracy(session, method) for method in _NAMES}
        self.caption, self.heading, self.count = Line(), Line(role="heading"), label(role="faint")
        self.matrix = HeatMap("Confusion matrix")
        self.matrix.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.pairs = Table("Categories and what they were taken for", session.workers)
        self.records = Table("Records of the cell", session.workers, "No records.")
        listed = box(column(row(self.heading, self.count), self.records))
        lists = split((self.pairs, 2), (listed, 3), vertical=True)
        results = box(column(self.caption, split((self.matrix, 10), (lists, 7))))
        self.setLayout(column(row(*self.methods.values()), results))
        self._confusion = Query(session, self, confusion, self._show)
        self._confusion.status_changed.connect(self._resume)
        Veil(self._confusion, results)
        group = QButtonGroup(self)
        for method, chooser in self.methods.items():
            group.addButton(chooser)
            chooser.toggled.connect(partial(self._choose_method, method))
        self.matrix.clicked.connect(self._choose_cell)
        self.pairs.item_chosen.connect(self._choose_pair)
        self.records.item_chosen.connect(session.read)
        self.records.items_selected.connect(session.select)
        self.methods[session.state.settings.categoriser].setChecked(True)

    def _choose_method(self, method: str, chosen: bool) -> None:
        if chosen:
            self._confusion.ask(method)

    def _resume(self) -> None:
        """Continuing after Cancel brings back the accuracies too."""
        if self._confusion.busy:
            for chooser in self.methods.values():
                chooser.query.refresh()

    def _show(self, found: Confusion) -> None:
        self.caption.setText(
            f"Each of {counted(len(found.rows), 'labelled record')} is categorised from the others "
            f"({FOLDS}-fold cross-validation). Click a cell for its records."
        )
        grid, (height, width) = found.matrix.astype(float), found.matrix.shape
        self.matrix.show_grid(
            Grid(found.headings[:height], found.headings, grid, found.shades, ",.0f", "Category", "Taken for")
        )
        self.pairs.show_listing(found.listing)
        if self._place and np.less(self._place, (height, width)).all():
            self._show_cell(found.cell(*self._place))
            self.pairs.show_item(found.pair_at(*self._place))
        else:
            first = int(found.listing.items[0])
            self._show_cell(found.pair(first))
            self.pairs.show_item(first)

    def _choose_cell(self, given: int, taken: int) -> None:
        if found := self._confusion.answer:
            self.pairs.show_item(found.pair_at(given, taken))
            self._open(found.cell(given, taken))

    def _choose_pair(self, item: int) -> None:
        if (found := self._confusion.answer) and item < len(found.pairs):
            self._open(found.pair(item))

    def _open(self, cell: Cell) -> None:
        self._place, records = cell.place, cell.listing.items
        self._show_cell(cell)
        self._session.select(records)
        if len(records):
            self.records.show_item(int(records[0]))
            self._session.read(records[0])

    def _show_cell(self, cell: Cell) -> None:
        self.matrix.show_grid(self.matrix.grid, [cell.place])
        self.heading.setText(cell.title)
        self.count.setText(counted(len(cell.listing.items), "record"))
        self.records.show_listing(cell.listing)
