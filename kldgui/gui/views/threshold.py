"""A slider for a share from 0 to 1."""

import math

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider

LEAST = 0.001
"""The smallest share above 0 on the logarithmic scale."""

_STOPS = 200


class ThresholdSlider(QSlider):
    """Logarithmic or linear. Its left end is 0 on either scale."""

    dragged = Signal(float)
    dropped = Signal(float)
    """Also for each step by key or wheel."""

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setRange(0, _STOPS)
        self.setPageStep(20)
        self._log = True
        self.valueChanged.connect(self._moved)
        self.sliderReleased.connect(self._moved)

    def show_share(self, share: float, *, log: bool) -> None:
        self._log = log
        self.setSingleStep(4 if log else 2)
        along = 1 - math.log(max(share, LEAST)) / math.log(LEAST) if log else share
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setValue(round(along * _STOPS))

    def _moved(self) -> None:
        along = self.value() / _STOPS
        share = LEAST ** (1 - along) if self._log and along else along
        (self.dragged if self.isSliderDown() else self.dropped).emit(share)
