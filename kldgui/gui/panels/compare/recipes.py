"""Pinto's experiment as a table and two plots. A click on a row or a point applies its recipe."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from kldgui.engine.numeric.arrays import Ints
from kldgui.errors import KldError
from kldgui.figures.plot import Axis
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.charts import Plot
from kldgui.gui.views.table import Table
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import STRETCH, Line, box, button, choice, column, label, row, split
from kldgui.pipeline.recipes import (
    FIRST_PAPER,
    ONE_CLUSTER,
    RECIPES,
    Experiment,
    experiment,
)
from kldgui.pipeline.topics.clusters import scores
from kldgui.presenters.comparison.recipes import (
    CHOICES,
    SCORE_NAMES,
    SHARE,
    curve_items,
    recipe_listing,
    recipe_plot,
)
from kldgui.project.settings import OPTIONS
from kldgui.wording import written


class RecipesPage(QWidget):
    """The experiment runs only while this is on show, and goes on from where it stopped."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.shown: Experiment | None = None
        self._scored = -1
        self._follows_best = True
        self._streaming = False
        # Drawing the plots for every new row would take a seventh of the experiment's time.
        self._redraw = QTimer(self, singleShot=True, interval=1000)
        self._redraw.timeout.connect(self._plot)
        self.caption, self.outcome = Line(), Line()
        self.by = choice("A line for each", zip(CHOICES, ("Term ranking", "Distance", "Link"), strict=True))
        self.fixed = {
            name: choice(
                f"{OPTIONS[name].label}, in the plots", [(key, OPTIONS[name].choices[key]) for key in keys]
            )
            for name, keys in CHOICES.items()
        }
        self.plots = [Plot(f"{name} by the share of terms kept", SHARE, Axis(name)) for name in SCORE_NAMES]
        self.table = Table("Ways to cluster", session.workers)
        self.to_clusters = button("Show in Clusters", partial(session.panel_wanted.emit, "Clusters"))
        self.resume = button("Continue", lambda: self._experiment.ask(), "Try the rest", "primary")
        self.resume.hide()
        plotted = row(
            label("Lines by", "faint"), self.by, label("for", "faint"), *self.fixed.values(), STRETCH
        )
        upper = box(column(plotted, row(*self.plots)))
        results = split((upper, 6), (self.table, 5), vertical=True)
        self.setLayout(column(row(self.caption, self.resume), results, row(self.outcome, self.to_clusters)))
        self.setFocusProxy(self.table)
        self._experiment = Query(session, self, experiment, self._show)
        self._veil = Veil(self._experiment, self)
        self._experiment.status_changed.connect(self._follow_status)
        self._scores = Query(session, self, scores, lambda _: None)
        self._scores.status_changed.connect(self._show_outcome)
        session.published.connect(self._show_part)
        session.changed.connect(self._follow_settings)
        self.table.item_chosen.connect(self._plot_with)
        self.table.clicked.connect(self._apply_current)
        self.table.activated.connect(self._apply_current)
        for plot in self.plots:
            plot.point_clicked.connect(self._apply_point)
        for control in (self.by, *self.fixed.values()):
            control.currentIndexChanged.connect(self._plot_chosen)
        self.by.currentIndexChanged.connect(self._recolour)
        self._plot()
        self._show_outcome()

    def showEvent(self, event: QShowEvent) -> None:
        if self._experiment.answer is None and not self._experiment.busy:
            self._experiment.ask()

    def hideEvent(self, event: QHideEvent) -> None:
        # Minimising the window is no reason to stop.
        if self._experiment.busy and not event.spontaneous():
            self._experiment.forget()

    @property
    def _plotted_items(self) -> Ints:
        by = self.by.currentData()
        return curve_items(
            **{name: control.currentData() for name, control in self.fixed.items() if name != by}
        )

    def _show_part(self, part: object) -> None:
        if isinstance(part, Experiment) and self._experiment.busy:
            self._streaming = True
            self._list(part)
            if not self._redraw.isActive():
                self._redraw.start()
            self._veil.lift()

    def _follow_status(self) -> None:
        """After Cancel, the rows so far stay in sight and up to date, and can be applied."""
        query, streamed, self._streaming = self._experiment, self._streaming, False
        if streamed and query.cancelled and self.shown:
            self._veil.lift()
            query.ask(self.shown.tried)
        self.resume.setVisible(not query.busy and query.answer is not None and not query.answer.finished)

    def _show(self, found: Experiment) -> None:
        self._list(found)
        self._plot()

    def _list(self, found: Experiment) -> None:
        self.shown = found
        status = "" if found.finished else f"Tried {found.tried:,} of {len(RECIPES):,}. "
        self.caption.setText(status + found.method)
        self.table.show_listing(recipe_listing(found, self.by.currentData()))
        self._follow_settings()

    def _recolour(self) -> None:
        if self.shown:
            self._show(self.shown)

    def _plot_with(self, item: int) -> None:
        if item >= FIRST_PAPER:
            self._set_plotted(item)
            self._plot_chosen()

    def _set_plotted(self, item: int) -> None:
        for name, control in self.fixed.items():
            with QSignalBlocker(control):
                control.setCurrentIndex(control.findData(getattr(RECIPES[item], name)))

    def _plot_chosen(self) -> None:
        self._follows_best = False
        self._plot()

    def _plot(self) -> None:
        self._redraw.stop()
        if self._follows_best and self.shown and self.shown.tried > FIRST_PAPER:
            self._set_plotted(int(self.shown.ranked[0]))
        by = self.by.currentData()
        for name, control in self.fixed.items():
            control.setHidden(name == by)
        if found := self.shown:
            for side, plot in enumerate(self.plots):
                series, axes = recipe_plot(found, by, self._plotted_items, side)
                plot.show_series(series, axes=axes)

    def _apply_current(self) -> None:
        self._apply(self.table.current_item)

    def _apply_point(self, curve: int, share: int) -> None:
        if curve < len(self._plotted_items):
            self._apply(int(self._plotted_items[curve, share]))

    def _apply(self, item: int) -> None:
        session, found = self._session, self.shown
        if item == ONE_CLUSTER:
            session.told.emit("One cluster is only a yardstick: the score that any method has to beat.")
        elif found and item >= 0 and item != found.in_use(session.state):
            self._plot_with(item)
            try:
                session.apply(found.edit(session.state, item))
            except KldError as error:
                session.failed.emit(error)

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
            nmi = written(query.answer.nmi, ".3f")
            result = f"On all records: NMI {nmi}, F-measure {query.answer.f_measure:.3f}."
        self.outcome.setText(f"{result} In use: {RECIPES[item]}.")
