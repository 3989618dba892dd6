"""The views of the topics beside the tree: k-means' groups, the outline, and the topics by year."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.figures.plot import Axis, Series
from kldgui.figures.years import MARGIN, ROW, years_figure
from kldgui.gui.panels.clusters.figure_dialog import FigureDialog, copy_figure
from kldgui.gui.parts.controls import labelled_setting
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.bars import Bar, Bars
from kldgui.gui.views.canvas import Canvas
from kldgui.gui.views.charts import Plot
from kldgui.gui.views.table import Table
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import box, column, label, open_dialog, scrolling, split
from kldgui.pipeline.topics.describing import ByYear, by_year
from kldgui.presenters.branches import Overview, start_note
from kldgui.presenters.tables import EMPTY
from kldgui.presenters.topics.outline import Outline, outline
from kldgui.wording import counted

_MOST_BARS = 200


class _Sizes(Bars):
    """What is saved or copied is the figure for print."""

    def __init__(self, session: Session) -> None:
        super().__init__("Clusters by k-means", 0.6)
        self._session = session

    def ask_to_save(self) -> None:
        open_dialog(FigureDialog(self._session, self))

    def copy(self) -> None:
        copy_figure(self._session)


class GroupsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.bars = _Sizes(session)
        self.bars.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.totals = Plot("K-means converging", Axis("Step", whole=True), Axis("Total distance"))
        self.start = label(role="faint", wrap=True)
        self._run = box(column(labelled_setting(session, "kmeans_start"), self.totals, self.start))
        self.setLayout(column(split((scrolling(self.bars), 3), (self._run, 2))))

    def show_overview(self, found: Overview) -> None:
        sizes, names = found.clusters.sizes[:_MOST_BARS].tolist(), found.names.shown
        bars = [Bar(names[n], size, f"{size:,}", n) for n, size in enumerate(sizes)]
        more = [Bar(f"{len(names) - len(bars):,} more: see Outline")] * (len(names) > len(bars))
        self.bars.show_bars(bars + more)
        self.show_totals(totals := found.clusters.totals)
        if totals is not None:
            self.start.setText(start_note(self._session.state.settings, len(totals) - 1))

    def cluster_at(self, point: QPointF) -> int:
        return place if (place := self.bars.bar_at(point)) < _MOST_BARS else -1

    def show_totals(self, totals: Floats | None) -> None:
        self._run.setVisible(totals is not None)
        self.start.setText("")
        if totals is not None:
            self.totals.show_series([Series(np.arange(len(totals), dtype=float), totals, points=True)])


class OutlinePage(QWidget):
    chosen = Signal(object)
    """Records."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.table = Table("Outline of the clusters", session.workers)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.setLayout(column(self.table))
        self._outline = Query(session, self, outline, self._show)
        Veil(self._outline, self)
        self.table.item_chosen.connect(lambda item: self.chosen.emit(self.records(item)))
        session.selection_changed.connect(self._follow)
        self._outline.ask()

    def records(self, item: int) -> Ints:
        return self._outline.answer.records(item) if self._outline.answer and item >= 0 else EMPTY.items

    def item_at(self, point: QPointF) -> int:
        row = self.table.rowAt(int(point.y()))
        return int(self.table.listing.items[row]) if row >= 0 else -1

    def cluster_at(self, point: QPointF) -> int:
        found, item = self._outline.answer, self.item_at(point)
        return int(found.clusters[item]) if found and item >= 0 else -1

    def _show(self, found: Outline) -> None:
        self.table.show_listing(found.listing, renumbered=True)
        self._follow()

    def _follow(self) -> None:
        if found := self._outline.answer:
            self.table.show_item(found.item_of(self._session.selection))


class YearChart(Canvas):
    clicked = Signal(int, object)
    """A cluster, and (rows,) whether each is of the year."""

    def __init__(self) -> None:
        self.shown = ByYear([], [], [], np.empty((0, 0), np.int64), "", EMPTY.items)
        super().__init__("Clusters by year", partial(years_figure, *self.shown[:5]))

    def show_years(self, found: ByYear) -> None:
        self.shown, self._drawing = found, partial(years_figure, *found[:5])
        self.setMinimumHeight(math.ceil(self._sheet().unit * (ROW * len(found.names) + MARGIN)))
        self.update()

    def describe(self, point: QPointF) -> str:
        if not (cell := self._cell_at(point)):
            return ""
        found = self.shown
        return f"{found.names[cell[0]]}\n{found.years[cell[1]]}: {counted(found.counts[cell], 'record')}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (cell := self._cell_at(event.position())) and self.shown.counts[cell]:
            self.clicked.emit(self.shown.clusters[cell[0]], self.shown.columns == cell[1])

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        year, topic = map(round, self.values_at(point)) if self.shows_axes else (-1, -1)
        return (
            (topic, year)
            if 0 <= topic < len(self.shown.names) and 0 <= year < len(self.shown.years)
            else None
        )


class YearsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.chart = YearChart()
        self.setLayout(column(scrolling(self.chart)))
        self.query = Query(session, self, by_year, self.chart.show_years)
        Veil(self.query, self)
        self.query.ask()
