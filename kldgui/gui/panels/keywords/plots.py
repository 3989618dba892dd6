"""One plot of the threshold at a time, and the buttons that choose it."""

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtWidgets import QTabBar, QWidget

from kldgui.figures.plot import Axis, Rule, Series
from kldgui.gui.views.charts import Plot
from kldgui.gui.views.threshold import LEAST
from kldgui.gui.views.widgets import column, tip
from kldgui.pipeline.indexing.indexer import Indexer
from kldgui.presenters.tuning import Overview, Tuning
from kldgui.wording import counted

_CURVE_POINTS = 120
_FEW = 60
"""Up to this many candidates are drawn as single points."""

STRENGTHS, BUILT, EFFECT, AGREEMENT = range(4)
_TABS = {
    "Candidates": "Their strengths, best first",
    "Distance": "How the distance from the empty document builds up",
    "Collection": "How many a record keeps, on average, at each threshold",
    "Agreement": "Precision, recall and F1 at each threshold",
}


class _NamingPlot(Plot):
    named: Tuning | None = None

    def describe(self, point: QPointF) -> str:
        if not (self.named and self.shows_axes):
            return super().describe(point)
        rank, strengths = round(self.values_at(point)[0]) - 1, self.named.strengths
        return f"{self.named.label(rank)}\n{strengths[rank]:.1%}" if 0 <= rank < len(strengths) else ""


class ThresholdPlots(QWidget):
    redrawn = Signal()

    def __init__(self, indexer: Indexer) -> None:
        super().__init__()
        self._indexer, self._plural = indexer, f"{indexer.noun.capitalize()}s"
        self._shown: tuple[object, ...] = ()
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setStyleSheet("QTabBar::tab { padding-left: 5px; padding-right: 5px; }")
        self.tabs.setAccessibleName("Plot")
        for title, help in _TABS.items():
            self.tabs.setTabToolTip(self.tabs.addTab(title), tip(help))
        self.plot = _NamingPlot("Threshold", Axis(), Axis())
        layout = column(self.tabs, self.plot)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.tabs.currentChanged.connect(self.redrawn)

    def show_cut(self, own: Tuning, every: Overview, threshold: float, top: int) -> None:
        """It runs for every frame of a drag, so the curves are drawn anew only when they change."""
        for tab, visible in ((BUILT, own.gains is not None), (AGREEMENT, every.agreement is not None)):
            if self.tabs.isTabVisible(tab) != visible:
                self.tabs.setTabVisible(tab, visible)
        tab, kept = self.tabs.currentIndex(), len(own.kept(threshold, top))
        if tab == BUILT:
            self._show_built(own, threshold, top)
            return
        if (shown := (tab, own if tab == STRENGTHS else None, every)) != self._shown:
            self._shown, self.plot.named = shown, own if tab == STRENGTHS else None
            self._draw(tab, own, every)
        if tab != STRENGTHS:
            self.plot.show_handle(None if top else Rule("x", threshold, tone="bad"))
            return
        if top and len(strengths := own.strengths[own.strengths > 0]):
            threshold = float(strengths[:top][-1])
        self.plot.show_handle(Rule("y", threshold, counted(kept, self._indexer.noun), "bad"))

    def _draw(self, tab: int, own: Tuning, every: Overview) -> None:
        scale = own.found.suggested.scale if tab == STRENGTHS else every.scale
        least = LEAST if scale.log else 0
        axis = Axis(scale.name, scale.log, ".1%" if scale.log else ".0%", least, 1)
        thresholds = (np.geomspace if scale.log else np.linspace)(least, 1, _CURVE_POINTS)
        if tab == STRENGTHS:
            plotted = own.strengths[own.strengths > least]
            many = len(plotted) > _FEW
            self.plot.show_series(
                [Series(np.arange(1.0, len(plotted) + 1), plotted, points=not many)],
                axes=(Axis("Candidates, best first", log=many, least=int(many), whole=True), axis),
            )
        elif tab == EFFECT:
            up = Axis(f"{self._plural} a record, whole collection", least=0)
            self.plot.show_series([Series(thresholds, every.effect.per_record(thresholds))], axes=(axis, up))
        elif agreed := every.agreement:
            curves = zip(agreed.at(thresholds), ("Precision", "Recall", "F1"), (0, 3, 2), strict=True)
            some = thresholds <= agreed.strengths.max(initial=0)
            self.plot.show_series(
                [Series(thresholds[some], values[some], name, tone) for values, name, tone in curves],
                [Rule("x", agreed.best, "Best F1")],
                (axis, Axis(format=".2g", least=0)),
            )

    def _show_built(self, own: Tuning, threshold: float, top: int) -> None:
        if (gains := own.gains) is None:
            return
        built = np.append(0, np.cumsum(gains))
        reached = (
            min(top, len(gains)) if top else int((own.strengths[: len(gains)] >= np.float32(threshold)).sum())
        )
        # The axes grow by doubling, so that most frames of a drag leave them as they are.
        last = min(len(gains), max(_FEW // 2, 1 << reached.bit_length()))
        # A long list is drawn through some of its points.
        steps = np.unique(np.linspace(0, last, _CURVE_POINTS).round().astype(int))
        if (shown := (BUILT, own, last)) != self._shown:
            self._shown, self.plot.named = shown, own
            axes = Axis("Candidates, best first", whole=True), Axis("Nats from the empty document", least=0)
            self.plot.show_series([Series(steps.astype(float), built[steps], tone="grey")], axes=axes)
            self.plot.show_handle(None)
        taken = np.append(steps[steps < reached], reached)
        self.plot.show_part(Series(taken.astype(float), built[taken], points=reached <= _FEW // 2))
