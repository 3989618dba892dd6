"""The Keywords panel: one threshold, and everything that follows from it."""

from dataclasses import replace
from types import MappingProxyType

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from kldgui.engine.keywords.thresholds import Agreement
from kldgui.engine.numeric.arrays import Floats
from kldgui.figures.plot import Axis, Rule, Series
from kldgui.gui.panels.panel import Panel
from kldgui.gui.parts.controls import labelled_setting, more_settings
from kldgui.gui.parts.scope_picker import ScopePicker
from kldgui.gui.parts.term_menu import offer_terms_of_table
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.charts import Plot
from kldgui.gui.views.table import Table
from kldgui.gui.views.threshold import LEAST, ThresholdSlider
from kldgui.gui.views.widgets import STRETCH, Line, box, button, column, counted, label, row, split, tip
from kldgui.pipeline.keywords import agreement
from kldgui.presenters.tuning import Tuning, occurrences, records_without_keywords, tuning
from kldgui.project.settings import OPTIONS

_CURVE_POINTS = 120
_FEW = 60
"""Up to this many candidates are drawn as single points."""


class KeywordsPanel(Panel):
    title = "Keywords"
    help = "Keywords of a record or a group, tuned by eye"
    shortcuts = MappingProxyType(
        {
            "Left, Right": "Lower or raise the threshold; Page Down and Page Up take larger steps",
            "Home, End": "Every candidate, or none",
        }
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._dragged: float | None = None
        self._kept = -1
        self.picker = ScopePicker(session, "Keywords of")
        self.slider = ThresholdSlider("Threshold")
        self.slider.setToolTip(
            tip("The higher the threshold, the fewer keywords. It holds for every record, and for exports.")
        )
        self.value = label(role="heading")
        self.value.setMinimumWidth(self.fontMetrics().horizontalAdvance("Best 1,000 "))
        self.suggest = button("Suggested", lambda: session.set(threshold=None), "Back to the suggestion")
        self.match = button("Best match", self._match, "The threshold that agrees best with the authors")
        self.table = Table("Keywords", session.workers)
        self.gains = Plot("Gains", Axis(), Axis())
        self.built = Plot(
            "Distance built up", Axis("Keywords", whole=True), Axis("Distance built up", least=0)
        )
        self.effect = Plot("Keywords per record", Axis(), Axis())
        self.agreement = Plot("Agreement with the authors", Axis(), Axis())
        self.built_text, self.effect_text, self.agreement_text = Line(), Line(), Line()
        self.bare = button("", self._list_bare, "List these records", "link")
        self.bare.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._sample = labelled_setting(session, "sample")
        self._authors = box(column(self.agreement_text, self.agreement))
        content = self._arrange()
        self.setLayout(
            column(
                row(label("Keywords of", "faint"), self.picker),
                row(
                    *(labelled_setting(session, name) for name in ("background", "keyword_method")),
                    *(self._sample, STRETCH, more_settings(session, ["top", "preset", "seed"])),
                ),
                content,
            )
        )
        self.setFocusProxy(self.slider)
        self._tuning = self.watch(tuning, self._show, content)
        self._agreement = self.watch(agreement, self._show_agreement)
        self._occurrences = self.watch(occurrences, lambda _: None)
        self._occurrences.status_changed.connect(self._highlight)
        for control in (self.slider, self.gains, self.effect, self.agreement):
            control.dragged.connect(self._drag)
            control.dropped.connect(self._drop)
        self.table.item_chosen.connect(self._read_example)
        offer_terms_of_table(self.table, session, "Keyword")
        self.picker.changed.connect(self._ask)
        session.current_changed.connect(self._ask_for_occurrences)
        session.changed.connect(self._follow)
        self._show_agreement(None)
        self._agreement.ask()
        self._ask()

    def _arrange(self) -> QWidget:
        for line in (self.built_text, self.effect_text, self.agreement_text):
            line.setMinimumHeight(self.bare.sizeHint().height())
        lower = row(
            box(column(self.built_text, self.built)),
            box(column(row(self.effect_text, self.bare), self.effect)),
            self._authors,
        )
        for place in range(lower.count()):
            lower.setStretch(place, 1)
        caption = label(OPTIONS["threshold"].label, "faint")
        caption.setBuddy(self.slider)
        return box(
            column(
                row(caption, self.slider, self.value, self.suggest, self.match),
                split((split((self.table, 1), (self.gains, 1)), 3), (box(lower), 2), vertical=True),
            )
        )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._highlight()

    def _ask(self) -> None:
        self._tuning.ask(self.picker.scope)
        self._ask_for_occurrences()

    def _ask_for_occurrences(self) -> None:
        self._occurrences.forget()
        if self.session.current >= 0:
            self._occurrences.ask(self.picker.scope, self.session.current)

    def _show(self, found: Tuning) -> None:
        across = _threshold_axis(found.swap)
        plotted = found.strengths[: found.kept(0 if found.swap else LEAST)]
        many = len(plotted) > _FEW
        up = replace(across, title="How often each survives" if found.swap else "Share of the gain")
        self.gains.show_series(
            [Series(np.arange(1.0, len(plotted) + 1), plotted, points=not many)],
            [Rule("y", found.effect.suggested, "Suggested")],
            (Axis("Candidates, best first", log=many, least=int(many), whole=True), up),
        )
        thresholds = _thresholds(found.swap)
        self.effect.show_series(
            [Series(thresholds, found.effect.per_record(thresholds))],
            axes=(across, Axis("Keywords per record, whole collection", least=0)),
        )
        self.table.empty_text = (
            "None reaches the threshold. Lower it." if len(found.strengths) else "No word stands out here."
        )
        self._kept = -1
        self._show_agreement(self._agreement.answer)

    def _show_agreement(self, found: Agreement | None) -> None:
        self._authors.setVisible(found is not None)
        self.match.setVisible(found is not None)
        if found:
            swap = self.session.state.settings.keyword_method == "swap"
            self.agreement.show_series(
                [Series(_thresholds(swap), found.f1(_thresholds(swap)), tone=2)],
                [Rule("x", found.best, "Best")],
                (_threshold_axis(swap), Axis("Agreement with the authors (F1)", format=".2g", least=0)),
            )
            self.agreement.setToolTip(
                tip(f"Over the {counted(found.records, 'record')} with author keywords")
            )
        self._follow()

    def _cut(self, found: Tuning) -> tuple[float, int]:
        """The threshold and the `top` that are in force."""
        settings = self.session.state.settings
        if self._dragged is not None:
            return self._dragged, 0
        return found.effect.suggested if settings.threshold is None else settings.threshold, settings.top

    def _follow(self) -> None:
        """Show what the threshold keeps. It runs for every frame of a drag."""
        settings = self.session.state.settings
        self._sample.setVisible(settings.keyword_method == "swap" and not settings.top)
        if not (found := self._tuning.answer):
            return
        threshold, top = self._cut(found)
        kept = found.kept(threshold, top)
        self.suggest.setEnabled(settings.threshold is not None or bool(top))
        per_record, bare = found.effect.at(threshold, top)
        self.effect_text.setText(f"{per_record:,.1f} keywords a record" + ("" if bare else "; all have some"))
        self.bare.setText(f"{bare:,} left with none")
        self.bare.setVisible(bare > 0)
        if top and kept:
            threshold = float(found.strengths[kept - 1])
        self.value.setText(f"Best {top:,}" if top else _percent(threshold))
        self.slider.show_share(threshold, log=not found.swap)
        self.gains.show_handle(Rule("y", threshold, counted(kept, "keyword"), "bad"))
        for plot in (self.effect, self.agreement):
            plot.show_handle(None if top else Rule("x", threshold, tone="bad"))
        if agreed := self._agreement.answer:
            best = f"{agreed.f1(agreed.best):.2f} at {_percent(agreed.best)}"
            self.agreement_text.setText(
                f"The best is {best}" if top else f"Agreement {agreed.f1(threshold):.2f}; the best is {best}"
            )
        if kept != self._kept:
            self._kept = kept
            self._show_kept(found, kept)

    def _show_kept(self, found: Tuning, kept: int) -> None:
        self.table.show_listing(found.listing(kept))
        self.built_text.setText(f"{found.built[kept]:.3f} nats from the empty document")
        # The axes grow by doubling, so that most frames of a drag leave them as they are.
        last = min(len(found.strengths), max(_FEW // 2, 1 << kept.bit_length()))
        # A long list is drawn through some of its points.
        steps = np.unique(np.linspace(0, last, _CURVE_POINTS).round().astype(int))
        if not (self.built.series and np.array_equal(self.built.series[0].y, found.built[steps])):
            self.built.show_series([Series(steps.astype(float), found.built[steps], tone="line")])
        taken = np.append(steps[steps < kept], kept)
        self.built.show_part(Series(taken.astype(float), found.built[taken], points=kept <= _FEW // 2))
        self._highlight()

    def _highlight(self) -> None:
        if self.isVisible():
            found = self._occurrences.answer
            self.session.mark(self.session.current, found.marks(self._kept) if found else ())

    def _drag(self, threshold: float) -> None:
        self._dragged = _rounded(threshold)
        self._follow()

    def _drop(self, threshold: float) -> None:
        self._dragged = None
        self.session.set(threshold=_rounded(threshold))

    def _match(self) -> None:
        if found := self._agreement.answer:
            self.session.set(threshold=found.best)

    def _read_example(self, rank: int) -> None:
        found = self._tuning.answer
        if found and rank < len(found.strengths) and self.picker.scope.kind != "record":
            self.session.run(lambda _: found.example(rank), self.session.read)

    def _list_bare(self) -> None:
        if found := self._tuning.answer:
            cut = self._cut(found)
            self.session.run(
                lambda analysis: records_without_keywords(analysis, *cut), self.session.list_records
            )


def _threshold_axis(swap: bool) -> Axis:
    return Axis(
        "Threshold", log=not swap, format=".0%" if swap else ".1%", least=0 if swap else LEAST, most=1
    )


def _thresholds(swap: bool) -> Floats:
    return np.linspace(0, 1, _CURVE_POINTS) if swap else np.geomspace(LEAST, 1, _CURVE_POINTS)


def _rounded(threshold: float) -> float:
    """To what is shown, so that the same number on the command line gives the same keywords."""
    return float(f"{threshold:.2g}")


def _percent(share: float) -> str:
    return f"{100 * share:.3g}%"
