"""Pinto's experiment as a table and two plots. A click on a row or a point applies its recipe."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from kldgui.engine.divergence import SYMMETRIC_MEASURES
from kldgui.engine.hierarchy import LINKAGES
from kldgui.engine.vocabulary import SCORES
from kldgui.gui.session import Query, Session
from kldgui.gui.veil import Veil
from kldgui.gui.views.plot import Axis, Plot, Rule, Series
from kldgui.gui.views.table import Table
from kldgui.gui.views.widgets import STRETCH, Line, box, button, choice, column, label, row, split
from kldgui.project.clusters import scores
from kldgui.project.comparison import (
    FIRST_PAPER,
    ONE_CLUSTER,
    RECIPES,
    RECOMMENDED,
    SHARES,
    Experiment,
    curve_items,
    experiment,
)
from kldgui.project.settings import OPTIONS

_SHARE = Axis("Terms kept", format=".0%", least=0.17, most=0.93)
_SCORE_NAMES = ("NMI", "F-measure")


class RecipesPage(QWidget):
    """The experiment runs only while this is on show, and goes on from where it stopped."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.shown: Experiment | None = None
        self._scored = -1
        self._follows_best = True
        self.caption, self.outcome = Line(), Line()
        self.measure, self.linkage = (
            choice(
                f"{OPTIONS[name].label}, in the plots", [(key, OPTIONS[name].choices[key]) for key in keys]
            )
            for name, keys in (("measure", SYMMETRIC_MEASURES), ("linkage", LINKAGES))
        )
        self.plots = [Plot(f"{name} by the share of terms kept", _SHARE, Axis(name)) for name in _SCORE_NAMES]
        self.table = Table("Ways to cluster", session.workers)
        self.to_clusters = button("Show in Clusters", partial(session.panel_wanted.emit, "Clusters"))
        plotted = row(label("Plots for", "faint"), self.measure, self.linkage, STRETCH)
        upper = box(column(plotted, row(*self.plots)))
        results = split((upper, 1), (self.table, 1), vertical=True)
        self.setLayout(column(self.caption, results, row(self.outcome, self.to_clusters)))
        self.setFocusProxy(self.table)
        self._experiment = Query(session, self, experiment, self._show)
        self._veil = Veil(self._experiment, self)
        self._scores = Query(session, self, scores, lambda _: None)
        self._scores.status_changed.connect(self._show_outcome)
        session.published.connect(self._show_part)
        session.changed.connect(self._follow_settings)
        self.table.item_chosen.connect(self._plot_with)
        self.table.clicked.connect(self._apply_current)
        self.table.activated.connect(self._apply_current)
        for plot in self.plots:
            plot.point_clicked.connect(self._apply_point)
        for control in (self.measure, self.linkage):
            control.currentIndexChanged.connect(self._plot_chosen)
        self._show_outcome()

    def showEvent(self, event: QShowEvent) -> None:
        if self._experiment.answer is None and not self._experiment.busy:
            self._experiment.ask()

    def hideEvent(self, event: QHideEvent) -> None:
        # Minimising the window is no reason to stop.
        if self._experiment.busy and not event.spontaneous():
            self._experiment.forget()

    def _show_part(self, part: object) -> None:
        if isinstance(part, Experiment) and self._experiment.busy:
            self._show(part)
            self._veil.lift()

    def _show(self, found: Experiment) -> None:
        self.shown = found
        status = "" if found.finished else f"Tried {found.tried:,} of {len(RECIPES):,}. "
        self.caption.setText(status + found.method)
        self.table.show_listing(found.listing())
        if self._follows_best and found.tried > FIRST_PAPER:
            self._set_plotted(int(found.ranked[0]))
        self._plot()
        self._follow_settings()

    def _plot_with(self, item: int) -> None:
        if item >= FIRST_PAPER:
            self._set_plotted(item)
            self._plot_chosen()

    def _set_plotted(self, item: int) -> None:
        for control, value in ((self.measure, RECIPES[item].measure), (self.linkage, RECIPES[item].linkage)):
            with QSignalBlocker(control):
                control.setCurrentIndex(control.findData(value))

    def _plot_chosen(self) -> None:
        self._follows_best = False
        self._plot()

    def _plot(self) -> None:
        if not (found := self.shown):
            return
        curves = found.values[curve_items(self.measure.currentData(), self.linkage.currentData())]
        shares, names = np.array(SHARES) / 100, OPTIONS["term_score"].choices
        for side, plot in enumerate(self.plots):
            series = [
                Series(shares, curves[tone, :, side], names[score], tone, points=True)
                for tone, score in enumerate(SCORES)
            ]
            rules = [
                Rule("y", value, str(RECIPES[item]), tone)
                for item, tone in ((RECOMMENDED, "text"), (ONE_CLUSTER, "faint"))
                if math.isfinite(value := found.values[item, side]) and value
            ]
            # One scale for every measure and link, so that switching between them shows the difference.
            top = float(np.nanmax(found.values[:, side])) * 1.15
            plot.show_series(
                series, rules, (_SHARE, Axis(_SCORE_NAMES[side], format=".2f", least=0, most=top))
            )

    def _apply_current(self) -> None:
        self._apply(self.table.current_item)

    def _apply_point(self, score: int, share: int) -> None:
        item = int(curve_items(self.measure.currentData(), self.linkage.currentData())[score, share])
        self.table.show_item(item)
        self._apply(item)

    def _apply(self, item: int) -> None:
        session, found = self._session, self.shown
        if item == ONE_CLUSTER:
            session.told.emit("One cluster is only a yardstick: the score that any method has to beat.")
        elif found and item >= 0 and item != found.in_use(session.state):
            self._plot_with(item)
            session.apply(found.edit(session.state, item))

    def _follow_settings(self) -> None:
        item = self.shown.in_use(self._session.state) if self.shown else -1
        if item != self._scored:
            self._scored = item
            self.table.show_item(item)
            if item >= 0:
                self._scores.ask()
            else:
                self._scores.forget()

    def _show_outcome(self) -> None:
        """The scores of the recipe in use are the Clusters panel's own, so on all records."""
        query, item = self._scores, self._scored
        self.to_clusters.setEnabled(item >= 0)
        if item < 0:
            self.outcome.setText("Click a row or a point to cluster that way. Undo takes it back.")
            return
        result = "Clustering…" if query.busy else str(query.error or "")
        if query.answer and not (query.busy or query.cancelled):
            result = f"On all records: NMI {query.answer.nmi:.3f}, F-measure {query.answer.f_measure:.3f}."
        self.outcome.setText(f"{result} In use: {RECIPES[item]}.")
