"""The threshold, and what it does to the whole collection."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QSizePolicy, QWidget

from kldgui.gui.tasks.session import Session
from kldgui.gui.views.threshold import ThresholdSlider
from kldgui.gui.views.widgets import Line, button, column, label, row, tip
from kldgui.pipeline.indexing.indexer import Indexer
from kldgui.pipeline.indexing.stages import cut
from kldgui.presenters.tuning import Overview
from kldgui.wording import counted


class _Percent(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "f", 5).rstrip("0").rstrip(self.locale().decimalPoint())


class ThresholdBar(QWidget):
    moved = Signal()
    """For every frame of a drag, and whenever the threshold in force may have changed."""

    def __init__(self, session: Session, indexer: Indexer) -> None:
        super().__init__()
        self._session, self._indexer = session, indexer
        self._found: Overview | None = None
        self._dragged: float | None = None
        self.cut = 0.0, 0
        """The threshold and the `top` that are in force."""
        self.slider = ThresholdSlider("Threshold")
        self.value = _Percent(suffix="%", decimals=5, maximum=100)
        self.value.setKeyboardTracking(False)
        self.value.setAccessibleName("Threshold in percent")
        self.value.setFixedWidth(self.fontMetrics().horizontalAdvance("0.055%") + 36)
        self.suggest = button("Suggested", lambda: self._set(None), "Back to the suggested threshold")
        self.match = button(
            "Best match", self._match, f"The threshold that agrees best with the {indexer.givers}"
        )
        self.effect_text, self.agreement_text = label(), Line(role="faint")
        self.bare = button("", self._list_bare, "List these records", "link")
        self.bare.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.effect_text.setMinimumHeight(self.bare.sizeHint().height())
        caption = label("Threshold", "faint")
        caption.setBuddy(self.slider)
        self.setLayout(
            column(
                row(caption, self.slider, self.value, self.suggest, self.match),
                row(self.effect_text, self.bare, self.agreement_text),
            )
        )
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.slider.dragged.connect(self.drag)
        self.slider.dropped.connect(self.drop)
        self.value.valueChanged.connect(lambda percent: self._set(round(percent / 100, 7)))
        session.changed.connect(self._follow)

    def show_overview(self, found: Overview) -> None:
        self._found = found
        self.slider.setToolTip(
            tip(f"{found.scale.help}\nThe threshold holds for every record and for exports.")
        )
        self.match.setVisible(found.agreement is not None)
        self._follow()

    def drag(self, threshold: float) -> None:
        self._dragged = _rounded(threshold)
        self._follow()

    def drop(self, threshold: float) -> None:
        self._set(_rounded(threshold))

    def _set(self, threshold: float | None) -> None:
        self._dragged = None
        self._session.set(**{self._indexer.threshold: threshold, self._indexer.top: 0})

    def _follow(self) -> None:
        if not (found := self._found):
            return
        settings, indexer = self._session.state.settings, self._indexer
        dragged = self._dragged
        self.cut = threshold, top = cut(settings, indexer, found.scale) if dragged is None else (dragged, 0)
        self.suggest.setEnabled(getattr(settings, indexer.threshold) is not None or bool(top))
        self.slider.show_share(threshold, log=found.scale.log)
        with QSignalBlocker(self.value):
            self.value.setValue(100 * threshold)
        per_record, bare = found.effect.at(threshold, top)
        mean = f"{per_record:,.1f} {indexer.noun}s a record"
        self.effect_text.setText(f"The best {top:,}, whatever the threshold: {mean}" if top else mean)
        self.bare.setText(f"{bare:,} left with none")
        self.bare.setVisible(bare > 0)
        self.agreement_text.setText("")
        if agreed := found.agreement:
            scores = "precision {:.2f}, recall {:.2f}, F1 {:.2f}".format(*agreed.at(threshold, top))
            against = f"{indexer.givers.capitalize()}’ {found.found.suggested.unit}"
            self.agreement_text.setText(f"· {against}: {scores} ({counted(agreed.records, 'record')})")
        self.moved.emit()

    def _match(self) -> None:
        if self._found and self._found.agreement:
            self._set(self._found.agreement.best)

    def _list_bare(self) -> None:
        if found := self._found:
            now = self.cut
            self._session.run(lambda _: found.without_any(*now), self._session.list_records)


def _rounded(threshold: float) -> float:
    """To what is shown, so that the same number on the command line gives the same keywords."""
    return float(f"{threshold:.2g}")
